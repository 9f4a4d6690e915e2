"""Make the stored outputs that lesson 25 reads: python -m scripts.model_outputs.

It needs the extras `pretrained` and `language-models`, downloads about 700 MB, and runs for
some minutes.
"""

import json
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import train_test_split

from lecturekit import datasets
from lecturekit._hub import Source
from lecturekit.datasets._model_outputs import FOLDER, SCALE
from lecturekit.features import CountVectorizer, pretrained_vectors
from lecturekit.features._pretrained import FROZEN
from lecturekit.models import LogisticRegression
from lecturekit.models._estimator.hub import ENCODER, PROMPTED, batches_of, load
from lecturekit.models.pretrained import fine_tune, label_probabilities

SST = Source(
    "distilbert/distilbert-base-uncased-finetuned-sst-2-english",
    "714eb0fa89d2f80546fda750413ed43d93601a13",
    "Apache 2.0",
    269,
    ("config.json", "model.safetensors", "tokenizer_config.json", "vocab.txt"),
)
_QUESTION = "Review: {text}\nIs this review positive or negative?"
_EXAMPLES = {
    "A joy from start to finish": "positive",
    "Not worth the money": "negative",
    "Clumsy and far too slow": "negative",
    "Better than I had hoped": "positive",
}
_SHOTS = "".join(f"{_QUESTION.format(text=text)} {label}\n" for text, label in _EXAMPLES.items())
# Each prompt, with its word for a negative review and its word for a positive one.
PROMPTS = {
    "plain": (_QUESTION, ["negative", "positive"]),
    "liked": ("Review: {text}\nDid the writer like it?", ["no", "yes"]),
    "fill in": ("{text}\nAll in all, it was", ["bad", "good"]),
    "few-shot": (_SHOTS + _QUESTION, ["negative", "positive"]),
}
SPAM_PROMPTS = {
    "plain": ("Email subject: {text}\nIs this email spam?", ["no", "yes"]),
    "advertising": ("Email subject: {text}\nIs this an unwanted advertisement?", ["no", "yes"]),
    "either": ("Email subject: {text}\nIs this email normal or spam?", ["normal", "spam"]),
}


def parts_of(name: str) -> pd.DataFrame:
    return split(datasets.load(name), "sentiment", {"test": 500, "development": 200, "train": 1000})


def spam_parts() -> pd.DataFrame:
    """Return the parts of a sample in which half of the subjects are spam."""
    balanced = datasets.load("spam_subjects").groupby("label").sample(600, random_state=0)
    return split(balanced, "label", {"test": 300, "development": 100, "train": 600})


def split(rest: pd.DataFrame, label: str, sizes: dict[str, int]) -> pd.DataFrame:
    parts = []
    for part, size in sizes.items():
        rest, rows = train_test_split(rest, test_size=size, stratify=rest[label], random_state=0)
        parts.append(rows.assign(part=part))
    return pd.concat(parts)


def add_prompts(table: pd.DataFrame, prompts: dict[str, tuple[str, list[str]]]) -> None:
    """Give all but the training rows the probabilities of each prompt's label words."""
    judged = table[table["part"] != "train"]
    for prompt, (text, words) in prompts.items():
        P = label_probabilities(judged["text"], text, words, download=True)
        table.loc[judged.index, [f"{prompt}: negative", f"{prompt}: positive"]] = P


def store_spam() -> None:
    table = spam_parts()
    add_prompts(table, SPAM_PROMPTS)
    outputs = table.drop(columns=["text", "label"])
    outputs.to_csv(FOLDER / "spam_subjects.csv", index_label="row", float_format="%.4g")


def sst_labels(texts: Any) -> list[str]:
    torch, tokenizer, model = load(SST, "AutoModelForSequenceClassification", download=True)
    with torch.no_grad():
        codes = [c for b in batches_of(list(texts), tokenizer) for c in model(**b).logits.argmax(1)]
    return [model.config.id2label[int(code)].lower() for code in codes]


def main() -> None:
    seconds = {}

    def timed(what: str, function: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
        start = time.perf_counter()
        result = function(*arguments, **options)
        seconds[what] = round(time.perf_counter() - start, 3)
        return result

    for name in ("film_reviews", "product_reviews"):
        table = parts_of(name)
        train, test = (table[table["part"] == part] for part in ("train", "test"))
        add_prompts(table, PROMPTS)
        table.loc[test.index, "SST model"] = sst_labels(test["text"])
        if name == "film_reviews":
            table = table[table["part"] != "train"]
        else:
            vectors = pretrained_vectors(table["text"], download=True)
            np.save(
                FOLDER / "product_vectors.npy",
                (SCALE * vectors).round().clip(-127, 127).astype(np.int8),
            )
            predict = timed(
                "fine-tuned: training", fine_tune, train["text"], train["sentiment"], download=True
            )
            table.loc[test.index, "fine-tuned"] = timed("fine-tuned", predict, test["text"])
            timed("prompt", label_probabilities, test["text"], *PROMPTS["plain"])
            timed("frozen encoder", pretrained_vectors, test["text"])
            words = CountVectorizer().fit(train["text"])
            model = LogisticRegression().fit(words.transform(train["text"]), train["sentiment"])
            timed("bag of words", lambda: model.predict(words.transform(test["text"])))  # noqa: B023
        outputs = table.drop(columns=["text", "sentiment"])
        outputs.to_csv(FOLDER / f"{name}.csv", index_label="row", float_format="%.4g")
    store_spam()
    used = {"prompt": PROMPTED, "fine-tuned": ENCODER, "frozen encoder": FROZEN, "SST model": SST}
    models = {
        use: {
            "name": one.name,
            "revision": one.revision,
            "license": one.license,
            "MB": one.megabytes,
        }
        for use, one in used.items()
    }
    sources = {"format": 1, "models": models, "prompts": PROMPTS, "seconds": seconds}
    sources["spam prompts"] = SPAM_PROMPTS
    (FOLDER / "sources.json").write_text(json.dumps(sources, indent=1) + "\n", "utf-8")


if __name__ == "__main__":
    main()
