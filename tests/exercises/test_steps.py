"""A project's steps: whose fault a failure is, waiting, and borrowing."""

import numpy as np
import pytest

from lecturekit.exercises import project_1, project_3
from tests.lessons.projects import solution_of

TOKENIZE, VOCABULARY = solution_of(project_1.tokenize), solution_of(project_1.build_vocabulary)


@pytest.fixture
def names():
    return {"__name__": "__main__", "np": np, "exercises": project_1}


@pytest.mark.parametrize(
    ("earlier", "state"),
    [
        ("", "not defined"),
        ("tokenize = ['a list']", "not defined"),
        ("def tokenize(text): ...", "not written yet"),
        ("def tokenize(text): return text.split()", "not right yet"),
        ("def tokenize(text): return 1 / 0", "not right yet"),
    ],
)
def test_a_step_is_not_blamed_for_an_earlier_one(names, earlier, state, capsys):
    exec(earlier + VOCABULARY, names)
    before = dict(names)
    feedback = project_1.build_vocabulary.check(names["build_vocabulary"])
    assert feedback.outcome == "right" and f"step 1 (`tokenize`, {state}" in feedback.message
    assert names == before
    assert not eval("exercises.ready('build_vocabulary')", names)
    assert "waits for step 1" in capsys.readouterr().out


def test_an_earlier_step_is_found_through_a_helper(names):
    exec(
        "def pieces(text): return tokenize(text)" + VOCABULARY.replace("tokenize", "pieces"), names
    )
    assert "step 1" in project_1.build_vocabulary.check(names["build_vocabulary"]).message


def test_a_wrong_step_is_still_wrong_when_an_earlier_one_is_missing(names):
    exec(VOCABULARY.replace("sorted(words)", "sorted(words), 1"), names)
    feedback = project_1.build_vocabulary.check(names["build_vocabulary"])
    assert feedback.outcome == "not yet" and "start at 0" in feedback.message


def test_a_fault_that_the_earlier_check_missed_is_traced_back(names):
    exec(TOKENIZE.replace("text.lower()", "text.lower().replace('fun', '')") + VOCABULARY, names)
    assert project_1.tokenize.check(names["tokenize"]).outcome == "right"
    feedback = project_1.build_vocabulary.check(names["build_vocabulary"])
    assert feedback.outcome == "not yet"
    assert "works with our `tokenize`, but not with yours" in feedback.message


def test_a_borrowed_step_is_shown_earns_nothing_and_calls_the_students_own(
    names, monkeypatch, capsys
):
    shown = []
    monkeypatch.setattr("IPython.display.display", shown.append)
    exec(TOKENIZE + "exercises.build_vocabulary.borrow(); exercises.summary()", names)
    assert "Step 2 is borrowed" in shown[0].data and "def build_vocabulary" in shown[0].data
    assert "1 your own, 1 borrowed" in capsys.readouterr().out
    assert project_1.build_vocabulary.check(names["build_vocabulary"]).outcome == "not attempted"
    names["tokenize"] = list
    assert names["build_vocabulary"](["ba"]) == {"a": 0, "b": 1}
    exec(VOCABULARY + "exercises.summary()", names)
    assert "0 borrowed" in capsys.readouterr().out


def test_our_version_cannot_be_used_without_borrowing_it():
    assert "borrow()" in project_1.tokenize.check(lambda text: project_1.tokenize(text)).message


def by_the_last_groups(table):
    is_test = table["group"].isin(table.groupby("label")["group"].max()) | (
        table["group"] == "book 1"
    )
    return table[~is_test].reset_index(drop=True), table[is_test].reset_index(drop=True)


def by_a_loop(model, train, folds):
    parts = [(train.iloc[kept], train.iloc[held]) for kept, held in folds]
    return np.array([model.fit(a.text, a.label).score(b.text, b.label) for a, b in parts])


def predicts_and_scores(model, train, test):
    model.fit(train.text, train.label)
    return {
        "accuracy": model.score(test.text, test.label),
        "predicted": model.predict(test.text),
        "baseline": (test.label == train.label.mode()[0]).mean(),
    }


@pytest.mark.parametrize(
    ("step", "answer"),
    [
        (project_3.split_off_test, by_the_last_groups),
        (project_3.score_folds, by_a_loop),
        (project_3.final_test, predicts_and_scores),
    ],
)
def test_another_sound_method_is_right(step, answer):
    assert step.check(answer).outcome == "right"
