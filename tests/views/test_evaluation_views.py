import numpy as np
import pytest

from lecturekit import PointSet, explore
from lecturekit.models import LogisticRegression
from lecturekit.views.confusion import confusion_scene
from lecturekit.views.evaluation import folds_scene, skew_scene
from lecturekit.views.penalty import penalty_scene
from lecturekit.views.regularization import sweep_scene, validation_scene, words_scene
from lecturekit.views.thresholds import roc_scene, threshold_scene

X, Y = [[-3], [-1], [1], [3]], [0, 0, 1, 1]
FITS = {C: LogisticRegression(C=C).fit(X, Y) for C in (0.1, 1)}


def test_confusion_scene_has_true_classes_in_rows():
    scene = confusion_scene(["a", "a", "a", "b"], ["a", "b", "b", "b"])
    (panel,) = scene.panels
    assert (panel.x.label, panel.y.label) == ("predicted class", "true class")
    numbers = panel.marks[-1]
    assert dict(zip(map(tuple, numbers.xy), numbers.text))[1, 0] == "2"
    assert "a called b, 2 times" in scene.captions[0]
    assert panel.probe(0, 1, 0).startswith("True a, predicted b: 2 of the 3 in this row")


@pytest.mark.parametrize("count", [1, 2, 12, 30])
def test_confusion_scene_labels_every_row_and_column_differently(count):
    names = [f"$5 or $10, a very long name {c:02}" for c in range(count)]
    (panel,) = explore(lambda: confusion_scene(names, names[::-1])).scene.panels
    assert len(set(panel.x.ticks.values())) == len(set(panel.y.ticks.values())) == count


@pytest.mark.parametrize("view", [threshold_scene, roc_scene])
@pytest.mark.parametrize("scores", [[0.3] * 4, [7.3, 0.1, 0.2, -2.9], [1, 1, 0, 0]])
def test_sweep_ends_with_everything_called_positive(view, scores):
    scene = explore(lambda: view(["a", "b", "b", "b"], scores, positive="a")).scene
    assert "Precision 1 / 4" in scene.captions[-1] and "Recall 1 / 1" in scene.captions[-1]


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: confusion_scene(range(31), range(31)), "room for 30"),
        (lambda: skew_scene([1, 1], [0, 1]), "two classes"),
        (lambda: threshold_scene([0, 1, 2], [1, 2, 3], positive=1), "two classes"),
        (lambda: roc_scene([0, 1], [0, np.inf]), "infinite"),
        (lambda: folds_scene({"a": [1, 2], "b": [1, 2, 3]}), "one score per fold"),
        (lambda: folds_scene({"a": [1, np.nan]}), "undefined"),
        (lambda: penalty_scene(PointSet(X, Y), [0, 1]), "larger than 0"),
        (lambda: validation_scene({1: FITS[1]}, (X, Y), (X, Y)), "two or more"),
        (lambda: validation_scene(FITS, (X, Y), (X, list("aabb"))), "labels must be"),
        (lambda: validation_scene({**FITS, 2: LogisticRegression()}, (X, Y), (X, Y)), "fitted"),
        (lambda: sweep_scene(FITS, PointSet(X, Y), (X, Y)), "two features"),
        (lambda: words_scene(FITS, ["a", "b"], (X, Y)), "2 words"),
    ],
)
def test_wrong_use_is_explained(call, words):
    with pytest.raises(ValueError, match=words):
        call()
