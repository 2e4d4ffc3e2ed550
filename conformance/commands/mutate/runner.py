"""Trying one mutant: against the vectors and then, if it survives, against the fuzzer."""

import json
import threading
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace

from ...core.files import shown, write_atomically
from ...core.values import fingerprint
from ...corpus.store import Vector
from ...generation.pool import FIXED_SEED, Pool, pool_beside
from ...project.implementation import Implementation
from ...project.suite import Suite
from ...session.session import Session
from ...transport.connection import Connection
from ...transport.launcher import Launcher, Timeouts
from .findings import MutantResult
from .hunting import killing_case
from .operators import Mutant
from .scope import Target
from .trials import TimedVector, VectorQueue, hang_limit, time_vectors
from .variants import ReferenceVariants


class MutantRunner:
    """Tries mutants, from any number of threads."""

    def __init__(
        self,
        session: Session,
        variants: ReferenceVariants,
        vectors: Mapping[Suite, Sequence[Vector]],
        targets: Sequence[Target],
        *,
        fuzz: bool,
    ) -> None:
        self._variants = variants
        self._saving = threading.Lock()  # Two mutants may fall to one case, and so to one file.
        self._pools: dict[str, Pool] = {}
        trials: dict[str, list[TimedVector]] = {}
        slowest = 0.0
        a_file_of = {name: target.path for target in targets for name in target.suites}
        for name, path in a_file_of.items():
            suite = session.project.suite(name)
            # An unchanged copy is started just as a mutant is, so that nothing but the fault can kill one.
            with variants.mutated(path, path.read_bytes()) as copy, Connection(session.launcher, copy) as own:
                started = time.monotonic()
                time_vectors(own, suite, ())
                slowest = max(slowest, time.monotonic() - started)
                trials[name] = time_vectors(own, suite, vectors[suite])
            if fuzz:
                self._pools[name] = pool_beside(session, suite, FIXED_SEED, vectors[suite])
        self._orders = {
            target.suites: VectorQueue(trial for name in target.suites for trial in trials[name])
            for target in targets
        }
        limit = hang_limit(slowest)
        self._session = replace(session, launcher=Launcher(Timeouts(limit, limit)))

    def close(self) -> None:
        """End the mutants that are still running."""
        self._session.launcher.close()

    def finding(self, target: Target, mutant: Mutant) -> MutantResult:
        """Try one mutant. One in a statement that no vector reaches survives without a run."""
        finding = MutantResult(target, mutant, "unreached")
        with self._variants.mutated(mutant.path, mutant.source().encode()) as variant:
            if mutant.statement.lineno not in target.unreached_lines:
                verdict = self._orders[target.suites].verdict(self._session.launcher, variant)
                finding = replace(finding, verdict=verdict)
            return self._with_killing_case(finding, variant) if finding.survived and self._pools else finding

    def _with_killing_case(self, finding: MutantResult, variant: Implementation) -> MutantResult:
        project = self._session.project
        for name in finding.target.suites:
            if case := killing_case(self._session, project.suite(name), self._pools[name], variant):
                path = project.scratch / "mutants" / f"{name}-{fingerprint(case.to_json())[:6]}.json"
                with self._saving:
                    write_atomically(path, json.dumps(case.to_json(), ensure_ascii=False, indent=1) + "\n")
                return replace(finding, case=case, case_file=shown(path))
        return finding
