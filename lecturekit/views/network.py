"""A neural network while it learns: its regions, its hidden units, and what the output sees."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from sklearn.base import clone

from lecturekit.models.logistic import sigmoid
from lecturekit.models.network import ACTIVATIONS, NeuralNetwork, forward
from lecturekit.models.softmax import log_softmax, softmax
from lecturekit.scene import Axis, Lines, Panel, PerFrame, Points, PointSet, Scene, Shading, Text
from lecturekit.scene.geometry import grid, rings_above
from lecturekit.scene.marks import Mark
from lecturekit.views import kit
from lecturekit.views._parts.common import loss_axis, spread
from lecturekit.views.kit.charts import update_axis
from lecturekit.views.kit.plane import (
    SHADE,
    TINT_UNDER_SHADE,
    exact_regions,
    line_ends,
    tinted,
    weight_table,
)
from lecturekit.views.words import counted, number, subscripted, vector

_FRAMES = 50
_NODES = 48  # along each side of the grid on which boundaries are found
_MOST_LINES = 12
_MOST_NAMES = 4
_MOST_MOVING = 400
_SIZE: dict[str, Any] = {"width": 440, "height": 360}
# tanh(z) = 2σ(2z) − 1, which numpy works out in a third of the time on a large grid.
_FOR_GRIDS = ACTIVATIONS | {
    "tanh": ACTIVATIONS["tanh"]._replace(f=lambda z: 2 * sigmoid(2 * z) - 1)
}


def network_scene(model: NeuralNetwork, data: PointSet) -> Scene:
    """Show the regions and the first layer's lines, beside the hidden space, above the loss."""
    model = clone(model)
    recording = kit.record(model.steps(data.X, data.y), _FRAMES)
    # Each layer multiplies by its weights, so a diverging run's scores overflow before they do.
    largest = 1e150 ** (1 / len(model.layer_shapes_))
    start, *later = recording.steps
    recording.steps = [start, *(step for step in later if np.abs(step.w).max() < largest)]
    run = _Training([model.layers_of(w) for w in recording.weights], model.activation, data)
    captions = [
        run.caption(frame, step.number, model.layers_of(step.before)[0])
        for frame, step in enumerate(recording.steps)
    ]
    note = f"η = {number(model.eta_, 3)}, on standardized features. {recording.note}"
    return _scene(run, recording.numbers, model.max_updates_, recording.ended(captions), note)


def layers_scene(history: Sequence[Sequence[Any]], data: PointSet) -> Scene:
    """Show your own run of a tanh network, given its layers at the start and after each update.

    A layer has a row for each unit, bias first. The last has a row for each class.
    """
    if len(history) == 0:
        raise ValueError("history is empty. Give at least the layers at the start.")
    networks = [[np.array(W, dtype=float) for W in layers] for layers in history]
    _check(networks, data)
    updates = spread(0, len(networks) - 1, _FRAMES)
    run = _Training([networks[n] for n in updates], "tanh", data)
    captions = [run.caption(frame, n, networks[n - 1][0]) for frame, n in enumerate(updates)]
    return _scene(run, updates, len(networks) - 1, captions, "")


def _check(networks: list[list[np.ndarray]], data: PointSet) -> None:
    widths = [data.X.shape[1], *map(len, networks[0][:-1]), len(np.unique(data.y))]
    shapes = [(units, inputs + 1) for inputs, units in pairwise(widths)]
    for update, layers in enumerate(networks):
        if [W.shape for W in layers] != shapes:
            raise ValueError(
                f"After {counted(update, 'update')} the layers do not have the shapes {shapes}. "
                "Give each a row per unit: its bias, then its weights."
            )
        if not all(np.abs(W).max() < 1e100 for W in layers):
            raise ValueError(
                f"After {counted(update, 'update')} the weights have overflowed. "
                "Take smaller steps, or show fewer."
            )


def _scene(
    run: "_Training", updates: np.ndarray, limit: int, captions: list[str], note: str
) -> Scene:
    scale = loss_axis(1.5 * np.log(len(run.styles)), "loss")
    across = update_axis(updates[-1], limit)
    curve = kit.progress_panel(updates, run.losses, across, scale, width=440, height=150)
    title = "The data, and the network's regions"
    over = _unit_lines(run)
    main = kit.data_panel(run.data, _regions(run), over, title=title, probe=run.probe, **_SIZE)
    if len(run.networks[0]) > 1 and len(run.networks[0][0]) > _MOST_LINES:
        note += f" Only the first {_MOST_LINES} hidden units' lines are drawn."
    if len(run.data) > _MOST_MOVING:
        note += f" The right panel shows at most {_MOST_MOVING} of the points."
    colors = {subscripted("h", j + 1): "accent" for j in range(_MOST_LINES)}
    panels = [main, _hidden_panel(run), curve]
    return Scene(panels, captions, note=note.strip(), columns=2, seconds=0.16, colors=colors)


