import re

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB

from lecturekit.exercises.project_1 import _project
from tests.lessons import projects
from tests.lessons.driving import drive
from tests.lessons.running import exercises_checked_in, path_of

NUMBER = "project_1"


@pytest.fixture(scope="module")
def solved():
    return projects.run_project(NUMBER)


def test_untouched_it_waits(lesson):
    projects.assert_all_waiting(lesson, NUMBER)


def test_solved_every_step_is_own_and_every_player_works(solved):
    projects.assert_all_own(solved, NUMBER)
    assert list(solved.players) == ["goal", "typed", "learning", "held"]
    for player in solved.players.values():
        drive(player)


def test_borrowed_it_reaches_the_same_end(solved):
    borrowed = projects.run_project(NUMBER, borrow=True, edits=[("in range(5):", "in range(1):")])
    projects.assert_borrowing_gives_the_same(borrowed, solved, NUMBER, but=["published"])
    assert borrowed.names["means"] == solved.names["means"][:1]


def test_the_published_number_and_how_the_folds_move_it(solved):
    printed = solved.printed["published"]
    assert "Yours: 77.9%" in printed
    runs = np.array(re.findall(r"(\S+)%, folds from (\S+)% to (\S+)%", printed), dtype=float)
    assert (runs[:, 0].min(), runs[:, 0].max(), runs.min(), runs.max()) == (77.7, 78.1, 75.3, 79.8)


def test_the_model_is_scikit_learns_and_the_picture_shows_its_score(solved):
    n = solved.names
    words = CountVectorizer(analyzer=n["tokenize"], binary=True)
    theirs = MultinomialNB().fit(words.fit_transform(n["train_texts"]), n["train_labels"])
    np.testing.assert_allclose(n["mine"]["log_probs"], theirs.feature_log_prob_)
    assert (theirs.predict(words.transform(n["held_texts"])) == n["guesses"]).all()
    p = theirs.predict_proba(words.transform(["Not bad, and never dull!"]))[0, 1]
    assert solved.players["typed"].scene.captions[-1].endswith(f" = {p:.3f}.")


def test_the_examples_on_paper(solved):
    n = solved.names
    model = n["train"](["good good fun", "dull", "not good"], np.array([1, 0, 0]), 1)
    assert model["vocabulary"] == {"dull": 0, "fun": 1, "good": 2, "not": 3}
    np.testing.assert_allclose(
        np.exp(model["log_probs"]) * [[7], [6]], [[2, 1, 2, 2], [1, 2, 2, 1]]
    )
    assert n["log_joints"]("good fun", model).round(2).tolist() == [-3.6, -3.3]
    texts = ["fun", "good", "dull", "not dull"]
    assert n["rank_errors"](texts, np.array([1, 1, 0, 1]), model) == [3, 1]
    assert [-np.diff(n["log_joints"](texts[i], model))[0].round(2) for i in (1, 3)] == [0.54, 1.77]
    assert [fold.tolist() for fold in n["make_folds"](5, 2, 0)] == [[2, 3, 1], [4, 0]]


def test_what_the_prose_notices(solved):
    n = solved.names
    assert "68% have a zero" in solved.printed["counts"]
    accuracy = dict(zip(n["seen"], n["accuracies"]))
    assert accuracy[1000] < 0.7 < accuracy[2000]
    last = n["seen"][9000]
    assert abs(last["the"]) < 0.05 and -0.5 < last["movie"] < -0.2 and 0.2 < last["film"] < 0.5
    errors = solved.printed["errors"].strip().split("\n\n")
    quotes = ["pocas ideas", "weird to pass up", "decent", "still knows how", "lying", "friday"]
    quotes += ["previous vehicles", "despite", "grief", "strangely magnetic"]
    assert all(quote in error for quote, error in zip(quotes, errors, strict=True))
    spanish = [y for text, y in zip(n["train_texts"], n["train_labels"]) if " que " in text]
    assert len(spanish) < 100 and np.mean(spanish) > 0.6


