"""Read a user's table."""

import sys
from collections.abc import Sequence
from typing import Any

import pandas as pd

from lecturekit._reader.columns import Column
from lecturekit._reader.delimited import SEPARATORS, split_text
from lecturekit._reader.files import contents, decode
from lecturekit._reader.layout import lay_out
from lecturekit._reader.workbook import is_workbook, sheet_rows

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
    workbook = is_workbook(data)
    if workbook:
        rows, sheet = sheet_rows(data, sheet, decimal or ".", notes)
        rows = rows[skip:]
        separator = ","
        found = [f"sheet {sheet!r}"]
    else:
        decoded, encoding = decode(data, encoding, notes)
        rows, separator = split_text(decoded, separator, quotes, skip or 0, notes)
        del decoded  # One emoji makes it four times the file's size.
        between = SEPARATORS.get(separator, repr(separator))
        found = [f"separated by {between}" if separator else "no separator", encoding]
    cells, lines, header_line = lay_out(rows, header, skip is None, workbook, notes)
    del rows  # They take five times the file's size.
    columns = [Column(title, cells[title], lines, _listed(missing)) for title in cells]
    table, marks = _typed(columns, decimal, separator, _listed(text) or [], notes)

    if "," in marks:
        found.append("decimal commas")
    found.append(f"header on line {header_line}" if header_line else "no header")
    m, n = table.shape
    size = f"{m:,} {'row' if m == 1 else 'rows'}, {n:,} {'column' if n == 1 else 'columns'}"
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
    columns: list[Column], decimal: str | None, separator: str, text: list[str], notes: list[str]
) -> tuple[pd.DataFrame, set[str]]:
    """Return the table, and the decimal marks that it uses."""
    names = [column.name for column in columns]
    unknown = [name for name in text if name not in names]
    if unknown:
        raise ValueError(f"There is no column {unknown[0]!r}. There are {names}.")
    proven = {c.marks for c in columns if len(c.marks) == 1 and c.name not in text}
    table: dict[str, Any] = {}
    marks = set()
    for name, column in zip(names, columns):
        if name in text or not column.marks:
            table[name] = column.as_text(notes, as_typed=name in text)
        elif decimal and decimal not in column.marks:
            notes.append(f"{name!r} is kept as text: it does not fit decimal={decimal!r}.")
            table[name] = column.as_text([])
        else:
            mark = decimal or column.decimal_mark(proven, separator)
            marks.add(mark)
            table[name] = column.as_numbers(mark, notes)
    return pd.DataFrame(table), marks
