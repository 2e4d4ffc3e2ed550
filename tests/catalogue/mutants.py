"""Plain mistakes, planted by `mutate`'s operators, to see how often a cause is named where there is none.

Both engines run in this process, since a diagnosis takes thousands of runs and there are hundreds of mutants.
"""

import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from importlib import import_module
from importlib.machinery import SourceFileLoader
from pathlib import Path
from random import Random
from types import ModuleType
from unittest.mock import patch

import orjson

from conformance import Case, Evidence, Outcome, adapter
from conformance.commands.mutate.operators import Mutant, mutants_of
from conformance.comparison.outcomes import agree, divergence, same_fault
from conformance.core.failure import Cause, Failure
from conformance.corpus.store import read_vectors
from conformance.generation.building import builder
from conformance.project.suite import Suite
from conformance.triage.diagnosis import diagnose
from conformance.triage.shrinking.predicate import OutOfEffort
from conformance.triage.shrinking.shrinker import Shrinker

ROOT = Path(__file__).parent.parent.parent

_CASES = 150
_LONGEST = 60
_SHRINK_ATTEMPTS = 300
_HANG_SECONDS = 0.5

Engine = Callable[[Case], Outcome]


@dataclass(frozen=True)
class Game:
    name: str
    project: str
    sources: str
    """A pattern for the files of its Python engine."""

    @cached_property
    def suite(self) -> Suite:
        project = ROOT / self.project
        return Suite(project / "spec" / self.name, project / "vectors" / self.name, "reference")

    @cached_property
    def cases(self) -> list[Case]:
        """Some of its vectors or, if it has none, cases made from its schemas."""
        random, suite = Random(0), self.suite
        if suite.vector_folder.exists():
            vectors = [vector for vector in read_vectors(suite) if len(str(vector.state)) < 20_000]
            cases = [vector.case for vector in vectors if len(str(vector.case.commands)) < 5000]
            cases = [replace(case, commands=case.commands[:_LONGEST]) for case in cases]
            return sorted(random.sample(cases, min(len(cases), _CASES)), key=lambda case: len(str(case)))
        config, command = (partial(builder(schema), random) for schema in (suite.config, suite.command))
        commands = list(filter(suite.command.admits, (command() for _ in range(300))))
        configs = filter(suite.config.admits, (config() for _ in range(_CASES)))
        return [
            Case(self.name, config, random.randrange(1, 2**31 - 1), random.choices(commands, k=30))
            for config in configs
        ]

    @cached_property
    def reference(self) -> Engine:
        return self.engine(None)

    @cached_property
    def outcomes(self) -> list[Outcome]:
        return list(map(self.reference, self.cases))

    def mutants(self, count: int, seed: int) -> list[Mutant]:
        mutants = [mutant for path in sorted(ROOT.glob(self.sources)) for mutant in mutants_of(path)]
        return Random(seed).sample(mutants, min(count, len(mutants)))

    def engine(self, mutant: Mutant | None) -> Engine:
        unchanged = SourceFileLoader.get_code

        def get_code(loader, name):
            if mutant and Path(loader.path) == mutant.path:
                return compile(mutant.source(), loader.path, "exec")
            return unchanged(loader, name)

        with patch.object(SourceFileLoader, "get_code", get_code), patch.object(adapter, "serve") as serve:
            if self.project == ".":
                return _player(*_built_in(self.name))
            module = ModuleType(self.name)
            with patch.dict(sys.modules, {self.name: module}):
                SourceFileLoader(self.name, str(ROOT / self.sources)).exec_module(module)
        return _player(serve.call_args.args[0][self.name] if serve.called else module, adapter.Refusal)


_PIG = "conformance/scaffold/templates/project"
GAMES = {
    game.name: game
    for game in (
        Game("caravan", "tests/catalogue/caravan", "tests/catalogue/caravan/caravan.py"),
        Game("pedlar", "tests/scaffold/pedlar", "tests/scaffold/pedlar/pedlar.py"),
        Game("pig", _PIG, f"{_PIG}/python/pig.py"),
        Game("ashdeck", ".", "impl_python/ashdeck.py"),
        Game("formulas", ".", "impl_python/formulas/*.py"),
        Game("melds", ".", "impl_python/melds/*.py"),
        Game("battle", ".", "impl_python/battle/*.py"),
    )
}


