"""Lessons 08, 09 and 12: features of text, and naive Bayes."""

import numpy as np

from lecturekit.features import CountVectorizer, inverse_document_frequency, unit_length
from lecturekit.models import MultinomialNB
from lecturekit.models.logistic import sigmoid
from lecturekit.models.naive_bayes import smoothed
from lecturekit.problems._problem import Number, Problem, Random, kind, need
from lecturekit.problems._working import digits, exp, given, log, sqrt, table, vector, worked

_WORDS = ["book", "cheap", "free", "meeting", "now", "today"]
_UNSMOOTHED = "You left out the smoothing. Add α to every count."


@kind("08")
def bag_of_words(rng: Random) -> Problem:
    """A bag of words."""
    *train, new = (" ".join(rng.choice(_WORDS, size)) for size in (3, 4, 6))
    vectorizer = CountVectorizer().fit(train)
    known, x = vectorizer.get_feature_names_out(), vectorizer.transform([new]).toarray()[0]
    sizes: dict[str, float] = {
        "Count a word once, however often it occurs.": 7,
        "The vocabulary comes from the training texts alone.": len({*known, *new.split()}),
    }
    sums = {
        "A word that is not in the vocabulary has no column.": 6,
        "A bag of words keeps each word's count, not just its presence.": (x > 0).sum(),
    }
    return Problem(
        f'A vectorizer is fitted on two texts, "{train[0]}" and "{train[1]}". '
        f'It then turns "{new}" into a bag of words.',
        [
            Number("How many entries has that vector?", len(known), sizes, places=0),
            Number("What is the sum of its entries?", x.sum(), sums, places=0),
        ],
        [
            f"The vocabulary is {', '.join(known)}. That makes {len(known)} columns.",
            f"Count these words in the new text, and skip any other: {vector(x)}.",
            f"The sum is {digits(x.sum())}.",
        ],
    )


@kind("08", points=3)
def tf_idf_weight(rng: Random) -> Problem:
    """Tf-idf."""
    m, counts = rng.choice([7, 9, 11, 19]), rng.randint(1, 4, 2)
    df, words = rng.choice(range(1, m), 2, replace=False), rng.choice(_WORDS, 2, replace=False)
    idf = inverse_document_frequency(np.arange(m)[:, None] < df)
    rarities = [worked(1 + log((1 + given(m)) / (1 + given(n)))) for n in df]
    a, b = (worked(count * rarity) for count, rarity in zip(counts, rarities))
    slips = {
        "Scale the row to length 1.": counts[0] * idf[0],
        "Divide by the row's length, not by its sum.": counts[0] * idf[0] / (counts @ idf),
    }
    return Problem(
        f"There are {m} training texts. A new text consists of just two different words."
        + table(["word", "count in the new text", "training texts with it"], zip(words, counts, df))
        + "Use idf = 1 + ln((1 + m) / (1 + df)), and scale the row to length 1.",
        [
            Number(
                f'What is the idf of "{words[0]}"?',
                idf[0],
                {"Use the natural logarithm, ln.": 1 + (idf[0] - 1) / np.log(10)},
            ),
            Number(
                f'What is the entry of "{words[0]}" in the row?',
                unit_length((counts * idf)[None])[0, 0],
                slips,
            ),
        ],
        [
            f'The idf of "{words[0]}" is {rarities[0]}, and that of "{words[1]}" is {rarities[1]}.',
            f"Multiply each by its count: {a}, and {b}.",
            f"Divide the first by the row's length: {worked(a / sqrt(a**2 + b**2))}.",
        ],
    )


@kind("09")
def bayes_rule(rng: Random) -> Problem:
    """Bayes' rule."""
    prior, in_spam, in_rest = (
        rng.randint(1, 9) / 20,
        rng.randint(4, 17) / 20,
        rng.randint(2, 16) / 100,
    )
    joints = np.array([prior * in_spam, (1 - prior) * in_rest])
    spam, rest = worked(given(prior) * in_spam, 4), worked((1 - given(prior)) * in_rest, 4)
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
    texts = [" ".join(rng.choice(_WORDS, rng.randint(2, 4))) for _ in range(5)]
    labels = np.array(["spam"] * 3 + ["not spam"] * 2)
    vectorizer = CountVectorizer().fit(texts)
    X, known = vectorizer.transform(texts).toarray(), vectorizer.get_feature_names_out()
    asked, n = rng.choice(len(known), 2, replace=False), len(known)
    counts = np.array([X[3:].sum(axis=0), X[:3].sum(axis=0)])
    model, message = MultinomialNB(alpha=1).fit(X, labels), " ".join(known[asked])
    p = model.predict_proba(vectorizer.transform([message]))[0, 1]
    P = [[given(c + 1) / (own.sum() + n) for c in own[asked]] for own in counts]
    rest, spam = (worked(given(k) / 5 * a * b, 5) for k, (a, b) in zip((2, 3), P))
    count, tokens = counts[1, asked[0]], counts[1].sum()
    likelihood = worked((given(count) + 1) / (given(tokens) + n))
    word_slips = {
        "Add α for every word of the vocabulary to the denominator.": (count + 1) / tokens,
        "Add α to the count too.": count / (tokens + n),
        _UNSMOOTHED: count / tokens,
    }
    raw_joints = np.array([2, 3]) / 5 * smoothed(counts, 0)[:, asked].prod(axis=1)
    slips = {
        "You left out the priors.": 2 * p / (3 - p),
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


@kind("12")
def bayes_weight(rng: Random) -> Problem:
    """A weight of naive Bayes, and a copied word."""
    P, copies = rng.choice(range(2, 40), 2, replace=False) / 1000, rng.randint(2, 6)
    w = np.log(P[1]) - np.log(P[0])
    need(0.2 < abs(w) < 1.1)
    weight = worked(log(given(P[1]) / P[0]))
    slips = {"Class 1 goes on top.": -w, "Take the log of that ratio.": P[1] / P[0]}
    p_slips = {
        "Naive Bayes counts every copy as fresh evidence.": sigmoid(w),
        "That is the score. Put it through the sigmoid.": copies * w,
    }
    return Problem(
        f'Naive Bayes has equal priors. The word "plot" has the probability {digits(P[1])} in '
        f'class 1 and {digits(P[0])} in class 0. A text is just "plot", {copies} times over.',
        [
            Number("What is the word's weight, in the model's linear form?", w, slips),
            Number("What is the text's probability of class 1?", sigmoid(copies * w), p_slips),
        ],
        [
            f"The weight is the difference of the logs, or the log of the ratio: {weight}.",
            f"Equal priors make the bias 0, so the score is {(z := worked(copies * weight))}.",
            f"The sigmoid makes it {worked(1 / (1 + exp(-z.value)))}.",
        ],
    )
