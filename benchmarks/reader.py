"""`read_table`, which guesses a file's form, against `pandas.read_csv`, which is told it."""

import contextlib
import csv
import io
import time
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.table import in_turns, print_table, verdict
from lecturekit import datasets


def report() -> None:
    header = ["File", "Size", "Time", "Time / pandas's", "CPU / pandas's", "Peak memory"]
    print_table("Reading a table", header, _rows())


def files() -> Iterator[tuple[str, bytes, dict[str, Any]]]:
    """Yield a name, about 10 MB of CSV, and what pandas must be told about it."""
    rng = np.random.default_rng(0)
    exact = pd.DataFrame(rng.normal(size=(245_000, 5)), columns=list("abcde"))
    exact["label"] = rng.choice(["cat", "dog"], len(exact))
    rounded = exact.round(4)
    cases: list[tuple[str, pd.DataFrame, dict[str, Any]]] = [
        ("Numbers: five with 4 decimals, and a label", rounded, {}),
        ("Numbers with all their digits", exact[:100_000], {}),
        ("Semicolons and decimal commas", rounded, {"sep": ";", "decimal": ","}),
        ("Quoted labels", rounded, {"quoting": csv.QUOTE_NONNUMERIC}),
        ("500 columns", pd.DataFrame(rng.normal(size=(2700, 500)).round(4)).add_prefix("x"), {}),
        ("Paragraphs", pd.concat([datasets.load("authors")] * 16), {}),
    ]
    for name, table, form in cases:
        yield name, table.to_csv(index=False, lineterminator="\n", **form).encode(), form


def _timed(clock: Callable[[], float], work: Callable[[], Any]) -> float:
    start = clock()
    work()
    return clock() - start


def _ours(data: bytes) -> None:
    with contextlib.redirect_stdout(io.StringIO()):
        datasets.read_table(data)


def _theirs(data: bytes, form: dict[str, Any]) -> None:
    pd.read_csv(io.BytesIO(data), **{**form, "quoting": csv.QUOTE_MINIMAL})


def _rows() -> Iterator[list[str]]:
    for name, data, form in files():
        work = partial(_ours, data), partial(_theirs, data, form)
        own, other = in_turns([partial(_timed, time.perf_counter, one) for one in work])
        own_cpu, other_cpu = in_turns([partial(_timed, time.process_time, one) for one in work])
        tracemalloc.start()
        _ours(data)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        ratio = verdict(f"{own / other:.1f}", own <= 3 * other or not name.startswith("Numbers"))
        size, cpu = f"{len(data) / 1e6:.1f} MB", f"{own_cpu / other_cpu:.1f}"
        yield [name, size, f"{own:.2f} s", ratio, cpu, f"{peak / 1e6:.0f} MB"]


if __name__ == "__main__":
    report()
