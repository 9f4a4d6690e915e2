"""What lesson 09 says is what its cells compute."""

import numpy as np
from sklearn.naive_bayes import GaussianNB

from lecturekit import datasets
from lecturekit.features import tokenize
from lecturekit.models import MultinomialNB
from lecturekit.views.naive_bayes import counting_scene
from tests.lessons.numbers import number_in
from tests.lessons.running import scene_with
from tests.views.test_evidence import amounts


def evidence(lesson, cell, **values):
    return amounts(scene_with(lesson.players[cell], **values).panels[0])


def test_the_count_table(lesson):
    def fractions(alpha):
        model = MultinomialNB(alpha=alpha)
        panels = counting_scene(model, lesson.names["messages"], lesson.names["labels"]).panels[1:]
        return [" ".join(panel.marks[-1].text[-1]) for panel in panels]

    assert fractions(0) == [
        "1/5 2/5 0/5 1/5 0/5 0/5 0/5 1/5 0/5",
        "1/9 1/9 1/9 0/9 1/9 1/9 2/9 1/9 1/9",
    ]
    assert fractions(1)[1] == "2/18 2/18 2/18 1/18 2/18 2/18 3/18 2/18 2/18"


def test_worked_examples(lesson):
    assert lesson.printed["worked"].splitlines() == [
        "α = 0, book technology: joint 0.032000 for not spam, 0.007407 for spam",
        "    P(not spam) = 0.81203",
        "α = 0, good medication: joint 0.000000 for not spam, 0.000000 for spam",
        "    P(not spam) = undefined",
        "α = 1, book technology: joint 0.012245 for not spam, 0.007407 for spam",
        "    P(not spam) = 0.62308",
        "α = 1, good medication: joint 0.004082 for not spam, 0.003704 for spam",
        "    P(not spam) = 0.52427",
    ]
    assert "0.78837" in lesson.printed["others"] and "0.52467" in lesson.printed["others"]


def test_one_zero_decides_and_two_are_undefined(lesson):
    assert evidence(lesson, "tip")["book"] == "−1.28"
    assert evidence(lesson, "tip", text="book technology free")["(total)"] == "+∞"
    assert evidence(lesson, "tip", text="good medication")["(total)"] == "undefined"
    assert evidence(lesson, "tip", text="good medication", alpha=1)["(total)"] == "−0.1"


def test_the_spam_filter(lesson):
    words = evidence(lesson, "spam")
    assert [words[w] for w in ["re", "free", "your"]] == ["−2.26", "+2.49", "+2.42"]
    assert words["syntax"] == "unknown"
    sneaky = lesson.players["spam"].controls["text"].value + " linux perl"
    assert words["(total)"] == "+4.73"
    assert evidence(lesson, "spam", text=sneaky)["(total)"] == "−1.08"
    meeting = [evidence(lesson, "spam", text="meeting", alpha=a)["meeting"] for a in (0.01, 1, 100)]
    assert meeting == ["+5.8", "+1.42", "+0.03"]
    column = lesson.names["vectorizer"].vocabulary_["meeting"]
    assert lesson.names["model"].feature_count_[:, column].tolist() == [0, 2]
    assert lesson.printed["sklearn"].count("accuracy 0.873") == 2


def test_bell_curves(lesson):
    first = lesson.players["bell"].scene.captions[0]
    assert "P(Adelie)" in first and first.endswith("0.99997.")
    assert number_in(first, "At #:") < lesson.names["penguins"].bill_length_mm.min()
    by_mass = scene_with(lesson.players["bell"], feature="body mass (g)")
    assert not any("Chinstrap" in caption for caption in by_mass.captions)
    mass = lesson.names["penguins"].groupby("species").body_mass_g
    assert abs(mass.mean()["Adelie"] - mass.mean()["Chinstrap"]) < 50
    assert mass.size()["Chinstrap"] < mass.size()["Adelie"] / 2


def test_bayes_rule_by_counting(lesson):
    player = lesson.players["rule"]
    assert player.scene.captions[-1].endswith("(90/200 · 17/90) / (23/200) = 17/23 = 0.74.")
    assert scene_with(player, word="re").captions[-1].endswith("4/45 = 0.09.")
    assert scene_with(player, word="free").captions[-1].endswith("8/8 = 1.00.")
    ham = lesson.names["mail"].query("label == 'ham'")
    assert sum("free" in tokenize(text) for text in ham.text) == 12


def test_the_worst_mistakes_are_ham(lesson):
    errors = lesson.values["errors"]
    assert errors["true"].tolist() == ["ham"] * 4
    assert errors["text"].str.contains("FREE").sum() == 2
    for word in ["free", "shipping", "purchase", "you", "year"]:
        assert errors["misled by"].str.contains(f"{word} (", regex=False).any()


