"""A project: exercises that call one another, and that a student may borrow."""

import sys
from collections import UserList
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from lecturekit.exercises._checker.answer import (
    BORROWED_FILE,
    Answer,
    LocalAnswer,
    Names,
    names_used,
)
from lecturekit.exercises._checker.comparing import same
from lecturekit.exercises._checker.exercise import Exercise
from lecturekit.exercises._checker.feedback import (
    NOT_ATTEMPTED,
    NOT_YET,
    RIGHT,
    RUN_ITS_CELL,
    Feedback,
    type_in_words,
)
from lecturekit.exercises._checker.plots import no_figures_left
from lecturekit.exercises._checker.running import Attempt, Case, Function
from lecturekit.exercises._checker.slips import Slips

# Given a result, `again`, and the case, it says what is wrong, or "". `again()` runs the function
# once more, and `again(probe)` runs `probe(function, *case)`. In marking, a judge gets only plain
# data. So a probe, from a file with no solution, does whatever needs the student's own objects.
Judge = Callable[..., str]

_YOURS, _BORROWED = "your own", "borrowed"
_STATES = {RIGHT: _YOURS, NOT_YET: "not right yet", NOT_ATTEMPTED: "not written yet"}


class Project:
    """The steps of one notebook. It keeps no progress: it looks at the notebook's own names."""

    def __init__(self) -> None:
        self.steps: dict[str, Step] = {}

    def step(
        self,
        cases: Sequence[Case] | Callable[[], list[Case]],
        hints: Sequence[str] = (),
        slips: Slips | None = None,
        judge: Judge | None = None,
        exact: bool = True,
    ) -> Callable[[Function], "Step"]:
        """Make the next step out of its solution, as `exercise` does.

        Cases that need a large library are given as a function. `judge` looks at the method. With
        `exact=False` there are many right answers, and it alone decides.
        """

        def add(solution: Function) -> Step:
            inputs = _Later(cases) if callable(cases) else cases
            step = Step(self, solution, inputs, hints, slips or {}, judge, exact)
            self.steps[solution.__name__] = step
            return step

        return add

    def ready(self, *steps: str) -> bool:
        """Tell whether these steps work, and all that they call. If not, print what is missing."""
        names = sys._getframe(1).f_globals
        needed = set(steps).union(*(names_used(names.get(name)) for name in steps))
        unready = self.unready(needed, _in_notebook(names))
        if unready:
            print(f"This cell waits for {_in_words(unready)}. Then run it again.")
        return not unready

    def summary(self) -> None:
        """Print which steps are the student's own, which are borrowed, and which are left."""
        names = sys._getframe(1).f_globals
        states = {
            step: step.state(LocalAnswer(names.get(name))) for name, step in self.steps.items()
        }
        width = max(map(len, self.steps))
        for step, state in states.items():
            print(f"{step.number:>2}. {step.name:<{width}}  {state}")
        own, borrowed = (list(states.values()).count(state) for state in (_YOURS, _BORROWED))
        print(f"Of {len(states)} steps: {own} your own, {borrowed} borrowed.")

    def unready(
        self, needed: Collection[str], answer_to: Callable[[str], Answer]
    ) -> dict["Step", str]:
        states = {
            step: step.state(answer_to(name)) for name, step in self.steps.items() if name in needed
        }
        return {step: state for step, state in states.items() if state not in (_YOURS, _BORROWED)}


