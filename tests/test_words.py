"""Numbers as captions write them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lecturekit.views.kit import number, vector


def test_vectors_on_paper():
    rows = [[100, -0.5, 1.2304], [-0.0, 0.00031, 20], [0.1 + 0.2 - 0.3, 1, 3e8]]
    texts = ["(100, −0.5, 1.23)", "(0, 0.00031, 20)", "(0, 1, 3e+08)"]
    assert [vector(row, 3) for row in rows] == texts


@given(st.floats(-50, 50) | st.floats(-1e12, 1e12), st.integers(0, 4))
def test_a_number_reads_back_as_nearly_itself_and_is_0_only_if_it_is(value, digits):
    read = float(number(value, digits).replace("−", "-"))
    assert read == pytest.approx(value, abs=0.51 / 10**digits, rel=0.05)
    assert (read == 0) == (value == 0)
