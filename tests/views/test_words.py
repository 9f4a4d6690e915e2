"""Numbers as captions write them."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lecturekit.views.kit import dot, number, probability, vector


def test_vectors_on_paper():
    rows = [[100, -0.5, 1.2304], [-0.0, 0.00031, 20], [0.1 + 0.2 - 0.3, 1, 3e8]]
    texts = ["(100, −0.5, 1.23)", "(0, 0.00031, 20)", "(0, 1, 3e+08)"]
    assert [vector(row, 3) for row in rows] == texts


@given(st.floats(-50, 50) | st.floats(-1e12, 1e12), st.integers(0, 4))
def test_a_number_reads_back_as_nearly_itself_and_is_0_only_if_it_is(value, digits):
    read = float(number(value, digits).replace("−", "-"))
    assert read == pytest.approx(value, abs=0.51 / 10**digits, rel=0.05)
    assert (read == 0) == (value == 0)


@given(st.floats(0, 1), st.integers(1, 4))
def test_a_probability_reads_as_0_or_1_only_if_it_is(p, digits):
    assert (probability(p, digits) in ("0", "1")) == (p in (0, 1))
    assert not re.fullmatch(r"[01]\.0*", probability(p, digits))


def test_a_probability_near_1_keeps_its_nines():
    assert vector([0.0024665, 0.0024665, 0.995067]) == "(0.0025, 0.0025, 0.995)"


@given(st.lists(st.floats(-40, 40), min_size=3, max_size=3), st.floats(140, 200))
def test_a_dot_product_can_be_redone_from_its_digits(w, height):
    text = dot(w, [1, round(height, 1), 80]).replace("−", "-")
    *terms, z = map(float, re.findall(r"-?[\d.]+(?:e-\d+)?", text))
    assert sum(a * b for a, b in zip(terms[:3], terms[3:])) == pytest.approx(z, abs=0.00501)
