import pickle
from fractions import Fraction
from itertools import pairwise, permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.tree import DecisionTreeClassifier

from lecturekit import datasets
from lecturekit.models import DecisionTree
from lecturekit.models.tree import best_split, entropy, gini

X, y = datasets.blobs(300, [(0, 0), (2, 0), (1, 2)], noise=0.9)


def test_impurities_on_paper():
    counts = [[4, 0, 0], [3, 1, 0], [2, 2, 0], [1, 1, 1]]
    np.testing.assert_allclose(gini(counts), [0, 0.375, 0.5, 2 / 3])
    np.testing.assert_allclose(entropy(counts), [0, 0.811278, 1, 1.584963], atol=1e-6)


@pytest.mark.parametrize("criterion", ["gini", "entropy"])
@pytest.mark.parametrize("max_depth", [1, 2, 3])
def test_thresholds_and_probabilities_match_scikit_learn(criterion, max_depth):
    ours = DecisionTree(criterion=criterion, max_depth=max_depth).fit(X, y)
    thresholds = sorted(node.threshold for node in ours.nodes_ if node.feature is not None)
    # scikit-learn breaks a tie between features at random, so ours must be one of its trees.
    for seed in range(8):
        theirs = DecisionTreeClassifier(criterion=criterion, max_depth=max_depth, random_state=seed)
        expected = np.sort(theirs.fit(X, y).tree_.threshold[theirs.tree_.feature >= 0])
        if np.allclose(thresholds, expected, atol=1e-6):
            break
    np.testing.assert_allclose(thresholds, expected, atol=1e-6)
    np.testing.assert_allclose(ours.predict_proba(1.3 * X), theirs.predict_proba(1.3 * X))


def best_split_by_trying_each(X, labels):
    """Return the first of the best questions, with exact fractions."""

    def weighted_gini(group):
        return len(group) - Fraction(int(np.sum(np.bincount(group) ** 2)), len(group))

    tried = []
    for feature, x in enumerate(X.T):
        for low, high in pairwise(np.unique(x)):
            left = weighted_gini(labels[x <= low]) + weighted_gini(labels[x > low])
            tried.append((left, feature, (low + high) / 2))
    return min(tried)[1:]


@pytest.mark.parametrize("rows", [6, 40, 6000, 20_000])  # The last two take features in turns.
@pytest.mark.parametrize("seed", range(5))
def test_the_first_of_the_best_questions_is_asked(rows, seed):
    rng = np.random.default_rng(seed)
    X = np.tile(rng.integers(4, size=(rows, 5)), 2).astype(float)  # Every question has a twin.
    labels = rng.integers(3, size=rows)
    assert best_split(X, np.eye(3)[labels], gini) == best_split_by_trying_each(X, labels)


def test_xor_is_solved_although_its_first_split_gains_nothing():
    assert DecisionTree(max_depth=2).fit(*datasets.xor()).score(*datasets.xor()) == 1


def test_a_constant_column_is_one_leaf():
    tree = DecisionTree().fit([[5], [5], [5]], ["a", "b", "b"])
    assert len(tree.nodes_) == 1
    np.testing.assert_allclose(tree.predict_proba([[5]]), [[1 / 3, 2 / 3]])


@pytest.mark.parametrize(
    "x",
    [
        1.7e9 + np.arange(6.0),
        1e-300 * np.arange(6.0),
        1.7e308 - 1e300 * np.arange(6.0),
        1 + np.finfo(float).eps * np.arange(6),
    ],
)
def test_any_two_different_values_can_be_told_apart(x):
    labels = [0, 0, 1, 0, 1, 1]
    assert DecisionTree().fit(x[:, None], labels).predict(x[:, None]).tolist() == labels


def test_mixed_units_give_the_same_groups():
    moved = X * [1e-9, 1e9] + [0, 1e12]
    assert (DecisionTree().fit(moved, y).apply(moved) == DecisionTree().fit(X, y).apply(X)).all()


def test_a_tied_leaf_asks_the_group_above_and_then_the_order_of_the_rows():
    tree = DecisionTree().fit([[0], [0], [1]], ["fig", "pear", "pear"])
    assert tree.predict([[0]])[0] == "pear"
    assert DecisionTree().fit([[0], [0]], ["pear", "fig"]).predict([[0]])[0] == "pear"


@given(seed=st.integers(0, 10_000), criterion=st.sampled_from(["gini", "entropy"]))
def test_renaming_the_classes_changes_no_answer(seed, criterion):
    rng = np.random.default_rng(seed)
    X, y = rng.integers(3, size=(18, 2)), rng.permutation(18) % 3
    tree = DecisionTree(criterion=criterion, max_depth=2)
    expected = tree.fit(X, y).predict(X)
    for names in map(np.array, permutations("abc")):
        assert (tree.fit(X, names[y]).predict(X) == names[expected]).all()


def test_a_tree_may_be_deeper_than_the_recursion_limit():
    x, labels = np.c_[:1200], np.arange(1200) % 2
    tree = pickle.loads(pickle.dumps(DecisionTree().fit(x, labels)))
    assert tree.nodes_[-1].depth > 1000
    assert tree.score(x, labels) == 1


@pytest.mark.parametrize(
    ("settings", "data", "words"),
    [
        ({"criterion": "mse"}, (X, y), "'gini' or 'entropy'"),
        ({"max_depth": -1}, (X, y), "whole number"),
        ({}, (np.c_[:100_000], np.arange(100_000) % 500), "limit of 10,000,000.*sample"),
    ],
)
def test_refusals_name_the_remedy(settings, data, words):
    with pytest.raises(ValueError, match=words):
        DecisionTree(**settings).fit(*data)
