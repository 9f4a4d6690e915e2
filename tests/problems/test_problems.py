"""Every kind of problem, solved again from its printed statement by other means."""

import json
import math
import re
import statistics
from fractions import Fraction
from functools import cache
from hashlib import sha256
from itertools import pairwise, product
from pathlib import Path

import numpy as np
import pytest
from scipy import special
from scipy.spatial import distance
from sklearn import metrics
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.neighbors import NearestNeighbors

from lecturekit.problems import KINDS, Choice, Number, Problem, find, given, kind, need, worked
from lecturekit.problems.page.data import ROUNDING, as_data, as_html
from tests.lessons.running import LESSONS, code_of, is_project
from tests.problems.on_paper import Statement, calculations, numbers_in, redone
from tests.selection import number_of

each_kind = pytest.mark.parametrize("name", KINDS)


@cache
def drawn(name):
    return [KINDS[name].draw(seed) for seed in range(200)]


def slope(f, w, h=1e-6):
    w = np.array(w, float)
    return np.array([(f(w + h * e) - f(w - h * e)) / (2 * h) for e in np.eye(len(w))])


def log_loss(z, y):
    return np.logaddexp(0, -z if y else z)


def with_ones(X):
    return np.array([[1, *x] for x in X])


class Solved:
    """A method for each kind: from a `Statement` to its answers."""

    def conditional_share(s):
        return [s.table[0, 0] / s.table[:, 0].sum()]

    def linear_score(s):
        z = s.vector("w") @ [1, *s.vector("x")]
        assert z
        return [z, "positive" if z > 0 else "negative"]

    def boundary_from_weights(s):
        w = s.vector("w").astype(float)
        heights = [np.linalg.solve([[w[2]]], [-w[0] - w[1] * x])[0] for x in (0, 1)]
        return [heights[1] - heights[0], heights[0]]

    def perceptron_updates(s):
        w, examples = s.vector("w"), list(zip(with_ones(s.table[:, :2]), s.table[:, 2]))
        for _ in range(2):
            assert all(w @ x for x, _ in examples)
            x, y = next((x, y) for x, y in examples if y * (w @ x) < 0)
            w = w + s.number("η = #") * y * x
        return w

    def perceptron_criterion(s):
        return [sum(max(0, -z * y) for z, y in s.table.T)]

    def mean_squared_error(s):
        (x, y), (bias, weight) = s.table, s.vector("w")
        return [sum((y - bias - weight * x) ** 2) / 4]

    def regression_step(s):
        (x, y), w = s.table.T.astype(float), s.vector("w")
        return w - s.number("η = #") * slope(lambda w: np.mean((w[0] + w[1] * x - y) ** 2), w)

    def odds_and_logit(s):
        p = s.number("# are spam") / s.number("Of #")
        return [p / (1 - p), special.logit(float(p))]

    def sigmoid_probability(s):
        w = s.vector("w")
        return [special.expit(float(w @ [1, s.number("x = #")])), -w[0] / w[1]]

    def likelihood_and_loss(s):
        p, y = s.table.T
        return [np.prod(abs(1 - y - p)), metrics.log_loss(y.astype(int), p.astype(float))]

    def logistic_step(s):
        w, x = s.vector("w"), np.array([1, *s.vector("x")], float)
        return (w - s.number("η = #") * slope(lambda w: log_loss(w @ x, s.number("y = #")), w))[:2]

    def updates_in_a_run(s):
        batches = range(0, int(s.number("# examples")), int(s.number("batches of #")))
        return [len(batches) * s.number("# epochs")]

    def reading_loss_curves(s):
        good, slow, wild = order = np.argsort(s.table[:, -1])
        assert (s.table[order, -1] > s.table[order, 0]).tolist() == [False, False, True]
        assert s.table[slow, -1] > s.table[slow, 0] / 2 > 5 * s.table[good, -1]
        return [s.names[wild], s.names[slow]]

    def softmax_probability(s):
        (c,) = (c for c, name in enumerate(s.names) if f"class is {name}" in s.text)
        p = special.softmax(s.table[:, 0].astype(float))[c]
        return [p, -math.log(p)]

    def softmax_slopes(s):
        x, z = float(s.number("# times")), np.log(s.table[:, 0].astype(float))
        (true,) = (c for c, name in enumerate(s.names) if f"true class {name}" in s.text)
        slopes = slope(lambda w: -special.log_softmax(z + w * x)[true], [0, 0, 0])
        return [slopes[c] for q in s.questions for c, name in enumerate(s.names) if name in q]

    def one_vs_one_votes(s):
        votes = [second if float(z) > 0 else first for first, second, z in s.rows]
        (winner,) = {v for v in votes if votes.count(v) == max(map(votes.count, votes))}
        return [winner, math.comb(int(s.number("# classes")), 2)]

    def one_vs_rest_claims(s):
        assert len(set(s.table[:, 0])) == 4
        return [sum(s.table[:, 0] > 0), s.names[s.table.argmax()]]

    def bag_of_words(s):
        x = CountVectorizer().fit(s.quoted[:2]).transform([s.quoted[2]])
        return [x.shape[1], x.sum()]

    def tf_idf_weight(s):
        counts, df = s.table.T.astype(int)
        m = int(s.number("# training"))
        texts = [" ".join(w for w, n in zip(s.names, df) if i < n) for i in range(m)]
        vectorizer = TfidfVectorizer(vocabulary=s.names).fit(texts)
        row = vectorizer.transform([" ".join(np.repeat(s.names, counts))])
        return [vectorizer.idf_[0], row[0, 0]]

    def bayes_rule(s):
        share = s.number("up #%")
        spam, rest = share * s.number("#% of the spam"), (100 - share) * s.number("#% of the rest")
        return [spam / (spam + rest)]

    def naive_bayes(s):
        vectorizer = CountVectorizer().fit(s.names)
        model = MultinomialNB().fit(vectorizer.transform(s.names), [row[1] for row in s.rows])
        message, word = s.quoted
        likelihood = np.exp(model.feature_log_prob_[1, vectorizer.vocabulary_[word]])
        return [likelihood, model.predict_proba(vectorizer.transform([message]))[0, 1]]

    def precision_and_recall(s):
        counts = s.table.ravel().astype(int)
        return metrics.precision_recall_fscore_support(
            [0, 0, 1, 1], [0, 1, 0, 1], sample_weight=counts, average="binary"
        )[:3]

    def macro_and_micro(s):
        rows = s.table
        return [sum(rows.diagonal() / rows.sum(axis=1)) / 3, rows.trace() / rows.sum()]

    def roc_point(s):
        scores, y = s.table
        assert s.number("threshold is #") not in scores
        called = scores > s.number("threshold is #")
        pairs = [a > b for a, b in product(scores[y == 1], scores[y == 0])]
        return [called[y == 1].mean(), called[y == 0].mean(), np.mean(pairs)]

    def penalties(s):
        w, strength = s.vector("w")[1:], s.number("λ = #")
        return [strength * sum(w**2), strength * sum(abs(w)), 1 / (2 * strength)]

    def choosing_c(s):
        train, validation = s.table.T
        (best,) = np.flatnonzero(validation == validation.max())
        (asked,) = (i for i, name in enumerate(s.names) if f"{name}?" in s.questions[1])
        assert validation[asked] < validation[best]
        return [s.names[best], "It overfits." if train[asked] > train[best] else "It underfits."]

    def bayes_weight(s):
        one, zero = s.number("# in class 1"), s.number("# in class 0")
        copies = int(s.number("# times"))
        return [math.log(one / zero), one**copies / (one**copies + zero**copies)]

    def reading_an_ablation(s):
        drops = dict(zip(s.names, s.number("#% accurate") - s.table[:, 0]))
        (pair,) = (n for n in s.names[4:] if drops[n] > 2 + drops[n[0]] + drops[n[-1]])
        return [*(drops[name] for name in "ABCD" if f"of {name}," in s.questions[0]), pair]

    def hinge_and_margin(s):
        w, y = s.vector("w").astype(float), s.table[:, 2].astype(int)
        z = with_ones(s.table[:, :2]).astype(float) @ w
        return [3 * metrics.hinge_loss(y, z), 1 / math.dist(w[1:], [0, 0])]

    def split_gini(s):
        sides = [2 * a * b / (a + b) ** 2 for a, b in s.table]  # Two draws differ in class.
        return [sides[0], s.table.sum(axis=1) @ sides / s.table.sum()]

    def neighbors_vote(s):
        search = NearestNeighbors(n_neighbors=4).fit(s.table.astype(float))
        (distances,), (rows,) = search.kneighbors([s.vector("q").astype(float)])
        assert len(set(distances)) == 4
        return [distances[0], sorted(s.rows[i][-1] for i in rows[:3])[1]]

    def forward_pass(s):
        h = [math.tanh(w @ [1, *s.vector("x")]) for w in s.table[:2]]
        return [h[0], special.expit(s.table[2] @ [1, *h])]

    def hidden_error(s):
        (p, v), h, x = s.table.T.astype(float), float(s.number("h = #")), float(s.number("x = #"))

        def loss(nudges):
            moved = math.tanh(math.atanh(h) + nudges @ [1, x]) - h
            return -special.log_softmax(np.log(p) + v * moved)[int(s.number("class is #"))]

        return slope(loss, [0, 0])

    def baseline(s):
        train, test = s.table.T
        (common,) = np.flatnonzero(train == train.max())
        return [test[common] / test.sum()]

    def paired_resample(s):
        rows = [s.header.index(name) - 1 for name in s.text.split("draws ")[1][:22].split(", ")]
        a, b = s.table[:, rows]
        return [(a.sum() - b.sum()) / 8]

    def reading_an_interval(s):
        low, high = s.number("from #"), s.number("to # points")
        verdict = "Model a is better." if low > 0 else "The difference is not settled."
        return [verdict, (high - low) * math.sqrt(s.number("On #") / s.number("with #"))]

    def cosine(s):
        return [1 - distance.cosine(*(s.vector(name).astype(float) for name in "ab"))]

    def skip_gram_update(s):
        v, u = s.vector("v"), s.vector("u").astype(float)
        return v - s.number("η = #") * slope(lambda v: log_loss(v @ u, "real pair" in s.text), v)

    def perplexity(s):
        return [float(np.prod(s.vector("p"))) ** -0.25]

    def next_symbol(s):
        padded, c = s.table[:, 0] + 1, s.names.index(s.quoted[0])
        powers = padded ** (1 / s.number("T = #"))
        return [padded[c] / padded.sum(), powers[c] / powers.sum()]

    def backward_pass(s):
        b = float(s.number("b = #"))
        return slope(lambda v: (v[1] * v[0] + b) * v[1], [s.number("x = #"), s.number("are w = #")])

    def byte_pair_merges(s):
        text = " | ".join(" ".join(word) for word in np.repeat(s.names, s.table[:, 0].astype(int)))
        merged = []
        for _ in range(2):
            pairs = [pair for pair in pairwise(text.split()) if "|" not in pair]
            (best,) = statistics.multimode(pairs)
            text = re.sub(rf"\b{best[0]} {best[1]}\b", "".join(best), text)
            merged.append(" + ".join(best))
        return [merged[0], len(re.findall(r"\w+", text))]

    def one_query(s):
        shares = special.softmax((s.table[:, :2] @ s.vector("q")).astype(float) / math.sqrt(2))
        return [shares[0], shares @ s.table[:, 2]]

    def label_words(s):
        shares = s.table[1] / s.table.sum(axis=0)
        return [shares[0], statistics.median(shares)]

    def agreement(s):
        counts = s.table.ravel().astype(int)
        kappa = metrics.cohen_kappa_score([0, 0, 1, 1], [0, 1, 0, 1], sample_weight=counts)
        observed = s.table.trace() / s.table.sum()
        return [(observed - kappa) / (1 - kappa), kappa]


