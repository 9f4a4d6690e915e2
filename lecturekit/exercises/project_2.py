"""The steps of project 2: logistic and softmax regression, trained by the student's own descent."""

# A slip calls the step that it belongs to, whose type mypy does not know yet at that point.
# mypy: disable-error-code="has-type, misc"

from collections.abc import Callable
from typing import Any

import numpy as np

from lecturekit.exercises._checker.comparing import same
from lecturekit.exercises._checker.plots import Plot, as_read
from lecturekit.exercises._checker.project import Named, Project

_project = Project()
ready = _project.ready
summary = _project.summary

_Array = np.ndarray
_Settings = dict[str, Any]
_X = np.array([[1.0, 1, 0], [1, 0, 1]])
_Y = np.array([1, 0])
_W = np.array([0.0, 2, 1])
_X5 = np.array([[1.0, 2, 0], [1, 0, 1], [1, 1, 1], [1, 0, 3], [1, 0.5, 0]])
_Y5 = np.array([1, 0, 0, 1, 1])
_W5 = np.array([0.3, -1, 0.5])
_CLASSES5 = np.array([2, 0, 1, 3, 0])
_ROWS = np.array([[0.0, 1, 0], [0, 0, 1], [0, 0, 0]])
_ROWS4 = np.array([[0.5, -1, 0], [0, 2, 1], [-1, 0, 0.3], [0.2, 0.1, -2]])
_ONCE = {"eta": 1, "size": 2, "epochs": 1}
_OFTEN = {"eta": 0.3, "size": 2, "epochs": 4}


def _sparse(X: _Array) -> Any:
    from scipy.sparse import csr_array

    return csr_array(X)


@_project.step(
    cases=[
        (np.array([0.0, 2, -2]),),
        (np.array([-40.0, 0.3, 40, 7]),),
        (1.5,),
        (np.array([1, 0]),),
    ],
    hints=["`np.exp` works on a whole array at once.", "The power is −z: `np.exp(-z)`."],
    slips={
        "The power is −z, not z.": lambda z: 1 / (1 + np.exp(z)),
        "Put parentheses around `1 + np.exp(-z)`.": lambda z: 1 + np.exp(-z),
    },
)
def sigmoid(z: Any) -> Any:
    return 1 / (1 + np.exp(-z))


@_project.step(
    cases=lambda: [(_W, _X, _Y), (_W5, _sparse(_X5), _Y5), (np.array([0.0, 2, 50]), _X, _Y)],
    hints=[
        "Get the scores with `X @ w`. Then find the probability of each example's true label.",
        "`np.where(y == 1, z, -z)` flips the score where the label is 0. Its sigmoid is the "
        "probability of the true label.",
    ],
    slips={
        "At z = 50, `1 - p` rounds to 0, and its log is −∞. Use σ(−z) in its place.": (
            "sigmoid(np.where(y == 1, z, -z))",
            "np.where(y == 1, sigmoid(z), 1 - sigmoid(z))",
        ),
        "That is the sum. Take the mean.": lambda w, X, y: mean_loss(w, X, y) * len(y),
        "Where y is 0, the true label's probability is σ(−z).": (
            lambda w, X, y: mean_loss(w, X, np.ones(len(y)))
        ),
        "Adding 1e-15 caps the loss at 34.5. Use σ(−z) where y is 0, and add nothing.": (
            "log(p_true)",
            "log(p_true + 1e-15)",
        ),
    },
)
def mean_loss(w: _Array, X: Any, y: _Array) -> float:
    z = X @ w
    p_true = sigmoid(np.where(y == 1, z, -z))
    return -np.log(p_true).mean()


@_project.step(
    cases=lambda: [(_W, _X, _Y), (_W5, _sparse(_X5), _Y5)],
    hints=[
        "First make the array of errors, p − y, with one for each example.",
        "`errors @ X` multiplies each row by its error, and adds up the rows.",
    ],
    slips={
        "That is the sum. Divide by the number of examples, `len(y)`.": (
            lambda w, X, y: gradient(w, X, y) * len(y)
        ),
        "Divide by the number of examples, not of weights.": (
            lambda w, X, y: gradient(w, X, y) * len(y) / len(w)
        ),
        "The error is p − y. Pass the scores through `sigmoid` first.": (
            lambda w, X, y: (X @ w - y) @ X / len(y)
        ),
    },
)
def gradient(w: _Array, X: Any, y: _Array) -> _Array:
    errors = sigmoid(X @ w) - y
    return errors @ X / len(y)


