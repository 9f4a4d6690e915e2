"""The autodiff engine against finite differences."""

import numpy as np
import pytest
from pytest import approx
from scipy.special import softmax
from sklearn.metrics import log_loss

from lecturekit.models.autodiff import Tensor, cross_entropy
from lecturekit.models.autodiff import softmax as softmax_of_tensor

SHAPES = [(), (3,), (1, 3), (3, 1), (3, 3), (2, 3, 3)]
STEPS = [
    lambda a, b: a + b,
    lambda a, b: a - 2 * b,
    lambda a, b: (a * b).tanh(),
    lambda a, b: a / (1 + b * b),
    lambda a, b: 3 / (2 + a.tanh()) - b.tanh().exp(),
    lambda a, b: (1 + a**2).log() + (0.3 - b).relu(),
    lambda a, b: ((a * np.ones((3, 3))) @ (np.eye(3) + b)).tanh(),
    lambda a, b: np.arange(3) @ (a * np.ones((3, 3))).T,
    lambda a, b: (a + np.zeros((3, 3))) @ (b.mean() * np.arange(3)),
    lambda a, b: (a * np.ones(3))[..., [0, 2, 0]],
    lambda a, b: (a * np.ones((2, 3, 3))).sum((0, 1)) + (b + np.ones(3)).mean(-1, keepdims=True),
    lambda a, b: softmax_of_tensor(a * np.arange(3) + b),
    lambda a, b: ((a * np.ones((2, 3, 3))) @ (b.mean() + np.tri(3))).tanh(),
]


def result_of(leaves, seed):
    rng, nodes = np.random.default_rng(seed), list(leaves)
    for _ in range(8):
        a, b = (nodes[i] for i in rng.integers(len(nodes), size=2))
        nodes.append(STEPS[rng.integers(len(STEPS))](a, b))
        if nodes[-1].data.shape == (2, 3):  # It would broadcast with nothing else.
            nodes[-1] = nodes[-1].sum(0)
    return sum((node * rng.normal(size=node.data.shape)).sum() for node in nodes)


@pytest.mark.parametrize("seed", range(60))
def test_a_random_graph_with_shared_nodes_and_repeated_indices(seed):
    leaves = [Tensor(np.random.default_rng([seed, i]).normal(size=s)) for i, s in enumerate(SHAPES)]
    result_of(leaves, seed).backward()
    for leaf in leaves:
        for index in np.ndindex(leaf.data.shape):
            ends = []
            for step in (1e-6, -2e-6, 1e-6):
                leaf.data[index] += step
                ends.append(result_of(leaves, seed).data)
            assert leaf.grad[index] == approx((ends[0] - ends[1]) / 2e-6, rel=1e-5, abs=1e-6)


def test_a_chain_of_ten_thousand_operations():
    result = x = Tensor(2.0)
    for _ in range(5000):
        result = result * 1.0001 + x
    result.backward()
    assert x.grad == approx(1.0001**5000 + (1.0001**5000 - 1) / 0.0001)


def test_a_second_pass_replaces_the_slopes_of_the_first():
    w = Tensor([0.0, 3])
    for _ in range(2):
        (w**2 + w**0 + w @ w).sum().backward()
        assert w.grad.tolist() == [0, 18]


def test_backward_needs_one_number():
    with pytest.raises(ValueError, match="sum"):
        Tensor([1, 2]).backward()


def test_cross_entropy_is_scikit_learns_and_takes_huge_scores():
    z, y = np.random.default_rng(0).normal(size=(5, 3)), np.array([0, 1, 2, 1, 0])
    assert cross_entropy(Tensor(z), y).data == approx(log_loss(y, softmax(z, axis=1)))
    huge = Tensor([[1000, -1000]])
    (loss := cross_entropy(huge, np.array([1]))).backward()
    assert (loss.data, huge.grad.tolist()) == (2000, [[1, -1]])


def test_softmax_is_scipys_and_takes_huge_scores():
    z = np.array([[[0.5, -1, 2], [1000, 999, -1e9]]])
    assert softmax_of_tensor(Tensor(z)).data == approx(softmax(z, axis=-1))


def test_an_array_that_changes_later_changes_no_slope():
    x, rows, w = np.array([1.0, 2]), np.array([0, 0]), Tensor([3.0, 4])
    loss = (w * x).sum() + 10 * w[rows].sum()
    x[:], rows[:] = (10, 20), 1
    loss.backward()
    assert w.grad.tolist() == [21, 2]


def test_two_tensors_of_one_array_share_nothing():
    start = np.zeros(2)
    a, b = Tensor(start), Tensor(start)
    a.data += 1
    assert b.data.tolist() == start.tolist() == [0, 0]


@pytest.mark.parametrize(
    "use",
    [np.eye(2).dot, lambda w: np.dot(w, np.eye(2)), lambda w: np.stack([w, w]), Tensor],
)
def test_numpy_cannot_take_a_tensor_for_a_number(use):
    with pytest.raises(TypeError, match="X @ w"):
        use(Tensor([1.0, 2]))


@pytest.mark.parametrize("y", [[0, 1], [False, True], [[0], [1]], [0.0, 1.0]])
def test_cross_entropy_reads_labels_in_any_form(y):
    assert cross_entropy(Tensor([[2, 0], [0, 2]]), y).data == approx(np.log(1 + np.exp(-2)))


@pytest.mark.parametrize("y", [[-1, 1], [0, 2], [0.5, 1], ["a", "b"], [0], [[1, 0], [0, 1]]])
def test_cross_entropy_refuses_what_names_no_class_for_each_row(y):
    with pytest.raises(ValueError, match="Give"):
        cross_entropy(Tensor([[2, 0], [0, 2]]), y)
