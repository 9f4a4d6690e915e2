"""One example's way through a small network, and its error's way back."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from lecturekit.models.network import ACTIVATIONS, backpropagate, forward
from lecturekit.models.softmax import log_softmax, softmax
from lecturekit.scene import Arrows, Axis, Lines, Panel, PerFrame, Points, Scene, Text
from lecturekit.scene.marks import Mark
from lecturekit.views.words import factor, number, products, subscripted, vector

_START, _HIDDEN, _OUTPUT, _ERROR, _BACK, _GRADIENT, _UPDATE = _STAGES = range(7)
_COLUMNS = (70, 420, 770)  # the positions of the layers, in pixels like all others here
_LABEL_SIZE = 15
_SHARES = sorted(np.arange(0.16, 0.85, 0.02), key=lambda share: abs(share - 0.24))


def backpropagation_scene(layers: Sequence[Any], x: Sequence[float], y: int, eta: float) -> Scene:
    """Show one update of a network with one tanh layer, on the example x of class number y."""
    layers, X = [np.array(W, dtype=float) for W in layers], np.array([x], dtype=float)
    _check(layers, X.shape[1], y)
    (W, V), tanh = layers, ACTIVATIONS["tanh"]
    (_, (h,)), (z,) = forward(layers, X, tanh)
    Y = np.eye(len(V))[[y]]
    gradients = backpropagate(layers, X, Y, tanh)
    inner, outer = (G[:, 0] for G in gradients)  # a bias's input is 1, so its slope is δ itself
    updated = [old - eta * G for old, G in zip(layers, gradients)]
    (_, (new_h,)), (new_z,) = forward(updated, X, tanh)
    p, loss, new_loss = softmax(z), -log_softmax(z)[y], -log_softmax(new_z)[y]

    captions = [
        f"The example x = {vector(x)} belongs to class {y}. The numbers by the lines are weights.",
        f"Forward: h₁ = tanh({number(W[0, 0])} + {products(W[0, 1:], x)}) = {number(h[0])}, "
        "and likewise for each hidden unit.",
        f"Forward: the score of class 0 is {number(V[0, 0])} + {products(V[0, 1:], h)} = "
        f"{number(z[0])}. Softmax turns the scores {vector(z)} into p = {vector(p)}. "
        f"The loss is −log {number(p[y])} = {number(loss)}.",
        f"The output errors are δ = p − y = {vector(p)} − {vector(Y[0])} = {vector(outer)}.",
        f"Backward: h₁ collects {products(outer, V[:, 1])} = {number(outer @ V[:, 1])}. Times its "
        f"slope 1 − {factor(h[0])}² = {number(tanh.slope(h)[0])}, that is δ = {number(inner[0])}.",
        "Each weight's slope is the δ on its right times the value on its left. From x₁ to h₁: "
        f"{products(inner[:1], x)} = {number(gradients[0][0, 1])}.",
        f"Every weight steps against its slope. From x₁ to h₁: {number(W[0, 1])} − {number(eta)} · "
        f"{factor(gradients[0][0, 1])} = {number(updated[0][0, 1])}. "
        f"The loss goes from {number(loss)} to {number(new_loss)}.",
    ]

    nodes = [_column(across, len(values)) for across, values in zip(_COLUMNS, (x, h, p))]
    marks = _links(nodes[0], nodes[1], W, gradients[0], updated[0], _HIDDEN, None)
    marks += _links(nodes[1], nodes[2], V, gradients[1], updated[1], _OUTPUT, _BACK)
    for spots, letter, first, old, new, known in [
        (nodes[0], "x", 1, x, x, _START),
        (nodes[1], "h", 1, h, new_h, _HIDDEN),
        (nodes[2], "p", 0, p, softmax(new_z), _OUTPUT),
    ]:
        values = PerFrame(
            [number(v) if stage >= known else "?" for v in (new if stage == _UPDATE else old)]
            for stage in _STAGES
        )
        names = [subscripted(letter, first + j) for j in range(len(spots))]
        marks += [
            Points(spots, size=28, color="faint"),
            Text(spots, values, size=16, bold=True),
            Text(spots, names, size=16, offset=(0, 41)),
        ]
    for spots, errors, known in [(nodes[1], inner, _BACK), (nodes[2], outer, _ERROR)]:
        shown = PerFrame(known <= stage < _UPDATE for stage in _STAGES)
        texts = [f"δ = {number(error)}" for error in errors]
        marks.append(Text(spots, texts, visible=shown, color="bad", bold=True, offset=(0, -42)))
    titles = ["One example", "Forward", "Forward", "Backward", "Backward", "The slopes", "Updated"]
    height = 130 * max(map(len, nodes)) + 70
    across, up = Axis(0, 840), Axis(20 - height / 2, height / 2 - 20)
    panel = Panel(across, up, marks, title=PerFrame(titles), width=852, height=height, axes=False)
    return Scene([panel], captions, seconds=2.5, note="The biases are updated too, but not drawn.")


def _column(across: float, count: int) -> np.ndarray:
    gap = 160 if count == 2 else 130
    return np.c_[np.full(count, across), gap * ((count - 1) / 2 - np.arange(count))]


def _links(
    left: np.ndarray, right: np.ndarray, W: Any, G: Any, updated: Any, ahead: int, back: int | None
) -> list[Mark]:
    """Return one layer's lines and numbers, with arrows at the stages `ahead` and `back`."""
    ends = np.array([(start, end) for end in right for start in left])
    direction = ends[:, 1] - ends[:, 0]
    clearance = 32 * direction / np.linalg.norm(direction, axis=1, keepdims=True)
    lines = ends + np.stack([clearance, -clearance], axis=1)
    numbers = {_GRADIENT: G, _UPDATE: updated}
    texts = PerFrame([number(v) for v in numbers.get(stage, W)[:, 1:].flat] for stage in _STAGES)
    colors = PerFrame("bad" if stage == _GRADIENT else "ink" for stage in _STAGES)
    letters = np.max([[len(text) for text in frame] for frame in texts], axis=0)
    return [
        Lines(lines, color="muted", width=1.5),
        Arrows(lines, color="accent", visible=PerFrame(stage == ahead for stage in _STAGES)),
        Arrows(lines[:, ::-1], color="bad", visible=PerFrame(stage == back for stage in _STAGES)),
        Text(_label_spots(ends, letters), texts, color=colors, size=_LABEL_SIZE, halo=True),
    ]


