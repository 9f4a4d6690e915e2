import numpy as np
from pytest import approx
from scipy import sparse
from scipy.special import expit, logit
from sklearn.calibration import calibration_curve

from lecturekit import metrics
from lecturekit.exercises import uncertainty
from tests.lessons.editing import decimals, rerun
from tests.lessons.running import scene_with


def test_naive_bayes_is_too_sure(lesson):
    for p in lesson.names["rivals"].values():
        share, mean_p = calibration_curve(lesson.names["y"], p, pos_label="positive", n_bins=10)
        assert (share > mean_p)[:2].all() and (share < mean_p)[-2:].all()
    player = lesson.players["calibration"]
    bayes, logistic = decimals(player.scene.captions[-1])
    assert bayes > logistic
    assert player.scene.captions[11].startswith("Example 21 ")
    y, p = lesson.names["y"][:21], lesson.names["p_bayes"][:21]
    assert np.sum(metrics.calibration_curve(y, p, positive="positive").counts > 2) == 2
    bayes, logistic = decimals(scene_with(player, bins=2).captions[-1])
    assert bayes > 2 * logistic
    errors = lesson.values["errors"]
    assert errors["true"].tolist() == ["positive"] * 4
    assert errors["misled by"].str.contains("sign .*bad ").any()


def test_the_sigmoid_mends_it_only_from_held_out_scores(lesson):
    scaler, y = lesson.names["scaler"], lesson.names["y"]
    assert scaler.coef_.item() == approx(0.52, abs=0.01)
    assert abs(scaler.intercept_.item()) < 0.1
    assert scaler.predict_proba([[4.6]])[0, 1] == approx(0.92, abs=0.005)
    accuracy = scaler.score(lesson.names["z_test"], y)
    assert accuracy == approx(0.7765, abs=0.002)
    assert decimals(lesson.players["remedy"].scene.captions[-1]) == approx(
        [0.086, 0.024], abs=0.002
    )
    names, scene = rerun(
        "19b", "remedy", "\nlog_P =", "\nheld_out = bayes.predict_log_proba(X_train)\nlog_P ="
    )
    assert names["scaler"].coef_.item() == approx(1.21, abs=0.005)
    assert decimals(scene.captions[-1]) == [0.086, 0.11]
    assert round(names["bayes"].score(names["X_train"], names["y_train"]), 2) == 0.93


def test_the_mean_gap_on_paper():
    y, p = np.array([1, 0, 0, 0, 1, 1, 1, 0, 0, 0]), np.repeat([0.2, 0.9], [4, 6])
    assert uncertainty.calibration_error.reference(y, p, 2) == approx(0.26)
    curve = metrics.calibration_curve(y, p, bins=2)
    assert curve.mean_probability == approx([0.2, 0.9])
    assert abs(curve.share_positive - curve.mean_probability) == approx([0.05, 0.4])


def test_every_column_twice_doubles_the_score_and_keeps_the_answers(lesson):
    names = lesson.names
    accuracy, confidence, twice_accuracy, twice_confidence = decimals(lesson.printed["twice"])
    assert accuracy == twice_accuracy < confidence < twice_confidence
    z = np.diff(names["repeater"].predict_log_proba(names["X_copied"]))
    assert z == approx(2 * names["z_test"], abs=0.01)


def test_words_that_are_dealt_out_at_random_leave_much_of_the_gap(lesson):
    y, X = lesson.names["y"], sparse.coo_array(lesson.names["X_test"])
    for seed in range(3):
        rng, rows = np.random.default_rng(seed), X.row.copy()
        for label in ["negative", "positive"]:
            own = y[X.row] == label
            rows[own] = rng.choice(np.flatnonzero(y == label), own.sum())
        dealt = sparse.csr_array((X.data, (rows, X.col)), X.shape)
        p = lesson.names["bayes"].predict_proba(dealt)[:, 1]
        share, mean_p, counts = metrics.calibration_curve(y, p, positive="positive")
        assert counts @ abs(share - mean_p) / len(y) == approx(0.05, abs=0.012)


def test_the_exercise_is_the_lessons_sigmoid(lesson):
    scaled, scaler = uncertainty.platt_scaled.reference, lesson.names["scaler"]
    assert scaled(np.array([0.9]), 0, 0.5) == approx([0.75])
    p = scaled(lesson.names["p_bayes"], scaler.intercept_.item(), scaler.coef_.item())
    assert p == approx(lesson.names["mended"]["the new sigmoid"], abs=1e-6)


def test_scikit_learn_fits_its_sigmoid_to_p(lesson):
    X = lesson.names["X_test"][:50]
    one = lesson.names["wrapped"].calibrated_classifiers_[0]
    p, new = one.estimator.predict_proba(X)[:, 1], one.predict_proba(X)[:, 1]
    assert np.corrcoef(p, logit(new))[0, 1] == approx(1)


# The numbers that are no results, by cell: settings, premises and years.
GIVEN = {
    "title": [90],
    "calibration-heading": [0.9, 100, 90, 70, 0.1, 0.2],
    "calibration-notice-try-2": [0.55, 0.99],
    "exercise-platt": [0.5, 0.9],
    "question-1": [500, 0.05, 100],
}


def worked(lesson):
    """The results in the prose that no cell shows."""
    new_score = lesson.names["scaler"].decision_function([[4.6]])
    return [expit(4.6), 1 - 0.99, new_score, np.log(0.99 / 0.01), 6 / 10, 1 / 2]


# Wrong answers to the exercises, each with words that its diagnosis must contain.


def unweighted(y, p, bins):
    bin_of = (p * bins).astype(int)
    return np.mean([abs(np.mean((y - p)[bin_of == b])) for b in set(bin_of)])


WRONG = {
    "calibration_error": [
        (unweighted, "Weight each"),
        (lambda y, p, bins: np.mean(abs(p - y)), "single examples"),
    ],
    "platt_scaled": [
        (lambda p, w0, w1: expit(w0 + w1 * p), "log odds first"),
        (lambda p, w0, w1: expit(w1 * logit(p)), "bias"),
        (lambda p, w0, w1: w0 + w1 * logit(p), "through the sigmoid"),
    ],
}
