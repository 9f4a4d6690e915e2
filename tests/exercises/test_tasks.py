"""Blank-cell tasks: the checker, and every task of the course."""

import pkgutil
from importlib import import_module

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

from lecturekit import exercises
from lecturekit.exercises import Task, task

TASKS = {
    f"{module.name}.{name}": value
    for module in pkgutil.iter_modules(exercises.__path__)
    if not module.name.startswith("_")
    for name, value in vars(import_module(f"lecturekit.exercises.{module.name}")).items()
    if isinstance(value, Task)
}


@pytest.fixture(autouse=True)
def no_figures_left():
    yield
    plt.close("all")


@pytest.mark.parametrize("name", TASKS)
@pytest.mark.filterwarnings("ignore:.*The `disp` and `iprint` options")  # from scikit-learn 1.6
@pytest.mark.filterwarnings("error")
def test_the_pasted_solution_is_right_and_each_slip_is_named(name):
    task, names = TASKS[name], {}
    exec(task.solution().data.strip("`").removeprefix("python"), names)
    assert task.check(names["answer"]).outcome == "right"
    assert len(task.hints) >= 2 and task.slips
    for diagnosis, wrong in task.wrong_answers.items():
        assert task.check(wrong).message == diagnosis


@task(hints=["Use <b> and `x`."], slips={"Those are sums.": lambda: {"a": 3, "b": 7}})
def means():
    return {"a": 1.5, "b": 3.5}


@task(hints=[], slips={})
def curve():
    _, ax = plt.subplots()
    ax.plot([1, 2, 3], [1, 4, 9])
    return ax


@task(hints=[], slips={})
def bars():
    _, ax = plt.subplots()
    ax.bar(["a", "b"], [2, 5])
    return ax


@pytest.mark.parametrize(
    ("answer", "outcome", "words"),
    [
        (..., "not attempted", "set `answer`"),
        ({"b": 3.5004, "a": 1.5}, "right", "agrees"),
        ({"a": 1.5, "b": 3.51}, "not yet", "not what we get"),
        ({"a": 3, "b": 7}, "not yet", "sums"),
        ([1.5, 3.5], "not yet", "is a dict, but yours is a list"),
        (pd.NA, "not yet", "is a dict"),
    ],
)
def test_values(answer, outcome, words):
    feedback = means.check(answer)
    assert feedback.outcome == outcome and words in feedback.message


@pytest.mark.parametrize(
    ("which", "draw", "labeled", "words"),
    [
        (curve, lambda ax: ax.scatter([3, 2, 1], [9, 4, 1]), True, "agrees"),
        (curve, lambda ax: (ax.plot([1, 2, 3], [1, 4, 9]), ax.axhline(2)), True, "agrees"),
        (curve, lambda ax: ax.plot([1, 2, 3], [1, 4, 9]), False, "label both axes"),
        (curve, lambda ax: ax.plot([1, 4, 9], [1, 2, 3]), True, "other numbers"),
        (curve, lambda ax: None, True, "other numbers"),
        (bars, lambda ax: ax.barh(["b", "a"], [5, 2]), True, "agrees"),
        (bars, lambda ax: ax.bar(["a", "b"], [2, 6]), True, "other numbers"),
    ],
)
def test_a_plot_is_judged_by_its_numbers_and_labels(which, draw, labeled, words):
    figure, ax = plt.subplots()
    draw(ax)
    if labeled:
        ax.set(xlabel="x", ylabel="y")
    assert words in which.check(ax).message == which.check(figure).message
    assert plt.get_fignums() == [figure.number]


def test_numbers_in_place_of_a_plot_get_the_remedy():
    assert "answer = ax" in curve.check(np.ones(3)).message


def test_the_hints_and_the_solution_are_folded_under_the_verdict(monkeypatch):
    shown = []
    monkeypatch.setattr("IPython.display.display", lambda bundle, raw: shown.append(bundle))
    means.check(...)._ipython_display_()
    html = shown[0]["text/html"]
    assert "<summary>Hint 1</summary>Use &lt;b&gt; and <code>x</code>." in html
    assert "<summary>Solution</summary><pre>answer = {&quot;a&quot;: 1.5" in html