def test_but_is_even_and_too_is_negative_and_the_curve_slows(solved):
    n = solved.names
    but, too = (n["real_counts"][:, n["real_words"][word]] for word in ("but", "too"))
    assert 0.85 < but[0] / but[1] < 1.2
    assert too[0] > 2.5 * too[1]
    accuracy = dict(zip(n["seen"], n["accuracies"]))
    assert 0 < accuracy[9000] - accuracy[2000] < accuracy[2000] - accuracy[10]


def test_the_spanish_error_is_many_small_pushes_that_the_spanish_reviews_taught(solved):
    n = solved.names
    (text,) = (text for text in n["held_texts"] if "pocas ideas" in text)
    weights = [n["by_word"][word] for word in set(n["tokenize"](text)) & set(n["by_word"])]
    assert max(weights) < sum(weights) / 3
    spanish = {"que", "de", "la", "el", "una", "y", "es", "en"}
    rows = [i for i, t in enumerate(n["train_texts"]) if len(spanish & set(t.split())) < 2]
    without = n["train"]([n["train_texts"][i] for i in rows], n["train_labels"][rows], 1)
    assert np.diff(n["log_joints"](text, without))[0] < sum(weights) / 2


def test_one_change_adds_bigrams(solved):
    names = {"np": np}
    for step in projects.steps_of(NUMBER).values():
        exec(projects.solution_of(step), names)
    exec(re.search(r"```python\n(.*?)\n\n\n", projects.prose_of(NUMBER), re.S)[1], names)
    assert "not bad" in names["train"](["Not bad", "bad"], np.array([1, 0]), 1)["vocabulary"]


def test_a_row_has_some_20000_columns_and_about_20_ones(lesson):
    rows = [set(ours["tokenize"](text)) for text in lesson.names["all_texts"]]
    assert len(set().union(*rows)) == pytest.approx(20_000, rel=0.1)
    assert np.mean([len(row) for row in rows]) == pytest.approx(20, rel=0.1)


# The numbers that are no results, by cell: settings, premises and years.
GIVEN = {
    "title": [2012],
}


def worked(lesson):
    """The results in the prose that no cell shows."""
    m = len(lesson.names["all_texts"])
    return [m, m - 9000, len(exercises_checked_in(path_of("project_1"))), 5 * 10]


# Wrong answers to the exercises, each with words that its diagnosis must contain.


ours = {name: step.reference for name, step in _project.steps.items()}


def counts_repeats(texts, labels, vocabulary):
    counts = np.zeros((2, len(vocabulary)))
    for text, label in zip(texts, labels):
        for word in ours["tokenize"](text):
            if word in vocabulary:
                counts[label, vocabulary[word]] += 1
    return counts


def shares_one_row(texts, labels, vocabulary):
    counts = [[0] * len(vocabulary)] * 2
    for text, label in zip(texts, labels):
        for j in ours["find_columns"](text, vocabulary):
            counts[label][j] += 1
    return np.array(counts)


def fills_a_copy(counts, alpha):
    logs = counts.copy()
    for c, row in enumerate(counts):
        logs[c] = np.log((row + alpha) / (row.sum() + alpha * len(row)))
    return logs


def keeps_the_sign(texts, labels, model):
    joints = np.array([ours["log_joints"](text, model) for text in texts])
    return [i for i in np.argsort(joints[:, 0] - joints[:, 1]) if joints[i].argmax() != labels[i]]


def adds_to_the_model(text, model):
    total = model["log_priors"]
    for j in ours["find_columns"](text, model["vocabulary"]):
        total += model["log_probs"][:, j]
    return total


def trains_once(texts, labels, k, seed, alpha):
    guesses = ours["predict"](texts, ours["train"](texts, labels, alpha))
    folds = ours["make_folds"](len(texts), k, seed)
    return [ours["measure"](ours["confusion"](labels[f], guesses[f])) for f in folds]


def swapped(matrix):
    (tn, fn), (fp, tp) = matrix
    accuracy = np.trace(matrix) / matrix.sum()
    return {"accuracy": accuracy, "precision": tp / (tp + fp), "recall": tp / (tp + fn)}


