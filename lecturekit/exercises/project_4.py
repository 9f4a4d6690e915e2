"""The steps of project 4: an autodiff engine, and a transformer that is trained on it."""

# mypy: disable-error-code="has-type, misc"

from functools import partial
from typing import Any

import numpy as np

from lecturekit.exercises._checker.comparing import same
from lecturekit.exercises._checker.feedback import shown
from lecturekit.exercises._checker.nodes import operation_judge, slopes_passed_back
from lecturekit.exercises._checker.project import Named, Project
from lecturekit.models.autodiff import Node, newest_first

_project = Project()
ready = _project.ready
summary = _project.summary

_Array = np.ndarray
_Weights = dict[str, Node]
_rng = np.random.default_rng(0)


def _random(*shape: int) -> Node:
    return Node(_rng.normal(size=shape).round(2))


def _operation(cases: list[tuple], *hints: str) -> Any:
    """Make a step whose result is a node. Its rules are judged by nudging the inputs."""

    def add_step(solution: Any) -> Any:
        names = " ".join(solution.__code__.co_varnames[: solution.__code__.co_argcount])
        judge = operation_judge(solution, names)
        return _project.step(cases, hints, judge=judge, exact=False)(solution)

    return add_step


_TWO = [(Node([1, 2]), Node([3, 5])), (_random(2, 3), _random(3)), (_random(2, 1), _random(2, 3))]


@_operation(
    _TWO,
    "The data is `a.data + b.data`. Each input's local slope is 1, so its rule returns `g`.",
    "`Node(…, [(a, lambda g: g), (b, …)])`.",
)
def add(a: Node, b: Node) -> Node:
    return Node(a.data + b.data, [(a, lambda g: g), (b, lambda g: g)])


@_operation(
    _TWO,
    "The local slope along one factor is the other factor.",
    "The rule for `a` is `lambda g: g * b.data`.",
)
def multiply(a: Node, b: Node) -> Node:
    return Node(a.data * b.data, [(a, lambda g: g * b.data), (b, lambda g: g * a.data)])


@_operation(
    [
        (Node([[1, 2]]), Node([[3], [4]])),
        (_random(2, 2), _random(2, 2)),
        (_random(2, 3, 2), _random(2, 4)),
    ],
    "Each rule is a matrix product of `g` and the other input, transposed with `.mT`.",
    "For `a` it is `g @ b.data.mT`. For `b`, the transposed `a.data` comes first.",
)
def matmul(a: Node, b: Node) -> Node:
    return Node(a.data @ b.data, [(a, lambda g: g @ b.data.mT), (b, lambda g: a.data.mT @ g)])


@_project.step(
    cases=[
        (np.array([[1.0, 2, 3], [10, 20, 30]]), (3,)),
        (np.array([[1.0, 2, 3], [10, 20, 30]]), (2, 1)),
        (np.array([[1.0, 2], [3, 4]]), (2, 2)),
        (_random(2, 3, 2, 4).data, (1, 4)),
        (np.array([1.234, 2]), ()),
    ],
    hints=[
        "While `g` has more axes than the shape, sum over its first axis.",
        "Then, for each axis on which the shape is 1, use `g.sum(axis=axis, keepdims=True)`.",
    ],
    slips={
        "An axis of length 1 stays: use `keepdims=True`.": (", keepdims=True", ""),
        "There may be several extra axes. Use `while`, not `if`.": ("while", "if"),
    },
)
def unbroadcast(g: _Array, shape: tuple[int, ...]) -> _Array:
    while g.ndim > len(shape):
        g = g.sum(axis=0)
    for axis, size in enumerate(shape):
        if size == 1:
            g = g.sum(axis=axis, keepdims=True)
    return g


def _graphs() -> list[tuple[Node]]:
    w = Node(3)
    x = Node(2.345)
    row = Node([[1, -2]])
    square = multiply(w, w)
    scaled = multiply(row, w)
    shared = add(multiply(square, x), add(square, multiply(add(square, w), w)))
    chain = x
    for _ in range(3):
        chain = multiply(add(chain, w), x)
    return [(multiply(w, x),), (square,), (shared,), (matmul(scaled, Node([[4], [1]])),), (chain,)]


