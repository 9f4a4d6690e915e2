"""The one way in for X and y. Models, pictures, metrics and projects all read them through here.

Rows are matched by position, never by a table's index.
"""

from collections.abc import Iterator, Mapping, ValuesView
from numbers import Number
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

MOST_CLASSES = 2000  # A confusion matrix or a one-hot table grows with their square.
_DATES = ("date", "datetime", "datetime64", "period", "time", "timedelta", "timedelta64")


def as_rows(data: Any) -> Any:
    """Return any container as a DataFrame, a Series, an array, a sparse CSR array or a list.

    The values stay what they are, but in numpy's own dtypes, where a gap is NaN.
    """
    if type(data) is np.ndarray and not data.dtype.names:
        return data
    if sparse.issparse(data):
        return sparse.csr_array(data) if data.ndim == 2 else data.toarray()
    if isinstance(data, pd.DataFrame):
        return _plain_table(data)
    if isinstance(data, pd.Series | pd.Index | pd.api.extensions.ExtensionArray):
        return _plain_column(pd.Series(data))
    if isinstance(data, np.ndarray) and data.dtype.names:
        return pd.DataFrame(data)
    if isinstance(data, np.ma.MaskedArray):
        return np.where(np.ma.getmaskarray(data), np.nan, data.astype(object))
    names = getattr(data, "column_names", None) or getattr(data, "columns", None)
    if names:
        return pd.DataFrame({name: np.asarray(data[name]) for name in names})  # Arrow, polars
    if hasattr(data, "__array__"):
        name = getattr(data, "name", None)
        return pd.Series(np.asarray(data), name=name) if name else np.asarray(data)
    if isinstance(data, list | tuple | range | ValuesView | Iterator):
        return list(data)
    advice = " Use its .values(), or pd.DataFrame(...)." if isinstance(data, Mapping) else ""
    raise ValueError(f"Expected a list, an array or a table, not {type(data).__name__}.{advice}")


def as_cells(data: Any) -> np.ndarray:
    """Return a dense array in which every value has kept its type."""
    rows = as_rows(data)
    if sparse.issparse(rows):
        return rows.toarray()
    # Left alone, numpy would make text of a number or a NaN that stands beside text.
    exact = isinstance(rows, list) or (isinstance(rows, pd.Series) and rows.dtype.kind in "mM")
    return np.asarray(rows, dtype=object if exact else None)


def as_numbers(data: Any, remedy: str, name: str = "X") -> Any:
    """Return a float array, sparse if the data is, with NaN for a gap. `remedy` is for text."""
    rows = as_rows(data)
    if isinstance(rows, list):
        rows = as_cells(rows)
    if isinstance(rows, pd.DataFrame) and not all(kind.kind in "biuf" for kind in rows.dtypes):
        parts = [as_numbers(part, remedy, f"The column {key!r}") for key, part in rows.items()]
        return np.column_stack(parts)
    if isinstance(rows, pd.DataFrame) and all(isinstance(k, pd.SparseDtype) for k in rows.dtypes):
        filled_with_zeros = all(kind.fill_value == 0 for kind in rows.dtypes)
        if rows.shape[1] > 0 and filled_with_zeros:
            rows = sparse.csr_array(rows.sparse.to_coo())
    cells = rows if sparse.issparse(rows) else np.asarray(rows)
    if cells.dtype.kind in "biuf":
        return cells.astype(float, copy=False)
    if cells.dtype.kind == "c":
        raise ValueError(f"Complex data not supported. Give the real part of {name}.")
    if holds_dates(cells):
        raise ValueError(
            f"{name} holds dates or times, not numbers. Leave it out, or take a number from it, "
            "such as the year."
        )
    if cells.size and isinstance(cells.flat[0], Mapping | list | tuple | np.ndarray):
        _refuse_nested(cells, name)
    try:
        return np.where(pd.isna(cells), np.nan, cells.astype(object)).astype(float)
    except ValueError:
        raise ValueError(f"{name} must hold numbers, not text. {remedy}") from None


def as_column(values: Any, name: str) -> np.ndarray:
    """Return one value for each example, all of one kind, and none of them missing."""
    cells = as_cells(values)
    if cells.ndim == 2 and cells.shape[1] == 1:
        cells = cells[:, 0]
    if cells.ndim != 1:
        _refuse_table(cells, name)
    if pd.isna(cells).any():
        what = "values" if name in ("scores", "texts") else "labels"
        raise ValueError(f"{name} holds missing {what} (NaN). Drop those rows, with dropna().")
    if cells.dtype != object or not len(cells):
        return cells
    examples = {type(value): value for value in cells.tolist()}
    if any(issubclass(kind, Mapping | list | set | np.ndarray) for kind in examples):
        raise ValueError(f"{name} holds lists, but needs one value for each example. Choose one.")
    check_one_kind(list(examples.values()))
    return np.array(cells.tolist()) if _is_number(cells[0]) else cells


