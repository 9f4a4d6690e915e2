import sys
from itertools import islice

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import learning_curve
from sklearn.naive_bayes import MultinomialNB

from lecturekit import datasets
from lecturekit.exercises import word_vectors
from lecturekit.features import CountVectorizer, unit_length
from lecturekit.features._pretrained import DIMENSIONS, FROZEN
from lecturekit.models import SkipGram
from lecturekit.views import word_vectors as views
from tests.features.test_pretrained import needs_extra
from tests.lessons.driving import drive
from tests.lessons.numbers import number_in
from tests.lessons.running import cells_of, path_of, run_cells, scene_with


def cell_named(name):
    return next(cell for cell in cells_of(path_of("20")) if cell.id == name)


def opted_in(lesson, monkeypatch):
    """Run the encoder's cell after the others, as a student who has changed its one line."""
    cell = cell_named("encoder")
    cell.source = cell.source.replace("use_encoder = False", "use_encoder = True")
    cell.source = f"from {__name__} import earlier\nglobals().update(earlier)\n{cell.source}"
    monkeypatch.setattr(sys.modules[__name__], "earlier", lesson.names, raising=False)
    return run_cells([cell])


def texts_of(scene, panel, frame):
    return scene.panels[panel].marks[2].text[frame]


def cosines_of(scene):
    """Return the mean cosines within and between the groups, on each frame."""
    return [scene.panels[1].marks[i].paths[:, 1] for i in (0, 2)]


def test_the_window_makes_the_pairs_that_the_text_counts(lesson):
    player = lesson.players["pairs"]
    real = [number_in(caption, "# real pairs") for caption in player.scene.captions]
    assert real == [2, 3, 4, 4, 4, 3, 2]
    narrow = scene_with(player, window=1, negatives=5)
    assert "2 real pairs, and 10 false" in narrow.captions[2]
    assert texts_of(narrow, 1, 2)[:2] == ["small", "is"]
    tiny = scene_with(player, text="the tiny screen is hard to read")
    assert texts_of(tiny, 1, 1)[:4] == ["the", "screen", "is", ""]


def test_the_update_on_paper_is_the_animation(lesson):
    player = lesson.players["update"]
    assert player.scene.captions[1].splitlines() == [
        "“small” is pulled toward “screen”, and pushed away from “ink” and “jams”.",
        "v small = (1, 0) − 0.5 · [−0.5 · (0, 1) + 0.73 · (1, −1) + 0.5 · (0, −1)] = (0.63, 0.87)",
        "u screen = (0, 1) − 0.5 · [−0.5 · (1, 0)] = (0.25, 1)",
    ]
    assert [texts_of(player.scene, 1, frame)[3] for frame in (0, 6)] == ["−0.5", "−0.04"]
    assert scene_with(player, eta=1).captions[1].endswith("= (0.5, 1)")


def test_the_words_crowd_together_and_then_part_into_groups(lesson):
    within, between = cosines_of(lesson.players["map"].scene)
    assert between.max() > 0.95 and between.argmax() < len(between) / 4
    assert within[-1] > 0.65 and between[-1] == pytest.approx(0.25, abs=0.03)
    assert within[between.argmax()] > 0.95
    other = cosines_of(scene_with(lesson.players["map"], seed=1))
    assert [own[-1] for own in other] == pytest.approx([within[-1], between[-1]], abs=0.06)


def test_the_crowded_model_calls_nearly_every_pair_false(lesson):
    scene = lesson.players["map"].scene
    updates = number_in(scene.captions[cosines_of(scene)[1].argmax()], "After # updates")
    _, steps = SkipGram(epochs=4, random_state=0).start(lesson.names["token_lists"])
    V, U = next(islice(steps, int(updates), None)).w
    assert np.mean(V @ U.T < 0) > 0.95
    assert np.median(unit_length(V) @ unit_length(U).T) < -0.9


def test_the_neighbors_that_the_text_names(lesson):
    model, reviews = lesson.names["model"], lesson.names["reviews"]
    assert model.vectors_.shape == (656, 24)
    assert round(sum(map(len, lesson.names["token_lists"])), -3) == 45_000
    for line in [
        "good great excellent",
        "long short",
        "small tiny compact large",
        "sprint customer service horrible bad",
    ]:
        word, *named = line.split()
        assert set(named) <= set(dict(model.most_similar(word, 10)))
    labels = reviews["sentiment"][reviews["text"].str.contains("sprint", case=False)]
    assert labels.value_counts().to_dict() == {"negative": 8, "positive": 1}
    assert "Try 'battery'" in scene_with(lesson.players["neighbors"], word="Batery").captions[0]


