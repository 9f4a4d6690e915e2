"""Turn what a user gives as `scoring` into a function of a fitted model, X and y."""

import inspect
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from sklearn import metrics as reference

from lecturekit._labels import position_of_positive

Scorer = Callable[[Any, Any, Any], float]

# scikit-learn's scorers that judge one class, which it takes to be the label 1.
_OF_ONE_CLASS = {
    "f1": reference.f1_score,
    "precision": reference.precision_score,
    "recall": reference.recall_score,
    "jaccard": reference.jaccard_score,
    "average_precision": reference.average_precision_score,
}


def scorer_for(scoring: Any, y: np.ndarray, positive: Any) -> Scorer:
    if scoring is None:
        return lambda model, X, y: model.score(X, y)
    if isinstance(scoring, str) and scoring in _OF_ONE_CLASS and y.ndim == 1:
        if len(np.unique(y)) > 2:
            raise ValueError(f'{scoring!r} is for two classes. With more, use "f1_macro".')
        ranks = scoring == "average_precision"
        methods = ("decision_function", "predict_proba") if ranks else "predict"
        label = _positive_label(y, positive)
        return reference.make_scorer(
            _OF_ONE_CLASS[scoring], response_method=methods, pos_label=label
        )
    if callable(scoring) and not getattr(scoring, "__module__", "").startswith("sklearn."):
        parameters = inspect.signature(scoring).parameters.values()
        if sum(one.kind is one.POSITIONAL_OR_KEYWORD for one in parameters) == 2:
            return _metric_scorer(scoring, y, positive)
    return reference.check_scoring(scoring=scoring)


def class_scores(model: Any, X: Any) -> np.ndarray:
    """Return a score for each class. Probabilities come last, since many round to exactly 1."""
    for method in ("decision_function", "predict_log_proba", "predict_proba"):
        if hasattr(model, method):
            with np.errstate(divide="ignore"):
                scores = getattr(model, method)(X)
            return scores if scores.ndim == 2 else np.column_stack([np.zeros(len(scores)), scores])
    raise ValueError("This model gives no scores or probabilities to rank the examples by.")


def _metric_scorer(metric: Callable[..., float], y: np.ndarray, positive: Any) -> Scorer:
    """Return a scorer for a metric of the true labels and either predictions or scores."""
    defaults = {name: one.default for name, one in inspect.signature(metric).parameters.items()}
    named = {}
    if "positive" in defaults and defaults.get("average", "binary") == "binary":
        chosen = defaults["positive"] if positive is None else positive
        named["positive"] = _positive_label(y, chosen)

    def score(model: Any, X: Any, y: Any) -> float:
        if "scores" not in defaults:
            return metric(y, model.predict(X), **named)
        scores = class_scores(model, X)
        is_positive = model.classes_ == named.get("positive", 1)
        lead = scores[:, is_positive][:, 0] - scores[:, ~is_positive].max(axis=1)
        return metric(y, lead, **named)

    return score


def _positive_label(y: np.ndarray, positive: Any) -> Any:
    classes = pd.Index(np.unique(y))
    if positive is None and len(classes) == 2 and 1 in classes.tolist():
        positive = 1  # as scikit-learn has it, also for the labels 1 and 2
    return classes[position_of_positive(classes, positive) or 0]
