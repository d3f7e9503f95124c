"""The two ways to index: until a job is finished, or for as long as a server runs."""

import signal
import time
from collections.abc import Callable, Generator
from contextlib import closing
from math import inf

from store.library import Library
from store.record import jobs
from store.record.jobs import Job, StageName
from workers.lock import try_lock
from workers.options import Options
from workers.pool import LocalPool
from workers.scheduler import TICK_S, Scheduler
from workers.stages import LAST


def see_through(
    library: Library, options: Options, job: Job, on_tick: Callable[[Library], None]
) -> Job:
    """Do the job, or wait for the holder of the lock to do it and take over if that one goes."""
    with closing(_ticks(library, options, job.until)) as ticks:
        for _ in ticks:
            on_tick(library)
            with library.record.read() as db:
                job = jobs.find(db, job.id) or job
            if job.state not in jobs.OPEN:
                break
    return job


def keep_indexing(
    options: Options, scan_every_s: float, on_tick: Callable[[Library], None]
) -> None:
    """Watch the folders until the process is terminated."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    library = Library(options.data)
    with closing(_ticks(library, options, LAST, scan_every_s)) as ticks:
        for _ in ticks:
            on_tick(library)


def _ticks(
    library: Library, options: Options, until: StageName, scan_every_s: float = inf
) -> Generator[None]:
    """Yields a few times a second: while waiting for the lock, and then after each step."""
    while True:
        with try_lock(library) as ours:
            if ours:
                with closing(LocalPool(options)) as pool:
                    scheduler = Scheduler(library, pool, options, until, scan_every_s)
                    while True:
                        scheduler.step()
                        yield
        time.sleep(TICK_S)
        yield
