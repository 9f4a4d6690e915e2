"""Project 4: untouched, solved and borrowed."""

import numpy as np
import pytest
from scipy.special import softmax

from lecturekit.exercises.project_4 import _project
from lecturekit.models import LogisticRegression
from lecturekit.models.autodiff import Node
from tests.lessons import projects
from tests.lessons.driving import drive
from tests.lessons.numbers import numbers_at
from tests.lessons.running import scene_with

NUMBER = "project_4"
ours = {name: step.reference for name, step in _project.steps.items()}


@pytest.fixture(scope="module")
def solved():
    return projects.run_project(NUMBER)


def test_untouched_it_waits(lesson):
    projects.assert_all_waiting(lesson, NUMBER)
    assert "negative" in lesson.players["goal"].scene.captions[0]


def test_solved_it_learns_the_task_suddenly(solved):
    projects.assert_all_own(solved, NUMBER)
    assert numbers_at(solved.printed["first-run"], ": #") == [-6]
    automatic, nudged = (
        line.partition(":")[2].strip() for line in solved.printed["check-run"].splitlines()
    )
    assert automatic == nudged
    assert np.abs(solved.names["automatic"] - solved.names["measured"]).max() < 1e-9
    accuracies = [accuracy for _, _, accuracy in solved.names["seen"]]
    assert max(accuracies[:4]) < 0.6 and accuracies[-1] > 0.99
    exchanged = scene_with(
        solved.players["typed"], text="Not really so very good, but not so very very bad."
    )
    assert "says positive" in exchanged.captions[0]
    for player in solved.players.values():
        drive(player)


def test_a_bag_of_words_is_at_chance(lesson):
    counts = np.eye(len(lesson.names["vocabulary"]))[lesson.names["all_tokens"]].sum(axis=1)
    y = lesson.names["all_y"]
    assert LogisticRegression().fit(counts[:2500], y[:2500]).score(counts[2500:], y[2500:]) < 0.55


def test_another_start_also_waits_and_leaps_and_ends_on_another_map(solved):
    names, rng = solved.names, np.random.default_rng(1)
    start = {name: rng.normal(0, 0.25, shape) for name, shape in names["shapes"].items()}
    history = names["train"](start, names["batches"][:320], 0.01)

    def accuracy(weights):
        scores = names["class_scores"](names["all_tokens"][2500:], names["as_nodes"](weights))
        return np.mean(scores.data.argmax(axis=1) == names["all_y"][2500:])

    assert accuracy(history[40]) < 0.6 and accuracy(history[-1]) > 0.95
    _, other_map, _ = names["reading"](names["example"], history[-1])
    assert np.abs(other_map - names["seen"][-1][1]).max() > 0.3


def test_on_one_clause_the_model_is_sure_and_often_wrong(solved):
    names = solved.names
    clauses = names["sentences"]["text"][2500:].str.split(" but ").str[1]
    tokens = np.array([names["numbered"](clause) for clause in clauses])
    scores = names["class_scores"](tokens, names["as_nodes"](names["history"][-1]))
    P = softmax(scores.data, axis=1)
    is_wrong = P.argmax(axis=1) != names["all_y"][2500:]
    assert is_wrong.mean() > 0.3 and P[is_wrong].max(axis=1).mean() > 0.9


def test_the_bug_shows_against_the_nudges_until_it_is_mended(solved):
    assert numbers_at(solved.printed["bug-run"], "#") == [6, 0, 0, 4, -2, -2]
    vector = Node([[6, 2, 1]])
    ((_, rule),) = solved.names["mended"](vector).inputs
    assert rule(np.array([[6, 0, 0]])).tolist() == [[4, -2, -2]]


def test_borrowing_gives_the_same(solved):
    borrowed = projects.run_project(NUMBER, borrow=True)
    # The goal runs no step, and prints only a progress bar on a slow machine.
    projects.assert_borrowing_gives_the_same(borrowed, solved, NUMBER, but=["goal"])


# The numbers that are no results, by cell: settings, premises and years.
GIVEN = {
    "step-unbroadcast": [20, 30],
    "step-softmax": [1000],
    "step-adam": [0.9, 0.1, 0.999, 0.001],
    "run-intro": [500],
}


def worked(lesson):
    """The results in the prose that no cell shows."""
    p = softmax([1, 0, 0])
    paper = [*p, 1 - p[0], -np.log(p[0]), 1 + 10, 2 + 20, 3 + 30, 10 + 20 + 30]
    return [*range(len(ours) + 1), len(lesson.names["batches"]), *paper]


