"""What lesson 04 says."""

import numpy as np
import pytest
from scipy.optimize import least_squares
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold, cross_val_score, train_test_split

from lecturekit import datasets
from lecturekit.views.logistic import far_point_scene
from tests.lessons.numbers import numbers_at


def last_number(caption):
    return numbers_at(caption, "#")[-1]


def test_a_far_point_drags_the_line_and_not_the_sigmoid(lesson):
    captions = lesson.players["far"].scene.captions
    assert captions[-1].endswith("6.08, and the sigmoid at 5.00.")
    assert "x = 35. The line crosses 0.5 at 6.00" in captions[35 - 8]
    far = far_point_scene(lesson.names["toy"], [400]).captions[0]
    assert far.endswith("6.79, and the sigmoid at 5.00.")


def test_the_values_read_off_the_three_graphs(lesson):
    odds, logit, sigmoid = (
        np.array([last_number(caption) for caption in lesson.players[cell].scene.captions])
        for cell in ("odds", "logit", "sigmoid")
    )
    assert odds[[3, 15, 17, 18]].tolist() == [0.25, 4, 9, 19]
    assert logit[[3, 9, 15]].tolist() == [-1.386, 0, 1.386]
    assert sigmoid[[16, 8]].tolist() == [0.881, 0.119]
    assert (sigmoid[[14, 22]] - sigmoid[[12, 20]]).round(3).tolist() == [0.231, 0.011]


def test_one_curve_passes_close_to_all_ten_shares(lesson):
    assert len(lesson.names["shares"]) == 10
    gaps = {
        steepness: last_number(lesson.names["by_hand"]((166.5, 0), steepness).captions[0])
        for steepness in np.arange(21) / 20
    }
    assert min(gaps, key=gaps.get) == 0.25 and gaps[0.25] < 0.05


def test_the_threshold_trades_one_mistake_for_the_other(lesson):
    captions = dict(zip(range(5, 100, 5), lesson.players["cutoff"].scene.captions))
    assert ": 3 female" in captions[70] and ": 2 female called male, 13 male" in captions[75]
    assert ", 5 male" in captions[50]


def test_the_numbers_from_all_the_people(lesson):
    assert lesson.printed["sklearn"].splitlines() == [
        *["bias -41.244, weight 0.24755 per cm"] * 2,
        "accuracy 0.83 from height (cm)",
        "accuracy 0.61 from weight (kg)",
        "accuracy 0.83 from height (cm) and weight (kg)",
    ]


def test_sure_answers_are_more_often_right_but_not_always(lesson):
    assert [last_number(line) for line in lesson.printed["reviews"].splitlines()] == [0.96, 0.72]
    errors, names = lesson.values["reviews-errors"], lesson.names
    assert {"unwanted", "bad", "alarm"} <= set(errors["negative words"].sum())
    assert names["reader"].predict_proba(names["X_test"].loc[errors.index]).max(axis=1).min() > 0.9


def test_a_line_that_is_not_punished_for_being_too_right_ignores_the_far_point(lesson):
    def boundary(far):
        x, y = np.r_[lesson.names["toy"].X[:, 0], far], np.r_[lesson.names["toy"].codes, 1]
        w0, w1 = least_squares(lambda w: (w[0] + w[1] * x).clip(0, 1) - y, [0, 0.1]).x
        return (0.5 - w0) / w1

    assert boundary(40) == pytest.approx(boundary(8), abs=0.01)


def test_weight_hardly_matters_in_other_samples_too(lesson):
    X, y = lesson.names["X"], lesson.names["y"]
    for first in range(0, 1000, 200):
        rows = slice(first, first + 200)
        height, weight = LogisticRegression().fit(X[rows] / X.std(), y[rows]).coef_[0]
        assert abs(weight) < height / 4


def test_weight_adds_nothing_to_height_on_shuffled_folds_either(lesson):
    X, y = lesson.names["X"], lesson.names["y"]
    folds = KFold(5, shuffle=True, random_state=1)
    height, both = (
        cross_val_score(LogisticRegression(), features, y == "male", cv=folds).mean()
        for features in (X[["height (cm)"]], X)
    )
    assert both == pytest.approx(height, abs=0.003)


def test_sure_answers_are_more_often_right_on_other_splits_too(lesson):
    counts, labels = lesson.names["words"].map(len), lesson.names["reviews"]["sentiment"]
    for seed in range(1, 5):
        X, X_test, y, y_test = train_test_split(counts, labels, random_state=seed)
        model = LogisticRegression().fit(X, y)
        sure, right = model.predict_proba(X_test).max(axis=1) > 0.9, model.predict(X_test) == y_test
        assert right[sure].mean() > right[~sure].mean() + 0.15


def test_the_bug_leaves_the_count_short_of_both_ends(lesson):
    counts = [last_number(caption) for caption in lesson.players["bug"].scene.captions]
    assert 100 > counts[0] > counts[-1] > 0
    exercise = lesson.names["exercises"].mended_rule
    assert "still there" in exercise.check(lesson.names["decide"]).message
    names = dict(lesson.names)
    exec(lesson.texts["bug"].replace("(z >", "(sigmoid(z) >").split("explore")[0], names)
    assert exercise.check(names["decide"]).outcome == "right"
    assert [names["called_male"](0), names["called_male"](1)] == [100, 0]


# The numbers that are no results, by cell: settings, premises and years.
GIVEN = {
    "logit-notes-2": [34, 180],
    "shares-predict": [0.2, 0.1],
    "cutoff-paper": [34],
    "reviews-intro": [170],
}


def worked(lesson):
    """The results in the prose that no cell shows."""
    odds = np.exp(-34 + 0.2 * 180)
    paper = [odds, 1 + odds, np.exp(0.25), (1.1 + 34) / 0.2, expit(-41.244 + 0.24755 * 170)]
    return [np.e, len(datasets.load("height_weight")), np.log(2), 2 / 3, np.log([3, 9]), *paper]


# Wrong answers to the exercises, each with words that its diagnosis must contain.


WRONG = {
    "mended_rule": [
        (lambda x, w0, w1, threshold: (w0 + w1 * x > threshold).astype(int), "still there"),
        (lambda x, w0, w1, threshold: (w0 + w1 * x > 0).astype(int), "0.5 only"),
    ],
    "probability": [
        (lambda X, w: 1 / (1 + np.exp(X.dot(w))), "sign in the exponent"),
        (lambda X, w: 1 / 1 + np.exp(-X.dot(w)), "Parentheses"),
    ],
    "after_change": [
        (lambda p, weight, change: p + change * weight, "not to the probability"),
        (lambda p, weight, change: expit(p + change * weight), "not a score"),
    ],
    "threshold_at": [
        (lambda w0, w1, threshold: -(w0 / w1), "midpoint"),
        (lambda w0, w1, threshold: threshold / w1 - w0 / w1, "logit"),
    ],
}
