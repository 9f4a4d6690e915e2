"""The tables that ship with the course. Their credits are in `data/CREDITS.md`."""

from pathlib import Path

import pandas as pd

_FOLDER = Path(__file__).parent / "data"


def load(name: str) -> pd.DataFrame:
    """Return a bundled table; its last column is the label.

    >>> load("penguins").shape
    (344, 7)
    """
    names = sorted(path.stem for path in _FOLDER.glob("*.csv"))
    if name not in names:
        raise ValueError(f"There is no data set {name!r}. Choose from: {', '.join(names)}.")
    # Only the penguins have gaps. Elsewhere "null" and "NA" are words like any other.
    missing = ["", "NA"] if name == "penguins" else []
    return pd.read_csv(_FOLDER / f"{name}.csv", keep_default_na=False, na_values=missing)
