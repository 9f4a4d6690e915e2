"""Numbers as captions write them."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from lecturekit.views._words import vector, vectors

ROUND_NUMBERS = st.sampled_from([0.0, -0.0, 10, 100, -1000, 0.5, 0.25, 0.9996, 0.001, 0.0004, 1e7])


def test_vectors_on_paper():
    rows = np.array([[100, -0.5, 1.2304], [0, 0.00031, 20], [0.1 + 0.2 - 0.3, 1, 3e8]])
    assert vectors(rows) == ["(100, −0.5, 1.23)", "(0, 0.00031, 20)", "(0, 1, 3e+08)"]


@given(
    arrays(
        float,
        array_shapes(min_dims=2, max_dims=2),
        elements=ROUND_NUMBERS | st.floats(-50, 50) | st.floats(-1e12, 1e12),
    )
)
def test_many_vectors_at_once_read_as_they_do_one_by_one(rows):
    assert vectors(rows) == [vector(row, 3) for row in rows]
