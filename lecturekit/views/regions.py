"""The regions of any classifier that has scikit-learn's methods."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from sklearn.base import clone

from lecturekit.scene import Panel, PointSet, Scene
from lecturekit.views import kit
from lecturekit.views.kit.plane import as_trained
from lecturekit.views.words import listed, number, probability, vector


def regions_scene(models: Any, data: PointSet) -> Scene:
    """Fit a copy of one classifier, or of each in {title: classifier}, and show its regions."""
    named = models if isinstance(models, Mapping) else {"": models}
    width, height = {1: (600, 400), 2: (440, 360)}.get(len(named), (293, 270))
    panels, results = [], []
    for title, model in named.items():
        model = clone(model).fit(data.X, data.y)
        panels.append(regions_panel(model, data, title=title, width=width, height=height))
        right = np.sum(model.predict(data.X) == data.y)
        results.append(f"{title or type(model).__name__} gets {right:,} of {len(data):,} right")
    return Scene(panels, [f"On the training points: {'; '.join(results)}."])


def regions_panel(model: Any, data: PointSet, **options: Any) -> Panel:
    """Return the data on a fitted classifier's regions. `options` go to the `Panel`."""
    options.setdefault("probe", lambda _frame, *spot: _describe_spot(model, data, spot))
    return kit.data_panel(data, kit.regions(model, data), **options)


def _describe_spot(model: Any, data: PointSet, spot: tuple[float, ...]) -> str:
    features = spot[: data.X.shape[1]]
    x = as_trained(model, np.array([features]))
    text = f"At {vector(features)} the prediction is {model.predict(x)[0]}."
    if hasattr(model, "predict_proba"):
        pairs = zip(model.classes_, model.predict_proba(x)[0])
        return f"{text} {listed(f'P({c}) = {probability(p)}' for c, p in pairs)}."
    if hasattr(model, "decision_function"):
        scores = np.ravel(model.decision_function(x))
        pairs = zip(model.classes_[-len(scores) :], scores)
        return f"{text} The score is {listed(f'{number(z)} for class {c}' for c, z in pairs)}."
    return text
