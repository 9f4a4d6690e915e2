"""Automatic differentiation: arrays that remember how they were made, and pass slopes back."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from functools import cached_property
from itertools import count
from math import prod
from typing import Any, NoReturn

import numpy as np

# An operation's rule for one input: from the slope along its result to the slope along that input.
Rule = Callable[[np.ndarray], np.ndarray]
_clock = count()


class Node:
    """An array, `data`, that remembers its `inputs`: each is an earlier node, with its rule."""

    def __init__(self, data: Any, inputs: Sequence[tuple[Any, Rule]] = ()) -> None:
        self.data = np.asarray(data, dtype=float)
        if not inputs:  # The array is its owner's, who may change it before the backward pass.
            self.data = self.data.copy()
        self.inputs = inputs
        self.birth = next(_clock)  # A node is always younger than its inputs.

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.data.round(4).tolist()})"


class Tensor(Node):
    """A node with arithmetic. After `loss.backward()`, `grad` is the loss's slope along `data`.

    >>> w = Tensor([1.0, 2.0])
    >>> (w * w + 3 * w).sum().backward()
    >>> w.grad
    array([5., 7.])
    """

    __array_ufunc__ = None  # so that numpy leaves `array * tensor` to us

    @cached_property
    def grad(self) -> np.ndarray:
        """The slopes are 0 until a backward pass sets them."""
        return np.zeros(self.data.shape)

    def __array__(self, *_: Any, **__: Any) -> NoReturn:
        raise TypeError(
            "numpy's functions cannot pass slopes back. Write X @ w for X.dot(w), and w.exp() for "
            "np.exp(w). For the plain numbers, take w.data."
        )

    def backward(self) -> None:
        """Set `grad` in every tensor that this one number was made from."""
        if self.data.size != 1:
            raise ValueError("backward() starts from one number. Take .sum() or .mean() first.")
        nodes = newest_first(self)
        for node in nodes:
            node.grad = np.zeros(node.data.shape)
        self.grad += 1
        for node in nodes:
            for source, rule in node.inputs:  # Slopes add where a value is used twice.
                source.grad += unbroadcast(rule(node.grad), source.data.shape)

    def __add__(self, other: Any) -> "Tensor":
        a, b = self, as_tensor(other)
        return Tensor(a.data + b.data, [(a, lambda g: g), (b, lambda g: g)])

    def __mul__(self, other: Any) -> "Tensor":
        a, b = self, as_tensor(other)
        return Tensor(a.data * b.data, [(a, lambda g: g * b.data), (b, lambda g: g * a.data)])

    def __pow__(self, n: float) -> "Tensor":
        if n == 0:  # The rule below would divide by a base of 0.
            return self * 0 + 1
        return Tensor(self.data**n, [(self, lambda g: g * n * self.data ** (n - 1))])

    def __matmul__(self, other: Any) -> "Tensor":
        a, b = self, as_tensor(other)
        if b.data.ndim == 1:  # A vector is a table of one column on the right,
            return (a @ b[:, None])[..., 0]
        if a.data.ndim == 1:  # and of one row on the left.
            return (a[None] @ b)[..., 0, :]

        def along_b(g: np.ndarray) -> np.ndarray:
            if b.data.ndim == 2:  # One product also adds up the slopes from each table of a stack.
                return _as_one_table(a.data).T @ _as_one_table(g)
            return a.data.mT @ g

        return Tensor(a.data @ b.data, [(a, lambda g: g @ b.data.mT), (b, along_b)])

    def __getitem__(self, index: Any) -> "Tensor":
        index = deepcopy(index)  # An array of positions may change before the backward pass, too.

        def put_back(g: np.ndarray) -> np.ndarray:
            size, shape = self.data.size, self.data.shape
            picked = np.arange(size).reshape(shape)[index]
            # An entry that was picked twice gets both slopes.
            return np.bincount(picked.ravel(), weights=g.ravel(), minlength=size).reshape(shape)

        return Tensor(self.data[index], [(self, put_back)])

    def exp(self) -> "Tensor":
        result = np.exp(self.data)
        return Tensor(result, [(self, lambda g: g * result)])

    def log(self) -> "Tensor":
        return Tensor(np.log(self.data), [(self, lambda g: g / self.data)])

    def tanh(self) -> "Tensor":
        result = np.tanh(self.data)
        return Tensor(result, [(self, lambda g: g * (1 - result**2))])

    def relu(self) -> "Tensor":
        return Tensor(np.maximum(self.data, 0), [(self, lambda g: g * (self.data > 0))])

    def sum(self, axis: Any = None, keepdims: bool = False) -> "Tensor":
        kept = self.data.sum(axis, keepdims=True)
        result = kept if keepdims else kept.squeeze(axis)
        shape = self.data.shape
        return Tensor(result, [(self, lambda g: np.broadcast_to(g.reshape(kept.shape), shape))])

    def mean(self, axis: Any = None, keepdims: bool = False) -> "Tensor":
        total = self.sum(axis, keepdims)
        return total * (total.data.size / self.data.size)

    @property
    def T(self) -> "Tensor":
        """Rows and columns exchanged, in a table or in each table of a stack."""
        return Tensor(self.data.mT, [(self, lambda g: g.mT)]) if self.data.ndim > 1 else self

    # The other operations are made of those above, so they need no rules.

    def __neg__(self) -> "Tensor":
        return self * -1

    def __sub__(self, other: Any) -> "Tensor":
        return self + -as_tensor(other)

    def __truediv__(self, other: Any) -> "Tensor":
        return self * as_tensor(other) ** -1

    __radd__ = __add__
    __rmul__ = __mul__

    def __rsub__(self, other: Any) -> "Tensor":
        return as_tensor(other) - self

    def __rtruediv__(self, other: Any) -> "Tensor":
        return as_tensor(other) / self

    def __rmatmul__(self, other: Any) -> "Tensor":
        return as_tensor(other) @ self


def as_tensor(value: Any) -> Tensor:
    return value if isinstance(value, Tensor) else Tensor(value)


def newest_first(result: Node) -> list[Any]:
    """Return a node and all that it was made from. Each comes after everything that used it."""
    found = {result}
    waiting = [result]
    while waiting:
        for source, _ in waiting.pop().inputs:
            if source not in found:
                found.add(source)
                waiting.append(source)
    return sorted(found, key=lambda node: -node.birth)


def unbroadcast(slopes: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """Add up the slopes of all the copies that broadcasting made of an array of this shape."""
    while slopes.ndim > len(shape):
        slopes = slopes.sum(axis=0)
    for axis, size in enumerate(shape):
        if size == 1 and slopes.shape[axis] != 1:
            slopes = slopes.sum(axis, keepdims=True)
    return slopes


def softmax(z: Tensor) -> Tensor:
    """Return the probabilities for each row of scores."""
    p = np.exp(z.data - z.data.max(axis=-1, keepdims=True))
    p /= p.sum(axis=-1, keepdims=True)
    return Tensor(p, [(z, lambda g: p * (g - np.vecdot(g, p)[..., None]))])  # pᵢ (gᵢ − g · p)


def log_softmax(z: Tensor) -> Tensor:
    """Return the log probabilities for each row of scores."""
    z = z - z.data.max(axis=-1, keepdims=True)  # This changes no probability, and eᶻ stays small.
    return z - z.exp().sum(-1, keepdims=True).log()


def cross_entropy(z: Tensor, y: np.ndarray) -> Tensor:
    """Return the mean of −log P(true class), for rows of scores and their classes' numbers."""
    y = _class_numbers(y, z.data.shape)
    return -log_softmax(z)[np.arange(len(y)), y].mean()


def _as_one_table(stack: np.ndarray) -> np.ndarray:
    return stack.reshape(prod(stack.shape[:-1]), stack.shape[-1])


def _class_numbers(y: Any, shape: tuple[int, ...]) -> np.ndarray:
    """Return labels as positions in a row. As an index, [False, True] or −1 would pick others."""
    y = np.asarray(y)
    if len(shape) != 2 or y.shape not in [(shape[0],), (shape[0], 1)]:
        raise ValueError(
            f"The scores have the shape {shape}, and the labels {y.shape}. "
            "Give a row of scores and one label for each example."
        )
    if not set(y.ravel().tolist()) <= set(range(shape[1])):
        raise ValueError(f"Give each label as the number of its class, from 0 to {shape[1] - 1}.")
    return y.ravel().astype(int)
