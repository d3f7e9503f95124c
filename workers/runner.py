"""What the scheduler needs of whatever runs its jobs."""

from collections.abc import Sequence
from concurrent.futures import Future
from typing import Protocol

from store.record.jobs import StageName


class WorkerLostError(Exception):
    """A worker crashed or hung. The message says which."""


class Runner(Protocol):
    def submit(self, stage: StageName, task_ids: Sequence[int], timeout_s: float) -> Future[None]:
        """Run a job. Its future fails with WorkerLostError, or with what the job raised."""

    def close(self) -> None:
        """Stop every job and free the workers. A later `submit` starts them again."""
