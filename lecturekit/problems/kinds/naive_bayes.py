"""Lesson 09: Bayes' rule, and smoothed counts."""

import numpy as np

from lecturekit.features import CountVectorizer
from lecturekit.models import MultinomialNB
from lecturekit.models.naive_bayes import smoothed
from lecturekit.problems import Number, Problem, Random, digits, given, kind, table, worked
from lecturekit.problems.kinds._shared import WORDS

_UNSMOOTHED = "You left out the smoothing. Add α to every count."


@kind("09")
def bayes_rule(rng: Random) -> Problem:
    """Bayes' rule."""
    prior = rng.randint(1, 9) / 20
    in_spam = rng.randint(4, 17) / 20
    in_rest = rng.randint(2, 16) / 100
    joints = np.array([prior * in_spam, (1 - prior) * in_rest])
    spam = worked(given(prior) * in_spam, 4)
    rest = worked((1 - given(prior)) * in_rest, 4)
    slips = {
        "You left out the priors.": in_spam / (in_spam + in_rest),
        "That is the joint probability. Divide by the sum of both joints.": joints[0],
        'That is P("free" | spam), which was given.': in_spam,
    }
    return Problem(
        f'Spam makes up {digits(100 * prior)}% of all mails. The word "free" is in '
        f"{digits(100 * in_spam)}% of the spam, and in {digits(100 * in_rest)}% of the rest.",
        [Number('What is P(spam | "free")?', smoothed(joints[None], 0)[0, 0], slips)],
        [
            f"Multiply prior and likelihood. For spam: {spam}. For the rest: {rest}.",
            f"Divide by their sum: {worked(spam / (spam + rest))}.",
        ],
    )


@kind("09", points=4)
def naive_bayes(rng: Random) -> Problem:
    """Naive Bayes with smoothing."""
    texts = [" ".join(rng.choice(WORDS, rng.randint(2, 4))) for _ in range(5)]
    labels = np.array(["spam"] * 3 + ["not spam"] * 2)
    vectorizer = CountVectorizer().fit(texts)
    X = vectorizer.transform(texts).toarray()
    known = vectorizer.get_feature_names_out()
    asked = rng.choice(len(known), 2, replace=False)
    n = len(known)
    counts = np.array([X[3:].sum(axis=0), X[:3].sum(axis=0)])
    model = MultinomialNB(alpha=1).fit(X, labels)
    message = " ".join(known[asked])
    p = model.predict_proba(vectorizer.transform([message]))[0, 1]
    P = [[given(c + 1) / (own.sum() + n) for c in own[asked]] for own in counts]
    rest, spam = (worked(given(k) / 5 * a * b, 5) for k, (a, b) in zip((2, 3), P))
    count = counts[1, asked[0]]
    tokens = counts[1].sum()
    likelihood = worked((given(count) + 1) / (given(tokens) + n))
    word_slips = {
        "Add α for every word of the vocabulary to the denominator.": (count + 1) / tokens,
        "Add α to the count too.": count / (tokens + n),
        _UNSMOOTHED: count / tokens,
    }
    raw_joints = np.array([2, 3]) / 5 * smoothed(counts, 0)[:, asked].prod(axis=1)
    slips = {
        "You left out the priors.": 2 * p / (3 - p),  # the odds, divided by the priors' 3 / 2
        "Divide by both joints' sum.": spam.value,
        _UNSMOOTHED: raw_joints[1] / raw_joints.sum(),
    }
    return Problem(
        f'Multinomial naive Bayes with α = 1 learns from these mails. A new one reads "{message}".'
        + table(["mail", "class"], zip(texts, labels)),
        [
            Number(
                f'What is P("{known[asked[0]]}" | spam)?',
                smoothed(counts, 1)[1, asked[0]],
                word_slips,
            ),
            Number("What is the new mail's probability of spam?", p, slips),
        ],
        [
            f"There are {n} words. Spam has {tokens} tokens, and the rest {counts[0].sum()}.",
            f"Add 1 to the word's count, and {n} to the tokens: {likelihood}.",
            f"Multiply the prior and both words' probabilities. Spam: {spam}. The rest: {rest}.",
            f"Divide by their sum: {worked(spam / (spam + rest))}.",
        ],
    )
