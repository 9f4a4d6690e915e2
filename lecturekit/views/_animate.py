"""`animate`: choose the view that suits a model, and give it controls."""

from collections.abc import Callable
from copy import deepcopy
from functools import partial
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone, is_regressor
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer

from lecturekit._inputs import as_column, as_rows, for_scikit_learn
from lecturekit.models.base import Model
from lecturekit.player import Player
from lecturekit.player.controls import defaults_of
from lecturekit.scene import PointSet, Scene
from lecturekit.views._dispatch import view_of
from lecturekit.views._parts.steps import weights_scene
from lecturekit.views.kit import data_panel
from lecturekit.views.kit.recording import MOST_UPDATES


def animate(model_or_steps: Any, X: Any, y: Any, **controls: Any) -> Player:
    """Return a player that shows a model learning from one or two features.

    Give a model, and controls named after its arguments; the model itself is left unfitted. Or
    give your own weights, bias first: a list, a generator, or a function `steps(X, y, **controls)`
    that yields them. The points can be edited with the mouse, and read back from `player.data`.
    """
    is_model = hasattr(model_or_steps, "fit")
    if isinstance(model_or_steps, type):
        raise TypeError(f"Make a model first: write {model_or_steps.__name__}() with parentheses.")
    X, y = as_rows(X), as_rows(y)
    if is_model and not isinstance(model_or_steps, Model):
        y = _named_labels(y)
    regression = is_regressor(model_or_steps) if is_model else _is_measurement(y)
    data = PointSet(X, y, regression=regression)
    if not regression and len(data.classes) < 2:
        raise ValueError("y has fewer than two classes. Add examples of a second class.")
    if is_model:
        model = _seeded(model_or_steps)
        defaults = model.get_params()
        view = view_of(model)
        unknown = [name for name in controls if name not in defaults]
        if unknown:
            known = ", ".join(defaults)
            raise ValueError(f"The model has no argument {unknown[0]!r}. It has: {known}.")

        def build(**values: Any) -> Scene:
            return view(_reading_names(clone(model).set_params(**values), X), data)
    else:
        steps = _replayable(model_or_steps, controls)
        defaults = defaults_of(steps)

        def build(**values: Any) -> Scene:
            return weights_scene(steps(data.X.copy(), data.y.copy(), **values), data)

    def scene(_points: PointSet, **values: Any) -> Scene:
        if len(set(data.y.tolist())) < (1 if regression else 2):
            prompt = "Add a point." if regression else "Add points of at least two classes."
            return Scene([data_panel(data, [])], [prompt])
        return build(**values)

    return Player(scene, {"_points": data, **controls}, defaults)


def _seeded(model: Any) -> Any:
    """Return a copy with no unset seed, so that every refit has the same start."""
    settings = model.get_params()
    unset = [name for name in settings if name.endswith("random_state") and settings[name] is None]
    return clone(model).set_params(**dict.fromkeys(unset, 0))


def _reading_names(model: Any, X: Any) -> Any:
    """Give X's column names back to a pipeline, which may choose columns by name."""
    parts = [model, *model.get_params().values()]
    if isinstance(X, pd.DataFrame) and any(isinstance(part, Pipeline) for part in parts):
        return make_pipeline(FunctionTransformer(partial(pd.DataFrame, columns=X.columns)), model)
    return model


def _named_labels(y: Any) -> Any:
    labels = as_column(y, "y")
    named = for_scikit_learn(labels)
    return y if named is labels else pd.Series(named, name=getattr(y, "name", None))


def _is_measurement(y: Any) -> bool:
    y = as_column(y, "y")
    return y.dtype.kind == "f" and len(np.unique(y)) > 2 and bool((y != y.round()).any())


def _replayable(steps: Any, controls: dict[str, Any]) -> Callable[..., Any]:
    if callable(steps):
        return steps
    if controls:
        raise ValueError("Controls need a loop that can run again. Pass the function itself.")
    if not hasattr(steps, "__iter__"):
        raise TypeError(f"Cannot animate {steps!r}. Give a model, or a loop with `yield w` in it.")
    copies = [deepcopy(step) for step in islice(steps, MOST_UPDATES + 2)]
    return lambda _X, _y: copies
