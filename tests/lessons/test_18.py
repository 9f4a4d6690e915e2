from collections import Counter

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.model_selection import GroupKFold, cross_val_score

from lecturekit import animate, datasets
from lecturekit.models import Perceptron
from tests.lessons.driving import assert_sound, request
from tests.lessons.running import ROOT, cells_of, run_cells, run_lesson

PATH = ROOT / "notebooks" / "18_your_own_data.ipynb"


def titles(player):
    return [panel.title for panel in player.scene.panels]


def test_the_numbers_in_the_text():
    lesson = run_lesson("18")
    names = lesson.names
    assert sum(title.endswith("40/40") for title in titles(lesson.players["draw"])) == 3
    assert "1,200 rows to train on, 400" in lesson.printed["split"]
    assert "0.250" in lesson.printed["split"]
    scores = names["scores"]["score"]
    folds = names["scores"].filter(like="fold")
    assert set(folds.idxmax()) == {"multinomial naive Bayes"} and round(scores.iloc[0], 3) == 0.885
    assert len(set(folds.iloc[1:4].idxmax())) > 1
    assert scores.iloc[1] - scores.iloc[3] < 0.025
    assert list(scores.index[-2:]) == ["nearest neighbors", "baseline"]
    assert "Left out decision tree" in lesson.printed["compare"]
    gains = lesson.values["tfidf"]
    assert (gains.loc["linear SVM"] > 0).all() and (gains.loc[names["best"]] < 0).all()
    svm = scores["linear SVM"], names["weighted"].loc["linear SVM", "score"]
    assert svm == pytest.approx((0.848, 0.896), abs=0.002)
    _, best, near, default = lesson.values["tune"].filter(like="split").to_numpy()
    np.testing.assert_allclose(default, folds.iloc[0], atol=6e-4)  # the same folds as in compare
    assert names["search"].best_params_ == {"model__alpha": 0.03}
    assert (best > default).all() and (best == near).sum() == 2
    caption = lesson.players["test"].scene.captions[0]
    assert "accuracy 0.915" in caption and "Edgeworth called Austen, 8 times" in caption
    assert lesson.values["errors"]["text"].str.contains("Magazine of 1828").any()
    assert {"text: elinor", "text: syme", "text: ahab"} <= set(names["telling"].to_numpy().flat)
    assert names["ablation"].loc["text", "score"] == 0.25
    assert names["ablation"].loc["telling features", "drop"] == pytest.approx(0.03, abs=0.005)


def test_a_new_book_is_harder():
    names = run_lesson("18").names
    means = names["same_books"].mean(), names["new_book"].mean()
    assert means == pytest.approx((0.97, 0.87), abs=0.006)

    def grouped(model, count):
        texts, y, works = (names["books"][column] for column in ["text", "author", "work"])
        return cross_val_score(model, texts, y, cv=GroupKFold(count), groups=works)

    assert grouped(names["svm"], 3).mean() == pytest.approx(0.73, abs=0.006)
    folds = GroupKFold(3).split(names["books"], groups=names["books"]["work"])
    assert sorted(names["author"].iloc[rows].nunique() for _, rows in folds) == [1, 1, 2]
    drops = names["new_book"] - grouped(
        clone(names["svm"]).set_params(words__stop_words="english"), 6
    )
    assert (drops.min(), drops.max()) == pytest.approx((0.04, 0.21), abs=0.006)


def run_on(table, label, ignore):
    """Run the lesson with only the three lines of its source cell changed."""
    cells = cells_of(PATH)
    (cell,) = (cell for cell in cells if cell.id == "source")
    changed = [f"table = {table}", f"label = {label!r}", f"ignore = {ignore!r}"]
    cell.source = "\n".join(changed + cell.source.splitlines()[3:])
    lesson = run_cells(cells)
    for player in lesson.players.values():
        assert_sound(player, table)
    return lesson, np.mean(lesson.names["predicted"] == lesson.names["y_test"])


def test_it_runs_on_penguins():
    lesson, accuracy = run_on('datasets.load("penguins")', "species", [])
    assert accuracy > 0.95 and "'sex' 11" in lesson.printed["look"]
    assert lesson.names["scores"].loc["nearest neighbors", "score"] > 0.95
    assert "Left out multinomial naive Bayes" in lesson.printed["compare"]


def test_the_errors_are_the_winners_even_if_it_has_no_weights():
    rings = "pd.DataFrame(datasets.moons(200, noise=0.3)[0], columns=['a', 'b'])"
    lesson, _ = run_on(f"{rings}.assign(y=datasets.moons(200, noise=0.3)[1])", "y", [])
    names, errors = lesson.names, lesson.values["errors"]
    assert not names["has_weights"] and len(errors) > 0
    predicted = pd.Series(names["predicted"], names["y_test"].index)
    assert errors["predicted"].tolist() == predicted[errors.index].tolist()
    assert (predicted[errors.index] != names["y_test"][errors.index]).all()
    assert "These are softmax regression's" in lesson.printed["telling"]


