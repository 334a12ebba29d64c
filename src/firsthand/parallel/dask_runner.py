"""A `Runner` on Dask. Every value is the result of a task, so what a lost worker held is computed again.

Input larger than the workers' memory is spilled to disk, which is slow, so a worker's `--local-directory`
should be on a fast one. Scheduling grows with the square of the input. A step that kills four workers in a
row ends the command. Formats other than CSV and JSON fetch a large result's items a few at a time.
"""

import threading
import time
import uuid
import weakref
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from operator import itemgetter
from pathlib import Path
from typing import Any, Generic, TypeVar

import cloudpickle
import dask.config
from dask.base import annotate
from dask.task_spec import Task, TaskRef
from distributed import Client, Future, KilledWorker
from distributed.comm.core import CommClosedError

from firsthand.errors import FirsthandError, InputError
from firsthand.parallel import dask_tasks
from firsthand.parallel.cluster import Cluster

T = TypeVar("T")

CONNECT_S = 10.0
NO_WORKER_S = 120.0
_LOOK_EVERY_S = 5.0
_ANY_GRAPH_SIZE = {"distributed.admin.large-graph-warning-threshold": "1TB"}  # its advice is to scatter


@contextmanager
def client_of(scheduler: Cluster) -> Iterator[Client]:
    """A client that was given is left open."""
    if isinstance(scheduler, Client):
        yield scheduler
        return
    if not isinstance(scheduler, str):
        raise InputError(f"cluster is an address, 'local' or a distributed.Client, not {scheduler!r}")
    try:
        client = Client(scheduler, timeout=CONNECT_S, set_as_default=False, direct_to_workers=False)
    except (OSError, RuntimeError, TypeError) as error:
        raise FirsthandError(
            f"no Dask scheduler could be reached at {scheduler}: {error.__cause__ or error}",
            hint="Give the address that `dask scheduler` printed, and for tls:// set Dask's certificates.",
        ) from error
    try:
        yield client
    finally:
        if client.asynchronous and client.loop:  # collected on the client's own thread, which cannot wait
            client.loop.add_callback(client.close)
        else:
            client.close()


@dataclass(eq=False)
class _Held(Generic[T]):
    runner: "DaskRunner"  # so that the cluster lasts as long as a result may ask it for text
    task: TaskRef  # a `Future` once it has been sent

    def result(self) -> T:
        if not isinstance(self.task, Future):
            self.runner.send()
        assert isinstance(self.task, Future)
        value: T = self.runner.wait(self.task).value
        return value


