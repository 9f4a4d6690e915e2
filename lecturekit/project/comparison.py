"""Compare models fairly: the same folds, and features that are learned inside each fold."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import clone
from sklearn.metrics import check_scoring
from sklearn.utils import get_tags

from lecturekit.project._folds import make_folds, progress, take_rows


def compare(
    models: Mapping[str, Any],
    features: Any,
    X: Any,
    y: Any,
    *,
    cv: Any = 5,
    scoring: Any = "accuracy",
) -> pd.DataFrame:
    """Return each model's mean `score`, its `spread` and its score in each fold, the best first.

    `features` is a vectorizer or a `TableFeatures`, and is fitted anew in every fold. A model that
    does not suit the data is left out, and the reason is printed. `cv` and `scoring` are as in
    scikit-learn, but a number of folds shuffles, with a fixed seed.
    """
    if not isinstance(models, Mapping) or not models:
        raise ValueError('Give the models with their names: {"tree": DecisionTree(), ...}.')
    folds = make_folds(X, y, cv)
    scores: dict[str, list[float]] = {name: [] for name in models}
    reasons: dict[str, str] = {}
    with progress(None, "Comparing", total=len(folds) * len(models)) as bar:
        for train, held_out in folds:
            y_train, y_held_out = take_rows(y, train), take_rows(y, held_out)
            encoder = clone(features)
            X_train = encoder.fit_transform(take_rows(X, train), y_train)
            X_held_out = encoder.transform(take_rows(X, held_out))
            for name, model in models.items():
                scorer = check_scoring(model, scoring)
                try:
                    if name not in reasons:
                        _check_suited(model, X_train)
                        fitted = clone(model).fit(X_train, y_train)
                        scores[name].append(scorer(fitted, X_held_out, y_held_out))
                except ValueError as error:
                    reasons[name] = str(error)
                bar.update()
    left_out = [f"Left out {name}: {reason}" for name, reason in reasons.items()]
    if len(reasons) == len(models):
        raise ValueError("\n".join(["No model suits this data.", *left_out]))
    for line in left_out:
        print(line)
    return _ranking({name: row for name, row in scores.items() if name not in reasons})


def _check_suited(model: Any, X: Any) -> None:
    takes = get_tags(model).input_tags
    if sparse.issparse(X) and not takes.sparse:
        raise ValueError("It needs dense columns, and these are sparse, as word counts are.")
    if takes.positive_only and X.min() < 0:
        raise ValueError("It needs counts, and some of these features are negative.")


def _ranking(scores: dict[str, list[float]]) -> pd.DataFrame:
    folds = pd.DataFrame(scores).T.rename(columns=lambda number: f"fold {number + 1}")
    summary = {"score": folds.mean(axis=1, skipna=False), "spread": folds.std(axis=1, skipna=False)}
    order = np.argsort(-summary["score"].round(12).to_numpy(), kind="stable")  # Ties: as given.
    return pd.DataFrame(summary).join(folds).iloc[order].rename_axis("model")
