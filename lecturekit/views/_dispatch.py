"""Choose the view that suits a model."""

from collections.abc import Callable, Generator, Iterable, Iterator
from importlib import import_module
from typing import Any

import numpy as np
from sklearn.base import clone, is_regressor

from lecturekit import models
from lecturekit.scene import PointSet, Scene
from lecturekit.views._parts.steps import snapshots_scene, weights_scene

# The course's models have views of their own: each one's module and name.
_VIEWS = {
    models.Perceptron: ("perceptron", "perceptron_scene"),
    models.AveragedPerceptron: ("averaging", "averaging_scene"),
    models.LinearRegression: ("regression", "regression_scene"),
    models.LogisticRegression: ("logistic", "logistic_scene"),
    models.SoftmaxRegression: ("softmax", "softmax_scene"),
    models.OneVsRest: ("multiclass", "one_vs_rest_scene"),
    models.OneVsOne: ("multiclass", "one_vs_one_scene"),
    models.SupportVectorMachine: ("svm", "svm_scene"),
    models.DecisionTree: ("tree", "tree_scene"),
    models.KNearestNeighbors: ("neighbors", "neighbors_scene"),
    models.NeuralNetwork: ("network", "network_scene"),
}


def view_of(model: Any) -> Callable[[Any, PointSet], Scene]:
    """Return the model's own view, or else one of its `steps`, or else one of its finished fit."""
    kind = next((kind for kind in _VIEWS if isinstance(model, kind)), None)
    # Our views explain our loops, so they would misreport a subclass's. A Pipeline has a list.
    is_our_loop = kind and getattr(type(model), "steps", None) is getattr(kind, "steps", None)
    if callable(getattr(model, "steps", None)) and not is_our_loop:
        return _steps_scene
    if kind:
        return _view(*_VIEWS[kind])
    if is_regressor(model):
        return _view("regression", "prediction_scene")
    return _view("regions", "regions_scene")


def _view(module: str, name: str) -> Callable[[Any, PointSet], Scene]:
    return getattr(import_module(f"lecturekit.views.{module}"), name)


def _steps_scene(model: Any, data: PointSet) -> Scene:
    """Show the steps of any estimator. The first one tells whether they are weights or models."""
    loop = f"{type(model).__name__}.steps"
    run = clone(model).steps(data.X.copy(), data.y.copy())
    steps = iter(run if isinstance(run, Iterable) else ())
    first = next(steps, None)
    if hasattr(first, "predict"):
        scene = snapshots_scene(_resumed(first, steps), data)
    elif not _is_weights(getattr(first, "w", first)):
        given = "nothing" if first is None else f"{first!r:.80}"
        raise ValueError(
            f"{loop} yields {given}, which cannot be drawn. After each update, yield the weights, "
            "bias first, or a fitted model that has `predict`."
        )
    elif isinstance(model, models.NeuralNetwork):  # Only it can tell the layers in its weights.
        scene = _view(*_VIEWS[models.NeuralNetwork])(model, data)
    else:
        scene = weights_scene(_resumed(first, steps), data)
    if len(scene) == 1:
        scene.note += f" {loop} gave only one step. Put `yield` inside its loop."
    return scene


def _is_weights(step: Any) -> bool:
    try:
        return np.array(step, dtype=float).ndim > 0
    except (TypeError, ValueError):
        return False


def _resumed(first: Any, rest: Iterator[Any]) -> Generator[Any, None, Any]:
    yield first
    return (yield from rest)  # the run's reason for ending
