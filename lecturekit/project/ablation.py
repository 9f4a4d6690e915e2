"""Ablation: take features away, train again, and see what is lost."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import is_classifier

from lecturekit._progress import progress
from lecturekit.project._columns import Group, Split, members_of, narrowed, split_of, take_columns
from lecturekit.project._scoring import scorer_for
from lecturekit.project.folds import examples, make_folds

_NOTHING = "(nothing)"
_MOST_UNASKED = 100  # Without `groups`, a vocabulary would mean hours of training.


def ablate(
    model: Any,
    X: Any,
    y: Any,
    groups: Mapping[str, Group] | Iterable[Any] | None = None,
    *,
    pairs: bool = False,
    names: Sequence[Any] | None = None,
    cv: Any = 5,
    scoring: Any = None,
    positive: Any = None,
) -> pd.DataFrame:
    """Return a table of what the model loses when it is trained without each feature.

    X is a DataFrame, an array or a sparse matrix, whose columns go by `names` or else by number.
    X may also be texts or dictionaries, if the model is a pipeline: the features are then those
    of its vectorizer, which is fitted anew on the training rows of each fold.

    `groups` lists the features to try, or maps a label to some that go together: a list of names,
    or a function that says whether a name belongs. `pairs=True` adds a row "a + b" for every two.
    `cv`, `scoring` and `positive` are as for `compare`.

    The first row removes nothing. `score` is the mean over the folds, `drop` is how far that lies
    below the first row, and `spread` is the standard deviation of the drops in the single folds.
    The scores in the folds follow. With no feature left, the model is replaced by a constant guess.

    >>> from lecturekit.models import LogisticRegression
    >>> X = pd.DataFrame({"a": [0, 1] * 10, "copy": [0, 1] * 10})
    >>> ablate(LogisticRegression(), X, X["a"], pairs=True)[["score", "drop"]].to_dict("list")
    {'score': [1.0, 1.0, 1.0, 0.5], 'drop': [0.0, 0.0, 0.0, 0.5]}
    """
    X, y = examples(X, y, classes=is_classifier(model))
    folds = make_folds(X, y, cv, stratify=is_classifier(model))
    scorer = scorer_for(scoring, y, positive)
    splits = [split_of(model, X, y, fold, names) for fold in progress(folds, "Preparing folds")]
    features = list(dict.fromkeys(name for split in splits for name in split.names))
    if groups is None and len(features) > _MOST_UNASKED:
        raise ValueError(
            f"There are {len(features):,} features, and each needs {len(folds)} fits. "
            "List those to try, or bundle them: groups={label: [names]}."
        )
    removals = _removals(members_of(groups, features), pairs)
    return summarize(_scores(removals, splits, scorer))


def score_without(removed: set[Any], split: Split, scorer: Callable[..., float]) -> float:
    """Train a fresh copy of the model on the other features, and score it on one fold."""
    kept = np.flatnonzero([name not in removed for name in split.names])
    model = narrowed(split.model, split.names, kept)  # untrained, and set up for those columns
    model.fit(take_columns(split.X_train, kept), split.y_train)
    return scorer(model, take_columns(split.X_test, kept), split.y_test)


def summarize(scores: pd.DataFrame) -> pd.DataFrame:
    """Add score, drop and spread to a table with a column per fold and the full model first."""
    drops = scores.iloc[0] - scores  # fold by fold, so that a hard fold cancels out
    summary = {
        "score": scores.mean(axis=1, skipna=False),
        "drop": drops.mean(axis=1, skipna=False),
        "spread": drops.std(axis=1, skipna=False),
    }
    return pd.DataFrame(summary).join(scores)


def _removals(groups: dict[str, set[Any]], pairs: bool) -> dict[str, set[Any]]:
    """Return the features that each row of the table goes without."""
    rows = [(_NOTHING, set()), *groups.items()]
    if pairs:
        rows += [(pair_label(a, b), groups[a] | groups[b]) for a, b in combinations(groups, 2)]
    if len(dict(rows)) < len(rows):
        raise ValueError(f'Two rows would share a label. Avoid {_NOTHING!r} and " + " in names.')
    return dict(rows)


def pair_label(a: str, b: str) -> str:
    """Return the label of the row that removes two groups together."""
    return f"{a} + {b}"


def _scores(
    removals: dict[str, set[Any]], splits: list[Split], scorer: Callable[..., float]
) -> pd.DataFrame:
    """Return a score for each removal (rows) in each fold (columns)."""
    jobs = [(removed, split) for removed in removals.values() for split in splits]
    scores = [
        score_without(removed, split, scorer) for removed, split in progress(jobs, "Ablation")
    ]
    return pd.DataFrame(
        np.reshape(scores, (len(removals), len(splits))),
        index=pd.Index(removals, name="removed"),
        columns=[f"fold {number + 1}" for number in range(len(splits))],
    )
