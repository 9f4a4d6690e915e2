"""A sigmoid over one feature: how each point pulls on it, and under that, each point's loss."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lecturekit.models.logistic import cross_entropy, sigmoid
from lecturekit.models.matrices import with_bias
from lecturekit.scene import Arrows, Axis, Lines, Panel, Points, PointSet, Text
from lecturekit.scene.marks import Mark
from lecturekit.views._losses import from_scores
from lecturekit.views._parts.common import along, graphs, paired, stems
from lecturekit.views.kit.frames import moving
from lecturekit.views.kit.plane import weight_table
from lecturekit.views.words import number, probability

_WIDTH = 540
_MOST_STEMS = 150
_HIGHEST_LOSS = 3
_DIVIDE = -0.29  # On the axis of p, the losses have the room below this.
_NO_LOSS = -1.45
_HEIGHT_PER_LOSS = 0.26
_BALANCED = 0.1  # the share of all pulling that is left over, once pulls are said to cancel


class Pulls:
    """The sigmoid of each frame's weights (w₀, w₁), and what it gives the points that are drawn."""

    def __init__(self, weights: np.ndarray, data: PointSet) -> None:
        self.weights = weights
        self.data = data
        self.rows = data.drawn_rows[:: len(data.drawn_rows) // _MOST_STEMS + 1]
        self.x = data.X[self.rows, 0]
        self.y = data.codes[self.rows]
        self.styles = np.array(data.styles)[self.y]
        scores = weights[:, :1] + weights[:, 1:] * self.x
        self.p = sigmoid(scores)
        self.losses = cross_entropy(scores, self.y)
        self.mean_losses = from_scores(
            lambda z: cross_entropy(z, data.codes).mean(axis=1), weights, with_bias(data.X)
        )
        self.costliest = self.losses.argmax(axis=1)
        self.losses_differ = moving(self.losses.max(axis=1) > self.losses.min(axis=1))

    def panel(self) -> Panel:
        """Return the curve above the losses. As one panel, no screen can part them."""
        x = self.data.x_axis
        ticks = {1: "p = 1", 0.5: "0.5", 0: "0"}
        ticks |= {float(_height_of(loss)): str(loss) for loss in range(_HIGHEST_LOSS)}
        ticks[float(_height_of(_HIGHEST_LOSS))] = f"loss {_HIGHEST_LOSS}"
        y = Axis(_NO_LOSS - 0.05, 1.24, ticks=ticks)
        marks = [*self._loss_marks(), *self._curve_marks()]
        formulas = moving(formula(w, self.data.class_names[1]) for w in self.weights.tolist())
        return Panel(x, y, marks, title=formulas, width=_WIDTH, height=470, grid=False)

    def moves_in_words(self) -> list[str]:
        """Return what happened to the curve on the way to each frame."""
        pulls = self.y - self.p
        terms = pulls[..., None] * with_bias((self.x - self.x.mean())[:, None])
        cancel = (np.abs(terms.sum(axis=1)) < _BALANCED * np.abs(terms).sum(axis=1)).all(axis=1)
        moves = ["Each point pulls the curve toward its label, as hard as its stem is long."]
        for change, is_balanced in zip(np.diff(np.abs(self.weights[:, 1])), cancel[1:]):
            if is_balanced:
                moves.append("The pulls now nearly cancel.")
            elif change == 0:
                moves.append("The curve is as steep as before.")
            else:
                shape = "steeper" if change > 0 else "flatter"
                moves.append(f"The curve gave way to the pulls a little, and got {shape}.")
        return moves

    def _curve_marks(self) -> list[Mark]:
        """Return the curve, with a stem from it to each point."""
        data = self.data
        middle = (data.x_axis.low + data.x_axis.high) / 2
        first, second = data.class_names
        return [
            stems(self.x, self.y, self.p, color=self.styles, width=1.2, opacity=0.45),
            *self._first_curve(),
            sigmoid_curves(self.weights, data),
            self._midpoint(),
            *self._strongest_pull(),
            Text((middle, 1.15), f"each {second} pulls the curve up to 1", color=data.styles[1]),
            Text((middle, -0.15), f"each {first} pulls it down to 0", color=data.styles[0]),
            *(replace(mark, label_at="nowhere") for mark in data.marks()),
        ]

    def _loss_marks(self) -> list[Mark]:
        """Return each point's loss as a stem, and their mean as a level."""
        x = self.data.x_axis
        ends = along(x, 2)
        heights = _height_of(self.losses)
        heads = moving(paired(self.x, heights))
        table = {"point": self.rows, x.label: self.x, "cross-entropy": moving(self.losses)}
        too_high = moving(np.where(self.losses > _HIGHEST_LOSS, "▲", "").tolist())
        means = _height_of(self.mean_losses)
        level = graphs(ends, np.c_[means, means], color="accent", width=1.5)
        level.numbers = {"mean cross-entropy": moving(self.mean_losses)}
        whose = "Each point's loss"
        if len(self.rows) < len(self.data):
            whose = f"Losses of {len(self.rows)} points"
        return [
            Lines(np.c_[ends, [_DIVIDE, _DIVIDE]], color="faint"),
            Text((ends.mean(), _DIVIDE - 0.12), f"{whose}, −log P(true class)", bold=True),
            stems(self.x, np.full(len(self.x), _NO_LOSS), heights, color=self.styles, width=1),
            Points(heads, color=self.styles, shape=self.styles, size=3, numbers=table),
            Text(heads, too_high, offset=(0, 8)),
            level,
            Text(
                moving((x.high, mean) for mean in means),
                moving(f"mean {number(mean, 3)}" for mean in self.mean_losses.tolist()),
                color="accent",
                align="right",
                offset=(-4, 12),
                bold=True,
                halo=True,
            ),
            self._highest_loss(heights),
        ]

    def _first_curve(self) -> list[Mark]:
        if len(self.weights) == 1:
            return []
        xs = along(self.data.x_axis, 90)
        heights = sigmoid(self.weights[0, 0] + self.weights[0, 1] * xs)
        ghost = Lines(np.c_[xs, heights], color="muted", width=1.5, dashed=True, label="start")
        ghost.label_at = "above"
        return [ghost]

    def _midpoint(self) -> Points:
        x = self.data.x_axis
        places = crossings(self.weights, 0)
        in_sight = moving((x.low < places) & (places < x.high))
        spots = moving((place, 0.5) for place in places.clip(x.low, x.high))
        words = moving(f"midpoint {number(place, 1)}" for place in places.tolist())
        room = 0.18 * (x.high - x.low)
        beside = moving((place, 0.39) for place in (places + room).clip(x.low, x.high - room))
        return Points(spots, size=4.5, visible=in_sight, label=words, label_at=beside)

    def _strongest_pull(self) -> list[Mark]:
        tips = self.p + 0.9 * (self.y - self.p)  # short of the marker, which would hide the head
        arrows = moving(
            [(self.x[i], p[i]), (self.x[i], tip[i])]
            for i, p, tip in zip(self.costliest, self.p, tips)
        )
        spots = moving((self.x[i], self.y[i]) for i in self.costliest)
        colors = moving(self.styles[self.costliest])
        look = {"visible": self.losses_differ, "glide": False}
        return [
            Arrows(arrows, color=colors, width=3, **look),
            Points(spots, hollow=True, size=10, color="bad", **look),
        ]

    def _highest_loss(self, heights: np.ndarray) -> Points:
        tops = moving((self.x[i], own[i]) for i, own in zip(self.costliest, heights))
        words = moving(
            f"costliest: p = {probability(p[i])}, loss {number(round(losses[i], 3))}"
            for i, p, losses in zip(self.costliest, self.p, self.losses)
        )
        look = {"color": "bad", "visible": self.losses_differ, "glide": False}
        return Points(tops, hollow=True, size=7, label=words, label_at="above", **look)


def sigmoid_curves(weights: np.ndarray, data: PointSet) -> Lines:
    xs = along(data.x_axis, 90)
    heights = sigmoid(weights[:, :1] + weights[:, 1:] * xs)
    return graphs(xs, heights, width=3, numbers=weight_table(weights))


def crossings(weights: np.ndarray, scores: np.ndarray | float) -> np.ndarray:
    """Return the x at which each frame's w₀ + w₁ x has its score. A flat curve's is infinite."""
    rises = scores - weights[:, 0]
    slopes = weights[:, 1]
    return np.divide(rises, slopes, out=np.full(len(rises), np.inf), where=slopes != 0)


def formula(w: Sequence[float], name: str) -> str:
    """Return "p = P(male) = σ(−34 + 0.2 x)"."""
    sign = "−" if w[1] < 0 else "+"
    return f"p = P({name}) = σ({number(w[0])} {sign} {number(abs(w[1]), 3)} x)"


def _height_of(losses: np.ndarray | float) -> np.ndarray:
    return _NO_LOSS + _HEIGHT_PER_LOSS * np.minimum(losses, _HIGHEST_LOSS)