class DaskRunner:
    """Tasks wait until a result is asked for, then go as one graph, which Dask orders to spare memory."""

    def __init__(self, client: Client, opened: ExitStack) -> None:
        self.client = client
        self.close = weakref.finalize(self, opened.close)
        self._unsent: dict[str, Task] = {}
        self._wanted: weakref.WeakValueDictionary[str, _Held[Any]] = weakref.WeakValueDictionary()
        self._lock = threading.Lock()

    def submit(self, function: Callable[..., T], /, *arguments: Any) -> _Held[T]:
        if isinstance(function, itemgetter):
            function, arguments = dask_tasks.piece, (function, *arguments)
        needs: list[_Held[Any]] = []

        def sent(argument: Any) -> Any:
            first = len(needs)
            if isinstance(argument, _Held):
                needs.append(argument)
                return dask_tasks.Slot(first)
            if isinstance(argument, list) and argument and isinstance(argument[0], _Held):
                needs.extend(argument)
                return dask_tasks.Slot(slice(first, len(needs)))
            return argument

        call = cloudpickle.dumps((function, [sent(each) for each in arguments]))
        key = f"{getattr(function, '__name__', 'part').strip('_<>')}-{uuid.uuid4().hex}"
        with self._lock:
            self._unsent[key] = Task(
                key, dask_tasks.run, dask_tasks.RELEASE, call, *(each.task for each in needs)
            )
            held = self._wanted[key] = _Held[T](self, TaskRef(key))
        return held

    def send(self) -> None:
        """A value that nothing refers to any more is kept only until the tasks that need it are done."""
        with self._lock, self._translated(), dask.config.set(_ANY_GRAPH_SIZE):
            if wanted := dict(self._wanted):
                with annotate(priority=dask_tasks.priority):
                    futures = self.client.get(self._unsent, list(wanted), sync=False)
                for held, future in zip(wanted.values(), futures, strict=True):
                    held.task = future
            self._unsent = {}
            self._wanted.clear()

    def hold(self, value: T, /) -> _Held[T]:
        """Not `scatter`: what is scattered is lost with its worker."""
        return self.submit(dask_tasks.itself, value)

    def wait(self, future: "Future[T]") -> T:
        """As long as it takes, while the cluster has a worker that works."""
        staffed = time.monotonic()
        with self._translated():
            while True:
                try:
                    return future.result(timeout=_LOOK_EVERY_S)
                except TimeoutError:
                    if future.status == "error":
                        raise
                if self._workers():
                    staffed = time.monotonic()
                elif time.monotonic() - staffed > NO_WORKER_S:
                    raise _no_worker()

    def check_releases(self) -> None:
        def release() -> str:  # nested, so that it is sent whole to a machine that may lack firsthand
            try:
                from firsthand.parallel.dask_tasks import RELEASE
            except ImportError:
                return "no firsthand that can work in a cluster"
            return RELEASE

        with self._translated():
            deadline = time.monotonic() + NO_WORKER_S
            while not self._workers():
                if time.monotonic() > deadline:
                    raise _no_worker()
                time.sleep(0.2)
            found = {"the scheduler": self.client.run_on_scheduler(release), **self._ask_all(release)}
        for where, theirs in found.items():
            if theirs != dask_tasks.RELEASE:
                raise dask_tasks.other_release(where, theirs, dask_tasks.RELEASE)

    def check_files(self, paths: Sequence[Path]) -> None:
        """Any worker may be given any part, so each must see every file as this machine does."""
        here = _sizes(paths)
        with self._translated():
            found = self._ask_all(_sizes, paths)
        for where, there in found.items():
            for path, ours, theirs in zip(paths, here, there, strict=True):
                if ours != theirs:
                    raise InputError(
                        f"{path}: {where} " + ("cannot read it" if theirs is None else "sees another file"),
                        hint="Put the input on storage that every machine mounts at the same path.",
                    )

    def _ask_all(self, function: Callable[..., T], *arguments: Any) -> dict[str, T]:
        answers = self.client.run(function, *arguments, on_error="ignore")  # one may be dying
        return {f"the worker at {address}": answer for address, answer in sorted(answers.items())}

    def _workers(self) -> int:
        known = self.client.scheduler_info(n_workers=-1)["workers"]
        return sum(worker["status"] == "running" for worker in known.values())

    @contextmanager
    def _translated(self) -> Iterator[None]:
        lost = FirsthandError("the connection to the cluster was lost", hint="Run the command again.")
        if self.client.status != "running":
            raise lost
        try:
            yield
        except KilledWorker as error:
            raise FirsthandError(
                f"every worker that tried the step {str(error.task).rpartition('-')[0]!r} died",
                hint="They probably ran out of memory. Give each more, as in --cluster local:memory=4GB.",
            ) from error
        except (CancelledError, CommClosedError) as error:
            raise lost from error
        except Exception as error:
            if self.client.status != "running":
                raise lost from error
            raise


def _no_worker() -> FirsthandError:
    return FirsthandError(
        f"the cluster has had no running worker for {NO_WORKER_S:.0f} seconds",
        hint="Start some with `dask worker ADDRESS`. A worker that has paused needs more memory.",
    )


def _sizes(paths: Sequence[Path]) -> list[int | None]:
    """A file's bytes or a folder's entries; None where it cannot be read."""

    def size(path: Path) -> int | None:
        try:
            if path.is_dir():
                return sum(1 for _ in path.iterdir())
            with path.open("rb") as file:
                return file.seek(0, 2)
        except OSError:
            return None

    return list(map(size, paths))
