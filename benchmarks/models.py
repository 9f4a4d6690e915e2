"""Our vectorizer and models against scikit-learn's, and against ten times the documents."""

import time
import tracemalloc
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from sklearn import linear_model, naive_bayes, neighbors, neural_network, svm, tree
from sklearn.feature_extraction import text
from sklearn.metrics import log_loss
from threadpoolctl import threadpool_limits

from benchmarks.table import in_turns, print_table
from lecturekit import datasets, models
from lecturekit.features import CountVectorizer


def report() -> None:
    # One thread each: more only slow these sizes down, scikit-learn's fits most of all.
    with threadpool_limits(1), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        header = ["", "Data", "Time / scikit-learn's", "Objective / its", "10× time", "10× memory"]
        print_table("Text", header, _text_rows())
        header = ["", "Ours", "Time / scikit-learn's", "Training accuracy, ours and its"]
        print_table("Other models: fit and predict 1,000 noisy moons", header, _other_rows())


def _seconds(work: Callable[[], Any]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def _peak_bytes(work: Callable[[], Any]) -> int:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def _objective(model: Any, X: Any, y: Any) -> float:
    return log_loss(y, model.predict_proba(X), normalize=False) + np.sum(model.coef_**2) / 2


def _text_rows() -> Iterator[list[str]]:
    logistic = linear_model.LogisticRegression(max_iter=1000)
    for name, data, ours, theirs in [
        ("Vectorizer", "film_reviews", CountVectorizer(), text.CountVectorizer()),
        ("Naive Bayes", "film_reviews", models.MultinomialNB(), naive_bayes.MultinomialNB()),
        ("Logistic regression", "film_reviews", models.LogisticRegression(), logistic),
        ("Softmax regression", "authors", models.SoftmaxRegression(), logistic),
        ("The same, `tol=1e-5`", "authors", models.SoftmaxRegression(tol=1e-5), logistic),
    ]:
        table = datasets.load(data)
        documents, labels = table["text"].tolist(), table.iloc[:, -1].to_numpy(dtype=str)
        small, large = (documents, labels), (documents * 10, np.tile(labels, 10))
        method = "fit_transform" if name == "Vectorizer" else "fit"
        if method == "fit":
            small, large = ((CountVectorizer().fit_transform(X), y) for X, y in (small, large))
        reference, tenfold, once = (
            partial(getattr(model, method), *given)
            for model, given in [(theirs, small), (ours, large), (ours, small)]
        )
        other, own, larger = in_turns([partial(_seconds, w) for w in (reference, once, tenfold)], 5)
        growth = [larger / own, _peak_bytes(tenfold) / _peak_bytes(once)]
        ratio, quality = own / other, ""
        if theirs is logistic:
            share = _objective(ours, *small) / _objective(theirs, *small)
            quality = f"{share:.5f}"
        speed = f"{ratio:.2f}"
        yield [name, f"`{data}`", speed, quality, *(f"{g:.1f}" for g in growth)]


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
        own, other = in_turns([partial(_seconds, one) for one in work])
        scores = ", ".join(f"{score():.2f}" for score in work)
        yield [f"`{type(ours).__name__}`", f"{1000 * own:.0f} ms", f"{own / other:.1f}", scores]
