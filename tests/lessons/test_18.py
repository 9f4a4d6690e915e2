import pickle
import re
import subprocess
import sys
from collections import Counter
from itertools import product

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.model_selection import (
    GroupKFold,
    StratifiedGroupKFold,
    cross_val_score,
    train_test_split,
)
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline

from lecturekit import animate, datasets
from lecturekit.models import Perceptron
from tests.lessons.driving import assert_sound, request
from tests.lessons.numbers import numbers_at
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
    _, best, near, default = lesson.values["tune"].filter(like="split").to_numpy()
    np.testing.assert_allclose(default, folds.iloc[0], atol=6e-4)  # the same folds as in compare
    assert names["search"].best_params_ == {"model__alpha": 0.03}
    assert (best > default).all() and (best == near).sum() == 2
    caption = lesson.players["test"].scene.captions[0]
    assert "accuracy 0.915" in caption and "Edgeworth called Austen, 8 times" in caption
    assert lesson.values["errors"]["text"].str.contains("Magazine of 1828").any()
    assert (lesson.values["errors"]["text"].str.lower().str.count("false") == 3).any()
    assert {"text: elinor", "text: syme", "text: ahab"} <= set(names["telling"].to_numpy().flat)
    assert names["ablation"].loc["text", "score"] == 0.25
    assert names["ablation"].loc["telling features", "drop"] == pytest.approx(0.03, abs=0.005)


def test_tf_idf_harms_naive_bayes_mostly_before_tuning(lesson):
    table, best = lesson.values["tfidf"], lesson.names["best"]
    cost = table["counts"] - table["tf-idf"]
    assert table.loc["linear SVM"].tolist() == pytest.approx([0.848, 0.896], abs=0.002)
    assert round(cost[best], 2) == 0.07 and 0 < cost[f"{best}, tuned"] < 0.01
    assert round(table["counts"][f"{best}, tuned"] - table["counts"][best], 2) == 0.03


def test_another_network_beats_naive_bayes(lesson):
    names = lesson.names | {"MLPClassifier": MLPClassifier}
    *_, making, comparing = re.findall("`(.*?)`", lesson.texts["compare-notice-try-2"])
    exec(making, names)
    score = eval(comparing, names)["score"].item()
    assert names["scores"]["score"].max() < score == pytest.approx(0.90, abs=0.01)
    assert names["network"].hidden_layer_sizes == 32


def test_another_split_moves_the_accuracy_by_luck(lesson):
    X, y = lesson.names["X"], lesson.names["y"]
    X_train, X_test, y_train, y_test = train_test_split(X, y, stratify=y, random_state=1)
    search = clone(lesson.names["search"]).fit(X_train, y_train)
    assert search.score(X_test, y_test) == pytest.approx(0.93, abs=0.008)
    assert 0.02 < 1.96 * np.sqrt(0.915 * 0.085 / len(y_test)) < 0.03


def means_in(printed):
    return numbers_at(printed, "mean #")


def test_a_new_book_is_harder_and_ignoring_the_labels_is_harder_still(lesson):
    assert means_in(lesson.printed["grouped"]) == [0.96, 0.90, 0.73]
    books = [lesson.names[name] for name in ("paragraphs", "author", "work")]
    _, author, work = books
    for _, rows in StratifiedGroupKFold(3).split(*books):
        assert (author.iloc[rows].nunique(), work.iloc[rows].nunique()) == (2, 2)
    folds = GroupKFold(3).split(*books)
    assert sorted(author.iloc[rows].nunique() for _, rows in folds) == [1, 1, 2]


def test_stop_words_are_missed_only_on_new_books():
    cells = {cell.id: cell for cell in cells_of(PATH)}
    grouped = cells["grouped"]
    grouped.source = grouped.source.replace("Vectorizer()", 'Vectorizer(stop_words="english")')
    assert means_in(run_cells([cells["imports"], grouped]).printed["grouped"])[:2] == [0.97, 0.85]


def keep_model(lesson):
    exec(lesson.texts["keep"].replace("keep = False", "keep = True"), dict(lesson.names))


@pytest.mark.subprocess
def test_the_saved_model_reads_new_texts_in_a_fresh_process(lesson, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    keep_model(lesson)
    code = lesson.texts["keep-use"].split("```")[1].removeprefix("python")
    printed = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert printed.strip() == "['Melville' 'Austen']"


def test_saving_the_model_never_replaces_a_file(lesson, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "model.pkl").write_text("earlier work")
    keep_model(lesson)
    assert (tmp_path / "model.pkl").read_text() == "earlier work"
    assert "Nothing was saved" in capsys.readouterr().out


def run_on(table, label, ignore):
    """Run the lesson with only the three lines of its source cell changed."""
    cells = cells_of(PATH)
    (cell,) = (cell for cell in cells if cell.id == "source")
    changed = [f"table = {table}", f"label = {label!r}", f"ignore = {ignore!r}"]
    cell.source = "\n".join(changed + cell.source.splitlines()[3:])
    lesson = run_cells(cells)
    for player in lesson.players.values():
        assert_sound(player, table)
    restored = pickle.loads(pickle.dumps(lesson.names["final"]))
    np.testing.assert_array_equal(
        restored.predict(lesson.names["X_test"]), lesson.names["predicted"]
    )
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


def test_a_stray_point_gets_an_island_from_the_tree_and_the_neighbor(lesson):
    drawing = lesson.names["drawing"]
    stray = [0, 1]  # the top of the arc of As
    X, y = np.vstack([drawing.X, stray]), [*drawing.y, "B"]
    answers = {
        name: clone(model).fit(X, y).predict([stray]).item()
        for name, model in lesson.names["gallery"].items()
    }
    assert [name for name in answers if answers[name] == "B"] == [
        "decision tree",
        "nearest neighbor",
    ]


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


def test_the_gloomy_folds_recover_when_both_authors_have_equally_much_text(lesson):
    paragraphs, author, work = (lesson.names[name] for name in ("paragraphs", "author", "work"))
    accuracies = []
    for train, test in GroupKFold(3).split(paragraphs, author, work):
        labels = author.iloc[train]
        even = labels.groupby(labels).sample(labels.value_counts().min(), random_state=0)
        model = clone(lesson.names["svm"]).fit(paragraphs[even.index], even)
        accuracies.append(model.score(paragraphs.iloc[test], author.iloc[test]))
    assert min(accuracies) > 0.85


def test_whichever_two_books_are_new_they_are_harder_and_stop_words_mostly_help(lesson):
    paragraphs, author, work = (lesson.names[name] for name in ("paragraphs", "author", "work"))
    held_out = [work.isin(pair) for pair in product(*work.groupby(author).unique())]
    folds = [(np.flatnonzero(~rows), np.flatnonzero(rows)) for rows in held_out]
    model = make_pipeline(TfidfTransformer(), lesson.names["svm"][-1])
    kept, dropped = (
        cross_val_score(
            model, CountVectorizer(stop_words=stop).fit_transform(paragraphs), author, cv=folds
        )
        for stop in (None, "english")
    )
    assert kept.max() < means_in(lesson.printed["grouped"])[0]
    assert np.median(kept - dropped) > 0.02


# The numbers that are no results, by cell: settings, premises and years.
GIVEN = {
    "compare-notice-try-2": [0.05],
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
