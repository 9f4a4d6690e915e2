import numpy as np

from lecturekit.models import Perceptron
from tests.lessons.numbers import numbers_at
from tests.lessons.running import run_lesson, scene_with


def test_the_example_on_paper_is_the_first_animation():
    player = run_lesson("02").players["first"]
    captions = player.scene.captions
    assert "w + η y x = (1, −3, 1) + 0.5 · (+1) · (1, 2, 1) = (1.5, −2, 1.5)" in captions[1]
    assert captions[2].startswith("Point 0 ")
    assert "Converged" in captions[-1]
    assert len(captions) - 1 == 4
    assert "now: 2. Stopped at the limit of 12" in scene_with(player, eta=0.1).captions[-1]


def test_a_copy_of_x_slides_onto_w_before_the_line_swings(lesson):
    marks = lesson.players["first"].scene.panels[0].marks
    step, w = (next(mark for mark in marks if mark.label == name) for name in ("η y x", "w"))
    np.testing.assert_allclose(step.enters_from[1], [(0, 0), (2, 1)])
    np.testing.assert_allclose(step.paths[1], [(-3, 1), (-2, 1.5)])
    np.testing.assert_allclose(w.paths[1], [(0, 0), (-2, 1.5)])
    assert step.during[1] <= w.during[0]
    (scores,) = (mark.label for mark in marks if isinstance(mark.label, list))
    assert scores[1] == "score −4 → −1"


def test_every_seed_of_the_quiz_has_questions():
    player = run_lesson("02").players["quiz"]
    assert all(scene_with(player, seed=seed).questions for seed in range(21))


def test_the_penguins_take_24_updates_and_from_zero_the_rate_does_not_matter():
    lesson = run_lesson("02")
    captions = lesson.players["penguins"].scene.captions
    assert (len(captions) - 1, len(lesson.names["y"])) == (24, 274)
    lesson.says("penguins-notice", f"{len(captions) - 1} updates")
    assert "Mistakes now: 235." in captions[0]
    player = lesson.players["penguins"]
    settings = [{"eta": 0.2}, {"eta": 0.5}, {"init": "zeros"}]
    assert [len(scene_with(player, **values)) - 1 for values in settings] == [13, 7, 4]
    model, X, y = (lesson.names[name] for name in ("model", "X", "y"))
    slow, fast = (
        [s.w / eta for s in model.set_params(init="zeros", eta=eta).steps(X, y)]
        for eta in (0.05, 1)
    )
    np.testing.assert_allclose(slow, fast, atol=1e-12)
    assert lesson.printed["sklearn"].count("accuracy 1.0") == 2


def test_the_updates_depend_on_the_rate_only_in_proportion_to_the_start(lesson):
    X, y = lesson.names["X"], lesson.names["y"]
    start = np.random.default_rng(4).normal(size=3)
    updates = [Perceptron(eta=0.5, init=size * start).fit(X, y).n_updates_ for size in (1, 5)]
    assert updates == [7, 24]


def test_batch_is_lucky_from_our_start_and_not_in_general(lesson):
    assert "It made 1 update." in lesson.players["race"].scene.captions[-1]
    online, batch = numbers_at(lesson.printed["starts"], "median #")
    assert 1 < batch < online < 1.5 * batch
    assert numbers_at(lesson.printed["starts"], "# runs")[1] < 25


def test_the_batch_update_runs_against_the_slopes_of_the_criterion(lesson):
    X, y = np.c_[np.ones(6), lesson.names["X_small"]], lesson.names["y_small"]
    start = np.array([1.1, -3, 1])

    def criterion(w):
        return np.maximum(0, -y * (X @ w)).sum()

    slopes = [(criterion(start + nudge) - criterion(start)) / 1e-6 for nudge in 1e-6 * np.eye(3)]
    _, first, *_ = Perceptron(mode="batch", init=start).steps(X[:, 1:], y)
    np.testing.assert_allclose(start - first.w, slopes, atol=1e-5)


def test_any_three_points_of_xor_are_separable(lesson):
    X, y = lesson.names["X_xor"], lesson.names["y_xor"]
    model = Perceptron(init=[0.5, 1.5, -0.5], max_updates=24)
    for gone in range(4):
        assert model.fit(np.delete(X, gone, 0), np.delete(y, gone)).ending_.rule == "converged"


def test_the_bug_shows_as_a_bias_that_only_grows_and_the_mended_loop_converges(lesson):
    X, y = lesson.names["X_small"] + [4, 0], lesson.names["y_small"]
    assert [step[0] for step in lesson.names["learn"](X, y)] == list(range(1, 31))
    names = {"np": np}
    exec(lesson.texts["bug"].replace("b + 1", "b + y[i]").split("animate")[0], names)
    assert len(list(names["learn"](X, y))) < 30
    exercise = lesson.names["exercises"].mended
    assert exercise.check(names["learn"]).outcome == "right"
    assert "still there" in exercise.check(lesson.names["learn"]).message