def _built_in(name: str) -> tuple[ModuleType, type[Exception]]:
    """A copy of a built-in engine that shares no module with any other, and its refusal."""

    def unload() -> dict[str, ModuleType]:
        return {key: sys.modules.pop(key) for key in list(sys.modules) if key.startswith("impl_python")}

    loaded = unload()
    try:
        return import_module(f"impl_python.{name}"), import_module("impl_python.errors").InvalidInput
    finally:
        unload()
        sys.modules.update(loaded)


def _player(engine: object, refusal: type[Exception]) -> Engine:
    reply = adapter.conversation({"game": engine}, refusal=refusal)

    def play(case: Case) -> Outcome:
        cases = [{"seed": case.seed, "commands": case.commands}]
        request = {
            "op": "run",
            "id": 1,
            "suite": "game",
            "config": case.config,
            "trace": True,
            "cases": cases,
        }
        [result] = orjson.loads(reply(orjson.dumps(request)))["results"]
        return Outcome.from_json(result)

    return play


@contextmanager
def _time_limit() -> Iterator[None]:
    def stop(*_):
        raise TimeoutError

    signal.signal(signal.SIGVTALRM, stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, _HANG_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


class Trial:
    """One mutant beside its reference."""

    def __init__(self, game: Game, mutant: Mutant) -> None:
        self.game = game
        self.id = f"{mutant.path.name}:{mutant.line}: {mutant.before} -> {mutant.after}"
        self._breakdowns = 0
        try:
            with _time_limit():
                self._port = game.engine(mutant)
        except Exception:
            self._port = None

    def failure(self) -> Failure | None:
        """Its first divergence, shrunk. A mutant that only crashes or hangs tests no detector."""
        for case, expected in zip(self.game.cases, self.game.outcomes, strict=True):
            if self._port is None or self._breakdowns > 2:
                break
            if found := self.examine(case, expected):
                predicate = _SameFault(self, found)
                with suppress(OutOfEffort):
                    Shrinker(replace(case, commands=case.commands[: found.step]), predicate).run()
                return predicate.best
        return None

    def cause(self, failure: Failure) -> Cause | None:
        return diagnose(Evidence(self.game.suite, failure, self._outcomes))

    def examine(self, case: Case, expected: Outcome | None = None) -> Failure | None:
        outcomes = self._outcomes(case, expected)
        if outcomes is None or agree(self.game.suite, *outcomes):
            return None
        return divergence(self.game.suite, "mutant", case, *outcomes)

    def _outcomes(self, case: Case, expected: Outcome | None = None) -> tuple[Outcome, Outcome] | None:
        try:
            with _time_limit():
                return expected or self.game.reference(case), self._port(case)
        except Exception:
            self._breakdowns += 1
            return None


class _SameFault:
    """The shrinker's predicate for a trial."""

    screens = False

    def __init__(self, trial: Trial, failure: Failure) -> None:
        self.best = failure
        self._trial = trial
        self._attempts = _SHRINK_ATTEMPTS

    def failing(self, case: Case) -> Case | None:
        self._attempts -= 1
        if self._attempts < 0:
            raise OutOfEffort
        found = self._trial.examine(case)
        if not (found and same_fault(self.best, found) and self._is_valid(case)):
            return None
        self.best = found
        return replace(case, commands=case.commands[: found.step])

    def suspects(self, cases: list[Case]) -> list[Case]:
        return cases

    def idle_steps(self, case: Case) -> list[int]:
        return []

    def _is_valid(self, case: Case) -> bool:
        suite, best = self._trial.game.suite, self.best.case
        commands = (command for command in case.commands if command not in best.commands)
        return (
            (case.config is best.config or suite.config.admits(case.config))
            and suite.seed.admits(case.seed)
            and all(map(suite.command.admits, commands))
        )
