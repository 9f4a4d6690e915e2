"""The weights of a fitted linear model, and a table that shows whole texts."""

from html import escape
from typing import Any

import numpy as np
import pandas as pd
from sklearn.naive_bayes import MultinomialNB
from sklearn.utils.validation import check_is_fitted

from lecturekit.models import OneVsRest


def class_weights(model: Any) -> np.ndarray:
    """Return a row of feature weights for each class, also where there are just two."""
    check_is_fitted(model)
    if hasattr(model, "linear_weights"):
        W = model.linear_weights()[:, 1:]
    elif hasattr(model, "coef_"):
        W = np.atleast_2d(model.coef_)
    elif isinstance(model, OneVsRest):
        W = np.array([2 * class_weights(member)[1] for member in model.estimators_])
    elif isinstance(model, MultinomialNB):
        W = model.feature_log_prob_
    else:
        raise ValueError(
            f"{type(model).__name__} has no weights to read. Fit a SoftmaxRegression for this."
        )
    return np.vstack([-W, W]) / 2 if len(W) == 1 else W - W.mean(axis=0)


class TextTable(pd.DataFrame):
    """A table whose cells are never cut short, and never read as mathematics."""

    def _repr_html_(self) -> str:
        def row(cells: Any, tag: str) -> str:
            texts = (", ".join(c) if isinstance(c, list) else str(c) for c in cells)
            return "".join(f'<{tag} style="text-align:left">{escape(t)}</{tag}>' for t in texts)

        body = "".join(f"<tr>{row(cells, 'td')}</tr>" for cells in self.to_numpy())
        return (
            '<div class="tex2jax_ignore mathjax_ignore"><table class="dataframe">'
            f"<thead><tr>{row(self.columns, 'th')}</tr></thead><tbody>{body}</tbody></table></div>"
        )
