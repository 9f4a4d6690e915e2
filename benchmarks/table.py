"""Take and print measurements."""

from collections.abc import Callable, Iterable, Sequence
from statistics import median


def in_turns(timers: Sequence[Callable[[], float]], rounds: int = 7) -> list[float]:
    """Return each timer's median. They take turns, since a shared machine's speed drifts."""
    times = [[timer() for timer in timers] for _ in range(rounds)]
    return [median(own) for own in zip(*times)]


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
