"""What lesson 04b says."""

import numpy as np
import pytest
from scipy.special import expit
from sklearn import linear_model as reference
from sklearn.metrics import log_loss
from sklearn.tree import DecisionTreeClassifier

from lecturekit.models.logistic import logistic_gradient, logistic_loss
from tests.lessons.numbers import numbers_at
from tests.lessons.running import scene_with


def last_number(caption):
    return numbers_at(caption, "#")[-1]


@pytest.mark.parametrize(
    ("men", "women", "p", "peak"), [(3, 1, 0.75, 0.105), (6, 2, 0.75, 0.011), (6, 0, 1, 1)]
)
def test_the_likelihood_peaks_at_the_share(lesson, men, women, p, peak):
    captions = scene_with(lesson.players["likelihood"], men=men, women=women).captions
    assert max(map(last_number, captions)) == peak
    assert captions[round(20 * p)] == f"p = {p} gives likelihood = {peak}."


def test_the_target_by_hand_needs_a_middling_steepness(lesson):
    def best(steepness):
        scenes = (lesson.names["by_hand"]((x, 0), steepness) for x in np.arange(160, 170, 0.5))
        return min(last_number(scene.captions[0]) for scene in scenes)

    assert [best(0), best(0.34), best(1)] == [0.693, 0.278, 0.436]


def test_the_chain_settles_at_the_gradient(lesson):
    player = lesson.players["chain"]
    assert "2 · 0.1966 · (−3.718) ≈ −1.462." in player.scene.captions[-1]
    assert "2 · 0.1966 · 1.368 ≈ 0.538." in scene_with(player, y=0).captions[-1]
    assert "≈ 0.\n" in scene_with(player, x1=0).captions[-1]


def test_the_examples_on_paper_and_the_gradient_check(lesson):
    assert "[0.127 0.693 2.127]" in lesson.printed["source"]
    X, y = lesson.names["X_paper"], lesson.names["y_paper"]
    slopes = logistic_gradient(np.zeros(2), X, y)
    assert slopes.tolist() == [0, -0.25] and round(logistic_loss(-slopes, X, y), 3) == 0.642
    assert [last_number(line) for line in lesson.printed["check"].splitlines()] == [-0.45756661] * 2


def test_a_far_woman_flattens_the_curve_and_a_far_man_does_not(lesson):
    few = lesson.names["few"]
    heights, edge = few["height (cm)"], lesson.players["fit"].scene.panels[0].x.high

    def steepness(moved):
        X = heights.mask(heights.index == moved, edge).to_frame()
        model = lesson.names["LogisticRegression"](C=np.inf, max_iter=40)
        return list(model.steps(X, few["sex"]))[-1].w[1]

    before = steepness(-1)
    assert steepness(heights[few["sex"] == "female"].idxmin()) < 0.85 * before
    assert steepness(heights.idxmax()) == pytest.approx(before, rel=0.01)


def test_the_probes_of_the_field(lesson):
    probe = lesson.players["field"].scene.panels[0].probe
    assert [round(last_number(probe(-1, cm, 80)), 2) for cm in (165, 185)] == [0.46, 0.99]


def test_counts_say_little_about_films(lesson):
    theirs, ours = lesson.printed["reviews"].splitlines()
    assert theirs.split()[1:] == ours.split()[1:] and "loss 0.637" in ours
    p = lesson.names["critic"].predict_proba(lesson.names["X_test"])
    assert np.mean(p.max(axis=1) < 0.7) > 0.7
    errors = lesson.values["reviews-errors"]
    assert errors["true"].tolist() == ["negative"] * 4
    assert errors["positive words"].map(len).min() >= 5
    assert errors["text"].str.contains("free ticket").sum() == 1


def test_training_raises_the_losses_of_short_men_and_tall_women_alone(lesson):
    few = lesson.names["few"]
    heights, is_man = few["height (cm)"], few["sex"] == "male"
    model = lesson.names["LogisticRegression"](C=np.inf, max_iter=40)
    w0, w1 = list(model.steps(heights.to_frame(), few["sex"]))[-1].w
    pulls = is_man - expit(w0 + w1 * heights)
    grown = pulls.abs() > 0.5
    assert 0 < grown.sum() < 20
    assert heights[grown & is_man].max() < heights[grown & ~is_man].min()
    assert pulls[is_man].sum() == pytest.approx(-pulls[~is_man].sum(), rel=0.05)


def test_each_frame_is_a_step_on_standardized_heights_and_the_pulls_come_to_balance(lesson):
    few, x = lesson.names["few"], lesson.names["x"]
    heights, is_man = few["height (cm)"].to_numpy(), (few["sex"] == "male").to_numpy()
    model = lesson.names["LogisticRegression"](C=np.inf, max_iter=40)
    W = np.array([step.w for step in model.steps(heights[:, None], is_man)])
    pulls = is_man - expit(W[:, :1] + W[:, 1:] * heights)
    rates = np.diff(W[:, 1]) * heights.std() / (pulls * x).mean(axis=1)[:-1]
    assert rates == pytest.approx(rates[0])
    grown = np.abs(pulls[-1]) > 0.5
    balance = -(pulls * x)[:, grown].sum(axis=1) / (pulls * x)[:, ~grown].sum(axis=1)
    assert balance[0] < 0.1 and balance[-1] > 0.7 and (np.diff(balance) > 0).all()


