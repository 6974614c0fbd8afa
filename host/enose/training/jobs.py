"""Independent fits, on every core."""

import gc
import math
import os
import signal
import sys
import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache, lru_cache
from typing import TypeVar

from joblib import Parallel, cpu_count, delayed
from joblib.externals.loky.backend.context import set_start_method
from threadpoolctl import ThreadpoolController

from enose.base.errors import EnoseError
from enose.base.forks import may_fork
from enose.base.progress import Progress

T = TypeVar("T")

# A new process takes about two seconds to import the libraries, so it has to save well over that. A fork has them.
_LEAST_SAVING_S, _LEAST_SAVING_OF_A_FORK_S = 4.0, 0.2


def run_jobs(jobs: Sequence[Callable[[], T]], workers: int | None, title: str, progress: Progress) -> list[T]:
    """The results in order. They do not depend on `workers`, which is the number of cores by default."""
    with _started(jobs, workers or -1, title, progress) as results:
        return results()


def in_background(
    jobs: Sequence[Callable[[], T]], title: str, progress: Progress
) -> AbstractContextManager[Callable[[], list[T]]]:
    """Start each job in a process of its own, and give what waits for the results. Leaving before that ends them."""
    # To joblib, a single worker means this process.
    return _started(jobs, len(jobs) + 1, title, progress) if jobs else nullcontext(list)


@contextmanager
def _started(
    jobs: Sequence[Callable[[], T]], workers: int, title: str, progress: Progress
) -> Iterator[Callable[[], list[T]]]:
    if may_fork():
        set_start_method("fork", force=True)
        warnings.filterwarnings("ignore", "`fork` start method should not be used")
    with _ignoring_ctrl_c():
        results = Parallel(workers, return_as="generator")(delayed(_alone)(job, os.getpid()) for job in jobs)
    try:
        yield lambda: list(progress(results, title, len(jobs)))
    except BrokenExecutor as error:
        raise EnoseError(
            f"{title}: a worker process was ended, most likely for lack of memory. "
            "Set LOKY_MAX_CPU_COUNT=1 in the environment to use only one process."
        ) from error
    finally:
        with warnings.catch_warnings(action="ignore"):  # that jobs were cancelled
            results.close()


@contextmanager
def _ignoring_ctrl_c() -> Iterator[None]:
    """Workers that start now ignore it for good, and so print no tracebacks. This process ends them instead."""
    handler = signal.getsignal(signal.SIGINT)
    if handler is None or threading.current_thread() is not threading.main_thread():
        yield
        return
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


def workers_for(jobs: int, each_s: float) -> int:
    """The fewest processes that finish these jobs soonest, or 1 if more would not pay for their own start."""
    rounds = max(math.ceil(jobs / cpu_count()), 1)
    saving_s = (jobs - rounds) * each_s
    least_s = _LEAST_SAVING_OF_A_FORK_S if may_fork() else _LEAST_SAVING_S
    return math.ceil(jobs / rounds) if saving_s >= least_s else 1


@contextmanager
def on_one_thread() -> Iterator[None]:
    """Sums then round alike on any number of cores, and these matrices are too small for threads to pay."""
    with _thread_pools(len(sys.modules)).limit(limits=1):
        yield


@lru_cache(maxsize=1)
def _thread_pools(modules: int) -> ThreadpoolController:
    """Finding them is slow, and there can be a new one only after an import."""
    return ThreadpoolController()


@cache
def _spare_the_libraries() -> None:
    """A worker collects garbage each second, and would search all their lasting objects every time."""
    gc.freeze()


def _alone(job: Callable[[], T], caller: int) -> T:
    if os.getpid() != caller:
        _spare_the_libraries()
    # A grid holds settings that do not converge.
    with on_one_thread(), warnings.catch_warnings(action="ignore"):
        return job()
