"""Slow work that the scheduler starts and checks on, but never waits for."""

from collections.abc import Callable
from concurrent.futures import Future
from math import inf
from time import monotonic

from pebble import concurrent


class Chore:
    """One run at a time, in a thread that does not keep the process alive."""

    def __init__(self) -> None:
        self._run: Future[None] | None = None
        self._started_at = self._ended_at = -inf
        self.took_s = 0.0

    @property
    def running(self) -> bool:
        return self._run is not None

    @property
    def rested_s(self) -> float:
        return 0 if self.running else monotonic() - self._ended_at

    def start(self, work: Callable[[], None]) -> None:
        self._started_at = monotonic()
        self._run = concurrent.thread(work)()

    def check(self) -> None:
        """Notice if the run has ended, and raise what it raised."""
        if self._run is not None and self._run.done():
            run, self._run, self._ended_at = self._run, None, monotonic()
            self.took_s = self._ended_at - self._started_at
            run.result()
