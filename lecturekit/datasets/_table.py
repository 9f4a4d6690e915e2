"""Read a user's table, and save one."""

import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from lecturekit.datasets._reader.columns import Column, decimal_mark
from lecturekit.datasets._reader.delimited import SEPARATORS, split_text
from lecturekit.datasets._reader.files import contents, decode
from lecturekit.datasets._reader.layout import Layout, lay_out
from lecturekit.datasets._reader.workbook import sheet_rows

_THREADS, _LONG_COLUMN = 4, 20_000
_MOST_NOTES = 20


def read_table(
    path: Any,
    *,
    separator: str | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    header: bool | None = None,
    skip: int | None = None,
    quotes: bool | None = None,
    missing: Sequence[str] | None = None,
    text: Sequence[str] = (),
    sheet: str | None = None,
) -> pd.DataFrame:
    """Return a CSV, TSV or .xlsx file as a table, and print what was found.

    `path` may also be an upload button or its value. What is left at None is guessed:
    `separator` ("" for one column), `encoding`, the `decimal` mark, whether there is a `header`,
    how many lines to `skip` above the table, whether `quotes` enclose cells, the words that mean
    `missing`, and the `sheet`. The columns named in `text` stay as typed.
    """
    _check_arguments(separator, decimal, header, skip)
    name, data = contents(path)
    notes: list[str] = []
    if workbook := data.startswith(b"PK\x03\x04"):
        rows, sheet = sheet_rows(data, sheet, decimal or ".", notes)
        rows, separator, found = rows[skip:], ",", [f"sheet {sheet!r}"]
    else:
        decoded, encoding = decode(data, encoding, notes)
        del data
        rows, separator = split_text(decoded, separator, quotes, skip or 0, notes)
        del decoded
        between = SEPARATORS.get(separator, repr(separator))
        found = [f"separated by {between}" if separator else "no separator", encoding]
    layout = lay_out(rows, header, skip is None, workbook, notes)
    del rows
    table, marks = _typed(layout, decimal, separator, _listed(missing), _listed(text) or [], notes)

    found += ["decimal commas"] * ("," in marks)
    found.append(f"header on line {layout.header_line}" if layout.header_line else "no header")
    m, n = table.shape
    size = f"{m:,} row{'s' * (m != 1)}, {n:,} column{'s' * (n != 1)}"
    numeric = table.select_dtypes("number").shape[1]
    _report(f"Read {name}: {size} ({numeric:,} numeric); {', '.join(found)}.", notes)
    return table


def _report(summary: str, notes: list[str]) -> None:
    if len(notes) > _MOST_NOTES:
        notes[_MOST_NOTES:] = [f"There are {len(notes) - _MOST_NOTES:,} more notes like these."]
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"  # A console may lack some letters.
    print("\n  ".join([summary, *notes]).encode(encoding, "backslashreplace").decode(encoding))


def _listed(words: Any) -> list[str] | None:
    if words is None:
        return None
    return [str(word) for word in ([words] if pd.api.types.is_scalar(words) else words)]


def _check_arguments(separator: Any, decimal: Any, header: Any, skip: Any) -> None:
    if separator is not None and (len(str(separator)) > 1 or separator in ('"', "\n", "\r")):
        raise ValueError(f"separator={separator!r} will not do. Give one character, such as ';'.")
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal must be '.' or ',', not {decimal!r}.")
    if not isinstance(header, bool | None):
        raise ValueError("header must be True or False. To pass over lines above it, give skip=.")
    if skip is not None and not (isinstance(skip, int) and skip >= 0):
        raise ValueError(f"skip must be a number of lines, 0 or more, not {skip!r}.")


def _typed(
    layout: Layout,
    decimal: str | None,
    separator: str,
    missing: list[str] | None,
    text: list[str],
    notes: list[str],
) -> tuple[pd.DataFrame, set[str]]:
    """Return the table, and the decimal marks that it uses."""
    if unknown := [name for name in text if name not in layout.columns]:
        raise ValueError(f"There is no column {unknown[0]!r}. There are {list(layout.columns)}.")

    def scanned(name: str) -> Column:
        return Column(name, layout.columns[name], layout.lines, missing)

    def converted(column: Column) -> tuple[Any, str, list[str]]:
        """Return the column's values, its decimal mark if it has one, and its notes."""
        own: list[str] = []
        if column.name in text or not column.marks:
            return column.as_text(own, asked=column.name in text), "", own
        if decimal and decimal not in column.marks:
            own.append(f"{column.name!r} is kept as text: it does not fit decimal={decimal!r}.")
            return column.as_text([]), "", own
        mark = decimal or decimal_mark(column, proven, separator)
        return column.as_numbers(mark, own), mark, own

    # numpy and pandas release the interpreter's lock, so long columns gain from more cores.
    with ThreadPoolExecutor(_THREADS if len(layout.lines) > _LONG_COLUMN else 1) as pool:
        columns = list(pool.map(scanned, layout.columns))
        proven = {c.marks for c in columns if len(c.marks) == 1 and c.name not in text}
        values, marks, remarks = zip(*pool.map(converted, columns))
    notes += [note for own in remarks for note in own]
    return pd.DataFrame(dict(zip(layout.columns, values))), set(marks) - {""}


def save_table(table: pd.DataFrame, path: str | PathLike[str]) -> Path:
    """Write a table as CSV, and return where. If `a.csv` exists, this writes `a-2.csv`."""
    path = Path(path).expanduser()
    if path.suffix.lower() != ".csv":
        raise ValueError(f"Cannot write {path.name!r}. End the name in .csv.")
    if table.empty:
        raise ValueError("The table is empty, so there is nothing to save yet.")
    data = table.to_csv(index=False, lineterminator="\n").encode()
    path.parent.mkdir(parents=True, exist_ok=True)
    for number in count(1):
        free = path if number == 1 else path.with_stem(f"{path.stem}-{number}")
        try:
            with free.open("xb") as file:
                file.write(data)
            break
        except FileExistsError:
            continue
    return free
