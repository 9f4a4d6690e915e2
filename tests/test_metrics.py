import doctest

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from sklearn import metrics as reference

from lecturekit import metrics

RATIOS = [metrics.precision, metrics.recall, metrics.f_score]
scored = st.lists(st.tuples(st.booleans(), st.integers(0, 6)), max_size=30).map(
    lambda rows: np.array([(1, 2), (0, 3), *rows]).T
)


def labels_of(matrix, classes):
    counts = np.ravel(matrix)
    return np.repeat(classes, len(classes)).repeat(counts), np.tile(classes, len(classes)).repeat(
        counts
    )


def test_docstring_examples():
    result = doctest.testmod(metrics)
    assert result.attempted and not result.failed


@pytest.mark.parametrize(
    ("tp", "fp", "fn", "tn", "expected"),
    [
        (7, 9, 3, 1, [0.4, 0.4375, 0.7, 0.5385]),
        (1, 3, 9, 7, [0.4, 0.25, 0.1, 0.1429]),
        (0, 0, 1_000, 999_000, [0.999, np.nan, 0, 0]),
    ],
)
def test_two_classes_on_paper(tp, fp, fn, tn, expected):
    labels = labels_of([[tn, fp], [fn, tp]], [0, 1])
    scores = [metric(*labels) for metric in [metrics.accuracy, *RATIOS]]
    assert scores == approx(expected, abs=5e-5, nan_ok=True)


def test_three_classes_on_paper():
    counts = [[10, 2, 0], [3, 12, 7], [4, 8, 7]]
    labels = labels_of(counts, ["negative", "neutral", "positive"])
    assert metrics.confusion_matrix(*labels).to_numpy().tolist() == counts
    assert metrics.accuracy(*labels) == approx(29 / 53)
    assert metrics.recall(*labels, positive="positive") == approx(7 / 19)
    table = metrics.report(*labels)
    assert table["precision"].tolist() == approx([0.5882, 0.5455, 0.5, 0.5446, 0.5472], abs=5e-5)
    assert table["recall"].tolist() == approx([0.8333, 0.5455, 0.3684, 0.5824, 0.5472], abs=5e-5)
    assert table["F-score"].tolist()[3:] == approx([0.5531, 0.5472], abs=5e-5)
    assert table["examples"].tolist() == [12, 22, 19, 53, 53]


def test_zero_over_zero_is_undefined_and_says_so():
    labels = [1, 1, 0, 0], [0, 0, 0, 0]
    assert np.isnan(metrics.precision(*labels))
    assert np.isnan(metrics.precision(*labels, average="macro"))
    assert metrics.f_score(*labels) == 0
    table = metrics.report(*labels)
    assert np.isnan(table.loc[1, "precision"])
    for shown in [str(table), table._repr_html_()]:
        assert shown.count("undefined") == 2 and "NaN" not in shown


def test_areas_are_undefined_with_one_class():
    assert np.isnan(metrics.average_precision([0, 0], [0.1, 0.2]))
    assert np.isnan(metrics.roc_auc([0, 0], [0.1, 0.2]))
    assert np.isnan(metrics.roc_auc([1, 1], [0.1, 0.2]))


@pytest.mark.parametrize(
    ("y", "scores", "average_precision", "area"),
    [([1, 0, 0, 0, 0], [0.3] * 5, 0.2, 0.5), ([1, 1, 0, 0], [0.9, 0.5, 0.5, 0.1], 5 / 6, 0.875)],
)
def test_tied_scores_in_either_order(y, scores, average_precision, area):
    for step in [1, -1]:
        assert metrics.average_precision(y[::step], scores[::step]) == approx(average_precision)
        assert metrics.roc_auc(y[::step], scores[::step]) == approx(area)


def test_infinite_scores_rank_like_any_others():
    assert metrics.roc_auc([1, 1, 0, 0], [np.inf, 0, 0, -np.inf]) == 0.875


def test_a_column_is_a_list_and_an_index_is_ignored():
    assert metrics.accuracy([[0], [1]], [0, 1]) == 1
    assert metrics.accuracy(pd.Series(["a", "b"], [1, 0]), pd.DataFrame({"y": ["a", "b"]})) == 1
    assert metrics.accuracy([True, False], [1.0, 0.0]) == 1


