"""Take and print measurements."""

import time
import tracemalloc
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from statistics import median


def in_turns(timers: Sequence[Callable[[], float]], rounds: int = 7) -> list[float]:
    """Return each timer's median. They take turns, since a shared machine's speed drifts."""
    times = [[timer() for timer in timers] for _ in range(rounds)]
    return [median(own) for own in zip(*times)]


def cpu_times(works: Sequence[Callable[[], object]], rounds: int = 7) -> list[float]:
    """Return the median CPU time of each piece of work, in seconds."""
    return in_turns([partial(_cpu_time, work) for work in works], rounds)


def _cpu_time(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def peak_bytes(work: Callable[[], object]) -> int:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
