"""Attention: one query's weighted mean, and the map of a whole sentence."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

import numpy as np

from lecturekit.models.softmax import softmax
from lecturekit.scene import Arrows, Axis, Panel, PerFrame, Points, Scene, Text
from lecturekit.views import kit
from lecturekit.views.kit import number, vector
from lecturekit.views.kit.frames import moving
from lecturekit.views.words import shortened

MOST_WORDS = 14


def query_scene(words: Sequence[str], query: Any, keys: Any, values: Any) -> Scene:
    """Take one query through its dot products, the softmax and the weighted sum, all in 2-D."""
    q, K, V = (np.asarray(one, dtype=float) for one in (query, keys, values))
    if q.shape != (2,) or not K.shape == V.shape == (len(words), 2):
        raise ValueError("Give a query of two numbers, and a key and a value of two for each word.")
    n = len(words)
    scores = K @ q / np.sqrt(2)
    shares = softmax(scores)
    sums = np.vstack([(0, 0), np.cumsum(shares[:, None] * V, axis=0)])
    captions = [f"The query is q = {vector(q)}. It will meet each word's key."]
    captions += [f"“{w}”: q · k = {kit.dot(q, k, terms=True)}." for w, k in zip(words, K)]
    captions += ["Divide each by √2, since the vectors have two entries."]
    captions += [f"Softmax turns the scores into weights that add up to 1: {vector(shares)}."]
    captions += [
        f"Add {number(share)} of the value of “{word}”, {vector(v)}. That makes {vector(total)}."
        for word, share, v, total in zip(words, shares, V, sums[1:])
    ]
    frames = np.arange(len(captions))[:, None, None]
    cells = [
        [vector(k), number(q @ k), number(score), number(share), vector(v)]
        for k, score, share, v in zip(K, scores, shares, V)
    ]
    first = np.array([[0, 1 + i, n + 1, n + 2, 0] for i in range(n)])  # the frame of each cell
    in_play = (frames == first) & (first > 0)
    in_play[n + 3 :, :, 3:] = np.eye(n, dtype=bool)[:, :, None]
    table = kit.table(np.where(frames >= first, cells, ""), 0.7 * in_play)
    heads = kit.column_axis(["key k", "q · k", "score", "weight", "value v"])
    sheet = Panel(
        heads, kit.row_axis(words), table, title=f"Query q = {vector(q)}", width=520, height=330
    )

    added = [max(0, frame - n - 2) for frame in range(len(captions))]
    tips = PerFrame([(0, 0), sums[count]] for count in added)
    marks = [
        Points(V, color="muted", numbers={"word": words, "entry 1": V[:, 0], "entry 2": V[:, 1]}),
        Text(V, list(words), offset=(0, 14), halo=True),
        Arrows(
            tips,
            color="accent",
            width=3,
            visible=PerFrame(map(bool, added)),
            label="weighted sum",
            numbers={"entry 1": PerFrame(sums[added, 0]), "entry 2": PerFrame(sums[added, 1])},
        ),
    ]
    x, y = (Axis.around([0, *V[:, j]], f"entry {j + 1}", margin=0.25) for j in (0, 1))
    return Scene(
        [sheet, Panel(x, y, marks, title="The values", width=360, height=330)],
        captions,
        seconds=1.5,
    )


def forming_scene(words: Sequence[str], steps: Iterable[tuple[int, Any, float]]) -> Scene:
    """Show one sentence's attention in training. A step is (updates, weights, test accuracy)."""
    updates, maps, accuracies = zip(*steps)
    curve = kit.progress_panel(
        updates, accuracies, "updates", Axis(0.4, 1.03, "test accuracy"), width=280, height=420
    )
    captions = [
        f"After {kit.counted(count, 'update')}, {accuracy:.0%} of the test sentences are right."
        for count, accuracy in zip(updates, accuracies)
    ]
    return Scene([_map(words, np.array(maps)), curve], captions, seconds=0.5)


def sentence_scene(
    words: Sequence[str],
    weights: Any,
    probabilities: Any,
    classes: Any,
    known: Collection[str] | None = None,
) -> Scene:
    """Show a text's attention weights, for its last 14 words, and the classes' probabilities.

    If the words that the model knows are given, the others are marked.
    """
    bars = kit.bars(
        probabilities, kit.probability, horizontal=False, color=list(range(len(classes)))
    )
    answer = Panel(
        kit.column_axis(classes), Axis(0, 1.1, "probability"), bars, width=280, height=420
    )
    best = np.argmax(probabilities)
    p = kit.probability(probabilities[best])
    said = [f"The model says {classes[best]}, with the probability {p}."]
    if len(words) == 0:
        return Scene([answer], [f"The text has no words. {said[0]}"])

    unknown = [] if known is None else [word for word in dict.fromkeys(words) if word not in known]
    if known and unknown:
        said.append(f"But it has never seen {_some(unknown, 6)} (marked ?).")
        said.append(f"It knows {kit.counted(len(known), 'word')}: {_some(sorted(known), 30)}.")
    first = max(0, len(words) - MOST_WORDS)
    if first:
        said.append(f"It read all {len(words)} words, and the map shows the last {MOST_WORDS}.")
    names = [f"?{word}" if word in unknown else word for word in words]
    shown = np.asarray(weights)[None, first:, first:]
    return Scene([_map(names[first:], shown, first), answer], [" ".join(said)])


def _some(words: Sequence[str], most: int) -> str:
    names = [f"“{shortened(word, 20)}”" for word in words[:most]]
    if len(words) > most:
        names.append(f"{len(words) - most:,} more")
    return kit.listed(names)


def _map(words: Sequence[str], maps: np.ndarray, first: int = 0) -> Panel:
    """Return a table of weights for each frame. `first` words of the text come before these."""

    def probe(frame: int, x: float, y: float) -> str:
        column, row = np.clip(np.round([x, y]), 0, len(words) - 1).astype(int)
        share = kit.probability(maps[frame, row, column])
        reader, source = (f"“{words[i]}” (word {first + i + 1})" for i in (row, column))
        return f"{reader} takes {share} from {source}."

    texts = np.where(maps >= 0.095, np.char.mod("%.0f", 100 * maps), "")  # 10% and more
    letters = max(3, int(66 / len(words)))
    x = kit.column_axis((shortened(word, letters) for word in words), "takes this percentage from")
    y = kit.row_axis((shortened(word, 10) for word in words), "this word")
    n = len(words)
    numbers = {"this word": np.repeat(words, n), "takes from": np.tile(words, n)}
    marks = kit.table(texts, np.sqrt(maps), size=12, numbers=numbers | {"weight": moving(maps)})
    return Panel(x, y, marks, width=600, height=420, probe=probe)
