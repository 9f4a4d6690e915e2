"""What the prose of lesson 10 claims."""

import numpy as np
import pytest
from pytest import approx
from sklearn.metrics import average_precision_score, precision_score, recall_score

from lecturekit import metrics
from lecturekit.features import tokenize
from tests.lessons.running import LESSONS, cells_of, run_lesson, scene_with


@pytest.fixture(scope="module")
def lesson():
    return run_lesson("10")


def test_nothing_leaks(lesson):
    train, validation, test, rest = (
        lesson.names[n] for n in ["train", "validation", "test", "rest"]
    )
    assert len({*train.index, *validation.index, *test.index}) == len(train) + len(
        validation
    ) + len(test)
    assert set(rest.index).isdisjoint(test.index)
    vocabulary = lesson.names["spam_filter"][0].get_feature_names_out()
    assert set(vocabulary) == {token for text in train["text"] for token in tokenize(text)}
    (path,) = (path for path in LESSONS if path.name.startswith("10"))
    assert [cell.id for cell in cells_of(path) if "test[" in cell.source] == ["test"]


def test_the_baseline_wins_once_spam_is_rare(lesson):
    scene = lesson.players["skew"].scene
    classifier, baseline = (scene.panels[1].marks[i].paths[:, 1] for i in (0, 2))
    assert classifier[0] > 0.8 and baseline[0] == 0.5
    assert classifier[-1] < baseline[-1] == 0.99
    assert scene.captions[-1].startswith("1% spam")
    assert {sum(map(len, frame)) for frame in zip(*(m.xy for m in scene.panels[0].marks))} == {1000}


def test_worked_examples(lesson):
    assert [" ".join(line.split()) for line in lesson.printed["paper"].splitlines()] == [
        "eager accuracy 0.4000 precision 0.4375 recall 0.7000 f_score 0.5385",
        "shy accuracy 0.4000 precision 0.2500 recall 0.1000 f_score 0.1429",
        "empty search accuracy 0.9990 precision nan recall 0.0000 f_score 0.0000",
    ]
    table = lesson.values["report"]
    assert table.loc["macro average"].tolist() == approx([0.5446, 0.5824, 0.5531, 53], abs=5e-5)
    assert table.loc["micro average"].tolist()[:3] == approx([29 / 53] * 3)


def test_the_sweep_shows_the_filters_own_numbers(lesson):
    y, p, predicted = (lesson.names[name] for name in ["y", "p", "predicted"])
    scene = lesson.players["threshold"].scene
    assert "undefined" in scene.captions[0]
    assert "Precision 315 / 833 = 0.378" in scene.captions[-1]
    for score in [precision_score, recall_score]:
        assert f"= {score(y, predicted, pos_label='spam'):.3f}" in scene.captions[scene.start]
    assert f"{average_precision_score(y == 'spam', p):.3f}" in scene.panels[2].title
    assert (np.diff(metrics.precision_recall_curve(y, p, positive="spam").precision) > 0).any()


def test_skew_moves_precision_and_not_the_roc_curve(lesson):
    even, skewed = (scene_with(lesson.players["roc"], ham_copies=n) for n in (1, 30))
    assert even.panels[0].marks[2].paths == approx(skewed.panels[0].marks[2].paths)
    precision_even, precision_skewed = (s.panels[1].marks[3].xy[25][1] for s in (even, skewed))
    assert precision_even > 0.9 and precision_skewed < 0.3


def test_the_first_round_has_another_winner(lesson):
    logistic, bayes = lesson.names["scores"].values()
    assert (logistic > bayes).tolist() == [True, False, False, False, False]
    assert bayes.mean() - logistic.mean() == approx(0.01, abs=0.005)
    assert min(np.ptp(logistic), np.ptp(bayes)) > 0.02


def test_the_final_scores(lesson):
    labels = lesson.names["test"]["label"], lesson.names["verdicts"]
    assert metrics.precision(*labels, positive="spam") == approx(0.94, abs=0.005)
    assert metrics.recall(*labels, positive="spam") == approx(0.60, abs=0.005)
