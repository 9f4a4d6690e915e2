"""A partly grown tree: its boxes in the plane, and its diagram."""

from typing import Any

import numpy as np

from lecturekit.models.tree import DecisionTree
from lecturekit.scene import Lines, Panel, PerFrame, Points, PointSet, Polygons, Text
from lecturekit.scene.marks import Mark
from lecturekit.views._parts.common import sheet, styles_of
from lecturekit.views.kit.charts import boxes
from lecturekit.views.words import shortened

_MOST_QUESTIONS = 40  # in the diagram
_ROOMY_QUESTIONS, _ROOMY_LEVELS = 8, 4  # A tree within these has room for all its words.
_WIDTH, _HEIGHT = 450, 390
_LETTER = 6.6  # pixels


class Stage:
    """A fitted tree after its first `count` splits. `splits` and `leaves` are node positions."""

    def __init__(self, tree: DecisionTree, count: int) -> None:
        self.tree = tree
        self.splits = [i for i, node in enumerate(tree.nodes_) if node.feature is not None][:count]
        # Each split appends two nodes, so those that exist so far come first.
        self.leaves = sorted({*range(2 * len(self.splits) + 1)} - {*self.splits})


def node_boxes(tree: DecisionTree, data: PointSet) -> np.ndarray:
    """Return the lower left and the upper right corner of each node's part of the panel."""
    x, y = data.x_axis, data.y_axis
    corners = np.empty((len(tree.nodes_), 2, 2))
    corners[0] = np.sort([(x.low, y.low), (x.high, y.high)], axis=0)
    for box, node in zip(corners, tree.nodes_):
        if node.feature is not None:
            corners[node.yes] = corners[node.no] = box
            low, high = box[:, node.feature]
            cut = min(max(node.threshold, low), high)
            corners[node.yes, 1, node.feature] = corners[node.no, 0, node.feature] = cut
    return corners


def question(feature: Any, threshold: float, data: PointSet) -> str:
    return f"Is {data.names[feature]} ≤ {_threshold(feature, threshold, data)}?"


def _node_table(stages: list[Stage], data: PointSet) -> dict[str, PerFrame]:
    """Return the nodes of each stage of one tree: what they do, and which points they hold."""
    tree = stages[0].tree
    sizes = [len(stage.splits) + len(stage.leaves) for stage in stages]
    answers = np.array([str(tree.classes_[node.winner]) for node in tree.nodes_], dtype=object)
    questions = answers.copy()
    for i, node in enumerate(tree.nodes_):
        if node.feature is not None:
            asked = question(node.feature, node.threshold, data)
            questions[i] = f"{asked} Yes: {node.yes}, no: {node.no}"
    tasks = PerFrame(answers[:size].copy() for size in sizes)
    for own, stage in zip(tasks, stages):
        own[stage.splits] = questions[stage.splits]
    table = {"node": PerFrame(map(np.arange, sizes)), "asks or answers": tasks}
    for name, counts in zip(tree.classes_, np.transpose([node.counts for node in tree.nodes_])):
        table[f"points of {name}"] = PerFrame(counts[:size] for size in sizes)
    return table


def diagram(stages: list[Stage], data: PointSet) -> Panel:
    """Return one growing tree. A leaf shows its class, and if there is room, how many agree."""
    tree = stages[0].tree
    nodes = stages[0].tree.nodes_
    top = Stage(tree, _MOST_QUESTIONS)
    depth = max(nodes[i].depth for i in top.leaves)
    is_roomy = len(top.splits) <= _ROOMY_QUESTIONS and depth <= _ROOMY_LEVELS
    xy = _layout(top)
    letters = min(20, int((1.9 * _WIDTH / len(top.leaves) - 8) / _LETTER)) if is_roomy else 20
    styles = np.array(styles_of(tree.classes_, data))

    branches: list[Mark] = []
    marks: list[Mark] = []
    for i, node in enumerate(nodes[: len(xy)]):
        leaf = PerFrame(i in stage.leaves for stage in stages)
        split = PerFrame(i in stage.splits for stage in stages)
        style = styles[node.winner]
        size = 9 if is_roomy else min(7, 0.36 * _WIDTH / len(top.leaves))
        marks.append(Points(xy[i], color=style, shape=style, size=size, visible=leaf))
        if is_roomy:
            agree = [f"{node.counts.max():,}", f"of {node.counts.sum():,}"]
            marks.append(Text([xy[i] - (0, 22), xy[i] - (0, 36)], agree, size=12, visible=leaf))
        if i in top.splits:
            branches.append(Lines(xy[[node.yes, i, node.no]], color="muted", visible=split))
        if node.feature is not None and i in top.splits and (is_roomy or i == 0):
            name = shortened(data.names[node.feature], letters)
            words = [name, f"≤ {_threshold(node.feature, node.threshold, data)}?"]
            card = boxes(xy[i], _LETTER * max(7, *map(len, words)) + 12, 38)
            marks += [
                Polygons(card, color="faint", visible=split),
                Text([xy[i] + (0, 8), xy[i] - (0, 8)], words, size=12, visible=split),
            ]
        elif node.feature is not None and i not in top.splits:
            marks.append(Text(xy[i] - (0, 8), "…", size=12, color="muted", visible=split))
    if top.splits:
        halfway = (xy[0] + xy[1:3]) / 2 + [(-22, 3), (20, 3)]
        has_split = PerFrame(bool(stage.splits) for stage in stages)
        marks.append(Text(halfway, ["yes", "no"], size=13, halo=True, visible=has_split))
    branches.insert(0, Lines([], numbers=_node_table(stages, data)))
    return sheet(branches + marks, _WIDTH, _HEIGHT)


def _layout(stage: Stage) -> np.ndarray:
    """Return each node's place in pixels: leaves evenly spread, each question above its answers."""
    nodes = stage.tree.nodes_[: len(stage.splits) + len(stage.leaves)]
    order = [0]
    for i in stage.splits:
        at = order.index(i)
        order[at : at + 1] = nodes[i].yes, nodes[i].no
    across = np.zeros(len(nodes))
    across[order] = (np.arange(len(order)) + 0.5) / len(order)
    for i in reversed(stage.splits):
        across[i] = (across[nodes[i].yes] + across[nodes[i].no]) / 2
    depths = np.array([node.depth for node in nodes])
    down = 24 + depths * min(110, (_HEIGHT - 72) / max(depths.max(), 1))
    return np.c_[10 + (_WIDTH - 20) * across, _HEIGHT - down]


def _threshold(feature: Any, value: float, data: PointSet) -> str:
    """Return a threshold with enough digits to find it on its axis, whatever the offset."""
    axis = [data.x_axis, data.y_axis][feature]
    digits = 4 + int(np.log10(max(1, abs(value / (axis.high - axis.low)))))
    return f"{float(f'{value:.{digits}g}'):.12g}".replace("-", "−")