def _judge_slopes(slopes: Any, _again: Any, result: Node) -> str:
    if not (isinstance(slopes, dict) and all(isinstance(node, Node) for node in slopes)):
        return "Return a dictionary from each node to its slopes."
    # The function was given a copy of the graph, whose nodes have the same times of birth.
    found = {node.birth: g for node, g in slopes.items()}
    wanted = backward(result)
    for node in newest_first(result):
        if node.birth not in found:
            return f"{node} is missing. Give the slopes of every node, the result included."
        if not same(found[node.birth], wanted[node]):
            return (
                f"The slope along {node} should be {shown(wanted[node])}, but you have "
                f"{shown(found[node.birth])}. Go from the youngest node to the oldest, unbroadcast "
                "what each rule gives, and add where a node is used twice."
            )
    return ""


@_project.step(
    cases=_graphs,
    hints=[
        "First collect every node: keep a list of those that are waiting, and add the inputs of "
        "each that you take from it. Then sort them with `key=lambda node: -node.birth`.",
        "Start every slope at `np.zeros(node.data.shape)`, and the result's at ones. For each "
        "node, and each `source, rule` in its inputs, add `unbroadcast(rule(slopes[node]), …)` "
        "to the source's slopes.",
    ],
    judge=_judge_slopes,
    exact=False,
)
def backward(result: Node) -> dict[Node, _Array]:
    slopes = {result: np.ones(result.data.shape)}
    waiting = [result]
    while waiting:
        for source, _ in waiting.pop().inputs:
            if source not in slopes:
                slopes[source] = np.zeros(source.data.shape)
                waiting.append(source)
    for node in sorted(slopes, key=lambda node: -node.birth):
        for source, rule in node.inputs:
            slopes[source] += unbroadcast(rule(slopes[node]), source.data.shape)
    return slopes


@_project.step(
    cases=[
        (Named("the sum of the squares", lambda x: np.sum(x**2)), np.array([1.0, 3]), 0.1),
        (Named("the sum of the cubes", lambda x: np.sum(x**3)), _random(2, 3).data / 7, 0.3),
    ],
    hints=[
        "`np.ndindex(x.shape)` goes through the index of every entry.",
        "For each index, make `step = np.zeros(x.shape)`, and set `step[index] = h`. The slope is "
        "`(f(x + step) - f(x - step)) / (2 * h)`.",
    ],
    slips={
        "The two points are 2 h apart.": ("(2 * h)", "h"),
        "Nudge in both directions.": ("f(x - step)) / (2 * h)", "f(x)) / h"),
    },
)
def nudged_slopes(f: Any, x: _Array, h: float) -> _Array:
    slopes = np.zeros(x.shape)
    for index in np.ndindex(x.shape):
        step = np.zeros(x.shape)
        step[index] = h
        slopes[index] = (f(x + step) - f(x - step)) / (2 * h)
    return slopes


@_operation(
    [
        (Node([[1, 2], [3, 4], [5, 6]]), np.array([[2, 0]])),
        (_random(4, 2), np.array([[1, 1, 3], [0, 1, 3]])),
    ],
    "The data is `table.data[tokens]`. Write the rule as a function inside `embed`.",
    "The rule makes zeros of the table's shape, calls `np.add.at(zeros, tokens, g)`, and returns "
    "them. `zeros[tokens] += g` would count a repeated word only once.",
)
def embed(table: Node, tokens: _Array) -> Node:
    def rule(g: np.ndarray) -> np.ndarray:
        slopes = np.zeros(table.data.shape)
        np.add.at(slopes, tokens, g)
        return slopes

    return Node(table.data[tokens], [(table, rule)])


@_operation(
    [(Node([-1, 0.5, 2]),), (_random(2, 3),), (Node([-0.5]),)],
    "The data is `np.maximum(a.data, 0)`.",
    "The local slope is 1 where the input is above 0, and 0 elsewhere: `g * (a.data > 0)`.",
)
def relu(a: Node) -> Node:
    return Node(np.maximum(a.data, 0), [(a, lambda g: g * (a.data > 0))])


@_operation(
    [(Node([[1, 2], [3, 4]]),), (_random(2, 3, 4),)],
    "Every entry only moves, so its slope moves back the same way.",
    "Use `.mT` on the data, and on `g`.",
)
def transpose(a: Node) -> Node:
    return Node(a.data.mT, [(a, lambda g: g.mT)])


