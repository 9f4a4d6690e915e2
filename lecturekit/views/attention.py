"""Attention: one query's weighted mean, and the map of a whole sentence."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from lecturekit.models.softmax import softmax
from lecturekit.scene import Arrows, Axis, Panel, PerFrame, Points, Scene, Text
from lecturekit.views import kit
from lecturekit.views.kit import number, vector
from lecturekit.views.words import products, shortened

MOST_WORDS = 14


def query_scene(words: Sequence[str], query: Any, keys: Any, values: Any) -> Scene:
    """Take one query through its dot products, the softmax and the weighted sum, all in 2-D."""
    q, K, V = (np.asarray(one, dtype=float) for one in (query, keys, values))
    if q.shape != (2,) or not K.shape == V.shape == (len(words), 2):
        raise ValueError("Give a query of two numbers, and a key and a value of two for each word.")
    n, scores = len(words), K @ q / np.sqrt(2)
    shares = softmax(scores)
    sums = np.vstack([(0, 0), np.cumsum(shares[:, None] * V, axis=0)])
    captions = [f"The query is q = {vector(q)}. It will meet each word's key."]
    captions += [f"“{w}”: q · k = {products(q, k)} = {number(q @ k)}." for w, k in zip(words, K)]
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
        Points(V, color="muted"),
        Text(V, list(words), offset=(0, 14), halo=True),
        Arrows(
            tips, color="accent", width=3, visible=PerFrame(map(bool, added)), label="weighted sum"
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


def sentence_scene(words: Sequence[str], weights: Any, probabilities: Any, classes: Any) -> Scene:
    """Show the attention weights of up to 14 words, and the classes' probabilities."""
    if len(words) > MOST_WORDS:
        raise ValueError(f"The picture has room for {MOST_WORDS} words. Give fewer.")
    bars = kit.bars(
        probabilities, kit.probability, horizontal=False, color=list(range(len(classes)))
    )
    answer = Panel(
        kit.column_axis(classes), Axis(0, 1.1, "probability"), bars, width=280, height=420
    )
    best = np.argmax(probabilities)
    p = kit.probability(probabilities[best])
    caption = f"The model says {classes[best]}, with the probability {p}."
    panels = [_map(words, np.asarray(weights)[None])] if len(words) else []
    return Scene([*panels, answer], [caption])


def _map(words: Sequence[str], maps: np.ndarray) -> Panel:
    def probe(frame: int, x: float, y: float) -> str:
        column, row = np.clip(np.round([x, y]), 0, len(words) - 1).astype(int)
        share = kit.probability(maps[frame, row, column])
        reader, source = (f"“{words[i]}” (word {i + 1})" for i in (row, column))
        return f"{reader} takes {share} from {source}."

    texts = [[[f"{100 * a:.0f}" * bool(a >= 0.095) for a in row] for row in A] for A in maps]
    letters = max(3, int(66 / len(words)))
    x = kit.column_axis((shortened(word, letters) for word in words), "takes this percentage from")
    y = kit.row_axis((shortened(word, 10) for word in words), "this word")
    marks = kit.table(texts, np.sqrt(maps), size=12)
    return Panel(x, y, marks, width=600, height=420, probe=probe)
