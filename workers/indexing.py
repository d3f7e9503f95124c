"""The two ways to index: until a job is finished, or for as long as a server runs."""

import signal
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from math import inf

from store.library import Library
from store.record import jobs
from store.record.jobs import Job
from workers.lock import try_lock
from workers.options import Options
from workers.pool import LocalPool
from workers.scheduler import TICK_S, Scheduler
from workers.stages import LAST, StageName


def see_through(
    library: Library,
    options: Options,
    job: Job,
    until: StageName,
    on_tick: Callable[[Library], None],
) -> Job:
    """Do the job, or wait for the holder of the lock to do it and take over if that one goes."""
    while job.state in jobs.OPEN:
        with _scheduler(library, options, until) as scheduler:
            while job.state in jobs.OPEN:
                scheduler.step() if scheduler else time.sleep(TICK_S)
                on_tick(library)
                with library.record.read() as db:
                    job = jobs.find(db, job.id) or job
                if scheduler is None:
                    break
    return job


def keep_indexing(
    options: Options, scan_every_s: float, on_tick: Callable[[Library], None]
) -> None:
    """Watch the folders until the process is terminated."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    library = Library(options.data)
    while True:
        with _scheduler(library, options, LAST, scan_every_s) as scheduler:
            while scheduler:
                scheduler.step()
                on_tick(library)
        time.sleep(TICK_S)


@contextmanager
def _scheduler(
    library: Library, options: Options, until: StageName, scan_every_s: float = inf
) -> Iterator[Scheduler | None]:
    with try_lock(library) as ours, closing(LocalPool(options)) as pool:
        yield Scheduler(library, pool, options, until, scan_every_s) if ours else None
