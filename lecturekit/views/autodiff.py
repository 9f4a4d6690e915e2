"""A computation as a graph: values flow forward through it, and slopes flow back."""

import re
from collections.abc import Callable, Mapping

import numpy as np

from lecturekit.models.autodiff import Tensor
from lecturekit.scene import Arrows, Axis, Panel, PerFrame, Polygons, Scene, Text
from lecturekit.views.kit.arithmetic import calculation
from lecturekit.views.kit.charts import boxes
from lecturekit.views.words import number

Computation = Callable[..., Mapping[str, Tensor]]
_Edge = tuple[int, int, float]  # from a node, to a node, and the local slope
_Frame = tuple[int, dict[int, float], int, int]
_NUDGE = 0.001
_DIGITS = 3
_WIDTH = 0.74
_HEIGHT = 0.62


def computation_scene(compute: Computation, nudged: str, **inputs: float) -> Scene:
    """Step through a computation on single numbers, forward and back, and then nudge an input.

    `compute` takes the inputs as tensors. It returns each step's result in order, under a formula
    such as "z = m + b".
    """
    if nudged not in inputs:
        raise ValueError(f"{nudged!r} is not an input. Nudge one of {', '.join(inputs)}.")
    leaves = {name: Tensor(value) for name, value in inputs.items()}
    labels, nodes = zip(*(leaves | dict(compute(**leaves))).items())
    names = [label.partition(" = ")[0] for label in labels]
    last = len(nodes) - 1
    if any(node.data.size != 1 for node in nodes):
        raise ValueError("The picture has room for single numbers. Give no arrays.")
    nodes[last].backward()
    values = [round(node.data.item(), 12) for node in nodes]
    edges = [
        (i, j, slope)
        for j, node in enumerate(nodes)
        for i, slope in _local_slopes(node, nodes).items()
    ]

    def slopes_of(j: int) -> dict[str, float]:
        return {names[i]: slope for i, to, slope in edges if to == j}

    # A frame has the number of known values, the slopes so far, and the node and edge in play.
    frames = [(len(inputs), dict[int, float](), -1, -1)]
    captions = ["The inputs are known. Their values now flow forward."]
    for j in range(len(inputs), len(nodes)):
        worked = _filled_in(labels[j], dict(zip(names, values)), values[j], slopes_of(j))
        frames.append((j + 1, {}, j, -1))
        captions.append(f"Forward: {labels[j]} = {worked}.")
    slopes = {last: 1.0}
    frames.append((len(nodes), slopes, last, -1))
    captions.append(
        f"Backward: the arrows turn around. The slope of {names[last]} along itself is 1."
    )
    for edge, (i, j, local) in reversed(list(enumerate(edges))):
        reason = _passed_back(names[j], slopes.get(i), slopes.get(j, 0), local)
        slopes = slopes | {i: round(slopes.get(i, 0) + slopes.get(j, 0) * local, 12)}
        frames.append((len(nodes), slopes, i, edge))
        captions.append(
            f"{names[j]} passes its slope back to {names[i]}.\nSlope along {names[i]} = {reason}."
        )
    moved = {name: Tensor(value) for name, value in inputs.items()}
    moved[nudged] = Tensor(inputs[nudged] + _NUDGE)
    change = list(compute(**moved).values())[-1].data.item() - nodes[last].data.item()
    slope = round(leaves[nudged].grad.item(), 12)
    frames.append((len(nodes), slopes, names.index(nudged), -1))
    rate = "by {}. That is {} for each unit"
    measured = calculation(rate, lambda change: change / _NUDGE, change, digits=[6, _DIGITS])
    captions.append(
        f"A check: adding {_NUDGE} to {nudged} changes {names[last]} {measured}, "
        f"and the slope is {number(slope, _DIGITS)}."
    )
    colors = {"Forward": "accent", "Backward": "bad", "Slope along": "bad", "slope along": "bad"}
    return Scene([_graph(labels, values, edges, frames)], captions, seconds=1.5, colors=colors)


def _local_slopes(node: Tensor, named: tuple[Tensor, ...]) -> dict[int, float]:
    """Return the node's slope along the nearest named nodes, through any without a name."""
    slopes: dict[int, float] = {}
    for source, rule in node.inputs:
        local = rule(np.ones(node.data.shape)).item()
        further = {named.index(source): 1.0} if source in named else _local_slopes(source, named)
        for i, slope in further.items():
            slopes[i] = slopes.get(i, 0) + local * slope
    return slopes


