"""Fetch a language model from Hugging Face, with consent, and feed it texts."""

from typing import Any, NamedTuple

_MOST_TOKENS = 512


class Source(NamedTuple):
    name: str
    revision: str
    license: str
    megabytes: int
    reader: str  # the class of `transformers` that loads it


PROMPTED = Source(
    "google/flan-t5-small",
    "0fc9ddf78a1e988dac52e2dac162b0ede4fd74ab",
    "Apache 2.0",
    311,
    "AutoModelForSeq2SeqLM",
)
ENCODER = Source(
    "sentence-transformers/all-MiniLM-L6-v2",
    "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    "Apache 2.0",
    91,
    "AutoModel",
)


def load(source: Source, download: bool) -> tuple[Any, Any, Any]:
    """Return the module torch, the tokenizer, and a fresh copy of the model."""
    try:
        import torch
        import transformers
    except ImportError as error:
        raise ImportError(
            "Language models need two more libraries. Run this in a new cell, then restart the "
            'kernel:\n%pip install "torch>=2.6" "transformers>=5"'
        ) from error
    transformers.logging.set_verbosity_error()

    def read(local_files_only: bool) -> tuple[Any, Any, Any]:
        options = {"revision": source.revision, "local_files_only": local_files_only}
        model = getattr(transformers, source.reader).from_pretrained(
            source.name, use_safetensors=True, **options
        )
        return torch, transformers.AutoTokenizer.from_pretrained(source.name, **options), model

    size = f"{source.name} ({source.megabytes} MB)"
    try:
        return read(local_files_only=True)
    except (OSError, ValueError):
        if not download:
            raise FileNotFoundError(
                f"{size} is not on this computer. download=True fetches it."
            ) from None
    print(f"Downloading {size} from Hugging Face. This is needed only once.", flush=True)
    try:
        return read(local_files_only=False)
    except Exception as error:  # The client's network errors share no other base class.
        raise ConnectionError(
            f"The download failed ({type(error).__name__}). Check the network and the free disk "
            "space, and run this again."
        ) from error


def batches_of(texts: Any, tokenizer: Any, size: int = 16) -> list[Any]:
    """Return the texts in order, as the model takes them. None is cut short."""
    parts = (list(texts[i : i + size]) for i in range(0, len(texts), size))
    batches = [tokenizer(part, padding=True, return_tensors="pt") for part in parts]
    if (longest := max((b["input_ids"].shape[1] for b in batches), default=0)) > _MOST_TOKENS:
        raise ValueError(f"A text has {longest:,} tokens, and {_MOST_TOKENS} fit. Shorten it.")
    return batches


def token_of(word: str, tokenizer: Any) -> int:
    tokens = tokenizer.encode(word, add_special_tokens=False)
    if len(tokens) != 1:
        raise ValueError(f"{word!r} is {len(tokens)} tokens to the model. Choose a commoner word.")
    return int(tokens[0])
