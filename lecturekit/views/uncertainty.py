"""How far a test set's verdict can be trusted, and how far a model's probabilities can."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from lecturekit._labels import aligned, checked_probabilities
from lecturekit.metrics import calibration_curve
from lecturekit.scene import (
    Arrows,
    Axis,
    Bars,
    Lines,
    Panel,
    PerFrame,
    Points,
    Polygons,
    Scene,
    Text,
)
from lecturekit.views import kit

_MOST_EXAMPLES = 5000
_MOST_RESAMPLES = 100_000
_BARS = 70


def bootstrap_scene(
    right: Mapping[str, Any], resamples: Iterable[Any], reach: float = 0.1
) -> Scene:
    """Show resamples of a test set, each a list of row numbers, piling up into a histogram.

    `right` is {model: whether it got each example right}. One model gives a pile of accuracies,
    and two a pile of differences. The axis spans at least `reach` to both sides of the result.
    """
    values, kinds, label = _outcomes(right)
    m = len(values)
    result = values.mean()
    paired = len(right) == 2
    means = []
    drawn = [np.bincount(np.arange(m))]
    shown = [0]
    for number, rows in zip(range(1, _MOST_RESAMPLES + 1), resamples):
        means.append(values[rows].sum() / len(rows))  # in a third of the time of .mean()
        if number <= 5 or number - shown[-1] >= max(2 * number**0.5, number / 9):
            drawn.append(np.bincount(rows, minlength=m))
            shown.append(number)
    if not means:
        raise ValueError("There are no resamples. Yield a list of row numbers for each.")
    low, high = np.percentile(means, [2.5, 97.5])

    captions = [f"On the {m:,} test examples, the {label} is {_fixed(result)}."]
    captions += [
        f"Resample {n:,} leaves out {kit.counted(np.sum(times == 0), 'example')} and draws "
        f"{np.sum(times > 1):,} more than once. Its {label} is {_fixed(means[n - 1])}."
        for n, times in zip(shown[1:], drawn[1:])
    ]
    verdict = f" That {'includes' if low <= 0 <= high else 'excludes'} 0." if paired else ""
    captions.append(
        f"The middle 95% of {kit.counted(len(means), 'resample')} lie from {_fixed(low)} to "
        f"{_fixed(high)}.{verdict}"
    )
    titles = PerFrame(f"Resample {n:,}" if n else "The test set" for n in [*shown, 0])
    examples = _examples_panel(values, kinds, [*drawn, drawn[0]], titles)
    reach = max(reach, 1.05 * np.abs(np.subtract(means, result)).max())
    x = Axis(result - reach, result + reach, label)
    pile = _pile_panel(np.array(means), shown, result, (low, high), x, m, paired)
    for mark in examples.marks:
        mark.during = (0, 0.5)
    for mark in pile.marks:
        mark.during = (0.5, 1)
    return Scene([examples, pile], captions, seconds=0.7, colors={"middle 95%": "accent"})


def calibration_scene(
    y: Any, probabilities: Mapping[str, Any], *, bins: int = 10, positive: Any = None
) -> Scene:
    """Show predictions dropping into a reliability diagram, for each {model: its probabilities}."""
    if not 1 <= len(probabilities) <= 2:
        raise ValueError("Give one or two models, as in {name: predict_proba(X)[:, 1]}.")
    checked = {name: checked_probabilities(y, p, positive) for name, p in probabilities.items()}
    truth = next(iter(checked.values()))[0]
    seen = np.unique(np.geomspace(1, len(truth), 36).round().astype(int))
    panels, remarks = [], []
    for name, (_, p) in checked.items():
        curves = [calibration_curve(truth[:n], p[:n], bins=bins) for n in seen]
        panels.append(
            _reliability_panel(curves, p[seen - 1], bins, name, 880 / max(len(checked), 1.7))
        )
        share, mean, counts = curves[-1]
        remarks.append(f"{counts @ np.abs(share - mean) / len(p):.3f} for {name}")
    captions = [
        f"Example {n:,} is {'' if truth[n - 1] else 'not '}positive. It got "
        + kit.listed(f"p = {kit.probability(p[n - 1])} from {by}" for by, (_, p) in checked.items())
        + "."
        for n in seen[:-1]
    ]
    gaps = f"All {len(truth):,} are in. The mean gap to the diagonal is {kit.listed(remarks)}."
    return Scene(panels, [*captions, gaps], seconds=0.6, colors={"gap": "bad"})


def _outcomes(right: Mapping[str, Any]) -> tuple[np.ndarray, dict[int, dict[str, Any]], str]:
    """Return what each example adds to the mean, the look of each such value, and a label."""
    columns = aligned(**{str(name): column for name, column in right.items()})
    if not 1 <= len(columns) <= 2 or not np.isin(columns, [0, 1]).all():
        raise ValueError("Give one or two models, as in {name: model.predict(X) == y}.")
    if len(columns[0]) > _MOST_EXAMPLES:
        raise ValueError(f"There is room for {_MOST_EXAMPLES:,} examples. Give a part of them.")
    a, b = np.array([*columns, np.zeros(len(columns[0]))], dtype=int)[:2]
    if len(columns) == 1:
        wrong = {"label": "wrong", "color": "bad", "shape": "wedge"}
        return a, {1: {"label": "right", "color": "good"}, 0: wrong}, "accuracy"
    first, second = right
    kinds: dict[int, dict[str, Any]] = {
        1: {"label": f"only {first} right", "color": "good"},
        0: {
            "label": "both or neither",
            "color": "muted",
            "shape": "square",
            "opacity": 0.3,
        },
        -1: {"label": f"only {second} right", "color": "bad", "shape": "wedge"},
    }
    return a - b, kinds, "difference in accuracy"


def _examples_panel(
    values: np.ndarray, kinds: dict[int, Any], drawn: list[Any], title: Any
) -> Panel:
    """Return a marker for each example, sorted by outcome. Its area is how often it was drawn."""
    side = int(np.ceil(len(values) ** 0.5))
    place = np.argsort(np.argsort(-values, kind="stable"))
    xy = np.c_[place % side, place // side]
    radii = np.sqrt(drawn) * min(90 / side, 10)
    marks = []
    for value, look in kinds.items():
        own = values == value
        if own.any():
            numbers = {"times drawn": PerFrame(times[own].sum() for times in drawn)}
            marks.append(Points(xy[own], size=PerFrame(radii[:, own]), numbers=numbers, **look))
    return Panel(Axis(-1, side), Axis(side, -1), marks, title=title, width=350, axes=False)


def _pile_panel(
    means: np.ndarray, shown: list[int], result: float, interval: Any, x: Axis, m: int, paired: bool
) -> Panel:
    """Return the histogram of the first so many means on each frame, and then their interval."""
    # A mean is a multiple of 1/m, so a bar's width is.
    step = np.ceil((x.high - x.low) * m / _BARS)
    bar_of = (np.rint(means * m) // step).astype(int)
    first = bar_of.min()
    bar_of = bar_of - bar_of.min()
    centers = ((first + np.arange(bar_of.max() + 1)) * step + (step - 1) / 2) / m
    piles = [np.bincount(bar_of[:n], minlength=len(centers)) for n in [*shown, len(means)]]
    top = 1.35 * piles[-1].max()
    y = Axis(0, top, "resamples")
    last = PerFrame([False] * len(shown) + [True])
    low, high = interval
    band = [(low, 0), (high, 0), (high, top), (low, top)]
    tips = [(means[n - 1], pile[bar_of[n - 1]]) for n, pile in zip(shown[1:], piles[1:])]
    arrows = PerFrame([(at, up + 0.12 * top), (at, up)] for at, up in [tips[0], *tips, tips[-1]])
    marks = [
        Polygons(band, color="accent", opacity=0.13, visible=last, label="95% interval"),
        Bars(centers, PerFrame(piles), thickness=0.9 * step / m, color="accent"),
        kit.cursor(result, Axis(0, 0.8 * top), color="ink", width=2, label="test set"),
        Arrows(arrows, visible=PerFrame([False, *[True] * len(tips), False])),
    ]
    marks[0].label_at = ((low + high) / 2, 0.95 * top)
    marks[2].label_at = (result, 0.85 * top)
    if paired:
        look = {"label": "no difference", "label_at": "left" if result > 0 else "right"}
        marks.append(kit.cursor(0, Axis(0, 0.7 * top), width=2, dashed=True, **look))
    marks[0].numbers = {"from": low, "to": high}
    marks[1].numbers = {
        f"{x.label}, at the bar's middle": PerFrame(centers[pile > 0] for pile in piles),
        "resamples": PerFrame(pile[pile > 0] for pile in piles),
    }
    marks[2].numbers = {x.label: result}
    return Panel(x, y, marks, title="One result from each resample", width=530, grid=False)


def _reliability_panel(
    curves: list[Any], newest: Any, bins: int, title: str, width: float
) -> Panel:
    """Return each bin's share of positives on each frame, with the bin's size above it."""
    centers = (np.arange(bins) + 0.5) / bins
    shares, sizes = np.zeros((2, len(curves), bins))
    for frame, curve in enumerate(curves):
        # A mean that is on an edge may be rounded to just above it.
        used = np.searchsorted(np.arange(1, bins) / bins + 1e-12, curve.mean_probability)
        shares[frame, used] = curve.share_positive
        sizes[frame, used] = curve.counts
    dots = PerFrame(np.c_[curve.mean_probability, curve.share_positive] for curve in curves)
    counts = PerFrame([f"{size:.0f}" for size in row] for row in sizes)
    heights = np.resize([1.04, 1.1] if bins > 11 else 1.07, bins)  # in two rows if crowded
    falling = PerFrame([True] * (len(curves) - 1) + [False])
    gaps = PerFrame(
        [[(p, p), (p, share)] for p, share in zip(curve.mean_probability, curve.share_positive)]
        for curve in curves
    )
    marks = [
        Bars(centers, PerFrame(shares), thickness=0.92 / bins, color="accent", opacity=0.12),
        Lines([(0, 0), (1, 1)], color="muted", dashed=True, label="calibrated", label_at="legend"),
        Lines(gaps, color="bad", width=2.5, glide=False, label="gap", label_at="legend"),
        Points(dots, color="accent", glide=False, label="one bin", label_at="legend"),
        Text(np.c_[centers, heights], counts, size=min(12, 220 / bins), color="muted"),
        Arrows(PerFrame([(p, 1.26), (p, 1.13)] for p in newest), visible=falling),
    ]
    marks[3].numbers = {
        "mean p": PerFrame(curve.mean_probability for curve in curves),
        "share that is positive": PerFrame(curve.share_positive for curve in curves),
        "count": PerFrame(curve.counts for curve in curves),
    }
    ticks = [0, 0.2, 0.4, 0.6, 0.8, 1]
    x = Axis(-0.02, 1.02, "predicted probability p")
    y = Axis(
        -0.02, 1.27, "share that is positive", ticks={t: f"{t:g}" for t in ticks} | {1.07: "count"}
    )
    return Panel(x, y, marks, title=str(title), width=width, height=400, grid=False)


def _fixed(value: float) -> str:
    return f"{value:z.3f}".replace("-", "−")
