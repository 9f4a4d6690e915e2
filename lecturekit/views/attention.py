"""Attention: one query's weighted mean, what each word of a sentence reads, and the block."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from lecturekit.models.softmax import softmax
from lecturekit.scene import Arrows, Axis, Bars, Lines, Panel, PerFrame, Polygons, Scene, Text
from lecturekit.scene.marks import Mark
from lecturekit.views import kit
from lecturekit.views._parts.diagram import box
from lecturekit.views.kit import number, vector
from lecturekit.views.kit.charts import boxes
from lecturekit.views.kit.frames import moving
from lecturekit.views.words import shortened

MOST_WORDS = 14
_COLORS = {"query": "query", "key": "key", "value": "value"}
_HEIGHT = 320


def query_scene(
    words: Sequence[str], query: ArrayLike, keys: ArrayLike, values: ArrayLike, word: int = -1
) -> Scene:
    """Take the query of one `word` through its dot products, the softmax and the weighted sum."""
    q, K, V = (np.asarray(one, dtype=float) for one in (query, keys, values))
    if q.shape != (2,) or not K.shape == V.shape == (len(words), 2):
        raise ValueError("Give a query of two numbers, and a key and a value of two for each word.")
    n = len(words)
    scores = K @ q / np.sqrt(2)
    shares = softmax(scores)
    sums = np.vstack([(0, 0), np.cumsum(shares[:, None] * V, axis=0)])

    captions = [f"“{words[word]}” asks each word of the sentence, with its query q = {vector(q)}."]
    for name, k in zip(words, K):
        captions.append(
            f"How well does the query match the key of “{name}”? "
            f"q · k = {kit.dot(q, k, terms=True)}."
        )
    captions.append(f"Each match is divided by √2, which gives the scores {vector(scores)}.")
    captions.append(f"Softmax turns the scores into weights that add up to 1: {vector(shares)}.")
    for name, share, v in zip(words, shares, V):
        captions.append(f"“{name}” hands over {number(share)} of its value, {vector(v)}.")
    captions.append(f"Tip to tail, the pieces make what “{words[word]}” takes: {vector(sums[-1])}.")

    frames = np.arange(len(captions))
    is_met = frames[:, None] > np.arange(n)
    is_weighed = frames >= n + 2
    is_added = frames[:, None] >= n + 3 + np.arange(n)
    sentence = _Sentence(words, size=24, least_width=330)
    marks = sentence.arcs([word] * len(frames), np.outer(is_weighed, shares))
    for name, row, is_shown, y in [
        ("match", K @ q, is_met, -42),
        ("score", scores, frames[:, None] >= n + 1, -68),
        ("weight", shares, is_weighed[:, None], -94),
    ]:
        texts = np.where(is_shown, [f"{name} {number(one)}" for one in row], "")
        spots = [(x, y) for x in sentence.xs]
        table = {"word": list(words), name: row}
        marks.append(Text(spots, PerFrame(texts.tolist()), bold=name == "weight", numbers=table))

    is_meeting = frames[:, None] == 1 + np.arange(n)
    matching = [
        *_arrows(K, words, "key", np.where(is_meeting | (frames[:, None] > n), 1, 0.45)),
        *_arrows(q[None], ["query"], "query", np.ones((len(frames), 1))),
    ]
    adding = _arrows(V, words, "value", np.full(is_added.shape, 0.3))
    for i in range(n):
        # A piece starts on its own value's arrow, and slides to the end of the one before it.
        piece = sums[i : i + 2]
        ends = PerFrame(piece if done else piece - sums[i] for done in is_added[:, i])
        adding.append(Arrows(ends, color="value", width=3.5, visible=PerFrame(is_weighed.tolist())))
    is_last = PerFrame((frames == frames[-1]).tolist())
    result = {"entry 1": sums[-1, 0], "entry 2": sums[-1, 1]}
    adding.append(Arrows([(0, 0), sums[-1]], visible=is_last, label="result", numbers=result))
    panels = [
        sentence.panel(marks, "The sentence", bottom=-120),
        _plane(np.vstack([K, q, (-2, -2), (2, 2)]), matching, "The query and the keys"),
        _plane(V, adding, "The values"),
    ]
    return Scene(panels, captions, seconds=1.8, colors=_COLORS)


def forming_scene(
    words: Sequence[str], steps: Iterable[tuple[int, ArrayLike, float]], word: int = -1
) -> Scene:
    """Show one sentence's attention in training, with arcs from one `word`.

    A step is (updates, weights, test accuracy).
    """
    updates, weights, accuracies = zip(*steps)
    maps = np.array(weights)
    askers = [word % len(words)] * len(maps)
    captions = [
        f"After {kit.counted(count, 'update')}, the test accuracy is {accuracy:.0%}. "
        + _reading(words, one, askers[0])
        for count, one, accuracy in zip(updates, maps, accuracies)
    ]
    sentence = _Sentence(words)
    marks = sentence.reading(askers, maps[:, word])
    x = Axis.around([0, *updates], "updates", margin=0.02)
    curve = kit.progress_panel(updates, accuracies, x, Axis(0.4, 1.1, "test accuracy"), height=170)
    panels = [sentence.panel(marks, bottom=-100), _map(words, maps, askers), curve]
    return Scene(panels, captions, seconds=0.6, columns=2)


def sentence_scene(
    words: Sequence[str],
    weights: ArrayLike,
    probabilities: ArrayLike,
    classes: Sequence[str],
    known: Collection[str] | None = None,
    word: int = -1,
) -> Scene:
    """Show what each of a text's last 14 words reads, one on each frame, and the model's answer.

    It opens on `word`. If the words that the model knows are given, the others are marked.
    """
    A, p = np.asarray(weights), np.asarray(probabilities)
    best = int(p.argmax())
    said = [f"The model says {classes[best]}, with the probability {kit.probability(p[best])}."]
    if len(words) == 0:
        empty = _Sentence([])
        return Scene([empty.panel(empty.answer(p, classes))], [f"The text has no words. {said[0]}"])

    unknown = [] if known is None else [one for one in dict.fromkeys(words) if one not in known]
    if known and unknown:
        said.append(f"But it has never seen {_some(unknown, 6)} (marked ?).")
        said.append(f"It knows {kit.counted(len(known), 'word')}: {_some(sorted(known), 30)}.")
    first = max(0, len(words) - MOST_WORDS)
    if first:
        said.append(f"It read all {len(words)} words, and the map shows the last {MOST_WORDS}.")
    captions = [" ".join([_reading(words, A, i), *said]) for i in range(first, len(words))]

    names = [f"?{one}" if one in unknown else one for one in words[first:]]
    shown, askers = A[first:, first:], range(len(names))
    sentence = _Sentence(names)
    marks = [*sentence.reading(askers, shown), *sentence.answer(p, classes)]
    panels = [sentence.panel(marks), _map(names, shown[None], askers, first)]
    return Scene(panels, captions, start=max(0, word % len(words) - first), seconds=1.2)


def block_scene() -> Scene:
    """Follow three words up through a transformer of one block, a step on each frame."""
    xs = [90, 190, 290]
    captions = [
        "Each word gets a vector: its embedding, plus an embedding for its place in the text.",
        "Attention: each word's query meets every key, and a mix of every value is added to "
        "its vector. Only here do the words meet.",
        "Each vector passes through the same hidden layer, alone. That output is added to it too.",
        "Softmax regression reads the mean of the vectors, and gives each class a probability.",
    ]
    words = ["not", "very", "good"]
    read = PerFrame([count] * len(words) for count in [1, len(words), 1, len(words)])
    numbers = {"word": words, "place": [1, 2, 3], "words that this step reads": read}
    marks: list[Mark] = [
        Text([(x, 10) for x in xs], words, size=18, numbers=numbers),
        Lines([(20, 100), (360, 100), (360, 274), (20, 274), (20, 100)], color="muted", width=1),
        Text((366, 187), "block", align="left", bold=True),
    ]
    for low, high in [(24, 42), (82, 114), (176, 214), (254, 292)]:
        marks.append(Arrows([[(x, low), (x, high)] for x in xs], color="muted"))
    marks.append(Arrows([(190, 324), (190, 346)], color="muted"))

    def shade(step: int) -> PerFrame:
        return PerFrame(0.3 if frame == step else 0.07 for frame in range(len(captions)))

    for place, x in enumerate(xs, start=1):
        marks += box((x, 62), 92, 38, f"+ place {place}", "muted", shade(0))
        marks += box((x, 234), 92, 38, "+ hidden", "muted", shade(2))
    marks += box((190, 145), 292, 60, "", "muted", shade(1))
    marks.append(Text((190, 158), "+ attention", size=15))
    for x, (name, color) in zip([130, 190, 250], _COLORS.items()):
        marks.append(Text((x, 132), name, color=color, bold=True))
    marks += box((190, 308), 292, 30, "mean", "muted", shade(3))
    marks += box((190, 362), 292, 30, "softmax regression", "muted", shade(3))
    sheet = Panel(Axis(0, 410), Axis(-6, 384), marks, width=420, height=400, axes=False)
    return Scene([sheet], captions, seconds=3, colors=_COLORS)


@dataclass
class _Sentence:
    """Words in a line at y = 0, in a panel whose units are about a pixel."""

    words: Sequence[str]
    size: int = 15
    least_width: int = 420

    def __post_init__(self) -> None:
        self.names = [shortened(word, 10) for word in self.words]
        rooms = np.array([max(len(name), 3) + 1 for name in self.names]) * 0.5 * self.size
        self.width = max(self.least_width, rooms.sum())
        self.xs = (np.cumsum(rooms) - rooms / 2) * self.width / max(rooms.sum(), 1)

    def panel(self, marks: Sequence[Mark], title: str = "", bottom: int = -140) -> Panel:
        x, y = Axis(0, self.width), Axis(bottom, bottom + _HEIGHT)
        return Panel(x, y, marks, title=title, width=self.width + 20, height=_HEIGHT, axes=False)

    def arcs(self, askers: Sequence[int], shares: np.ndarray) -> list[Mark]:
        """Return the words, and an arc from each frame's asker to each, as thick as its share."""
        bands = PerFrame(
            [self._band(self.xs[asker], x, share) for x, share in zip(self.xs, row)]
            for asker, row in zip(askers, shares)
        )
        frames = PerFrame(boxes((self.xs[i], 0), self._room(i), 1.7 * self.size) for i in askers)
        return [
            Polygons(bands, color="query", opacity=0.55),
            Polygons(frames, color="query", opacity=0.15, outline=1.5),
            Text([(x, 0) for x in self.xs], self.names, size=self.size),
        ]

    def reading(self, askers: Sequence[int], shares: np.ndarray) -> list[Mark]:
        """Return the arcs, with each weight under its word."""
        texts = PerFrame(np.char.mod("%.0f", 100 * shares).tolist())
        legend = PerFrame(f"percent that “{self.names[i]}” takes from each word" for i in askers)
        return [
            *self.arcs(askers, shares),
            Text([(x, -26) for x in self.xs], texts, color="query"),
            Text((self.width / 2, -50), legend, color="muted"),
        ]

    def answer(self, p: np.ndarray, classes: Sequence[str]) -> list[Mark]:
        """Return a bar for each class's probability, below the words."""
        thickness = 48 / len(p)
        ys = -94 - thickness * np.arange(len(p))
        left = 0.4 * self.width
        ends = left + 0.5 * self.width * p
        bars = Bars(ys, ends, base=left, thickness=0.7 * thickness, horizontal=True)
        bars.color = list(range(len(p)))
        bars.numbers = {"class": list(classes), "probability": p}
        texts = [f"{name} {kit.probability(one)}" for name, one in zip(classes, p)]
        return [bars, Text([(left - 8, y) for y in ys], texts, align="right")]

    def _room(self, i: int) -> float:
        return (len(self.names[i]) + 1) * 0.52 * self.size

    def _band(self, start: float, end: float, share: float) -> np.ndarray:
        """Return the outline of half an ellipse. From a word to itself, it is a small loop."""
        reach = max(abs(end - start) / 2, self.size)
        rise = 6 + 140 * reach / (self.width / 2)
        half = 0.4 + 0.6 * self.size * share
        angles = np.linspace(0, np.pi, 25)
        circle = np.c_[np.cos(angles), np.sin(angles)]
        outer = circle * (reach + half, rise + half)
        inner = circle * (reach - half, rise - half)
        return np.vstack([outer, inner[::-1]]) + ((start + end) / 2, self.size)


