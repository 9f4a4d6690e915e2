"""A decision tree: the search for a question, the growth of the tree, and its depth."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.base import clone

from lecturekit.models.tree import IMPURITIES, DecisionTree, Node, scan
from lecturekit.scene import Axis, Lines, Panel, PerFrame, Points, PointSet, Polygons, Scene
from lecturekit.scene.marks import Mark
from lecturekit.views import kit
from lecturekit.views._parts.common import accuracy_curves, prompt_scene, spread
from lecturekit.views._parts.growing_tree import Stage, diagram, node_boxes, question
from lecturekit.views.kit.arithmetic import calculations
from lecturekit.views.kit.charts import SIDE_WIDTH
from lecturekit.views.kit.plane import TINT
from lecturekit.views.words import counted, listed, number

_SINGLE_SPLITS, _LATER_FRAMES = 30, 6
_MOST_THRESHOLDS = 30  # shown for each feature
_IMPURITY_NAMES = {"gini": "Gini impurity", "entropy": "entropy"}


def tree_scene(model: DecisionTree, data: PointSet) -> Scene:
    """Fit a copy of the tree, and replay its splits: the regions beside the questions."""
    tree = clone(model).fit(data.X, data.y)
    splits = sum(node.feature is not None for node in tree.nodes_)
    counts = list(range(min(splits, _SINGLE_SPLITS) + 1))
    if splits > _SINGLE_SPLITS:
        counts = sorted({*counts, *np.geomspace(counts[-1], splits, _LATER_FRAMES + 1).round()})
    stages = [Stage(tree, int(count)) for count in counts]
    captions = _growth_captions(stages, data)
    captions[-1] += f" {_why_it_stopped(tree)}"
    regions = _regions_panel(stages, data, newest=True, width=430, height=390)
    panels = [regions, diagram(stages, data)]
    note = f"{len(counts) - 1} of the {splits:,} splits are shown." if len(counts) <= splits else ""
    return Scene(panels, captions, start=min(splits, 1), note=note, seconds=1.2)


def split_scene(model: DecisionTree, data: PointSet) -> Scene:
    """Try the thresholds for the tree's first question, one feature after the other."""
    if len(np.unique(data.y)) < 2:
        return prompt_scene(data)
    tree = clone(model).set_params(max_depth=1).fit(data.X, data.y)
    root = tree.nodes_[0]
    impurity = IMPURITIES[tree.criterion]
    if root.feature is None:
        return prompt_scene(data, "All points coincide, so there is nothing to ask.")
    Y = data.y[:, None] == tree.classes_
    curves = [np.column_stack(scan(x, Y, impurity)) for x in data.X.T]
    tries = [(f, i) for f, curve in enumerate(curves) for i in _some_of(curve[:, 1])]
    total = sum(map(len, curves))
    shown = len(tries)
    tries.append((root.feature, int(np.searchsorted(curves[root.feature][:, 0], root.threshold))))

    asked = [(feature, curves[feature][i, 0]) for feature, i in tries]
    yes = np.array([Y[data.X[:, feature] <= threshold].sum(axis=0) for feature, threshold in asked])
    captions = [
        f"{question(feature, threshold, data)}\n{arithmetic}"
        for (feature, threshold), arithmetic in zip(
            asked, _arithmetic(tree, yes, root.counts - yes)
        )
    ]
    box = node_boxes(tree, data)[0]
    cuts = [_cut(box, feature, threshold) for feature, threshold in asked]
    captions[-1] = f"The best of {total:,}: {captions[-1]}"
    line = Lines(PerFrame(cuts), color="accent", width=2.5, glide=False, label="threshold")
    panels = [kit.data_panel(data, over=line, width=400)]

    pure_mix = float(impurity(np.ones(len(tree.classes_))))
    up = Axis(-0.04 * pure_mix, 1.1 * pure_mix, f"{_IMPURITY_NAMES[tree.criterion]} that remains")
    for feature, (curve, axis) in enumerate(zip(curves, [data.x_axis, data.y_axis])):
        reached = [0]
        for f, i in tries[:-1]:
            reached.append(i + 1 if f == feature else reached[-1])
        before = [(x, impurity(root.counts)) for x in (axis.low, axis.high)]
        tried = PerFrame(curve[i] if f == feature else [] for f, i in tries)
        marks = [
            Lines(before, color="muted", dashed=True, width=1.5, label="no split"),
            Lines(curve, upto=PerFrame([*reached[1:], len(curve)]), glide=False),
            Points(tried, color="accent", size=6, glide=False, numbers=True),
        ]
        marks[0].numbers = {_IMPURITY_NAMES[tree.criterion]: impurity(root.counts)}
        panels.append(Panel(axis, up, marks, width=480 / len(curves)))
    note = f"{shown} of the {total:,} thresholds get a frame." if shown < total else ""
    return Scene(panels, captions, note=note, seconds=0.3)


