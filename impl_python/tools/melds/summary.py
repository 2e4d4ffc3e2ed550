"""The statistics of a simulation. Games are the independent samples, so each gives one value to each mean."""

from collections.abc import Sequence
from math import sqrt
from statistics import NormalDist, fmean, pstdev, stdev
from typing import Any, TypedDict

from .simulation import Record

EFFECT_NAMES = (
    *("Card-play", "Trade", "Semi-closed-eye", "Electric", "Stack"),
    *("Times two", "Plus two", "Share", "Card-pickup"),
)
# In standard deviations: the highest standing that the designer accepted as balanced.
BALANCED = 1.5
# With fewer games, a normal approximation would make the intervals too narrow.
FEWEST_SAMPLES = 30

Interval = tuple[float, float] | None


class Estimate(TypedDict):
    mean: float
    interval: Interval


class Use(Estimate):
    number: int
    standing: float


class Summary(TypedDict):
    config: dict[str, Any]
    seed: int
    games: int
    means: dict[str, float]
    intervals: dict[str, Interval]
    ratios: dict[str, float | None]
    winRates: list[Estimate]
    allPlayers: list[Use]
    winners: list[Use]
    dominant: int | None


def summarise(config: dict[str, Any], seed: int, records: Sequence[Record]) -> Summary:
    seats = range(1, config["players"] + 1)
    figures = {name: estimate([record.figures[name] for record in records]) for name in records[0].figures}
    means = {name: figure["mean"] for name, figure in figures.items()}
    winners = _uses([[game.melded[seat - 1] for seat in game.winners] for game in records if game.winners])
    return {
        "config": config,
        "seed": seed,
        "games": len(records),
        "means": means,
        "intervals": {name: figure["interval"] for name, figure in figures.items()},
        "ratios": _ratios(means, len(seats)),
        "winRates": [_win_rate(seat, records) for seat in seats],
        "allPlayers": _uses([record.melded for record in records]),
        "winners": winners,
        "dominant": _dominant(winners),
    }


def estimate(samples: Sequence[float]) -> Estimate:
    """A mean and its 95% confidence interval."""
    mean = fmean(samples)
    if len(samples) < FEWEST_SAMPLES:
        return {"mean": mean, "interval": None}
    margin = NormalDist().inv_cdf(0.975) * stdev(samples) / sqrt(len(samples))
    return {"mean": mean, "interval": (mean - margin, mean + margin)}


def _ratios(means: dict[str, float], players: int) -> dict[str, float | None]:
    fractions = {
        "pointsPerMeld": (means["points"], means["melds"]),
        "cardsPerMeld": (means["meldedCards"], means["melds"]),
        "pointsPerMeldedCard": (means["points"], means["meldedCards"]),
        "cardsUsedPerRound": (means["cardsUsed"], means["rounds"]),
        "cardsUsedPerTurn": (means["cardsUsed"], means["rounds"] * players),
    }
    return {name: part / whole if whole else None for name, (part, whole) in fractions.items()}


def _win_rate(seat: int, records: Sequence[Record]) -> Estimate:
    return estimate([1 / len(record.winners) if seat in record.winners else 0 for record in records])


def _uses(games: list[list[list[int]]]) -> list[Use]:
    """Melded cards a player for each number, from the counts of some of each game's players."""
    if not games:
        return []
    averages = [[fmean(counts) for counts in zip(*players, strict=True)] for players in games]
    uses = [estimate(samples) for samples in zip(*averages, strict=True)]
    means = [use["mean"] for use in uses]
    centre, spread = fmean(means), pstdev(means)
    return [
        {"number": number, **use, "standing": (use["mean"] - centre) / spread if spread else 0}
        for number, use in enumerate(uses, 1)
    ]


def _dominant(winners: list[Use]) -> int | None:
    """The number that winners meld most, if it stands out, and by more than chance."""
    if not winners:
        return None
    leader = max(winners, key=lambda use: use["mean"])
    centre = fmean(use["mean"] for use in winners)
    certain = leader["interval"] is not None and leader["interval"][0] > centre
    return leader["number"] if certain and leader["standing"] > BALANCED else None
