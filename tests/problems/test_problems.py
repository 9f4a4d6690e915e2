"""Every kind of problem, solved again from its printed statement by other means."""

import json
from fractions import Fraction
from functools import cache
from hashlib import sha256
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

from lecturekit.problems import KINDS, Choice, Number, Problem, find, given, kind, need, worked
from lecturekit.problems.page.data import ROUNDING, as_data, as_html
from tests.lessons.running import LESSONS, code_of, is_project
from tests.problems.on_paper import Statement, calculations, numbers_in, redone
from tests.selection import number_of

each_kind = pytest.mark.parametrize("name", KINDS)


@cache
def drawn(name):
    return [KINDS[name].draw(seed) for seed in range(200)]


@each_kind
def test_the_answers_follow_from_the_printed_statement(name):
    solve = getattr(import_module(f"tests.lessons.paper_{KINDS[name].lesson}"), name)
    for problem in drawn(name):
        expected = solve(Statement(problem))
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
    assert len({problem.statement for problem in KINDS[name].variants(125)}) == 125  # 25 are public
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


def test_a_formula_that_lost_its_backslash_to_python_is_refused():
    with pytest.raises(ValueError, match='Write it as r"'):
        Problem("Find $\theta$.", [Number("?", 1)], ["Look."])


def test_the_kinds_of_a_lesson_lie_in_a_module_named_like_that_of_its_exercises():
    for path in (path for path in LESSONS if not is_project(path)):
        for one in find(path.stem):
            module = one.function.__module__.rpartition(".")[2]
            assert f"import {module} as exercises" in code_of(path)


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