@each_kind
def test_the_answers_follow_from_the_printed_statement(name):
    for problem in drawn(name):
        expected = getattr(Solved, name)(Statement(problem))
        for answer, value in zip(problem.answers, expected, strict=True):
            if isinstance(answer, Choice):
                assert answer.right == value, problem
            else:
                assert answer.value == pytest.approx(float(value), abs=1e-6), problem
                assert all(abs(v - value) > 2 * answer.tolerance for v in answer.slips.values())


@each_kind
def test_the_solution_can_be_redone_from_its_digits_and_reaches_the_answers(name):
    for problem in drawn(name):
        solution = " ".join(problem.steps)
        for value, printed in calculations(solution):
            places = max(2, len(printed.partition(".")[2]))
            assert abs(value - float(printed)) <= 0.5 * 10**-places + 1e-9, solution
        for answer in problem.answers:
            if isinstance(answer, Choice):
                assert answer.right in solution
            else:
                gap = min(abs(number - answer.value) for number in numbers_in(solution))
                assert gap <= answer.tolerance / 2, problem


def as_told(number):
    """Round as the page and the paper say."""
    return float(f"{number:.3g}") if abs(number) < 0.1 else round(number, 3)


def rounded_answers(problem, keep):
    """Yield each part that takes arithmetic, with the result of a student who rounds by `keep`."""
    own = redone(problem.steps, keep)
    for answer in problem.answers:
        if isinstance(answer, Number) and own:
            printed = min(own, key=lambda result: abs(result - answer.value))
            if abs(printed - answer.value) <= answer.tolerance / 2:
                yield answer, own[printed]


