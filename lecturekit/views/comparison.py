"""A student's run beside the reference."""

from collections.abc import Callable, Sequence
from itertools import takewhile
from typing import Any

import numpy as np

from lecturekit.scene import PointSet, Scene, Text
from lecturekit.views._parts.steps import changes_in_words, start_in_words, weights_panel
from lecturekit.views.words import counted


def comparison_scene(
    theirs: Sequence[Any],
    ours: Sequence[Any],
    data: PointSet,
    explain: Callable[[np.ndarray], str],
    start: int,
) -> Scene:
    """Show two lists of weights step by step; `explain(w)` words our update from w."""
    shown = theirs[: len(ours) + 20]
    yours = np.array(list(takewhile(lambda w: np.abs(w).max() < 1e100, shown)), dtype=float)
    reference = np.array(ours, dtype=float)
    frames = np.arange(max(len(yours), len(reference)))
    stopped = "overflowed" if len(yours) < len(shown) else "stopped"

    captions = [f"Both start from {start_in_words(yours[0])}"]
    changes = changes_in_words(yours[:-1], yours[1:])
    for i in frames[1:]:
        mine = f"{stopped} after {counted(len(yours) - 1, 'step')}."
        model = f"stopped after {counted(len(reference) - 1, 'step')}."
        if i < len(yours):
            mine = changes[i - 1]
        if i < len(reference):
            model = explain(reference[i - 1])
        captions.append(f"Step {i}. Yours: {mine}\nOurs: {model}")

    panels = []
    for title, run in [("Your loop", yours), ("Ours", reference)]:
        panel = weights_panel(run[frames.clip(max=len(run) - 1)], data, title=title, width=440)
        if len(data) <= 12:
            numbers = Text(data.positions, range(len(data)), offset=(13, 11), halo=True)
            panel.marks = [*panel.marks, numbers]
        panels.append(panel)
    note = f"Your first {len(shown) - 1} steps are shown." if len(shown) < len(theirs) else ""
    return Scene(panels, captions, start=min(start, frames[-1]), note=note)
