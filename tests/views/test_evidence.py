import re

import numpy as np
import pytest

from lecturekit import datasets, explore
from lecturekit.features import CountVectorizer
from lecturekit.models import BernoulliNB, LogisticRegression, MultinomialNB
from lecturekit.scene import Bars, Text
from lecturekit.views.evidence import evidence_scene

REVIEWS = datasets.load("product_reviews").head(400)


def fitted(**settings):
    vectorizer = CountVectorizer(**settings)
    X, y = vectorizer.fit_transform(REVIEWS.text), REVIEWS.sentiment
    return vectorizer, {"NB": MultinomialNB().fit(X, y), "LR": LogisticRegression().fit(X, y)}


def amounts(panel):
    """Return what is written beside each row's bar on the last frame."""
    written = zip(*(mark.text[-1] for mark in panel.marks if isinstance(mark, Text)))
    return {label.strip(): "".join(parts) for label, parts in zip(panel.y.ticks.values(), written)}


@pytest.mark.parametrize("settings", [{}, {"binary": True, "ngram_range": (1, 2)}], ids=str)
@pytest.mark.parametrize(
    "text", ["", "great great zzz but heavy", " ".join(REVIEWS.text[:9]) + " q9"]
)
def test_the_bars_add_up_to_each_model_s_log_odds(settings, text):
    vectorizer, models = fitted(**settings)
    scene = evidence_scene(text, vectorizer, models)
    assert len(scene) <= 14
    for panel, model in zip(scene.panels, models.values(), strict=True):
        logs = model.predict_log_proba(vectorizer.transform([text]))[0]
        (bars,) = (mark for mark in panel.marks if isinstance(mark, Bars))
        *parts, total = bars.values[-1] - bars.base
        assert [sum(parts), total] == pytest.approx([logs[1] - logs[0]] * 2)
        verdict = rf"P\(positive\) = σ\(\S+\) = {np.exp(logs[1]):.3f}"
        assert re.search(verdict, scene.captions[scene.start])


def test_unknown_words_are_shown_as_unknown():
    for panel in evidence_scene("great zzz great", *fitted()).panels:
        assert amounts(panel)["zzz"] == "unknown"
        assert amounts(panel)["great ×2"].startswith("+")


def test_typed_markup_stays_text(tmp_path):
    vectorizer, models = fitted(tokenizer=str.split)
    player = explore(lambda: evidence_scene("</script><b>x $5$ _x", vectorizer, models))
    assert list(amounts(player.scene.panels[0]))[1:4] == ["</script><b>x", "$5$", "_x"]
    player.save(tmp_path / "page.html")
    assert "</script><b>x" not in (tmp_path / "page.html").read_text("utf-8")


def test_models_that_cannot_be_weighed_are_refused():
    vectorizer = CountVectorizer()
    X = vectorizer.fit_transform(["a", "b", "c"])
    for models, words in [
        (MultinomialNB().fit(X, [0, 1, 1]), "with their titles"),
        ({"m": MultinomialNB().fit(X, [0, 1, 2])}, "two classes"),
        ({"m": BernoulliNB().fit(X, [0, 1, 1])}, "no word weights"),
        ({"m": MultinomialNB().fit(X[:, :2], [0, 1, 1])}, "other columns"),
    ]:
        with pytest.raises(ValueError, match=words):
            evidence_scene("a", vectorizer, models)