def test_absent_class_keeps_its_row_and_column():
    ok = ["ok"] * 3
    matrix = metrics.confusion_matrix(ok, ok, classes=["ok", "bad"])
    assert matrix.to_numpy().tolist() == [[3, 0], [0, 0]]
    assert (matrix.index.name, matrix.columns.name) == ("true", "predicted")
    assert matrix.index.tolist() == matrix.columns.tolist() == ["ok", "bad"]
    assert np.isnan(metrics.recall(ok, ok, positive="bad"))


@pytest.mark.parametrize(
    ("no", "yes", "positive"),
    [(0, 1, None), (-1, 1, None), (False, True, None), (70, 3, 3), ("z", "a", "a")],
)
def test_any_kind_of_label(no, yes, positive):
    y, guess = [yes, yes, yes, no], [yes, no, no, yes]
    assert [metric(y, guess, positive=positive) for metric in RATIOS] == approx([1 / 2, 1 / 3, 0.4])
    assert metrics.roc_auc(y, [4, 3, 1, 2], positive=positive) == approx(2 / 3)


def test_report_keeps_a_label_as_text():
    labels = ["</script><b>x", "$5 or $10"]
    html = metrics.report(labels, labels)._repr_html_()
    assert "&lt;/script&gt;&lt;b&gt;x" in html and "mathjax_ignore" in html


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: metrics.accuracy(["0", "1"], [0, 1]), "mix text"),
        (lambda: metrics.accuracy(["0", 1], ["0", "1"]), "mix text"),
        (lambda: metrics.accuracy([0, 1], [0]), "2 values"),
        (lambda: metrics.accuracy([], []), "empty"),
        (lambda: metrics.accuracy([0, None], [0, 1]), "missing"),
        (lambda: metrics.accuracy([0, 1], [0.2, 0.9]), "looks like a score"),
        (lambda: metrics.precision(["a", "b"], ["a", "b"]), "positive='b'"),
        (lambda: metrics.precision([0, 1, 2], [0, 1, 2]), "macro"),
        (lambda: metrics.precision(["a", "b"], ["a", "b"], positive="B"), "not among"),
        (lambda: metrics.precision([0, 1], [0, 1], positive=1, average="macro"), "only one"),
        (lambda: metrics.recall([0, 1], [0, 1], average="mean"), "unknown"),
        (lambda: metrics.confusion_matrix([0, 1], [0, 2], classes=[0, 1]), "not in classes"),
        (lambda: metrics.confusion_matrix([0], [0], classes=[0, 0]), "twice"),
        (lambda: metrics.roc_auc([0, 1], [[0.9, 0.1], [0.2, 0.8]]), "choose a column"),
        (lambda: metrics.roc_auc([0, 1], ["ham", "spam"]), "must hold numbers.*predict_proba"),
        (lambda: metrics.roc_auc([0, 1], [0.1, np.nan]), "missing"),
    ],
)
def test_wrong_use_is_explained(call, words):
    with pytest.raises(ValueError, match=words):
        call()


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), max_size=30))
def test_ratios_agree_with_scikit_learn(pairs):
    y, guess = np.array([*pairs, (0, 1), (1, 2), (2, 3), (3, 0)]).T
    assert (metrics.confusion_matrix(y, guess) == reference.confusion_matrix(y, guess)).all(
        axis=None
    )
    for average in [None, "macro", "micro"]:
        expected = reference.precision_recall_fscore_support(y, guess, average=average)
        for metric, value in zip(RATIOS, expected):
            assert np.allclose(metric(y, guess, average=average), value)


@given(scored)
def test_curves_agree_with_scikit_learn(columns):
    y, scores = columns
    for ours, theirs in zip(
        metrics.roc_curve(y, scores), reference.roc_curve(y, scores, drop_intermediate=False)
    ):
        assert ours == approx(theirs)
    precision, recall, thresholds = reference.precision_recall_curve(y, scores)
    assert np.allclose(
        metrics.precision_recall_curve(y, scores),
        [precision[-2::-1], recall[-2::-1], thresholds[::-1]],
    )
    assert metrics.average_precision(y, scores) == approx(
        reference.average_precision_score(y, scores)
    )


@given(scored)
def test_roc_area_is_the_chance_that_a_positive_outscores_a_negative(columns):
    y, scores = columns
    leads = scores[y == 1, None] - scores[y == 0]
    assert metrics.roc_auc(y, scores) == approx(np.mean((leads > 0) + (leads == 0) / 2))
