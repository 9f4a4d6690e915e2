"""The claims and the worked numbers of lesson 13, and its views."""

import re
from statistics import mean, pstdev, stdev

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.model_selection import cross_val_predict
from sklearn.naive_bayes import GaussianNB

from lecturekit import explore
from lecturekit.features import tokenize
from lecturekit.models import LogisticRegression
from lecturekit.project.ablation import ablate, summarize
from lecturekit.views.ablation import ablation_scene, pairs_scene, switchboard
from tests.lessons.driving import drive
from tests.lessons.running import run_lesson, scene_with


@pytest.fixture(scope="module")
def lesson():
    return run_lesson("13")


def test_the_largest_weight_is_not_the_most_useful_feature(lesson):
    assert lesson.values["weights"].loc["weight"].abs().idxmax() == "has no"
    assert lesson.names["X"]["has no"].mean() == pytest.approx(0.03, abs=0.005)
    singles = 100 * lesson.names["singles"]
    drops = singles.loc[["positive words", "negative words", "has no"], "drop"]
    np.testing.assert_allclose(drops, [6.0, 3.2, 0.2], atol=0.1)
    assert -singles.loc["pronouns", "spread"] < singles.loc["pronouns", "drop"] < 0


def test_the_examples_on_paper(lesson):
    on_paper = summarize(pd.DataFrame([[70, 80, 90], [69, 78, 87], [72, 72, 90]]))
    assert on_paper[["drop", "spread"]].round(1).to_numpy()[1:].tolist() == [[2, 1], [2, 5.3]]
    assert "z = 0.8112, p = 0.6924" in lesson.printed["zeroed"]
    assert "z = -2.1000, p = 0.1091" in lesson.printed["zeroed"]


def test_only_the_two_redundant_pairs_are_costly(lesson):
    drops = 100 * lesson.names["pairs"]["drop"]
    assert len(drops) == 1 + 8 + 28
    assert drops.iloc[:9].max() < 0.5
    costly = {"positive words + distinct positive": 6.1, "negative words + distinct negative": 3.3}
    assert drops[drops > 1].to_dict() == pytest.approx(costly, abs=0.06)
    for pair in drops.index[9:].difference(list(costly)):
        assert drops[pair] == pytest.approx(drops[pair.split(" + ")].sum(), abs=0.2)


def test_a_click_names_the_cell_under_it(lesson):
    probe = lesson.players["pairs"].scene.panels[0].probe
    assert probe(0, 0, -6).startswith("Without “positive words” and “distinct positive” the")
    assert "≈ 6.1" in probe(0, 0, -6)
    assert probe(0, 2, -2).startswith("Without “has no” the")


def test_the_twin_takes_over_and_the_switches_agree_with_ablate(lesson):
    player = lesson.players["hand"]

    def state(*off):
        weights, folds = scene_with(player, **dict.fromkeys(off, False)).panels
        return weights.marks[1].values, folds.marks[2].xy[0][:, 1]

    both, alone = state()[0], state("positive words")[0]
    assert both[0] < 0 == alone[0]
    assert alone[6] == pytest.approx(both[0] + both[6], abs=0.02)
    row = lesson.names["pairs"].loc["positive words + distinct positive"].filter(like="fold")
    np.testing.assert_allclose(state("positive words", "distinct positive")[1], 100 * row, atol=0.1)
    assert state("positive words", "negative words", *lesson.names["X"].columns[2:])[1].mean() > 65


def test_groups_and_the_test_set(lesson):
    np.testing.assert_allclose(100 * lesson.names["by_group"]["drop"], [0, 0, 4.4, 9.2], atol=0.1)
    drops = np.array([bar.get_height() for bar in lesson.names["ax"].patches])
    assert ((drops > 0).sum(), (drops < 0).sum()) == (4, 1)
    assert (drops.max(), drops.mean()) == pytest.approx((1, 0.5), abs=0.15)
    six, two = (float(line.split()[-1]) for line in lesson.printed["test"].splitlines())
    assert (six, two) == pytest.approx((0.664, 0.659), abs=0.0015)
    assert lesson.names["y"].index.intersection(lesson.names["test"].index).empty


def test_views_take_other_scores_and_say_what_they_cannot_draw():
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 3)), columns=["$a$", "_b", "c + d"])
    y = X["$a$"] > 0
    table = ablate(GaussianNB(), X, y, pairs=True, scoring="neg_log_loss")
    drive(explore(lambda: pairs_scene(table)))
    assert "%" not in ablation_scene(table, "score").captions[0]
    for view, words in [
        (lambda: pairs_scene(table.head(4)), "pairs=True"),
        (lambda: ablation_scene(table.sort_values("drop", ascending=False)), "full model first"),
        (lambda: ablation_scene(pd.concat([table] * 3)), "room"),
        (lambda: switchboard(GaussianNB(), X, y), "one weight per feature"),
        (lambda: switchboard(LogisticRegression(), X.to_numpy(), y), "DataFrame"),
    ]:
        with pytest.raises(ValueError, match=words):
            view()


def fold_drops(table):
    folds = 100 * table.filter(like="fold")
    return (folds.iloc[0] - folds).iloc[1:]


def test_the_answers_fold_by_fold(lesson):
    names = lesson.names
    assert sorted(np.sign(fold_drops(names["singles"]).loc["pronouns"])) == [-1, -1, -1, 1, 1]
    ten = fold_drops(ablate(names["model"], names["X"], names["y"], cv=10))
    assert (ten.iloc[:2] > 0).all(axis=None) and (ten.iloc[2:] < 0).any(axis=1).all()
    pale = lesson.players["pairs"].scene.panels[0].probe(0, 2, -3)
    assert pale.endswith("0.26, with a spread of 0.37. Worse in 4 of 5 folds.")
    short = {"short": lambda word: len(word) <= 3}
    (drops,) = fold_drops(ablate(names["reader"], names["train"]["text"], names["y"], short)).values
    assert (drops.mean(), drops.min()) == pytest.approx((0.7, -0.8), abs=0.06)


