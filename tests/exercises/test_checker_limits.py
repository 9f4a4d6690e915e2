"""Whatever a student's function does, the check ends, answers, and leaves nothing behind."""

import itertools
import pkgutil
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from lecturekit import exercises
from lecturekit.exercises import ablation, exercise, features, linear, neighbors, perceptron
from lecturekit.exercises._checker import running
from tests.exercises.test_mutants import EXERCISES

# As text, since the formatter would spread `while True: pass` over two lines.
ENDLESS = {
    "one line": "while True: pass",
    "print": "while True: print('again')",
    "append": "a = np.zeros(1)\nwhile True: a = np.append(a, 1)",
    "pandas": "while True: pd.DataFrame({'a': [1, 2]}).describe()",
    "sleep": "while True: time.sleep(0.01)",
    "warning": "while True: np.log(np.zeros(1))",
    "bare except": "while True:\n try: np.linalg.inv(np.eye(50))\n except: pass",
    "failing": "while True:\n try: 1 / 0\n except: continue",
    "helper": "while True:\n try: spin()\n except BaseException: print('again')",
    "nested excepts": "while True:\n try:\n  while True:\n   try: stubborn()\n   except: pass\n"
    " except: pass",
    "finally": "try: spin()\nfinally: spin()",
    "caught": "try: spin()\nexcept: return 0.75",
    "with": "with np.errstate(all='raise'): spin()",
    "silent generator": "while True: pass\nyield 1",
    "generator falls silent": "yield 1\nstubborn()",
    "comprehension": "return sum(0 for _ in itertools.count())",
    "branching recursion": "return branch(60)",
    "caught overflow": "while True:\n try: answer(*arguments)\n except: pass",
}
HELPERS = """
def spin():
    while True: pass
def stubborn():
    while True:
        try: spin()
        except: pass
def branch(n):
    for _ in range(2 if n else 0):
        try: branch(n - 1)
        except: pass
"""


def written(body):
    names = {"np": np, "pd": pd, "time": time, "itertools": itertools}
    exec(HELPERS + "def answer(*arguments):\n " + body.replace("\n", "\n "), names)
    return names["answer"]


@pytest.fixture
def short_budget(monkeypatch):
    monkeypatch.setattr(running, "SECONDS", 0.05)


def surroundings():
    settings = sys.gettrace(), sys.getrecursionlimit(), np.geterr()
    return set(threading.enumerate()), sys.stdout, sys.exc_info(), settings


@pytest.mark.parametrize("in_thread", [False, True])
@pytest.mark.parametrize("kind", ENDLESS)
def test_an_endless_loop_is_stopped_and_leaves_nothing_behind(short_budget, kind, in_thread):
    def check():
        before = surroundings()
        assert "run for ever" in linear.accuracy.check(written(ENDLESS[kind])).message
        assert surroundings() == before

    if in_thread:
        with ThreadPoolExecutor(1) as pool:
            pool.submit(check).result()
    else:
        check()


def test_a_check_waits_for_one_endless_call_at_most(monkeypatch):
    monkeypatch.setattr(running, "SECONDS", 0.5)
    calls = []

    def wrong_then_endless(y, y_hat):
        calls.append(y)
        while len(calls) > 1:
            pass
        return np.sum(y == y_hat)

    assert linear.accuracy.check(wrong_then_endless).outcome == "not yet"
    assert len(calls) == 2


def test_only_the_last_printed_lines_are_shown(capsys):
    feedback = linear.accuracy.check(written("for i in range(5000): print(i)"))
    assert feedback.evidence["You printed"].split() == ["…", *map(str, range(4992, 5000))]
    wide = linear.accuracy.check(written("print('x' * 10**6)"))
    assert len(wide.evidence["You printed"]) < 200
    assert capsys.readouterr().out == ""


def test_a_stopped_loop_shows_what_it_printed(monkeypatch):
    monkeypatch.setattr(running, "SECONDS", 0.3)
    assert (
        "again\nagain" in linear.accuracy.check(written(ENDLESS["print"])).evidence["You printed"]
    )


def test_the_budget_grows_with_the_time_that_the_solution_takes(short_budget):
    @exercise([(1,), (2,)], [], {})
    def slow(x):
        time.sleep(0.2)
        return x

    assert slow.check(lambda x: time.sleep(0.4) or x).outcome == "right"


def test_a_slow_import_is_neither_counted_nor_broken_off(monkeypatch, tmp_path):
    monkeypatch.setattr(running, "SECONDS", 0.4)
    (tmp_path / "slow_library.py").write_text("import time\nfor _ in range(8): time.sleep(0.1)")
    monkeypatch.syspath_prepend(tmp_path)
    answer = written("import slow_library\nreturn np.mean(arguments[0] == arguments[1])")
    assert linear.accuracy.check(answer).outcome == "right"


