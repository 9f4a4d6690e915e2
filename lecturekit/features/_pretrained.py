"""A sentence encoder that others have trained, as a source of features."""

import os
from typing import Any

import numpy as np
from tqdm import tqdm

from lecturekit.features._texts import listed_texts
from lecturekit.features._tfidf import unit_length
from lecturekit.features._tokens import normalize

# all-MiniLM-L6-v2 by the Sentence Transformers project (Apache 2.0), converted to ONNX by Xenova.
MODEL, REVISION = "Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9"
FILES = ("tokenizer.json", "onnx/model_quantized.onnx")
DIMENSIONS = 384


def pretrained_vectors(texts: Any, *, download: bool = False) -> np.ndarray:
    """Return a row of 384 numbers, of length 1, for each text, from its first 128 word pieces.

    This needs the `pretrained` extra, and the model, which is fetched only if `download` is true.
    Without the one it raises ImportError, and without the other OSError.
    """
    texts = [normalize(text) for text in listed_texts(texts)]
    tokenizer, network = _load(download)
    vectors = np.empty((len(texts), DIMENSIONS))
    # One text at a time: this model rounds to 8 bits on a scale that it sets for each batch, so in
    # a batch a text's vector would depend on the others.
    for i, text in enumerate(tqdm(texts, "Encoding", unit=" texts", delay=1)):
        ids = np.array([tokenizer.encode(text, padding=None).ids], dtype=np.int64)
        inputs = {"attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        (pieces,) = network.run(None, {"input_ids": ids, **inputs})
        vectors[i] = pieces[0].mean(axis=0)
    return unit_length(vectors)


def _load(download: bool) -> tuple[Any, Any]:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # Else onnxruntime reports to its makers.
    try:
        from onnxruntime import InferenceSession, SessionOptions
        from tokenizers import CompiledTokenizer, Tokenizer
    except ImportError as error:
        raise ImportError(
            "The pretrained encoder needs three more libraries. Run this in a new cell, then "
            "restart the kernel:\n"
            '%pip install "onnxruntime>=1.20" "tokenizers>=1,<2" "huggingface_hub>=1"'
        ) from error
    pieces, weights = _files(download)
    tokenizer: CompiledTokenizer = Tokenizer.from_file(pieces).compile()
    options = SessionOptions()
    options.intra_op_num_threads = 1  # On one short text, more threads mostly wait for each other.
    return tokenizer, InferenceSession(weights, options, providers=["CPUExecutionProvider"])


def _files(download: bool) -> list[str]:
    """Return the paths of the model's files in Hugging Face's cache."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    cached = [try_to_load_from_cache(MODEL, name, revision=REVISION) for name in FILES]
    if all(isinstance(path, str) for path in cached):
        return list(map(str, cached))
    if not download:
        raise FileNotFoundError(
            "The pretrained encoder is not on this computer. download=True fetches it (23 MB)."
        )
    print(f"Downloading {MODEL} (23 MB) from Hugging Face. This is needed only once.", flush=True)
    try:
        return [hf_hub_download(MODEL, name, revision=REVISION) for name in FILES]
    except Exception as error:  # The client's network errors share no other base class.
        raise ConnectionError(
            f"The download failed ({type(error).__name__}). Check the network and the free disk "
            "space, and run this again."
        ) from error
