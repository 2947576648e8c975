"""Running batches side by side, each on one core."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import torch


def side_by_side[Item, Result](
    work: Callable[[Item], Result], items: Sequence[Item]
) -> list[Result]:
    """Cores that share one batch wait for each other at every step, and most when one is busy.

    So they share only where there are too few batches to go round.
    """
    cores = torch.get_num_threads()
    if cores == 1 or len(items) < 2 * cores:
        return list(map(work, items))
    return list(_pool(cores).map(work, items))


@cache
def _pool(cores: int) -> ThreadPoolExecutor:
    everyone = threading.Barrier(cores)

    def confine(_: int) -> None:
        torch.get_num_threads()  # A thread's first call would undo the next line.
        torch.set_num_threads(1)
        everyone.wait()

    pool = ThreadPoolExecutor(cores, "risros-batch")
    list(pool.map(confine, range(cores)))
    torch.set_num_threads(cores)  # Each thread keeps its own count, but new ones get the last set.
    return pool
