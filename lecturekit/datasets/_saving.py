"""Save a table without losing another."""

from itertools import count
from os import PathLike
from pathlib import Path

import pandas as pd

from lecturekit._files import replacing
from lecturekit._reader.formulas import escaped


def save_table(table: pd.DataFrame, path: str | PathLike[str]) -> Path:
    """Write a table as CSV, and return where. If `a.csv` exists, this writes `a-2.csv`.

    A text that a spreadsheet would run gets an apostrophe before it, which `read_table` removes.
    """
    path = Path(path).expanduser()
    if path.suffix.lower() != ".csv":
        raise ValueError(f"Cannot write {path.name!r}. End the name in .csv.")
    if table.empty:
        raise ValueError("The table is empty, so there is nothing to save yet.")
    safe = table.apply(_with_texts_escaped).rename(columns=escaped)
    path.parent.mkdir(parents=True, exist_ok=True)
    names = (path if n == 1 else path.with_stem(f"{path.stem}-{n}") for n in count(1))
    free = next(name for name in names if not (name.exists() or name.is_symlink()))
    with replacing(free) as draft:
        safe.to_csv(draft, index=False, lineterminator="\n")
    return free


def _with_texts_escaped(column: pd.Series) -> pd.Series:
    cells = column.tolist()
    safe = [escaped(cell) for cell in cells]
    changed = any(new is not old for new, old in zip(safe, cells))
    return pd.Series(safe, column.index, dtype=object) if changed else column
