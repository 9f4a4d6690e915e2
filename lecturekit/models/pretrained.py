"""Two ways to classify with a language model that others have trained: prompt it, or tune it."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from lecturekit import _inputs
from lecturekit._progress import progress
from lecturekit.models._estimator.hub import ENCODER, PROMPTED, batches_of, load, token_of
from lecturekit.models.matrices import Array

__all__ = ["fine_tune", "label_probabilities"]


def label_probabilities(
    texts: Any, prompt: str, words: Sequence[str], *, download: bool = False
) -> Array:
    """Return, for each text, the probability that Flan-T5's answer starts with each of the words.

    Each text takes the place of "{text}" in the prompt. This needs the `language-models` extra,
    and the model, which is fetched only if `download` is true.
    """
    if "{text}" not in prompt:
        raise ValueError("Write {text} in the prompt, where each text is to stand.")
    torch, tokenizer, model = load(PROMPTED, "AutoModelForSeq2SeqLM", download)
    columns = [token_of(word, tokenizer) for word in words]
    filled = [prompt.replace("{text}", text) for text in _inputs.as_column(texts, "texts")]
    rows = []
    for batch in progress(batches_of(filled, tokenizer), "Prompting", "batch"):
        start = torch.full((len(batch["input_ids"]), 1), model.config.decoder_start_token_id)
        with torch.no_grad():
            scores = model(**batch, decoder_input_ids=start).logits[:, 0]  # one for every token
        rows += scores.softmax(dim=1)[:, columns].tolist()
    return np.reshape(rows, (-1, len(words)))


def fine_tune(
    texts: Any, labels: Any, *, epochs: int = 3, seed: int = 0, download: bool = False
) -> Callable[[Any], Array]:
    """Train all of a small encoder on labeled texts. Return a function from texts to labels."""
    texts = _inputs.as_column(texts, "texts")
    classes, y = np.unique(_inputs.as_labels(labels, len(texts)), return_inverse=True)
    torch, tokenizer, encoder = load(ENCODER, "AutoModel", download)
    batches_of(texts, tokenizer)  # A text that is too long is refused before any training.
    torch.manual_seed(seed)
    output = torch.nn.Linear(encoder.config.hidden_size, len(classes))  # softmax regression

    def scores(batch: Any) -> Any:
        vectors = encoder(**batch).last_hidden_state
        is_word = batch["attention_mask"][:, :, None]
        return output((vectors * is_word).sum(dim=1) / is_word.sum(dim=1))

    # The steps are small, so that the encoder does not forget what it knows.
    adam = torch.optim.Adam([*encoder.parameters(), *output.parameters()], lr=1e-4)
    encoder.train()
    for _ in progress(range(epochs), "Fine-tuning", "epoch"):
        order = torch.randperm(len(y)).numpy()
        for start in range(0, len(y), 16):
            rows = order[start : start + 16]
            (batch,) = batches_of(texts[rows], tokenizer, size=16)
            loss = torch.nn.functional.cross_entropy(scores(batch), torch.tensor(y[rows]))
            adam.zero_grad()
            loss.backward()
            adam.step()
    encoder.eval()

    def predict(new_texts: Any) -> Array:
        batches = batches_of(_inputs.as_column(new_texts, "texts"), tokenizer)
        with torch.no_grad():
            return classes[[c for batch in batches for c in scores(batch).argmax(dim=1).tolist()]]

    return predict