class Step(Exercise):
    """A function for the student to write, which may call those of earlier steps."""

    def __init__(
        self,
        project: Project,
        solution: Function,
        cases: Sequence[Case],
        hints: Sequence[str],
        slips: Slips,
        judge: Judge | None,
        exact: bool,
    ) -> None:
        super().__init__(solution, cases, hints, slips)
        self.earlier = dict(project.steps)
        self.number = len(project.steps) + 1
        self.keeps = self.parameters  # One step's input is often the next one's too.
        self.exact = exact
        self._project = project
        self._judge = judge

    def __repr__(self) -> str:
        return f"Step {self.number}: use .check({self.name}), .hint(), .solution() or .borrow()"

    def __call__(self, *arguments: Any) -> Any:
        """Let the solutions call one another by the names that the student uses."""
        if sys._getframe(1).f_globals.get("__name__") != self.reference.__module__:
            raise TypeError(f"Call your own `{self.name}`, or `exercises.{self.name}.borrow()`")
        return self.reference(*arguments)

    def borrow(self) -> None:
        """Show our version, and define it in the notebook, where it calls your earlier steps."""
        from IPython.display import Markdown, display

        exec(compile(self.code, BORROWED_FILE, "exec"), sys._getframe(1).f_globals)
        note = (
            f"**Step {self.number} is borrowed.** `{self.name}` is now our version, below. To go "
            "back to your own, delete the line that borrows it and run your definition again."
        )
        display(Markdown(f"{note}\n\n{self.solution().data}"))

    def state(self, answer: Answer) -> str:
        """Say how far an answer to this step is, whatever the state of the others."""
        outline = answer.outline(len(self.parameters))
        if not outline.is_callable:
            return f"not defined: {RUN_ITS_CELL}"
        if outline.is_borrowed:
            return _BORROWED
        try:
            called = self.earlier.keys() & outline.names_read
            return _STATES[self._check_with_ours(answer, called).outcome]
        except Exception:  # as in `check`
            return _STATES[NOT_YET]

    def _check(self, answer: Answer) -> Feedback:
        outline = answer.outline(len(self.parameters))
        if outline.is_borrowed:
            return Feedback(NOT_ATTEMPTED, f"`{self.name}` is borrowed. Later steps can use it.")
        called = self.earlier.keys() & outline.names_read
        unready = self._project.unready(called, answer.beside)
        feedback = self._check_with_ours(answer, [step.name for step in unready])
        culprit = self._culprit(answer, called, unready) if feedback.outcome == NOT_YET else ""
        if culprit:
            feedback.slip = ""
            feedback.message = (
                f"This step works with our `{culprit}`, but not with yours. Try that on the input "
                "below, and compare the result and its type with that step's text."
            )
        if unready and feedback.outcome != NOT_ATTEMPTED:
            feedback.message += (
                f" It calls {_in_words(unready)}, so this check used ours instead. "
                "Go back to that before you go on."
            )
        return feedback

    def _culprit(self, answer: Answer, called: set[str], unready: Collection["Step"]) -> str:
        """Put our steps in one by one, and return the one that makes the function work."""
        ours = [step.name for step in unready]
        if len(ours) == len(called) or self._check_with_ours(answer, called).outcome != RIGHT:
            return ""
        for name in (name for name in self.earlier if name in called and name not in ours):
            ours.append(name)
            if self._check_with_ours(answer, ours).outcome == RIGHT:
                break
        return ours[-1]

    def _check_with_ours(self, answer: Answer, steps: Collection[str]) -> Feedback:
        """Check the answer, with our version standing in for some earlier steps."""
        with no_figures_left():
            return super()._check(answer.using({name: self.earlier[name] for name in steps}))

    def _shortcut(self, answer: Answer) -> Feedback | None:
        """A step that is judged by its method is meant to be done with a library."""
        return None if self._judge else super()._shortcut(answer)

    def _problem(self, answer: Answer, runs: list[Attempt]) -> Feedback | None:
        theirs = runs[-1]
        last = len(runs) - 1

        def again(probe: Function | None = None) -> Any:
            run = answer.attempt(self.cases[last], self._limits(last), probe)
            if run.error:
                raise RuntimeError(f"on a second call, {type(run.error).__name__}: {run.error}")
            return run.value

        if theirs.yielded:
            return Feedback(NOT_YET, "A generator can be read only once. Return it in a list.")
        if self._judge and theirs.value is not None:
            fault = self._judge(theirs.value, again, *self.cases[last])
            if fault:
                return Feedback(NOT_YET, fault)
            if not self.exact:
                return None
        return super()._problem(answer, runs) or _wrong_type(theirs.value, self.ours[last].value)

    def _difference(self, theirs: Attempt, expected: Any) -> str:
        return super()._difference(theirs, expected) or _wrong_entry(theirs.value, expected)


class Named:
    """A function as the input of a case, which the feedback shows by this name."""

    def __init__(self, name: str, function: Function) -> None:
        self._name = name
        self._function = function

    def __call__(self, *arguments: Any) -> Any:
        return self._function(*arguments)

    def __repr__(self) -> str:
        return self._name


class _Later(UserList[Case]):
    """Cases that are made when first needed."""

    def __init__(self, make: Callable[[], list[Case]]) -> None:
        self._make = make

    @cached_property
    def data(self) -> list[Case]:  # type: ignore[override]
        return self._make()


def _wrong_entry(got: Any, expected: Any) -> str:
    """Return where to look in a small dictionary of named results."""
    if not isinstance(got, dict) or not isinstance(expected, dict) or len(expected) > 3:
        return ""
    keys = [f'`"{key}"`' for key in expected]
    if got.keys() != expected.keys():
        return f"The keys must be exactly {', '.join(keys)}."
    wrong = [name for name, key in zip(keys, expected) if not same(got[key], expected[key])]
    return f"The value under {' and '.join(wrong)} differs. Work it out on paper for this input."


def _wrong_type(got: Any, expected: Any) -> Feedback | None:
    """Elsewhere a list may stand in for an array, but later steps do arithmetic on this result."""
    if isinstance(expected, dict):
        return next(filter(None, (_wrong_type(got[key], expected[key]) for key in expected)), None)
    if isinstance(expected, list) and all(type(item) is int for item in expected):
        is_empty_list = isinstance(got, list) and not got
        return None if is_empty_list else _wrong_type(np.asarray(got), np.array(expected, int))
    if isinstance(expected, tuple | list):
        return next(filter(None, map(_wrong_type, got, expected)), None)
    if isinstance(expected, np.ndarray) and type(got) is not np.ndarray:
        message = f"The values are right, but later steps need an array, not {type_in_words(got)}."
        return Feedback(NOT_YET, f"{message} `np.array(…)` makes one.")
    if (
        isinstance(expected, np.ndarray)
        and expected.dtype.kind == "i"
        and got.dtype.kind not in "iu"
    ):
        return Feedback(NOT_YET, "The values are right, but must be integers: `.astype(int)`.")
    return None


def _in_notebook(names: Names) -> Callable[[str], Answer]:
    return lambda name: LocalAnswer(names.get(name))


def _in_words(states: Mapping[Step, str]) -> str:
    (first, state), *others = states.items()
    words = f"step {first.number} (`{first.name}`, {state})"
    if not others:
        return words
    return f"{words} and {len(others)} more {'step' if len(others) == 1 else 'steps'}"
