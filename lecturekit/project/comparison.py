"""Compare models fairly: the same folds, and features that are learned inside each fold."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
from sklearn.base import clone

from lecturekit.project._scoreboard import Scoreboard
from lecturekit.project._scoring import scorer_for
from lecturekit.project.folds import examples, folds_of


def compare(
    models: Mapping[str, Any],
    features: Any,
    X: Any,
    y: Any,
    *,
    cv: Any = 5,
    scoring: Any = "accuracy",
    positive: Any = None,
) -> pd.DataFrame:
    """Return each model's mean `score`, its `spread` and its score in each fold, the best first.

    `features` is a vectorizer or a `TableFeatures`, or None to use X as it is. `scoring` is a
    metric or its name in scikit-learn, and `positive` the class that one such as "f1" judges.
    """
    X, y = examples(X, y)
    board = Scoreboard(models)
    score = scorer_for(scoring, y, positive)
    for X_train, y_train, X_held_out, y_held_out in folds_of(X, y, cv):
        if features is not None:
            encoder = clone(features)  # a fresh one, which learns from the training rows alone
            X_train = encoder.fit_transform(X_train, y_train)
            X_held_out = encoder.transform(X_held_out)
        for name, model in board.suited_to(X_train):
            with board.left_out_if_it_fails(name):
                fitted = clone(model).fit(X_train, y_train)
                board.scores[name].append(score(fitted, X_held_out, y_held_out))
    return board.ranking()
