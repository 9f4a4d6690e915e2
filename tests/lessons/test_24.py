"""What lesson 24 says."""

import numpy as np
from pytest import approx
from scipy.special import softmax
from sklearn.base import clone

from lecturekit import datasets, metrics
from tests.lessons.numbers import numbers_at
from tests.lessons.projects import prose_of
from tests.lessons.running import scene_with


def test_the_query_on_paper(lesson):
    player = lesson.players["query"]
    scores = np.array([1, -1, 0]) / np.sqrt(2)
    x, y = softmax(scores) @ [(-2, 3), (2, 0), (0, 3)]
    lesson.says("query-notes", f"({x:.2f}, {y:.2f})", "{:.2f}, {:.2f}".format(*np.exp(scores)))
    assert "(0.58, 0.14, 0.28)" in player.scene.captions[5]
    assert numbers_at(player.scene.captions[-1], "#") == approx([x, y], abs=0.005)
    assert scene_with(player, q1=0).captions[-1].endswith("(0, 2).")
    assert numbers_at(scene_with(player, q1=0, q2=2).captions[5], "#")[-1] > 0.7


def test_without_the_root_one_word_takes_nearly_all_from_the_start():
    q, K = np.random.default_rng(0).normal(size=(2, 10, 256))
    assert softmax(q @ K.T, axis=1).max(axis=1).mean() > 0.9
    assert softmax(q @ K.T / 16, axis=1).max(axis=1).mean() < 0.4


def test_the_labels_follow_the_second_clause():
    for text, label in datasets.distant_denials(200, seed=3).to_numpy():
        words = text.split(" but ")[1].split()
        is_praise = words[-1] in {"good", "great", "fine", "excellent"}
        assert (label == "positive") == (is_praise != (words[0] == "not"))
        assert len(words) - (words[0] == "not") in (4, 5)


def test_n_grams_fail_and_most_endings_are_new(lesson):
    assert max(numbers_at(lesson.printed["mean"], "#% right")) < 57
    known, new = (
        lesson.names[part]["text"].str.split(" but ").str[1] for part in ["train", "test"]
    )
    assert new.isin(known).mean() < 0.5


def test_the_transformer_needs_both_parts_and_a_network_on_bigrams_does_as_well(lesson):
    both, *others, network = numbers_at(lesson.printed["scores"], "#% right")
    assert both == network == 100 and max(others) < 75
    assert others[-1] == approx(50, abs=4)


def test_the_network_fails_without_the_bigrams_that_have_but(lesson):
    counter, network = (clone(step) for _, step in lesson.names["network"].steps)
    train, test = lesson.names["train"], lesson.names["test"]
    names = counter.fit(train["text"]).get_feature_names_out()
    kept = [i for i, name in enumerate(names) if "but" not in name]
    network.fit(counter.transform(train["text"])[:, kept], train["sentiment"])
    assert network.score(counter.transform(test["text"])[:, kept], test["sentiment"]) < 0.9


def test_the_map_starts_flat_and_ends_on_the_second_not(lesson):
    updates, maps, accuracies = map(np.array, zip(*lesson.names["steps"]))
    assert maps[0] == approx(1 / 11, abs=0.05)
    assert accuracies[updates < 50].max() < 0.6 and 100 * accuracies[-1] == 100
    assert maps[-1][10].argmax() == 6 and maps[-1][10, 0] < 0.05


def test_without_positions_the_clauses_can_be_exchanged_and_one_clause_fails(lesson):
    models, text = lesson.names["models"], "not really so very good but not so very very bad"
    first, second = models[True, False].predict_proba([lesson.names["example"], text.split()])
    assert first == approx(second)
    assert models[True, True].predict_proba([text.split()[:5]])[0, 1] > 0.95


def test_long_n_grams_succeed_if_the_words_in_between_are_all_the_same(lesson):
    train, test = lesson.names["train"], lesson.names["test"]
    known, new = (
        rows["text"].str.replace("really|quite|so", "very", regex=True) for rows in (train, test)
    )
    linear = clone(lesson.names["linear"]).fit(known, train["sentiment"])
    assert linear.score(new, test["sentiment"]) > 0.95


def test_one_clause_is_read_rightly_if_training_has_some(lesson):
    train, test, model = (lesson.names[name] for name in ["train", "test", "model"])
    known, new = (rows["text"].str.split(" but ").str[1].str.split() for rows in (train, test))
    mixed = clone(model).fit([*train["tokens"][:1500], *known[1500:]], train["sentiment"])
    assert model.score(new, test["sentiment"]) < 0.6 < 0.95 < mixed.score(new, test["sentiment"])


def test_a_long_text_is_classified_whole_and_unknown_words_are_marked(lesson):
    player, model = lesson.players["parts"], lesson.names["model"]
    text = "the big screen is really not very good but the sound is really very bad"
    for caption in scene_with(player, text=text).captions:
        assert f"says {model.predict([text.split()])[0]}" in caption
        assert "all 15 words, and the map shows the last 14" in caption
    scene = scene_with(player, text="so very good but so very terrible")
    assert "never seen “terrible”" in scene.captions[scene.start]
    assert "?terrible" in scene.panels[1].y.ticks.values()
    assert all(f"“{word}”" in scene.captions[0] for word in model.vocabulary_)
    assert "never seen" not in player.scene.captions[0]


def test_each_frame_names_what_its_word_reads_most(lesson):
    weights = lesson.names["model"].attention_map(lesson.names["example"])
    named = [numbers_at(caption, "word #") for caption in lesson.players["parts"].scene.captions]
    assert named == [[i + 1, row.argmax() + 1] for i, row in enumerate(weights)]


def test_equally_good_models_have_other_maps_and_the_most_read_word_does_not_decide(lesson):
    assert min(numbers_at(lesson.printed["explain"], "#% right")) > 99
    first, second = numbers_at(lesson.printed["explain"], "receives #%")
    assert first < 10 < 25 < second and lesson.names["received"].argmax() == 0
    assert lesson.printed["explain"].count("With it: positive. Without it: positive.") == 2


def test_real_reviews_gain_nothing(lesson):
    bag = numbers_at(lesson.printed["real"], "logistic regression: #%")[0] / 100
    assert f"reached about {bag:.2f}, with 4,500" in prose_of("25")
    linear, mean, transformer = numbers_at(lesson.printed["real"], "#% right")
    assert transformer <= linear and np.ptp([linear, mean, transformer]) < 1.5
    assert round(linear) == 92
    new, rivals = lesson.names["new"], lesson.names["rivals"]
    said = [rival.predict(new["text"].map(lesson.names["tokenize"])) for rival in rivals.values()]
    low, high = metrics.paired_bootstrap(new["sentiment"], said[-1], said[0]).interval
    assert low < 0 < high


# The numbers that are no results, by cell: settings, premises and years.
GIVEN = {
    "task-intro": [3000, 2500],
    "question-3": [2000],
}


def worked(lesson):
    """The results in the prose that no cell shows."""
    return [len(lesson.names[rows]) for rows in ["known", "test"]] + [
        lesson.names["model"].max_length
    ]


WRONG = {
    "attend": [
        (lambda q, K, V: softmax(K @ q) @ V, "√d"),
        (lambda q, K, V: np.exp(K @ q / len(q) ** 0.5) @ V, "add up to 1"),
    ],
    "causal_weights": [
        (lambda scores: softmax(np.tril(scores), axis=1), "e⁰"),
        (lambda scores: np.tril(softmax(scores, axis=1)), ""),
    ],
}
