import json
from copy import deepcopy

import pytest

from conformance import Case, Evidence, Outcome
from conformance.comparison.outcomes import agree, divergence
from conformance.project.suite import Suite
from conformance.triage.diagnosis import diagnose


def played(rule, case):
    """A game whose state is `{"value": rule(*command)}`."""
    return Outcome([{"value": "unset"}, *({"value": rule(*deepcopy(command))} for command in case.commands)])


@pytest.fixture
def open_suite(tmp_path):
    """Makes a suite that admits any input."""

    def make(state=True, fractions=False, command=True):
        for name, schema in {"config": True, "command": command, "state": state}.items():
            (tmp_path / f"{name}.schema.json").write_text(json.dumps(schema), encoding="utf-8")
        (tmp_path / "suite.toml").write_text('numbers = "binary64"' * fractions, encoding="utf-8")
        return Suite(tmp_path, tmp_path, "reference")

    return make


@pytest.fixture
def cause_of(open_suite):
    """The id of the cause for a port of one rule that goes wrong on these arguments, or `None`."""

    def cause_of(reference, port, *arguments, state=True, fractions=False):
        suite = open_suite(state, fractions)

        def run(case):
            try:
                return played(reference, case), played(port, case)
            except (ArithmeticError, LookupError, TypeError, ValueError):
                return Outcome(error="invalid_command"), Outcome(error="invalid_command")

        case = Case(suite.name, {}, 1, [list(arguments)])
        expected, actual = run(case)
        assert not agree(suite, expected, actual), "the port is right on these arguments"
        cause = diagnose(Evidence(suite, divergence(suite, "port", case, expected, actual), run))
        return cause and cause.id

    return cause_of


@pytest.fixture
def cause_in_game(open_suite):
    """The cause for a game whose commands are names, and whose two sides differ in how `step` is played.

    `step(state, command, faulty)` changes the state in place. The state starts as the config, with the seed.
    """

    def cause_in_game(step, config, commands, seed=1, others=()):
        suite = open_suite(command={"enum": sorted({*commands, *others})})

        def side(case, faulty):
            states = [{**deepcopy(case.config), "rng": case.seed}]
            for command in case.commands:
                states.append(deepcopy(states[-1]))
                step(states[-1], command, faulty)
            return Outcome(states)

        def run(case):
            try:
                return side(case, False), side(case, True)
            except (ArithmeticError, ValueError):
                return Outcome(error="invalid_config"), Outcome(error="invalid_config")

        case = Case(suite.name, config, seed, commands)
        expected, actual = run(case)
        assert expected != actual, "the port is right in this game"
        return diagnose(Evidence(suite, divergence(suite, "port", case, expected, actual), run))

    return cause_in_game
