"""A threshold sweeps a classifier's scores, and traces its precision-recall and ROC curves."""

from typing import Any

import numpy as np

from lecturekit import metrics
from lecturekit._labels import checked_scores, encoded, position_of_positive
from lecturekit.scene import Axis, Bars, Lines, Panel, PerFrame, Points, Polygons, Scene, Text
from lecturekit.views._parts.common import spread
from lecturekit.views._parts.matrix import matrix_panel
from lecturekit.views.words import counted, number

_STEPS = 50
_MOST_CORNERS = 2000
_HEIGHT = 320


def threshold_scene(y_true: Any, scores: Any, *, positive: Any = None) -> Scene:
    """Lower a threshold through the scores, beside the confusion matrix and precision-recall."""
    sweep = _Sweep(y_true, scores, positive)
    captions = [
        f"{sweep.outcome(t, tp, fp, fn)} Precision {_ratio(tp, tp + fp)}. "
        f"Recall {_ratio(tp, tp + fn)}. F-score {2 * tp / (2 * tp + fp + fn):.3f}."
        for t, tp, fp, fn in zip(sweep.thresholds, sweep.tp, sweep.fp, sweep.fn)
    ]
    counts = np.column_stack([sweep.tp, sweep.fn, sweep.fp, sweep.tn]).reshape(-1, 2, 2)
    names = [sweep.yes, sweep.no]
    cells = ["TP", "FN", "FP", "TN"]
    matrix = matrix_panel(counts, names, cells, width=250, height=_HEIGHT, title="Confusion matrix")
    panels = [sweep.histogram(330), matrix, sweep.precision_recall(300)]
    return Scene(panels, captions, start=_STEPS // 2, seconds=0.25)


def roc_scene(y_true: Any, scores: Any, *, positive: Any = None) -> Scene:
    """Lower a threshold along the ROC curve and the precision-recall curve together."""
    sweep = _Sweep(y_true, scores, positive)
    captions = [
        f"{sweep.outcome(t, tp, fp, fn)} Recall {_ratio(tp, tp + fn)}. False positive rate "
        f"{_ratio(fp, fp + tn)}. Precision {_ratio(tp, tp + fp)}."
        for t, tp, fp, fn, tn in zip(sweep.thresholds, sweep.tp, sweep.fp, sweep.fn, sweep.tn)
    ]
    panels = [sweep.roc(440), sweep.precision_recall(440)]
    return Scene(panels, captions, start=_STEPS // 2, seconds=0.25)


class _Sweep:
    """The four counts at evenly spaced thresholds, from high to low, and the panels of them."""

    def __init__(self, y_true: Any, scores: Any, positive: Any) -> None:
        self.truth, self.scores = checked_scores(y_true, scores, positive)
        classes = encoded(y_true, y_true)[0]
        if len(classes) != 2:
            raise ValueError("This view needs labels of two classes. Compare one with the rest.")
        if not np.isfinite(self.scores).all():
            raise ValueError("An infinite score has no place on an axis. Use probabilities.")
        self.style = int(position_of_positive(classes, positive) or 0)
        self.yes, self.no = str(classes[self.style]), str(classes[1 - self.style])
        low = min(0, self.scores.min())
        high = max(1, self.scores.max())
        self.thresholds = low + (high - low) * (np.arange(_STEPS, -1, -1) / _STEPS)
        called = self.scores >= self.thresholds[:, None]
        self.tp, self.fp = (called & self.truth).sum(axis=1), (called & ~self.truth).sum(axis=1)
        self.fn = self.truth.sum() - self.tp
        self.tn = (~self.truth).sum() - self.fp

    def outcome(self, threshold: float, tp: int, fp: int, fn: int) -> str:
        return (
            f"Say {self.yes} from {number(threshold)} up: {tp:,} found, {fn:,} missed, "
            f"{counted(fp, 'false alarm')}."
        )

    def histogram(self, width: float) -> Panel:
        """Return the positives' scores above the axis and the negatives' below it."""
        edges = self.thresholds[::-2]
        up, down = (
            np.histogram(self.scores[own], edges)[0] / own.sum()
            for own in (self.truth, ~self.truth)
        )
        top = np.ceil(10 * max(up.max(), down.max()) + 0.5) / 10
        centers = (edges[1:] + edges[:-1]) / 2
        thickness = 0.9 * (edges[1] - edges[0])
        x = Axis.around(edges, "score", margin=0.02)
        beyond = PerFrame([(t, -2), (t, 2), (x.high, 2), (x.high, -2)] for t in self.thresholds)
        left = (edges[5], 0.85 * top)
        right = (edges[-6], -0.85 * top)
        look: dict[str, Any] = {"halo": True, "bold": True, "size": 13}
        called = Polygons(beyond, color="accent", opacity=0.1, label=f"called {self.yes}")
        called.numbers = {"from the score": PerFrame(self.thresholds)}
        numbers = {
            "score from": edges[:-1],
            "to": edges[1:],
            f"share of true {self.yes}": up,
            f"share of true {self.no}": down,
        }
        marks = [
            called,
            Bars(centers, up, thickness=thickness, color=self.style, numbers=numbers),
            Bars(centers, -down, thickness=thickness, color=1 - self.style),
            Lines(PerFrame([(t, -2), (t, 2)] for t in self.thresholds), color="accent"),
            Text(left, f"true {self.yes}", color=self.style, **look),
            Text(right, f"true {self.no}", color=1 - self.style, **look),
        ]
        ticks = {share: f"{abs(share):.0%}" for share in np.linspace(-top, top, 5)}
        y = Axis(-top, top, "share of the class", ticks=ticks)
        return Panel(x, y, marks, title="Scores", width=width, height=_HEIGHT)

    def precision_recall(self, width: float) -> Panel:
        precision, recall, _ = metrics.precision_recall_curve(self.truth, self.scores)
        steps = np.column_stack([np.r_[0, recall.repeat(2)[:-1]], precision.repeat(2)])
        called = self.tp + self.fp
        here = np.column_stack(
            [self.tp / self.truth.sum(), np.where(called, self.tp / called.clip(1), precision[0])]
        )
        guessing = [(0, self.truth.mean()), (1, self.truth.mean())]
        title = f"Average precision {metrics.average_precision(self.truth, self.scores):.3f}"
        return _curve_panel(
            steps, guessing, here, called > 0, ("recall", "precision"), title, width
        )

    def roc(self, width: float) -> Panel:
        curve = np.column_stack(metrics.roc_curve(self.truth, self.scores)[:2])
        here = np.column_stack([self.fp / (self.fp + self.tn), self.tp / (self.tp + self.fn)])
        title = f"ROC curve: AUC {metrics.roc_auc(self.truth, self.scores):.3f}"
        labels = ("false positive rate", "recall")
        always = np.ones(len(here), dtype=bool)
        return _curve_panel(curve, [(0, 0), (1, 1)], here, always, labels, title, width)


def _curve_panel(
    curve: np.ndarray,
    guessing: Any,
    here: np.ndarray,
    defined: np.ndarray,
    labels: tuple[str, str],
    title: str,
    width: float,
) -> Panel:
    curve = curve[spread(0, len(curve) - 1, min(len(curve), _MOST_CORNERS))]
    look: dict[str, Any] = {"color": "accent", "shape": "diamond", "size": 7, "numbers": True}
    marks = [
        Polygons(np.vstack([curve, [(1, 0), (0, 0)]]), color="muted", opacity=0.12),
        Lines(guessing, color="muted", dashed=True, width=1.5, label="guessing"),
        Lines(curve),
        Points(PerFrame(here), visible=PerFrame(defined), label="threshold", **look),
    ]
    x, y = (Axis(-0.04, 1.04, label, ticks=[0, 0.5, 1]) for label in labels)
    return Panel(x, y, marks, title=title, width=width, height=_HEIGHT)


def _ratio(part: int, whole: int) -> str:
    return f"{part:,} / {whole:,} = {part / whole:.3f}" if whole else "0 / 0, undefined"
