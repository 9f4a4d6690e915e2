"""Nearest neighbors: who votes, and what the number of voters does to the regions."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.base import clone

from lecturekit._arguments import check_count
from lecturekit.models.neighbors import KNearestNeighbors, vote
from lecturekit.scene import Axis, Lines, Panel, PerFrame, Points, PointSet, Scene
from lecturekit.scene.palette import class_in_words
from lecturekit.views import kit
from lecturekit.views._parts.common import accuracy_curves, spread
from lecturekit.views.kit.arithmetic import calculations
from lecturekit.views.kit.charts import SIDE_WIDTH
from lecturekit.views.words import counted, listed, number, vector

_MOST_LINKS = 60  # more lines to neighbors than this are a blur
_TURN = np.linspace(0, 2 * np.pi, 73)
_CIRCLE = np.c_[np.cos(_TURN), np.sin(_TURN)]


def neighbors_scene(model: KNearestNeighbors, data: PointSet) -> Scene:
    """Show the regions, and the neighbors of a query that tours them."""
    poll = _Poll(model, data)
    across, up = (0.5 + 0.22 * _CIRCLE[:-1:2]).T
    if data.X.shape[1] == 1:
        across = np.linspace(0.1, 0.9, len(up))
        up = np.full(len(up), 0.5)
    spots = np.c_[data.x_axis.value_at(across), data.y_axis.value_at(up)]
    distances, rows = poll.ask(spots)
    radii = distances[:, -1]
    winners, votes = poll.votes(rows)
    captions = [poll.describe(*each) for each in zip(spots, radii, winners, votes)]
    return Scene(poll.panels(spots, radii, rows, votes), captions, note=poll.note, seconds=0.4)


def query_scene(model: KNearestNeighbors, data: PointSet, query: Sequence[float]) -> Scene:
    """Show the neighbors of the spot (x, y) as they vote, one on each frame."""
    poll = _Poll(model, data)
    spot = np.array(query, dtype=float)
    (distances,), (rows,) = poll.ask(spot[None])
    counts = spread(1, len(rows), _MOST_LINKS)
    gaps = data.X[rows[counts - 1]] - spot[: data.X.shape[1]]
    root = f"√({' + '.join(['{:()}²'] * gaps.shape[1])}) = {{}}"
    lengths = calculations(root, lambda *gaps: np.linalg.norm(gaps, axis=0), *gaps.T)
    voters = [rows[:k] for k in counts]
    captions, tallies = [], []
    for own, length in zip(voters, lengths):
        (winner,), (votes,) = poll.votes(own[None])
        tallies.append(votes)
        captions.append(
            f"Neighbor {len(own)} is {poll.names[poll.codes[own[-1]]]}. "
            f"{poll.result(winner, votes, final=len(own) == len(rows))}\nIts distance is {length}."
        )
    panels = poll.panels([spot] * len(counts), distances[counts - 1], voters, tallies)
    return Scene(panels, captions, start=-1, note=poll.note, seconds=0.7)


def k_sweep_scene(ks: Sequence[int], data: PointSet, validation: PointSet) -> Scene:
    """Show the regions for each k, beside the accuracy on the data and on validation points."""
    if not len(ks):
        raise ValueError("There is no k to show. Give some, such as [1, 3, 5].")
    models = [KNearestNeighbors(k).fit(data.X, data.y) for k in ks]
    regions = kit.regions(models, data)
    scores = np.array([[m.score(part.X, part.y) for m in models] for part in (data, validation)])
    marks = accuracy_curves(ks, *scores)
    marks[0].label_at = "above"
    marks[2].label_at = "below"
    ticks = [k for k in (1, 3, 10, 30, 100, 300, 1000) if k <= max(ks)]
    across = Axis(0.8, 1.25 * max(ks), "neighbors k", log=True, ticks=ticks)
    up = Axis(min(0.9, np.floor(10 * scores.min()) / 10) - 0.02, 1.02, "accuracy")

    def probe(frame: int, *spot: float) -> str:
        return _Poll(models[frame], data).probe(frame, *spot)

    captions = [
        f"k = {k}: {round(train * len(data)):,} of {len(data):,} training points are right "
        f"({train:.1%}), and {round(held * len(validation)):,} of {len(validation):,} validation "
        f"points ({held:.1%})."
        for k, (train, held) in zip(ks, scores.T)
    ]
    main = kit.data_panel(data, regions, title=PerFrame(f"k = {k}" for k in ks), probe=probe)
    return Scene([main, Panel(across, up, marks, width=SIDE_WIDTH)], captions, seconds=0.7)


class _Poll:
    """A model fitted to some points, and the words and marks for its votes."""

    def __init__(self, model: KNearestNeighbors, data: PointSet) -> None:
        check_count("n_neighbors", model.n_neighbors)
        self.data = data
        self.codes = data.codes
        self.k = min(model.n_neighbors, len(data))
        self.model = clone(model).set_params(n_neighbors=self.k).fit(data.X, data.y)
        self.names = list(map(class_in_words, data.class_names))  # "3 for 1" is hard to read.
        self.note = ""
        if self.k < model.n_neighbors:
            self.note = f"There are only {self.k} points, so all of them vote."
        elif self.k > _MOST_LINKS:
            self.note = f"Only the nearest {_MOST_LINKS} neighbors are linked; all {self.k} vote."

    def ask(self, spots: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return self.model.kneighbors(spots[:, : self.data.X.shape[1]])

    def votes(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the winner and the votes of each query, given a row of its neighbors."""
        return vote(self.codes[rows], len(self.data.classes))

    def result(self, winner: int, votes: np.ndarray, final: bool = True) -> str:
        names = self.names
        tally = listed(f"{count} for {name}" for name, count in zip(names, votes) if count)
        if not final:
            return f"Votes so far: {tally}."
        tie = (
            "A tie, so the nearer decides. " if np.count_nonzero(votes == votes[winner]) > 1 else ""
        )
        return f"Votes: {tally}. {tie}The prediction is {names[winner]}."

    def describe(self, spot: np.ndarray, radius: float, winner: int, votes: np.ndarray) -> str:
        where = vector(spot[: self.data.X.shape[1]])
        result = self.result(winner, votes)
        return f"At {where}: {counted(self.k, 'neighbor')} within {number(radius)}. {result}"

    def probe(self, _frame: int, *spot: float) -> str:
        distances, rows = self.ask(np.array([spot]))
        (winner,), (votes,) = self.votes(rows)
        return self.describe(np.array(spot), distances[0, -1], winner, votes)

    def panels(self, spots: Any, radii: np.ndarray, voters: Any, votes: Any) -> list[Panel]:
        """Return the map and the count, given each frame's query, reach, voters and votes."""
        data = self.data
        x = self.data.x_axis
        y = self.data.y_axis
        linked = [data.positions[rows[:_MOST_LINKS]] for rows in voters]
        if data.X.shape[1] == 2:
            reach = PerFrame(spot + r * _CIRCLE for spot, r in zip(spots, radii))
        else:
            reach = PerFrame(
                [[(u, y.low), (u, y.high)] for u in (spot[0] - r, spot[0] + r)]
                for spot, r in zip(spots, radii)
            )
        links = PerFrame([(spot, end) for end in ends] for spot, ends in zip(spots, linked))
        under = [
            *kit.regions(self.model, data, probabilities=False),
            Lines(reach, color="accent", dashed=True, width=1.5, label="reach", label_at="nowhere"),
            Lines(links, color="accent", width=1.5, glide=False),
        ]
        over = [
            Points(PerFrame(linked), color="accent", hollow=True, size=10, glide=False),
            Points(PerFrame(spots), shape="star", size=7, glide=False, label="query"),
        ]
        over[0].numbers = {"voting point": PerFrame(voters)}
        over[1].numbers = {
            "feature": data.names,
            "value": PerFrame(spot[: len(data.names)] for spot in spots),
        }
        under[-2].numbers = {"distance": PerFrame(radii)}
        # Equal scales keep the circle round, but would flatten features of very different spread.
        equal = data.X.shape[1] == 2 and 0.4 < (x.high - x.low) / (y.high - y.low) < 3
        width = 620 if len(data.classes) < 4 else 480
        main = kit.data_panel(data, under, over, probe=self.probe, equal=equal, width=width)

        bars = kit.bars(list(votes), str, horizontal=False, color=data.styles, thickness=0.6)
        scale = Axis(0, 1.12 * self.k, "votes", ticks=range(0, self.k + 1, self.k // 8 + 1))
        return [main, Panel(kit.column_axis(self.names), scale, bars, width=880 - width)]
