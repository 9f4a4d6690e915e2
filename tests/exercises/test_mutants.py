"""No slip in a solution is told "right".

A mutant that passes needs a new case in its exercise. If no input can tell it from the solution,
list it in `tests/lessons/test_<lesson>.py`, as `EQUIVALENT = {exercise: {line: reason}}`.
"""

import pkgutil
from importlib import import_module

import numpy as np
import pytest

from lecturekit import exercises
from lecturekit.exercises._checker import running
from tests.exercises.mutants import mutants
from tests.lessons.running import lesson_file_of

EXERCISES = {
    f"{module.name}.{name}": value
    for module in pkgutil.iter_modules(exercises.__path__)
    if not module.ispkg
    for name, value in vars(import_module(f"lecturekit.exercises.{module.name}")).items()
    if isinstance(value, exercises.Exercise)
}


@pytest.mark.parametrize("full_name", EXERCISES)
def test_every_mutant_is_caught_or_known_to_be_equivalent(full_name, monkeypatch):
    module, name = full_name.split(".")
    exercise = EXERCISES[full_name]
    assert exercise.check(exercise.reference).outcome == "right"
    monkeypatch.setattr(running, "SECONDS", 1.0)
    monkeypatch.setattr(running, "EXTRA_STEPS", 5)
    monkeypatch.setattr(exercise, "slips", {})  # Naming the slip takes most of the time.

    outcomes = [
        (line, exercise.check(mutant).outcome)
        for line, mutant in mutants(exercise.reference, exercise.cases)
    ]
    listed = getattr(lesson_file_of(module, name), "EQUIVALENT", {})
    assert all(f"{module}.{listed_name}" in EXERCISES for listed_name in listed)
    equivalent = listed.get(name, {})
    passing = {line for line, outcome in outcomes if outcome != "not yet"}
    assert outcomes
    assert not passing - set(equivalent), "These pass: add a case, or list them as EQUIVALENT."
    assert not set(equivalent) - passing, "These no longer pass: take them out of EQUIVALENT."
    assert all(equivalent.values())


def test_the_mutants_of_a_small_function():
    def spread(X, w, b):
        return np.max(X @ w, axis=0) + w @ w - b

    lines = [line for line, _ in mutants(spread, [(np.eye(2), np.ones(2), 0.5)])]
    for expected in [
        "rounded",
        "return np.min(X @ w, axis=0) + w @ w - b",
        "return np.max(X @ w, axis=1) + w @ w - b",
        "return np.max(w @ X, axis=0) + w @ w - b",
        "return np.max(X @ w, axis=0) + w @ w + b",
        "return np.max(X @ w, axis=0) + w @ w",
        "return b - (np.max(X @ w, axis=0) + w @ w)",
    ]:
        assert expected in lines
    assert "return w @ w + np.max(X @ w, axis=0) - b" not in lines
