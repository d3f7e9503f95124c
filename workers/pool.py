"""Runs jobs in local processes, any one of which can be killed and replaced."""

import os
import signal
from collections.abc import Sequence
from concurrent.futures import BrokenExecutor, Future
from functools import partial

from pebble import CONSTS, ProcessExpired, ProcessPool

from store.record.jobs import StageName
from workers.options import Options
from workers.processes import end_with_parent, quick_imports, spawning
from workers.runner import WorkerLostError

# Read when a process starts, so they are set for children to inherit.
WORKER_ENVIRONMENT = {
    **dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"),
    # Otherwise glibc returns each track's arrays to the system, and faults them in for the next.
    "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(128 << 20),
}
CONSTS.sleep_unit = 0.03  # How often Pebble polls. Closing the pool waits for as long.
BACKGROUND_NICENESS = 10  # Linux derives the disk priority from it too.


class LocalPool:
    def __init__(self, options: Options) -> None:
        os.environ.update(WORKER_ENVIRONMENT)
        self._options = options
        self._pool: ProcessPool | None = None

    def submit(self, stage: StageName, task_ids: Sequence[int], timeout_s: float) -> Future[None]:
        if self._pool is None or not self._pool.active:  # Killing an idle worker breaks the pool.
            self.close()
            self._pool = ProcessPool(
                self._options.workers,
                initializer=_start,
                initargs=[self._options],
                context=spawning(),
            )
        outcome: Future[None] = Future()
        job = self._pool.schedule(_run, [self._options, stage, task_ids], timeout=timeout_s)
        job.add_done_callback(partial(_report, outcome, timeout_s))
        return outcome

    def close(self) -> None:
        if self._pool:
            self._pool.stop()  # type: ignore[no-untyped-call]
            self._pool.join()
            self._pool = None


def _report(outcome: Future[None], timeout_s: float, job: Future[None]) -> None:
    match error := job.exception():
        case None:
            outcome.set_result(None)
        case TimeoutError():
            outcome.set_exception(WorkerLostError(f"reading it hung for {timeout_s:.0f} s"))
        case ProcessExpired():
            cause = signal.strsignal(-error.exitcode) if error.exitcode < 0 else error.exitcode
            outcome.set_exception(WorkerLostError(f"reading it crashed the worker ({cause})"))
        case BrokenExecutor():
            outcome.set_exception(WorkerLostError("the workers stopped while reading it"))
        case _:
            outcome.set_exception(error)


def _start(options: Options) -> None:
    end_with_parent()
    # A Python handler would never get to run in a decoder that has hung.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    if options.background and hasattr(os, "nice"):
        os.nice(BACKGROUND_NICENESS)
    with quick_imports():  # Now, so that it does not count against a job's time.
        import workers.jobs  # noqa: F401


def _run(options: Options, stage: StageName, task_ids: Sequence[int]) -> None:
    from workers.jobs import JOBS  # Here, so that the scheduler never loads the decoders.

    JOBS[stage](options, task_ids)
