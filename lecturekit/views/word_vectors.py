"""Skip-gram in four pictures: its pairs, one update, a map of words, and a word's neighbors."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from lecturekit._arguments import check_count
from lecturekit.features import tokenize, unit_length
from lecturekit.models import SkipGram
from lecturekit.models.corpus import Corpus, row_of
from lecturekit.models.logistic import sigmoid
from lecturekit.models.skip_gram import real_pairs, skip_gram_steps, with_false_pairs
from lecturekit.scene import Arrows, Axis, Lines, Panel, PerFrame, Points, Scene, Text
from lecturekit.scene.marks import Mark
from lecturekit.views import kit
from lecturekit.views.kit import counted, number
from lecturekit.views.kit.arithmetic import calculations
from lecturekit.views.words import shortened

_MOST_WORDS, _LETTERS = 10, 10


def pairs_scene(text: str, token_lists: Any, window: int = 2, negatives: int = 2) -> Scene:
    """Slide a window over a text. The false pairs' contexts are drawn from `token_lists`."""
    check_count("window", window)
    check_count("negatives", negatives)
    tokens = tokenize(text)
    words = [shortened(word, _LETTERS) for word in tokens[:_MOST_WORDS]]
    if len(words) < 2:
        return _message("Type at least two words.")
    corpus = Corpus(token_lists, SkipGram.min_count)
    rng = np.random.default_rng(0)
    known = list(corpus.vocabulary)
    places = np.arange(len(words))
    real = np.unique(real_pairs(places, np.zeros_like(places), window), axis=0)
    widest = np.bincount(real[:, 0]).max()
    grids = np.full((len(words), 1 + negatives, widest), "", dtype=object)
    shades = np.zeros((len(words), len(words)))
    captions = []
    for i, word in enumerate(words):
        own = real[real[:, 0] == i]
        contexts = with_false_pairs(own, corpus.counts, negatives, rng)[1].reshape(len(own), -1)
        for column, (j, *drawn) in enumerate(contexts):
            others = [words[j], *(shortened(known[row], _LETTERS) for row in drawn)]
            grids[i, :, column] = others
        shades[i, own[:, 1]], shades[i, i] = 0.35, 1
        captions.append(
            f"“{word}” has {counted(len(own), 'word')} in its window: "
            f"{counted(len(own), 'real pair')}, and {counted(len(own) * negatives, 'false pair')}."
        )
    strip = kit.table([words], shades[:, None], size=14, numbers=False)
    colors = [1] * widest + [0] * widest * negatives
    pairs = kit.table(grids, 0.6 * (grids != ""), color=colors, size=14)
    title = PerFrame(f"“{word}” is paired with" for word in words)
    labels = kit.row_axis(["real: y = 1"] + ["false: y = 0"] * negatives)
    columns = Axis(-0.6, widest - 0.4, ticks=[])
    panels = [
        Panel(kit.column_axis(words), kit.row_axis([""]), strip, width=880, height=70, axes=False),
        Panel(
            columns, labels, pairs, title=title, width=880, height=100 + 40 * negatives, grid=False
        ),
    ]
    note = f"Only the first {_MOST_WORDS} words are used." if len(tokens) > _MOST_WORDS else ""
    return Scene(panels, captions, columns=1, seconds=1.5, note=note)