def same_slope(g):
    return g


def without_rules(name):
    return (lambda *case: Node(ours[name](*case).data), "No rule leads back")


def as_array(name):
    return (lambda *case: ours[name](*case).data, "Return a `Node`")


def assigned_rows(table, tokens):
    def rule(g):
        slopes = np.zeros(table.data.shape)
        slopes[tokens] += g
        return slopes

    return Node(table.data[tokens], [(table, rule)])


def depth_first(result):
    """Each path is walked by itself, and the last one wins."""
    slopes = {result: np.ones(result.data.shape)}

    def visit(node):
        for source, rule in node.inputs:
            slopes[source] = ours["unbroadcast"](rule(slopes[node]), source.data.shape)
            visit(source)

    visit(result)
    return slopes


_OPERATIONS = """add multiply matmul embed relu transpose mean_of_words softmax cross_entropy
    attention_weights block class_scores mended""".split()  # noqa: SIM905
WRONG = {name: [without_rules(name), as_array(name)] for name in _OPERATIONS} | {
    "unbroadcast": [(lambda g, shape: g.sum(axis=0), ""), (lambda g, shape: g, "")],
    "backward": [(depth_first, "used twice"), (lambda result: {result: 1}, "missing")],
    "nudged_slopes": [
        (lambda f, x, h: 2 * ours["nudged_slopes"](f, x, h), "2 h apart"),
        (lambda f, x, h: (f(x + h) - f(x - h)) / (2 * h), ""),
    ],
    "adam": [(lambda g, mean, square, t: (g, mean, square), ""), (lambda g, *_: np.sign(g), "")],
    "train": [
        (lambda start, batches, eta: ours["train"](start, batches, -eta), "subtract"),
        (lambda *case: ours["train"](*case)[1:], "begin with `start`"),
        (lambda start, batches, eta: ours["train"](start, batches, 2 * eta), "In entry 1"),
    ],
}
WRONG["multiply"].append(
    (lambda a, b: Node(a.data * b.data, [(a, same_slope), (b, same_slope)]), "along `a`")
)
WRONG["mended"].append(
    (lambda a: Node(ours["mended"](a).data, [(a, same_slope)]), "The bug is still there")
)
WRONG["embed"].append((assigned_rows, "along `table`"))
WRONG["relu"].append((lambda a: Node(abs(a.data), [(a, same_slope)]), "data should be"))
WRONG["transpose"].append((lambda a: Node(a.data.mT, [same_slope]), "list of pairs"))

_EITHER_WAY = "The order of the two terms does not matter."
EQUIVALENT = {
    name: dict.fromkeys(lines, _EITHER_WAY)
    for name, lines in {
        "multiply": [
            "return Node(a.data * b.data, [(a, lambda g: b.data * g), (b, lambda g: g * a.data)])",
            "return Node(a.data * b.data, [(a, lambda g: g * b.data), (b, lambda g: a.data * g)])",
        ],
        "relu": ["return Node(np.maximum(a.data, 0), [(a, lambda g: (a.data > 0) * g)])"],
        "mean_of_words": [
            "return Node(X.data.mean(axis=1), [(X, lambda g: shares * g[:, None, :])])"
        ],
        "softmax": [
            "return Node(p, [(z, lambda g: (g - (g * p).sum(axis=-1, keepdims=True)) * p)])",
            "return Node(p, [(z, lambda g: p * (g - (p * g).sum(axis=-1, keepdims=True)))])",
        ],
        "cross_entropy": [
            "return Node(-np.log(p[np.arange(len(y)), y]).mean(), "
            "[(z, lambda g: errors * g / len(y))])"
        ],
        "attention_weights": [
            "return softmax(multiply(Node(1 / np.sqrt(X.data.shape[-1])), matmul(Q, transpose(K))))"
        ],
        "block": [
            "X = add(matmul(attention_weights(X, w), matmul(X, w['value'])), X)",
            "return add(matmul(relu(matmul(X, w['hidden'])), w['back']), X)",
        ],
        "class_scores": ["X = add(w['positions'], embed(w['words'], tokens))"],
    }.items()
}
EQUIVALENT["relu"]["return Node(np.maximum(a.data, 0), [(a, lambda g: g * (a.data >= 0))])"] = (
    "At 0 there is no slope, so either value will do."
)
EQUIVALENT["nudged_slopes"] = {"slopes = np.ones(x.shape)": "Every entry is set afterward."}
