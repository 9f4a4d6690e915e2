import re
from collections import Counter

import matplotlib.pyplot as plt
import numpy as np
import pytest
from pytest import approx
from sklearn.feature_extraction import DictVectorizer
from sklearn.metrics import log_loss

from lecturekit.exercises import language
from lecturekit.models import SoftmaxRegression
from tests.lessons.running import run_lesson, scene_with


def numbers(text):
    return [float(n) for n in re.findall(r"\d+\.\d*", text)]


def page(scene, frame=-1):
    return " ".join(scene.panels[0].marks[0].text[frame]).strip()


def test_the_favorites_after_hel_and_after_pizza():
    player = run_lesson("21").players["read"]
    endings = {n: scene_with(player, memory=n).captions[-1].split(" are ")[1] for n in (0, 1, 5)}
    assert endings[0].startswith("a space")
    assert endings[1] == "“l” (0.15), a space (0.15) and “e” (0.15)."
    assert endings[5].startswith("“p”")
    assert "equally likely" in scene_with(player, text="pizza").captions[-1]


@pytest.mark.parametrize(
    ("typed", "read"),
    [("", ""), ("MR. Darcy", "mr. darcy"), ("in 1813", "in "), ("😀", " "), ("İ\n我", "i ")],
)
def test_any_typed_text_is_read_and_continued(typed, read):
    players = run_lesson("21").players
    scene = scene_with(players["read"], text=typed)
    assert len(scene) == len(read) + 1
    written = scene_with(players["write"], beginning=typed)
    assert len(written) == 150
    assert page(written).startswith(read.strip())


def test_the_first_picture_is_the_counting_model(lesson):
    (p,) = lesson.names["counting"](lesson.names["tables"][3], 3)(["t hel"])
    assert numbers(lesson.players["read"].scene.captions[-1])[0] == approx(p.max(), abs=0.005)


def test_the_model_is_surer_inside_a_word_than_at_its_start(lesson):
    names = lesson.names
    many = names["contexts"](names["test"][:3000])
    sureness = names["counting"](names["tables"][3], 3)(many).max(axis=1)
    starts = np.array([context.endswith(" ") for context in many])
    assert sureness[~starts].mean() > 2 * sureness[starts].mean()


def test_what_follows_one_letter(lesson):
    after_a = language.followers.reference(lesson.names["train"], "a")
    assert round(after_a["n"], 2) == 0.2 and "a" not in after_a
    after_s = language.followers.reference(lesson.names["train"], "s")
    assert max(after_s, key=after_s.get) == " "


def test_no_other_alpha_cures_the_upturn(lesson):
    names, text = lesson.names, lesson.names["test"][:6000]

    def at_best(memory):
        table = names["tables"][memory]
        models = [names["counting"](table, memory, alpha) for alpha in (0.003, 0.02, 0.05, 0.3)]
        return min(names["perplexity"](model, text) for model in models)

    assert at_best(5) > at_best(3) + 0.5


def test_perplexity_on_paper():
    names = run_lesson("21").names
    p = np.zeros(28)
    p[[2, 3, 4, 5]] = 1 / 2, 1 / 4, 1 / 8, 1 / 8
    assert names["perplexity"](lambda many: np.tile(p, (len(many), 1)), "abc") == approx(4)
    assert names["perplexity"](names["counting"]({}, 2), "any text.") == approx(28)


def test_the_upturn_is_mostly_the_smoothings():
    lesson = run_lesson("21")
    printed = (lesson.printed["overfit"] + lesson.printed["mix"]).splitlines()
    added, train, _, mixed = (numbers(line) for line in printed)
    assert added == [17.5, 10.0, 6.2, 4.4, 4.5, 5.5]
    assert mixed[3:] == approx([4.40, 3.97, 4.01], abs=0.2)
    lesson.says("mix-notice", f"{mixed[5]} in place of {added[5]}")
    lesson.says("softmax-predict", f"perplexity of {added[3]}")
    P = lesson.names["interpolating"](5)(["e she", "qqzzq"])
    assert P.sum(axis=1) == approx(1) and P.min() > 0
    assert train == sorted(train, reverse=True)
    theirs, ours = numbers(lesson.printed["sklearn"])
    assert theirs == ours
    names = lesson.names
    assert round(len(names["train"]), -3) == 113_000
    unseen = [context not in names["tables"][5] for context in names["contexts"](names["test"])]
    assert round(np.mean(unseen), 2) == 0.1


def test_cold_text_goes_in_circles_and_hot_text_is_lost():
    lesson = run_lesson("21")
    player = lesson.players["write"]
    cold = page(scene_with(player, temperature=0.05)).split()
    assert len(set(cold)) < len(cold) / 2
    hot, english = page(scene_with(player, temperature=2)).split(), lesson.names["train"].split()
    assert np.mean([word in english for word in hot]) < 0.5
    heated = " ".join(hot)
    assert np.mean([heated[i : i + 4] not in lesson.names["tables"][4] for i in range(140)]) > 0.3
    endings = {page(scene_with(player, beginning=f"{one} was "))[-30:] for one in "abcdefgh"}
    endings |= {page(scene_with(player, draw=draw))[-30:] for draw in range(1, 9)}
    assert len(endings) == 16
    words, known = page(player.scene).split(), set(lesson.names["train"].split())
    assert np.mean([word in known for word in words]) > 0.7
    two = np.r_[0.75, 0.25, np.full(26, 1e-99)]
    _, p = next(lesson.names["sample"](lambda _: [two], "", 1, temperature=0.5))
    assert p[:2] == approx([0.9, 0.1])


