"""Load a language model, and feed it texts."""

from typing import Any

from lecturekit._hub import Source, paths_of

_MOST_TOKENS = 512
_FILES = ("config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json")

PROMPTED = Source(
    name="google/flan-t5-small",
    revision="0fc9ddf78a1e988dac52e2dac162b0ede4fd74ab",
    license="Apache 2.0",
    megabytes=311,
    files=_FILES,
)
ENCODER = Source(
    name="sentence-transformers/all-MiniLM-L6-v2",
    revision="1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    license="Apache 2.0",
    megabytes=91,
    files=_FILES,
)


def load(source: Source, reader: str, download: bool) -> tuple[Any, Any, Any]:
    """Return the module torch, the tokenizer, and a fresh copy of the model.

    `reader` names the class of `transformers` that loads the model.
    """
    try:
        import torch
        import transformers
    except ImportError as error:
        raise ImportError(
            "Language models need two more libraries. Run this in a new cell, then restart the "
            'kernel:\n%pip install "torch>=2.6" "transformers>=5"'
        ) from error
    transformers.logging.set_verbosity_error()
    # We check the files ourselves: without its own, transformers makes an empty tokenizer.
    folder = paths_of(source, download)[0].parent
    model = getattr(transformers, reader).from_pretrained(folder)
    return torch, transformers.AutoTokenizer.from_pretrained(folder), model


def batches_of(texts: Any, tokenizer: Any, size: int = 16) -> list[Any]:
    """Return the texts in order, as the model takes them. None is cut short."""
    parts = (list(texts[i : i + size]) for i in range(0, len(texts), size))
    batches = [tokenizer(part, padding=True, return_tensors="pt") for part in parts]
    longest = max((batch["input_ids"].shape[1] for batch in batches), default=0)
    if longest > _MOST_TOKENS:
        raise ValueError(f"A text has {longest:,} tokens, and {_MOST_TOKENS} fit. Shorten it.")
    return batches


def token_of(word: str, tokenizer: Any) -> int:
    tokens = tokenizer.encode(word, add_special_tokens=False)
    if len(tokens) != 1:
        raise ValueError(f"{word!r} is {len(tokens)} tokens to the model. Choose a commoner word.")
    return int(tokens[0])
