"""A sentence encoder that others have trained, as a source of features."""

import math
import os
from functools import partial
from typing import Any

import numpy as np

from lecturekit._hub import Source, paths_of
from lecturekit._progress import progress
from lecturekit.features._texts import listed_texts
from lecturekit.features._tfidf import unit_length
from lecturekit.features._tokens import normalize

# all-MiniLM-L6-v2 by the Sentence Transformers project (Apache 2.0), converted to ONNX by Xenova.
FROZEN = Source(
    name="Xenova/all-MiniLM-L6-v2",
    revision="751bff37182d3f1213fa05d7196b954e230abad9",
    license="Apache 2.0",
    megabytes=23,
    files=("tokenizer.json", "onnx/model_quantized.onnx"),
)
DIMENSIONS = 384
WINDOW = 126  # word pieces, or 128 with the marks of a start and an end
MOST_CHARACTERS = 100_000


def pretrained_vectors(texts: Any, *, download: bool = False) -> np.ndarray:
    """Return a row of 384 numbers, of length 1, for each text: the mean over its word pieces.

    A long text is read in windows of up to 126 pieces, and may have 100,000 characters.
    This needs the `pretrained` extra, and the model, which is fetched only if `download` is true.
    Without the one it raises ImportError, and without the other OSError.
    """
    texts = [normalize(text) for text in listed_texts(texts)]
    for i, text in enumerate(texts):
        if len(text) > MOST_CHARACTERS:
            raise ValueError(
                f"Text {i} has {len(text):,} characters, and the limit is {MOST_CHARACTERS:,}. "
                "Split it into shorter texts."
            )
    tokenizer, network = _load(download)
    vectors = np.empty((len(texts), DIMENSIONS))
    for i, text in enumerate(progress(texts, "Encoding", "text")):
        start, *pieces, end = tokenizer(text).ids
        windows = np.array_split(pieces, max(1, math.ceil(len(pieces) / WINDOW)))
        read = [_piece_vectors(network, [start, *window, end]) for window in windows]
        vectors[i] = np.concatenate(read).mean(axis=0)
    return unit_length(vectors)


def _piece_vectors(network: Any, pieces: list[int]) -> np.ndarray:
    # One window at a time: this model rounds to 8 bits on a scale that it sets for each batch, so
    # in a batch a text's vector would depend on the others.
    ids = np.array([pieces], dtype=np.int64)
    inputs = {"attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
    return network.run(None, {"input_ids": ids, **inputs})[0][0]


def _load(download: bool) -> tuple[Any, Any]:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # Else onnxruntime reports to its makers.
    try:
        from onnxruntime import InferenceSession, SessionOptions
        from tokenizers import Tokenizer
    except ImportError as error:
        raise ImportError(
            "The pretrained encoder needs three more libraries. Run this in a new cell, then "
            "restart the kernel:\n"
            '%pip install "onnxruntime>=1.20" "tokenizers>=0.20,<2" "huggingface_hub>=1"'
        ) from error
    pieces, weights = map(str, paths_of(FROZEN, download))
    reader: Any = Tokenizer.from_file(pieces)
    if hasattr(reader, "compile"):
        tokenizer = partial(reader.compile().encode, padding=None, truncation=None)
    else:  # before version 1, which transformers does not allow yet
        reader.no_padding()
        reader.no_truncation()
        tokenizer = reader.encode
    options = SessionOptions()
    options.intra_op_num_threads = 1  # On one short text, more threads mostly wait for each other.
    return tokenizer, InferenceSession(weights, options, providers=["CPUExecutionProvider"])
