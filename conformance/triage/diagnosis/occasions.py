"""The failing command played in other games, which varies an operand from the state or the generator."""

from collections.abc import Iterator
from dataclasses import replace
from random import Random

from ...core.cases import Case
from ...core.values import Json, same
from ...generation.building import builder
from .experiments import Experiments, Step

# These three give dozens of samples, for a small part of an experiment's budget.
_SEEDS = 48
_GAMES = 120
_OTHER_COMMANDS = 40


def occasions(experiments: Experiments) -> Iterator[Step]:
    """Each step that plays the failing command from a state on which both sides still agree."""
    commands = experiments.case.commands
    for case in (*experiments.with_other_seeds(_SEEDS), *other_games(experiments)):
        for step in experiments.steps(case):
            if not commands or (step.number and same(case.commands[step.number - 1], commands[-1])):
                yield step


def other_games(experiments: Experiments) -> Iterator[Case]:
    """Games that lead up to the failing command in other ways, most of them after the case's own opening."""
    case, random = experiments.case, Random(0)
    if not case.commands:
        return
    *opening, last = case.commands
    repertoire = _repertoire(experiments, random)
    for _ in range(_GAMES):
        runs = ([random.choice(repertoire)] * random.randint(1, 9) for _ in range(random.randint(1, 2)))
        lead = [command for run in runs for command in run]
        yield replace(case, commands=[*opening * (random.random() < 0.7), *lead, last])


def detours(experiments: Experiments) -> Iterator[Case]:
    """The failing game with a few more commands near its end, so that it comes there on other draws."""
    case, random = experiments.case, Random(0)
    repertoire = _repertoire(experiments, random)
    for _ in range(_GAMES if case.commands else 0):
        commands = list(case.commands)
        for _ in range(random.randint(1, 4)):
            commands.insert(-random.randint(1, min(len(commands), 4)), random.choice(repertoire))
        yield replace(case, commands=[*commands, *commands[-1:] * random.randint(0, 3)])


def _repertoire(experiments: Experiments, random: Random) -> list[Json]:
    """The case's commands and some from the schema, since shrinking has left only those that push one way."""
    build = builder(experiments.suite.command)
    drawn = (build(random) for _ in range(_OTHER_COMMANDS))
    return [*experiments.case.commands, *filter(experiments.suite.command.admits, drawn)]
