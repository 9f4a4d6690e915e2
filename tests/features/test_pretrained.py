"""The pretrained encoder: the real model, and what happens without it."""

import shlex
import sys
import tomllib

import numpy as np
import pandas as pd
import pytest

from lecturekit.features import pretrained_vectors
from tests.lessons.running import ROOT

needs_extra = pytest.mark.extra("onnxruntime")


@pytest.fixture
def requests(monkeypatch, tmp_path, capsys):
    """An empty cache and no network. The list has what was printed before each request."""
    printed = []

    def refuse(*_, **__):
        printed.append(capsys.readouterr().out)
        raise TimeoutError

    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.hf_hub_download", refuse)
    return printed


def test_without_the_extra_the_error_has_the_command_that_installs_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(ImportError) as error:
        pretrained_vectors(["good"], download=True)
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    command = shlex.split(str(error.value).splitlines()[-1])
    assert command == ["%pip", "install", *project["optional-dependencies"]["pretrained"]]


@needs_extra
def test_nothing_is_fetched_unasked(requests):
    with pytest.raises(OSError, match="download=True"):
        pretrained_vectors(["good"])
    assert not requests


@needs_extra
def test_a_download_is_announced_first_and_a_failure_has_its_remedy(requests):
    with pytest.raises(OSError, match="Check the network"):
        pretrained_vectors(["good"], download=True)
    assert "(23 MB) from Hugging Face" in requests[0]


@pytest.mark.parametrize(("texts", "words"), [("good", r"\[text\]"), (["good", None], "dropna")])
def test_anything_but_texts_is_refused(texts, words):
    with pytest.raises(ValueError, match=words):
        pretrained_vectors(texts)


@needs_extra
def test_the_real_model_knows_a_paraphrase_and_is_then_read_from_the_cache(monkeypatch):
    texts = [
        "The battery dies quickly.",
        "It runs out of power fast.",
        "Lovely colors!",
        "",
        "猫😀",
    ]
    X = pretrained_vectors(texts, download=True)
    assert X.shape == (5, 384)
    np.testing.assert_allclose(np.linalg.norm(X, axis=1), 1)
    assert X[0] @ X[1] > 0.45 > 0.2 > X[0] @ X[2]

    monkeypatch.setattr("huggingface_hub.hf_hub_download", None)
    np.testing.assert_array_equal(pretrained_vectors(pd.Series([texts[1]])), X[[1]])
    assert pretrained_vectors([]).shape == (0, 384)


@needs_extra
def test_a_long_text_is_read_to_its_end():
    opening = "The box came on a monday. " * 18  # 126 pieces, like each of the endings
    good, bad = "It is a really great phone. " * 18, "It is a really awful phone. " * 18
    X = pretrained_vectors([opening + good, opening + bad, good, bad], download=True)
    assert X[0] @ X[2] > X[1] @ X[2] + 0.03 and X[1] @ X[3] > X[0] @ X[3] + 0.03
    # Each window is read by itself, so their order does not count.
    np.testing.assert_allclose(pretrained_vectors([good + opening])[0], X[0], atol=1e-6)


def test_a_text_past_the_limit_is_refused_before_the_model_is_needed():
    with pytest.raises(ValueError, match="Text 1 has 100,001 characters.*100,000.*Split"):
        pretrained_vectors(["good", "a" * 100_001])