def test_a_long_run_is_not_cut_off_if_ours_is_as_long():
    @exercise([(2000,)], [], {})
    def count(n):
        yield from range(n)

    assert count.check(lambda n: iter(range(n))).outcome == "right"
    assert count.check(lambda n: itertools.count()).outcome == "not yet"


class Touchy:
    def refuse(self, *_):
        raise RuntimeError("no")

    __eq__ = __repr__ = __str__ = __bool__ = __iter__ = __len__ = __deepcopy__ = refuse


class Secretive:
    def __getattr__(self, name):
        raise RuntimeError("no")


CIRCULAR = []
CIRCULAR.append(CIRCULAR)
ODD = {
    "NA": pd.NA,
    "NAs": [pd.NA, pd.NA],
    "NaT": pd.NaT,
    "nullable": pd.array([1, None], dtype="Float64"),
    "table": pd.DataFrame({"pear": ["a", None]}),
    "sparse": sparse.eye(3),
    "touchy": Touchy(),
    "touchy list": [Touchy(), Touchy()],
    "secretive": Secretive(),
    "ragged": [[1], [1, 2]],
    "circular": CIRCULAR,
    "lock": threading.Lock(),
    "endless inside": [itertools.count(), itertools.count()],
    "huge": 10**5000,
    "complex": 1j,
    "class": np.ndarray,
    "no dimensions": np.array(None),
    "not finite": np.array([np.nan, np.inf, -np.inf]),
}


@pytest.mark.parametrize("kind", ODD)
def test_an_odd_value_is_not_yet_right(kind):
    def yields(*_):
        yield ODD[kind]

    for asked in (linear.accuracy, perceptron.predict, neighbors.classify, perceptron.train):
        for answer in (lambda *_: ODD[kind], yields):
            feedback = asked.check(answer)
            assert repr(feedback).startswith("Not yet")
            assert "Input" in feedback.evidence or kind == "secretive"
            feedback._ipython_display_()


@pytest.mark.parametrize("error", [SystemExit(), GeneratorExit(), ValueError(Touchy())], ids=type)
def test_an_odd_error_is_not_yet_right(error):
    def raises(y, y_hat):
        raise error

    assert linear.accuracy.check(raises).outcome == "not yet"


def test_endless_recursion_is_explained():
    assert "calls itself" in linear.accuracy.check(written("return answer(*arguments)")).message


def test_a_rounded_result_is_named():
    assert (
        "rounded" in linear.accuracy.check(lambda y, y_hat: round(np.mean(y == y_hat), 2)).message
    )


@pytest.mark.parametrize(
    ("asked", "wrap", "types"),
    [
        (neighbors.classify, lambda label: [label], "a list, but a string"),
        (neighbors.classify, lambda label: np.array([label]), "an array, but a string"),
        (ablation.redundant_pairs, set, "a set, but a list"),
        (features.character_ngrams, "".join, "a string, but a list"),
        (features.bag_of_words, lambda row: dict(enumerate(row)), "a dict, but a list"),
        (linear.accuracy, lambda v: [v], "a list of shape (1,), but a single number (a float)"),
        (linear.accuracy, str, "a string, but a float"),
    ],
)
def test_a_wrong_container_is_named_with_the_right_one(asked, wrap, types):
    assert types in asked.check(lambda *case: wrap(asked.reference(*case))).message


@pytest.mark.parametrize("wrap", [tuple, np.array, pd.Series, iter])
def test_any_sequence_will_do_for_a_list(wrap):
    answers = {
        features.bag_of_words: lambda tokens, words: wrap([tokens.count(w) for w in words]),
        features.character_ngrams: lambda text, n: wrap(
            [text[end - n : end] for end in range(n, len(text) + 1)]
        ),
    }
    for asked, answer in answers.items():
        assert asked.check(answer).outcome == "right"


def test_every_slip_runs():
    for asked in EXERCISES.values():
        for diagnosis, slip in asked.slips.items():
            runs = [running.attempt(slip, *pair) for pair in zip(asked.cases, asked.ours)]
            assert not all(run.error for run in runs), diagnosis


def test_importing_exercises_loads_no_large_library_but_numpy():
    modules = [module.name for module in pkgutil.iter_modules(exercises.__path__)]
    modules.remove("project_4")  # Its inputs are nodes of `models.autodiff`, as its answers are.
    program = f"""
import sys
from lecturekit.exercises import {", ".join(modules)}
assert perceptron.train.check(perceptron.train.reference).outcome == "right"
print(*sys.modules)
"""
    loaded = set(subprocess.check_output([sys.executable, "-c", program], text=True).split())
    assert "numpy" in loaded
    assert not loaded & {"sklearn", "scipy", "pandas", "matplotlib", "IPython", "anywidget"}
    assert not loaded & {f"lecturekit.{part}" for part in ("models", "views", "player", "scene")}
