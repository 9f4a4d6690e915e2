"""What the prose of lesson 10b claims."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, log_loss, precision_score, recall_score
from sklearn.model_selection import cross_val_predict

from lecturekit import metrics
from tests.lessons.running import cells_of, path_of, scene_with


def caption_at(scene, threshold):
    (caption,) = (c for c in scene.captions if f"from {threshold} up" in c)
    return caption


def test_the_test_data_is_opened_last(lesson):
    cells = cells_of(path_of("10b"))
    assert [cell.id for cell in cells if "test[" in cell.source] == ["test", "errors"]
    splits = [
        [line for c in cells_of(path_of(n)) for line in c.source.splitlines() if "stratify" in line]
        for n in ["10", "10b"]
    ]
    assert splits[0] == splits[1] != []


def test_the_sweep_shows_the_filters_own_numbers(lesson):
    y, p = lesson.names["y"], lesson.names["p"]
    scene = lesson.players["threshold"].scene
    assert "undefined" in scene.captions[0]
    assert "Precision 315 / 833 = 0.378" in scene.captions[-1]
    for score in [precision_score, recall_score]:
        assert f"= {score(y == 'spam', p > 0.5):.3f}" in scene.captions[scene.start]
    assert f"{average_precision_score(y == 'spam', p):.3f}" in scene.panels[2].title
    assert (np.diff(lesson.names["curve"].precision) > 0).any()
    for threshold, counts in [(0.5, "244 / 269"), (0.72, "190 / 195"), (0.7, "193 / 199")]:
        assert f"Precision {counts}" in caption_at(scene, threshold)


def test_the_curve_on_paper(lesson):
    curve = metrics.precision_recall_curve(lesson.names["truth"], lesson.names["scores"])
    assert curve.precision == approx([1, 1 / 2, 2 / 3, 3 / 4, 3 / 5])
    assert curve.recall == approx([1 / 3, 1 / 3, 2 / 3, 1, 1])
    assert lesson.printed["paper"].splitlines() == [
        "average precision: ours 0.806, scikit-learn 0.806",
        "AUC: ours 0.667, scikit-learn 0.667",
    ]


def test_skew_moves_precision_and_not_the_roc_curve(lesson):
    even, nine, ten, thirty = (
        scene_with(lesson.players["roc"], ham_copies=n) for n in (1, 9, 10, 30)
    )
    assert even.panels[0].marks[2].paths == approx(thirty.panels[0].marks[2].paths)
    assert even.panels[0].title.endswith("0.954")
    assert "Precision 244 / 469" in caption_at(nine, 0.5)
    assert "Precision 244 / 494" in caption_at(ten, 0.5)
    assert caption_at(thirty, 0.68).endswith("0.451.")
    assert caption_at(thirty, 0.7).endswith("0.517.") and "0.613" in caption_at(thirty, 0.7)


def test_the_choice_and_the_final_results(lesson):
    curve = lesson.names["curve"]
    assert 0.6 < curve.thresholds[curve.precision >= 0.95].min() < 0.65
    assert "spam 0.955 0.537" in " ".join(lesson.printed["test"].split())
    errors = lesson.values["errors"]
    assert errors["misled by"].str.startswith("you").tolist() == [True, True, True, False]
    assert (lesson.names["spam_filter"].predict_proba(errors["text"])[:, 1] >= 0.7).all()


def test_the_frames_that_the_answers_show(lesson):
    captions = lesson.players["threshold"].scene.captions
    assert "from 0.72 up: 190 found, 125 missed, 5 false alarms" in captions[14]
    assert "from 0.36 up: 287 found, 28 missed, 79 false alarms" in captions[32]
    assert "= 0.883" in captions[31] and "= 0.911" in captions[32]
    assert "from 0.7 up" in captions[15] and "from 0.5 up" in captions[25]
    assert np.mean(lesson.names["p"][lesson.names["is_spam"] == 1] >= 0.36) > 0.9


def test_the_table_of_remedies(lesson):
    plain, moved, weighted = (row for _, row in lesson.values["weights"].iterrows())
    lesson.says(
        "weights-notice",
        f"from {plain['boundary (cm)']:.0f} cm to {moved['boundary (cm)']:.0f} cm",
        f"from {plain['recall']} to {moved['recall']}",
    )
    assert weighted.iloc[:3].tolist() == moved.iloc[:3].tolist()
    women = len(lesson.names["women"])
    lesson.says("weights-heading", f"{women:,} women", f"{women / 141:.0f} times")


@pytest.mark.parametrize("seed", range(5))
def test_class_weights_act_as_a_threshold_and_spoil_the_probabilities(lesson, seed):
    crowd = pd.concat([lesson.names["women"], lesson.names["men"].sample(141, random_state=seed)])
    X, y = crowd[["height_cm"]], crowd["sex"] == "male"
    plain, weighted = (
        LogisticRegression(class_weight=weight).fit(X, y).predict_proba(X)[:, 1]
        for weight in (None, "balanced")
    )
    assert np.mean((plain >= 0.05) == (weighted >= 0.5)) > 0.98
    assert 2.7 < log_loss(y, weighted) / log_loss(y, plain) < 3.4
    odds_ratios = weighted / (1 - weighted) / (plain / (1 - plain))
    assert np.median(odds_ratios) == approx(19, rel=0.25)


def test_the_buggy_curve_ends_at_the_share_of_ham(lesson):
    assert lesson.names["points"][0] == approx([1 - lesson.names["is_spam"].mean(), 1])
    assert lesson.names["points"][0] == approx([0.62, 1], abs=0.005)


def test_the_threshold_that_only_just_passes_fails_on_the_test_data(lesson):
    curve, test = lesson.names["curve"], lesson.names["test"]
    threshold = curve.thresholds[curve.precision >= 0.95].min()
    flagged = lesson.names["spam_filter"].predict_proba(test["text"])[:, 1] >= threshold
    assert precision_score(test["label"] == "spam", flagged) < 0.95


def test_two_weights_do_as_well_on_held_out_rows(lesson):
    heights, is_man = lesson.names["heights"], lesson.names["is_man"]
    for name, weight in [("plain", None), ("class weights", "balanced")]:
        model = LogisticRegression(class_weight=weight)
        p = cross_val_predict(model, heights, is_man, method="predict_proba")[:, 1]
        on_training_rows = lesson.names["remedies"][name]
        assert log_loss(is_man, p) == approx(on_training_rows["cross-entropy"], abs=0.01)
        assert recall_score(is_man, p >= 0.5) == approx(on_training_rows["recall"], abs=0.03)


def test_with_many_features_class_weights_change_the_ranking(lesson):
    words, train = lesson.names["spam_filter"][0], lesson.names["train"]
    X, held_out = (words.transform(part["text"]) for part in (train, lesson.names["validation"]))
    plain, weighted = (
        LogisticRegression(class_weight=weight).fit(X, train["label"]).decision_function(held_out)
        for weight in (None, "balanced")
    )
    assert np.diff(weighted[plain.argsort()]).min() < -0.05


# The numbers that are no results, by cell: settings, premises and years.
GIVEN = {
    "threshold-predict": [20],
    "question-3": [1000, 0.9, 0.01, 10_000],
    "question-4": [50],
}


def worked(lesson):
    """The results in the prose that no cell shows."""
    p, is_spam = lesson.names["p"], np.asarray(lesson.names["y"] == "spam")
    missed = [np.sum(is_spam & (p < threshold)) for threshold in (0.5, 0.72)]
    rates = [np.mean(p[is_spam] >= 0.5), np.mean(is_spam[p >= 0.7])]
    return [
        *missed,
        *rates,
        10 * np.sum(p[~is_spam] >= 0.5),
        9 / 109,
        np.sum(p[~is_spam] >= 0.5),
        1 - 0.01,
        9990 * 0.01,
        9 + 100,
    ]


# Wrong answers to the exercises, each with words that its diagnosis must contain.


def _gives_up(y_true, scores, wanted):
    best = None
    for t in sorted(scores, reverse=True):
        if y_true[scores >= t].mean() < wanted:
            break
        best = t
    return best


def _cheapest(y_true, candidates, scores, alarm_cost):
    return min(
        candidates,
        key=lambda t: alarm_cost * (1 - y_true)[scores >= t].sum() + y_true[scores < t].sum(),
    )


def _pairs(firsts, seconds):
    signs = [np.sign(a - b) for a in firsts for b in seconds]
    return signs.count(1), signs.count(0), signs.count(-1)


def _point(total):
    def point(y, scores, threshold):
        called = y[scores >= threshold]
        return np.sum(called == 0) / total(y, called), called.sum() / y.sum()

    return point


WRONG = {
    "mended_point": [
        (_point(lambda y, called: len(called)), "still there"),
        (_point(lambda y, called: len(y)), "all the examples"),
    ],
    "cheapest_threshold": [
        (lambda y, scores, cost: _cheapest(y, sorted(scores), scores, 1), "cost the same"),
        (lambda y, scores, cost: _cheapest(y, sorted(scores)[::-1], scores, cost), "the lowest"),
    ],
    "count_pairs": [
        (lambda y, scores: _pairs(scores[y == 0], scores[y == 1]), "swapped"),
        (lambda y, scores: _pairs(scores[y == 1], scores), "same class"),
    ],
    "lowest_threshold": [
        (_gives_up, "rise again"),
        (lambda y_true, scores, wanted: scores.max(), "highest"),
    ],
}
