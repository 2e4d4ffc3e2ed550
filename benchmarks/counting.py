"""What counting costs on games of tests/games, in CPU time with the adapters.

It gives the share that coverage adds to a passing `certify`, and the seconds that suspects add to a failure.
"""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

from _measuring import ROOT

sys.path.insert(0, str(ROOT))
from conformance.commands import certify
from conformance.commands.vectors import regenerate
from conformance.project.project import find_project
from conformance.session.session import Selection
from tests.games import locating
from tests.games.scoring import CORRECT, faults, make_project


def timed(function: Callable[..., Any], seconds: list[float]) -> Callable[..., Any]:
    def call(*arguments: Any) -> Any:
        began = sum(os.times()[:4])
        result = function(*arguments)
        seconds.append(sum(os.times()[:4]) - began)
        return result

    return call


def main(games: list[str]) -> None:
    for game in games:
        whole: list[float] = []
        counting: list[float] = []
        suspecting: list[float] = []
        with TemporaryDirectory() as name:
            folder = Path(name)
            make_project(
                game, folder, moves=True, ports=[CORRECT, *faults(game)], settings="vectors.search = 50000\n"
            )
            assert regenerate(find_project(folder)).ok
            with patch.object(certify, "_measure", timed(certify._measure, counting)):
                report = timed(certify.certify, whole)(
                    find_project(folder), Selection(implementations=[CORRECT])
                )
            assert report.coverage
            with patch.object(locating, "with_suspects", timed(locating.with_suspects, suspecting)):
                for fault in list(faults(game))[::4]:
                    locating.locate(game, folder, [fault])
        plain = whole[0] - counting[0]
        print(
            f"{game}: coverage adds {counting[0] / plain:.0%} to {plain:.0f} s; "
            f"suspects take {min(suspecting):.1f} to {max(suspecting):.1f} s",
            flush=True,
        )


if __name__ == "__main__":
    main(sys.argv[1:] or ["monsters", "delve"])
