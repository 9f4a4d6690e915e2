"""The scores of a comparison, and the models that had to leave it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.utils import get_tags

from lecturekit._inputs import as_numbers


class Scoreboard:
    """`scores` holds each model's score in every fold so far."""

    def __init__(self, models: Mapping[str, Any]) -> None:
        if not isinstance(models, Mapping) or not models:
            raise ValueError('Give the models with their names: {"tree": DecisionTree(), ...}.')
        self._models = models
        self.scores: dict[str, list[float]] = {name: [] for name in models}
        self._reasons: dict[str, str] = {}

    def suited_to(self, X: Any) -> Iterator[tuple[str, Any]]:
        """Yield the name and model of those that are still in, and can learn from X."""
        for name, model in self._models.items():
            with self.left_out_if_it_fails(name):
                _check_suited(model, X)
            if name not in self._reasons:
                yield name, model

    @contextmanager
    def left_out_if_it_fails(self, name: str) -> Iterator[None]:
        try:
            yield
        except ValueError as error:
            self._reasons.setdefault(name, str(error))

    def ranking(self) -> pd.DataFrame:
        """Return the table, the best model first, and print why any was left out."""
        left_out = [f"Left out {name}: {reason}" for name, reason in self._reasons.items()]
        if len(left_out) == len(self._models):
            raise ValueError("\n".join(["No model suits this data.", *left_out]))
        for line in left_out:
            print(line)
        kept = {name: row for name, row in self.scores.items() if name not in self._reasons}
        folds = pd.DataFrame(kept).T.rename(columns=lambda number: f"fold {number + 1}")
        mean = folds.mean(axis=1, skipna=False)
        spread = folds.std(axis=1, skipna=False)
        order = np.argsort(-mean.round(12).to_numpy(), kind="stable")  # Ties: as given.
        table = pd.DataFrame({"score": mean, "spread": spread}).join(folds)
        return table.iloc[order].rename_axis("model")


def _check_suited(model: Any, X: Any) -> None:
    takes = get_tags(model).input_tags
    if sparse.issparse(X) and not takes.sparse:
        raise ValueError("It needs dense columns, and these are sparse, as word counts are.")
    if takes.positive_only and as_numbers(X, "Give `features` to count it with.").min() < 0:
        raise ValueError("It needs counts, and some of these features are negative.")
