"""Softmax regression while it learns."""

from collections.abc import Mapping

import numpy as np

from lecturekit.models import SoftmaxRegression
from lecturekit.models.softmax import softmax
from lecturekit.scene import Axis, Panel, PerFrame, Points, PointSet, Scene, class_styles
from lecturekit.views import kit
from lecturekit.views._losses import from_scores
from lecturekit.views._parts.common import along, graphs, styles_of
from lecturekit.views._parts.descent import Descent
from lecturekit.views.kit.plane import MAIN_WIDTH, weight_table
from lecturekit.views.words import number, probability, vector

_NO_REGIONS = "Every class has the same score, so there are no regions yet."


def softmax_scene(model: SoftmaxRegression, data: PointSet) -> Scene:
    """Show the regions of two features, or the class curves over one, beside the loss."""
    run = Descent(model, data, frames=240 if data.X.shape[1] == 2 else 100)
    classes = run.model.classes_
    styles = styles_of(classes, data)

    def probe(frame: int, *spot: float) -> str:
        x = np.array([1, *spot])[: run.X.shape[1]]
        z = run.weights[frame] @ x
        shift = z.max() if np.abs(z).max() > 15 else 0
        total = kit.calculation("{}, with the sum {}", np.sum, np.exp(z - shift))
        return (
            f"For ({', '.join(map(str, classes))}) at x = {vector(x)}: scores {vector(z)}.\n"
            f"Exponentials{' of z − max z' if shift else ''} {total}. "
            f"Probabilities ({', '.join(map(probability, softmax(z)))})."
        )

    true = np.s_[:, run.targets.argmax(axis=1), np.arange(len(data))]
    wrong = from_scores(lambda z: (z[true] < z.max(axis=1)).sum(axis=1), run.weights, run.X)
    mistakes = [
        f"Mistakes: {count:,}." if any_weight else _NO_REGIONS
        for count, any_weight in zip(wrong.tolist(), np.count_nonzero(run.weights, axis=(1, 2)))
    ]

    if data.X.shape[1] == 2:
        regions = kit.linear_regions(run.weights, data, probabilities=True)
        return run.scene(kit.data_panel(data, regions, probe=probe), "cross-entropy", mistakes)

    xs = along(data.x_axis, 70)
    P = softmax(run.weights[:, None, :, 0] + xs[:, None] * run.weights[:, None, :, 1])
    curves = [graphs(xs, P[..., c], color=style, width=3) for c, style in enumerate(styles)]
    # A marker on each curve's peak tells the classes apart without color.
    inner = P[:, 3:-3]
    peaks = np.stack([xs[3 + inner.argmax(axis=1)], inner.max(axis=1)], axis=-1)
    tags = Points(PerFrame(peaks), color=styles, shape=styles, size=7, glide=False)
    tags.numbers = {"class": classes, **weight_table(run.weights)}
    rugs = data.marks(heights=-0.07 * (data.codes + 1), size=4)
    scale = Axis(-0.07 * (len(data.classes) + 0.8), 1.05, "probability", ticks=[0, 0.5, 1])
    panel = Panel(data.x_axis, scale, [*curves, tags, *rugs], width=MAIN_WIDTH, probe=probe)
    return run.scene(panel, "cross-entropy", mistakes)


def scores_scene(scores: Mapping[str, float]) -> Scene:
    """Show some classes' scores, their exponentials and their probabilities as bars."""
    z = np.array(list(scores.values()), dtype=float)
    reach = max(3, np.abs(z).max())
    if reach > 20:
        raise ValueError("These exponentials are too large to draw. Keep the scores within ±20.")
    classes = kit.column_axis(scores)
    styles = class_styles(scores)
    panels = []
    for title, values, scale in [
        ("1. Score", z, Axis(-1.3 * reach, 1.3 * reach, "z")),
        ("2. Exponentiate", np.exp(z), Axis(0, 1.12 * np.exp(reach), "exp(z)")),
        ("3. Divide by the sum", softmax(z), Axis(0, 1.12, "probability")),
    ]:
        marks = kit.bars(values, number, horizontal=False, color=styles, thickness=0.8)
        panels.append(Panel(classes, scale, marks, title=title, width=293, height=280))
    shares = kit.calculation("{} / {} = {}.", np.divide, np.exp(z), np.exp(z).sum())
    return Scene(panels, [shares])