def _label_spots(ends: np.ndarray, letters: np.ndarray) -> np.ndarray:
    """Return a spot beside each line for so many letters, clear of other lines and labels.

    It is the first with room enough among `_SHARES` of the way along, or else the roomiest.
    """
    starts, directions = ends[:, 0], ends[:, 1] - ends[:, 0]
    normals = directions[:, ::-1] * (-1, 1) / np.linalg.norm(directions, axis=1, keepdims=True)
    # Half of each label's width and height. Most get the same, so a slider does not move them.
    halves = _LABEL_SIZE / 2 * np.c_[0.62 * letters.clip(6), np.ones(len(ends))]
    deltas = ends.reshape(-1, 2) - (0, 42)  # A unit's δ is written below it.
    taken, sizes = deltas, np.tile((45, 7), (len(deltas), 1))
    for i, half in enumerate(halves):
        reach = np.abs(normals) @ half  # of this label, across each line
        aside = (reach[i] + 5) * normals[i]
        on_line = starts[i] + np.outer(_SHARES, directions[i])
        tries = np.stack([on_line + aside, on_line - aside], axis=1).reshape(-1, 1, 2)
        to_lines = np.delete(np.abs(((tries - starts) * normals).sum(axis=2)) - reach, i, axis=1)
        to_labels = (np.abs(tries - taken) - half - sizes).max(axis=2)
        # Where room is short, touching a line does less harm than touching a label.
        room = np.c_[to_lines, 4 * to_labels].min(axis=1, initial=16)
        taken, sizes = np.r_[taken, tries[room.argmax()]], np.r_[sizes, [half]]
    return taken[len(deltas) :]


def _check(layers: Sequence[np.ndarray], n: int, y: int) -> None:
    widths = [n, *map(len, layers)]
    if len(layers) != 2 or any(W.shape[1:] != (width + 1,) for W, width in zip(layers, widths)):
        raise ValueError("Give two layers, each with a row per unit: its bias, then its weights.")
    if max(widths) > 4:
        raise ValueError("The diagram has room for four units in a layer. Use a smaller network.")
    if y not in range(widths[-1]):
        raise ValueError(f"y must be a class number from 0 to {widths[-1] - 1}, not {y!r}.")