WRONG = {
    "tokenize": [
        (lambda text: re.findall(r'[\w\']+|[.,!?;:()"]', text.lower()), "hyphens"),
        (lambda text: text.lower().split(), "cling"),
        (lambda text: re.findall(r'[-\w\']+|[.,!?;:()"]', text.lower()), "`/`, `&` and `$`"),
        (lambda text: [t for t in ours["tokenize"](text) if t not in '.,!?;:()"'], "gone"),
    ],
    "build_vocabulary": [
        (lambda texts: {w: j for j, w in enumerate(sorted(set().union(*texts)))}, "letters"),
        (lambda texts: {w: j + 1 for w, j in ours["build_vocabulary"](texts).items()}, "at 0"),
        (lambda texts: list(ours["build_vocabulary"](texts)), "a dict is expected"),
    ],
    "find_columns": [
        (lambda text, v: ours["find_columns"](text, v).sort(), "`.sort()`"),
        (lambda text, v: sorted(v[w] for w in ours["tokenize"](text) if w in v), "counts once"),
        (lambda text, v: sorted({v[w] for w in ours["tokenize"](text) if v.get(w)}), "Column 0"),
    ],
    "count_words": [
        (shares_one_row, "same list twice"),
        (lambda ts, y, v: ours["count_words"](ts, [y[ts.index(t)] for t in ts], v), "first copy"),
        (counts_repeats, "once in each text"),
        (lambda *case: ours["count_words"](*case).tolist(), "need an array"),
    ],
    "smooth": [
        (lambda c, a: np.log((c + a) / (c.sum(axis=1, keepdims=True) + a * len(c))), "columns"),
        (fills_a_copy, "drops all decimals"),
        (lambda c, a: np.log((c + a) / c.sum(axis=1, keepdims=True)), "must grow"),
        (lambda c, a: (c + a) / (c + a).sum(axis=1, keepdims=True), "their logs"),
    ],
    "train": [
        (lambda t, y, a: ours["train"](t, y, a) | {"log_priors": np.bincount(y) / len(y)}, "log"),
        (lambda t, y, a: ours["train"](t, y, 1), "`alpha`"),
        (lambda t, y, a: {"vocabulary": ours["build_vocabulary"](t)}, "keys"),
        (lambda t, y, a: ours["train"](t, y, a) | {"log_priors": np.zeros(2)}, '"log_priors"'),
    ],
    "log_joints": [
        (adds_to_the_model, "changed its input `model`"),
        (lambda text, m: ours["log_joints"](text, m) - m["log_priors"], "prior is missing"),
    ],
    "predict": [
        (lambda ts, m: [np.argmin(ours["log_joints"](t, m)) for t in ts], "larger"),
        (lambda ts, m: list(ours["predict"](ts, m)), "need an array"),
        (lambda ts, m: ours["predict"](ts, m) * 1.0, "integers"),
        (lambda ts, m: ours["predict"](ts, m) == 1, "integers"),
    ],
    "confusion": [
        (lambda y, p: ours["confusion"](y, p).T, "in rows"),
        (lambda y, p: ours["confusion"](y, p)[::-1, ::-1], "Class 0"),
    ],
    "measure": [(swapped, "swapped"), (lambda m: swapped(np.flip(m).T), "class 0")],
    "make_folds": [
        (lambda m, k, s: np.array_split(np.random.default_rng(s).permutation(m), k), "cards"),
        (lambda m, k, s: [range(i, m, k) for i in range(k)], "Shuffle"),
    ],
    "cross_validate": [
        (trains_once, "has seen the fold"),
        (lambda t, y, k, s, a: ours["cross_validate"](t, y, k, s, 1), "`alpha`"),
    ],
    "rank_errors": [
        (keeps_the_sign, "`abs`"),
        (lambda *case: ours["rank_errors"](*case)[::-1], "backward"),
        (lambda t, y, m: np.flatnonzero(ours["predict"](t, m) != y), "sort them"),
    ],
}

EQUIVALENT = {
    "rank_errors": {"positive, negative = log_joints(texts[i], model)": "The gap has no sign."},
}