def update_scene(
    word: tuple[str, Any], contexts: Mapping[str, Any], eta: float = 0.5, updates: int = 6
) -> Scene:
    """Repeat one update in 2-D. `word` is a name and its v; the first of `contexts` is real."""
    name, v = word
    names = list(contexts)
    if not names or any(np.shape(one) != (2,) for one in [v, *contexts.values()]):
        raise ValueError("Give the word, and at least one context word, two numbers each.")
    rows = np.arange(len(names))
    W = np.array([[v] * len(names), list(contexts.values())], dtype=float)
    y = np.where(rows == 0, 1, 0)
    run = kit.record(skip_gram_steps(W, [(0 * rows, rows, y, eta)] * updates))
    vs, us = run.weights[:, 0, 0], run.weights[:, 1]
    zs = np.vecdot(vs[:, None], us)
    ps = sigmoid(zs)

    colors = ["ink", *y.tolist()]
    tips = np.concatenate([vs[:, None], us], axis=1)
    reach = max(2.5, float(np.ceil(2.2 * np.abs(tips).max()) / 2))
    trails = list(tips.swapaxes(0, 1))
    so_far = PerFrame(range(1, len(tips) + 1))
    # The word and its real context end up in line, so their names go to opposite sides.
    sides = np.where(tips[-1, :, 0] < 0, -1, 1)
    sides[1] = -sides[0]
    labels = [f"v {name}", *(f"u {other}" for other in names)]
    nudges = 0.025 * reach * np.c_[sides * [len(label) + 1 for label in labels], 0 * sides]
    marks = [
        Arrows(PerFrame([[(0, 0), tip] for tip in own] for own in tips), color=colors, width=2.5),
        Lines(trails, upto=so_far, color="muted", width=1, dashed=True),
        Text(PerFrame(tips + nudges), labels, color=colors, halo=True),
    ]
    marks[0].numbers = {
        "vector": labels,
        "dimension 1": PerFrame(tips[..., 0]),
        "dimension 2": PerFrame(tips[..., 1]),
    }
    across, up = (Axis(-reach, reach, f"dimension {j}") for j in (1, 2))
    plane = Panel(across, up, marks, width=470, height=440, equal=True, grid=False)

    cells = [
        [[number(z), number(p), str(label), number(p - label)] for z, p, label in zip(*own, y)]
        for own in zip(zs.round(2), ps.round(2))
    ]
    table = kit.table(cells, 0.5, color=y.repeat(4))
    columns = {"z = v·u": PerFrame(zs), "p = σ(z)": PerFrame(ps), "y": y, "p − y": PerFrame(ps - y)}
    table[-1].numbers = {"context": names, **columns}
    heads = kit.column_axis(columns)
    times = ["At the start", *(f"After update {n}" for n in run.numbers[1:])]
    title = PerFrame(f"{time}: the pairs of “{name}”" for time in times)
    tall = 100 + 40 * len(names)
    sums = Panel(heads, kit.row_axis(names), table, title=title, width=410, height=tall, grid=False)

    terms = " + ".join(["{} · {}"] * len(names))
    pairs = [one for c in rows for one in ((ps - y)[:-1, c], us[:-1, c])]

    def moved(old: Any, eta: Any, *pairs: Any) -> Any:
        return old - eta * sum(error * other for error, other in zip(pairs[::2], pairs[1::2]))

    new_vs = calculations(f"{{}} − {{}} · [{terms}] = {{}}", moved, vs[:-1], eta, *pairs)
    new_us = calculations("{} − {} · [{} · {}] = {}", moved, us[:-1, 0], eta, pairs[0], vs[:-1])
    captions = [f"The real pair has z = {kit.dot(vs[0], us[0, 0], terms=True)}."]
    story = f"“{name}” is pulled toward “{names[0]}”"
    if names[1:]:
        story += f", and pushed away from {kit.listed(f'“{other}”' for other in names[1:])}"
    captions += [f"{story}.\nv {name} = {v}\nu {names[0]} = {u}" for v, u in zip(new_vs, new_us)]
    note = "Each update uses the p − y of the frame before it. Numbers are rounded."
    by_label = dict(zip(names, y.tolist()))
    return Scene([plane, sums], captions, seconds=1.5, note=note, colors=by_label)


