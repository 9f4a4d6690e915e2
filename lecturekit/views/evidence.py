"""How much each word of a text adds to a linear model's score."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from sklearn.utils.validation import check_is_fitted

from lecturekit._arguments import check_positive
from lecturekit.scene import Axis, Bars, Lines, Panel, PerFrame, Scene, Text, class_styles
from lecturekit.views._parts.common import NO_TERMS, sigmoid_in_words, weights_of
from lecturekit.views.kit.arithmetic import calculation
from lecturekit.views.words import counted, number, shortened

_MOST_ROWS, _FEWEST_ROWS = 12, 5
_LABEL_LETTERS = 14


class _Row(NamedTuple):
    """A label, and what it adds to each model's score: None for a word outside the vocabulary."""

    label: str
    evidence: np.ndarray | None


def evidence_scene(
    text: str, vectorizer: Any, models: Mapping[str, Any], *, reach: float = 8
) -> Scene:
    """Return each model's score for a text, built up word by word. It opens on the total.

    `models` maps a title to a two-class MultinomialNB or LogisticRegression, fitted on the
    vectorizer's output. Beyond twelve different words, the weakest share one row. The axis shows
    scores up to `reach` on both sides, and doubles that only when it must.
    """
    check_positive("reach", reach)
    W = _weights(models, len(vectorizer.get_feature_names_out()))
    classes = next(iter(models.values())).classes_
    first = "bias" if any(hasattr(model, "coef_") for model in models.values()) else "prior"
    with np.errstate(invalid="ignore"):  # without smoothing, ∞ − ∞ is undefined
        rows = [_Row(f"({first})", W[:, 0]), *_word_rows(text, vectorizer, W[:, 1:])]
        steps = [np.zeros(len(W)) if row.evidence is None else row.evidence for row in rows]
        totals = np.cumsum(steps, axis=0)

    while reach < np.abs(totals[np.isfinite(totals)]).max():
        reach *= 2
    x = Axis(-1.1 * reach, 1.1 * reach, f"← {classes[0]}     score z     {classes[1]} →")
    width = min(640, 880 / min(len(models), 2))
    panels = [
        _panel(str(title), rows, i, totals[:, i], classes, x, width)
        for i, title in enumerate(models)
    ]
    captions = [_caption(rows, totals, frame, list(models), classes) for frame in range(len(rows))]
    captions.append(_verdict(totals[-1], classes, list(models)))
    note = ""
    if text.strip() and len(rows) == 1:
        note = NO_TERMS
    return Scene(panels, captions, start=-1, columns=2, seconds=0.9, note=note)


def _weights(models: Mapping[str, Any], width: int) -> np.ndarray:
    """Return one row for each model, bias first, such that w·x is the log odds of class 1."""
    if not isinstance(models, Mapping) or not models:
        raise ValueError('Give the models with their titles, as in {"naive Bayes": model}.')
    rows = []
    for title, model in models.items():
        check_is_fitted(model)
        if len(model.classes_) != 2 or any(
            list(other.classes_) != list(model.classes_) for other in models.values()
        ):
            raise ValueError("Evidence is weighed between two classes. Fit each model on the same.")
        if hasattr(model, "linear_weights"):
            with np.errstate(invalid="ignore"):
                rows.append(np.diff(model.linear_weights(), axis=0)[0])
        elif len(getattr(model, "coef_", ())) == 1:
            rows.append(weights_of(model))
        else:
            raise ValueError(
                f"{title} has no word weights. Use MultinomialNB or LogisticRegression."
            )
        if len(rows[-1]) != width + 1:
            raise ValueError(f"{title} has other columns. Fit it on this vectorizer's output.")
    return np.array(rows)


def _word_rows(text: str, vectorizer: Any, W: np.ndarray) -> list[_Row]:
    """Return a row for each different term, in reading order."""
    x = vectorizer.transform([text])
    values = dict(zip(x.indices, x.data))
    rows = []
    for term in dict.fromkeys(vectorizer.build_analyzer()(text)):
        column = vectorizer.vocabulary_.get(term)
        value = values.get(column, 1)
        times = "" if value == 1 else f" ×{number(value)}"
        label = shortened(term, _LABEL_LETTERS - len(times)) + times
        rows.append(_Row(label, None if column is None else value * W[:, column]))
    if len(rows) <= _MOST_ROWS:
        return rows

    strength = [-1 if row.evidence is None else np.abs(row.evidence).max() for row in rows]
    order = np.argsort(np.negative(strength), kind="stable")
    kept = sorted(order[: _MOST_ROWS - 2])
    others = [rows[i] for i in order[_MOST_ROWS - 2 :]]
    known = [row.evidence for row in others if row.evidence is not None]
    rows = [rows[i] for i in kept]
    if known:
        rows.append(_Row(f"({counted(len(known), 'other')})", np.sum(known, axis=0)))
    if len(others) > len(known):
        rows.append(_Row(f"({len(others) - len(known):,} more)", None))
    return rows


