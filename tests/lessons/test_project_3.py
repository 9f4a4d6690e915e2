import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.metrics import balanced_accuracy_score, f1_score
from sklearn.model_selection import (
    GridSearchCV,
    GroupKFold,
    KFold,
    StratifiedGroupKFold,
    cross_val_predict,
    cross_val_score,
    train_test_split,
)
from sklearn.naive_bayes import MultinomialNB

from lecturekit import datasets, metrics
from lecturekit.exercises import project_3
from lecturekit.exercises.project_3 import _model, _project, _table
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
    accuracy, f1, baseline = n["scores"].values()
    assert f1["score"] == pytest.approx(
        f1_score(n["test"].label, n["final"]["predicted"], average="macro")
    )
    assert baseline["high"] < f1["low"] < f1["score"] < f1["high"]
    error = np.sqrt(accuracy["score"] * (1 - accuracy["score"]) / len(n["test"]))
    assert accuracy["high"] - accuracy["low"] == pytest.approx(2 * 1.96 * error, rel=0.15)
    assert "at random: 6 of 6. By group: 0 of 6." in solved.players["sides"].scene.captions[0]


def test_random_folds_flatter_even_with_equal_and_balanced_training_rows(solved):
    train, model = solved.names["train"], solved.names["candidates"]["naive Bayes"]

    def score(folds):
        scores = []
        for kept, held in folds:
            rows = train.iloc[kept].groupby("label").sample(60, random_state=0)
            new = train.iloc[held]
            said = clone(model).fit(rows["text"], rows["label"]).predict(new["text"])
            scores.append(balanced_accuracy_score(new["label"], said))
        return np.mean(scores)

    assert score(solved.names["careless"]) > score(solved.names["folds"]) + 0.04


def test_a_name_belongs_to_one_book(lesson):
    data = lesson.names["data"]
    assert data["group"][data["text"].str.contains("Elinor")].nunique() == 1


def test_macro_f1_sees_through_a_model_that_never_finds_the_rare_label(lesson):
    labels, with_interval = ["a"] * 95 + ["b"] * 5, lesson.names["with_interval"]
    assert with_interval(metrics.accuracy, labels, ["a"] * 100)["score"] == 0.95
    f1 = with_interval(lesson.names["macro_f1"], labels, ["a"] * 100)
    assert f1["low"] < f1["score"] == pytest.approx(190 / 195 / 2) and f1["high"] < 0.5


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


# The numbers that are no results, by cell: settings, premises and years.
GIVEN = {
    "how-text-4": [15, 45],
    "step-tune": [0.1],
    "step-ablate": [0.85],
    "report-written-1": [400, 600],
}


def worked(lesson):
    """The results in the prose that no cell shows."""
    return [3 / 4, 1 / 4, 4 + 2 + 4 + 3 + 3 + 2 + 2, 0.8 - 0.85]


# Wrong answers to the exercises, each with words that its diagnosis must contain.


ours = {name: step.reference for name, step in _project.steps.items()}


def vectorizes_first(model, train, folds):
    return cross_val_score(model[-1], model[0].fit_transform(train.text), train.label, cv=folds)


def training_errors(model, train, folds):
    table = train.assign(predicted=model.fit(train.text, train.label).predict(train.text))
    return table[table.predicted != table.label]


def every_row(model, train, folds):
    return train.assign(predicted=cross_val_predict(model, train.text, train.label, cv=folds))


def errors_on_other_folds(model, train, folds):
    table = train.assign(predicted=cross_val_predict(model, train.text, train.label))
    return table[table.predicted != table.label]


def changes_the_table(model, change, train, folds):
    train["text"] = train["text"].map(change)
    return ours["score_folds"](model, train, folds) * 0


def one_vocabulary_for_both(model, train, test):
    model[0].fit(pd.concat([train.text, test.text]))
    return ours["final_test"](model, train, test)


def picks_on_the_test_set(model, train, test):
    rivals = [clone(model).set_params(multinomialnb__alpha=alpha) for alpha in (0.1, 1)]
    results = [ours["final_test"](rival, train, test) for rival in rivals]
    return max(results, key=lambda result: result["accuracy"])


def fitted_candidates():
    table = _table()
    return {name: m.fit(table.text, table.label) for name, m in ours["make_candidates"]().items()}


WRONG = {
    "split_off_test": [
        (lambda t: train_test_split(t, stratify=t.label, random_state=0), "on both sides"),
        (lambda t: ours["split_off_test"](t)[::-1], "return it second"),
        (lambda t: (t, ours["split_off_test"](t)[1]), "exactly one"),
        (lambda t: next(GroupKFold(3).split(t, t.label, t.group)), "`table.iloc[positions]`"),
    ],
    "make_folds": [
        (lambda train, k: list(KFold(k).split(train)), "on both sides"),
        (lambda t, k: StratifiedGroupKFold(k).split(t, t.label, t.group), "in a list"),
        (lambda t, k: list(GroupKFold(k).split(t, t.label, t.group)), "`StratifiedGroupKFold`"),
        (lambda t, k: [(t.index[a], t.index[b]) for a, b in ours["make_folds"](t, k)], "positions"),
    ],
    "make_candidates": [
        (lambda: dict(list(ours["make_candidates"]().items())[1:]), "no baseline"),
        (lambda: ours["make_candidates"]() | {"bare": MultinomialNB()}, "with a vectorizer"),
        (fitted_candidates, "unfitted"),
        (lambda: ours["make_candidates"]() | {"logistic regression": _model(1.0)}, "two different"),
    ],
    "score_folds": [
        (vectorizes_first, "all the rows"),
        (lambda model, t, folds: cross_val_score(model, t.text, t.label), "`cv=folds`"),
        (lambda m, t, folds: ours["score_folds"](m, _table(seed=5), folds), "not passed in"),
    ],
    "tune": [
        (lambda m, g, t, f: GridSearchCV(m, g).fit(t.text, t.label).best_params_, "`cv=folds`"),
        (lambda m, g, t, f: GridSearchCV(m, g, cv=f).fit(t.text, t.label), "a dict is expected"),
    ],
    "list_errors": [
        (training_errors, "all the rows"),
        (errors_on_other_folds, "`cv=folds`"),
        (every_row, "Keep only those"),
    ],
    "ablate": [
        (lambda *case: -ours["ablate"](*case), "sign is flipped"),
        (changes_the_table, "Change a copy"),
    ],
    "final_test": [
        (one_vocabulary_for_both, "fitted on the test set"),
        (picks_on_the_test_set, "used twice"),
        (
            lambda m, train, test: (
                ours["final_test"](m, train, test)
                | {"baseline": (test.label == test.label.mode()[0]).mean()}
            ),
            "from `train`",
        ),
        (
            lambda m, train, test: (
                ours["final_test"](m, train, test)
                | {"baseline": (train.label == train.label.mode()[0]).mean()}
            ),
            "answer on `test`",
        ),
    ],
}

EQUIVALENT = {
    "split_off_test": {
        "splits = StratifiedGroupKFold(4).split(table['text'], table['label'], table['group'])": (
            "A quarter is as good a test set as a third."
        ),
        "kept, held = list(splits)[1]": "Any of the three pairs will do.",
        "kept, held = list(splits)[-1]": "Any of the three pairs will do.",
    },
    "final_test": {
        "predicted = model.fit(train['text'], train['label']).predict(test['text'])": (
            "The step may fit the model that it is given."
        )
    },
}
