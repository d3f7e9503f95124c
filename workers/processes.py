"""How our child processes start and end."""

import multiprocessing
import os
import threading

# Never fork: a child forked after FAISS has run can hang.
SPAWN = multiprocessing.get_context("spawn")


def end_with_parent() -> None:
    """Exit when the parent does, even if it is killed outright."""
    parent = multiprocessing.parent_process()

    def watch() -> None:
        if parent:
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