def _panel(
    title: str, rows: list[_Row], model: int, totals: Any, classes: Any, x: Axis, width: float
) -> Panel:
    """Return a staircase of bars, each starting where the last one ended, and then their sum."""
    steps = [0 if row.evidence is None else row.evidence[model] for row in rows] + [totals[-1]]
    ends = np.nan_to_num(np.r_[totals, totals[-1]]).clip(x.low, x.high)
    starts = np.r_[0, ends[:-2], 0]
    ends = np.where(np.isinf(steps), np.clip(steps, x.low, x.high), ends)  # off the edge
    down = -np.arange(len(ends), dtype=float)
    styles = class_styles(classes)
    shown = [np.arange(len(ends)) <= frame for frame in range(len(ends))]

    amounts = ["unknown" if row.evidence is None else _amount(z) for row, z in zip(rows, steps)]
    amounts.append(_amount(totals[-1]))
    left = np.minimum(starts, ends)
    right = np.maximum(starts, ends)
    on_right = right < 0.55 * x.high
    on_left = left > 0.55 * x.low
    on_left &= ~on_right
    inks = ["muted" if amount == "unknown" else "ink" for amount in amounts]
    places: list[Any] = [
        (right, on_right, "left", 5),
        (left, on_left, "right", -5),
        ((left + right) / 2, ~on_left & ~on_right, "center", 0),
    ]

    stairs = [[(end, y), (end, y - np.isfinite(z))] for end, y, z in zip(ends, down, totals)]
    tips = PerFrame(np.where(on, ends, starts) for on in shown)
    colors = [styles[int(step > 0)] for step in steps]
    marks = [
        Lines([(0, 1), (0, -_MOST_ROWS - 3)], color="muted", width=1, dashed=True),
        Lines(stairs, color="muted", width=1, opacity=PerFrame(1.0 * on[1:] for on in shown)),
        Bars(down, tips, base=starts, horizontal=True, thickness=0.66, color=colors),
    ]
    marks[-1].opacity = PerFrame(1.0 * on for on in shown)
    marks[-1].numbers = {
        "term": [*(row.label for row in rows), "(total)"],
        "adds": steps,
        "score z so far": np.r_[totals, totals[-1]],
    }
    for at, here, align, shift in places:
        xy = np.c_[at, down]
        texts = PerFrame(np.where(on & here, amounts, "") for on in shown)
        marks.append(Text(xy, texts, align=align, offset=(shift, 0), color=inks, halo=True))
    # Labels of one length keep the plot area still.
    labels = [label.rjust(_LABEL_LETTERS) for label in [*(row.label for row in rows), "(total)"]]
    y = Axis(-max(len(rows), _FEWEST_ROWS + 1) - 0.6, 0.6, ticks=dict(zip(down, labels)))
    return Panel(x, y, marks, title=title, width=width, height=380, grid=False)


def _amount(z: float, signed: bool = True) -> str:
    if np.isnan(z):
        return "undefined"
    return number(z if abs(z) > 1e-12 else 0, signed=signed).replace("inf", "∞")


def _caption(
    rows: list[_Row], totals: np.ndarray, frame: int, titles: list[str], classes: Any
) -> str:
    label, evidence = rows[frame]
    if frame == 0:
        return "Before any word: " + _by_model([f"z = {_amount(z)}" for z in totals[0]], titles)
    if evidence is None:
        return f"“{label}”: unknown. What is not in the vocabulary adds nothing."
    sums = [_added(before, step) for before, step in zip(totals[frame - 1], evidence)]
    return f"“{label}”{_leaning(evidence, classes)}: {_by_model(sums, titles)}"


def _leaning(evidence: np.ndarray, classes: Any) -> str:
    """Return which class a row speaks for, if all the models agree."""
    if (evidence > 1e-12).all():
        return f" speaks for {classes[1]}"
    if (evidence < -1e-12).all():
        return f" speaks for {classes[0]}"
    return ""


def _added(before: float, step: float) -> str:
    equals = "≈" if np.isfinite([before, step]).all() else "="
    sign, formula = ("−", np.subtract) if step < 0 else ("+", np.add)
    operands = [0 if abs(z) <= 1e-12 else z for z in (before, abs(step))]
    return calculation(f"z = {{}} {sign} {{}} {equals} {{}}", formula, *operands)


def _verdict(scores: np.ndarray, classes: Any, titles: list[str]) -> str:
    parts = [
        "undefined, since both classes have probability 0"
        if np.isnan(z)
        else f"z = {_amount(z, False)}, so P({classes[1]}) = {sigmoid_in_words(z)}"
        for z in scores
    ]
    return f"Total: {_by_model(parts, titles)}"


def _by_model(parts: list[str], titles: list[str]) -> str:
    if len(parts) > 1:
        parts = [f"{part} ({title})" for part, title in zip(parts, titles)]
    return "; ".join(parts) + "."