def test_it_runs_on_spam():
    assert run_on('datasets.load("spam_subjects")', "label", [])[1] > 0.85


def test_it_runs_on_a_windows_file_with_every_kind_of_column(tmp_path):
    rng = np.random.default_rng(0)
    good = rng.random(120) < 0.5
    words = np.where(good, "très bon café", "thé tiède – 5€")
    table = pd.DataFrame(
        {
            "n°": range(120),
            "durée": np.where(rng.random(120) < 0.1, np.nan, rng.normal(3 * good).round(2)),
            "ville": rng.choice(["Orléans", "Nîmes", ""], 120),
            "avis": [f"{w if i % 2 else 'rien à dire'}; table {i}" for i, w in enumerate(words)],
            "résultat": np.where(good, "réussi", "raté"),
        }
    )
    text = "Enquête inventée\r\n\r\n" + table.to_csv(
        sep=";", decimal=",", index=False, lineterminator="\r\n"
    )
    (path := tmp_path / "enquête.csv").write_bytes(text.encode("cp1252"))
    lesson, accuracy = run_on(f"datasets.read_table({str(path)!r})", "résultat", ["n°"])
    assert "semicolons, Windows-1252, decimal commas" in lesson.printed["source"]
    assert lesson.names["kinds"] == {"durée": "number", "ville": "category", "avis": "words"}
    assert accuracy > 0.8


def test_a_drawing_from_an_empty_canvas_to_another_lesson(tmp_path, monkeypatch):
    cells = {cell.id: cell for cell in cells_of(PATH)}
    cells["draw"].source = cells["draw"].source.replace("start = 40", "start = 0")
    lesson = run_cells([cells["imports"], cells["draw"]])
    player = lesson.players["draw"]
    assert "empty. Press “Add A”" in player.scene.captions[0]

    def click(code, across, up):
        request(player, "add", 4, across, up, code=code)
        assert_sound(player, f"class {code}")
        assert len(player.scene.panels) == 9 and not (player.scene.note or player.source.warning)
        return player.scene.captions[0]

    assert "one point so far. Press “Add B”" in click(0, 0.1, 0.1)
    assert "one class" in click(0, 0.2, 0.1)
    assert "3 points in 2 classes" in click(1, 0.9, 0.9)

    monkeypatch.chdir(tmp_path)
    for _ in range(2):
        exec(cells["save"].source.replace("save = False", "save = True"), lesson.names)
    assert {path.name for path in tmp_path.iterdir()} == {"drawing.csv", "drawing-2.csv"}
    names = {"datasets": datasets}
    exec(cells["load-intro"].source.split("```")[1].removeprefix("python"), names)
    np.testing.assert_array_equal(names["X"], player.data.X)
    assert list(names["y"]) == ["A", "A", "B"]
    assert_sound(animate(Perceptron(), names["X"], names["y"]), "the saved drawing")

    for code, spot in [(2, (0.1, 0.9)), (3, (0.9, 0.1)), (4, (0.5, 0.5))]:
        click(code, *spot)
    assert "nearest neighbor: 6/6" in titles(player)
    assert "7 points in 5 classes" in click(0, 0.5, 0.5)  # two labels on one spot


# The numbers that are no results, by cell: settings, premises and years.
GIVEN = {
    "task-intro": [0.1],
    "question-1": [30],
}


def worked(lesson):
    """The results in the prose that no cell shows."""
    return [sum(lesson.names["y_test"] == "Edgeworth")]


# Wrong answers to the exercises, each with words that its diagnosis must contain.


WRONG = {
    "baseline_accuracy": [
        (lambda train, test: test.count(train[1]) / len(test), "differs"),
        (lambda train, test: max(Counter(test).values()) / len(test), "looking at the test set"),
        (lambda train, test: pd.Series(train).value_counts(normalize=True).max(), "training set"),
    ],
    "fill_gaps": [
        (lambda train, test: pd.Series(test).fillna(pd.Series(test).median()).values, "test rows"),
        (lambda train, test: np.nan_to_num(test, nan=pd.Series(train).mean()), "the mean"),
        (lambda train, test: np.where(test == np.nan, np.nanmedian(train), test), "np.isnan"),
    ],
    "overlap": [
        (lambda train, test: np.isin(np.unique(test), train).mean(), "each group once"),
        (lambda train, test: np.isin(train, test).mean(), "training rows"),
    ],
}

EQUIVALENT = {"overlap": {"seen = train_groups": "The set is only there for speed."}}