class _Training:
    """The network on each frame, and what it makes of the data."""

    def __init__(self, networks: list[list[np.ndarray]], activation: str, data: PointSet) -> None:
        self.networks = networks
        self.activation = activation
        self.data = data
        present, self.codes = np.unique(data.codes, return_inverse=True)
        self.styles = [data.styles[c] for c in present]
        self.names = [data.class_names[c] for c in present]
        self.losses, self.mistakes = [], []
        for frame in range(len(self.networks)):
            Z = self.forward(frame, data.X)[1]
            self.losses.append(-log_softmax(Z)[np.arange(len(Z)), self.codes].mean())
            self.mistakes.append(np.sum(Z.argmax(axis=1) != self.codes))

    def forward(self, frame: int, points: np.ndarray) -> tuple[list[np.ndarray], np.ndarray]:
        X = points[:, : self.data.X.shape[1]]
        return forward(self.networks[frame], X, ACTIVATIONS[self.activation])

    def caption(self, frame: int, update: int, before: np.ndarray) -> str:
        """Describe a frame, given the first layer as it was before this update."""
        state = f"Loss {number(self.losses[frame], 3)}, {counted(self.mistakes[frame], 'mistake')}."
        if update == 0:
            return f"Start: random weights. {state}"
        after = self.networks[frame][0]
        j = np.abs(after - before).sum(axis=1).argmax()
        unit = (
            subscripted("h", j + 1) if len(self.networks[frame]) > 1 else f"class {self.names[j]}"
        )
        change = f"{vector(after[j] - before[j], 3)} to {vector(after[j], 3)}"
        return (
            f"Update {update:,} changes {unit} most. {state}\n"
            f"The weights of {unit} move by {change}."
        )

    def probe(self, frame: int, *spot: float) -> str:
        (x, *hidden), Z = self.forward(frame, np.array([spot]))
        shown = [vector(h[0, :8]) + (" and more" if h.size > 8 else "") for h in hidden]
        stages = [f"x = {vector(x[0])}", *(f"h = {h}" for h in shown), f"scores {vector(Z[0])}"]
        chances = ", ".join(f"P({c}) = {number(p)}" for c, p in zip(self.names, softmax(Z[0])))
        return f"{' → '.join(stages)} → {chances}."


def _regions(run: _Training) -> list[Mark]:
    data = run.data
    activation = _FOR_GRIDS[run.activation]

    def scores_at(spots: np.ndarray) -> list[np.ndarray]:
        X = spots.reshape(-1, 2)[:, : data.X.shape[1]]
        scores = (forward(layers, X, activation)[1] for layers in run.networks)
        return [Z.reshape(*spots.shape[:2], -1) for Z in scores]

    chances = PerFrame(map(softmax, scores_at(grid(data.x_axis, data.y_axis, 32, 24))))
    shading = Shading(chances, color=run.styles, opacity=SHADE)
    shares = np.linspace(-0.015, 1.015, _NODES)  # past the panel, whose edge is no boundary
    nodes = np.array(np.meshgrid(data.x_axis.value_at(shares), data.y_axis.value_at(shares)))
    scores = scores_at(np.dstack(tuple(nodes)))
    if len(run.styles) == 2:
        return [shading, Lines(PerFrame(_outline(Z, 1, nodes) for Z in scores), glide=False)]
    traced = ([_outline(Z, c, nodes) for c in range(len(run.styles))] for Z in scores)
    regions = tinted(traced, run.styles)
    for region in regions:
        region.opacity = TINT_UNDER_SHADE
    return [shading, *regions]


def _outline(Z: np.ndarray, c: int, nodes: np.ndarray) -> list[np.ndarray]:
    """Return the rings around where class c leads, given the scores at the nodes of a grid.

    Scores have no jumps, so a boundary's place between two nodes follows from theirs.
    """
    others = [Z[..., d] for d in range(Z.shape[-1]) if d != c]
    return rings_above(0, Z[..., c] - np.max(others, axis=0, initial=-np.inf), nodes)


