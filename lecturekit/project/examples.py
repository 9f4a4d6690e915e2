"""From a table to features and labels, with a report on what could spoil an experiment."""

import warnings
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from lecturekit._inputs import as_column, as_rows, holds_dates
from lecturekit._reader.columns import merger, near_duplicates
from lecturekit.project._leaks import gives_away
from lecturekit.project.table_features import column_kinds

_LEAST_ROWS = 8  # With a quarter held out, each of five folds still gets one.
_MOST_CLASSES = 30


def examples_from(
    table: pd.DataFrame, label: Any, ignore: Sequence[Any] = ()
) -> tuple[pd.DataFrame, pd.Series]:
    """Return X and y, and print what there is to know about them.

    Rows with no label, and classes too small to split, are set aside and reported. A column that
    gives the label away draws a warning, and so do labels that differ only in spelling.

    >>> table = pd.DataFrame({"size": [1, 2] * 10, "fruit": ["fig"] * 12 + ["pear"] * 8})
    >>> X, y = examples_from(table, "fruit")  # doctest: +ELLIPSIS
    20 examples in 2 classes: fig 12, pear 8.
    ...
    """
    ignore = [ignore] if isinstance(ignore, str) else list(ignore)
    table = as_rows(table) if hasattr(table, "shape") else table
    _check_columns(table, label, ignore)
    as_column(table[label].dropna(), repr(label))  # refuses lists, and labels of mixed types
    alike = near_duplicates(table[label].dropna().unique())
    if alike:
        advice = merger(label)
        warnings.warn(f"Some labels are nearly the same: {alike}. To merge: {advice}", stacklevel=2)
    kept, notes = _usable_rows(table[label])
    X = table.loc[kept].drop(columns=[label, *ignore])
    y = _as_classes(table.loc[kept, label])
    kinds = column_kinds(X)
    sizes = ", ".join(f"{name} {size:,}" for name, size in y.value_counts().items())
    print(f"{len(y):,} examples in {y.nunique()} classes: {sizes}.")
    for note in [*notes, *_column_notes(X, kinds), _duplicate_note(X, y)]:
        print(f"  {note}")
    for name, kind in kinds.items():
        if gives_away(X[name], kind, y):
            warnings.warn(
                f"{name!r} alone gives the label away. Unless you would know it for a new "
                "example, add it to `ignore`.",
                stacklevel=2,
            )
    return X, y


def _check_columns(table: Any, label: Any, ignore: list[Any]) -> None:
    if not isinstance(table, pd.DataFrame):
        raise TypeError("Expected a table. For a file, write datasets.read_table(name) first.")
    if table.columns.has_duplicates:
        raise ValueError("Two columns have the same name. Rename one of them.")
    for role, names in [("the label", [label]), ("`ignore`", ignore)]:
        for name in names:
            if name not in list(table.columns):
                choices = list(table.columns[:30])
                raise ValueError(f"There is no column {name!r}. For {role}, choose from {choices}.")
    if set(table.columns) <= {label, *ignore}:
        raise ValueError("No column is left to learn from. Ignore fewer, or check the separator.")


def _usable_rows(labels: pd.Series) -> tuple[np.ndarray, list[str]]:
    sizes = labels.astype(object).value_counts()
    rare = sizes[sizes < _LEAST_ROWS]
    mostly_rare = 2 * rare.sum() > sizes.sum()
    classes = len(sizes) if mostly_rare else len(sizes) - len(rare)
    if classes > _MOST_CLASSES:
        raise ValueError(
            f"{labels.name!r} has {len(sizes):,} different values, so it looks like a number or an "
            f"identifier. A comparison takes up to {_MOST_CLASSES} classes: choose another label, "
            "or group its values (pd.cut)."
        )
    if len(sizes) - len(rare) < 2:
        raise ValueError(
            f"A comparison needs two classes of at least {_LEAST_ROWS} rows, but {labels.name!r} "
            f"has {sizes.head(5).to_dict()}. Add examples, or choose another label."
        )
    notes = []
    unlabeled = labels.isna().sum()
    if unlabeled:
        notes.append(f"Rows set aside for having no label: {unlabeled:,}.")
    if len(rare):
        names = ", ".join(f"{name!r} ({size})" for name, size in rare.head(10).items())
        more = f" and {len(rare) - 10:,} more" if len(rare) > 10 else ""
        notes.append(f"Classes set aside for having under {_LEAST_ROWS} rows: {names}{more}.")
    if sizes.max() > 10 * sizes[sizes >= _LEAST_ROWS].min():
        notes.append('Some classes are rare, so accuracy can mislead. Use scoring="f1_macro".')
    return (labels.notna() & ~labels.isin(rare.index)).to_numpy(), notes


def _as_classes(labels: pd.Series) -> pd.Series:
    """Return labels of one type that scikit-learn takes for classes: 1.5 would be a measurement."""
    labels = labels.astype(object).infer_objects()
    if labels.dtype.kind == "f" and (labels % 1 == 0).all():
        return labels.astype(int)
    return labels if labels.dtype.kind in "iub" else labels.astype(str)


def _column_notes(X: pd.DataFrame, kinds: dict[Any, str]) -> Iterator[str]:
    gaps = (X.isna() | X.isin([np.inf, -np.inf])).sum()
    counts = ", ".join(f"{name!r} {count:,}" for name, count in gaps[gaps > 0].items())
    yield f"Missing values, to be filled in: {counts}." if counts else "No missing values."
    for name, kind in kinds.items():
        distinct = X[name].nunique()
        if distinct < 2:
            yield f"{name!r} has {'one value only' if distinct else 'no values'}."
        elif holds_dates(X[name].dropna()):
            yield f"{name!r} holds dates, which count as text. Ignore it, or take the year."
        elif distinct == len(X) and (kind == "characters" or _counts_rows(X[name])):
            yield f"{name!r} differs in every row. If it is an ID, ignore it."


def _counts_rows(column: pd.Series) -> bool:
    return column.dtype.kind in "iu" and column.is_monotonic_increasing


def _duplicate_note(X: pd.DataFrame, y: pd.Series) -> str:
    repeats = X.duplicated().sum()
    if not repeats:
        return "No duplicate rows."
    same_label = pd.concat([X, y], axis=1).duplicated().sum()
    return (
        f"Duplicate rows: {repeats:,}, of which {repeats - same_label:,} with another label. "
        "Copies on both sides of a split flatter a model; see table.drop_duplicates()."
    )
