"""`conformance draft`"""

import json
import re
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from ..commands.draft import draft_schemas
from ..core.cases import Case
from ..core.errors import InputError
from ..core.files import read_json, shown, write_together
from ..core.schemas import format_schema
from ..core.values import Json, normalised, number_problem
from ..project.project import PROJECT_FILE, Implementation, find_project, unregistered_adapter
from ..project.suite import SCHEMA_FILES
from ..render.wording import counted, visible
from ..transport.connection import Connection
from ..transport.launcher import Launcher, Timeouts
from ..transport.protocol import AdapterFault
from ..transport.tracing import trace
from .options import positive_seconds

_FOLDER_NAME = re.compile(r"\w[\w.-]*")


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("files", type=Path, nargs="+", metavar="FILE", help="a case file of the new suite")
    parser.add_argument("--project", type=Path, metavar="DIR", help="the folder to write spec/SUITE in")
    parser.add_argument("--adapter", metavar="COMMAND", help="take states from this, not from the reference")
    parser.add_argument(
        "--timeout",
        type=positive_seconds,
        default=Timeouts.reply,
        metavar="SECONDS",
        help=f"the wait for one reply (default: {Timeouts.reply})",
    )


def run(arguments: Namespace) -> int:
    cases = {shown(path): _example(path) for path in arguments.files}
    suite, *others = dict.fromkeys(case.suite for case in cases.values())
    if others:
        raise InputError(f"the cases are of both {suite} and {others[0]}", "Draft one suite at a time.")
    if not any(case.commands for case in cases.values()):
        raise InputError("no case has a command", "Give examples of every kind of command.")
    folder = _root(arguments.project) / "spec" / suite
    for name in SCHEMA_FILES:
        if (folder / name).exists():
            raise InputError(f"{shown(folder / name)} exists", "To draft again, move the three schemas away.")
    with Launcher(Timeouts(arguments.timeout)) as launcher:
        implementation = _source_of_states(arguments)
        launcher.build(implementation)
        with Connection(launcher, implementation) as connection:
            states = [state for source, case in cases.items() for state in _states(connection, case, source)]
    schemas = draft_schemas(list(cases.values()), states)
    write_together(
        {
            folder / name: json.dumps(schema, ensure_ascii=False, indent=2) + "\n"
            for name, schema in schemas.items()
        }
    )
    lines = [f"wrote {shown(folder / name)}" for name in schemas]
    lines.append(f"\nDrafted from {counted(len(cases), 'case')} and {counted(len(states), 'state')}.")
    print(visible("\n".join([*lines, *_advice(suite, cases, states)])))
    return 0


def _example(path: Path) -> Case:
    fields = read_json(path)
    format_schema("case").require(fields, shown(path), 'A case is {"suite", "config", "seed", "commands"}.')
    if not _FOLDER_NAME.fullmatch(fields["suite"]):
        hint = "Use letters, digits, -, _ and ."
        raise InputError(f"{shown(path)}: the suite {fields['suite']!r} cannot name a folder", hint)
    if problem := number_problem(fields, fractions=True):
        raise InputError(f"{shown(path)}: at {problem[0]}: {problem[1]}")
    return Case.from_json(normalised(fields))


def _root(named: Path | None) -> Path:
    """The project's folder or, before there is a project, the current one."""
    if named:
        return named.parent if named.name == PROJECT_FILE else named
    here = Path.cwd()
    return next((folder for folder in (here, *here.parents) if (folder / PROJECT_FILE).is_file()), here)


def _source_of_states(arguments: Namespace) -> Implementation:
    if arguments.adapter is not None:
        return unregistered_adapter(arguments.adapter)
    if (_root(arguments.project) / PROJECT_FILE).is_file():
        project = find_project(arguments.project)
        if project.reference:
            return project.implementation(project.reference)
    hint = f'Give --adapter "COMMAND", or name a reference in {PROJECT_FILE}.'
    raise InputError("there is no reference to take states from", hint)


def _states(connection: Connection, case: Case, source: str) -> Iterator[Json]:
    name = connection.implementation.name
    try:
        if case.suite not in connection.hello().suites:
            raise InputError(f"{name} does not offer the suite {case.suite}", "Add it to the adapter first.")
        for _, outcome in trace(connection, case):
            if outcome.error is not None:
                raise InputError(
                    f"{source}: {name} refuses it with {outcome.error}", "Give only valid cases."
                )
            yield from outcome.states
    except AdapterFault as fault:
        raise InputError(f"{source}: {name} {fault.message}", fault.stderr or fault.hint) from None


def _advice(suite: str, cases: Mapping[str, Case], states: Sequence[Json]) -> Iterator[str]:
    if problem := next(filter(None, (number_problem(state, fractions=False) for state in states)), None):
        yield f"In a state, at {problem[0] or 'the top'}: {problem[1]}"
    if not all(format_schema("seed").admits(case.seed) for case in cases.values()):
        yield "Not every seed is an integer in 1..2147483646, so the suite needs a seed.schema.json too."
    yield "The fuzzer sends only what the schemas admit, so widen each enum and bound to fit the rules."
    yield f"Then run: conformance vectors --suite {suite}"
