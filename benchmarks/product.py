"""Runs the installed command as a user would, and times the whole process."""

import os
import subprocess
import sys
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from indexer.audio.musicnn.weights import ensure_weights
from server.settings import load_settings


def command(data: Path, *arguments: object) -> list[str]:
    ensure_weights(load_settings().models)  # The one download is not part of any measurement.
    program = Path(sys.executable).with_name("audiowords")
    return [str(part) for part in (program, "--data", data, *arguments)]


def timed(arguments: Sequence[str], cores: int | None = None) -> float:
    """Wall-clock seconds, on the first `cores` cores only."""
    allowed = sorted(os.sched_getaffinity(0))[:cores]
    started = time.perf_counter()
    done = subprocess.run(
        arguments,
        preexec_fn=partial(os.sched_setaffinity, 0, allowed),
        capture_output=True,
        text=True,
        check=False,
    )
    if done.returncode or " failed:\n" in done.stdout:
        raise SystemExit(f"{' '.join(arguments[:4])} failed:\n{done.stdout}{done.stderr}")
    return time.perf_counter() - started
