"""An exercise whose answer is a training loop: its run is played beside the reference."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from lecturekit.exercises._checker.answer import Answer
from lecturekit.exercises._checker.comparing import as_numbers, same
from lecturekit.exercises._checker.exercise import Exercise
from lecturekit.exercises._checker.feedback import NOT_YET, RIGHT, Feedback, shown
from lecturekit.exercises._checker.running import Attempt, Case, Function, attempt
from lecturekit.exercises._checker.slips import Slips


def loop_exercise(
    cases: Sequence[Case],
    hints: Sequence[str] = (),
    slips: Slips | None = None,
    explain: Callable[..., str] | None = None,
    regression: bool = False,
) -> Callable[[Function], "LoopExercise"]:
    """Make an exercise out of a generator `solution(X, y, w, ...)` that yields after each update.

    X has a bias column and one or two features; y holds labels, or one-hot rows.
    `explain(X, y, w, ...)` returns the arithmetic of the right update from w.
    """
    return lambda solution: LoopExercise(solution, cases, hints, slips or {}, explain, regression)


class LoopExercise(Exercise):
    """A generator of weights for the student to write."""

    def __init__(
        self,
        solution: Function,
        cases: Sequence[Case],
        hints: Sequence[str],
        slips: Slips,
        explain: Callable[..., str] | None,
        regression: bool,
    ) -> None:
        super().__init__(solution, cases, hints, slips)
        self._explain = explain
        self._regression = regression

    def _praise(self, runs: list[Attempt]) -> Feedback:
        steps = self._updates(runs[0], 0)
        message = f"Your loop makes the same updates as ours on all {len(self.cases)} inputs."
        return Feedback(RIGHT, message, {}, partial(self._scene, self.cases[0], steps, steps, 0))

    def _problem(self, answer: Answer, runs: list[Attempt]) -> Feedback | None:
        last = len(runs) - 1
        theirs = runs[last]
        case = self.cases[last]
        ours = self.ours[last].value
        if not theirs.yielded and not _holds_weights(theirs.value, case):
            message = "Nothing was yielded. Put `yield w` inside the loop, after each update."
            return Feedback(NOT_YET, message, {"You returned": shown(theirs.value)})
        if not _holds_weights(theirs.value, case):
            message = f"Each step must be the weights alone, with shape {np.shape(case[2])}."
            return Feedback(NOT_YET, message, {"You yielded": shown(theirs.value[:3])})
        steps = self._updates(theirs, last)
        if same(steps, ours):
            return None

        agreed = next(
            (i for i, pair in enumerate(zip(steps, ours)) if not same(*pair)),
            min(len(steps), len(ours)),
        )
        evidence = {
            f"{whose} step {agreed + 1}": shown(run[agreed]) if agreed < len(run) else "(stopped)"
            for whose, run in [("Your", steps), ("Our", ours)]
        }
        slip = self._named_slip(answer, runs)
        if slip and agreed >= min(4, len(steps), len(ours)):  # The first steps do not show it.
            mistaken = attempt(self.slips[slip], case, self.ours[last])
            slip = slip if same(self._updates(mistaken, last), steps) else ""
        message = slip or _general_slip(theirs, steps, ours, agreed)
        if theirs.cut_off:
            message += f" Your loop had not ended after {len(steps)} steps, so it was cut off."
        scene = partial(self._scene, case, steps, ours, agreed + 1)
        return Feedback(NOT_YET, message, evidence, scene, slip=slip)

    def _alike(self, one: Attempt, other: Attempt, i: int) -> bool:
        # A slip shows in the first steps. After that, two faulty loops may end differently.
        early = min(4, len(self.ours[i].value))
        return same(self._updates(one, i)[:early], self._updates(other, i)[:early])

    def _updates(self, run: Attempt, i: int) -> list[Any]:
        """Return a run's steps on case i, without the start if it yielded that too."""
        case = self.cases[i]
        ours = self.ours[i].value
        steps = list(map(as_numbers, run.value)) if _holds_weights(run.value, case) else []
        yields_start = steps and same(steps[0], case[2])
        if yields_start and ours and same(ours[0], case[2]):
            yields_start = len(steps) > len(ours)
        return steps[1:] if yields_start else steps

    def _scene(self, case: Case, theirs: list[Any], ours: list[Any], start: int) -> Any:
        from lecturekit.scene import PointSet
        from lecturekit.views.comparison import comparison_scene

        X, y, w, *settings = case
        labels = np.argmax(y, axis=1) if np.ndim(y) == 2 else y
        data = PointSet(X[:, 1:], labels, regression=self._regression)

        def explain(before: np.ndarray) -> str:
            if self._explain is None:
                return "it is drawn beside yours."
            return self._explain(X, y, before, *settings)

        return comparison_scene([w, *theirs], [w, *ours], data, explain, start)


def _holds_weights(steps: Any, case: Case) -> bool:
    if not isinstance(steps, list | tuple | np.ndarray) or not np.iterable(steps):
        return False
    return all(getattr(as_numbers(step), "shape", None) == np.shape(case[2]) for step in steps)


def _general_slip(theirs: Attempt, steps: list[Any], ours: list[Any], agreed: int) -> str:
    if not theirs.yielded and len(steps) > 1 and all(same(step, steps[-1]) for step in steps):
        return "Your list holds one array many times, changed in place. Append `w.copy()`."
    if agreed == len(ours):
        return "Your loop goes on after ours has stopped. Check when it should end."
    if len(steps) == 1 and same(steps[0], ours[-1]):
        return "Only the last weights were yielded. Indent `yield w`, so that it is in the loop."
    if agreed == len(steps) == len(ours) - 1 < len(theirs.value):
        return "The start is yielded, and the last weights are not. Put `yield` after the update."
    if agreed == len(steps):
        return "Your loop stops too early. Check its condition, and that it yields every update."
    return f"The runs part at step {agreed + 1}. The player shows both updates."
