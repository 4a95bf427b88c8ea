"""Independent tasks on threads or in processes. The cores are busy, and the result does not depend on their number."""

import os
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import FIRST_EXCEPTION, Future, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, suppress
from functools import lru_cache
from itertools import starmap
from typing import Any, TypeVar

import numpy as np
import psutil
from threadpoolctl import ThreadpoolController

from wordtide.progress import Progress

Result = TypeVar("Result")
_BUNDLES = 64
_SECONDS_TO_WAIT = 0.2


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

    return _thread_pools(len(sys.modules)).limit(limits=1)


@lru_cache(maxsize=1)
def _thread_pools(imported_modules: int) -> ThreadpoolController:
    """The loaded libraries that have threads. Finding them takes milliseconds, and only an import can add one."""
    return ThreadpoolController()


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
            running = set(futures)
            while running:  # in short waits, since Ctrl+C interrupts no wait on Windows
                done, running = wait(running, _SECONDS_TO_WAIT, FIRST_EXCEPTION)
                for finished in done:
                    finished.result()
        finally:
            abandoned.set()
            pool.shutdown(cancel_futures=True)
    return [future.result() for future in futures]


def run_for_each(
    work: Callable[[int], Result], items: Sequence[int], message: str, progress: Progress, threads: int | None = None
) -> list[Result]:
    """For many small pieces of work, which are dealt out to the threads in bundles. The results come in order."""
    results: dict[int, Result] = {}

    def bundle(number: int, progress: Progress) -> None:
        own = items[number::_BUNDLES]
        for done, item in enumerate(own):
            progress.update(done / len(own), message)
            results[item] = work(item)
        progress.update(1)

    run_tasks(bundle, [1] * _BUNDLES, threads, progress)
    return [results[item] for item in items]


def run_steps(step: Callable[[int], None], steps: int, threads: int, progress: Progress) -> None:
    """Start the steps in order, each on the next free thread. On more than one thread they overlap by chance."""
    pool = ThreadPoolExecutor(threads)
    try:
        for done, _ in enumerate((map if threads == 1 else pool.map)(step, range(steps)), 1):
            progress.update(done / steps)
    finally:
        pool.shutdown(cancel_futures=True)


def map_in_processes(
    function: Callable[..., Result], calls: Iterable[tuple[Any, ...]], processes: int
) -> Generator[Result, None, None]:
    """The results in order, for work that holds Python's lock. loky's workers do not import the caller's script.

    Only a few calls are taken ahead of the results, so both may be larger than the memory.
    """
    if processes == 1:
        yield from starmap(function, calls)
        return
    from joblib.externals.loky import get_reusable_executor

    pool = get_reusable_executor(
        processes, timeout=2, initializer=_end_with, initargs=(os.getpid(),), env={"OPENBLAS_NUM_THREADS": "1"}
    )
    running: deque[Future[Result]] = deque()
    try:
        for arguments in calls:
            running.append(pool.submit(function, *arguments))
            if len(running) > processes + 1:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    except (GeneratorExit, KeyboardInterrupt):
        pool.shutdown(kill_workers=True)
        raise


def _end_with(pid: int) -> None:
    """Cancel kills the parent outright, which then cannot dismiss its workers."""

    def watch() -> None:
        with suppress(psutil.Error):
            parent = psutil.Process(pid)
            while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.2)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