def as_labels(y: Any, rows: int, most: int = MOST_CLASSES) -> np.ndarray:
    """Return the class of each of so many rows."""
    labels = one_per_row(as_column(y, "y"), rows)
    if rows > most:
        check_class_count(len(pd.unique(labels)), most)
    return labels


def as_targets(y: Any, rows: int) -> np.ndarray:
    """Return the number to predict for each of so many rows."""
    targets = as_numbers(one_per_row(as_column(y, "y"), rows), "Use a classifier.", "y")
    if np.isinf(targets).any():
        raise ValueError("y holds inf. Drop those rows.")
    return targets.copy()


def one_per_row(y: np.ndarray, rows: int) -> np.ndarray:
    if len(y) != rows:
        raise ValueError(f"X has {rows} rows but y has {len(y)}. Give one label per row.")
    return y


def for_scikit_learn(labels: np.ndarray) -> np.ndarray:
    """Return labels such as the bins of `pd.cut` by name, since it takes only numbers and text."""
    if labels.dtype == object and len(labels) and not isinstance(labels[0], str):
        return labels.astype(str)
    return labels


def check_finite(X: Any) -> None:
    if not np.isfinite(X.data if sparse.issparse(X) else X).all():
        raise ValueError(
            "X holds missing values (NaN or inf). Drop those rows with dropna(), or fill them in."
        )


def check_class_count(count: int, most: int = MOST_CLASSES) -> None:
    if count > most:
        raise ValueError(
            f"y has {count:,} different values, so it looks like a number or an identifier. This "
            f"takes up to {most:,} classes: choose another column, or group its values (pd.cut)."
        )


def check_one_kind(labels: list[Any]) -> None:
    """Refuse labels that can never be equal, such as 1 and "1"."""
    kinds = {_kind_of(label): label for label in labels}
    if len(kinds) > 1:
        named = [
            f"{kind} (such as the {type(label).__name__} {label!r})"
            for kind, label in sorted(kinds.items(), key=lambda item: item[0] != "text")
        ]
        raise ValueError(f"The labels mix {' and '.join(named)}. Convert one kind to the other.")


def holds_dates(cells: Any) -> bool:
    return pd.api.types.infer_dtype(np.ravel(cells)) in _DATES


def _kind_of(label: Any) -> str:
    if isinstance(label, str):
        return "text"
    return "numbers" if _is_number(label) else type(label).__name__


def _is_number(value: Any) -> bool:
    return isinstance(value, Number | np.bool_)


def _plain_table(table: pd.DataFrame) -> pd.DataFrame:
    special = [j for j, kind in enumerate(table.dtypes) if _is_nullable(kind)]
    if special:
        table = table.copy()
        for j in special:
            table.isetitem(j, _plain_column(table.iloc[:, j]).array)
    return table


def _plain_column(column: pd.Series) -> pd.Series:
    if not _is_nullable(column.dtype):
        return column
    values = [np.nan if gap else value for value, gap in zip(column.tolist(), column.isna())]
    return pd.Series(values, column.index, name=column.name)


def _is_nullable(dtype: Any) -> bool:
    """Tell whether a dtype is one of pandas's nullable or Arrow-backed ones."""
    return getattr(dtype, "na_value", None) is pd.NA


def _refuse_nested(cells: np.ndarray, name: str) -> None:
    if not isinstance(cells.flat[0], Mapping):
        raise ValueError(
            f"{name} holds lists, or rows of different lengths. Give every row the same features; "
            "for tokens, use a CountVectorizer."
        )
    if cells.ndim == 1:
        raise ValueError(f"{name} holds dictionaries. Turn them into rows with a DictVectorizer.")


def _refuse_table(cells: np.ndarray, name: str) -> None:
    marks = cells.ndim == 2 and not pd.isna(cells).any() and np.isin(cells, [0, 1]).all()
    if marks and (cells.sum(axis=1) == 1).all():
        raise ValueError(
            f"{name} is one-hot, with a column for each class. Undo that with "
            f"{name}.idxmax(axis=1) for a DataFrame, or {name}.argmax(axis=1) for an array."
        )
    raise ValueError(
        f"{name} must be a list or one column, but has shape {cells.shape}. "
        "From a table, choose a column, such as [:, 1]."
    )
