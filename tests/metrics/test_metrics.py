from functools import partial

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import stats
from sklearn import metrics as reference
from sklearn.calibration import calibration_curve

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


def two_systems(m=300):
    """Return labels, and two systems' scores that share much of their noise."""
    rng = np.random.default_rng(1)
    y, shared = rng.integers(2, size=m), rng.normal(size=m)
    return y, *(k * (y - 0.5) + shared + 0.5 * rng.normal(size=m) for k in (2, 1.6))


def plain_f_score(y, a):
    return 2 * np.sum(y * a) / (y.sum() + a.sum())


@pytest.mark.parametrize(
    ("ours", "theirs", "from_scores"),
    [
        (metrics.accuracy, lambda y, a: np.mean(y == a), False),
        (metrics.f_score, plain_f_score, False),
        (metrics.roc_auc, lambda y, a: np.mean(a[y == 1, None] > a[y == 0]), True),
    ],
)
def test_the_paired_bootstrap_agrees_with_scipy(ours, theirs, from_scores):
    y, a, b = two_systems()
    a, b = (a, b) if from_scores else (1 * (a > 0), 1 * (b > 0))
    result = metrics.paired_bootstrap(y, a, b, metric=ours, rounds=1500)
    expected = stats.bootstrap(
        (y, a, b),
        lambda y, a, b: theirs(y, a) - theirs(y, b),
        paired=True,
        method="percentile",
        n_resamples=3000,
        rng=5,
    )
    lead, spread = theirs(y, a) - theirs(y, b), expected.standard_error
    assert result.difference == approx(lead)
    assert result.interval == approx(tuple(expected.confidence_interval), abs=0.3 * spread)
    as_far = np.abs(expected.bootstrap_distribution - lead) >= abs(lead) - 1e-9
    assert result.p_value == approx(as_far.mean(), abs=0.04)


def test_the_p_value_on_paper():
    # One win in four examples. A resample holds it k times, and only k = 1 is nearer than 1/4.
    result = metrics.paired_bootstrap([1, 1, 0, 0], [1, 1, 0, 0], [0, 1, 0, 0], rounds=20_000)
    assert result.difference == 0.25
    assert result.p_value == approx(1 - 4 * (1 / 4) * (3 / 4) ** 3, abs=0.01)
    assert metrics.paired_bootstrap([1] * 50, [1] * 50, [0] * 50, rounds=999).p_value == 0.001


def test_equally_good_systems_are_told_apart_one_time_in_twenty():
    rng = np.random.default_rng(0)
    results = [
        metrics.paired_bootstrap(*rng.integers(2, size=(3, 200)), rounds=100, seed=seed)
        for seed in range(300)
    ]
    assert 0.02 < np.mean([result.p_value < 0.05 for result in results]) < 0.08


@pytest.mark.parametrize("metric", [metrics.accuracy, *RATIOS, metrics.average_precision])
def test_identical_systems_do_not_differ_and_swapping_mirrors(metric):
    y, a, b = (1 * (column > 0) for column in two_systems())
    compare = partial(metrics.paired_bootstrap, y, metric=metric, rounds=100)
    assert compare(a, a) == (0, (0, 0), 1)
    forth, back = compare(a, b), compare(b, a)
    assert (back.difference, back.p_value) == (-forth.difference, forth.p_value)
    assert back.interval == approx((-forth.interval[1], -forth.interval[0]))
    assert compare(a, b) == forth != compare(a, b, seed=1)


def test_the_bootstrap_reads_labels_in_any_form_and_by_position():
    numbers = [1 * (column > 0) for column in two_systems()]
    y, a, b = (np.array(["ham", "spam"])[column] for column in numbers)
    words = pd.Series(y, index=range(300, 0, -1)), a.tolist(), pd.DataFrame(b, dtype="category")
    for plain, named in [
        (metrics.accuracy, metrics.accuracy),
        (metrics.accuracy, reference.accuracy_score),
        (metrics.recall, partial(metrics.recall, positive="spam")),
    ]:
        expected = metrics.paired_bootstrap(*numbers, metric=plain, rounds=100)
        result = metrics.paired_bootstrap(*words, metric=named, rounds=100)
        assert np.hstack(result) == approx(np.hstack(expected))


def test_categorical_labels_count_only_the_classes_that_occur():
    labels = pd.Categorical(["b", "a", "a", "b", None], categories=["z", "b", "a"])
    matrix = metrics.confusion_matrix(labels[:3], labels[1:4])
    assert matrix.to_dict("index") == {"a": {"a": 1, "b": 1}, "b": {"a": 1, "b": 0}}
    with pytest.raises(ValueError, match="missing labels"):
        metrics.accuracy(labels, labels)
    with pytest.raises(ValueError, match="one per example"):
        metrics.accuracy(labels[:2], labels[:4])