def _arrows(
    tips: np.ndarray, names: Sequence[str], color: str, opacities: np.ndarray
) -> list[Mark]:
    """Return arrows from the origin, each with its name at its tip."""
    arrows = Arrows([[(0, 0), tip] for tip in tips], color=color, width=3)
    arrows.opacity = PerFrame(opacities)
    arrows.numbers = {"arrow": list(names), "entry 1": tips[:, 0], "entry 2": tips[:, 1]}
    marks: list[Mark] = [arrows]
    for tip, name in zip(tips, names):
        above = 13 if tip[1] >= 0 else -14
        marks.append(Text(tip, name, color=color, size=15, offset=(0, above), halo=True))
    return marks


def _plane(tips: ArrayLike, marks: Sequence[Mark], title: str) -> Panel:
    x, y = (Axis.around([0, *entries], margin=0.16) for entries in np.transpose(tips))
    return Panel(x, y, marks, title=title, width=270, height=280, equal=True, grid=False)


def _reading(words: Sequence[str], weights: np.ndarray, asker: int) -> str:
    source = weights[asker].argmax()
    reader, read = (f"“{shortened(words[i], 20)}” (word {i + 1})" for i in (asker, source))
    return f"{reader} takes the most from {read}: {weights[asker, source]:.0%}."


