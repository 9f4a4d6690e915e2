"""What `show_source` prints runs when it is pasted into a notebook."""

import ast
import builtins
import dis
import doctest
import inspect
import json
import re
from pathlib import Path

import numpy as np
import pytest

from lecturekit import datasets, show_source
from lecturekit.models import LogisticRegression, MultinomialNB
from lecturekit.models.logistic import logistic_gradient, logistic_loss
from lecturekit.models.network import ACTIVATIONS
from lecturekit.models.objective import Objective
from lecturekit.models.tree import gini
from lecturekit.project._columns import split_of

X, y = np.array([[1.0, 0], [2, 1], [1, 3], [0, 4]]), np.array([0, 0, 1, 1])
w, Y = np.array([0.5, -1]), np.eye(2)[y]
J = Objective(logistic_loss, logistic_gradient, l2=0.1)
LAYERS = [np.arange(6.0).reshape(2, 3) / 9] * 2

# A function that has an example in its docstring needs no entry.
ARGUMENTS = {
    "average_precision": lambda: (y, X[:, 1]),
    "backpropagate": lambda: (LAYERS, X, Y, ACTIVATIONS["tanh"]),
    "best_split": lambda: (X, Y, gini),
    "compare": lambda: ({"a": LogisticRegression()}, None, *datasets.blobs()),
    "cross_entropy": lambda: (X @ w, y),
    "descent_steps": lambda: (J, X, y, w, 0.1, 2, np.random.default_rng(0)),
    "fit": lambda: (MultinomialNB(), X, y),
    "gradient": lambda: (J, w, X, y),
    "hinge_gradient": lambda: (w, X, 2 * y - 1),
    "linear_weights": lambda: (MultinomialNB().fit(X, y),),
    "logistic_gradient": lambda: (w, X, y),
    "logistic_loss": lambda: (w, X, y),
    "one_vs_one": lambda: (LogisticRegression(), X, y, [0, 1]),
    "one_vs_rest": lambda: (LogisticRegression(), X, y, [0, 1]),
    "pair_gradients": lambda: (X, X, y),
    "paired_bootstrap": lambda: (y, y, 1 - y),
    "perceptron_steps": lambda: (X, 2 * y - 1, w, 1, lambda mistakes: mistakes),
    "precision_recall_curve": lambda: (y, X[:, 1]),
    "predict_joint_log_proba": lambda: (MultinomialNB().fit(X, y), X),
    "questions": lambda: (X, Y, gini),
    "score_without": lambda: (
        {0},
        split_of(LogisticRegression(), X, y, (np.array([0, 2]), np.array([1, 3])), None),
        lambda model, X, y: model.score(X, y),
    ),
    "skip_gram_steps": lambda: (np.ones((2, 2, 3)), [(y, y, y, 0.1)]),
    "softmax_gradient": lambda: (np.eye(2), X, Y),
    "softmax_loss": lambda: (np.eye(2), X, Y),
    "squared_gradient": lambda: (w, X, y),
    "squared_loss": lambda: (w, X, y),
    "tf_idf": lambda: (X, w),
}


def calls_in_lessons():
    """Yield each call of `show_source` on the package's code, after its lesson's imports."""
    for path in sorted(Path(__file__).parents[1].glob("notebooks/*.ipynb")):
        imports, own = [], set()
        for cell in json.loads(path.read_text(encoding="utf-8"))["cells"]:
            code = "".join(cell["source"]) if cell["cell_type"] == "code" else ""
            own.update(re.findall(r"^def (\w+)", code, re.MULTILINE))
            if "lecturekit" not in code and "show_source" not in code:
                continue
            lines = [line for line in code.splitlines() if not line.lstrip().startswith("%")]
            for node in ast.parse("\n".join(lines)).body:
                text = ast.unparse(node)
                if text.startswith("from lecturekit") and "lecturekit.views" not in text:
                    imports.append(text)
                elif text.startswith("show_source(") and not own >= {*re.findall(r"\w+", text)[1:]}:
                    yield pytest.param("\n".join(imports), text, id=f"{path.name[:3]}{text[11:]}")


def pasted(*functions):
    names = {"__name__": "pasted"}
    exec(show_source(*functions).data.removeprefix("````python").removesuffix("````"), names)
    return names


def globals_read(code):
    names = {step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL"}
    return names.union(*(globals_read(c) for c in code.co_consts if hasattr(c, "co_code")))


def outcome(result):
    return repr([next(result), next(result)] if hasattr(result, "__next__") else result)


@pytest.mark.parametrize(("imports", "call"), list(calls_in_lessons()))
def test_pasted_source_does_what_the_package_does(imports, call):
    lesson = {}
    exec(imports, lesson)
    functions = eval(call, lesson | {"show_source": lambda *functions: functions})
    names = pasted(*functions)
    for function in functions:
        copy = names[name := function.__name__]
        methods = vars(copy).values() if isinstance(copy, type) else [copy]
        for method in filter(inspect.isfunction, methods):
            assert globals_read(method.__code__) <= {*names, *vars(builtins)}
        if name in ARGUMENTS:
            assert outcome(copy(*ARGUMENTS[name]())) == outcome(function(*ARGUMENTS[name]()))
        at_hand = {"np": np} | lesson | names
        example = doctest.DocTestParser().get_doctest(copy.__doc__ or "", at_hand, name, None, 0)
        assert doctest.DocTestRunner().run(example).failed == 0


def test_imports_name_the_library_or_the_lessons_own_module():
    from lecturekit.models.multiclass import one_vs_rest

    assert show_source(one_vs_rest).data.split("\n\n\n")[0].splitlines()[1:] == [
        "from sklearn.base import clone",
        "from typing import Any",
        "from lecturekit.models.matrices import Array, Matrix",
    ]