def test_a_few_undefined_resamples_are_left_out_and_many_are_refused():
    def compare(rare):
        y = ["rare"] * rare + ["x", "y"] * 50
        recall = partial(metrics.recall, positive="rare")
        return metrics.paired_bootstrap(y, y, ["x"] * len(y), metric=recall, rounds=1000)

    difference, interval, p_value = compare(6)
    assert (difference, interval) == (1, (1, 1))
    assert 1 / 1001 < p_value < 1 / 990
    with pytest.raises(ValueError, match=r"undefined in \d+ of 1,000 resamples.*more examples"):
        compare(2)


@pytest.mark.parametrize(
    ("arguments", "options", "words"),
    [
        (([0, 1], [0, 1], [0]), {}, "y has 2 values but b has 1. Give one per example"),
        (([], [], []), {}, "y is empty"),
        (([0, 1], [0, None], [0, 1]), {}, "a holds missing labels"),
        (([0, 1], ["0", "1"], [0, 1]), {}, "mix text"),
        (([0, 1], [0.2, 0.9], [0, 1]), {}, r"Use predict\(X\)"),
        (([0, 1], [0, 1], [0, 0]), {"metric": metrics.precision}, "undefined for b.*f_score"),
        (([0, 1],) * 3, {"metric": metrics.report}, "one number"),
        (([0, 1],) * 3, {"metric": "f1"}, "must be a function"),
        ((["a", "b"],) * 3, {"metric": metrics.f_score}, "inside the metric"),
        (([0, 1],) * 3, {"rounds": 0}, "from 100 to 1,000,000"),
        (([0, 1],) * 3, {"rounds": 500.5}, "whole number"),
    ],
)
def test_the_bootstrap_names_what_is_wrong(arguments, options, words):
    with pytest.raises(ValueError, match=words):
        metrics.paired_bootstrap(*arguments, **options)


@given(st.lists(st.tuples(st.booleans(), st.integers(0, 20)), max_size=40), st.integers(1, 12))
def test_the_calibration_curve_agrees_with_scikit_learn(rows, bins):
    y, twentieths = np.array([(1, 20), (0, 0), *rows]).T
    curve = metrics.calibration_curve(y, twentieths / 20, bins=bins)
    np.testing.assert_allclose(curve[:2], calibration_curve(y, twentieths / 20, n_bins=bins))
    assert curve.counts.sum() == len(y)


def test_the_calibration_curve_on_paper():
    y, p = ["ham", "spam", "ham", "spam", "spam"], [0.0, 0.25, 0.2, 0.8, 1.0]
    curve = metrics.calibration_curve(y, p, bins=4, positive="spam")
    np.testing.assert_allclose(curve, [[1 / 3, 1], [0.15, 0.9], [3, 2]])


@pytest.mark.parametrize(
    ("p", "bins", "words"),
    [
        ([0.5, 90], 10, "one is 90.0. Use predict_proba"),
        ([-0.1, 0.5], 10, "from 0 to 1"),
        ([0.5, np.nan], 10, "missing values"),
        ([0.5], 10, "one per example"),
        ([[0.4, 0.6], [0.9, 0.1]], 10, r"such as \[:, 1\]"),
        ([0.1, 0.5], 0, "bins must be a whole number"),
    ],
)
def test_the_calibration_curve_names_what_is_wrong(p, bins, words):
    with pytest.raises(ValueError, match=words):
        metrics.calibration_curve([0, 1], p, bins=bins)


@pytest.mark.parametrize(("quiet", "shown"), [(0, True), (1000, False)])
def test_only_a_long_bootstrap_shows_a_progress_bar(quiet, shown, monkeypatch, capsys):
    monkeypatch.setattr("lecturekit._progress.QUIET_SECONDS", quiet)
    metrics.paired_bootstrap([0, 1, 1], [0, 1, 0], [1, 1, 1], rounds=100)
    assert ("Resampling" in "".join(capsys.readouterr())) == shown


@pytest.mark.parametrize("seed", range(20))
def test_cohen_kappa_is_scikit_learns(seed):
    from sklearn.metrics import cohen_kappa_score

    a, noise = np.random.default_rng(seed).choice(list("abc"), (2, 40), p=[0.6, 0.3, 0.1])
    b = np.where(np.arange(40) < 2 * seed, a, noise)
    assert metrics.cohen_kappa(a, b) == pytest.approx(cohen_kappa_score(a, b))


def test_cohen_kappa_is_undefined_when_everything_gets_one_label():
    assert np.isnan(metrics.cohen_kappa(["a"] * 3, ["a"] * 3))