def test_softmax_regression_is_far_behind_the_counts_on_the_same_text():
    lesson = run_lesson("21")
    assert numbers(lesson.printed["softmax"]) == approx([8.0, 4.4], abs=0.15)
    errors = lesson.values["errors"]
    skin = errors[errors["text"].str.contains("a s[k]", regex=False)]
    assert skin["predicted"].tolist() == [" "]
    assert skin["misled by"].item().startswith("s −1")


def test_softmax_regression_gains_from_a_feature_for_each_combination_of_symbols(lesson):
    names = lesson.names
    train, test = names["train"][:10_000], names["test"][:3000]

    def perplexity_with(columns):
        features = DictVectorizer()
        rows = [[dict.fromkeys(columns(c), 1) for c in names["contexts"](t)] for t in (train, test)]
        model = SoftmaxRegression(tol=2e-3).fit(features.fit_transform(rows[0]), list(train))
        P = model.predict_proba(features.transform(rows[1]))
        return np.exp(log_loss(list(test), P, labels=model.classes_))

    def singles(context):
        return [f"{context[-back]} -{back}" for back in (1, 2, 3)]

    combined = perplexity_with(lambda context: [*singles(context), context[-2:], context[-3:]])
    assert combined < perplexity_with(singles) - 1.5


def test_the_network_learns_words_and_needs_enough_units():
    lesson = run_lesson("21")
    player, known = lesson.players["network"], set(lesson.names["train"].split())
    perplexities = [numbers(caption)[-1] for caption in player.scene.captions]
    assert perplexities == sorted(perplexities, reverse=True)
    assert [perplexities[0], perplexities[-1]] == approx([28, 5.5], abs=0.15)
    first, last = (np.mean([w in known for w in page(player.scene, f).split()]) for f in (0, -1))
    assert first < 0.2 < 0.5 < last
    early = page(player.scene, 3).split()
    assert 3 < np.mean([len(word) for word in early]) < 7
    assert np.mean([word in known for word in early]) < 0.3
    assert {"the", "her"} <= set(page(player.scene).split())
    assert numbers(scene_with(player, hidden_units=4).captions[-1])[-1] == approx(9.0, abs=0.1)


def test_the_task_can_be_done_with_the_lessons_own_functions():
    names = run_lesson("21").names
    joined = names["authors"].groupby("author")["text"].agg(" ".join).map(names["clean"])
    model = names["counting"](names["count"](joined.pop("Chesterton"), 2), 2, 0.02)
    _, ax = plt.subplots()
    ax.bar(joined.index, [names["perplexity"](model, text) for text in joined])
    ax.set(xlabel="author", ylabel="perplexity")
    assert names["exercises"].other_authors.check(ax).outcome == "right"
    plt.close("all")


# The numbers that are no results, by cell: settings, premises and years.
GIVEN = {
    "overfit-heading": [0.75, 0.25],
    "llm": [100_000],
    "task-intro": [0.02],
}


def worked(lesson):
    """The results in the prose that no cell shows."""
    losses = -np.log([1 / 2, 1 / 4, 1 / 8])
    smoothing = [6 + 0.02, 10 + 0.02 * 28, 6.02 / 10.56, 0.7 * 0.6 + 0.3 * 0.2]
    weights = [64 * (1 + memory * 28) + 28 * 65 for memory in (3, 10)]
    return [*losses, *smoothing, *weights, 4.4**4, len(lesson.names["austen"]), 1 - 0.7]


# Wrong answers to the exercises, each with words that its diagnosis must contain.


def counts(text, context):
    starts = range(len(text) - len(context))
    return dict(Counter(text[i + len(context)] for i in starts if text.startswith(context, i)))


def all_after_the_first(text, context):
    return {text[text.find(context) + len(context)]: 1.0}


def not_normalized(p, share):
    return np.array([q * (p[p > q].sum() < share) for q in p])


def past_the_share(p, share):
    kept = np.array([q * (p[p > q].sum() <= share) for q in p])
    return kept / kept.sum()


def chances_in(P, text):
    return [P[text[i - 1]][text[i]] for i in range(1, len(text))]


def test_the_exercises_perplexity_on_paper():
    P = {"a": {"b": 1 / 2}, "b": {"a": 1 / 8}}
    assert language.bigram_perplexity.reference(P, "aba") == approx(4)


WRONG = {
    "bigram_perplexity": [
        (lambda P, text: np.prod(chances_in(P, text)) ** (-1 / (len(text) - 1)), "rounds to 0"),
        (lambda P, text: np.exp(-np.log(chances_in(P, text)).sum() / len(text)), "first symbol"),
        (lambda P, text: -np.log(chances_in(P, text)).mean(), "cross-entropy"),
    ],
    "followers": [(counts, "Those are the counts"), (all_after_the_first, "")],
    "nucleus": [(not_normalized, "divide by their sum"), (past_the_share, "`>=`")],
    "word_perplexity": [
        (lambda value, text: value * len(text) / text.count(" "), "multiply"),
        (lambda value, text: value ** np.mean([len(w) for w in text.split()]), "spaces"),
    ],
}

EQUIVALENT = {
    "followers": {
        "return {symbol: found.count(symbol) / len(found) for symbol in found}": (
            "A dictionary keeps each key once."
        )
    }
}