def _some(words: Sequence[str], most: int) -> str:
    names = [f"“{shortened(word, 20)}”" for word in words[:most]]
    if len(words) > most:
        names.append(f"{len(words) - most:,} more")
    return kit.listed(names)


def _map(words: Sequence[str], maps: np.ndarray, askers: Sequence[int], first: int = 0) -> Panel:
    """Return one table of weights, or one for each frame, with the asker's largest weight marked.

    `first` words of the text come before these.
    """
    n = len(words)
    each = np.broadcast_to(maps, (len(askers), n, n))

    def probe(frame: int, x: float, y: float) -> str:
        column, row = np.clip(np.round([x, y]), 0, n - 1).astype(int)
        share = kit.probability(each[frame, row, column])
        reader, source = (f"“{words[i]}” (word {first + i + 1})" for i in (row, column))
        return f"{reader} takes {share} from {source}."

    rows = PerFrame(boxes(((n - 1) / 2, i), n, 1) for i in askers)
    cells = PerFrame(boxes((one[i].argmax(), i), 1, 1) for one, i in zip(each, askers))
    texts = np.where(maps >= 0.145, np.char.mod("%.0f", 100 * maps), "")  # 15% and more
    numbers = {"this word": np.repeat(words, n), "takes from": np.tile(words, n)}
    marks = [
        *kit.table(texts, np.sqrt(maps), size=13, numbers=numbers | {"weight": moving(maps)}),
        Polygons(rows, color="query", opacity=0, outline=1.5),
        Polygons(cells, opacity=0, outline=3),
    ]
    letters = max(3, 48 // n)
    x = kit.column_axis((word[:letters] for word in words), "takes this percentage from")
    y = kit.row_axis(shortened(word, 10) for word in words)
    return Panel(x, y, marks, width=440, height=_HEIGHT, grid=False, probe=probe)