def test_the_leanings_of_the_novels(lesson):
    leanings = lesson.names["leanings"]
    assert max(leanings["captain"], leanings["doctor"]) < -0.1
    assert min(leanings["married"], leanings["feelings"]) > 0.1
    assert leanings["brother"] > leanings["married"] and leanings["whale"] < leanings["doctor"]
    uses = lesson.names["paragraphs"].map(lambda tokens: tokens.count("she"))
    by_women = datasets.load("authors")["author"].isin(["Austen", "Edgeworth"])
    assert round(uses[by_women].sum() / uses.sum(), 1) == 0.9
    vocabulary = lesson.names["novels"].vocabulary_
    counts = CountVectorizer().fit(datasets.load("authors")["text"])
    X = counts.transform(datasets.load("authors")["text"])
    shares = X[by_women.to_numpy()].sum(axis=0) / X.sum(axis=0)
    words = [word for word in vocabulary if word in counts.vocabulary_]
    toward_she = [lesson.names["direction"][word] @ lesson.names["she_or_he"] for word in words]
    in_their_books = [shares[counts.vocabulary_[word]] for word in words]
    assert np.corrcoef(toward_she, in_their_books)[0, 1] > 0.5


def test_mean_vectors_win_with_few_labels_and_lose_with_many(lesson):
    means, bag = lesson.names["curves"].values()
    assert (means[0] > bag[0]).all() and (means[-1] < bag[-1]).all()
    assert (means > bag).mean(axis=1).round().tolist() == [1, 1, 1, 0, 0]
    assert means[4].mean() - means[3].mean() < 0.012
    ends = np.mean([means[0], bag[0], bag[-1], means[-1]], axis=1)
    assert ends == pytest.approx([0.82, 0.71, 0.92, 0.90], abs=0.006)
    text, averaged = (" ".join(lesson.values["errors"][name]) for name in ["text", "averaged"])
    assert all(words in text for words in ["least expensive", "Skip it if", "sturdy keypad"])
    assert not {"least", "skip"} & set(averaged.split())


def test_the_early_lead_needs_the_right_vectors_and_holds_against_other_bags(lesson):
    names = lesson.names

    def with_30_labels(model, X):
        return learning_curve(model, X, names["y"], train_sizes=[30], cv=names["splits"])[2][0]

    rows = names["model"].vocabulary_
    dealt = np.random.default_rng(0).permutation(names["model"].vectors_)
    known = [[rows[word] for word in tokens if word in rows] for tokens in names["token_lists"]]
    wrong = np.array([dealt[own].sum(axis=0) / max(len(own), 1) for own in known])
    assert with_30_labels(LogisticRegression(C=10), wrong).mean() < 0.6
    bag = CountVectorizer().fit_transform(names["reviews"]["text"])
    for rival in [MultinomialNB(), LogisticRegression(C=100)]:
        assert (with_30_labels(rival, bag) < names["curves"]["mean vector"][0]).all()


def test_long_and_short_fit_the_same_place(lesson):
    texts = lesson.names["reviews"]["text"].str.lower()
    assert min(texts.str.contains(f"{word} battery life").sum() for word in ["long", "short"]) > 30


def test_the_means_do_as_well_with_the_usual_penalty(lesson):
    usual = lesson.names["curve"](lesson.names["means"], C=1).mean(axis=1)
    gain = usual - lesson.names["curves"]["mean vector"].mean(axis=1)
    assert gain.min() > -0.002 and gain.max() < 0.02


def test_the_bag_of_words_keeps_the_rare_words_and_makes_the_same_mistakes(lesson):
    texts, y, train = lesson.names["reviews"]["text"], lesson.names["y"], lesson.names["train"]
    counts = CountVectorizer().fit(texts)
    X = counts.transform(texts)
    assert [X[train][:, [counts.vocabulary_[word]]].sum() for word in ["least", "skip"]] == [3, 0]
    shown = lesson.values["errors"]["text"]
    rows = shown.index[shown.str.contains("least expensive|Skip it")].to_numpy()
    said = LogisticRegression().fit(X[train], y[train]).predict(X[rows])
    assert (said != y[rows]).tolist() == [True, True]


def test_run_all_skips_the_encoder(lesson):
    assert "set use_encoder = True" in lesson.printed["encoder"]
    assert "encoded" not in lesson.names


