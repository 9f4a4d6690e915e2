"""What lesson 25 says."""

import sys

import numpy as np
import pytest
from scipy.special import softmax
from sklearn.base import clone
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

from lecturekit import metrics
from lecturekit.features import CountVectorizer
from lecturekit.models import LogisticRegression
from tests.lessons.numbers import numbers_at
from tests.lessons.running import scene_with
from tests.models.test_language_models import needs_extra


def test_the_wording_matters_and_a_threshold_mends_the_worst(lesson):
    plain, liked, fill_in, few_shot = numbers_at(lesson.printed["choose"], "accuracy #")
    lesson.says("choose-notice", f"from {fill_in} to {plain}")
    assert plain >= max(liked, few_shot) and min(liked, few_shot) > plain - 0.03
    assert numbers_at(lesson.printed["median"], "accuracy #")[1] > 0.9
    middle = scene_with(lesson.players["bias"], prompt="plain").captions[15:36]
    assert np.ptp(numbers_at(" ".join(middle), "accuracy is #")) < 0.03
    words = lesson.names["development"][["fill in: negative", "fill in: positive"]]
    lesson.says("prompt-try-1", f"about {words.sum(axis=1).mean():.0%}")


def test_the_curves_and_the_comparison(lesson):
    bag, frozen = lesson.names["curves"].values()
    assert frozen[1] < max(bag) < frozen[2] and lesson.names["sizes"][2] == 100
    table = lesson.values["compare"]
    assert max(bag) < table["accuracy"]["prompt"] == pytest.approx(frozen[-1], abs=0.005)
    assert (table["from"][1:] > 0).all() and set(table["lead"][1:].round(2)) == {0.04, 0.05}
    assert lesson.names["low"] < 0 < lesson.names["high"]
    slower = table.iloc[1:, -1] / table.iloc[0, -1]
    assert slower.between(100, 10_000).all()


def test_the_pretrained_ways_also_beat_naive_bayes_and_character_n_grams(lesson):
    train, test = lesson.names["train"], lesson.names["test"]
    for rival in [
        make_pipeline(CountVectorizer(), MultinomialNB()),
        make_pipeline(CountVectorizer(analyzer="char", ngram_range=(2, 4)), LogisticRegression()),
    ]:
        said = rival.fit(train["text"], train["sentiment"]).predict(test["text"])
        for name in ["frozen encoder", "fine-tuned", "prompt"]:
            pretrained = lesson.names["answers_of"][name]
            assert metrics.paired_bootstrap(test["sentiment"], pretrained, said).interval[0] > 0


def test_the_first_player_says_which_answers_are_right(lesson):
    verdicts = [caption.split(".")[0] for caption in lesson.players["prompt"].scene.captions]
    assert verdicts == ["Right"] * 2 + ["Wrong"] + ["Right"] * 5


def test_the_best_three_prompts_cannot_be_told_apart(lesson):
    names, rows = lesson.names, lesson.names["development"]
    plain, *others = (
        names["labels_from"](names["positive_share"](rows, prompt))
        for prompt in ["plain", "liked", "few-shot"]
    )
    for said in others:
        low, high = metrics.paired_bootstrap(rows["sentiment"], plain, said).interval
        assert low <= 0 <= high


def frozen_accuracy(train, test, C=10):
    model = LogisticRegression(C=C).fit(np.stack(train["vector"]), train["sentiment"])
    return model.score(np.stack(test["vector"]), test["sentiment"])


def test_the_penalty_is_the_development_sets_choice(lesson):
    train, development = lesson.names["train"], lesson.names["development"]
    assert max([1, 10, 100], key=lambda C: frozen_accuracy(train, development, C)) == 10
    assert np.linalg.norm(np.stack(train["vector"]), axis=1) == pytest.approx(1, abs=0.01)


def test_other_samples_of_100_fall_short_and_those_of_300_do_not(lesson):
    train, test = lesson.names["train"], lesson.names["test"]
    best = max(lesson.names["curves"]["bag of words"])

    def wins(size):
        samples = (train.sample(size, random_state=seed) for seed in range(10))
        return sum(frozen_accuracy(sample, test) > best for sample in samples)

    assert wins(100) <= 3 and wins(300) >= 9


def test_on_spam_every_prompt_fails_and_any_100_labels_beat_it(lesson):
    *prompted, bag = numbers_at(lesson.printed["spam"], "accuracy #")
    best = max(*prompted, *numbers_at(lesson.printed["spam"], "median #"))
    assert best < 0.58 and lesson.names["is_spam"].mean() == 0.5
    lesson.says("spam-notice", f"has {bag}")
    train, test = lesson.names["mail_train"], lesson.names["mail_test"]
    for seed in range(4):
        rows = train.sample(100, random_state=seed)
        model = clone(lesson.names["bag"]).fit(rows["text"], rows["label"])
        assert model.score(test["text"], test["label"]) > best + 0.08


def opted_in(lesson, cell):
    exec(lesson.texts[cell].replace(" = False", " = True"), dict(lesson.names))


def test_without_the_extra_both_cells_print_the_lessons_command(lesson, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "transformers", None)
    for cell in ["own-prompt", "own-tuning"]:
        opted_in(lesson, cell)
        command = capsys.readouterr().out.splitlines()[-1]
        assert f"\n{command}\n" in lesson.texts["own-heading"]


@needs_extra
def test_the_students_own_prompt_runs(lesson, capsys):
    opted_in(lesson, "own-prompt")
    assert 0.4 < numbers_at(capsys.readouterr().out, "accuracy: #")[0] <= 1


# The numbers that are no results, by cell: settings, premises and years.
GIVEN = {
    "spam-notice": [77],
    "curves-notice": [0.92, 4500],  # lesson 24's, which test_24.py compares
    "compare-heading": [95],
    "seen-heading": [2005],
    "seen-notice": [0.78],  # lesson 19's result, which test_19.py compares
    "question-1": [0.06, 0.02],
    "question-2": [30],
    "question-3": [97],
}


def worked(lesson):
    """The results in the prose that no cell shows."""
    sizes = [source["MB"] for source in lesson.names["outputs"].attrs["models"].values()]
    parts = lesson.names["outputs"]["part"].value_counts()
    return [
        *sizes,
        *parts,
        len(lesson.names["mail_test"]),
        len(lesson.names["test"]["vector"].iloc[0]),
        1 - 0.3 - 0.1,
        0.3 / 0.4,
        0.3 + 0.1,
    ]


WRONG = {
    "label_shares": [
        (lambda scores, columns: softmax(scores, axis=1)[:, columns], "whole vocabulary"),
        (lambda scores, columns: softmax(scores[:, columns], axis=0), "not each column"),
    ],
    "best_cut": [
        (lambda p, y: max(sorted(p), key=lambda cut: np.mean((p > cut) == y)), ">="),
        (lambda p, y: max(np.mean((p >= cut) == y) for cut in p), "not its accuracy"),
    ],
}

EQUIVALENT = {
    "best_cut": {"right = [np.mean((p >= cut) == y) for cut in cuts]": "It has the same best."}
}