def test_the_errors_that_the_prose_describes(lesson):
    misled = [words.split()[0] for words in lesson.values["errors"]["misled by"]]
    assert misled == ["gross", "ya", "y"]
    seen = lesson.names["seen"]
    assert seen["sentiment"][seen["text"].str.contains("gross.out")].tolist() == ["negative"] * 11
    tokens = seen["text"].map(tokenize)
    for word in ["ya", "y"]:
        assert (seen["sentiment"][[word in own for own in tokens]] == "positive").mean() > 0.7


def test_zeroing_the_length_costs_far_more_than_training_without_it(lesson):
    X, y = lesson.names["X"], lesson.names["y"]
    full = clone(lesson.names["model"]).fit(X, y)
    zeroed = full.score(X, y) - full.score(X.assign(**{"log length": 0}), y)
    assert zeroed == pytest.approx(0.03, abs=0.005)
    assert abs(lesson.names["singles"].loc["log length", "drop"]) < 0.005


def with_scope(text):
    """Return a text in which the words from a negation to the next punctuation are marked."""

    def marked(found):
        return found[1] + re.sub(r"\w+", r"negated\g<0>", found[2])

    return re.sub(r"\b(no|not|never)\b([^.,;:!?]*)", marked, text)


def test_marking_the_scope_of_a_negation_gains_less_than_a_point(lesson):
    assert with_scope("not very good , but fun") == "not negatedvery negatedgood , but fun"
    reader, seen, held_out = (lesson.names[name] for name in ["reader", "seen", "held_out"])
    marked = clone(reader).fit(seen["text"].map(with_scope), seen["sentiment"])
    with_marks = marked.score(held_out["text"].map(with_scope), held_out["sentiment"])
    assert abs(with_marks - reader.score(held_out["text"], held_out["sentiment"])) < 0.01


def test_the_other_words_are_the_larger_group(lesson):
    words = lesson.names["reader"][0].get_feature_names_out()
    assert np.mean([word in lesson.names["opinion"] for word in words]) < 0.25


def test_has_no_helps_where_it_is_used(lesson):
    X, y, model = lesson.names["X"], lesson.names["y"].to_numpy(), lesson.names["model"]
    full, ablated = (cross_val_predict(model, A, y) == y for A in (X, X.drop(columns="has no")))
    gains, used = full.astype(int) - ablated, X["has no"].to_numpy() == 1
    assert gains[used].mean() > 0.05 and abs(gains[~used].mean()) < 0.005


def test_a_usual_length_in_place_of_0_costs_next_to_nothing(lesson):
    X, y = lesson.names["X"], lesson.names["y"]
    full = clone(lesson.names["model"]).fit(X, y)
    usual = X.assign(**{"log length": X["log length"].mean()})
    assert abs(full.score(X, y) - full.score(usual, y)) < 0.005


def test_the_title_decides_its_error_and_gross_does_not(lesson):
    comedy, sisterhood, _ = lesson.values["errors"]["text"]
    title = "divine secrets of the ya-ya sisterhood"
    assert "gross" in comedy and title in sisterhood
    texts = [comedy.replace("gross", ""), sisterhood.replace(title, "")]
    assert lesson.values["errors"]["true"].tolist()[:2] == ["positive", "negative"]
    assert lesson.names["reader"].predict(texts).tolist() == ["negative", "negative"]


# The numbers that are no results, by cell: settings, premises and years.
GIVEN = {
    "recipe": [70, 80, 90, 69, 78, 87, 72],
}


def worked(lesson):
    """The results in the prose that no cell shows."""
    pairs = lesson.names["pairs"]
    return [100 * pairs["spread"][pairs["drop"].idxmax()]]


# Wrong answers to the exercises, each with words that its diagnosis must contain.


def more_than_the_sum(drops, both, limit):
    cheap = [(a, b) for a, b in both if drops[a] < limit and drops[b] < limit]
    return [(a, b) for a, b in cheap if both[a, b] > drops[a] + drops[b]]


def only_once(accuracy, features, limit):
    fewer = max((features.replace(f, "") for f in features), key=accuracy.get)
    return fewer if accuracy[fewer] >= accuracy[features] - limit else features


def costly_ones(accuracy, features, limit):
    floor = accuracy[features] - limit
    return "".join(f for f in features if accuracy[features.replace(f, "")] < floor)


WRONG = {
    "eliminate": [(only_once, "after one removal"), (costly_ones, "at once")],
    "drop_and_spread": [
        (lambda full, ablated: [mean(full - ablated), pstdev(full - ablated)], "ddof=1"),
        (lambda full, ablated: (mean(full) - mean(ablated), stdev(ablated)), "of the scores"),
        (lambda full, ablated: (np.mean(ablated - full), stdev(full - ablated)), "flipped"),
        (lambda full, ablated: (mean(full - ablated), stdev(full) - stdev(ablated)), "Two spreads"),
    ],
    "redundant_pairs": [
        (lambda drops, both, limit: [p for p, d in both.items() if d >= limit], "differs"),
        (more_than_the_sum, "sum of the two"),
        (
            lambda d, both, limit: [(a, b) for a, b in both if d[a] + d[b] < limit < both[a, b]],
            "differs",
        ),
        (lambda drops, both, limit: [p for p, d in both.items() if d > limit], "own drop"),
        (lambda drops, both, limit: [p for p in both if all(drops[f] < limit for f in p)], "above"),
    ],
}
