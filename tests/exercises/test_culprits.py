"""Wrong answers that once passed, right ones that were refused, and who gets the blame."""

import itertools
import time

import matplotlib.pyplot as plt
import numpy as np
import pytest

from lecturekit.exercises import (
    ablation,
    descent,
    evaluation,
    exercise,
    features,
    generative,
    language,
    linear,
    logistic,
    multiclass,
    neighbors,
    network,
    own_data,
    perceptron,
    project_1,
    project_2,
    project_3,
    prompts,
    regularization,
    softmax,
    subwords,
    word_vectors,
)
from lecturekit.exercises._checker import running
from lecturekit.models.logistic import logistic_loss, sigmoid
from lecturekit.models.softmax import softmax as softmax_of

AT_HAND = {"np": np, "logistic_loss": logistic_loss, "sigmoid": sigmoid, "softmax": softmax_of}


def feedback_on(module, name, *edits, **names):
    """Check our solution with some edits, in a notebook that has all the solutions before it."""
    names = {**AT_HAND, **names}
    asked = getattr(module, name)
    code = "\n".join(step.code for step in [*getattr(asked, "earlier", {}).values(), asked])
    for old, new in zip(edits[::2], edits[1::2]):
        assert code.count(old) == 1
        code = code.replace(old, new)
    exec(code, names)
    return asked.check(names[name])


def verdict(module, name, *edits, **names):
    feedback = feedback_on(module, name, *edits, **names)
    assert feedback.outcome == "not yet"
    return feedback.message


INTO_A_COPY = "P = np.zeros_like(Z); P[:] = E / E.sum(axis=1, keepdims=True); return P"
UPDATE = "        w = w + eta * y[i] * X[i]\n"
FOLDS = 'train["text"], train["label"], cv=folds'


@pytest.mark.parametrize(
    ("module", "name", "edits", "words"),
    [
        (project_1, "make_folds", ["[start::k]", "[start::k] * 1.0"], "integers"),
        (project_1, "find_columns", ["sorted({v", "np.unique([v", "ry})", "ry])"], "integers"),
        (project_1, "count_words", ["[label, j]", "[labels[texts.index(text)], j]"], "first copy"),
        (project_2, "numeric_gradient", ["np.zeros(len(w))", "np.zeros_like(w)"], ""),
        (project_2, "softmax", ["return E / E.sum(axis=1, keepdims=True)", INTO_A_COPY], ""),
        (project_2, "mean_loss", ["log(p_true)", "log(p_true + 1e-15)"], "Adding 1e-15"),
        (project_2, "gradient", ["gradient(w, X, y)", "gradient(X, y, w)"], "swapped"),
        (project_2, "descend", ["(w, X[rows], y[rows])", "(X[rows], y[rows], w)"], "swapped"),
        (
            logistic,
            "numeric_gradient",
            ["w + nudge, X, y", "X, y, w + nudge", "w - nudge, X, y", "X, y, w - nudge"],
            "swapped",
        ),
        (perceptron, "train", ["np.where(X @ w > 0, 1, -1) != y", "y * (X @ w) <= 0"], "y * z <="),
        (perceptron, "train", [UPDATE, "", "yield w", f"yield w\n{UPDATE}"], "after the update"),
        (regularization, "shrink", ["return smaller", "w[:] = smaller; return w"], "its input `w`"),
        (word_vectors, "cosine", ["lengths == 0", "a.sum() == 0 or lengths == 0"], ""),
        (project_3, "split_off_test", ["iloc[kept]", "loc[kept]"], "use `.iloc`"),
        (
            project_3,
            "tune",
            ["    from sklearn.model_selection import GridSearchCV\n", ""],
            "`from sklearn.model_selection import GridSearchCV`",
        ),
        (
            project_3,
            "score_folds",
            [FOLDS, FOLDS.replace('"text"]', '"text"].str[:0]')],
            "ValueError: empty vocabulary",
        ),
    ],
)
def test_a_wrong_answer_is_refused_for_its_cause(module, name, edits, words):
    assert words in verdict(module, name, *edits)


MARGINS = "margins[a] -= score\n        margins[b] += score"
VOTE = "max(labels, key=labels.count)"
SQUARES = "((X - q) ** 2).sum(axis=1)"