def is_marked_wrong(problem, keep):
    """The student writes down as many decimals as are asked for."""
    return any(
        abs(round(own, answer.places) - float(answer.right.replace("−", "-")))
        > answer.tolerance + 1e-9
        for answer, own in rounded_answers(problem, keep)
    )


@each_kind
def test_whoever_rounds_as_told_is_right(name):
    """A kind gets 1,000 seeds if rounding along the way ever moves its results."""
    assert "three decimals and at least three significant digits" in ROUNDING
    problems = drawn(name)
    results = (pair for problem in problems for pair in rounded_answers(problem, as_told))
    if any(abs(own - answer.value) > 0.0005 + 1e-9 for answer, own in results):
        problems = problems + [KINDS[name].draw(seed) for seed in range(200, 1000)]
    assert not [problem for problem in problems if is_marked_wrong(problem, as_told)]


def test_three_decimals_alone_would_not_do_for_joint_probabilities():
    wrong = [p for p in drawn("naive_bayes") if is_marked_wrong(p, lambda n: round(n, 3))]
    assert len(wrong) > 5


def test_naive_bayes_names_the_slip_of_no_smoothing():
    for problem in drawn("naive_bayes"):
        statement = Statement(problem)
        tokens = " ".join(text for text, label in statement.rows if label == "spam").split()
        unsmoothed = tokens.count(statement.quoted[1]) / len(tokens)
        part = as_html(as_data(problem))["answers"][0]
        near = [advice for value, advice in part["slips"] if abs(value - unsmoothed) <= 0.01]
        assert len(near) == 1 and "left out the smoothing" in near[0]
        assert not part["low"] <= unsmoothed <= part["high"]


