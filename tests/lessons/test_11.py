"""What the prose of lesson 11 claims."""

import numpy as np
import pytest
from pytest import approx
from sklearn import linear_model
from sklearn.metrics import log_loss

from lecturekit import PointSet, datasets
from lecturekit.models import LogisticRegression
from lecturekit.views.penalty import penalty_scene
from tests.lessons.running import run_lesson, scene_with


@pytest.fixture(scope="module")
def lesson():
    return run_lesson("11")


def curves(panel):
    """Return the values of C, then the training and the validation curve."""
    train, validation = (mark.paths for mark in panel.marks if mark.label)
    return train[:, 0], train[:, 1], validation[:, 1]


def test_only_a_penalty_stops_the_weight(lesson):
    free, held = (
        scene_with(lesson.players["runaway"], C=C).panels[1].marks[0].paths[:, 1]
        for C in (np.inf, 1)
    )
    assert (np.diff(free) > 0).all() and free[-1] > 5
    assert held[-1] == approx(0.922929, abs=1e-5)


def test_paper_table(lesson):
    assert lesson.printed["paper"].splitlines() == [
        "w = 0: 2.773 + 0.0 = 2.773",
        "w = 1: 0.724 + 0.5 = 1.224",
        "w = 2: 0.259 + 2.0 = 2.259",
        "best weight: 0.9229",
    ]


def test_validation_loss_is_a_u_and_more_data_narrows_the_gap(lesson):
    (_, train, few), (_, train_many, many) = (
        curves(scene.panels[2]) for scene in lesson.names["sweeps"].values()
    )
    best = few.argmin()
    assert (np.diff(train) < 0).all()
    assert (np.diff(few[: best + 1]) < 0).all() and (np.diff(few[best:]) > 0).all()
    assert min(few[0], few[-1]) > 1.5 * few[best]
    assert many[-1] - train_many[-1] < (few[-1] - train[-1]) / 2


@pytest.mark.parametrize(("task", "best"), [("film_reviews", 0.3), ("product_reviews", 3)])
def test_each_task_has_its_own_best_C(lesson, task, best):
    loss_panel, accuracy_panel = lesson.names["curves"][task].panels
    (Cs, _, loss), (_, train_accuracy, accuracy) = curves(loss_panel), curves(accuracy_panel)
    assert Cs[loss.argmin()] == approx(best, rel=0.01)
    assert loss[-1] > 2 * loss.min() and accuracy[-1] > accuracy.max() - 0.03
    assert train_accuracy[-1] > 0.999
    X, y = lesson.names["tasks"][task][2]
    assert loss[-1] == approx(
        log_loss(y, lesson.names["models"][task][Cs[-1]].predict_proba(X)), rel=0.02
    )


@pytest.mark.parametrize("seed", range(3))
def test_more_data_narrows_the_gap_on_other_samples(lesson, seed):
    fresh, labels = datasets.moons(500, noise=0.3, seed=99)
    gaps = []
    for m in [40, 400]:
        X, y = datasets.moons(m, noise=0.3, seed=seed)
        fit = lesson.names["curved"](1000).fit(X, y)
        gaps.append(log_loss(labels, fit.predict_proba(fresh)) - log_loss(y, fit.predict_proba(X)))
    assert gaps[1] < gaps[0] / 2


@pytest.mark.parametrize(("task", "best"), [("film_reviews", 0.3), ("product_reviews", 3)])
def test_a_weak_penalty_makes_the_mistakes_surer(lesson, task, best):
    X, y = lesson.names["tasks"][task][2]
    held, free = (lesson.names["models"][task][C] for C in (best, 1000))
    scores = [abs(fit.decision_function(X))[fit.predict(X) != y].mean() for fit in (held, free)]
    assert scores[1] > 2.5 * scores[0]


def test_no_candidate_gets_the_worst_mistakes_right(lesson):
    X, y = lesson.names["tasks"]["film_reviews"][2]
    rows = y.index.get_indexer(lesson.values["errors"].index)
    assert len(rows) == 3 and (rows >= 0).all()
    for fit in lesson.names["film"].values():
        assert (fit.predict(X[rows]) != y.iloc[rows]).all()


