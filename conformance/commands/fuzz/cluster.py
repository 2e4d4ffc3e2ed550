"""Playing batches on the workers of a Dask scheduler."""

import threading
import time
import uuid
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ...core.errors import InputError, RunAborted
from ...generation.pool import Pool
from ...project.identity import implementation_hashes
from ...project.project import Project, builtin_project, find_project
from ...session.loop import awaited
from ...session.opening import open_session
from ...session.session import Selection, Session
from ...session.workers import PortableSession, Workers
from .batch import Batch, Task
from .workers import Worker, WorkerSetup

try:
    import distributed
except ImportError:
    raise InputError(
        "--scheduler needs Dask", "Install the extra `dask`, or `pip install distributed`."
    ) from None

_CONNECT_SECONDS = 10
"""A scheduler that is running answers far sooner."""
_WORKERLESS_SECONDS = 60
"""Long enough for a lost worker to be started again."""


@contextmanager
def cluster_workers(
    session: Session, pools: Mapping[str, Pool], address: str
) -> Iterator[Workers[Task, Batch]]:
    """Dask reruns a lost worker's batches, and each is taken once, so none is lost or counted twice."""
    try:
        client: Any = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        hint = "Start one with `dask scheduler`, and give the address that it prints."
        raise InputError(f"no Dask scheduler answers at {address}: {error}", hint) from None
    plugin = _Assignment(
        session.project.root, session.project.builtin, session.selection, _identity(session), pools
    )
    with client:
        try:
            client.wait_for_workers(1, timeout=_WORKERLESS_SECONDS)
        except TimeoutError:
            hint = f"Start one with `dask worker {address}`, in a copy of the project."
            raise InputError(f"the scheduler at {address} has no workers", hint) from None
        client.register_plugin(plugin)
        try:
            threads = client.nthreads()
            checks = [
                _submit(client, _check, plugin.name, workers=[one], allow_other_workers=True)
                for one in threads
            ]
            for check in checks:
                awaited(check)
            yield Workers(lambda task: _submit(client, _play, plugin.name, task), 3 * sum(threads.values()))
        finally:
            with suppress(OSError):
                client.unregister_worker_plugin(plugin.name)


def _submit(client: Any, work: Callable[..., Any], *arguments: object, **options: object) -> "_Remote":
    """Through the executor, since a timed wait on one of Dask's own futures cancels the result's transfer."""
    return _Remote(client, client.get_executor(pure=False, **options).submit(work, *arguments))


@dataclass
class _Remote:
    """A result that a Dask worker still owes."""

    client: Any
    future: Future[Any]
    _staffed_at: float | None = None

    def result(self, timeout: float) -> Any:
        """Losing the cluster aborts the run, whose report is then written and can be resumed."""
        try:
            return self._result(timeout)
        except TimeoutError:
            raise
        except (OSError, distributed.CancelledError, distributed.KilledWorker) as error:
            raise RunAborted(f"The cluster was lost: {error}") from None

    def _result(self, timeout: float) -> Any:
        with suppress(TimeoutError):
            return self.future.result(timeout=timeout)
        if self._staffed_at is None or self.client.nthreads():
            self._staffed_at = time.monotonic()
        if time.monotonic() - self._staffed_at > _WORKERLESS_SECONDS:
            raise RunAborted(f"The scheduler had no workers for {_WORKERLESS_SECONDS} s.")
        raise TimeoutError

    def cancel(self) -> None:
        self.future.cancel()


def _identity(session: Session) -> dict[str, str]:
    hashes = implementation_hashes(session.implementations)
    return {
        **{
            f"the spec of {suite.name}": f"{suite.hash} {suite.settings} {suite.hooks_hash}"
            for suite in session.suites
        },
        **{f"the implementation {name}": f"{hashes[name]} {session.versions.get(name)}" for name in hashes},
        "the harness": session.versions["conformance"],
    }


@dataclass
class _Assignment(distributed.WorkerPlugin):
    """What the scheduler gives every worker, those that join later too. Each thread gets its own adapters."""

    root: Path
    builtin: bool
    selection: Selection
    identity: Mapping[str, str]
    pools: Mapping[str, Pool]
    name: str = field(default_factory=lambda: f"conformance-{uuid.uuid4()}")

    def setup(self, worker: Any) -> None:
        self._address = worker.address
        self._open = ExitStack()
        self._lock = threading.Lock()
        self._setup: WorkerSetup | None = None
        self._workers: dict[int, Worker] = {}

    def teardown(self, worker: Any) -> None:
        self._open.close()

    def worker(self) -> Worker:
        with self._lock:
            self._setup = self._setup or self._checked_setup()
            return self._workers.setdefault(threading.get_ident(), self._setup.worker(self._launcher))

    def _checked_setup(self) -> WorkerSetup:
        hint = "Start every worker in a copy of the same project, with the same harness."
        try:
            session = self._open.enter_context(open_session(self._project(), self.selection))
        except InputError as error:
            raise InputError(
                f"the worker {self._address} is refused: {error.message}", error.hint or hint
            ) from None
        self._launcher = session.launcher
        own = _identity(session)
        if differing := [
            part for part in {**self.identity, **own} if self.identity.get(part) != own.get(part)
        ]:
            raise InputError(
                f"the worker {self._address} is refused: it differs in {', '.join(differing)}", hint
            )
        return WorkerSetup(PortableSession.of(session), self.pools)

    def _project(self) -> Project:
        """The project that the worker was started in or, failing that, the one at the caller's path."""
        if self.builtin:
            return builtin_project()
        with suppress(InputError):
            if (project := find_project()).suites.keys() >= self.pools.keys():
                return project
        return find_project(self.root)


def _check(plugin: str) -> None:
    _worker(plugin)


def _play(plugin: str, task: Task) -> Batch | None:
    with suppress(RunAborted):  # The campaign ended while this batch ran, and nobody waits for it.
        return _worker(plugin).play(task)
    return None


def _worker(plugin: str) -> Worker:
    assignment: Any = distributed.get_worker().plugins[plugin]
    worker: Worker = assignment.worker()
    return worker
