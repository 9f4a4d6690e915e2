"""Every entry point with every ordinary container: the array's result, or the true cause."""

from ast import literal_eval
from functools import cache, partial

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import sparse
from sklearn.base import clone, is_regressor
from sklearn.compose import make_column_transformer
from sklearn.metrics import f1_score, roc_auc_score
from sklearn.model_selection import GridSearchCV, StratifiedKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.utils import get_tags

from lecturekit import animate, datasets, metrics, models
from lecturekit.project.ablation import ablate
from lecturekit.project.comparison import compare
from lecturekit.project.examples import examples_from
from lecturekit.project.inspection import worst_errors
from lecturekit.project.table_features import TableFeatures, column_kinds
from tests.models.test_contract import MODELS

# ipywidgets 7, which Colab has, gets these warnings for every widget.
pytestmark = pytest.mark.filterwarnings(
    "error", "ignore:Deprecated in traitlets 4.1", "ignore:The `ipykernel.comm.Comm` class"
)
X, CODES = datasets.blobs(40, [(5, 7), (7, 5)], noise=1.3)
X = X.round()
WORDS = np.array(["ham", "spam"])[CODES]
LABELS = {"words": WORDS, "numbers": CODES, "booleans": CODES == 1}
SHUFFLED = np.random.default_rng(0).permutation(40)
LOGISTIC = models.LogisticRegression()


def frame(X):
    return pd.DataFrame(X, columns=["a", "b"])


TABLES = {
    "lists": lambda X: X.tolist(),
    "tuples": lambda X: tuple(map(tuple, X)),
    "integers": lambda X: X.astype(np.uint8),
    "objects": lambda X: X.astype(object),
    "masked": np.ma.array,
    "frame": frame,
    "shuffled index": lambda X: frame(X).set_axis(SHUFFLED),
    "categorical": lambda X: frame(X).astype("category"),
    "nullable": lambda X: frame(X).convert_dtypes(),
    "Arrow-backed": lambda X: frame(X).convert_dtypes(dtype_backend="pyarrow"),
    "records": lambda X: frame(X).to_records(index=False),
    "polars": lambda X: pl.DataFrame(X, schema=["a", "b"], orient="row"),
    "Arrow": lambda X: pa.table(frame(X)),
    "sparse matrix": sparse.csc_matrix,
    "sparse array": sparse.coo_array,
    "sparse frame": lambda X: frame(X).astype(pd.SparseDtype(float, 0)),
}
COLUMNS = {
    "list": lambda y: y.tolist(),
    "objects": lambda y: pd.Series(y.tolist(), dtype=object),
    "Series": pd.Series,
    "Index": pd.Index,
    "shuffled index": lambda y: pd.Series(y, SHUFFLED[::-1]),
    "one-column frame": lambda y: pd.DataFrame({"y": y}),
    "categorical": lambda y: pd.Series(pd.Categorical(y, np.unique(y)[::-1])),
    "nullable": lambda y: pd.Series(y).convert_dtypes(),
    "Arrow-backed": lambda y: pd.Series(y).convert_dtypes(dtype_backend="pyarrow"),
    "polars": lambda y: pl.Series(y.tolist()),
    "one-column polars": lambda y: pl.DataFrame({"y": y.tolist()}),
    "Arrow": lambda y: pa.array(y.tolist()),
}


def fitted(model, X, y):
    model = clone(model).fit(X, y)
    return model.predict(X).tolist(), round(model.score(X, y), 9)


def played(model, X, y):
    player = animate(model, X, y)
    return player.scene.captions, player.data.X.tolist(), player.data.y.tolist()


def worst(X, y):
    return worst_errors(clone(LOGISTIC).fit(X, y), X, y).to_numpy().tolist()


def quick(model):
    is_network = isinstance(model, models.NeuralNetwork)
    return clone(model).set_params(max_iter=5) if is_network else model


ENTRIES = {
    **{type(model).__name__: partial(fitted, quick(model)) for model in MODELS},
    "animate": partial(played, models.Perceptron(max_updates=3)),
    "animate SVC": partial(played, SVC()),
    "animate weights": partial(played, [[0, 1, -1]]),
    "compare": lambda X, y: compare({"": LOGISTIC}, None, X, y, cv=2).to_numpy().tolist(),
    "ablate": lambda X, y: ablate(LOGISTIC, X, y, cv=2).to_numpy().tolist(),
    "worst_errors": worst,
}
REGRESSORS = [type(model).__name__ for model in MODELS if is_regressor(model)]
DENSE = [type(model).__name__ for model in MODELS if not get_tags(model).input_tags.sparse]
each_entry = pytest.mark.parametrize("entry", ENTRIES)
each_classifying_entry = pytest.mark.parametrize("entry", sorted({*ENTRIES} - {*REGRESSORS}))


@cache
def plain(entry, labels):
    return ENTRIES[entry](X, LABELS[labels])


def assert_same(result, expected, form):
    assert repr(_rounded(result)) == repr(_rounded(expected)), form


