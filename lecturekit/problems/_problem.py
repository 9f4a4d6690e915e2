"""What a problem is, and how a kind draws a sound one."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from inspect import cleandoc
from itertools import combinations, count, islice

import numpy as np

from lecturekit.problems._working import digits

# numpy promises that this generator, unlike its newer one, gives the same numbers for ever.
Random = np.random.RandomState
_ATTEMPTS = 2000
_LOST_COMMAND = re.compile(r"[\a\b\f\r\t\v][a-z]")  # what Python makes of "\theta" or "\frac"


class _Unsuitable(Exception):
    """The numbers that were drawn make a poor problem."""


def need(condition: object, reason: str = "a call of need() failed") -> None:
    """Draw the problem again unless this holds, as when two scores are tied."""
    if not condition:
        raise _Unsuitable(reason)


@dataclass
class Number:
    """A number to find. `slips` has the value that each typical mistake gives, under its advice.

    An answer may be off by one in the last of its `places`. With 0 places it must be exact.
    """

    question: str
    value: float
    slips: Mapping[str, float] = field(default_factory=dict)
    places: int = 2

    def __post_init__(self) -> None:
        values = [float(value) for value in (self.value, *self.slips.values())]
        need(np.isfinite(values).all(), "an answer or a slip is not finite")
        self.value = round(float(self.value), 9)
        self.slips = {advice: round(float(value), 9) for advice, value in self.slips.items()}
        is_apart = (abs(a - b) > 2.5 * self.tolerance + 1e-9 for a, b in combinations(values, 2))
        need(all(is_apart), f"a slip gives the answer to {self.question!r}, or another slip's")
        need(self.places or self.value % 1 == 0, f"the answer to {self.question!r} needs places")

    @property
    def tolerance(self) -> float:
        return 10.0**-self.places if self.places else 0

    @property
    def right(self) -> str:
        return digits(self.value, self.places)


@dataclass
class Choice:
    """A judgment. `slips` has each wrong option with its advice. The options are sorted."""

    question: str
    right: str
    slips: Mapping[str, str]

    def __post_init__(self) -> None:
        need(self.slips and self.right not in self.slips, "the right option is among the slips")

    @property
    def options(self) -> list[str]:
        return sorted([self.right, *self.slips])


@dataclass
class Problem:
    """All its texts are Markdown. `steps` are the worked solution, to be shown one at a time."""

    statement: str
    answers: Sequence[Number | Choice]
    steps: Sequence[str]

    def __post_init__(self) -> None:
        if isinstance(self.steps, str) or not (self.answers and self.steps):
            raise ValueError("A problem needs a list of answers and a list of steps.")
        questions = [answer.question for answer in self.answers]
        for text in [self.statement, *questions, *self.steps]:
            if "$" in text and _LOST_COMMAND.search(text):
                raise ValueError(f'Python took a backslash out of {text!r}. Write it as r"…".')


@dataclass
class Kind:
    """A family of problems that differ in their numbers."""

    function: Callable[[Random], Problem]
    lesson: str = ""
    points: float = 2

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def title(self) -> str:
        return cleandoc(self.function.__doc__ or self.name).splitlines()[0].removesuffix(".")

    def draw(self, seed: int | str = 0) -> Problem:
        """Return the problem of this seed, which is the same on every machine."""
        key = sha256(f"{self.name}:{seed}".encode()).digest()
        rng = Random(np.frombuffer(key, "<u4"))
        for _ in range(_ATTEMPTS):
            try:
                with np.errstate(all="ignore"):  # A slip may well divide by zero.
                    return self.function(rng)
            except _Unsuitable as error:
                reason = error
        raise ValueError(f"{self.name} was drawn {_ATTEMPTS} times in vain: {reason}. Mend that.")

    def variants(self, number: int, seed: int | str = 0) -> list[Problem]:
        """Return that many different problems, or all that can be found if they are fewer."""
        return list(islice(self.different(seed), number))

    def different(self, seed: int | str) -> Iterator[Problem]:
        """Yield problems with different statements, until new ones have become rare."""
        seen: set[str] = set()
        for attempt in count():
            problem = self.draw(f"{seed}:{attempt}")
            if problem.statement not in seen:
                seen.add(problem.statement)
                yield problem
            elif attempt > 20 * len(seen) + 50:
                return


def kind(lesson: str = "", points: float = 2) -> Callable[[Callable[[Random], Problem]], Kind]:
    """Make a kind of a function from a random generator to a `Problem`, titled by its docstring."""
    if callable(lesson):
        raise TypeError("Write @kind() with its parentheses.")
    return lambda function: Kind(function, lesson, points)
