"""`sensitivity`: run edited cases on every implementation, and count the edits that change nothing."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from itertools import islice
from random import Random

from ..comparison.outcomes import agree
from ..core.cases import Case, Outcome
from ..core.failure import Failure
from ..core.report import Report
from ..core.values import ABSENT, Json, same, walk
from ..corpus.handwritten import read_definitions
from ..execution.comparator import Comparator
from ..execution.tally import Tally
from ..execution.tracing import cut
from ..generation.drawing import examples
from ..generation.edits import COMMAND_EDITS, SEED_EDIT, Edit, edits, why_unchanged
from ..generation.pool import Pool, load_pool
from ..search.engine import EVERY_STEP, Search
from ..search.knowledge import Knowledge
from ..search.policies import Careful
from ..search.schedulers import NewGames
from ..session.loop import Progress, RunLoop
from ..session.session import Session
from ..session.verdict import final_report, suite_report
from ..transport.connection import Connection
from ..transport.protocol import Request
from ..triage.grouping import unconfirmed
from ..triage.investigation import investigate

ORIGIN = "sensitivity"
DEFAULT_EDITS = 300  # Fifty of each kind.
MIN_EDITS = 50
"""With fewer, a sound engine could fail by chance."""


def sensitivity(session: Session, count: int, seed: int, progress: Progress) -> Report:
    """Make `count` edits to cases of each suite, and fail an engine that ignores its seed or commands."""
    parts, figures, loop = [], {}, RunLoop(progress)
    for suite in session.suites:
        if loop.interrupted or not (names := session.participants(suite)):
            parts.append(suite_report(session, suite, Tally(), (), interrupted=loop.interrupted))
            continue
        failures: list[Failure] = []
        with ExitStack() as stack:
            connections = {name: stack.enter_context(session.connect(name)) for name in names}
            runner = _EditRunner(Comparator(suite, connections))
            with loop.stage(f"editing cases of {suite.name}"), session.connect(suite.reference) as reference:
                failures += runner.negative_examples()
                knowledge = Knowledge(suite, load_pool(session, suite, seed))
                for edit in _draw_edits(knowledge, reference, count, seed):
                    runner.run(edit)
                failures += [*runner.ignored_inputs(), *investigate(session, suite, runner.tally.mismatches)]
        if loop.interrupted:
            failures += unconfirmed(runner.tally.mismatches)
        part = suite_report(session, suite, runner.tally, failures, interrupted=loop.interrupted)
        parts.append(replace(part, notes=(runner.summary(),)))
        figures[suite.name] = runner.figures()
    report = final_report(session, "sensitivity", parts, without_ports=None)
    return replace(report, seed=seed, extra={"sensitivity": figures})


def _draw_edits(knowledge: Knowledge, reference: Connection, count: int, seed: int) -> Iterator[Edit]:
    """Edits with an equal share of each kind, since Hypothesis can go a whole run without drawing one."""
    kinds = [*COMMAND_EDITS, SEED_EDIT] if len(knowledge.pool.seeds) > 1 else COMMAND_EDITS
    cases = _typical_cases(knowledge, reference, Random(f"{seed}/{knowledge.suite.name}"), count * 5)
    for place, kind in enumerate(kinds):
        share = len(range(place, count, len(kinds)))
        yield from islice(_edits_of(kind, islice(cases, share * 5), knowledge.pool, seed), share)


def _typical_cases(knowledge: Knowledge, reference: Connection, random: Random, count: int) -> Iterator[Case]:
    """Games from the start, each with a config of its own. A breakdown shows when its case is compared."""
    suite, search, new_games = knowledge.suite, Search(knowledge, reference, random), NewGames(knowledge)
    for _ in range(count):
        length = random.randint(1, suite.settings.commands)
        played = search.play(new_games.openings(random, 1), Careful, length, EVERY_STEP).round
        [game] = played.games
        commands = game.commands or [random.choice(knowledge.pool.commands_for(played.config))]
        yield Case(suite.name, played.config, game.seed, commands)


def _edits_of(kind: str, cases: Iterable[Case], pool: Pool, seed: int) -> Iterator[Edit]:
    """One edit of each case, so that the figures are not those of the few that Hypothesis would dwell on."""
    for index, case in enumerate(cases):
        # The first example is always the simplest, which edits the first command.
        edit = examples(edits(kind, case, pool.commands_for(case.config), pool.seeds), 2, seed + index)[-1]
        if not same(edit.original.to_json(), edit.mutant.to_json()):
            yield edit


class _EditRunner:
    """Runs edited cases beside their originals, and counts which edits change the result."""

    def __init__(self, comparator: Comparator) -> None:
        self.comparator = comparator
        self.suite = comparator.suite
        self.tally = comparator.tally
        self._rules = self.suite.settings.rules
        self.made: Counter[str] = Counter()
        self.mattered: Counter[str] = Counter()
        self.unchanged: Counter[str] = Counter()
        self.edits: list[Edit] = []

    def negative_examples(self) -> Iterator[Failure]:
        """A failure for each hand-written case that ends like the one that it must differ from."""
        sources = {source.id: source for source in read_definitions(self.suite)}
        for source in sources.values():
            if source.differs_from and not source.deep:
                pair = [*self._compare([source.case]), *self._compare([sources[source.differs_from].case])]
                if len(pair) == 2 and self._rules.equal(*map(self._ending, pair)):
                    yield self._failure(f"ends {source.id} as it ends {source.differs_from}", source.case)

    def run(self, edit: Edit) -> None:
        outcomes = self._compare([edit.original, edit.mutant])
        if len(outcomes) < 2 or any(outcome.error is not None for outcome in outcomes):
            return
        self.made[edit.kind] += 1
        self.edits.append(edit)
        endings = [self._ending(outcome) for outcome in outcomes]
        if not self._rules.equal(*endings):
            self.mattered[edit.kind] += not _only_echoes_seed(edit, *endings)
            return
        if not same(*endings):
            self.unchanged["forgiven"] += 1
            return
        original, mutant = ([*map(self.suite.comparable, outcome.states)] for outcome in outcomes)
        self.unchanged[why_unchanged(edit, original, mutant, lambda: self._finished(edit))] += 1

    def ignored_inputs(self) -> Iterator[Failure]:
        """A failure if no seed made a difference, and another if no command did."""
        if self.suite.only_seed is ABSENT and (idle := self._all_idle([SEED_EDIT])):
            hint = 'If the game has no randomness, say so with a seed.schema.json of {"const": 0}.'
            message = f"ignores its seed: none of {len(idle)} other seeds changed the result"
            yield replace(self._failure(message, idle[0].mutant), hint=hint)
        # An engine that only counts its commands still notices a cut, so judge by replacements.
        if idle := self._all_idle(["replace"] if self.made["replace"] else COMMAND_EDITS):
            message = f"ignores its commands: none of {len(idle)} edits changed the result"
            yield self._failure(message, idle[0].mutant)

    def figures(self) -> Json:
        return {
            "edits": self.made.total(),
            "unchanged": self.unchanged.total(),
            "share": round(self.unchanged.total() / max(self.made.total(), 1), 4),
            "causes": dict(self.unchanged.most_common()),
            "kinds": {
                kind: {"edits": made, "changed": self.mattered[kind]}
                for kind, made in sorted(self.made.items())
            },
        }

    def summary(self) -> str:
        total = max(self.made.total(), 1)
        causes = ", ".join(f"{cause} {count / total:.0%}" for cause, count in self.unchanged.most_common())
        share = f"{self.unchanged.total() / total:.0%} of {self.made.total()} edits change nothing"
        return f"{self.suite.name}: {share}" + (f" ({causes})" if causes else "")

    def _all_idle(self, kinds: Sequence[str]) -> list[Edit]:
        """The edits of these kinds, or none if one of them makes a difference."""
        own = [edit for edit in self.edits if edit.kind in kinds]
        matters = any(self.mattered[kind] for kind in kinds) or any(map(self._matters_sooner, own))
        return [] if matters else own

    def _matters_sooner(self, edit: Edit) -> bool:
        """Whether the results differ when both games stop early. Many games end alike however they went."""
        left = len(edit.original.commands) - edit.position
        steps = [edit.position + 2**power for power in range(left.bit_length())]
        outcomes = self._on_reference(
            [cut(case, at) for at in steps for case in (edit.original, edit.mutant)]
        )
        pairs = zip(outcomes[::2], outcomes[1::2], strict=True)
        endings = ((self._ending(one), self._ending(other)) for one, other in pairs if one and other)
        return any(not self._rules.equal(*pair) and not _only_echoes_seed(edit, *pair) for pair in endings)

    def _compare(self, cases: Sequence[Case]) -> list[Outcome]:
        """The reference's outcomes, without any that it broke down on."""
        answers = self.comparator.compare_with_reference(Request.of(cases, trace=True), ORIGIN)
        return [outcome for outcome in answers.outcomes if outcome]

    def _ending(self, outcome: Outcome) -> Json:
        return outcome.error or outcome.digest or self.suite.comparable(outcome.states[-1])

    def _on_reference(self, cases: Sequence[Case]) -> Sequence[Outcome | None]:
        reply = self.comparator.run(Request.of(cases), ORIGIN, [self.suite.reference])
        return [outcome for answers in reply.values() for outcome in answers.outcomes]

    def _finished(self, edit: Edit) -> bool:
        """Whether no command of either case changes the state in which the edit was made."""
        case, prefix = edit.original, edit.original.commands[: edit.position]
        tried = {repr(command): [command] for command in (*case.commands, *edit.mutant.commands)}
        ends = self._on_reference(
            [replace(case, commands=[*prefix, *more]) for more in ([], *tried.values())]
        )
        return bool(ends) and all(one and ends[0] and agree(self.suite, ends[0], one) for one in ends)

    def _failure(self, message: str, case: Case) -> Failure:
        return Failure(self.suite.reference, self.suite.name, "invariant", message, case=case, origin=ORIGIN)


def _only_echoes_seed(edit: Edit, original: Json, mutant: Json) -> bool:
    """Whether two endings differ only where each holds its own seed, as an unused generator does."""
    if edit.kind != SEED_EDIT:
        return False
    seeds = (edit.original.seed, edit.mutant.seed)
    if isinstance(original, str) and isinstance(mutant, str):
        return original.replace(str(seeds[0]), "") == mutant.replace(str(seeds[1]), "")
    leaves = [
        [(keys, part) for keys, part in walk(end) if not isinstance(part, dict | list)]
        for end in (original, mutant)
    ]
    return len(leaves[0]) == len(leaves[1]) and all(
        a == b or (a[0] == b[0] and (a[1], b[1]) == seeds) for a, b in zip(*leaves, strict=True)
    )