@pytest.mark.parametrize(
    ("module", "name", "old", "new"),
    [
        (multiclass, "winner", MARGINS, "margins[b if score > 0 else a] += abs(score)"),
        (multiclass, "winner", "(votes[c], margins[c])", "votes[c] + margins[c] / 1000"),
        (
            subwords,
            "apply_merges",
            "(joined[-1], token) == pair",
            "joined[-1] + token == pair[0] + pair[1]",
        ),
        (subwords, "apply_merges", "(joined[-1], token) == pair", "{joined[-1], token} == {*pair}"),
        (subwords, "pair_counts", "0) + count", "0) + count * (pair[0] != pair[1])"),
        # A tie goes to the nearest of all, or to the class that has its votes first.
        (neighbors, "classify", VOTE, f"labels[0] if len(set(labels)) == 3 and k > 3 else {VOTE}"),
        (
            neighbors,
            "classify",
            VOTE,
            "labels[np.argmax([labels[: i + 1].count(c) for i, c in enumerate(labels)])]",
        ),
        (neighbors, "estimate", SQUARES, f"np.where({SQUARES} > 0, {SQUARES}, np.inf)"),
        (ablation, "redundant_pairs", "drops[a] < limit", "abs(drops[a]) < limit"),
        (ablation, "redundant_pairs", "drop > limit", "abs(drop) > limit"),
        (ablation, "redundant_pairs", "pair_drops.items()", "sorted(pair_drops.items())"),
        (prompts, "best_cut", "np.sort(p)", "np.sort(p)[1:]"),
        # A sweep down the sorted rows, which cuts between equal shares.
        (
            prompts,
            "best_cut",
            "np.sum((p >= cut) == y) for cut in cuts",
            "np.sum((np.arange(len(p)) >= i) == y[np.argsort(p, stable=True)]) "
            "for i in range(len(p))",
        ),
        (language, "bigram_perplexity", "zip(text, text[1:])", "set(zip(text, text[1:]))"),
        (
            features,
            "build_vocabulary",
            "word in text for text in texts) >=",
            "word in str(text) for text in texts) >=",
        ),
        (evaluation, "count_pairs", "scores[y_true == 1]", "set(scores[y_true == 1])"),
        (
            regularization,
            "choose_C",
            "cross_entropy(scores[C], y).mean()",
            "np.mean((1 / (1 + np.exp(-scores[C])) - y) ** 2)",
        ),
        (own_data, "fill_gaps", "np.nanmedian(train)", "np.nanmedian(np.unique(train))"),
        (own_data, "fill_gaps", "np.isnan(test)", "np.nan_to_num(test) == 0"),
        (word_vectors, "analogy", "target @ v / np.linalg.norm(v)", "-sum((v - target) ** 2)"),
    ],
)
def test_a_plausible_wrong_answer_gives_a_wrong_result_on_some_case(module, name, old, new):
    feedback = feedback_on(module, name, old, new)
    assert feedback.outcome == "not yet"
    assert "Expected" in feedback.evidence  # and so it did not just crash


@pytest.mark.parametrize(
    ("module", "name", "old", "new"),
    [
        (logistic, "probability", "1 / (1 + np.exp(-z))", "np.exp(z) / (np.exp(z) + 1)"),
        (perceptron, "update", "return w + eta * y * x", "w += eta * y * x; return w"),
        (descent, "shuffled_epoch", "w = w - eta", "w -= eta"),
        (network, "train_network", "W = W - eta", "W -= eta"),
        (softmax, "softmax_rows", "    E =", "    Z -= Z.max(axis=1, keepdims=True)\n    E ="),
        (generative, "write_text", "draw < total", "draw <= total"),
        # Where a statement says nothing of ties, no case has one.
        (neighbors, "classify", "    order =", "    X, y = X[::-1], y[::-1]\n    order ="),
        (neighbors, "estimate", "    order =", "    X, y = X[::-1], y[::-1]\n    order ="),
        (ablation, "eliminate", "max(candidates,", "max(candidates[::-1],"),
        (multiclass, "winner", "max(range(K),", "max(range(K)[::-1],"),
        (own_data, "baseline_accuracy", "max(y_train,", "max(y_train[::-1],"),
        (word_vectors, "analogy", "vectors.items()", "reversed(vectors.items())"),
        (project_1, "rank_errors", "sorted(gaps,", "sorted(reversed(gaps),"),
    ],
)
def test_nothing_is_demanded_that_the_statement_does_not_ask(module, name, old, new):
    assert feedback_on(module, name, old, new).outcome == "right"


def test_one_earlier_step_is_blamed_and_not_all_that_are_called():
    edit = ("    return text.split()", "    return text.split() * (text != 'good plot')")
    message = verdict(project_1, "cross_validate", *edit)
    assert [name for name in project_1._project.steps if f"`{name}`" in message] == ["tokenize"]


def test_a_step_that_reads_the_notebooks_data_is_told_which():
    message = verdict(project_2, "mean_loss", "X @ w", "X_train @ w", X_train=np.eye(9))
    assert "notebook's `X_train`" in message


def test_a_cell_that_waits_names_the_first_step_only(capsys):
    project_1._project.ready(*project_1._project.steps)
    assert capsys.readouterr().out.count("`") == 2


def test_time_that_other_programs_take_is_not_held_against_an_answer(monkeypatch):
    @exercise(cases=[(1,)])
    def double(x):
        return 2 * x

    def held_up(x):
        time.sleep(0.6)  # To the clock, a wait for the processor is like this one.
        return 2 * x

    def busy(x):
        return sum(0 for _ in itertools.count())

    monkeypatch.setattr(running, "SECONDS", 0.3)
    assert double.check(held_up).outcome == "right"
    assert "for ever" in double.check(busy).message


def bars(words, lengths):
    _, ax = plt.subplots()
    ax.bar(words, lengths)
    ax.set(xlabel="a", ylabel="b")
    plt.close()
    return ax


def test_bars_must_stand_under_their_own_words():
    _, words, lengths = zip(*word_vectors.counted_company.expected.bars)
    check = word_vectors.counted_company.check
    assert check(bars(words[::-1], lengths[::-1])).outcome == "right"
    assert check(bars(sorted(words), lengths)).outcome == "not yet"


@pytest.mark.parametrize("kind", [int, str])
def test_bars_will_do_where_the_task_only_says_plot(kind):
    leads, accuracies = linear.film_leads.expected.points.T
    words = [kind(int(lead)) for lead in leads]
    assert linear.film_leads.check(bars(words, accuracies)).outcome == "right"
    assert linear.film_leads.check(bars(words, accuracies[::-1])).outcome == "not yet"