def test_and_is_the_weaker_clue_but_pulls_harder_than_poor(lesson):
    words, (X, y), _, _ = lesson.names["tasks"]["product_reviews"]
    counts = X[:, [list(words).index(word) for word in ["and", "poor"]]].toarray()
    liked = np.asarray(y == "positive")
    leaning = abs(liked @ counts / counts.sum(axis=0) - 0.5)
    pull = abs((liked.mean() - liked) @ counts)
    assert leaning[1] > 2 * leaning[0] and pull[0] > 1.5 * pull[1]
    assert round(counts[:, 0].sum() / counts[:, 1].sum()) == 5


def test_the_frames_that_the_answers_show(lesson):
    assert "lowest" in lesson.players["sweep"].scene.captions[8]
    assert lesson.players["validate"].scene.captions[6].startswith("C = 10.")
    assert lesson.players["corner"].scene.captions[14].startswith("λ = 4.")
    assert "19 words" in lesson.players["words"].scene.captions[5]


def test_nothing_leaks(lesson):
    for _, (X, y), (_, validation), (_, test) in lesson.names["tasks"].values():
        assert X.sum(axis=0).min() > 0  # every word comes from the training data
        assert len({*y.index, *validation.index, *test.index}) == len(y) + len(validation) + len(
            test
        )


def test_the_penalty_mends_the_loss_and_gains_two_points(lesson):
    assert lesson.printed["test"].splitlines() == [
        "C = 1000: test loss 1.44, test accuracy 0.73",
        "C = 0.3: test loss 0.53, test accuracy 0.75",
    ]
    _, train, _, (X, y) = lesson.names["tasks"]["film_reviews"]
    for C, right in [(1000, 1559), (0.3, 1593)]:
        exact = linear_model.LogisticRegression(C=C, solver="newton-cg", tol=1e-12).fit(*train)
        assert (exact.predict(X) == y).sum() == right
        # Where L-BFGS stops depends on the processor, and so does the side of a review this close.
        clear = abs(exact.decision_function(X)) > 0.02
        assert (lesson.names["film"][C].predict(X) == exact.predict(X))[clear].all()
    film, product = (curves(scene.panels[0])[2] for scene in lesson.names["curves"].values())
    assert [film[-1], film.min(), film[-3]] == approx([1.41, 0.52, 0.67], abs=0.006)
    assert [product.min(), product[-3]] == approx([0.20, 0.22], abs=0.006)
    assert lesson.names["curves"]["film_reviews"].captions[-1].endswith("accuracy 0.737.")
    errors = lesson.values["errors"].set_index("text")["misled by"]
    assert "fun (+" in errors.filter(like="determined to be fun").item()


def test_l1_reaches_zero_where_lambda_equals_the_slope_of_the_loss(lesson):
    scene = lesson.players["corner"].scene
    # At w = 0 the summed loss falls at the rate Σ |x| / 2 = 4.
    assert next(c for c in scene.captions if "exactly 0" in c).startswith("λ = 4.")
    for panel in scene.panels:
        total, lowest = panel.marks[2:]
        for curve, (w, height) in zip(total.paths, lowest.xy):
            assert height <= curve[:, 1].min() + 1e-9  # so C and λ are converted rightly
            assert w == approx(curve[curve[:, 1].argmin(), 0], abs=0.03)
    assert all(w > 0.2 for w, _ in scene.panels[0].marks[3].xy)


def test_l1_drops_words_and_l2_does_not(lesson):
    l1, l2 = (scene.captions for scene in lesson.names["selections"].values())
    left_at = {
        w: max(i for i, c in enumerate(l1) if f"“{w}”" in c) for w in ["poor", "and", "easy"]
    }
    assert left_at["poor"] < left_at["and"] < left_at["easy"]
    assert ": 0 words" in l1[left_at["easy"]] and "“easy” and “great”" in l1[left_at["easy"]]
    above = [caption for caption in l1 if "accuracy 0.8" in caption]
    assert above[-1].startswith("C = 0.032: 19 words in use, validation accuracy 0.807")
    assert any(": 7 words in use, validation accuracy 0.77" in caption for caption in l1)
    vocabulary = len(lesson.names["words"])
    assert vocabulary > 3000 and all(f": {vocabulary:,} words" in caption for caption in l2)