def test_without_the_extra_the_cell_prints_the_lessons_command(lesson, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    command = opted_in(lesson, monkeypatch).printed["encoder"].splitlines()[-1]
    assert command.startswith("%pip install")
    assert f"\n{command}\n" in cell_named("encoder-notes-text-1").source


@needs_extra
def test_the_real_encoder_reaches_the_quoted_accuracies(lesson, monkeypatch):
    run = opted_in(lesson, monkeypatch)
    assert "rivals" in run.names, run.printed["encoder"]
    encoder, bag = (table.mean(axis=1) for table in run.names["rivals"].values())
    assert [*encoder[:2], *bag[:2]] == pytest.approx([0.83, 0.88, 0.71, 0.82], abs=0.01)
    assert [encoder[-1], bag[-1]] == pytest.approx([0.925, 0.925], abs=0.008)
    assert (encoder[:-1] > bag[:-1]).all()
    drive(run.players["encoder"])


def test_the_views_refuse_what_they_cannot_draw():
    corpus = [["a", "good", "film", "indeed"]] * 10
    with pytest.raises(ValueError, match="two numbers each"):
        views.update_scene(("a", (1, 0, 0)), {"film": (0, 1, 0)})
    with pytest.raises(ValueError, match="at least two groups"):
        views.map_scene(SkipGram(), corpus, {"all": ["a", "good"]})
    with pytest.raises(ValueError, match="'flim' has no vector"):
        views.map_scene(SkipGram(), corpus, {"x": ["a", "good"], "y": ["flim", "indeed"]})


# The numbers that are no results, by cell: settings, premises and years.
GIVEN = {
    "prejudice-intro": [1800, 1900],
    "encoder-notice": [30, 100, 4000],
    "question-4": [50],
    "takeaways": [4000],
}


def worked(lesson):
    """The results in the prose that no cell shows."""
    tokens = lesson.names["token_lists"]
    return [
        len(tokens),
        round(sum(map(len, tokens)), -3),
        24 / 25,
        DIMENSIONS,
        FROZEN.megabytes,
        5 * 5,
    ]


# Wrong answers to the exercises, each with words that its diagnosis must contain.


def forward_only(tokens, window):
    return [(word, other) for i, word in enumerate(tokens) for other in tokens[i + 1 :][:window]]


def with_itself(tokens, window):
    return [
        (word, other)
        for i, word in enumerate(tokens)
        for other in tokens[max(0, i - window) : i + window + 1]
    ]


def any_word(a, b, c, vectors):
    target = vectors[b] - vectors[a] + vectors[c]
    return max(vectors, key=lambda w: target @ vectors[w] / np.linalg.norm(vectors[w]))


def by_dot_product(a, b, c, vectors):
    target = vectors[b] - vectors[a] + vectors[c]
    return max(sorted(set(vectors) - {a, b, c}), key=lambda w: target @ vectors[w])


def all_pairs_at_once(v, U, y, eta):
    errors = eta * (1 / (1 + np.exp(-U @ v)) - y)
    return v - errors @ U, U - np.outer(errors, v)


def pair_by_pair(v, U, y, eta):
    U = U.copy()
    for i in range(len(U)):
        v, (U[i],) = all_pairs_at_once(v, U[[i]], y[i], eta)
    return v, U


def test_the_exercises_update_is_the_one_on_paper():
    update = word_vectors.skip_gram_update
    v, U = update.reference(np.array([1, 0]), np.array([[0, 1]]), [1], 0.5)
    assert (v.tolist(), U.tolist()) == ([1, 0.25], [[0.25, 1]])
    assert update.check(all_pairs_at_once).outcome == "right"


def by_sums(a, b):
    return a @ b / np.linalg.norm(a) / np.linalg.norm(b) if a.sum() and b.sum() else 0


WRONG = {
    "skip_gram_update": [
        (pair_by_pair, "between the pairs"),
        (lambda v, U, y, eta: all_pairs_at_once(v, U, y, -eta), "move apart"),
        (lambda v, U, y, eta: (all_pairs_at_once(v, U, y, eta)[0], U), "learn too"),
    ],
    "window_pairs": [(forward_only, "to the left"), (with_itself, "not its own context")],
    "cosine": [
        (lambda a, b: np.dot(a, b), "dot product"),
        (by_sums, "sums to 0"),
        (lambda a, b: a @ b / (np.hypot.reduce(a) * np.hypot.reduce(b) or 1) * bool(a.sum()), ""),
        (lambda a, b: a @ b / (sum(a**2) * sum(b**2)) if a @ b else 0, "square roots"),
    ],
    "analogy": [(any_word, "Leave out"), (by_dot_product, "favors long")],
}