def _rounded(value):
    if isinstance(value, list | tuple):
        return [_rounded(part) for part in value]
    return round(float(value), 6) if isinstance(value, float) else value


@each_entry
def test_every_table_gives_the_result_of_the_array(entry):
    for form, make in TABLES.items():
        if entry in DENSE and sparse.issparse(make(X)):
            with pytest.raises(TypeError, match="[Ss]parse.*toarray"):
                ENTRIES[entry](make(X), CODES)
        elif entry == "worst_errors":  # Its rows come back with the dtype that they had.
            assert worst(make(X), CODES) == plain(entry, "numbers"), form
        else:
            assert_same(ENTRIES[entry](make(X), CODES), plain(entry, "numbers"), form)


@each_entry
def test_every_column_of_labels_gives_the_result_of_the_array(entry):
    for labels in ["numbers"] if entry in REGRESSORS else LABELS:
        for form, make in COLUMNS.items():
            assert_same(ENTRIES[entry](X, make(LABELS[labels])), plain(entry, labels), form)


@pytest.mark.parametrize("form", COLUMNS)
def test_a_single_feature_plays_from_every_column(form):
    model = models.Perceptron(max_updates=3)
    assert played(model, COLUMNS[form](X[:, 0]), CODES) == played(model, X[:, :1], CODES)


@pytest.mark.parametrize("labels", LABELS)
@pytest.mark.parametrize("form", COLUMNS)
def test_every_metric_takes_every_column(form, labels):
    y, make = LABELS[labels], COLUMNS[form]
    guess, positive = np.roll(y, 1), y[CODES == 1][0].item()
    for metric in (metrics.accuracy, metrics.confusion_matrix, metrics.report):
        assert repr(metric(make(y), make(guess))) == repr(metric(y, guess))
    for metric, second in [(metrics.f_score, guess), (metrics.roc_auc, X[:, 0])]:
        expected = metric(y, second, positive=positive)
        assert metric(make(y), make(second), positive=positive) == expected


@pytest.mark.parametrize(
    "make",
    [
        lambda table: table.set_axis(SHUFFLED),
        lambda table: table.convert_dtypes(),
        lambda table: table.convert_dtypes(dtype_backend="pyarrow"),
        lambda table: table.astype({"y": "category"}),
        lambda table: table.to_records(index=False),
        pl.from_pandas,
        pa.table,
    ],
)
def test_every_table_goes_through_a_project(make, capsys):
    texts = [f"note {i % 23} of {i % 3}" for i in range(40)]
    table = frame(X + 0.5).assign(text=[None, *texts[1:]], y=WORDS)
    table.loc[3, "a"] = np.nan

    def study(table):
        X, y = examples_from(table, "y")
        scores = compare({"": LOGISTIC}, TableFeatures(column_kinds(X)), X, y, cv=2)
        return column_kinds(table), y.tolist(), scores.to_numpy().tolist(), capsys.readouterr().out

    assert study(make(table)) == study(table)


GAP = np.arange(40) == 7
BAD_TABLES = {
    "missing.*dropna": [
        frame(X).astype("Float64").mask(np.c_[GAP, GAP]),
        frame(X).astype("int64[pyarrow]").mask(np.c_[GAP, GAP]),
        pl.DataFrame({"a": [None, *X[1:, 0]], "b": X[:, 1]}),
        np.ma.array(X, mask=np.c_[GAP, GAP]),
    ],
    "'b' holds dates": [
        frame(X).assign(b=pd.date_range("2024-01-01", periods=40, tz=zone))
        for zone in (None, "UTC")
    ],
    "'b' must hold numbers, not text": [frame(X).assign(b=WORDS)],
    r"not dict.*values\(\)": [{"a": X[:, 0], "b": X[:, 1]}],
}
BAD_LABELS = {
    "missing.*dropna": [
        [np.nan, *WORDS[1:].tolist()],
        pd.Series(WORDS, dtype="string").mask(GAP),
        pd.Series(CODES, dtype="Int64").mask(GAP),
        pd.Series(WORDS, dtype="category").mask(GAP),
        pl.Series([None, *WORDS[1:].tolist()]),
    ],
    r"mix text \(such as the str 'no'\) and numbers \(such as the int 1\)": [[1, "no"] * 20],
    "one-hot.*idxmax": [pd.get_dummies(WORDS), sparse.csr_array(np.eye(2)[CODES])],
    "40 rows but y has 39": [WORDS[1:]],
}


@each_entry
def test_bad_features_are_refused_by_their_true_cause(entry):
    for words, tables in BAD_TABLES.items():
        if entry == "CategoricalNB" and "'b'" in words:  # It takes values of any type.
            continue
        for table in tables:
            with pytest.raises(ValueError, match=words.replace("dropna", "(dropna|fillna)")):
                ENTRIES[entry](table, CODES)


@each_entry
def test_bad_labels_are_refused_by_their_true_cause(entry):
    for words, columns in BAD_LABELS.items():
        if entry == "OneVsRest" and "one-hot" in words:  # To it, that is a multi-label task.
            continue
        for y in columns:
            with pytest.raises(ValueError, match=words):
                ENTRIES[entry](X, y)


