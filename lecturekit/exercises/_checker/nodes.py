"""Judge an operation of a student's own autodiff engine: its value, and its rules by nudges."""

from collections.abc import Callable
from copy import deepcopy
from typing import Any

import numpy as np

from lecturekit.exercises._checker.comparing import same
from lecturekit.exercises._checker.feedback import shown
from lecturekit.models.autodiff import Node, Tensor, newest_first

_NUDGE = 1e-6


def operation_judge(ours: Callable[..., Node], names: str) -> Callable[..., str]:
    """Return a judge that compares with our step, whose parameters have these names."""

    def judge(result: Any, _again: Any, *case: Any) -> str:
        if not isinstance(result, Node):
            return "Return a `Node`, so that the slopes can find their way back through it."
        expected = ours(*case).data
        if not same(result.data, expected):
            return f"The node's data should be {shown(expected)}, but it is {shown(result.data)}."
        weights = np.random.default_rng(0).normal(size=expected.shape)
        try:
            (Tensor(result.data, [(result, lambda g: g)]) * weights).sum().backward()
        except Exception as error:
            advice = (
                "A rule gives slopes of the wrong shape. Transpose a stack of tables by `.mT`."
                if isinstance(error, ValueError) and "unpack" not in str(error)
                else "`inputs` is a list of pairs (node, rule). Wrap a plain number in `Node(…)`."
            )
            return f"The data is right, but passing slopes back raised {shown(error)}. {advice}"
        # The function was given copies of the nodes, which have the same times of birth.
        found = {node.birth: node.grad for node in newest_first(result)}
        case = deepcopy(case)
        for name, node in _nodes_in(dict(zip(names.split(), case))):
            wanted = nudged(lambda: np.sum(ours(*case).data * weights), node.data)
            if not np.allclose(found.get(node.birth, 0), wanted, rtol=1e-4, atol=1e-6):
                return (
                    f"The data is right, but the slope along `{name}` is not what a nudge gives. "
                    + (
                        "A rule on the way is wrong, or"
                        if node.birth in found
                        else "No rule leads back to it:"
                    )
                    + " a new `Node` that was made from `.data`, with no inputs, has cut a path."
                )
        return ""

    return judge


def _nodes_in(arguments: dict[str, Any]) -> list[tuple[str, Node]]:
    nodes = [(name, one) for name, one in arguments.items() if isinstance(one, Node)]
    tables = ((name, one) for name, one in arguments.items() if isinstance(one, dict))
    return nodes + [(f'{name}["{key}"]', one) for name, own in tables for key, one in own.items()]


def nudged(measure: Callable[[], float], data: np.ndarray) -> np.ndarray:
    """Return the slope of a measure along each entry of an array that it reads."""
    slopes = np.zeros(data.shape)
    for index in np.ndindex(data.shape):
        middle, ends = data[index], []
        for step in (_NUDGE, -_NUDGE):
            data[index] = middle + step
            ends.append(measure())
        data[index], slopes[index] = middle, (ends[0] - ends[1]) / (2 * _NUDGE)
    return slopes
