"""Two ideas that the course assumes: logs of probabilities, and conditional probability."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from lecturekit.scene import Axis, Lines, Panel, PerFrame, Points, Polygons, Scene, Text
from lecturekit.scene.marks import Mark
from lecturekit.views import kit
from lecturekit.views._parts.common import sheet
from lecturekit.views.kit import number
from lecturekit.views.kit.arithmetic import calculations

_FACTORS = 6
_MOST_MESSAGES = 120
_PER_ROW = 12


def log_scene(p: float) -> Scene:
    """Multiply by the probability p again and again, beside the log of each product."""
    if not 0.01 <= p <= 1:
        raise ValueError(f"Choose a probability from 0.01 to 1, not {p}.")
    factors = np.arange(1, _FACTORS + 1)
    products = p**factors
    logs = factors * np.log(p)
    so_far = np.tri(_FACTORS)
    texts = [[f"{v:.3g}" if on else "" for v, on in zip(products, row)] for row in so_far]
    bars, labels = kit.bars(so_far * products, texts, horizontal=False, opacity=PerFrame(so_far))
    bars.numbers = {"number of factors": factors, "product": products}
    left = Panel(
        kit.column_axis(map(str, factors), "number of factors"),
        Axis(0, 1.1, "product"),
        [bars, labels],
        title="Multiplying",
    )

    def probe(_frame: int, x: float, _y: float) -> str:
        return kit.calculation("log {} = {}", np.log, x) if x > 0 else "Only x above 0 has a log."

    height = Axis(min(-5, 1.1 * logs[-1]), 1.5, "log x")
    ys = np.linspace(height.low, height.high, 200)
    spots = np.c_[products, logs]
    marks = [
        Lines([(-1, 0), (4, 0)], color="muted", width=1),
        Lines(np.c_[np.exp(ys), ys]),
        Points(spots, color="accent", size=6, opacity=PerFrame(0.5 * so_far), numbers=True),
        Points(PerFrame(spots), color="accent", size=7, label=PerFrame(map(number, logs))),
    ]
    right = Panel(Axis(-0.1, 3, "x"), height, marks, title="The log of the product", probe=probe)
    totals = calculations("{} · ({}) = {}", np.multiply, factors, np.log(p), digits=[0, 3, 2])
    given = number(p, 12)
    captions = [
        f"The product of {kit.counted(k, 'factor')} of {given} is {product:.3g}.\n"
        f"Its log is {k} · log {given} = {total}."
        for k, product, total in zip(factors.tolist(), products, totals)
    ]
    return Scene([left, right], captions, seconds=1.2)


def conditional_scene(counts: Mapping[str, tuple[int, int]], word: str) -> Scene:
    """Set messages aside to find P(class | word), and then P(word | class), for the last class.

    `counts` maps each class to its numbers of messages with the word and without it.
    """
    table = np.array(list(counts.values()))
    if table.ndim != 2 or table.min() < 0 or table.sum() > _MOST_MESSAGES or not table[-1, 0]:
        raise ValueError(
            f"Give {{class: (with, without)}} for at most {_MOST_MESSAGES} messages. "
            "At least one in the last class must have the word."
        )
    kinds = np.repeat(np.arange(table.size), table.ravel())
    codes = kinds // 2
    has_word = kinds % 2 == 0
    name = list(counts)[-1]
    in_class = codes == len(table) - 1
    everyone = kinds >= 0
    both = in_class & has_word

    def share(event: str, hits: np.ndarray, among: np.ndarray) -> str:
        return f"P({event}) = {hits.sum()} / {among.sum()} = {number(hits.sum() / among.sum())}."

    frames = [
        (everyone, "all messages", share(name, in_class, everyone)),
        (has_word, f"given “{word}”", share(f"{name} | “{word}”", both, has_word)),
        (everyone, "all messages", share(f"“{word}”", has_word, everyone)),
        (in_class, f"given {name}", share(f"“{word}” | {name}", both, in_class)),
    ]
    places = [_seats(kept) for kept, _, _ in frames]
    marks: list[Mark] = [
        Polygons([(15, 5), (425, 5), (425, 335), (15, 335)], color="faint", opacity=0.5, outline=2),
        Text((220, 352), PerFrame(f"Counted: {title}" for _, title, _ in frames), bold=True),
        Text((660, 352), "Set aside", color="muted"),
    ]
    groups: list[tuple[np.ndarray, dict[str, Any]]] = [
        (codes == code, {"color": code, "shape": code, "size": 7, "label": label})
        for code, label in enumerate(counts)
    ]
    groups.append((has_word, {"hollow": True, "size": 13, "label": f"contains “{word}”"}))
    for rows, look in groups:
        opacity = PerFrame(np.where(kept[rows], 1, 0.3) for kept, _, _ in frames)
        marks.append(Points(PerFrame(xy[rows] for xy in places), opacity=opacity, **look))
        counted = np.array([np.sum(kept[rows]) for kept, _, _ in frames])
        marks[-1].numbers = {
            "counted": PerFrame(counted),
            "set aside": PerFrame(rows.sum() - counted),
        }
    captions = [caption for _, _, caption in frames]
    return Scene([sheet(marks, 880, 370)], captions, seconds=2.5)


def _seats(kept: np.ndarray) -> np.ndarray:
    """Return a place for each message: the kept ones on the left, the rest on the right."""
    turn = np.where(kept, kept.cumsum(), (~kept).cumsum()) - 1
    return np.c_[np.where(kept, 44, 484) + 32 * (turn % _PER_ROW), 312 - 32 * (turn // _PER_ROW)]