@_operation(
    [(Node([[[1, 2], [3, 6]]]),), (_random(2, 3, 4),)],
    "The data is the mean over axis 1. Each word gets `g`, divided by the number of words.",
    "`g[:, None, :] * np.ones(X.data.shape)` repeats `g` for every word.",
)
def mean_of_words(X: Node) -> Node:
    shares = np.ones(X.data.shape) / X.data.shape[1]
    return Node(X.data.mean(axis=1), [(X, lambda g: g[:, None, :] * shares)])


@_operation(
    [(Node([[1, 0, 0]]),), (_random(2, 3, 4),), (Node([[1000, 999, -2000], [-3, 0, 1]]),)],
    "Subtract each row's largest score, take `np.exp`, and divide by the row's sum. Use `axis=-1` "
    "and `keepdims=True`.",
    "The rule is `p * (g - (g * p).sum(axis=-1, keepdims=True))`.",
)
def softmax(z: Node) -> Node:
    powers = np.exp(z.data - z.data.max(axis=-1, keepdims=True))
    p = powers / powers.sum(axis=-1, keepdims=True)
    return Node(p, [(z, lambda g: p * (g - (g * p).sum(axis=-1, keepdims=True)))])


@_operation(
    [(Node([[1, 0, 0]]), np.array([0])), (_random(4, 3), np.array([2, 0, 1, 1]))],
    "`p = softmax(z).data` has the probabilities, and `np.eye(p.shape[1])[y]` the one-hot labels.",
    "The data is `-np.log(p[np.arange(len(y)), y]).mean()`. The rule is `g` times the errors, "
    "divided by `len(y)`.",
)
def cross_entropy(z: Node, y: _Array) -> Node:
    p = softmax(z).data
    errors = p - np.eye(p.shape[1])[y]
    return Node(-np.log(p[np.arange(len(y)), y]).mean(), [(z, lambda g: g * errors / len(y))])


_SHAPES = {"words": (5, 2), "positions": (3, 2), "query": (2, 2), "key": (2, 2), "value": (2, 2)}
_SHAPES |= {"hidden": (2, 4), "back": (4, 2), "output": (2, 3)}
_W = {name: _random(*shape) for name, shape in _SHAPES.items()}
_WIDE = {name: _random(3, 3) for name in ("query", "key")}
_TOKENS = np.array([[1, 4, 0], [2, 2, 3], [3, 1, 1], [0, 4, 2], [4, 0, 1]])
_Y = np.array([2, 0, 1, 1, 0])


def _only(*names: str) -> _Weights:
    return {name: _W[name] for name in names}


@_operation(
    [(_random(1, 3, 2), _only("query", "key")), (_random(2, 4, 3), _WIDE)],
    'The queries are `matmul(X, w["query"])`, and the keys likewise. Transpose the keys.',
    "To divide by √d, `multiply` by `Node(1 / np.sqrt(X.data.shape[-1]))`. End with `softmax`.",
)
def attention_weights(X: Node, w: _Weights) -> Node:
    Q, K = matmul(X, w["query"]), matmul(X, w["key"])
    return softmax(multiply(matmul(Q, transpose(K)), Node(1 / np.sqrt(X.data.shape[-1]))))


@_operation(
    [
        (_random(*s), _only("query", "key", "value", "hidden", "back"))
        for s in [(1, 2, 2), (2, 3, 2)]
    ],
    'What the words take is `matmul(attention_weights(X, w), matmul(X, w["value"]))`. Add it to X.',
    'The second part starts from that sum: `matmul(relu(matmul(X, w["hidden"])), w["back"])`.',
)
def block(X: Node, w: _Weights) -> Node:
    X = add(X, matmul(attention_weights(X, w), matmul(X, w["value"])))
    return add(X, matmul(relu(matmul(X, w["hidden"])), w["back"]))


@_operation(
    [(_TOKENS[:1], _W), (_TOKENS[1:3], _W)],
    'Begin with `add(embed(w["words"], tokens), w["positions"])`.',
    'Then come `block`, `mean_of_words`, and a `matmul` with `w["output"]`.',
)
def class_scores(tokens: _Array, w: _Weights) -> Node:
    X = add(embed(w["words"], tokens), w["positions"])
    return matmul(mean_of_words(block(X, w)), w["output"])