@_project.step(
    cases=[
        (Named("w[0]**2 + 3*w[1]", lambda w: w[0] ** 2 + 3 * w[1]), np.array([1.0, 5]), 0.1),
        (Named("w[0] * w[1] * w[2]**3", lambda w: w[0] * w[1] * w[2] ** 3), _W5, 1 / 3),
        (
            Named("w[0]**2 / 8 + w[1] / 4", lambda w: w[0] ** 2 / 8 + w[1] / 4),
            np.array([1, 5]),
            0.5,
        ),
    ],
    hints=[
        "Loop over the positions `j`. Each time, move only weight `j`, up and then down.",
        "Make `nudge = np.zeros(len(w))` and set `nudge[j] = h`. Then compare `f(w + nudge)` with "
        "`f(w - nudge)`, which leaves `w` as it was.",
    ],
    slips={
        "The two spots are 2h apart, so divide by `(2 * h)`.": (
            lambda f, w, h: 2 * numeric_gradient(f, w, h)
        ),
        "Put parentheses around `2 * h`.": lambda f, w, h: h * h * numeric_gradient(f, w, h),
        "Your two nudges cancel. `up = w` is only a second name for `w`; use `w.copy()`.": (
            lambda f, w, h: 0 * w
        ),
        "An array like a `w` of integers drops all decimals. Use `np.zeros(len(w))`.": (
            "np.array(slopes)",
            "np.array(slopes).astype(w.dtype)",
        ),
        "Nudge both ways, up and down. That is far more exact.": (
            lambda f, w, h: [(f(w + nudge) - f(w)) / h for nudge in h * np.eye(len(w))]
        ),
    },
)
def numeric_gradient(f: Callable[[_Array], float], w: _Array, h: float) -> _Array:
    slopes = []
    for j in range(len(w)):
        nudge = np.zeros(len(w))
        nudge[j] = h
        slopes.append((f(w + nudge) - f(w - nudge)) / (2 * h))
    return np.array(slopes)


@_project.step(
    cases=[(np.array([2, 4, 3, 0, 1]), 2), (np.array([5, 1, 0, 3, 2, 4]), 3), (np.arange(3), 8)],
    hints=[
        "The batches start at the places 0, size, 2·size, and so on.",
        "`range(0, len(order), size)` gives the starts. A slice may run past the end.",
    ],
    slips={
        "Keep the last batch, even if it is short.": (
            lambda order, size: [b for b in make_batches(order, size) if len(b) == size]
        ),
        "When `size` divides the rows evenly, your last batch is empty. Leave it out.": (
            lambda order, size: [order[i : i + size] for i in range(0, len(order) + 1, size)]
        ),
        "`size` is the length of a batch, not the number of batches.": np.array_split,
    },
)
def make_batches(order: _Array, size: int) -> list[_Array]:
    return [order[start : start + size] for start in range(0, len(order), size)]


def _slope(w: _Array, X: Any, y: _Array) -> _Array:
    if X.ndim != 2:
        raise TypeError("The arguments are swapped. The weights come first: `slope(w, X, y)`")
    return gradient(w, X, y)


_GRADIENT = Named("gradient", _slope)