@each_classifying_entry
def test_binned_labels_are_two_classes(entry):
    bins = pd.cut(pd.Series(CODES), 2)
    expected = repr(ENTRIES[entry](X, CODES)[-1])
    result = repr(ENTRIES[entry](X, bins)[-1])
    for code, name in enumerate(bins.cat.categories):
        result = result.replace(repr(name), str(code)).replace(repr(str(name)), str(code))
    assert literal_eval(result) == literal_eval(expected)


def test_binned_labels_come_back_as_bins():
    bins = pd.cut(pd.Series(CODES), 2)
    predicted = clone(LOGISTIC).fit(X, bins).predict(X)
    assert metrics.accuracy(bins, predicted) == np.mean(predicted == bins) > 0.7


@pytest.mark.parametrize("searched", [False, True])
def test_a_pipeline_that_chooses_columns_by_name_plays(searched):
    model = make_pipeline(make_column_transformer((StandardScaler(), ["b"])), LOGISTIC)
    model = GridSearchCV(model, {"logisticregression__C": [1, 2]}, cv=2) if searched else model
    right = round(40 * clone(model).fit(frame(X), WORDS).score(frame(X), WORDS))
    assert f"gets {right} of 40 right" in animate(model, frame(X), WORDS).scene.captions[0]


@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame])
def test_a_column_of_token_lists_is_refused_by_name(make):
    with pytest.raises(ValueError, match="'tokens' holds lists.*join"):
        examples_from(make({"tokens": [["a"], ["b", "c"]] * 20, "y": WORDS.tolist()}), "y")


def test_a_table_with_dates_says_so_and_never_reads_them_as_numbers(capsys):
    table = frame(X).assign(day=pd.to_datetime(SHUFFLED % 7, unit="D"), y=WORDS)
    features, _ = examples_from(table, "y")
    assert "'day' holds dates" in capsys.readouterr().out
    with pytest.raises(ValueError, match="'day' holds dates"):
        TableFeatures({"a": "number", "b": "number", "day": "number"}).fit(features)


@pytest.mark.parametrize(
    ("scoring", "positive", "method", "reference"),
    [
        (metrics.accuracy, None, "predict", lambda y, guess: np.mean(y == guess)),
        ("f1", "ham", "predict", partial(f1_score, pos_label="ham")),
        (metrics.f_score, "ham", "predict", partial(f1_score, pos_label="ham")),
        (
            partial(metrics.f_score, average="macro"),
            None,
            "predict",
            partial(f1_score, average="macro"),
        ),
        (metrics.roc_auc, "ham", "decision_function", roc_auc_score),
    ],
)
def test_scoring_takes_names_and_metrics(scoring, positive, method, reference):
    folds = list(StratifiedKFold(2).split(X, WORDS))
    guess = cross_val_predict(LOGISTIC, X, WORDS, cv=folds, method=method)
    expected = np.mean([reference(WORDS[rows], guess[rows]) for _, rows in folds])
    settings = {"cv": folds, "scoring": scoring, "positive": positive}
    for table in (
        compare({"": LOGISTIC}, None, X, WORDS, **settings),
        ablate(LOGISTIC, X, WORDS, **settings),
    ):
        assert table["score"].iloc[0] == pytest.approx(expected)


@pytest.mark.parametrize("scoring", ["f1", "average_precision", metrics.recall])
def test_scoring_one_class_of_text_labels_asks_which(scoring):
    with pytest.raises(ValueError, match="Which class is the positive one.*positive='spam'"):
        compare({"": LOGISTIC}, None, X, WORDS, scoring=scoring)


@each_classifying_entry
def test_an_identifier_as_y_is_refused(entry):
    with pytest.raises(ValueError, match="20,000 different values.*a number or an identifier"):
        ENTRIES[entry](np.ones((20_000, 2)), np.arange(20_000))


@pytest.mark.parametrize(
    "call",
    [
        lambda ids: metrics.confusion_matrix(ids, ids),
        lambda ids: metrics.report(ids.astype(str), ids.astype(str)),
        lambda ids: metrics.f_score(ids, ids, average="macro"),
        lambda ids: animate(models.DecisionTree(), ids[:900], ids[:900] % 300),
        lambda ids: models.OneVsOne(LOGISTIC).fit(ids[:900, None], ids[:900] % 300),
        lambda ids: compare({"": LOGISTIC}, None, ids[:300, None], ids[:300]),
        lambda ids: examples_from(pd.DataFrame({"x": 1, "y": ids}), "y"),
    ],
)
def test_too_many_classes_look_like_a_number_or_an_identifier(call):
    with pytest.raises(ValueError, match="a number or an identifier"):
        call(np.arange(20_000))


def test_a_few_hundred_classes_of_one_row_each_draw_a_warning():
    with pytest.warns(UserWarning, match="a number or an identifier"):
        models.KNearestNeighbors(1).fit(np.c_[:300], np.arange(300))
