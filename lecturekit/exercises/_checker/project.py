"""A project: exercises that call one another, and that a student may borrow."""

import inspect
import sys
from collections import UserList
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import numpy as np

from lecturekit.exercises._checker.comparing import same
from lecturekit.exercises._checker.diagnosis import names_used
from lecturekit.exercises._checker.exercise import Exercise
from lecturekit.exercises._checker.feedback import (
    NOT_ATTEMPTED,
    NOT_YET,
    RIGHT,
    Feedback,
    type_in_words,
)
from lecturekit.exercises._checker.running import Attempt, Case, Function, attempt, is_stub
from lecturekit.exercises._checker.slips import Slips

Names = dict[str, Any]
# Given a result, a way to run the function again, and the case, it says what is wrong, or "".
Judge = Callable[..., str]

_YOURS, _BORROWED = "your own", "borrowed"
_STATES = {RIGHT: _YOURS, NOT_YET: "not right yet", NOT_ATTEMPTED: "not written yet"}
_BORROWED_FILE = "<borrowed>"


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
        unready = self.unready(needed, names)
        if unready:
            print(f"This cell waits for {_in_words(unready)}. Then run it again.")
        return not unready

    def summary(self) -> None:
        """Print which steps are the student's own, which are borrowed, and which are left."""
        names = sys._getframe(1).f_globals
        states = {step: step._state(names) for step in self.steps.values()}
        width = max(map(len, self.steps))
        for step, state in states.items():
            print(f"{step._number:>2}. {step._name:<{width}}  {state}")
        own, borrowed = (list(states.values()).count(state) for state in (_YOURS, _BORROWED))
        print(f"Of {len(states)} steps: {own} your own, {borrowed} borrowed.")

    def unready(self, needed: Collection[str], names: Names) -> dict["Step", str]:
        states = {step: step._state(names) for name, step in self.steps.items() if name in needed}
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
        self._project, self._judge, self._exact = project, judge, exact
        self._earlier, self._number = dict(project.steps), len(project.steps) + 1

    def __repr__(self) -> str:
        return f"Step {self._number}: use .check({self._name}), .hint(), .solution() or .borrow()"

    def __call__(self, *arguments: Any) -> Any:
        """Let the solutions call one another by the names that the student uses."""
        if sys._getframe(1).f_globals.get("__name__") != self._solution.__module__:
            raise TypeError(f"Call your own `{self._name}`, or `exercises.{self._name}.borrow()`")
        return self._solution(*arguments)

    def borrow(self) -> None:
        """Show our version, and define it in the notebook, where it calls your earlier steps."""
        from IPython.display import Markdown, display

        exec(compile(self._code, _BORROWED_FILE, "exec"), sys._getframe(1).f_globals)
        note = (
            f"**Step {self._number} is borrowed.** `{self._name}` is now our version, below. To go "
            "back to your own, delete the line that borrows it and run your definition again."
        )
        display(Markdown(f"{note}\n\n{self.solution().data}"))

    def _check(self, function: Function) -> Feedback:
        if _is_borrowed(function):
            return Feedback(NOT_ATTEMPTED, f"`{self._name}` is borrowed. Later steps can use it.")
        names = getattr(function, "__globals__", {})
        called = names_used(function) & self._earlier.keys()
        called = {name for name in called if not isinstance(names.get(name), Step)}
        unready = self._project.unready(called, names)
        feedback = self._check_with_ours(function, [step._name for step in unready])
        if feedback.outcome == NOT_YET and (culprit := self._culprit(function, called, unready)):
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

    def _culprit(self, function: Function, called: set[str], unready: Collection["Step"]) -> str:
        """Put our steps in one by one, and return the one that makes the function work."""
        ours = [step._name for step in unready]
        if len(ours) == len(called) or self._check_with_ours(function, called).outcome != RIGHT:
            return ""
        for name in (name for name in self._earlier if name in called and name not in ours):
            ours.append(name)
            if self._check_with_ours(function, ours).outcome == RIGHT:
                break
        return ours[-1]

    def _check_with_ours(self, function: Function, steps: Collection[str]) -> Feedback:
        """Check the function, with our version standing in for some earlier steps."""
        ours = {name: self._earlier[name]._solution for name in steps}
        with _standing_in(getattr(function, "__globals__", {}), ours), _no_figures_left():
            return super()._check(function)

    def _shortcut(self, function: Function) -> Feedback | None:
        """A step that is judged by its method is meant to be done with a library."""
        return None if self._judge else super()._shortcut(function)

    def _state(self, names: Names) -> str:
        """Say how far the notebook's version of this step is, whatever the state of the others."""
        function = names.get(self._name)
        if not callable(function):
            return "not defined: run its cell"
        if _is_borrowed(function):
            return _BORROWED
        if is_stub(function):
            return _STATES[NOT_ATTEMPTED]
        try:
            called = names_used(function) & self._earlier.keys()
            return _STATES[self._check_with_ours(function, called).outcome]
        except Exception:  # as in `check`
            return _STATES[NOT_YET]

    def _problem(self, function: Function, runs: list[Attempt]) -> Feedback | None:
        theirs, case, ours = runs[-1], self._cases[len(runs) - 1], self._ours[len(runs) - 1]
        if theirs.yielded:
            return Feedback(NOT_YET, "A generator can be read only once. Return it in a list.")
        if self._judge and theirs.value is not None:
            fault = self._judge(theirs.value, lambda: attempt(function, case, ours).value, *case)
            if fault or not self._exact:
                return Feedback(NOT_YET, fault) if fault else None
        if feedback := super()._problem(function, runs):
            if feedback.message.startswith("The result differs"):
                feedback.message = _wrong_entry(theirs.value, ours.value) or feedback.message
            return feedback
        return _wrong_type(theirs.value, ours.value)


class Named:
    """A function as the input of a case, which the feedback shows by this name."""

    def __init__(self, name: str, function: Function) -> None:
        self._name, self._function = name, function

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


def _is_borrowed(function: Any) -> bool:
    return inspect.isfunction(function) and function.__code__.co_filename == _BORROWED_FILE


def _in_words(states: Mapping[Step, str]) -> str:
    (first, state), *others = states.items()
    more = f" and {len(others)} more step{'s' * (len(others) > 1)}" * bool(others)
    return f"step {first._number} (`{first._name}`, {state}){more}"


@contextmanager
def _standing_in(names: Names, ours: Names) -> Iterator[None]:
    theirs = {name: names[name] for name in ours if name in names}
    names.update(ours)
    try:
        yield
    finally:
        for name in ours.keys() - theirs.keys():
            del names[name]
        names.update(theirs)


@contextmanager
def _no_figures_left() -> Iterator[None]:
    """Close the plots that a check makes, or the notebook would show them all."""

    def figures() -> set[int]:
        pyplot = sys.modules.get("matplotlib.pyplot")
        return set(pyplot.get_fignums()) if pyplot else set()

    before = figures()
    try:
        yield
    finally:
        for number in figures() - before:
            sys.modules["matplotlib.pyplot"].close(number)