def _filled_in(
    label: str, values: Mapping[str, float], result: float, slopes: Mapping[str, float]
) -> str:
    """Return a step's formula with the values in place of their names, and its result."""
    formula = label.partition(" = ")[2].replace("{", "{{").replace("}", "}}")
    names = list(values)

    def field_of(word: re.Match[str]) -> str:
        if word[0] not in values:
            return word[0]
        is_enclosed = formula[: word.start()].endswith("(") and formula[word.end() :][:1] == ")"
        return f"{{{names.index(word[0])}:{'' if is_enclosed else '()'}}}"

    def near(*printed: np.ndarray) -> np.ndarray:
        """The formula is only a text. Its slopes tell what rounding an operand does to it."""
        shifts = [slopes.get(name, 0) * (own - values[name]) for name, own in zip(names, printed)]
        return result + np.sum(shifts, axis=0)

    template = re.sub(r"[^\W²³]+", field_of, formula) + f" = {{{len(names)}}}"
    return calculation(template, near, *values.values(), digits=_DIGITS)


def _passed_back(user: str, so_far: float | None, above: float, local: float) -> str:
    """Return the chain rule along one edge, in words and then in numbers."""
    rule = f"slope along {user} · local slope"
    if so_far is None:
        worked = calculation("{:()} · {:()} ≈ {}", np.multiply, above, local, digits=_DIGITS)
        return f"{rule} = {worked}"
    operands = so_far, above, local
    worked = calculation(
        "{} + {:()} · {:()} ≈ {}", lambda a, b, c: a + b * c, *operands, digits=_DIGITS
    )
    return f"slope so far + {rule} = {worked}"


def _graph(
    labels: tuple[str, ...], values: list[float], edges: list[_Edge], frames: list[_Frame]
) -> Panel:
    depths = np.zeros(len(labels))
    for i, j, _ in edges:
        depths[j] = max(depths[j], depths[i] + 1)
    for i in reversed(range(len(labels))):  # A node stands just before its first use.
        depths[i] = min((depths[j] - 1 for one, j, _ in edges if one == i), default=depths[i])
    # In each column the first step lies lowest, and inputs stand above the steps.
    steps = sorted({j for _, j, _ in edges})
    upward = steps + [i for i in reversed(range(len(labels))) if i not in steps]
    rows = [-np.sum(depths[upward[: upward.index(i)]] == depths[i]) for i in range(len(labels))]
    places = np.c_[1.2 * depths, rows]
    reach = (_WIDTH / 2, 0)
    paths = np.array([[places[i] + reach, places[j] - reach] for i, j, _ in edges])
    known, slopes, in_play, edge_in_play = zip(*frames)
    nodes = range(len(labels))
    shown = [[number(values[i], _DIGITS) if i < n else "?" for i in nodes] for n in known]
    back = [
        [f"slope {number(own[i], _DIGITS)}" if i in own else "" for i in nodes] for own in slopes
    ]
    # The edges are walked from the last to the first, and each keeps its local slope on show.
    reached = np.minimum.accumulate([edge if edge >= 0 else len(edges) for edge in edge_in_play])
    locals_ = [
        [number(local, _DIGITS) if k >= first else "" for k, (_, _, local) in enumerate(edges)]
        for first in reached
    ]
    is_backward = PerFrame(bool(own) for own in slopes)
    is_forward = PerFrame(not own for own in slopes)
    feeding = PerFrame(["accent" if j == box else "muted" for _, j, _ in edges] for box in in_play)
    returning = PerFrame(
        ["bad" if k == edge else "muted" for k in range(len(edges))] for edge in edge_in_play
    )
    value_table = {
        "node": PerFrame(labels[:n] for n in known),
        "value": PerFrame(values[:n] for n in known),
    }
    slope_table = {
        "along": PerFrame([labels[i] for i in own] for own in slopes),
        "slope so far": PerFrame(list(own.values()) for own in slopes),
    }
    cells = boxes(places, _WIDTH, _HEIGHT)
    marks = [
        Polygons(
            cells,
            color=PerFrame("bad" if own else "accent" for own in slopes),
            opacity=PerFrame([0.3 if i == j else 0.08 for i in nodes] for j in in_play),
        ),
        Arrows(list(paths), color=feeding, width=2, visible=is_forward),
        Arrows(list(paths[:, ::-1]), color=returning, width=2, visible=is_backward),
        Text(places, list(labels), size=13, offset=(0, 20), color="muted"),
        Text(places, PerFrame(shown), size=16, bold=True, numbers=value_table),
        Text(places, PerFrame(back), size=13, offset=(0, -20), color="bad", numbers=slope_table),
        Text(
            paths.mean(axis=1), PerFrame(locals_), size=12, offset=(0, 13), color="bad", halo=True
        ),
    ]
    x = Axis(-0.42, places[:, 0].max() + 0.42)
    y = Axis(max(rows) + 0.42, min(rows) - 0.42)
    return Panel(x, y, marks, width=880, height=20 + 115 * (y.low - y.high), axes=False)
