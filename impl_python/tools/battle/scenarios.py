"""Finding a scenario by name or path, and reading the battles in it."""

import re
from dataclasses import dataclass
from pathlib import Path

from conformance import InputError

from ..files import SPEC, read_json, require

_BUILT_IN = SPEC / "battle/cases"


@dataclass(frozen=True, slots=True)
class Play:
    title: str
    config: object
    commands: list[object]
    refusal_expected: bool = False


def built_in_names() -> list[str]:
    return sorted(path.stem for path in _BUILT_IN.glob("*.json"))


def read_scenario(scenario: str, case_id: str | None) -> list[Play]:
    name = re.sub("[ _]", "-", scenario.lower())
    if name in built_in_names() and not Path(scenario).is_file():
        path, title = _BUILT_IN / f"{name}.json", name
    elif Path(scenario).exists():
        path, title = Path(scenario), scenario
    else:
        raise InputError(
            f"{scenario!r} is neither a file nor a scenario",
            f"The scenarios are {', '.join(built_in_names())}.",
        )

    document = read_json(path)
    if isinstance(document, dict) and "cases" in document:
        require(document, SPEC / "cases.schema.json", title)
        cases = document["cases"]
    elif isinstance(document, dict) and "config" in document and isinstance(document.get("commands"), list):
        cases = [{"commands": document["commands"]}]
    else:
        raise InputError(
            f'{title}: expected an object with "config" and a list of "commands", or with "cases"'
        )

    plays = [
        Play(
            title=f"{title}/{case['id']}" if "id" in case else title,
            config=case.get("config", document.get("config")),
            commands=case["commands"],
            refusal_expected="error" in case,
        )
        for case in cases
        if case_id in (None, case.get("id"))
    ]
    if not plays:
        known = ", ".join(case["id"] for case in cases if "id" in case)
        raise InputError(f"{title}: there is no such case", f"Its cases are: {known or 'none'}.")
    return plays