def test_the_grid_search_finds_its_best_inside_the_grid(lesson):
    assert lesson.printed["sklearn"].startswith("{'model__C': 1}")
    loss = lesson.names["ax"].lines[0].get_ydata()
    assert loss.argmin() == 2 and loss.min() > 0


def test_the_update_in_the_text_is_the_one_that_runs(lesson):
    four = lesson.names["four"]
    model = LogisticRegression(C=1, solver="batch", eta=1, init=[0.5, 2], max_iter=1)
    steps = model.steps(four.X, four.y)
    next(steps)
    x = four.X[:, 0]
    error = 1 / (1 + np.exp(-(0.5 + 2 * x))) - four.y
    assert next(steps).w == approx([0.5 - error.mean(), 2 - (error * x).mean() - 2 / 4])


def test_the_answers_on_made_up_points(lesson):
    assert "w₁ = 2.16" in scene_with(lesson.players["runaway"], C=10).captions[-1]
    mixed = PointSet([-3, -1, 1, 3], [0, 1, 0, 1])
    assert LogisticRegression(C=np.inf).fit(mixed.X, mixed.y).coef_ == approx(0.45, abs=0.005)
    captions = penalty_scene(mixed, lambdas=[1.75, 2]).captions
    assert ["exactly 0" in caption for caption in captions] == [False, True]
    few, many = lesson.names["sweeps"].values()
    (lowest,) = (caption for caption in few.captions if "lowest" in caption)
    assert lowest.startswith("C = 4.6.") and "accuracy 0.925. Validation" in lowest
    ends = [curve[-1] for scene in (few, many) for curve in curves(scene.panels[2])[1:]]
    assert ends == approx([0.10, 1.05, 0.20, 0.28], abs=0.006)


@pytest.mark.parametrize(("task", "best"), [("film_reviews", [0.3, 1]), ("product_reviews", [3])])
def test_other_held_out_reviews_want_much_the_same_C(lesson, task, best):
    X, y = lesson.names["tasks"][task][3]
    fits = lesson.names["models"][task]
    assert min(fits, key=lambda C: log_loss(y, fits[C].predict_proba(X))) in best


# The numbers that are no results, by cell: settings, premises and years.
GIVEN = {
    "exercises": [1.8],
    "task-intro": [0.01, 100],
    "question-1": [0.01],
    "question-2": [80],
}


def worked(lesson):
    """The results in the prose that no cell shows."""
    return [3**2 + 4**2, lesson.names["fits"][1000][0].n_output_features_]


# Wrong answers to the exercises, each with words that its diagnosis must contain.


def _losses(scores, y):
    return {C: np.log(1 + np.exp(-(2 * y - 1) * z)).mean() for C, z in scores.items()}


WRONG = {
    "penalty": [
        (lambda w, lam, kind: lam * (w @ w if kind == "L2" else sum(abs(w))), "bias"),
        (lambda w, lam, kind: lam * (w[1:] @ w[1:] if kind == "L2" else sum(w[1:])), "cancel"),
    ],
    "shrink": [
        (lambda w, amount: [w[0]] + [v - amount * np.sign(v) for v in w[1:]], "past 0"),
        (lambda w, a: [w[0]] + [v - a if v > 0 else v + a for v in w[1:]], "must stay 0"),
        (lambda w, amount: np.sign(w) * np.clip(abs(w) - amount, 0, None), "bias"),
    ],
    "choose_C": [
        (lambda scores, y: list(scores)[1], "differs"),
        (lambda scores, y: min(scores, key=lambda C: abs(C - 1)), "differs"),
        (lambda scores, y: min(scores, key=lambda C: abs(np.log(C))), "differs"),
        (lambda scores, y: min(_losses(scores, y).values()), "loss itself"),
        (lambda scores, y: sorted(scores, key=_losses(scores, y).get)[-1], "highest loss"),
    ],
}

_SUMMED = "return min(scores, key=lambda C: cross_entropy(scores[C], y).sum())"
EQUIVALENT = {"choose_C": {_SUMMED: "A common factor keeps the order."}}
