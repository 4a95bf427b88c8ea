"""Independent tasks on threads, so that the cores are busy and the result does not depend on their number."""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager
from typing import TypeVar

import numpy as np
from threadpoolctl import threadpool_limits

from wordtide.progress import Progress

Result = TypeVar("Result")


class _AbandonedError(Exception):
    """Ends a task whose result is no longer wanted."""


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def task_seed(*parts: int) -> int:
    """A seed of its own for each task, so that tasks can run in any order."""
    return int(np.random.SeedSequence(parts).generate_state(1)[0])


def repeatable_arithmetic() -> AbstractContextManager[object]:
    """Keep BLAS on one thread: on several, its sums come out in another order and the last bits differ."""
    import scipy.linalg  # noqa: F401  (only libraries that are already loaded can be limited)

    return threadpool_limits(limits=1)


def run_tasks(
    task: Callable[[int, Progress], Result], weights: Sequence[float], threads: int | None, progress: Progress
) -> list[Result]:
    """Run `task` for each index of `weights`. When one fails, the others stop at their next report."""
    abandoned = threading.Event()

    def report(fraction: float, message: str) -> None:
        if abandoned.is_set():
            raise _AbandonedError
        progress.update(fraction, message)

    parts = Progress(report, progress.announce).split(*weights)
    with repeatable_arithmetic(), ThreadPoolExecutor(threads or available_cores()) as pool:
        futures = [pool.submit(task, index, part) for index, part in enumerate(parts)]
        try:
            for finished in wait(futures, return_when=FIRST_EXCEPTION).done:
                finished.result()
        finally:
            abandoned.set()
            pool.shutdown(cancel_futures=True)
    return [future.result() for future in futures]
