"""One example's way through a small network, and its error's way back."""

from collections.abc import Sequence, Sized
from typing import Any

import numpy as np

from lecturekit.models.network import ACTIVATIONS, backpropagate, forward
from lecturekit.models.softmax import log_softmax, softmax
from lecturekit.scene import Arrows, Axis, Lines, Panel, PerFrame, Points, Scene, Text
from lecturekit.scene.marks import Mark
from lecturekit.views.kit.arithmetic import calculation, dot, products, step_against
from lecturekit.views.words import number, subscripted, vector

_START, _HIDDEN, _OUTPUT, _ERROR, _BACK, _GRADIENT, _UPDATE = _STAGES = range(7)
_COLUMNS = (70, 420, 770)  # the positions of the layers, in pixels like all others here
_LABEL_SIZE = 15
_SHARES = sorted(np.arange(0.16, 0.85, 0.02), key=lambda share: abs(share - 0.24))


def backpropagation_scene(layers: Sequence[Any], x: Sequence[float], y: int, eta: float) -> Scene:
    """Show one update of a network with one tanh layer, on the example x of class number y."""
    layers = [np.array(W, dtype=float) for W in layers]
    X = np.array([x], dtype=float)
    _check(layers, X.shape[1], y)
    W, V = layers
    tanh = ACTIVATIONS["tanh"]
    (_, (h,)), (z,) = forward(layers, X, tanh)
    Y = np.eye(len(V))[[y]]
    gradients = backpropagate(layers, X, Y, tanh)
    inner, outer = (G[:, 0] for G in gradients)  # a bias's input is 1, so its slope is δ itself
    updated = [old - eta * G for old, G in zip(layers, gradients)]
    (_, (new_h,)), (new_z,) = forward(updated, X, tanh)
    p = softmax(z)
    loss = -log_softmax(z)[y]
    new_loss = -log_softmax(new_z)[y]

    def weighted(bias: Any, weights: Any, inputs: Any) -> Any:
        return bias + (weights * inputs).sum(axis=-1, keepdims=True)

    unit = f"tanh({{0}} + {products(1, 2, len(x))}) = {{3}}"
    hidden = calculation(unit, lambda *parts: np.tanh(weighted(*parts)), W[0, 0], W[0, 1:], x)
    score = calculation(f"{{0}} + {products(1, 2, len(h))} = {{3}}", weighted, V[0, 0], V[0, 1:], h)
    chances = calculation("the scores {} into p = {}", softmax, z)
    surprise = calculation("−log {} = {}", lambda p: -np.log(p), p[y])
    errors = calculation("{} − {} = {}", np.subtract, p, Y[0])
    steepness = calculation("1 − {:()}² = {}", tanh.slope, h[0])
    delta = dot([outer @ V[:, 1]], tanh.slope(h)[:1], terms=True)
    step = calculation("{} − {} · {:()} = {}", step_against, W[0, 1], eta, gradients[0][0, 1])
    captions = [
        f"The example x = {vector(x)} belongs to class {y}. The numbers by the lines are weights.",
        f"Forward: each hidden unit weighs the features.\nh₁ = {hidden}.",
        "Forward: each output weighs the hidden units.\n"
        f"The score of class 0 is {score}. Softmax turns {chances}. "
        f"The loss is {surprise}.",
        f"The outputs are compared with the true class.\nTheir errors are δ = p − y = {errors}.",
        "Backward: the errors return along the same weights.\n"
        f"h₁ collects {dot(outer, V[:, 1], terms=True)}. Its slope is {steepness}, "
        f"so δ = {delta}.",
        "Each weight's slope is the δ on its right times the value on its left.\nFrom x₁ to h₁: "
        f"{dot(inner[:1], x[:1], terms=True)}.",
        f"Every weight steps against its slope.\nFrom x₁ to h₁: {step}. "
        f"The loss goes from {number(loss)} to {number(new_loss)}.",
    ]

    nodes = [_column(across, len(values)) for across, values in zip(_COLUMNS, (x, h, p))]
    names = [_names("x", 1, x), _names("h", 1, h), _names("p", 0, p)]
    marks = _links(nodes[:2], names[:2], W, gradients[0], updated[0], _HIDDEN, None)
    marks += _links(nodes[1:], names[1:], V, gradients[1], updated[1], _OUTPUT, _BACK)
    for spots, units, old, new, known in [
        (nodes[0], names[0], x, x, _START),
        (nodes[1], names[1], h, new_h, _HIDDEN),
        (nodes[2], names[2], p, softmax(new_z), _OUTPUT),
    ]:
        values = PerFrame(new if stage == _UPDATE else old for stage in _STAGES)
        texts = PerFrame([number(v) for v in own] for own in values)
        is_known = PerFrame(stage >= known for stage in _STAGES)
        numbers = {"unit": units, "value": values}
        marks += [
            Points(spots, size=28, color="faint"),
            Text(spots, "?", size=16, bold=True, visible=PerFrame(not on for on in is_known)),
            Text(spots, texts, size=16, bold=True, visible=is_known, numbers=numbers),
            Text(spots, units, size=16, offset=(0, 41)),
        ]
    for spots, units, deltas, known in zip(nodes[1:], names[1:], [inner, outer], [_BACK, _ERROR]):
        shown = PerFrame(known <= stage < _UPDATE for stage in _STAGES)
        labels = [f"δ = {number(delta)}" for delta in deltas]
        marks.append(Text(spots, labels, visible=shown, color="bad", bold=True, offset=(0, -42)))
        marks[-1].numbers = {"unit": units, "error δ": deltas}
    titles = ["One example", "Forward", "Forward", "Backward", "Backward", "The slopes", "Updated"]
    height = 130 * max(map(len, nodes)) + 70
    across, up = Axis(0, 840), Axis(20 - height / 2, height / 2 - 20)
    panel = Panel(across, up, marks, title=PerFrame(titles), width=852, height=height, axes=False)
    note = "The biases are updated too, but not drawn."
    colors = {"Forward": "accent", "Backward": "bad", "δ": "bad"}
    return Scene([panel], captions, seconds=2.5, note=note, colors=colors)