@_project.step(
    cases=lambda: [
        (_GRADIENT, np.zeros(3), _X, _Y, _ONCE),
        (_GRADIENT, _W5, _sparse(_X5), _Y5, _OFTEN),
        (Named("a slope of 2w", lambda w, X, y: 2 * w), _W, _sparse(_X5), _Y5, _OFTEN),
    ],
    hints=[
        "There are two loops: over the epochs, and inside it over the batches of a new shuffle.",
        'The update is `w = w - settings["eta"] * slope(w, X[rows], y[rows])`. With `-=`, every '
        "entry of your list would be one and the same array.",
    ],
    slips={
        "Step against the slope: subtract it.": ("w - s", "w + s"),
        "Every epoch has the same order. Make `rng` once, and shuffle in each epoch.": (
            "rng.permutation",
            "np.random.default_rng(0).permutation",
        ),
        "Keep the weights once for each epoch, not for each batch.": (
            "        history.append",
            "            history.append",
        ),
        "The list must begin with the starting weights.": lambda *case: descend(*case)[1:],
        "Return the whole list, not only the last weights.": lambda *case: descend(*case)[-1],
        "Every entry is the same array, which `-=` changes in place. Write `w = w - …`.": (
            lambda *case: [descend(*case)[-1]] * (case[-1]["epochs"] + 1)
        ),
        "Call the argument `slope`, not `gradient`: later steps pass other slopes.": (
            lambda slope, *rest: descend(_GRADIENT, *rest)
        ),
    },
)
def descend(slope: Any, w: _Array, X: Any, y: _Array, settings: _Settings) -> list[_Array]:
    rng = np.random.default_rng(0)
    history = [w]
    for _ in range(settings["epochs"]):
        for rows in make_batches(rng.permutation(len(y)), settings["size"]):
            w = w - settings["eta"] * slope(w, X[rows], y[rows])
        history.append(w)
    return history


def _judge_plot(ax: Any, _again: Any, history: list[_Array], train: Any, validation: Any) -> str:
    plot = as_read(ax)
    if not isinstance(plot, Plot):
        return "Return the `ax` that you drew on."
    for name, examples in {"training": train, "validation": validation}.items():
        if name not in plot.lines:
            return f'There is no line with `label="{name}"`.'
        epochs, losses = plot.lines[name].T
        if not same(losses, [mean_loss(w, *examples) for w in history]):
            return f"The {name} line must show `mean_loss` on that set, for each w in `history`."
        if not same(epochs, range(len(history))):
            return "The epochs go along the x axis, and the starting weights are epoch 0."
    if not plot.labeled:
        return "The numbers are right. Now label both axes."
    return "" if plot.has_legend else "Add `ax.legend()`, to tell the lines apart."


@_project.step(
    cases=[([0 * _W, _W], (_X, _Y), (_X5, _Y5)), ([_W5, _W, -_W], (_X5, _Y5), (_X, _Y))],
    hints=[
        "For each of the two sets, make a list with the loss of every `w` in `history`.",
        'Unpack a pair with `X, y = train`. `ax.plot(losses, label="training")` counts from 0 '
        "along the x axis by itself.",
    ],
    judge=_judge_plot,
    exact=False,
)
def plot_losses(history: list[_Array], train: Any, validation: Any) -> Any:
    import matplotlib.pyplot as plt

    fig, ax = plt.subplots()
    for name, (X, y) in {"training": train, "validation": validation}.items():
        ax.plot([mean_loss(w, X, y) for w in history], label=name)
    ax.set(xlabel="epoch", ylabel="mean loss")
    ax.legend()
    return ax


@_project.step(
    cases=[
        (np.array([5.0, 2, -1]), 3, 10),
        (_W5, 0.5, 7),
        (_ROWS4, 2, 3),
        (np.array([1, 2, 3]), 1, 5),
    ],
    hints=[
        "Make a copy of `w` with the bias set to 0. Both results are then one line each.",
        "`v = w.copy()`, then `v[..., 0] = 0`. The value is `lam / m * np.sum(v**2)`.",
    ],
    slips={
        "Leave the bias out, from both the value and the slope.": (
            lambda w, lam, m: (lam / m * np.sum(w**2), 2 * lam / m * w)
        ),
        "Divide both by `m`, since our loss is a mean.": lambda w, lam, m: penalty(w, lam, 1),
        "The slope of w² is 2w.": lambda *case: (penalty(*case)[0], penalty(*case)[1] / 2),
        "Python's `sum` adds only the rows of a table. `np.sum` adds all its cells.": (
            lambda w, lam, m: (sum(w * penalty(w, lam, m)[1]) / 2, penalty(w, lam, m)[1])
        ),
        "With a row for each class, the biases are the first column: `[..., 0]`, not `[0]`.": (
            lambda w, lam, m: (penalty(w.T, lam, m)[0], penalty(w.T, lam, m)[1].T)
        ),
    },
)
def penalty(w: _Array, lam: float, m: int) -> tuple[float, _Array]:
    v = w.copy()
    v[..., 0] = 0
    return lam / m * np.sum(v**2), 2 * lam / m * v


