import numpy as np
import pytest
from sklearn.base import clone
from sklearn.model_selection import KFold

from lecturekit import datasets
from lecturekit.exercises import project_3
from tests.lessons import projects
from tests.lessons.driving import drive

NUMBER = "project_3"
FINAL = ("choices_are_final = False", "choices_are_final = True")
GRID = '{"multinomialnb__alpha": [0.1, 1], "countvectorizer__binary": [False, True]}'
CHOICES = [FINAL, ("chosen = None", 'chosen = "naive Bayes"'), ("grid = {}", f"grid = {GRID}")]


@pytest.fixture(scope="module")
def solved():
    project_3._tested.clear()
    return projects.run_project(NUMBER, edits=CHOICES)


def test_untouched_it_waits(lesson):
    projects.assert_all_waiting(lesson, NUMBER)


def test_solved_every_step_is_own_and_every_player_works(solved):
    projects.assert_all_own(solved, NUMBER)
    assert list(solved.players) == ["sides", "design", "compare", "test"]
    for player in solved.players.values():
        drive(player)


def test_the_default_study(solved):
    n = solved.names
    assert (n["train"]["group"].nunique(), n["test"]["group"].nunique()) == (4, 2)
    assert n["flattered"] > n["results"].iloc[0].mean() + 0.05
    assert n["results"].loc["baseline"].max() < 0.5
    assert n["final"]["baseline"] == pytest.approx(108 / 294)  # Thursday, against Emma's 186
    assert n["final"]["accuracy"] == pytest.approx(0.94, abs=0.025)
    assert n["verdict"].outcome == "right"
    assert "at random: 6 of 6. By group: 0 of 6." in solved.players["sides"].scene.captions[0]


def test_borrowed_it_reaches_the_same_end(solved):
    borrowed = projects.run_project(NUMBER, borrow=True, edits=CHOICES)
    projects.assert_borrowing_gives_the_same(borrowed, solved, NUMBER)


def test_the_audit_names_each_flaw_of_a_real_study(solved, monkeypatch):
    monkeypatch.setattr(project_3, "_tested", set())
    study = {name: solved.names[name] for name in ["candidates", "train", "test", "folds"]}
    model, train = solved.names["tuned"], study["train"]
    assert [project_3.audit(model, **study).outcome for _ in range(2)] == ["right"] * 2
    copied = train.assign(text=np.r_[study["test"]["text"].iloc[:1], train["text"].iloc[1:]])
    for flaw, words in [
        ({"candidates": {"only": model}}, "no baseline"),
        ({"folds": list(KFold(2).split(train))}, "Look at the folds"),
        ({"train": copied}, "1 of the test texts"),
        ({"test": train[:5]}, "on both sides"),
    ]:
        assert words in project_3.audit(model, **study | flaw).message
    rival = clone(model).set_params(multinomialnb__alpha=7)
    assert "2 different models" in project_3.audit(rival, **study).message


def test_a_file_without_groups_and_a_test_set_left_unused(tmp_path):
    path = tmp_path / "my.csv"
    datasets.load("languages").iloc[[*range(200), 0, 1]].to_csv(path, index=False)
    edits = [
        ('datasets.load("authors")', f"datasets.read_table({str(path)!r})"),
        ("source = source[", "# "),
        ('"text", "author", "work"', '"text", "language", "text"'),
    ]
    own = projects.run_project(NUMBER, edits=edits)
    assert own.names["results"].iloc[0].mean() > 0.7 and own.names["leader"] != "baseline"
    assert own.names["data"]["text"].is_unique and "groups" not in own.printed["errors"]
    assert own.printed["test"] == "The test set is still unused.\n"
