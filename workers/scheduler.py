"""The one process that scans, hands out work and writes the indexes. It holds the lock."""

from functools import partial
from math import inf
from time import monotonic

from store.library import Library
from store.record import jobs, state, tasks
from store.record.jobs import Job, StageName
from workers.chores import Chore
from workers.dispatcher import Dispatcher
from workers.options import Options
from workers.runner import Runner
from workers.scanning import scan
from workers.stages import SOUND, Stage, through
from workers.supply import WeightsSupply

TICK_S, BRIEF_TICK_S = 0.2, 0.02
# Scanning and updating the indexes each rest this many times as long as they last took.
REST_RATIO = 10
SHORTEST_INDEX_REST_S, LONGEST_INDEX_REST_S = 2, 20


class Scheduler:
    def __init__(
        self,
        library: Library,
        runner: Runner,
        options: Options,
        until: StageName,
        scan_every_s: float = inf,
    ) -> None:
        self._library, self._record = library, library.record
        self._stages, self._scan_every_s = through(until), scan_every_s
        self._dispatcher = Dispatcher(library.record, runner, options)
        self._weights = WeightsSupply(library.record, options.models)
        self._scan = Chore()
        self._tick_s = self._indexes_due_at = 0.0
        library.text.verify()
        with self._record.write() as db:
            tasks.end_all_leases(db)  # Whoever held them died with the last holder of the lock.

    def step(self) -> None:
        """Do whatever is due, waiting a fraction of a second at most."""
        self._dispatcher.collect(self._tick_s)
        self._scan.check()
        with self._record.read() as db:
            paused, open_jobs = state.read(db).paused, jobs.open_jobs(db)
            pending = {stage for stage in self._stages if tasks.has_pending(db, stage.name)}
        if not paused:
            self._scan_if_due([job for job in open_jobs if job.state == "scanning"])
            if pending and SOUND in self._stages:
                self._weights.advance()
            self._dispatcher.dispatch(
                [stage for stage in self._stages if stage != SOUND or self._weights.ready]
            )
        endings = {
            job: left for job in open_jobs if (left := self._ending(job, pending)) is not None
        }
        self._update_indexes(now=bool(endings) or not (pending or self._library.text_is_current()))
        for job, left in endings.items():
            with self._record.write() as db:
                error = self._weights.failure if left else None
                jobs.move(db, [job], "failed" if error else "done", error)
        someone_waits = open_jobs and not (paused or self._dispatcher.busy)
        self._tick_s = BRIEF_TICK_S if someone_waits else TICK_S

    def _scan_if_due(self, requests: list[Job]) -> None:
        rest_s = max(self._scan_every_s, REST_RATIO * self._scan.took_s)
        if not self._scan.running and (requests or self._scan.rested_s > rest_s):
            self._scan.start(partial(self._carry_out, requests))
            if requests:
                self._weights.try_again()

    def _carry_out(self, requests: list[Job]) -> None:
        scan(self._record, requested=bool(requests), full=any(job.full for job in requests))
        if requests:
            with self._record.write() as db:
                jobs.move(db, requests, "indexing")

    def _ending(self, job: Job, pending: set[Stage]) -> set[Stage] | None:
        """If the job can go no further, the stages that it leaves undone."""
        needed = set(through(job.until))
        if job.state == "scanning" or not needed <= set(self._stages):
            return None
        left = needed & pending
        return left if not left or (left == {SOUND} and self._weights.failure) else None

    def _update_indexes(self, now: bool) -> None:
        started_at = monotonic()
        if now or started_at >= self._indexes_due_at:
            self._library.update_indexes()
            rest_s = min(REST_RATIO * (monotonic() - started_at), LONGEST_INDEX_REST_S)
            self._indexes_due_at = monotonic() + max(rest_s, SHORTEST_INDEX_REST_S)