@_project.step(
    cases=lambda: [
        (_GRADIENT, np.zeros(3), _X, _Y, 1, _ONCE | {"epochs": 2}),
        (_GRADIENT, _W5, _sparse(_X5), _Y5, 0.4, _OFTEN),
        (Named("a slope of 2w", lambda w, X, y: 2 * w), _ROWS, _sparse(_X5), _Y5, 2, _OFTEN),
    ],
    hints=[
        "Inside `fit`, define a function of `(w, X_batch, y_batch)`. It can use `slope`, `lam` "
        "and the `y` of `fit`. Pass it to `descend`.",
        "That function returns `slope(w, X_batch, y_batch) + penalty(w, lam, len(y))[1]`.",
    ],
    slips={
        "`m` is the number of all the training examples, not of those in the batch.": (
            "lam, m)",
            "lam, len(y_batch))",
        ),
        "Every step uses all the rows. Pass the batch to `slope`, not the `X` and `y` of `fit`.": (
            lambda slope, w, X, y, *rest: fit(lambda v, *_: slope(v, X, y), w, X, y, *rest)
        ),
        "The penalty has no effect. Add its slope to that of the loss.": (
            lambda slope, w, X, y, lam, settings: descend(slope, w, X, y, settings)[-1]
        ),
    },
)
def fit(slope: Any, w: _Array, X: Any, y: _Array, lam: float, settings: _Settings) -> _Array:
    m = len(y)

    def with_penalty(v: np.ndarray, X_batch: np.ndarray, y_batch: np.ndarray) -> np.ndarray:
        return slope(v, X_batch, y_batch) + penalty(v, lam, m)[1]

    return descend(with_penalty, w, X, y, settings)[-1]


@_project.step(
    cases=lambda: [
        ([0, 1], (_X, _Y), (_X, 1 - _Y), _ONCE | {"epochs": 2}),
        ([3, 0.1, 0.7], (_sparse(_X5), _Y5), (_sparse(_X5[:3]), np.array([1, 0, 1])), _OFTEN),
        ([2, 0, 1], (_sparse(_X5), _Y5), (_sparse(_X5[2:]), _Y5[2:]), _OFTEN),
    ],
    hints=[
        "For each λ: `fit` on the training pair, then `mean_loss` on the validation pair.",
        "Start from `np.zeros(X.shape[1])`. The best is `lambdas[np.argmin(losses)]`.",
    ],
    slips={
        "Those are the losses on the training set. Measure on `validation`.": (
            lambda lambdas, train, _, settings: choose_lambda(lambdas, train, train, settings)
        ),
        "You train on the validation set. Only measure on it.": (
            lambda lambdas, _, held, settings: choose_lambda(lambdas, held, held, settings)
        ),
        "Return the best λ itself, not its position.": (
            lambda *case: (np.argmin(choose_lambda(*case)[1]), choose_lambda(*case)[1])
        ),
        "The arguments are swapped. The loss takes the weights first: `mean_loss(w, X, y)`.": (
            "(w, *validation)",
            "(*validation, w)",
        ),
    },
)
def choose_lambda(lambdas: list[float], train: Any, validation: Any, settings: _Settings) -> Any:
    X, y = train
    losses = []
    for lam in lambdas:
        w = fit(gradient, np.zeros(X.shape[1]), X, y, lam, settings)
        losses.append(mean_loss(w, *validation))
    return lambdas[np.argmin(losses)], losses


