import statistics

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import normalize

from lecturekit import PointSet, datasets
from lecturekit.features import CountVectorizer
from lecturekit.models import KNearestNeighbors, LogisticRegression
from lecturekit.views.neighbors import query_scene
from tests.lessons.numbers import numbers_at
from tests.lessons.running import run_lesson, scene_with


@pytest.fixture(scope="module")
def lesson():
    return run_lesson("16")


def test_the_paper_example(lesson):
    assert lesson.printed["source"] == "k = 1: pear\nk = 2: pear\nk = 3: fig\n"
    fruit = PointSet(lesson.names["X_fruit"], lesson.names["y_fruit"])
    captions = query_scene(KNearestNeighbors(3), fruit, (2, 1)).captions
    assert captions[-1] == (
        "Neighbor 3 is fig. Votes: 2 for fig and 1 for pear. The prediction is fig.\n"
        "Its distance is √((−2)² + 2²) = 2.83."
    )
    assert "A tie" in query_scene(KNearestNeighbors(2), fruit, (2, 1)).captions[-1]


def test_an_empty_corner_is_unanimous_and_a_stray_is_outvoted(lesson):
    arcs, X, y = (lesson.names[name] for name in ["arcs", "X_arcs", "y_arcs"])
    probe = lesson.players["query"].scene.panels[0].probe
    assert "Votes: 5 for class 1." in probe(0, arcs.x_axis.high, arcs.y_axis.low)
    stray = [(-1.1, 0.8)]
    models = [KNearestNeighbors(k).fit(np.r_[X, stray], np.r_[y, 1]) for k in (1, 5)]
    assert [model.predict(stray)[0] for model in models] == [1, 0]


def test_validation_accuracy_peaks_between_the_extremes(lesson):
    scene = lesson.players["sweep"].scene
    training, validation = (dict(mark.paths) for mark in scene.panels[1].marks[::2])
    assert (training[1], round(validation[1], 2)) == (1, 0.84)
    assert (max(validation, key=validation.get), round(validation[15], 2)) == (15, 0.88)
    assert validation[125] == 0.5
    clean = KNearestNeighbors(1).fit(*datasets.moons(125, noise=0.1, seed=1))
    assert clean.score(*datasets.moons(1000, noise=0.1, seed=2)) > 0.99


def test_units_change_only_the_raw_model(lesson):
    assert "raw 0.79, standardized 0.94: KNearestNeighbors" in lesson.printed["sklearn"]
    assert "standardized 0.94: KNeighborsClassifier" in lesson.printed["sklearn"]
    player = lesson.players["scale"]
    grams, tons = (scene_with(player, mass_unit=u).captions[0].split(";") for u in ["g", "tons"])
    assert grams[0] != tons[0]
    assert grams[1] == tons[1]
    raw, scaled = numbers_at(scene_with(player, k=25).captions[0], "# of")
    assert raw == 261 < 297 < scaled


def test_the_regression_levels_off(lesson):
    probe = lesson.players["regression"].scene.panels[0].probe
    assert probe(0, 232, 0).split("ŷ")[1] == probe(0, 300, 0).split("ŷ")[1]
    assert lesson.names["penguins"]["body_mass_g"].agg(["min", "max"]).tolist() == [2700, 6300]


def test_cosine_helps_but_learned_weights_help_more(lesson):
    lines = lesson.printed["reviews"].lower().splitlines()
    counts, cosine, logistic = numbers_at(lesson.printed["reviews"], "accuracy #")
    assert counts + 0.01 < cosine < logistic - 0.03
    assert [sum(word in line for line in lines) for word in ("style", "quality")] == [2, 3]


def test_the_linked_corner_is_unanimous(lesson):
    assert "Votes: 5 for class 1." in lesson.players["query"].scene.panels[0].probe(0, 2.4, -0.8)


def test_a_middling_k_wins_on_other_samples_too(lesson):
    validation = lesson.names["validation"]
    for seed in range(3, 7):
        training = datasets.moons(125, noise=0.35, seed=seed)
        one, some, most = (
            KNearestNeighbors(k).fit(*training).score(validation.X, validation.y)
            for k in (1, 15, 105)
        )
        assert some > max(one, most)


def test_random_columns_hurt_the_neighbors_most_and_level_the_distances(lesson):
    neighbors = numbers_at(lesson.printed["noise"], "neighbors #")
    linear = numbers_at(lesson.printed["noise"], "softmax #")
    assert neighbors[0] - neighbors[-1] > 2 * (linear[0] - linear[-1]) > 0
    shares = []
    for X in (lesson.names["padded"][:, :2], lesson.names["padded"]):
        distances = np.sort(cdist(X, X), axis=1)
        shares.append(np.mean(distances[:, 1] / np.median(distances, axis=1)))
    assert shares[0] < 0.1 and shares[1] > 0.7


