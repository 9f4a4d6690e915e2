"""A support vector machine: its margin, its support vectors and each point's hinge loss."""

from collections.abc import Sequence

import numpy as np
from sklearn.base import clone

from lecturekit.models.svm import SupportVectorMachine, hinge_loss
from lecturekit.scene import Axis, Lines, Panel, PerFrame, Points, PointSet, Polygons, Scene, Text
from lecturekit.scene.marks import Mark
from lecturekit.views import kit
from lecturekit.views._parts.band import EDGES, regions_with_margin, true_to_scale
from lecturekit.views._parts.common import styles_of, weights_of
from lecturekit.views.kit.charts import SIDE_WIDTH
from lecturekit.views.kit.plane import TINT, outlines
from lecturekit.views.words import counted, number, vector

_HEIGHT = 400


def svm_scene(model: SupportVectorMachine, data: PointSet) -> Scene:
    """Fit a copy of the model, and show its margin beside the hinge loss of each point."""
    return soft_margin_scene(model, data, [model.C])


def soft_margin_scene(model: SupportVectorMachine, data: PointSet, Cs: Sequence[float]) -> Scene:
    """Show the same as `svm_scene`, with one frame for each value of C."""
    if len(Cs) == 0:
        raise ValueError("Cs is empty. Give at least one value of C.")
    fits = [clone(model).set_params(C=C).fit(data.X, data.y) for C in Cs]
    classes = fits[0].classes_
    signs = np.where(data.y == classes[1], 1, -1)
    scores = [fit.decision_function(data.X) for fit in fits]

    def probe(frame: int, *spot: float) -> str:
        x = np.array([spot[: data.X.shape[1]]])
        z = fits[frame].decision_function(x)[0]
        losses = [f"{number(hinge_loss(z, y))} as {c}" for y, c in zip([-1, 1], classes)]
        return (
            f"At {vector(x[0])}, z = {number(z)}: {classes[int(z > 0)]}. A point here would have "
            f"a hinge loss of {losses[0]}, and of {losses[1]}."
        )

    if model.kernel == "linear":
        marks = regions_with_margin(np.array([*map(weights_of, fits)]), np.ones(len(fits)), data)
    else:
        marks = _curved_margin(fits, data)
    support = kit.rings([fit.support_ for fit in fits], data, label="support vector")
    equal = true_to_scale(data)
    main = kit.data_panel(data, marks, support, probe=probe, height=_HEIGHT, equal=equal)
    captions = [_caption(fit, z, signs) for fit, z in zip(fits, scores)]
    colors = {"support vector": "accent", "support vectors": "accent"}
    return Scene([main, _hinge_panel(scores, signs, data)], captions, seconds=0.6, colors=colors)


def _caption(fit: SupportVectorMachine, z: np.ndarray, signs: np.ndarray) -> str:
    losses = hinge_loss(z, signs)
    short = losses > 1e-5  # the solver leaves points on the edge a hair to either side
    text = (
        f"C = {number(fit.C, 3).replace('inf', '∞')}: "
        f"{counted(len(fit.support_), 'support vector')} among {len(z):,} points, "
        f"{counted(np.sum((z > 0) != (signs > 0)), 'mistake')}, and a summed hinge loss of "
        f"{number(losses[short].sum())}."
    )
    if fit.kernel != "linear":
        return text
    if np.ptp(z) < 1e-12:
        return f"{text}\nThere is no line: the score is the same everywhere."
    margin = kit.calculation("1 / {} = {}", np.reciprocal, 1 / fit.margin_)
    return f"{text}\nThe margin is 1 / ‖w‖ = {margin}."


def _curved_margin(fits: list[SupportVectorMachine], data: PointSet) -> list[Mark]:
    def traced(fit: SupportVectorMachine, level: float) -> list[list[np.ndarray]]:
        return outlines(lambda X: fit.decision_function(X) > level, 2, data)

    def sides(level: float) -> list[PerFrame]:
        """Return for each frame the outlines of z ≤ level, and then those of z > level."""
        return [PerFrame(side) for side in zip(*(traced(fit, level) for fit in fits))]

    styles = styles_of(fits[0].classes_, data)
    halves = sides(0)
    beyond = [sides(-1)[0], sides(1)[1]]
    return [
        *(Polygons(p, color=c, opacity=0.45 * TINT, glide=False) for p, c in zip(halves, styles)),
        *(Polygons(p, color=c, opacity=0.6 * TINT, glide=False) for p, c in zip(beyond, styles)),
        *(Lines(edge, glide=False, label_at="legend", **EDGES) for edge in beyond),
        Lines(halves[1], width=2.5, label="boundary", label_at="nowhere", glide=False),
    ]


def _hinge_panel(scores: list[np.ndarray], signs: np.ndarray, data: PointSet) -> Panel:
    low = -2
    high = 4
    rows = data.drawn_rows
    agreements = [(signs * z)[rows].clip(low, high) for z in scores]
    style = np.array(data.styles)[data.codes[rows]]
    places = PerFrame(np.c_[yz, hinge_loss(yz, 1)] for yz in agreements)
    marks = [
        Lines([(0, -1), (0, 3.1)], width=2.5),
        Lines([(1, -1), (1, 3.1)], label_at="nowhere", **EDGES),
        Lines([(low, 1 - low), (1, 0), (high, 0)], color="muted"),
        Points(places, color=style, shape=style, size=4.5, opacity=0.8),
        Text([(-1.1, 3.3), (0.5, 3.3), (2.5, 3.3)], ["wrong", "close", "safe"], color="muted"),
    ]
    marks[3].numbers = {
        "point": np.arange(len(data)),
        "label times score, y z": PerFrame(signs * z for z in scores),
        "hinge loss": PerFrame(hinge_loss(z, signs) for z in scores),
    }
    ticks = {low: "≤ −2", **{yz: number(yz) for yz in range(low + 1, high)}, high: "≥ 4"}
    across = Axis(low - 0.2, high + 0.2, "label times score, y z", ticks=ticks)
    up = Axis(-0.25, 3.5, "hinge loss", ticks=range(4))
    return Panel(across, up, marks, width=SIDE_WIDTH, height=300, grid=False)
