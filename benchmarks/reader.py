"""`read_table`, which guesses a file's form, against `pandas.read_csv`, which is told it."""

import contextlib
import csv
import io
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.table import cpu_times, peak_bytes, print_table
from lecturekit import datasets


def report() -> None:
    header = ["File", "Size", "CPU time", "CPU / pandas's", "Peak memory", "Growth from a tenth"]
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
        ("20,000 columns", pd.DataFrame(rng.normal(size=(30, 20_000)).round(4)), {}),
        ("Paragraphs", pd.concat([datasets.load("authors")] * 16), {}),
    ]
    for name, table, form in cases:
        yield name, table.to_csv(index=False, lineterminator="\n", **form).encode(), form


def _ours(data: bytes) -> None:
    with contextlib.redirect_stdout(io.StringIO()):
        datasets.read_table(data)


def _theirs(data: bytes, form: dict[str, Any]) -> None:
    pd.read_csv(io.BytesIO(data), **{**form, "quoting": csv.QUOTE_MINIMAL})


def _rows() -> Iterator[list[str]]:
    for name, data, form in files():
        whole = partial(_ours, data)
        tenth = partial(_ours, data[: data.index(b"\n", len(data) // 10)])
        own, other, own_tenth = cpu_times([whole, partial(_theirs, data, form), tenth], rounds=3)
        size = f"{len(data) / 1e6:.1f} MB"
        memory = f"{peak_bytes(whole) / 1e6:.0f} MB"
        yield [name, size, f"{own:.2f} s", f"{own / other:.0f}", memory, f"{own / own_tenth:.1f}"]


if __name__ == "__main__":
    report()
