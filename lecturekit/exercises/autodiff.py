"""Exercises for lesson 22."""

from typing import Any

import numpy as np

from lecturekit.exercises import exercise, task


@exercise(
    cases=[(6.0, 2.0, 1.0), (3.0, 4.0, -2.0), (-1.0, 0.7, 0.3)],
    hints=[
        "Write a / b as a · b⁻¹. Its local slope along a is 1 / b, and along b it is −a / b².",
        "Multiply each local slope by `g`, and return the two as a pair.",
    ],
    slips={
        "A larger b makes the quotient smaller, so that slope has a minus sign.": ("-g", "g"),
        "Those are the local slopes. Multiply each by `g`.": lambda a, b, g: (1 / b, -a / b**2),
        "The slope of 1 / b is −1 / b², with a square.": ("b**2", "b"),
    },
)
def quotient_slopes(a: float, b: float, g: float) -> tuple[float, float]:
    return g / b, -g * a / b**2


_CHAIN = [("m", "w", 3.0), ("z", "m", 0.5)]
_TWICE = [("a", "w", 2.0), ("b", "w", -5.0), ("J", "a", 1.5), ("J", "b", 0.25)]
_DEEP = [("a", "x", 0.7), ("b", "a", 3.0), ("c", "a", -2.0), ("c", "b", 1 / 3), ("J", "c", 4.0)]


@exercise(
    cases=[(_CHAIN, "z"), (_TWICE, "J"), (_DEEP, "J")],
    hints=[
        "Start from `{last: 1}`, and go through the edges with `reversed(edges)`.",
        "For `result, source, local`, add `slopes[result] * local` to `slopes.get(source, 0)`.",
    ],
    slips={
        "A value that is used twice gets both slopes. Add to what it has.": (
            "slopes.get(source, 0) + ",
            "",
        ),
        "Multiply the local slope by the slope along the edge's result.": ("slopes[result] * ", ""),
    },
)
def pass_back(edges: list[tuple[str, str, float]], last: str) -> dict[str, float]:
    slopes = {last: 1.0}
    for result, source, local in reversed(edges):
        slopes[source] = slopes.get(source, 0) + slopes[result] * local
    return slopes


@exercise(
    cases=[
        (np.array([[1.0, 2]]), np.array([[3.0], [4]]), np.array([[2.0]])),
        (np.array([[1.0, 2], [0, -1]]), np.array([[3.0, 1], [4, 0]]), np.array([[1.0, 0], [2, 5]])),
        (np.arange(6).reshape(2, 3) / 7, np.arange(3).reshape(3, 1) - 0.5, np.array([[1.0], [-2]])),
    ],
    hints=[
        "Each slope has the shape of its own input. There is only one way to get it from `G` and "
        "the other input, with `@` and `.T`.",
        "The slope along `X` is `G @ W.T`. For `W`, the transposed `X` comes first.",
    ],
    slips={"Return the slope along `X` first.": lambda X, W, G: (X.T @ G, G @ W.T)},
)
def product_slopes(X: np.ndarray, W: np.ndarray, G: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return G @ W.T, X.T @ G


@task(
    hints=[
        "Make `w = Tensor([0.0, 0.0])`. The loss is `((X @ w - y) ** 2).mean()`, with a column "
        "of ones in `X`.",
        "In each round, compute the loss anew, call its `backward()`, and set "
        "`w.data = w.data - 0.1 * w.grad`.",
    ],
    slips={
        "Standardize the heights first.": (
            "(height - height.mean()) / height.std()",
            "height / 200",
        )
    },
    tolerance=0.02,
)
def fitted_line() -> Any:
    import numpy as np

    from lecturekit import datasets
    from lecturekit.models.autodiff import Tensor

    adults = datasets.load("height_weight")
    height, weight = adults["height_cm"].to_numpy(), adults["weight_kg"].to_numpy()
    rows = np.column_stack([np.ones(len(height)), (height - height.mean()) / height.std()])
    line = Tensor([0.0, 0.0])
    for _ in range(100):
        ((rows @ line - weight) ** 2).mean().backward()
        line.data = line.data - 0.1 * line.grad
    return line.data