def test_useless_words_explain_only_a_part_of_the_gap(lesson):
    train, test = lesson.names["train"], lesson.names["test"]
    words, linear = lesson.names["models"]["logistic regression"]
    bags, held_out = words.transform(train["text"]), words.transform(test["text"])

    def accuracy(columns):
        model = KNearestNeighbors(15).fit(normalize(bags[:, columns]), train["sentiment"])
        return model.score(normalize(held_out[:, columns]), test["sentiment"])

    _, cosine, logistic = numbers_at(lesson.printed["reviews"], "accuracy #")
    commonest = np.argsort(-np.ravel(bags.sum(axis=0)), kind="stable")
    assert accuracy(commonest[100:]) < cosine - 0.1
    weightiest = np.argsort(-np.abs(linear.coef_[0]))
    best = max(accuracy(weightiest[:count]) for count in (100, 300, 1000))
    assert cosine < best < (cosine + logistic) / 2


def test_the_commonest_words_are_missed_by_both_models(lesson):
    train, test = lesson.names["train"], lesson.names["test"]
    words, _ = lesson.names["models"]["logistic regression"]
    bags, held_out = words.transform(train["text"]), words.transform(test["text"])
    commonest, rest = np.split(np.argsort(-np.ravel(bags.sum(axis=0)), kind="stable"), [100])
    assert {"great", "poor"} <= set(words.get_feature_names_out()[commonest])
    _, *before = numbers_at(lesson.printed["reviews"], "accuracy #")
    # Some reviews are left empty. Normalized, they are near to all others; by cosine, they are not.
    models = KNeighborsClassifier(15, metric="cosine"), LogisticRegression()
    for model, accuracy in zip(models, before):
        model.fit(bags[:, rest], train["sentiment"])
        assert model.score(held_out[:, rest], test["sentiment"]) < accuracy - 0.05


def test_more_voters_do_not_repair_the_distance_for_new_penguins(lesson):
    raw, scaled = numbers_at(scene_with(lesson.players["scale"], k=25).captions[0], "# of")
    lesson.says("scale-notice-try-2", f"gets {raw:.0f} of", f"standardized one {scaled:.0f}")
    X, y = lesson.names["X"], lesson.names["y"]
    few, many, standardized = (
        cross_val_score(KNearestNeighbors(k), table, y).mean()
        for k, table in [(5, X), (25, X), (25, X / X.std())]
    )
    assert many <= few < standardized - 0.1


def test_cosine_helps_on_other_reviews_too(lesson):
    reviews = lesson.names["reviews"][:4000]
    bags = CountVectorizer().fit_transform(reviews["text"])
    counts, cosine = (
        cross_val_score(KNearestNeighbors(15), rows, reviews["sentiment"], cv=2)
        for rows in (bags, normalize(bags))
    )
    assert (cosine > counts).all()


# The numbers that are no results, by cell: settings, premises and years.
GIVEN = {
    "exercises": [100],
    "sweep-notice-try-2": [0.1],
    "task-intro": [45, 135],
    "question-4": [7000],
}


def worked(lesson):
    """The results in the prose that no cell shows."""
    clean, fresh = (datasets.moons(m, noise=0.1, seed=seed) for m, seed in [(125, 1), (1000, 2)])
    accuracy, mass = KNeighborsClassifier(1).fit(*clean).score(*fresh), lesson.names["mass"]
    paper = [np.hypot(10, 100), np.hypot(10 - 1, 20 - 2), 1 / np.hypot(1, 2), 100**2]
    return [accuracy, len(mass), mass.mean(), *paper, (5 - 1) ** 2]


# Wrong answers to the exercises, each with words that its diagnosis must contain.


def alphabetical(X, y, q, k):
    labels, counts = np.unique(y[cdist([q], X)[0].argsort()[:k]], return_counts=True)
    return labels[counts.argmax()]


def manhattan(X, y, q, k):
    return statistics.mode(y[cdist([q], X, "cityblock")[0].argsort()[:k]])


WRONG = {
    "distances": [
        (lambda X, q: [sum((a - b) ** 2 for a, b in zip(x, q)) for x in X], "root is missing"),
        (lambda X, q: np.sqrt(np.sum((X - q) ** 2)), "whole table"),
        (lambda X, q: np.sqrt((X - q) ** 2).sum(axis=1), "along the axes"),
    ],
    "classify": [
        (manhattan, "along the axes"),
        (alphabetical, "tie"),
        (lambda X, y, q, k: y[cdist([q], X).argmin()], "Only the nearest"),
    ],
    "estimate": [
        (lambda X, y, q, k: sum(y[i] for i in cdist([q], X)[0].argsort()[:k]), "Divide"),
        (lambda X, y, q, k: sum(sorted(cdist([q], X)[0])[:k]) / k, "mean distance"),
    ],
}

EQUIVALENT = dict.fromkeys(
    ["classify", "estimate"],
    {"order = np.argsort(((X - q) ** 2).mean(axis=1))": "A common factor keeps the order."},
)
