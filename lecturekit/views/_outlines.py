"""The regions of a fitted classifier, traced from its predictions."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import get_tags

from lecturekit.scene import PointSet, Polygons
from lecturekit.scene._geometry import traced_regions
from lecturekit.scene._marks import Mark
from lecturekit.views._parts import TINT


def region_marks(model: Any, data: PointSet) -> list[Mark]:
    return [
        Polygons(rings, color=style, opacity=TINT, outline=1.5)
        for rings, style in zip(region_outlines(model, data), data.styles)
    ]


def region_outlines(model: Any, data: PointSet) -> list[list[np.ndarray]]:
    """Return the outlines of the region of each of the data's classes."""
    classes, n = pd.Index(data.classes), data.X.shape[1]

    def code_at(points: np.ndarray) -> np.ndarray:
        return classes.get_indexer(model.predict(as_trained(model, points[:, :n])))

    return traced_regions(code_at, len(classes), data.x_axis, data.y_axis)


def as_trained(model: Any, X: np.ndarray) -> Any:
    """Return spots of a picture in the form that the model was fitted on."""
    if hasattr(model, "__sklearn_tags__") and get_tags(model).input_tags.positive_only:
        X = X.clip(0)  # The margin of a picture of counts lies below 0.
    names = getattr(model, "feature_names_in_", None)
    return X if names is None else pd.DataFrame(X, columns=names)
