"""Our vectorizer and models against scikit-learn's, and against ten times the data."""

import warnings
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse
from sklearn import linear_model, naive_bayes, neighbors, neural_network, svm, tree
from sklearn.datasets import make_classification
from sklearn.feature_extraction import text
from sklearn.metrics import log_loss
from threadpoolctl import threadpool_limits

from benchmarks.table import cpu_times, peak_bytes, print_table
from lecturekit import datasets, models
from lecturekit.features import CountVectorizer


def report() -> None:
    # One thread each: more only slow these sizes down, scikit-learn's fits most of all.
    with threadpool_limits(1), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        header = ["", "Data", "Time / scikit-learn's", "Objective / its", "10× time", "10× memory"]
        print_table("Text", header, _text_rows())
        header = ["", "Words", "Vocabulary", "Time", "Growth"]
        print_table("An epoch of `AveragedPerceptron` on `film_reviews`", header, _epoch_rows())
        header = ["Features", "Points", "Nodes", "Ours", "Time / scikit-learn's"]
        print_table("`DecisionTree.fit`", header, _tree_rows())
        header = ["", "Ours", "Time / scikit-learn's", "Training accuracy, ours and its"]
        print_table("Other models: fit and predict 1,000 noisy moons", header, _other_rows())


def _objective(model: Any, X: Any, y: Any) -> float:
    return log_loss(y, model.predict_proba(X), normalize=False) + np.sum(model.coef_**2) / 2


def _texts(name: str) -> tuple[list[str], np.ndarray]:
    table = datasets.load(name)
    return table["text"].tolist(), table.iloc[:, -1].to_numpy(dtype=str)


def _text_rows() -> Iterator[list[str]]:
    logistic = linear_model.LogisticRegression(max_iter=1000)
    for name, data, ours, theirs in [
        ("Vectorizer", "film_reviews", CountVectorizer(), text.CountVectorizer()),
        ("Naive Bayes", "film_reviews", models.MultinomialNB(), naive_bayes.MultinomialNB()),
        ("Logistic regression", "film_reviews", models.LogisticRegression(), logistic),
        ("Softmax regression", "authors", models.SoftmaxRegression(), logistic),
        ("The same, `tol=1e-5`", "authors", models.SoftmaxRegression(tol=1e-5), logistic),
    ]:
        documents, labels = _texts(data)
        small, large = (documents, labels), (documents * 10, np.tile(labels, 10))
        method = "fit_transform" if name == "Vectorizer" else "fit"
        if method == "fit":
            small, large = ((CountVectorizer().fit_transform(X), y) for X, y in (small, large))
        reference, tenfold, once = (
            partial(getattr(model, method), *given)
            for model, given in [(theirs, small), (ours, large), (ours, small)]
        )
        other, own, larger = cpu_times([reference, once, tenfold], rounds=3)
        growth = [larger / own, peak_bytes(tenfold) / peak_bytes(once)]
        ratio, quality = own / other, ""
        if theirs is logistic:
            share = _objective(ours, *small) / _objective(theirs, *small)
            quality = f"{share:.5f}"
        speed = f"{ratio:.2f}"
        yield [name, f"`{data}`", speed, quality, *(f"{g:.1f}" for g in growth)]


def _epoch_rows() -> Iterator[list[str]]:
    documents, y = _texts("film_reviews")
    X = CountVectorizer().fit_transform(documents)
    m, n = X.shape
    spread_out = sparse.csr_array((X.data, 10 * X.indices, X.indptr), shape=(m, 10 * n))
    cases = {
        "As it is": (X, y),
        "10× the vocabulary": (spread_out, y),
        "10× the reviews": (sparse.vstack([X] * 10), np.tile(y, 10)),
    }
    model = models.AveragedPerceptron(epochs=1, random_state=0)
    times = cpu_times([partial(model.fit, *given) for given in cases.values()], rounds=3)
    for (name, (counts, _)), seconds in zip(cases.items(), times):
        sizes = [f"{counts.nnz:,}", f"{counts.shape[1]:,}"]
        yield [name, *sizes, f"{1000 * seconds:.0f} ms", f"{seconds / times[0]:.1f}"]


def _tree_rows() -> Iterator[list[str]]:
    ours = models.DecisionTree()
    theirs = tree.DecisionTreeClassifier(random_state=0)
    for X, y in [
        *(datasets.moons(m, noise=0.3) for m in (100, 1000, 10_000)),
        *(make_classification(m, 8, flip_y=0.1, random_state=0) for m in (100, 1000, 10_000)),
    ]:
        own, other = cpu_times([partial(model.fit, X, y) for model in (ours, theirs)], rounds=5)
        sizes = [f"{count:,}" for count in (X.shape[1], len(X), len(ours.nodes_))]
        yield [*sizes, f"{1000 * own:.1f} ms", f"{own / other:.1f}"]


def _other_rows() -> Iterator[list[str]]:
    X, y = datasets.moons(1000, noise=0.3)
    network = models.NeuralNetwork(random_state=0)
    layers = network.hidden_layer_sizes
    for ours, theirs in [
        (models.Perceptron(shuffle=True, random_state=0), linear_model.Perceptron()),
        (models.DecisionTree(), tree.DecisionTreeClassifier()),
        (models.KNearestNeighbors(), neighbors.KNeighborsClassifier()),
        (models.SupportVectorMachine(kernel="rbf"), svm.SVC()),
        (network, neural_network.MLPClassifier(layers, random_state=0)),
    ]:
        work = [lambda model=model: model.fit(X, y).score(X, y) for model in (ours, theirs)]
        own, other = cpu_times(work)
        scores = ", ".join(f"{score():.2f}" for score in work)
        yield [f"`{type(ours).__name__}`", f"{1000 * own:.0f} ms", f"{own / other:.1f}", scores]


if __name__ == "__main__":
    report()
