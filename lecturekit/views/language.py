"""A language model at work: reading a text, writing one, and learning to."""

import textwrap
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import islice
from typing import Any

import numpy as np

from lecturekit.scene import Axis, Lines, Panel, PerFrame, Points, Scene, Text
from lecturekit.views import kit

_MOST_SYMBOLS = 300
_MOST_NAMED = 8
_LINES, _LETTERS = 8, 30


def reading_scene(
    text: str, predict: Callable[[str], Any], symbols: Sequence[str], *, typed: str = ""
) -> Scene:
    """Show what a model expects at each place in a text, and open on what it expects at the end.

    `predict(beginning)` returns a probability for each of the `symbols`. If the text is what
    cleaning left of a `typed` one, a note names the characters that were lost.
    """
    unknown = sorted(set(text) - set(symbols))
    if unknown:
        raise ValueError(f"{unknown[0]!r} is not one of the symbols. Clean the text first.")
    first = max(0, len(text) - _MOST_SYMBOLS)
    texts = [text[:end] for end in range(first, len(text) + 1)]
    P = _checked([predict(beginning) for beginning in texts], symbols)
    actual = [symbols.index(symbol) for symbol in text[first:]]
    captions = [
        f"Next comes {_named(symbols[c])}, which had a probability of {kit.number(p[c], 3)}. "
        f"The favorite was {_named(symbols[p.argmax()])}."
        if np.ptp(p)
        else f"Next comes {_named(symbols[c])}. The model had no favorite."
        for p, c in zip(P, actual)
    ]
    likeliest = (
        f"{_named(symbols[c])} ({kit.probability(P[-1, c])})" for c in np.argsort(-P[-1])[:3]
    )
    ending = f"The likeliest next symbols are {kit.listed(likeliest)}."
    captions.append(ending if np.ptp(P[-1]) else "Every symbol is equally likely to come next.")
    panels = [_page(texts, "Read so far"), _chances(P, [*actual, None], symbols, "really next")]
    note = f"Frames show the last {_MOST_SYMBOLS} symbols." if first else ""
    return Scene(
        panels, captions, start=-1, seconds=0.8, note=f"{note} {_lost(typed, symbols)}".strip()
    )


def writing_scene(
    steps: Iterable[tuple[str, Any]], symbols: Sequence[str], *, typed: str = ""
) -> Scene:
    """Show a text being sampled. Each step is the text, and the chances of its last symbol.

    `typed` is its beginning before cleaning, as for `reading_scene`.
    """
    run = list(islice(steps, _MOST_SYMBOLS + 1))
    if not 1 <= len(run) <= _MOST_SYMBOLS:
        raise ValueError(f"There is room for 1 to {_MOST_SYMBOLS} steps. Change the length.")
    texts = [text for text, _ in run]
    P = _checked([p for _, p in run], symbols)
    drawn = [symbols.index(text[-1]) for text in texts]
    captions = [
        f"Draw {n} is {_named(symbols[c])}, which had a probability of {kit.number(p[c], 3)}."
        for n, (p, c) in enumerate(zip(P, drawn), start=1)
    ]
    panels = [_page(texts, "Written so far"), _chances(P, drawn, symbols, "drawn")]
    return Scene(panels, captions, seconds=0.25, note=_lost(typed, symbols))


def learning_scene(
    steps: Iterable[tuple[int, float, str]], rivals: Mapping[str, float] | None = None
) -> Scene:
    """Show samples beside a falling perplexity. Each step is (updates, perplexity, sample).

    `rivals` are the perplexities of other models, by name.
    """
    run = list(steps)
    if not run or min(updates for updates, _, _ in run) < 1:
        raise ValueError("Yield (updates, perplexity, sample) at least once, from update 1 on.")
    updates, perplexities, samples = zip(*run)
    rivals = rivals or {}
    x = Axis(0.8, 1.3 * max(updates), "updates", log=True)
    y = Axis(0, 1.08 * max([*perplexities, *rivals.values()]), "test perplexity")
    marks = kit.curve(updates, perplexities)
    for name, level in rivals.items():
        ends = [(x.low, level), (x.high, level)]
        numbers = {"model": name, y.label: level}
        marks += [
            Lines(ends, color="muted", width=1, dashed=True, numbers=numbers),
            Text((1, level), f"{name}: {level:.1f}", color="muted", align="left", offset=(0, 9)),
        ]
    captions = [
        f"After {kit.counted(n, 'update')}, the cross-entropy is {np.log(value):.2f} and the "
        f"perplexity {value:.1f}."
        for n, value in zip(updates, perplexities)
    ]
    progress = Panel(x, y, marks, width=500, grid=False)
    return Scene([_page(samples, "A sample", cursor=""), progress], captions, seconds=1.2)


def _lost(typed: str, symbols: Sequence[str]) -> str:
    """Return a note on the typed characters that are no symbols, in either case."""
    lost = [f"“{c}”" for c in dict.fromkeys(typed) if c not in symbols and c.lower() not in symbols]
    if len(lost) > _MOST_NAMED:
        lost[_MOST_NAMED:] = [kit.counted(len(lost) - _MOST_NAMED, "other")]
    return f"The model does not see {kit.listed(lost)}: it has no such symbol." if lost else ""


def _page(texts: Sequence[str], title: str, cursor: str = "|") -> Panel:
    """Return the last lines of each frame's text."""
    pages = [textwrap.wrap(text + cursor, _LETTERS) for text in texts]
    pages = [page if len(page) <= _LINES else ["…", *page[1 - _LINES :]] for page in pages]
    filled = PerFrame(page + [""] * (_LINES - len(page)) for page in pages)
    lines = Text(
        [(0.04, row) for row in range(_LINES)], filled, size=18, align="left", numbers=True
    )
    return Panel(Axis(0, 1), Axis(_LINES + 0.5, -0.7), [lines], title=title, width=380, axes=False)


def _chances(P: np.ndarray, chosen: Sequence[Any], symbols: Sequence[str], label: str) -> Panel:
    """Return a bar for each symbol on each frame, with the chosen one in full color."""
    is_chosen = np.array([[c == own for c in range(len(symbols))] for own in chosen])
    spots = PerFrame((c or 0, 1.06) for c in chosen)
    visible = PerFrame(c is not None for c in chosen)
    numbers = {"next symbol": [_named(symbol) for symbol in symbols], "probability": PerFrame(P)}
    marks = [
        *kit.bars(P, horizontal=False, opacity=0.45, glide=False, numbers=numbers),
        *kit.bars(P * is_chosen, horizontal=False, glide=False, numbers=False),
        Points(spots, color="ink", shape="wedge", visible=visible, glide=False, label=label),
    ]
    x = kit.column_axis((s.replace(" ", "_") for s in symbols), "next symbol (_ is a space)")
    return Panel(x, Axis(0, 1.12, "probability"), marks, width=500, grid=False)


def _checked(rows: list[Any], symbols: Sequence[str]) -> np.ndarray:
    if any(np.shape(row) != (len(symbols),) for row in rows):
        raise ValueError(f"Give one probability for each of the {len(symbols)} symbols.")
    return np.array(rows, dtype=float)


def _named(symbol: str) -> str:
    return {" ": "a space", ".": "a period"}.get(symbol, f"“{symbol}”")