def depth_scene(
    model: DecisionTree, data: PointSet, X_valid: Any, y_valid: Any, depths: Sequence[int]
) -> Scene:
    """Fit a copy of the tree at each depth limit, and score it on the validation data too."""
    if len(depths) == 0:
        raise ValueError("depths is empty. Give at least one depth limit.")
    X_valid = np.asarray(X_valid)
    trees = [clone(model).set_params(max_depth=depth).fit(data.X, data.y) for depth in depths]
    stages = [Stage(tree, len(tree.nodes_) // 2) for tree in trees]
    scores = np.array([[t.score(data.X, data.y), t.score(X_valid, y_valid)] for t in trees])
    marks = accuracy_curves(depths, *scores.T)
    ticks = depths[:: len(depths) // 12 + 1]
    across = Axis(min(depths) - 0.5, max(depths) + 0.5, "depth limit", ticks=ticks)
    up = Axis(min(0.6, scores.min() - 0.05), 1.04, "accuracy")
    captions = [
        f"Depth limit {depth}: {counted(len(stage.leaves), 'leaf', 'leaves')}. Accuracy "
        f"{training:.3f} on the training points, and {validation:.3f} on the validation points."
        for depth, stage, (training, validation) in zip(depths, stages, scores)
    ]
    panels = [_regions_panel(stages, data), Panel(across, up, marks, width=SIDE_WIDTH)]
    return Scene(panels, captions, seconds=0.9)


def _regions_panel(stages: list[Stage], data: PointSet, newest: bool = False, **size: Any) -> Panel:
    """Return each stage's leaves as tinted boxes, and its questions as the cuts between them."""
    placed = {tree: node_boxes(tree, data) for tree in {stage.tree for stage in stages}}
    every_cut = {tree: _cuts(tree, boxes) for tree, boxes in placed.items()}
    cuts, regions = [], []
    for stage in stages:
        nodes = stage.tree.nodes_
        box = placed[stage.tree]
        cuts.append(every_cut[stage.tree][: len(stage.splits)])
        winners = stage.tree.classes_[[nodes[i].winner for i in stage.leaves]]
        corners = box[stage.leaves][:, [[0, 0], [1, 0], [1, 1], [0, 1]], [0, 1]]
        regions.append([corners[winners == c] for c in data.classes])
    marks: list[Mark] = [
        Polygons(PerFrame(shapes), color=style, opacity=TINT, glide=False)
        for shapes, style in zip(zip(*regions), data.styles)
    ]
    marks.append(Lines(PerFrame(cuts), color="muted", width=1.2, glide=False))
    last = PerFrame(list(frame[-1:]) for frame in cuts)
    over = []
    if newest:  # The cut comes first, and then the boxes that it makes.
        look: dict[str, Any] = {"color": "accent", "width": 3, "label": "newest split"}
        over.append(Lines(last, glide=False, during=(0, 0.4), **look))
        for mark in marks:
            mark.during = (0.5, 1)
    return kit.data_panel(
        data, marks, over, probe=lambda frame, *spot: _route(stages[frame], data, spot), **size
    )


def _cuts(tree: DecisionTree, boxes: np.ndarray) -> np.ndarray:
    """Return the line of each of a tree's questions, given the box of each node."""
    lines = [
        _cut(box, node.feature, node.threshold)
        for box, node in zip(boxes, tree.nodes_)
        if node.feature is not None
    ]
    return np.reshape(lines, (-1, 2, 2))


def _cut(box: np.ndarray, feature: Any, threshold: float) -> np.ndarray:
    """Return the two ends of a threshold's line across a box."""
    ends = box.copy()
    ends[:, feature] = threshold
    return ends


def _some_of(remaining: np.ndarray) -> list[int]:
    """Return evenly spread positions in a scan, with the best among them."""
    if len(remaining) == 0:
        return []
    even = spread(0, len(remaining) - 1, _MOST_THRESHOLDS)
    return sorted({*even.tolist(), int(remaining.argmin())})


def _arithmetic(tree: DecisionTree, yes: np.ndarray, no: np.ndarray) -> list[str]:
    """Return what each split does to the impurity, given a row of class counts for each side."""
    impurity = IMPURITIES[tree.criterion]
    yes_sizes = yes.sum(axis=1)
    no_sizes = no.sum(axis=1)
    remaining = calculations(
        "{0}/{2} · {3} + {1}/{2} · {4} = {5}",
        lambda a, b, total, left, right: (a * left + b * right) / total,
        *(yes_sizes, no_sizes, yes_sizes + no_sizes, impurity(yes), impurity(no)),
        digits=3,
    )
    return [
        f"Yes for {a:,}, and no for {b:,}. The {_IMPURITY_NAMES[tree.criterion]} goes from "
        f"{number(before, 3)} to {after}."
        for a, b, before, after in zip(yes_sizes, no_sizes, impurity(yes + no).tolist(), remaining)
    ]


def _growth_captions(stages: list[Stage], data: PointSet) -> list[str]:
    """Return a caption for each stage of one tree. Only the first stage has no split."""
    tree = stages[0].tree
    nodes = tree.nodes_
    counts = np.array([node.counts for node in nodes])
    right = counts.max(axis=1)
    results = [f"Now {right[stage.leaves].sum():,} of {len(data):,} are right." for stage in stages]
    newest = [nodes[stage.splits[-1]] for stage in stages[1:]]
    yes = counts[[node.yes for node in newest]]
    no = counts[[node.no for node in newest]]
    captions = [f"With no question, every answer is {tree.classes_[nodes[0].winner]}. {results[0]}"]
    sums = _arithmetic(tree, yes, no)
    for stage, node, result, arithmetic in zip(stages[1:], newest, results[1:], sums):
        asked = question(node.feature, node.threshold, data)
        captions.append(f"Split {len(stage.splits):,}: {asked} {result}\n{arithmetic}")
    return captions


def _why_it_stopped(tree: DecisionTree) -> str:
    def is_mixed_leaf(node: Node) -> bool:
        return node.feature is None and int(np.count_nonzero(node.counts)) > 1

    depths = [node.depth for node in tree.nodes_ if is_mixed_leaf(node)]
    if not depths:
        return "Done: every leaf holds a single class."
    if tree.max_depth in depths:
        return f"Stopped at the depth limit of {tree.max_depth}."
    return "Done: no question can separate points that coincide."


def _route(stage: Stage, data: PointSet, spot: tuple[float, ...]) -> str:
    """Return the questions that a spot is asked, and the leaf that it ends in."""
    nodes = stage.tree.nodes_
    splits = set(stage.splits)
    position = 0
    answers = []
    while position in splits:
        node = nodes[position]
        assert node.feature is not None
        yes = spot[node.feature] <= node.threshold
        answers.append(f"{question(node.feature, node.threshold, data)} {'Yes' if yes else 'No'}.")
        position = node.yes if yes else node.no
    if len(answers) > 6:
        answers[3:-2] = [f"({len(answers) - 5} more questions.)"]
    leaf = nodes[position]
    classes = stage.tree.classes_
    held = listed(f"{count:,} × {c}" for count, c in zip(leaf.counts, classes) if count)
    return " ".join([*answers, f"The leaf holds {held}, so the answer is {classes[leaf.winner]}."])
