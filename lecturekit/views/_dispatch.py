"""Choose the view that suits a model."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

from sklearn.base import is_regressor

from lecturekit import models
from lecturekit.scene import PointSet, Scene

# A model's class, and the module and name of its view. Any other classifier gets `regions_scene`.
_VIEWS = {
    models.Perceptron: ("perceptron", "perceptron_scene"),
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
    general = (
        ("regression", "prediction_scene") if is_regressor(model) else ("regions", "regions_scene")
    )
    module, name = next((view for kind, view in _VIEWS.items() if isinstance(model, kind)), general)
    return getattr(import_module(f"lecturekit.views.{module}"), name)
