"""Judge an operation of a student's own autodiff engine: its value, and its rules by nudges."""

from collections.abc import Callable
from copy import deepcopy
from functools import partial
from typing import Any

import numpy as np

from lecturekit.exercises._checker.comparing import same
from lecturekit.exercises._checker.feedback import shown
from lecturekit.models.autodiff import Node, Tensor, newest_first

_NUDGE = 1e-6


def operation_judge(ours: Callable[..., Node], names: str) -> Callable[..., str]:
    """Return a judge that compares with our step, whose parameters have these names."""

    def judge(result: Any, again: Callable[..., Any], *case: Any) -> str:
        if not isinstance(result, Node):
            return "Return a `Node`, so that the slopes can find their way back through it."
        expected = ours(*case).data
        if not same(result.data, expected):
            return f"The node's data should be {shown(expected)}, but it is {shown(result.data)}."
        weights = np.random.default_rng(0).normal(size=expected.shape)
        found = again(partial(slopes_passed_back, names.split(), weights))
        if isinstance(found, str):
            return f"The data is right, but passing slopes back raised {found}"
        case = deepcopy(case)
        for name, node in _nodes_in(dict(zip(names.split(), case))):
            wanted = nudged(lambda: np.sum(ours(*case).data * weights), node.data)
            if not np.allclose(found.get(name, 0), wanted, rtol=1e-4, atol=1e-6):
                fault = (
                    "A rule on the way is wrong, or"
                    if name in found
                    else "No rule leads back to it:"
                )
                return (
                    f"The data is right, but the slope along `{name}` is not what a nudge gives. "
                    f"{fault} a new `Node` that was made from `.data`, with no inputs, "
                    "has cut a path."
                )
        return ""

    return judge


def slopes_passed_back(
    names: list[str], weights: np.ndarray, function: Callable[..., Node], *case: Any
) -> dict[str, np.ndarray] | str:
    """A probe: return the slope of Σ weights · result along each input, or else what went wrong."""
    result = function(*case)
    try:
        (Tensor(result.data, [(result, lambda g: g)]) * weights).sum().backward()
    except Exception as error:
        if isinstance(error, ValueError) and _has_pairs_throughout(result):
            advice = "A rule gives slopes of the wrong shape. Transpose a stack of tables by `.mT`."
        else:
            advice = "`inputs` is a list of pairs (node, rule). Wrap a plain number in `Node(…)`."
        return f"{shown(error)}. {advice}"
    reached = {node: node.grad for node in newest_first(result)}
    inputs = _nodes_in(dict(zip(names, case)))
    return {name: reached[node] for name, node in inputs if node in reached}


def _has_pairs_throughout(result: Node) -> bool:
    try:
        newest_first(result)
    except ValueError:
        return False
    return True


def _nodes_in(arguments: dict[str, Any]) -> list[tuple[str, Node]]:
    nodes = [(name, one) for name, one in arguments.items() if isinstance(one, Node)]
    tables = ((name, one) for name, one in arguments.items() if isinstance(one, dict))
    return nodes + [(f'{name}["{key}"]', one) for name, own in tables for key, one in own.items()]


def nudged(measure: Callable[[], float], data: np.ndarray) -> np.ndarray:
    """Return the slope of a measure along each entry of an array that it reads."""
    slopes = np.zeros(data.shape)
    for index in np.ndindex(data.shape):
        middle = data[index]
        ends = []
        for step in (_NUDGE, -_NUDGE):
            data[index] = middle + step
            ends.append(measure())
        data[index] = middle
        slopes[index] = (ends[0] - ends[1]) / (2 * _NUDGE)
    return slopes
