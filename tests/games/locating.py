"""How often the suspects of a planted fault hold its line, or the name of its entry in a table."""

import re
from difflib import SequenceMatcher
from typing import NamedTuple

from conformance.core.cases import Case
from conformance.project.project import find_project
from conformance.session.opening import open_session
from conformance.session.session import Selection
from conformance.triage.reproducer import Reproducer
from conformance.triage.suspects import with_suspects
from tests.games.scoring import engine_file, faults

FIRST = 3
NEARBY = 3


class Located(NamedTuple):
    lines: dict
    """For each fault in code, whether its line is among the first suspects."""
    entries: dict
    """For each fault in a table, whether its name is."""

    def __str__(self):
        return ", ".join(f"{name} {sum(one.values())} of {len(one)}" for name, one in self._asdict().items())


def changed_lines(source, faulty):
    """The numbers of the lines of `faulty` that differ from `source`, or follow one that is gone."""
    edits = SequenceMatcher(None, source.split("\n"), faulty.split("\n"), autojunk=False).get_opcodes()
    return [
        line + 1
        for kind, _, _, start, end in edits
        if kind != "equal"
        for line in range(start, max(end, start + 1))
    ]


def holds_the_line(suspects, file, lines):
    """`suspects` are as in a report's JSON."""
    return any(
        one.get("file", "").endswith(file) and min(abs(one["line"] - line) for line in lines) <= NEARBY
        for one in suspects[:FIRST]
    )


def witnessed(game, session, planted):
    """For each planted fault, the failure that its witness gives on its port, or `None`."""
    [suite], failures = session.suites, []
    for name, fault in planted.items():
        with Reproducer(session, suite, name) as reproducer:
            failures.append(reproducer.examine(Case.from_json({"suite": game, **fault["witness"]})))
    return failures


def locate(game, folder, names=None):
    """From the witnesses, in a project of `make_project` that has its vectors."""
    planted = {
        name: fault for name, fault in faults(game).items() if "find" in fault and name in (names or [name])
    }
    located, source = Located({}, {}), engine_file(game).read_text("utf-8")
    with open_session(find_project(folder), Selection(implementations=list(planted))) as session:
        [suite] = session.suites
        for failure in with_suspects(session, suite, witnessed(game, session, planted)):
            name, suspects = failure.implementation, failure.to_json().get("suspects", [])
            fault = planted[name]
            if fault.get("kind") == "table":
                # A fault's name begins with that of its entry, as in `shade-ball-chance`.
                values = [one["value"] for one in suspects[:FIRST] if "value" in one]
                located.entries[name] = any(
                    name.startswith(re.sub(r"[\W_]+", "-", f"{one}-")) for one in values
                )
            else:
                lines = changed_lines(source, source.replace(fault["find"], fault["replace"]))
                located.lines[name] = holds_the_line(
                    suspects, f"game_{name}{engine_file(game).suffix}", lines
                )
    return located
