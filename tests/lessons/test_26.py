"""What lesson 26 says."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.metrics import cohen_kappa_score
from sklearn.model_selection import cross_val_predict

from lecturekit.models import LogisticRegression
from tests.lessons.numbers import number_in, numbers_at


def test_typed_labels_fill_the_table_and_no_label_is_shown_early(lesson):
    labels = lesson.names["yours"]["sentiment"].tolist()
    assert len(labels) == 30 and len(lesson.players["yours"].scene) == 1

    def captions_for(typed):
        source = lesson.texts["yours"].replace('typed = ""', f"typed = {typed!r}")
        *lines, last = source.splitlines()
        names = dict(lesson.names)
        exec("\n".join(lines), names)
        return eval(last, names).scene.captions

    letters = " ".join(label[0].upper() for label in labels)
    assert captions_for(letters)[-1].endswith("30 of 30, and κ is 1.")
    assert captions_for(letters + " p p")[-1].endswith("32 labels for 30 reviews.")
    assert len(captions_for("positive, n")) == 3
    with pytest.raises(ValueError, match="Label 2, 'opinion'"):
        captions_for("positive opinion")


def test_kappa_is_lower_than_the_agreement(lesson):
    captions = lesson.players["agree"].scene.captions
    kappa = cohen_kappa_score(lesson.names["sample"]["sentiment"], lesson.names["said"])
    assert (
        number_in(captions[-1], "κ is #") == round(kappa, 2) < number_in(captions[-1], "# of") / 30
    )
    agreed = number_in(captions[-1], "# of")
    lesson.says("agree-notice", f"on {agreed:g} of", f"it is {kappa:.2f}")
    lesson.says(
        "agree-try-1", "from {:g} to {:g}".format(*numbers_at(str(captions[4:6]), "κ is #"))
    )


def test_noise_shift_and_the_shortcut(lesson):
    noisy = numbers_at(lesson.printed["noise"], "accuracy #")
    assert noisy == sorted(noisy, reverse=True) and noisy[0] - noisy[2] < 0.11
    products = lesson.names["accuracies"]["products"]
    films = lesson.names["accuracies"]["films"]
    lesson.says("shift-notice", f"{films['products']:.2f} against {products['products']:.2f}")
    lesson.says("shift-notice", f"{products['films']:.2f} against {films['films']:.2f}")
    lesson.says("card", f"{products['products']:.2f} right", f"({products['films']:.2f})")
    planted, clean = lesson.names["scores"].values()
    assert planted == sorted(planted) and [planted[-1], clean[-1]] == approx([1, 0.5])
    lesson.says("shortcut-try-1", f"{clean[2]:.2f} on the clean reviews, against {clean[0]:.2f}")


def test_a_threshold_mends_little_of_the_shift_and_most_of_the_shortcut(lesson):
    accuracies = lesson.names["accuracies"]
    shifted, at_home = accuracies["products"]["films"], accuracies["films"]["films"]
    assert len(lesson.names["train"]) == len(lesson.names["film_train"]) == 4500
    assert shifted < number_in(lesson.printed["shift-median"], "has #") < (shifted + at_home) / 2
    assert number_in(lesson.printed["shortcut-median"], "has #") > 0.88
    assert number_in(lesson.printed["shortcut-median"], "#% negative") == 100
    before, after = (lesson.names["weights"][share][["great", "easy"]] for share in (0, 1))
    assert (after > 0.5).all() and (after < before / 2).all()


def test_other_flips_also_harm_little_and_the_doubted_labels_are_the_flipped_ones(lesson):
    train, test, fit = (lesson.names[name] for name in ["train", "test", "fit"])
    is_flipped = np.random.default_rng(1).random(len(train)) < 0.2
    y = (train["sentiment"] == "positive").to_numpy() != is_flipped
    assert fit(train["text"], y).score(test["text"], test["sentiment"] == "positive") > 0.8
    p = fit(train["text"][:3500], y[:3500]).predict_proba(train["text"][3500:])[:, 1]
    doubted = np.argsort(np.where(y[3500:], p, 1 - p))[:50]
    assert is_flipped[3500:][doubted].mean() > 0.8


def test_the_slices_have_alike_errors_of_other_kinds(lesson):
    printed = lesson.printed["slices"]
    assert np.ptp(numbers_at(printed, "#% wrong")) < 2
    share, count, low, high = numbers_at(printed.splitlines()[-1], "#")
    lesson.says("slices-notice", f"misses {share:g}%", f"only {count:g}", f"{low:g}% to {high:g}%")


def test_gentoo_females_are_called_male_until_the_model_knows_the_species(lesson):
    assert numbers_at(lesson.printed["groups"], "positives #%") == [0, 0, 98]
    penguins, is_male = lesson.names["penguins"], lesson.names["is_male"]
    X = lesson.names["kilograms"].join(pd.get_dummies(penguins["species"], dtype=float))
    called_male = cross_val_predict(LogisticRegression(), X, is_male)
    assert called_male[~is_male & (penguins["species"] == "Gentoo")].mean() < 0.25


def test_a_name_moves_the_answer_as_its_few_reviews_lean(lesson):
    rows, model = lesson.names["film_train"], lesson.names["film_model"]
    names = ["john", "michael", "smith", "peter", "david", "robert", "steven", "tom", "adam"]
    leans = [
        (rows["sentiment"][rows["text"].str.contains(rf"\b{name}\b")] == "positive").mean()
        for name in names
    ]
    assert np.corrcoef(leans, model.predict_proba(names)[:, 1])[0, 1] > 0.6


def test_the_behavior(lesson):
    names, model = lesson.names, lesson.names["product_model"]
    assert names["positive"](model, "it is not bad") < names["positive"](model, "it is bad")
    by_name = numbers_at(lesson.printed["behavior"], "lead #")
    lesson.says("behavior-notice", f"from {min(by_name):.2f} to {max(by_name):.2f}")
    assert "ahmed" not in names["film_model"][0].vocabulary_


def test_the_shortcut_harms_late_and_shows_in_the_weights(lesson):
    clean = lesson.names["scores"]["without it"]
    assert clean[0] - clean[3] < 0.05 and clean[3] - clean[5] > 0.3
    assert lesson.names["weights"][1].abs().idxmax() == "verified"


def test_not_weighs_as_much_as_the_worst_complaints(lesson):
    assert "not" in lesson.names["weights"][0].nsmallest(3)


def test_flips_that_follow_a_word_harm_more_than_as_many_at_random(lesson):
    train, test, fit = (lesson.names[name] for name in ["train", "test", "fit"])
    by_word = train["text"].str.contains(r"\b(?:great|excellent|poor)\b", case=False).to_numpy()
    ordered, random = (
        fit(train["text"], train["sentiment"].mask(flips, lesson.names["opposite"]))
        for flips in [by_word, np.random.default_rng(0).permutation(by_word)]
    )
    assert ordered.predict(["excellent"]) == "negative" != random.predict(["excellent"])
    rows = test["text"], test["sentiment"]
    assert ordered.score(*rows) < random.score(*rows) - 0.03


def test_deleting_what_the_model_doubts_harms_more_than_deleting_at_random(lesson):
    train, fit = lesson.names["train"], lesson.names["fit"]
    agreed, test = train[lesson.names["own"] > 0.5], lesson.names["test"]
    cleaned, thinned = (
        fit(rows["text"], rows["sentiment"]).score(test["text"], test["sentiment"])
        for rows in [agreed, train.sample(len(agreed), random_state=0)]
    )
    assert cleaned < thinned


# The numbers that are no results, by cell: settings, premises and years.
GIVEN = {
    "kappa-paper": [20, 15],
    "agree-try-2": [100],
    "slices-heading": [95],
    "question-2": [99],
}


def worked(lesson):
    """The results in the prose that no cell shows."""
    rare = cohen_kappa_score([0, 0, 1], [0, 1, 0], sample_weight=[96, 2, 2])
    paper = cohen_kappa_score([0, 0, 1, 1], [0, 1, 0, 1], sample_weight=[20, 5, 10, 15])
    model, chance = lesson.names["product_model"], 0.98**2 + 0.02**2
    accuracy = model.score(*lesson.names["film_test"][["text", "sentiment"]].T.to_numpy())
    return [
        lesson.players["agree"].scene.captions[5],
        rare,
        paper,
        chance,
        35 / 50,
        accuracy,
        5 / 8,
        20 + 15,
        20 + 5 + 10 + 15,
        1 - 0.02,
        100 - 2 - 2,
    ]


WRONG = {
    "kappa": [
        (lambda counts: np.trace(counts) / counts.sum(), "observed agreement"),
        (lambda c: (np.trace(c) / c.sum() - 1 / len(c)) / (1 - 1 / len(c)), "how often"),
    ],
    "most_doubtful": [
        (lambda p, y, count: np.argsort(p)[:count], "1 - p"),
        (lambda p, y, count: np.argsort(abs(p - y))[:count], "believes most"),
    ],
}
