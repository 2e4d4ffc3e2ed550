"""Derives the score table from the chance of drawing each combination (docs/games/melds.md)."""

from math import comb, log10

from ...melds.scoring import COMBINATIONS, HALF_POINTS, SEQUENCES
from .text import columns

# In this derivation the nine wilds have no colour or pattern, and stand for nothing.
DECK, OF_A_NUMBER, OF_A_COLOUR = 90, 9, 27
# The likeliest draw of three is two cards of one colour and one of another.
LIKELIEST = 3 * comb(OF_A_COLOUR, 2) * 2 * OF_A_COLOUR


def draws(combination: str, size: int) -> int:
    """How many draws of `size` cards make the combination."""
    if combination in SEQUENCES:
        return (len(SEQUENCES[combination]) - size + 1) * int(OF_A_NUMBER**size)
    match combination:
        case "sameWild":
            return comb(OF_A_NUMBER, size)
        case "sameNumber":
            return 9 * comb(OF_A_NUMBER, size)
        case "sameColour" | "samePattern":
            return 3 * comb(OF_A_COLOUR, size)
        case _:
            return OF_A_COLOUR**3 if size == 3 else 0


def rarity(combination: str, size: int) -> float:
    return log10(draws(combination, size) / comb(DECK, size)) / log10(LIKELIEST / comb(DECK, 3))


def table() -> str:
    rows = [["combination", "draws of 3", "rarity", "draws of 4", "rarity", "derived", "published"]]
    mismatches = []
    for name in COMBINATIONS:
        three = rarity(name, 3)
        derived, published = f"{round(three)}", f"{HALF_POINTS[name] // 2}"
        of_four = ["-", "-"]
        if draws(name, 4):
            four = rarity(name, 4)
            derived += f" +{round(four - three)}"
            published += f" +{HALF_POINTS[name + 'Extra'] // 2}"
            of_four = [f"{draws(name, 4):,}", f"{four:.2f}"]
        rows.append([name, f"{draws(name, 3):,}", f"{three:.2f}", *of_four, derived, published])
        if derived != published:
            mismatches.append(f"Mismatch: {name} comes to {derived} (from {three:.2f}), not {published}.")
    likeliest = f"exactly two colours, {LIKELIEST:,} of {comb(DECK, 3):,} draws"
    method = f"Rarity is the log of the chance, over that of the likeliest draw ({likeliest})."
    return "\n".join([columns(rows), "", method, *mismatches, "Play uses the published scores."])