def test_xor_cycles_until_a_rule_ends_it():
    player = run_lesson("02").players["xor"]
    captions = player.scene.captions
    assert captions[2:6] == captions[6:10]
    assert numbers_at(" ".join(captions[2:4]), "Mistakes now: #") == [1, 3]
    assert "few enough" in scene_with(player, max_mistakes=1).captions[-1]
    assert "no improvement" in scene_with(player, patience=3).captions[-1]
    settings = [{"max_mistakes": 1}, {"patience": 3}]
    assert [len(scene_with(player, **values)) - 1 for values in settings] == [2, 5]


def test_on_reviews_the_accuracy_jumps_and_a_negation_misleads():
    lesson = run_lesson("02")
    accuracies = [float(line.split()[-1]) for line in lesson.printed["reviews"].splitlines()]
    assert (min(accuracies), max(accuracies)) == (0.51, 0.84)
    assert lesson.values["reviews-errors"]["text"].str.contains("Not perfect").any()
    labels = lesson.names["y_train"].groupby([*lesson.names["X_train"].to_numpy().T])
    assert labels.nunique().max() == 2  # the same counts, with different labels


def test_on_reviews_the_accuracy_still_jumps_with_other_seeds_and_more_updates(lesson):
    X, y, X_test, y_test = (lesson.names[n] for n in ["X_train", "y_train", "X_test", "y_test"])
    for seed in range(1, 5):
        steps = Perceptron(max_updates=500, shuffle=True, random_state=seed).steps(X, y)
        W = np.array([step.w for step in steps])[-20:]
        scores = W[:, :1] + W[:, 1:] @ X_test.to_numpy().T
        accuracies = np.mean((scores > 0) == (y_test == "positive").to_numpy(), axis=1)
        assert accuracies.min() < 0.55 and accuracies.max() > 0.8


# The numbers that are no results, by cell: settings, premises and years.
GIVEN = {
    "criterion": [0.5, 4.5],
    "xor-notes-2-text-2": [1958, 1969],
    "question-2": [10_000],
}


# Wrong answers to the exercises, each with words that its diagnosis must contain.


def always_updates(w, x, y, eta):
    return w + eta * y * x


def first_mistake(X, y, w):
    return next((i for i in range(len(y)) if (X[i] @ w > 0) != (y[i] == 1)), None)


def subtracts(X, y, w, eta):
    while (i := first_mistake(X, y, w)) is not None:
        w = w - eta * y[i] * X[i]
        yield w


def forgets_eta(X, y, w, eta):
    while (i := first_mistake(X, y, w)) is not None:
        w += y[i] * X[i]
        yield w


def forgets_bias(X, y, w, eta):
    while (i := first_mistake(X, y, w)) is not None:
        w[1:] += eta * y[i] * X[i, 1:]
        yield w


def updates_on_every_point(X, y, w, eta):
    for _ in range(10):
        for x, label in zip(X, y):
            w = w + eta * label * x
            yield w


def returns(X, y, w, eta):
    while (i := first_mistake(X, y, w)) is not None:
        w = w + eta * y[i] * X[i]
    return w


def once_through(X, y, w, eta):
    for i in range(len(X)):
        if (1 if w @ X[i] > 0 else -1) != y[i]:
            w = w + eta * y[i] * X[i]
            yield w


def with_bias_step(step):
    def learn(X, y):
        w = np.zeros(3)
        for _ in range(30):
            if (i := first_mistake(np.c_[np.ones(len(X)), X], y, w)) is None:
                return
            w = w + [step(y[i]), *(y[i] * X[i])]
            yield w

    return learn


WRONG = {
    "mended": [
        (with_bias_step(lambda label: 1), "still there"),
        (with_bias_step(lambda label: 0), "never changes"),
    ],
    "predict": [
        (lambda X, w: [1 if x @ w >= 0 else -1 for x in X], "exactly 0"),
        (lambda X, w: (X.dot(w) > 0).astype(int), "not 1 and 0"),
        (lambda X, w: 1 if X @ w > 0 else -1, "one True or False"),
    ],
    "update": [
        (always_updates, "already correct"),
        (lambda w, x, y, eta: w if (w @ x > 0) == (y > 0) else w + y * x, "learning rate"),
    ],
    "train": [
        (once_through, "only once"),
        (subtracts, "sign is flipped"),
        (forgets_eta, "learning rate"),
        (forgets_bias, "bias"),
        (updates_on_every_point, "correct points"),
        (returns, "`yield w`"),
    ],
}

EQUIVALENT = {
    "update": {"return w + eta / y * x": "y is +1 or −1."},
    "train": {"w = w + eta / y[i] * X[i]": "y is +1 or −1."},
}