def _column(across: float, count: int) -> np.ndarray:
    gap = 160 if count == 2 else 130
    return np.c_[np.full(count, across), gap * ((count - 1) / 2 - np.arange(count))]


def _names(letter: str, first: int, units: Sized) -> list[str]:
    return [subscripted(letter, first + j) for j in range(len(units))]


def _links(
    spots: Sequence[np.ndarray],
    names: Sequence[list[str]],
    W: np.ndarray,
    G: np.ndarray,
    updated: np.ndarray,
    ahead: int,
    back: int | None,
) -> list[Mark]:
    """Return one layer's lines and numbers, with arrows at the stages `ahead` and `back`."""
    ends = np.array([(start, end) for end in spots[1] for start in spots[0]])
    direction = ends[:, 1] - ends[:, 0]
    clearance = 32 * direction / np.linalg.norm(direction, axis=1, keepdims=True)
    lines = ends + np.stack([clearance, -clearance], axis=1)
    numbers = {_GRADIENT: G, _UPDATE: updated}
    values = PerFrame(numbers.get(stage, W)[:, 1:].ravel() for stage in _STAGES)
    texts = PerFrame([number(v) for v in own] for own in values)
    table = {
        "link": [f"{start} to {end}" for end in names[1] for start in names[0]],
        "its": PerFrame("slope" if stage == _GRADIENT else "weight" for stage in _STAGES),
        "value": values,
    }
    colors = PerFrame("bad" if stage == _GRADIENT else "ink" for stage in _STAGES)
    letters = np.max([[len(text) for text in frame] for frame in texts], axis=0)
    return [
        Lines(lines, color="muted", width=1.5, numbers=table),
        Arrows(lines, color="accent", visible=PerFrame(stage == ahead for stage in _STAGES)),
        Arrows(lines[:, ::-1], color="bad", visible=PerFrame(stage == back for stage in _STAGES)),
        Text(_label_spots(ends, letters), texts, color=colors, size=_LABEL_SIZE, halo=True),
    ]


def _label_spots(ends: np.ndarray, letters: np.ndarray) -> np.ndarray:
    """Return a spot beside each line for so many letters, clear of other lines and labels.

    It is the first with room enough among `_SHARES` of the way along, or else the roomiest.
    """
    starts = ends[:, 0]
    directions = ends[:, 1] - ends[:, 0]
    normals = directions[:, ::-1] * (-1, 1) / np.linalg.norm(directions, axis=1, keepdims=True)
    # Half of each label's width and height. Most get the same, so a slider does not move them.
    halves = _LABEL_SIZE / 2 * np.c_[0.62 * letters.clip(6), np.ones(len(ends))]
    deltas = ends.reshape(-1, 2) - (0, 42)  # A unit's δ is written below it.
    taken = deltas
    sizes = np.tile((45, 7), (len(deltas), 1))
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
