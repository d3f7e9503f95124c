"""The one process that scans, hands out work and writes the indexes. It holds the lock."""

from functools import partial
from math import inf
from time import monotonic

from indexer.audio.musicnn.weights import WHEEL, ensure_weights, has_weights
from indexer.errors import WeightsError
from store.library import Library
from store.record import jobs, state, tasks
from store.record.jobs import Job
from workers.chores import Chore
from workers.dispatcher import Dispatcher
from workers.options import Options
from workers.runner import Runner
from workers.scanning import scan
from workers.stages import SOUND, StageName, through

TICK_S, BRIEF_TICK_S = 0.2, 0.02
# Scanning and updating the indexes each rest this many times as long as they last took.
REST_RATIO = 10
SHORTEST_INDEX_REST_S, LONGEST_INDEX_REST_S = 2, 20
DOWNLOAD_REST_S = 300
IDLE_WORKERS_S = 30  # After which they are let go, with their memory.


class Scheduler:
    def __init__(
        self,
        library: Library,
        runner: Runner,
        options: Options,
        until: StageName,
        scan_every_s: float = inf,
    ) -> None:
        self._library, self._record, self._runner = library, library.record, runner
        self._models, self._stages, self._scan_every_s = (
            options.models,
            through(until),
            scan_every_s,
        )
        self._dispatcher = Dispatcher(library.record, runner, options)
        self._scan, self._download = Chore(), Chore()
        self._has_weights = has_weights(options.models)
        self._problem: str | None = None
        self._tick_s = 0.0
        self._indexes_due_at, self._busy_at = 0.0, monotonic()
        with self._record.write() as db:
            tasks.end_all_leases(db)  # Whoever held them died with the last holder of the lock.
            state.set_problem(db, None)

    def step(self) -> None:
        """Do whatever is due, waiting a fraction of a second at most."""
        self._dispatcher.collect(self._tick_s)
        self._scan.check()
        with self._record.read() as db:
            paused, open_jobs = state.read(db).paused, jobs.open_jobs(db)
            pending = {stage.name for stage in self._stages if tasks.has_pending(db, stage.name)}
        if not paused:
            self._scan_if_due([job for job in open_jobs if job.state == "scanning"])
            if pending and SOUND in self._stages and not self._has_weights:
                self._get_weights(asked=any(job.state == "scanning" for job in open_jobs))
            self._dispatcher.dispatch(
                [stage for stage in self._stages if stage != SOUND or self._has_weights]
            )
        self._conclude([job for job in open_jobs if job.state == "indexing"], pending)
        someone_waits = open_jobs and not (paused or self._dispatcher.busy)
        self._tick_s = BRIEF_TICK_S if someone_waits else TICK_S

    def _scan_if_due(self, requests: list[Job]) -> None:
        rest_s = max(self._scan_every_s, REST_RATIO * self._scan.took_s)
        if not self._scan.running and (requests or inf > rest_s <= self._scan.rested_s):
            self._scan.start(partial(self._carry_out, requests))

    def _carry_out(self, requests: list[Job]) -> None:
        scan(self._record, requested=bool(requests), full=any(job.full for job in requests))
        if requests:
            with self._record.write() as db:
                jobs.move(db, requests, "indexing")

    def _get_weights(self, asked: bool) -> None:
        """Download while the tags are being read. A failure is tried again, but rarely."""
        try:
            self._download.check()
        except WeightsError as error:
            self._report(str(error))
        if self._download.running:
            return
        if has_weights(self._models):
            self._has_weights = True
            self._report(None)
            return
        supplied = (self._models / WHEEL).exists()
        if asked or self._download.rested_s > (
            SHORTEST_INDEX_REST_S if supplied else DOWNLOAD_REST_S
        ):
            self._download.start(partial(ensure_weights, self._models))

    def _report(self, problem: str | None) -> None:
        self._problem = problem
        with self._record.write() as db:
            state.set_problem(db, problem)

    def _conclude(self, scanned: list[Job], pending: set[StageName]) -> None:
        """Update the indexes now and then, and always before calling a job finished."""
        stuck = {SOUND.name} if self._problem and not self._download.running else set()
        left = {
            job: pending & {stage.name for stage in through(job.until)}
            for job in scanned
            if set(through(job.until)) <= set(self._stages)
        }
        ended = [job for job, stages in left.items() if stages <= stuck]
        now = monotonic()
        if self._dispatcher.busy:
            self._busy_at = now
        elif now - self._busy_at > IDLE_WORKERS_S:
            self._runner.close()
        if ended or now >= self._indexes_due_at or not (pending or self._library.text_is_current()):
            self._library.update_indexes()
            rest_s = min(REST_RATIO * (monotonic() - now), LONGEST_INDEX_REST_S)
            self._indexes_due_at = monotonic() + max(rest_s, SHORTEST_INDEX_REST_S)
        if ended:
            with self._record.write() as db:
                jobs.move(db, [job for job in ended if not left[job]], "done")
                jobs.move(db, [job for job in ended if left[job]], "failed", self._problem)
