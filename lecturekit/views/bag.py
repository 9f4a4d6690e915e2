"""A text becomes a row of counts, one term at a time."""

from typing import Any

import numpy as np

from lecturekit.scene import Arrows, PerFrame, Polygons, Scene, Text
from lecturekit.views._parts.common import NO_TERMS, sheet
from lecturekit.views.kit.charts import boxes
from lecturekit.views.words import counted, shortened

_WIDTH, _HEIGHT = 880, 245
_ACROSS = 9
_MOST_TERMS = 18
_MOST_COLUMNS = 10
_LETTERS = 10
_TERM_WIDTH = 96
_CELL_WIDTH = 78
_CELL_Y = 62


def bag_scene(text: str, vectorizer: Any) -> Scene:
    """Show each term of a text going to its column of a fitted CountVectorizer, or to none."""
    terms = list(vectorizer.build_analyzer()(text))
    drawn = terms[:_MOST_TERMS]
    names = vectorizer.get_feature_names_out()
    row = vectorizer.transform([text]).toarray()[0]
    columns = np.sort(np.argsort(row == 0, kind="stable")[:_MOST_COLUMNS])  # the used ones first
    labels = list(names[columns])
    counts, captions = _tally(drawn, vectorizer, columns)
    counts.append(row[columns])
    lost = sum(term not in vectorizer.vocabulary_ for term in terms)
    whole = str(row.tolist()) if len(names) <= _MOST_COLUMNS else f"{len(names):,} numbers long"
    captions.append(f"The vector is {whole}.")
    if lost:
        captions[-1] += f" Dropped: {counted(lost, 'unknown term')}."

    cells = np.c_[_centered(len(labels) + 1, _CELL_WIDTH)[:-1], np.full(len(labels), _CELL_Y)]
    outside = np.array([cells[-1, 0] + _CELL_WIDTH + 4, _CELL_Y])
    place = np.arange(len(drawn))
    across = _centered(min(len(drawn), _ACROSS), _TERM_WIDTH)
    chips = np.c_[across[place % _ACROSS], 218 - 38 * (place // _ACROSS)]
    targets = [cells[labels.index(term)] if term in labels else outside for term in drawn]
    arrows = [(chip - (0, 15), target + (0, 26)) for chip, target in zip(chips, targets)]
    trail = PerFrame(arrows[:done] for done in range(len(drawn) + 2))
    cards = boxes(chips, _TERM_WIDTH - 6, 30)
    elsewhere = "unknown" if len(names) <= _MOST_COLUMNS else "elsewhere"

    marks = [
        Arrows(trail, color="muted", width=1, opacity=0.6, glide=False),
        Polygons(list(cards), color="faint"),
        Polygons(PerFrame([[], *cards, []]), color="accent", opacity=0.2, outline=2, glide=False),
        Arrows(PerFrame([[], *arrows, []]), color="accent", glide=False),
        Text(chips, [shortened(term, _LETTERS) for term in drawn], size=13.5),
        Polygons(boxes(cells, _CELL_WIDTH, 48), color="muted", opacity=0.05, outline=1),
        Text(
            cells,
            PerFrame([str(count) for count in frame] for frame in counts),
            color=PerFrame(np.where(frame, "ink", "muted").tolist() for frame in counts),
            size=22,
            numbers={"column": columns, "term": labels, "count": PerFrame(counts)},
            bold=True,
        ),
        Text(cells, [shortened(label, _LETTERS) for label in labels], offset=(0, -36), size=13.5),
        Text([outside], [elsewhere], color="muted", size=13),
    ]
    panel = sheet(marks, _WIDTH, _HEIGHT)
    notes = []
    if len(terms) > _MOST_TERMS:
        notes.append(
            f"Only the first {_MOST_TERMS} of {len(terms):,} terms are drawn. All count in the end."
        )
    if len(names) > _MOST_COLUMNS:
        notes.append(f"Only {_MOST_COLUMNS} of {len(names):,} columns are drawn.")
    if text.strip() and not terms:
        notes.append(NO_TERMS)
    return Scene([panel], captions, start=-1, seconds=1, note=" ".join(notes))


def _tally(terms: list[str], vectorizer: Any, columns: np.ndarray) -> tuple[list[Any], list[str]]:
    """Return the drawn columns' counts and a caption, at the start and after each term."""
    row = np.zeros(len(vectorizer.vocabulary_), dtype=int)
    counts = [row[columns]]
    captions = ["Every count starts at 0."]
    for term in terms:
        column = vectorizer.vocabulary_.get(term)
        if column is None:
            captions.append(f"“{term}” has no column, so it is dropped.")
        elif vectorizer.binary and row[column]:
            captions.append(f"“{term}” is already present, so its column stays at 1.")
        else:
            row[column] += 1
            captions.append(
                f"“{term}” is counted in its column: {row[column] - 1} + 1 = {row[column]}."
            )
        counts.append(row[columns])
    return counts, captions


def _centered(count: int, width: float) -> np.ndarray:
    return _WIDTH / 2 + width * (np.arange(count) - (count - 1) / 2)
