"""What the prose of lesson 10 claims."""

import math
import re

import numpy as np
import pytest
from pytest import approx
from sklearn.model_selection import cross_val_score

from lecturekit import metrics
from lecturekit.exercises import evaluation as exercises
from lecturekit.features import tokenize
from lecturekit.views.evaluation import skew_scene
from tests.lessons.running import cells_of, code_of, path_of


def test_nothing_leaks(lesson):
    parts = [lesson.names[name] for name in ["train", "validation", "test"]]
    assert len({row for part in parts for row in part.index}) == sum(map(len, parts))
    assert set(lesson.names["rest"].index).isdisjoint(parts[2].index)
    vocabulary = lesson.names["spam_filter"][0].get_feature_names_out()
    assert set(vocabulary) == {token for text in parts[0]["text"] for token in tokenize(text)}
    assert "test[" not in code_of(path_of("10"))


def test_the_baseline_wins_once_spam_is_rare(lesson):
    scene = lesson.players["skew"].scene
    classifier, baseline = (scene.panels[1].marks[i].paths[:, 1] for i in (0, 2))
    assert classifier[0] > 0.8 and baseline[0] == 0.5
    assert classifier[-1] < baseline[-1] == 0.99
    assert scene.captions[-1].startswith("1% spam")
    assert {sum(map(len, frame)) for frame in zip(*(m.xy for m in scene.panels[0].marks))} == {1000}
    found, _, false_alarms, _ = (len(mark.xy[-6]) for mark in scene.panels[0].marks)
    assert scene.captions[-6].startswith("6% spam") and (found, false_alarms) == (46, 45)
    assert classifier[-6] > baseline[-6] and classifier[-5] < baseline[-5]
    y = lesson.names["y"]
    assert "right: 1.000" in skew_scene(y, y, positive="spam").captions[-1]


def test_the_filters_counts_and_mistakes(lesson):
    assert lesson.values["matrix"].to_numpy().tolist() == [[493, 25], [71, 244]]
    table = metrics.report(lesson.names["y"], lesson.names["predicted"]).round(3)
    assert table.loc["spam"].tolist()[:3] == [0.907, 0.775, 0.836]
    assert table.loc["ham", "recall"] == 0.952
    errors = lesson.values["errors"]
    assert errors["true"].tolist() == ["spam"] * 4
    assert errors["misled by"].str.startswith("re (").sum() == 3
    train = lesson.names["train"]
    assert (train["label"][["re" in tokenize(t) for t in train["text"]]] == "ham").mean() > 0.9


def test_the_surest_mistakes_get_through_without_their_re_too(lesson):
    texts = [re.sub(r"(?i)\bre\b", "", text) for text in lesson.values["errors"]["text"]]
    assert lesson.names["spam_filter"].predict(texts).tolist() == ["ham"] * 4


def test_some_validation_subjects_are_not_new(lesson):
    def subject(text):
        return " ".join(token for token in tokenize(text) if token != "re")

    known = set(lesson.names["train"]["text"].map(subject))
    share = lesson.names["validation"]["text"].map(subject).isin(known).mean()
    lesson.says("differences-notice-text-3", f"{share:.0%} of our validation")


def test_the_bug_trains_on_held_out_rows_and_the_mended_split_does_not(lesson):
    names = lesson.names
    leaky, honest = names["accuracies"].values()
    assert leaky.min() > honest.max() + 0.02
    training, held_out = names["dealt"]["our folds"][0]
    assert np.isin(held_out, training).mean() > 0.7
    assert np.intersect1d(*names["split"](np.array([3, 0, 4, 1, 5, 2]), 0, 3)).tolist() == [3]
    splits = [exercises.mended_split.reference(names["shuffled"], fold, 5) for fold in range(5)]
    mended = cross_val_score(names["bayes"], names["rest"]["text"], names["is_spam"], cv=splits)
    assert mended.mean() == approx(honest.mean(), abs=0.01)


def test_worked_examples(lesson):
    assert [" ".join(line.split()) for line in lesson.printed["paper"].splitlines()] == [
        "eager accuracy 0.4000 precision 0.4375 recall 0.7000 f_score 0.5385",
        "shy accuracy 0.4000 precision 0.2500 recall 0.1000 f_score 0.1429",
        "empty search accuracy 0.9990 precision nan recall 0.0000 f_score 0.0000",
    ]
    table = lesson.values["report"]
    assert table.loc["macro average"].tolist() == approx([0.5446, 0.5824, 0.5531, 53], abs=5e-5)
    assert table.loc["micro average"].tolist()[:3] == approx([29 / 53] * 3)
    assert table.loc["negative"].tolist()[:2] == approx([10 / 17, 10 / 12])