@_project.step(
    cases=[
        (np.array([4.0, -0.01]), np.zeros(2), np.zeros(2), 1),
        (np.array([0.5, -2, 0]), np.array([0.3, 0.1, 0]), np.array([0.02, 0.004, 0]), 3),
    ],
    hints=[
        "Update both running means first. Return them as they are, without the correction.",
        "The direction is `(mean / (1 - 0.9**t)) / (np.sqrt(square / (1 - 0.999**t)) + 1e-8)`.",
    ],
    slips={
        "The mean started at 0, so divide it by `1 - 0.9**t`.": ("mean / (1 - 0.9**t)", "mean"),
        "Divide by the square root of the mean square.": ("np.sqrt", ""),
    },
)
def adam(g: _Array, mean: _Array, square: _Array, t: int) -> tuple[_Array, _Array, _Array]:
    mean = 0.9 * mean + 0.1 * g
    square = 0.999 * square + 0.001 * g**2
    return mean / (1 - 0.9**t) / (np.sqrt(square / (1 - 0.999**t)) + 1e-8), mean, square


_START = {name: node.data for name, node in _W.items()}


def _judge_history(history: Any, _again: Any, *case: Any) -> str:
    """Name the first weight that differs, unless a slip or the wrong form explains it better."""
    wanted = train(*case)
    if not (isinstance(history, list) and len(history) == len(wanted)):
        return ""
    with np.errstate(all="ignore"):
        if any(same(history, slip(*case)) for slip in train.slips.values()):
            return ""
    for t, (theirs, ours) in enumerate(zip(history, wanted)):
        for name in (
            n for n in ours if isinstance(theirs, dict) and not same(theirs.get(n), ours[n])
        ):
            return (
                f'In entry {t} of your list, "{name}" should be {shown(ours[name])}, but it is '
                f"{shown(theirs.get(name))}."
            )
    return ""


@_project.step(
    cases=[
        (_START, [(_TOKENS[:2], _Y[:2])], 0.1),
        (_START, [(_TOKENS[:3], _Y[:3]), (_TOKENS[3:], _Y[3:]), (_TOKENS, _Y)], 0.03),
    ],
    hints=[
        "Keep a dictionary each for the weights, their means and their squares. For every batch, "
        "wrap each weight in a new `Node`, compute the loss, and call `backward`.",
        "`enumerate(batches, start=1)` gives `t`. For each name, pass `slopes[w[name]]` to `adam`, "
        "and put `w[name].data - eta * direction` into a new dictionary of weights.",
    ],
    slips={
        "Step against Adam's direction: subtract it.": ("- eta", "+ eta"),
        "Count `t` from 1. At 0, Adam's correction divides by zero.": ("start=1", "start=0"),
        "The list must begin with `start`.": ("return history", "return history[1:]"),
        "Return the whole list, not only the last weights.": (
            "return history",
            "return history[-1]",
        ),
        "Keep each weight's mean and square from one batch to the next.": (
            "slopes[node], means[name], squares[name]",
            "slopes[node], 0, 0",
        ),
    },
    judge=_judge_history,
)
def train(start: dict[str, _Array], batches: list[tuple], eta: float) -> list[dict[str, _Array]]:
    history = [start]
    means = dict.fromkeys(start, 0)
    squares = dict.fromkeys(start, 0)
    for t, (tokens, y) in enumerate(batches, start=1):
        w = {name: Node(data) for name, data in history[-1].items()}
        weights = {}
        slopes = backward(cross_entropy(class_scores(tokens, w), y))
        for name, node in w.items():
            direction, means[name], squares[name] = adam(
                slopes[node], means[name], squares[name], t
            )
            weights[name] = node.data - eta * direction
        history.append(weights)
    return history


def _judge_centering(result: Any, again: Any, a: Node) -> str:
    fault = operation_judge(mended.reference, "a")(result, again, a)
    if fault and isinstance(result, Node) and same(result.data, mended(a).data):
        ones = np.ones(a.data.shape)
        if same(again(partial(slopes_passed_back, ["a"], ones)), {"a": ones}):
            return "The bug is still there: the rule treats the mean as a constant."
    return fault


@_project.step(
    cases=[(Node([[6, 2, 1]]),), (_random(2, 3, 4),)],
    hints=[
        "Each entry reaches the loss directly, with its own slope in `g`, and through the mean, "
        "which is subtracted from every entry of its vector.",
        "The second path gives minus the sum of the vector's slopes, divided by their number. So "
        "the rule centers `g`, just as the operation centers the data.",
    ],
    judge=_judge_centering,
    exact=False,
)
def mended(a: Node) -> Node:
    mean = a.data.mean(axis=-1, keepdims=True)
    return Node(a.data - mean, [(a, lambda g: g - g.mean(axis=-1, keepdims=True))])