def test_much_of_the_ham_is_from_lists_and_few_subjects_were_seen_in_training(lesson):
    train, test = lesson.names["train"], lesson.names["test"]
    from_list = train.text.str.contains(r"\[.+\]").groupby(train.label).mean()
    assert from_list["ham"] > 0.2 > from_list["spam"]
    assert test.text.isin(train.text).mean() < 0.1


def test_the_bug_gives_no_evidence_and_the_mended_function_is_the_models(lesson):
    words = evidence(lesson, "bug")
    assert float(words["advanced"]) == float(words["technology"]) == 0
    assert float(words["(total)"]) > 0
    model = MultinomialNB().fit(lesson.names["X_toy"], lesson.names["labels"])
    exercise = lesson.names["exercises"].mended
    np.testing.assert_allclose(exercise.reference(model.feature_count_), model.feature_log_prob_)
    x = lesson.names["toy_words"].transform(["advanced technology"])
    assert model.predict(x).tolist() == ["not spam"]
    assert np.diff(model.feature_log_prob_, axis=0)[0, x.indices].round(2).tolist() == [-0.25] * 2
    assert "still there" in exercise.check(lesson.names["log_likelihoods"]).message


def test_linux_and_perl_were_learned_mostly_from_mailing_lists(lesson):
    train = lesson.names["train"]
    tokens = train.text.map(tokenize)
    for word in ["linux", "perl"]:
        rows = train[[word in own for own in tokens]]
        assert (rows.label == "ham").mean() > 0.9
        assert rows.text.str.contains(r"\[.+\]").mean() > 0.6


def test_one_offer_in_three_words_makes_the_filter_sure(lesson):
    offer = {"free", "shipping", "purchase"}
    tokens = tokenize(lesson.values["errors"]["text"].iloc[-1])
    others = [word for word in tokens if word not in offer]
    texts = [" ".join([*others, *kept]) for kept in [offer, *([word] for word in offer)]]
    p = lesson.names["model"].predict_proba(lesson.names["vectorizer"].transform(texts))[:, 1]
    assert p[0] > 0.99 and p[1:].max() < 0.9


def test_with_equal_priors_chinstrap_wins_somewhere_by_mass(lesson):
    penguins = lesson.names["penguins"]
    mass = penguins[["body_mass_g"]]
    for priors, wins in [(None, False), ([1 / 3] * 3, True)]:
        model = GaussianNB(priors=priors).fit(mass, penguins.species)
        assert ("Chinstrap" in model.predict(mass)) == wins


# The numbers that are no results, by cell: settings, premises and years.
GIVEN = {
    "question-4": [1000, 100],
}


def worked(lesson):
    """The results in the prose that no cell shows."""
    joints = np.array([2 / 5 * 2 / 5 / 5, 3 / 5 / 9 / 9])
    return [
        90 / 200,
        joints.sum(),
        joints[1] / joints.sum(),
        len(datasets.load("spam_subjects")),
        50 + 90,
        5 + 9,
        9 + 9,
    ]


# Wrong answers to the exercises, each with words that its diagnosis must contain.


def smooths_everything(tokens, prior, counts, vocabulary, alpha):
    total = sum(counts.get(word, 0) + alpha for word in vocabulary)
    return np.log(prior) + sum(np.log((counts.get(t, 0) + alpha) / total) for t in tokens)


def own_vocabulary(tokens, prior, counts, vocabulary, alpha):
    total = sum(count + alpha for count in counts.values())
    known = [t for t in tokens if t in vocabulary]
    return np.log(prior) + sum(np.log((counts.get(t, 0) + alpha) / total) for t in known)


WRONG = {
    "mended": [
        (lambda counts: np.log((counts + 1) / sum(counts + 1)), "still there"),
        (lambda counts: np.log((counts + 1) / counts.sum(axis=1)[:, None]), "added counts"),
    ],
    "log_joint_of_tokens": [(smooths_everything, "skipped"), (own_vocabulary, "whole vocabulary")],
    "bernoulli_likelihood": [
        (lambda x, p: np.prod([q for n, q in zip(x, p) if n]), "absent words"),
        (lambda x, p: np.exp(x @ np.log(p) + (1 - x) @ np.log(1 - p)), "ignores repeats"),
    ],
    "posterior": [
        (lambda ps, ls: [a * b for a, b in zip(ps, ls)], "Divide by their sum"),
        (lambda ps, ls: ls / sum(ls), "priors are missing"),
    ],
}