@_project.step(
    cases=[
        (np.array([9.0, -2, 3, 0.5, -1]), ["bad", "great", "okay", "slow"], 2),
        (np.array([-7.0, 1, -4, 0, 2, -3, 5, -1]), list("abcdefg"), 3),
        (np.array([0.0, 1, -1, 2]), list("abc"), 1),
    ],
    hints=[
        "Drop the bias, so that weights and words line up. Then sort the words by their weights.",
        "`np.argsort(w[1:])` lists the positions from the lowest weight to the highest, and "
        "`[::-1]` turns a list around.",
    ],
    slips={
        "`w[0]` is the bias, so word `j` has the weight `w[j + 1]`.": (
            lambda w, words, count: strongest_words(np.r_[0, w[:-1]], words, count)
        ),
        "The negative words come first.": lambda *case: strongest_words(*case)[::-1],
        "Each list starts with its strongest word, so turn the positive one around.": (
            lambda *case: (strongest_words(*case)[0], strongest_words(*case)[1][::-1])
        ),
    },
)
def strongest_words(w: _Array, words: list[str], count: int) -> tuple[list[str], list[str]]:
    ranked = [words[j] for j in np.argsort(w[1:])]
    return ranked[:count], ranked[::-1][:count]


def _shares(E: _Array, axis: int | None = 1) -> _Array:
    return E / E.sum(axis=axis, keepdims=True)


@_project.step(
    cases=[
        (np.array([[1.0, 0, 0], [0, 0, 0]]),),
        (_ROWS4,),
        (np.array([[2, 1, 0], [0, 3, 0]]),),
        (np.array([[1000.0, 999, -900, 0, 1], [-1000, -1001, -1002, -999, -1000]]),),
    ],
    hints=[
        "Subtract each row's largest score, take `np.exp`, and divide by each row's sum.",
        "`Z.max(axis=1, keepdims=True)` is a column, which can be subtracted from `Z`.",
    ],
    slips={
        "`np.exp` overflowed. First subtract each row's largest score.": (
            lambda Z: _shares(np.exp(Z))
        ),
        "Subtract each row's own largest score, with `axis=1`.": (
            lambda Z: _shares(np.exp(Z - Z.max()))
        ),
        "Each row must sum to 1. Use `axis=1`.": lambda Z: _shares(np.exp(Z), None),
    },
)
def softmax(Z: _Array) -> _Array:
    E = np.exp(Z - Z.max(axis=1, keepdims=True))
    return E / E.sum(axis=1, keepdims=True)


@_project.step(
    cases=lambda: [(_ROWS, _X, np.array([0, 2])), (_ROWS4, _sparse(_X5), _CLASSES5)],
    hints=[
        "`softmax(X @ W.T)` has a row of probabilities for each example. Pick one from each row.",
        "`P[np.arange(len(y)), y]` takes column `y[i]` from each row `i`.",
    ],
    slips={
        "That is the sum. Take the mean.": lambda W, X, y: softmax_loss(W, X, y) * len(y),
        "`P[:, y]` takes whole columns. Take one cell from each row.": (
            lambda W, X, y: -np.log(softmax(X @ W.T)[:, y]).mean()
        ),
    },
)
def softmax_loss(W: _Array, X: Any, y: _Array) -> float:
    P = softmax(X @ W.T)
    return -np.log(P[np.arange(len(y)), y]).mean()


@_project.step(
    cases=lambda: [
        (_ROWS, _X, np.array([0, 2])),
        (_ROWS4, _sparse(_X5), _CLASSES5),
        (_ROWS4, _sparse(_X5[:2]), np.array([1, 1])),
    ],
    hints=[
        "The errors are the probabilities, with 1 taken off at each example's true class.",
        "`errors[np.arange(len(y)), y] -= 1`. Then `errors.T @ X` has a row for each class.",
    ],
    slips={
        "That is the sum. Divide by `len(y)`.": lambda W, X, y: softmax_gradient(W, X, y) * len(y),
        "Your `gradient` takes p from the sigmoid. Here it comes from `softmax(X @ W.T)`.": (
            lambda W, X, y: [gradient(w, X, y == c) for c, w in enumerate(W)]
        ),
        "The result needs the shape of `W`, with a row for each class.": (
            lambda W, X, y: softmax_gradient(W, X, y).T
        ),
    },
)
def softmax_gradient(W: _Array, X: Any, y: _Array) -> _Array:
    errors = softmax(X @ W.T)
    errors[np.arange(len(y)), y] -= 1
    return errors.T @ X / len(y)
