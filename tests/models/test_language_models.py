"""Lesson 25's stored outputs against the real models, and what happens without those."""

import shlex
import shutil
import sys
import tomllib

import numpy as np
import pytest
from pytest import approx

from lecturekit import datasets
from lecturekit._hub import paths_of
from lecturekit.features import pretrained_vectors
from lecturekit.models._estimator import hub
from lecturekit.models.pretrained import fine_tune, label_probabilities
from scripts import model_outputs as script
from tests.lessons.running import ROOT

needs_extra = pytest.mark.extra("transformers")
each_table = pytest.mark.parametrize("name", ["film_reviews", "product_reviews"])


@each_table
def test_the_stored_rows_prompts_and_revisions_are_the_scripts(name):
    stored, wanted = datasets.model_outputs(name), script.parts_of(name)
    assert stored[["text", "part"]].equals(wanted.loc[stored.index, ["text", "part"]])
    assert stored.attrs["prompts"] == {k: list(v) for k, v in script.PROMPTS.items()}
    revisions = {source["revision"] for source in stored.attrs["models"].values()}
    assert revisions > {hub.PROMPTED.revision, hub.ENCODER.revision, script.SST.revision}


@needs_extra
@each_table
def test_the_real_models_give_a_sample_of_the_stored_outputs(name):
    rows = datasets.model_outputs(name).query("part == 'test'").sample(6, random_state=0)
    for prompt, (text, words) in script.PROMPTS.items():
        stored = rows[[f"{prompt}: negative", f"{prompt}: positive"]].to_numpy()
        assert label_probabilities(rows["text"], text, words, download=True) == approx(
            stored, rel=2e-3
        )
    assert script.sst_labels(rows["text"]) == rows["SST model"].tolist()
    if "vector" in rows:  # Its 8-bit arithmetic differs a little between processors.
        cosines = np.vecdot(
            pretrained_vectors(rows["text"], download=True), np.stack(rows["vector"])
        )
        assert cosines.min() > 0.98


def test_the_stored_spam_rows_and_prompts_are_the_scripts():
    stored = datasets.model_outputs("spam_subjects")
    assert stored[["text", "label", "part"]].equals(script.spam_parts())
    assert stored.attrs["prompts"] == {k: list(v) for k, v in script.SPAM_PROMPTS.items()}


@needs_extra
def test_the_real_model_gives_a_sample_of_the_stored_spam_outputs():
    rows = datasets.model_outputs("spam_subjects").query("part == 'test'")[:4]
    for prompt, (text, words) in script.SPAM_PROMPTS.items():
        stored = rows[[f"{prompt}: negative", f"{prompt}: positive"]].to_numpy()
        P = label_probabilities(rows["text"], text, words, download=True)
        assert P == approx(stored, rel=2e-3)  # noqa: SIM300


@needs_extra
def test_a_short_fine_tuning_mostly_agrees_with_the_stored_one():
    table = datasets.model_outputs("product_reviews")
    train, test = table.query("part == 'train'")[:160], table.query("part == 'test'")[:100]
    predict = fine_tune(train["text"], train["sentiment"], epochs=2, download=True)
    assert np.mean(predict(test["text"]) == test["fine-tuned"]) > 0.8


@needs_extra
@pytest.mark.parametrize(
    ("texts", "prompt", "word", "cause"),
    [
        (["a"], "no place", "no", "{text}"),
        (["a"], "{text}", "unrechargeable", "commoner word"),
        (["word " * 600], "{text}", "no", "512 fit"),
    ],
)
def test_bad_input_names_its_cause(texts, prompt, word, cause):
    with pytest.raises(ValueError, match=cause):
        label_probabilities(texts, prompt, [word, "yes"], download=True)


def test_without_the_extra_the_error_has_the_command_that_installs_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(ImportError) as error:
        label_probabilities(["good"], "{text}", ["no", "yes"], download=True)
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"][
        "optional-dependencies"
    ]
    assert shlex.split(str(error.value).splitlines()[-1])[2:] == extras["language-models"]


@needs_extra
def test_nothing_is_fetched_unasked_and_a_failed_download_says_so(monkeypatch, capsys, tmp_path):
    said_before = []

    def refuse(*_, **__):
        said_before.append(capsys.readouterr().out)
        raise OSError

    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.hf_hub_download", refuse)
    with pytest.raises(FileNotFoundError, match="91 MB.*download=True"):
        fine_tune(["a", "b"], [0, 1])
    assert not said_before
    with pytest.raises(ConnectionError, match="Check the network"):
        fine_tune(["a", "b"], [0, 1], download=True)
    assert "Downloading" in said_before[0]


@needs_extra
def test_a_download_that_stopped_after_the_weights_is_completed(monkeypatch, tmp_path):
    whole = paths_of(hub.ENCODER, download=True)[0].parent
    part = tmp_path / whole.relative_to(whole.parents[2])
    part.mkdir(parents=True)
    for name in ("config.json", "model.safetensors"):
        shutil.copyfile(whole / name, part / name)

    def fetch(_model, name, revision):
        return shutil.copyfile(whole / name, part / name)

    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.hf_hub_download", fetch)
    with pytest.raises(FileNotFoundError, match="only partly.*download=True"):
        hub.load(hub.ENCODER, "AutoModel", download=False)
    _, tokenizer, _ = hub.load(hub.ENCODER, "AutoModel", download=True)
    assert tokenizer.tokenize("A good phone") == ["a", "good", "phone"]
