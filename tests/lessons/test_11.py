"""What the prose of lesson 11 claims."""

import numpy as np
import pytest
from pytest import approx
from sklearn.metrics import log_loss

from tests.lessons.running import LESSONS, cells_of, run_lesson, scene_with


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


@pytest.mark.parametrize(("task", "best"), [("film_reviews", 0.316), ("product_reviews", 3.16)])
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


def test_nothing_leaks(lesson):
    for _, (X, y), (_, validation), (_, test) in lesson.names["tasks"].values():
        assert X.sum(axis=0).min() > 0  # every word comes from the training data
        assert len({*y.index, *validation.index, *test.index}) == len(y) + len(validation) + len(
            test
        )
    (path,) = (path for path in LESSONS if path.name.startswith("11"))
    assert sum(cell.source.count("*test") for cell in cells_of(path)) == 1
    assert lesson.names["best"] == approx(0.316, rel=0.01)
    assert float(lesson.printed["test"].split()[-1]) == approx(0.75, abs=0.01)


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
        w: max(i for i, c in enumerate(l1) if f"“{w}”" in c) for w in ["excellent", "and", "easy"]
    }
    assert left_at["excellent"] < left_at["and"] < left_at["easy"]
    assert ": 1 word in use" in l1[left_at["easy"] - 1] and ": 0 words" in l1[-1]
    assert any(": 7 words in use, validation accuracy 0.77" in caption for caption in l1)
    vocabulary = len(lesson.names["words"])
    assert vocabulary > 3000 and all(f": {vocabulary:,} words" in caption for caption in l2)


def test_scikit_learn_keeps_the_same_words(lesson):
    ours, theirs = lesson.printed["sklearn"].splitlines()
    assert ours == theirs and "easy" in ours