def test_without_the_overlap_steeper_is_always_better(lesson):
    few = lesson.names["few"]
    x, y = few["height (cm)"].to_numpy() - 165, (few["sex"] == "male").to_numpy()
    apart = (x > 0) == y
    losses = [loss(x[apart, None], y[apart], [steepness]) for steepness in (0.34, 1, 3)]
    assert losses == sorted(losses, reverse=True)


def test_the_field_both_turns_and_deepens(lesson):
    sample = lesson.names["sample"]
    run = list(lesson.names["model"].steps(sample[["height (cm)", "weight (kg)"]], sample["sex"]))
    first, last = (complex(*step.w[1:]) for step in (run[1], run[-1]))
    assert abs(np.angle(last / first, deg=True)) > 5 and abs(last / first) > 3


def test_trees_get_no_more_out_of_the_two_counts(lesson):
    X, y, X_test, y_test = (lesson.names[n] for n in ["X_train", "y_train", "X_test", "y_test"])
    for leaf in [20, 100, 300]:
        tree = DecisionTreeClassifier(min_samples_leaf=leaf).fit(X, y)
        assert log_loss(y_test, tree.predict_proba(X_test)) > 0.63


def test_the_bug_keeps_the_curve_flat_and_the_mended_loop_gets_below_the_target(lesson):
    X, y = np.c_[np.ones(100), lesson.names["x"]], (lesson.names["few"]["sex"] == "male").to_numpy()
    assert min(loss(X, y, w) for w in lesson.names["run"]) > 0.45
    exercise = lesson.names["exercises"].mended_fit
    assert "still there" in exercise.check(lesson.names["learn"]).message
    names = dict(lesson.names)
    mended = lesson.texts["bug"].replace("np.where(X @ w > 0, 1, 0)", "sigmoid(X @ w)")
    exec(mended.split("explore")[0], names)
    assert exercise.check(names["learn"]).outcome == "right"
    assert loss(X, y, names["run"][-1]) < 0.3


# The numbers that are no results, by cell: settings, premises and years.
GIVEN = {
    "loss": [34, 180, 170],
    "source-intro": [40],
    "chain-heading-2": [202, 200],
    "field-notice-try-1": [185, 80],
    "question-2": [0.001],
    "question-3": [50],
}


def worked(lesson):
    """The results in the prose that no cell shows."""
    z, few = np.array([0, 2, -1]), lesson.names["few"]
    best = reference.LogisticRegression(C=1e9, tol=1e-10, max_iter=9999).fit(
        few[["height (cm)"]], few["sex"]
    )
    nudged = [*expit(z), *expit(z) * expit(-z), *expit(z + 0.01), np.log(202 / 200), 0.01 / 0.25]
    quiz = [-np.log(0.01), 0.001 - 1, 1 / 0.001]
    return [0.5**4, expit(-2), best.intercept_[0] / best.coef_[0, 0], best.coef_, *nudged, *quiz]


# Wrong answers to the exercises, each with words that its diagnosis must contain.


def loss(X, y, w):
    return np.mean(np.logaddexp(0, X @ w) - y * (X @ w))


def one_sided(X, y, w, h):
    return [(loss(X, y, w + step) - loss(X, y, w)) / h for step in h * np.eye(len(w))]


def twice_too_steep(X, y, w, h):
    return [(loss(X, y, w + step) - loss(X, y, w - step)) / h for step in h * np.eye(len(w))]


def with_predictions(predict):
    def learn(X, y):
        w = np.zeros(2)
        for _ in range(40):
            w = w - X.T @ (predict(X @ w) - y) / len(y)
            yield w

    return learn


WRONG = {
    "mended_fit": [
        (with_predictions(lambda z: np.heaviside(z, 0)), "still there"),
        (with_predictions(lambda z: z), "the scores"),
    ],
    "mean_loss": [
        (lambda p, y: -np.sum(y * np.log(p) + (1 - y) * np.log(1 - p)), "the sum"),
        (lambda p, y: np.mean(y * np.log(p) + (1 - y) * np.log(1 - p)), "minus sign is missing"),
    ],
    "gradient": [
        (lambda X, y, w: X.T @ (y - expit(X @ w)) / len(X), "sign is flipped"),
        (lambda X, y, w: X.T @ (expit(X @ w) - y), "the sum"),
        (lambda X, y, w: (X.T @ (expit(X @ w) - y)).mean(), "averages over the weights"),
    ],
    "numeric_gradient": [
        (one_sided, "only upward"),
        (twice_too_steep, "2h apart"),
        (lambda X, y, w, h: X.T @ (expit(X @ w) - y) / len(y), "cannot check itself"),
    ],
}