def map_scene(model: SkipGram, token_lists: Any, groups: Mapping[str, Sequence[str]]) -> Scene:
    """Show some named groups of words while a model trains. The model is not told the groups."""
    words = [word for own in groups.values() for word in own]
    if len(groups) < 2 or any(isinstance(own, str) or len(own) < 2 for own in groups.values()):
        raise ValueError("Give at least two groups, each a list of at least two words.")
    codes = np.repeat(np.arange(len(groups)), [len(own) for own in groups.values()])
    vocabulary, steps = model.start(token_lists)
    rows = [row_of(word, vocabulary) for word in words]
    run = kit.record((step.w[0, rows] for step in steps), frames=60)

    directions = np.array([unit_length(V) for V in run.weights])
    cosines = directions @ directions.mT
    same = codes[:, None] == codes
    within = cosines[:, same & ~np.eye(len(words), dtype=bool)].mean(axis=1)
    between = cosines[:, ~same].mean(axis=1)
    centered = directions - directions.mean(axis=1, keepdims=True)
    places = centered @ np.linalg.svd(centered[-1])[2][:2].T  # the final spread's two main axes
    x, y = (Axis.around(places[..., j], margin=0.07) for j in (0, 1))
    x = Axis(x.low, x.high + 0.16 * (x.high - x.low))  # room for the last word
    spots = [_legible(xy, words, x, y) for xy in places]
    marks: list[Mark] = [
        Lines(PerFrame(list(zip(*own)) for own in zip(places, spots)), color="muted", width=0.5),
        *(
            Points(PerFrame(places[:, codes == c]), color=c, shape=c, size=4, label=name)
            for c, name in enumerate(groups)
        ),
        Text(PerFrame(spots), words, color=codes, size=13, align="left", offset=(7, 0)),
    ]
    chart = Panel(x, y, marks, title="The vectors, flattened", width=540, height=420, axes=False)
    curves = [
        *kit.curve(run.numbers, within, label="within a group"),
        *kit.curve(run.numbers, between, color="muted", dashed=True, label="between groups"),
    ]
    clock = Axis.around(run.numbers, "updates", margin=0.03)
    height = Axis(-0.2, 1.05, "mean cosine")
    captions = [
        f"After {counted(n, 'update')}, the mean cosine is {number(round(a, 2))} within a group "
        f"and {number(round(b, 2))} between groups."
        for n, a, b in zip(run.numbers, within, between)
    ]
    panels = [chart, Panel(clock, height, curves, width=340, height=260, grid=False)]
    colors = {"within a group": "accent", "between groups": "muted"}
    return Scene(panels, run.ended(captions), seconds=0.25, note=run.note, colors=colors)


def similar_words_scene(model: SkipGram, word: str, n: int = 10) -> Scene:
    """Show the words with the highest cosines to a typed word, or say why there are none."""
    tokens = tokenize(word)
    if len(tokens) != 1:
        return _message("Type one word.")
    try:
        words, cosines = zip(*model.most_similar(tokens[0], n))
    except ValueError as error:
        return _message("No neighbors to show.", str(error))
    x = Axis(min(0, *cosines), 1.08, f"cosine with “{tokens[0]}”")
    bars = kit.bars(cosines, number)
    panel = Panel(x, kit.row_axis(words), bars, width=640, height=70 + 26 * len(words))
    nearest = kit.listed(f"“{other}”" for other in words[:3])
    return Scene([panel], [f"Nearest to “{tokens[0]}”: {nearest}."])


def _message(words: str, caption: str = "") -> Scene:
    marks = [Text((0.5, 0.5), words, color="muted")]
    panel = Panel(Axis(0, 1), Axis(0, 1), marks, width=640, height=120, axes=False)
    return Scene([panel], [caption or words])


def _legible(places: np.ndarray, words: list[str], x: Axis, y: Axis) -> np.ndarray:
    """Return a spot for each word: the nearest above or below its place that is free."""
    line = (y.high - y.low) / 26
    letter = (x.high - x.low) / 66
    ends = places[:, 0] + letter * (np.array([len(word) for word in words]) + 1)
    spots = places.copy()
    shifts = line * np.array(sorted(np.arange(-25, 25, 0.25), key=abs))
    for i in range(len(words)):
        beside = (places[:i, 0] < ends[i]) & (places[i, 0] < ends[:i])
        under = (places[i, 0] < places[:, 0]) & (places[:, 0] < ends[i])
        heights = places[i, 1] + shifts
        taken = np.r_[spots[:i][beside, 1], places[under, 1]]
        free = (np.abs(heights[:, None] - taken) >= 0.9 * line).all(axis=1)
        spots[i, 1] = heights[np.argmax(free & (y.low < heights) & (heights < y.high))]
    return spots
