"""`python -m impl_python ledger`: books one game of Ashdeck, turn by turn (docs/games/ledger.md)."""

import argparse
import re
import sys
from dataclasses import astuple, fields
from pathlib import Path

from conformance import InputError

from ... import ashdeck
from ..files import write_text
from .books import Book, Ledger, Row, book_game
from .play_spec import PUBLISHED_GAME, Goal, read_play_spec

_COLUMNS = [re.sub("_(.)", lambda match: match[1].upper(), column.name) for column in fields(Row)]


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="python -m impl_python ledger", description="Book one game of Ashdeck, turn by turn."
    )
    parser.add_argument(
        "play_spec",
        metavar="PLAY_SPEC",
        nargs="?",
        type=Path,
        default=PUBLISHED_GAME,
        help="a JSON file with params, cards, seed and strategy (default: the published game)",
    )
    parser.add_argument("--csv", metavar="FILE", type=Path, help="also write the table to FILE")
    options = parser.parse_args(arguments)
    try:
        spec = read_play_spec(options.play_spec)
        ledger = book_game(spec.rules, spec.seed, spec.commands)
        if options.csv:
            _write_csv(ledger, options.csv, options.play_spec)
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    books, booked, played = ledger.books(), ledger.closing_digest(), ashdeck.digest(spec.rules, ledger.game)
    sections = [
        _table(ledger),
        [_balance(book) for book in books],
        _ratios(ledger),
        [_verdict(goal, ledger) for goal in spec.goals],
        _digests(booked, played),
    ]
    print("\n\n".join("\n".join(lines) for lines in sections))
    return 0 if booked == played and all(book.closes for book in books) else 1


def _cells(ledger: Ledger) -> list[list[str]]:
    return [_COLUMNS, *([str(value) for value in astuple(row)] for row in ledger.rows)]


def _write_csv(ledger: Ledger, path: Path, play_spec: Path) -> None:
    if path.resolve() == play_spec.resolve():
        raise InputError(f"{path}: is the play spec itself", "Give --csv another file.")
    write_text(path, "".join(",".join(line) + "\n" for line in _cells(ledger)))


def _table(ledger: Ledger) -> list[str]:
    """Each heading is split at its last word, so that the table fits a terminal."""
    splits = [re.split("(?=[A-Z][a-z]+$)", column) for column in _COLUMNS]
    headings = [[words[0] for words in splits], ["".join(words[1:]) for words in splits]]
    lines = headings + _cells(ledger)[1:]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return [" ".join(map(str.rjust, line, widths)).rstrip() for line in lines]


def _balance(book: Book) -> str:
    sources, uses = (
        " + ".join(f"{amount} {label}" for label, amount in side.items())
        for side in (book.sources, book.uses)
    )
    if book.closes:
        return f"{book.name:<9} closes  {sources} = {uses}"
    return f"{book.name:<9} OPEN    {sources} != {uses}"


def _ratios(ledger: Ledger) -> list[str]:
    total = ledger.total
    ratios = {
        "energy used": (total("energy_out"), total("energy_in")),
        "block absorbed": (total("block_absorbed"), total("block_in")),
        "plays rejected": (total("rejects"), total("rejects") + total("hand_out")),
    }
    return [
        f"{name:<15} {1000 * part // whole if whole else '-':>4} per mille ({part} of {whole})"
        for name, (part, whole) in ratios.items()
    ]


def _verdict(goal: Goal, ledger: Ledger) -> str:
    verdict = "holds" if goal.holds(ledger.rules, ledger.game) else "missed"
    return f"{goal.name:<9} {verdict:<7} {goal.left}{goal.relation}{goal.right}"


def _digests(booked: str, played: str) -> list[str]:
    if booked == played:
        return ["The closing digest equals the engine's:", _printable(booked)]
    return [
        "The closing digest DIFFERS from the engine's:",
        f"ledger {_printable(booked)}",
        f"engine {_printable(played)}",
    ]


def _printable(digest: str) -> str:
    """Canonical text leaves these control characters as they are, and a terminal would obey them."""
    return re.sub("[\x7f-\x9f]", lambda match: f"\\u{ord(match[0]):04x}", digest)