@each_kind
def test_a_kind_suits_a_calculator_has_slips_and_fills_a_large_exam(name):
    assert len({problem.statement for problem in KINDS[name].variants(100)}) == 100
    for problem in drawn(name):
        assert any(answer.slips for answer in problem.answers)
        assert all(n == round(n, 3) and abs(n) < 2000 for n in numbers_in(problem.statement))
        assert "np." not in repr(as_data(problem))


def test_the_reader_of_arithmetic_finds_a_wrong_digit():
    step = "So w₁ = 1 − 0.5 · (−2)<sup>2</sup> = −1.2, and p is 1 / (1 + e<sup>0</sup>) = 0.5."
    assert list(calculations(step)) == [(-1, "-1.2"), (0.5, "0.5")]


@pytest.mark.parametrize("seed", range(20))
def test_any_arithmetic_is_written_with_the_parentheses_that_it_needs(seed):
    rng = np.random.default_rng(seed)
    terms = [given(n) for n in rng.choice([-3, -1.5, 2, 7], 7)]
    while len(terms) > 1:
        a, b = (terms.pop(rng.integers(len(terms))) for _ in range(2))
        terms.append(rng.choice([a + b, a - b, a * b, -a * b, a**2 - b, a / (b**2 + 1), a * -b]))
    ((value, _),) = calculations(str(worked(terms[0])))
    assert value == pytest.approx(terms[0].value)


def test_a_seed_gives_the_same_problem_on_every_machine():
    """A digest changes only when its kind does. A new kind needs none."""
    for name, digest in json.loads(Path(__file__).with_name("seed_7.json").read_text()).items():
        problem = json.dumps(as_data(KINDS[name].draw(7)))
        assert sha256(problem.encode()).hexdigest()[:12] == digest, name


def test_every_lesson_ends_with_its_problems():
    assert len(KINDS) >= 30
    for path in (path for path in LESSONS if not is_project(path)):
        assert find(path.stem)
        assert f'practice("{number_of(path.stem)}")' in code_of(path)


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(ValueError, match="(?s)'99' is no lesson.*04b.*perceptron_updates"):
        find("99")


def test_an_authors_kind_is_drawn_again_until_no_slip_gives_the_answer():
    @kind()
    def doubling(rng):
        n = rng.randint(4)
        return Problem(f"n is {n}.", [Number("2n?", 2 * n, {"Not n².": n**2}, places=0)], ["Add."])

    assert sorted(p.answers[0].value for p in doubling.variants(10)) == [2, 6]
    with pytest.raises(ValueError, match="in vain: a tie"):
        kind()(lambda rng: need(False, "a tie")).draw()
    assert Number("?", Fraction(1, 8)).right == "0.13"
