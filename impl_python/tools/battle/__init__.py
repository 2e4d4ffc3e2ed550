"""`python -m impl_python battle`: prints a scenario's combat log (docs/games/battle.md)."""

import argparse
import sys

from conformance import InputError

from ...errors import InvalidInput
from .narration import narrate, printable
from .scenarios import built_in_names, read_scenario


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="python -m impl_python battle", description="Print a scenario's combat log."
    )
    parser.add_argument(
        "scenario",
        metavar="SCENARIO",
        help=f"a JSON file of one battle or of cases, or one of: {', '.join(built_in_names())}",
    )
    parser.add_argument("--case", metavar="ID", help="play only this case of the scenario")
    parser.add_argument(
        "--all", action="store_true", help="show every event, such as each step of a projectile"
    )
    options = parser.parse_args(arguments)
    lines = []
    try:
        for play in read_scenario(options.scenario, options.case):
            lines += ["", f"== {play.title}"]
            try:
                lines += narrate(play.config, play.commands, everything=options.all)
            except InvalidInput as error:
                if not play.refusal_expected:
                    raise InputError(printable(f"{play.title}: {error}")) from None
                lines.append(f"refused: {error}")
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    print("\n".join(map(printable, lines[1:])))
    return 0
