"""A calculation holds as it is printed."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lecturekit.views.kit import calculation, number
from lecturekit.views.kit.arithmetic import calculations, step_against, vectors
from lecturekit.views.words import vector
from tests.lessons.screen import assert_arithmetic_holds

SIZES = st.floats(1e-9, 1e9) | st.floats(0.9, 1.1) | st.integers(0, 20)
VALUES = st.builds(lambda size, sign: size * sign, SIZES, st.sampled_from([-1, 1]))


@given(st.lists(st.tuples(VALUES, VALUES, VALUES, VALUES), min_size=1, max_size=4), SIZES)
def test_a_step_of_any_size_can_be_redone_from_its_digits(frames, eta):
    w, slopes = np.hsplit(np.array(frames, dtype=float), 2)
    texts = calculations("{} − {} · {} = {}", step_against, w, eta, slopes, digits=3)
    assert assert_arithmetic_holds(texts) == len(frames)


@given(VALUES, st.integers(1, 4))
def test_the_result_is_the_true_one_as_number_writes_it(value, digits):
    texts = calculation("{1}", np.positive, value, digits=digits), number(value, digits)
    ours, theirs = (float(text.replace("−", "-")) for text in texts)
    is_a_tie = abs(ours - value) == pytest.approx(abs(theirs - value))
    assert ours == theirs or is_a_tie


def test_only_the_operand_that_needs_digits_gets_them():
    text = calculation("{} · {:()} = {}", np.multiply, 1 / 3000, -900.00012)
    assert text == "0.00033 · (−900) = −0.3"
    assert calculation("{} + {} = {}", np.add, 0.1234, 0.2) == "0.12 + 0.2 = 0.32"


def test_what_cancels_is_0_and_what_is_small_is_not():
    assert calculation("{} − {} · {} = {}", step_against, 0.3, 0.1, 3) == "0.3 − 0.1 · 3 = 0"
    assert calculation("{} · {} = {}", np.multiply, 1e-20, 30) == "1e−20 · 30 = 3e−19"
    assert calculation("{} − {} = {}", np.subtract, np.inf, np.inf) == "∞ − ∞ = undefined"


@pytest.mark.parametrize("digits", [1, 2, 3])
def test_many_vectors_are_written_as_one_is(digits):
    rng = np.random.default_rng(digits)
    rows = rng.normal(size=(300, 3)) * 10.0 ** rng.integers(-3, 4, size=(300, 1))
    assert vectors(rows, digits) == [vector(row, digits) for row in rows]