def rerun(lesson, cell_id, old, new):
    """Return the variables after a student edits a cell, without its picture."""
    (source,) = (cell.source for cell in cells_of(path_of("10")) if cell.id == cell_id)
    assert old in source
    names = {**lesson.names, "explore": lambda scene: None}
    exec(source.replace(old, new), names)
    return names


def test_a_large_class_moves_the_micro_average(lesson):
    names = rerun(lesson, "three", "12", "1200")
    f = metrics.report(names["true_mood"], names["predicted_mood"])["F-score"].round(3)
    assert (f["micro average"], f["macro average"]) == (0.981, 0.702)


def test_the_first_round_has_another_winner(lesson):
    differences = lesson.names["differences"]
    assert (differences > 0).tolist() == [False, True, True, True, True]
    assert differences.mean().round(3) == 0.013
    assert min(map(np.ptp, lesson.names["results"].values())) > 0.02


@pytest.mark.parametrize(
    ("old", "new", "wins", "lead", "span"),
    [("state=0", "state=1", 5, 0.012, 0.04), ("Fold(5", "Fold(10", 8, 0.013, 0.07)],
)
def test_other_folds_keep_the_lead(lesson, old, new, wins, lead, span):
    logistic, bayes = rerun(lesson, "folds", old, new)["results"].values()
    assert (np.sum(bayes > logistic), np.mean(bayes - logistic).round(3)) == (wins, lead)
    assert min(np.ptp(logistic), np.ptp(bayes)) > span
    assert np.corrcoef(logistic, bayes)[0, 1] > 0.5  # a fold is hard for both


def test_two_equal_models_often_split_the_folds_four_to_one(lesson):
    leads = lesson.names["leads"]
    assert 0.25 < np.mean(leads >= 4) < 0.5 and 0 < np.mean(leads == 5) < 0.15
    lesson.says("equal-notice", f"{2 * (5 + 1) / 2**5:.1%}", f"about {2 / 2**5:.0%}")


# The numbers that are no results, by cell: settings, premises and years.
GIVEN = {
    "three-notice-try-2": [1200],
    "question-3": [0.6],
    "question-4": [0.75, 0.85, 0.72],
}


def worked(lesson):
    """The results in the prose that no cell shows."""
    lopsided = 2 * (math.comb(5, 4) + math.comb(5, 5))
    return [(0.01 + 1) / 2, 2**5, lopsided / 2**5, 8 + 32]


# Wrong answers to the exercises, each with words that its diagnosis must contain.


def _swapped(y_true, y_predicted):
    both = (y_true * y_predicted).sum()
    return both / y_true.sum(), both / y_predicted.sum()


def _all_correct(y_true, y_predicted):
    right = sum(a == b for a, b in zip(y_true, y_predicted))
    return [right / sum(y_predicted), right / sum(y_true)]


def _combined_means(matrix):
    p = np.mean([matrix[c, c] / matrix[:, c].sum() for c in range(len(matrix))])
    r = np.mean([matrix[c, c] / matrix[c].sum() for c in range(len(matrix))])
    return 2 / (1 / p + 1 / r)


def _leaks(y, folds):
    return [np.mean(y[fold::folds] == np.bincount(y).argmax()) for fold in range(folds)]


def _peeks(y, folds):
    return [np.bincount(y[fold::folds]).max() / len(y[fold::folds]) for fold in range(folds)]


def _splits(training):
    return lambda rows, k, n: (np.sort(training(rows, rows[k::n])), np.sort(rows[k::n]))


WRONG = {
    "mended_split": [
        (_splits(np.delete), "still there"),
        (_splits(lambda rows, _: rows), "every row"),
    ],
    "baseline_by_fold": [(_leaks, "leaks"), (_peeks, "from the held-out rows")],
    "precision_and_recall": [(_swapped, "swapped"), (_all_correct, "every correct answer")],
    "macro_f": [
        (_combined_means, "Average the F-scores"),
        (lambda matrix: np.diag(matrix).sum() / matrix.sum(), "micro"),
    ],
}

EQUIVALENT = {
    "macro_f": dict.fromkeys(
        [
            "fn, fp = (matrix.sum(axis=0) - tp, matrix.sum(axis=1) - tp)",
            "fp, fn = (matrix.sum(axis=1) - tp, matrix.sum(axis=0) - tp)",
        ],
        "Only the sum FP + FN is used.",
    )
}