def _unit_lines(run: _Training) -> list[Mark]:
    """Return the line on which each unit of the first hidden layer has the score 0."""
    if len(run.networks[0]) == 1:
        return []
    x, y = run.data.x_axis, run.data.y_axis
    units = np.array([layers[0][:_MOST_LINES] for layers in run.networks])
    ends = line_ends(units, run.data)
    look: dict[str, Any] = {"dashed": True, "width": 1.5, "label": "a hidden unit's line"}
    marks: list[Mark] = [Lines(PerFrame(ends), color="accent", **look)]
    names = [subscripted("h", j + 1) for j in range(units.shape[1])]
    marks[0].numbers = {"unit": names, **weight_table(units)}
    if ends.shape[1] > _MOST_NAMES:
        marks[0].label_at = "legend"
        return marks
    marks[0].label_at = "nowhere"
    # A name goes where its line enters the panel. The ends lie 20 panel widths from the middle.
    along = 0.5 + np.linspace(-1, 1, 200)[:, None] / 40
    for name, line in zip(names, ends.swapaxes(0, 1)):
        spots = line[:, :1] + along * (line[:, 1:] - line[:, :1])
        shares = np.stack([x.fraction(spots[..., 0]), y.fraction(spots[..., 1])])
        inside = np.abs(shares - 0.5).max(axis=0) < 0.46
        places = PerFrame(spots[np.arange(len(spots)), inside.argmax(axis=1)])
        shown = PerFrame(inside.any(axis=1))
        marks.append(Text(places, name, visible=shown, color="accent", bold=True, halo=True))
    return marks


def _hidden_panel(run: _Training) -> Panel:
    """Return the points as the output layer gets them, in a view where its boundary is exact."""
    rows = run.data.drawn_rows
    rows = np.random.default_rng(0).permutation(rows)[:_MOST_MOVING]
    passes = [run.forward(frame, run.data.X[rows]) for frame in range(len(run.networks))]
    H, Z = np.array([inputs[-1] for inputs, _ in passes]), np.array([Z for _, Z in passes])
    K = len(run.styles)
    leads = Z[..., 1:] - Z[..., :1]
    letter = "h" if len(run.networks[0]) > 1 else "x"

    def unit_axis(j: int) -> Axis:
        name = subscripted(letter, j + 1)
        fixed = {"tanh": (-1.15, 1.15), "logistic": (-0.08, 1.08)}
        if letter == "x":
            return Axis.around(H[..., j], name)
        top = loss_axis(H[..., j].max(), name).high
        return Axis(*fixed.get(run.activation, (-0.06 * top, top)), name)

    def lead_axis(c: int) -> Axis:
        reach = loss_axis(max(np.abs(leads[..., c - 1]).max(), 3), "").high
        return Axis(-reach, reach, f"score of {run.names[c]} − score of {run.names[0]}")

    if H.shape[2] == 2:
        title = "The same points in hidden space" if letter == "h" else "No hidden layer"
        xy = H
        x = unit_axis(0)
        y = unit_axis(1)
        weights = np.array([layers[-1] for layers in run.networks])
    else:  # Scores are weighted sums of hidden units, so this is a flat shadow of their space.
        title = "Hidden space, seen from one side" if letter == "h" else "No hidden layer"
        xy = np.stack([leads[..., 0], H[..., 0] if K == 2 else leads[..., 1]], axis=-1)
        x = lead_axis(1)
        y = unit_axis(0) if K == 2 else lead_axis(2)
        weights = np.tile(np.diag([0.0, 1, 1])[:K], (len(H), 1, 1))

    marks: list[Mark] = []
    if K == 2:
        marks = exact_regions(weights[:, 1] - weights[:, 0], run.styles, x, y)
        marks[-1].label_at = "nowhere"
    elif weights.shape[1] == K:  # With more classes, this side does not show every score.
        marks = exact_regions(weights, run.styles, x, y)
    styles = np.array(run.styles)[run.codes[rows]]
    points = Points(PerFrame(xy), color=styles, shape=styles, size=4.5, opacity=0.85)
    order = np.argsort(rows)
    points.numbers = {
        "point": rows[order],
        x.label: PerFrame(xy[:, order, 0]),
        y.label: PerFrame(xy[:, order, 1]),
    }
    return Panel(x, y, [*marks, points], title=title, **_SIZE)
