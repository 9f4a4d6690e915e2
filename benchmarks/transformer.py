"""Our transformer's training beside PyTorch's, on one core: python -m benchmarks.transformer."""

from collections import deque
from functools import partial
from timeit import timeit

import numpy as np
import torch
from threadpoolctl import threadpool_limits

from benchmarks.table import in_turns, print_table
from lecturekit import datasets
from lecturekit.models import TransformerClassifier
from tests.models.torch_twin import twin_of, twin_steps


def report() -> None:
    sentences = datasets.two_clauses(2500)
    texts, y = sentences["text"].str.split(), (sentences["sentiment"] == "positive").to_numpy(int)
    model, rng = TransformerClassifier(random_state=0), np.random.default_rng(0)
    model.steps(texts, y)
    tokens, start = model._padded(model._numbered(texts)), model.weights_
    batches = [
        (tokens[r], y[r]) for _ in range(12) for r in np.array_split(rng.permutation(2500), 40)
    ]

    def ours() -> None:
        model.fit(texts, y)

    def theirs(kind: torch.dtype) -> None:
        twin = {name: w.detach().to(kind).requires_grad_() for name, w in twin_of(start).items()}
        deque(twin_steps(twin, batches, 0.01))

    runs = {
        "Ours, the whole fit": ours,
        "PyTorch, 64 bits like ours": partial(theirs, torch.float64),
        "PyTorch, 32 bits": partial(theirs, torch.float32),
    }
    torch.set_num_threads(1)
    with threadpool_limits(1):
        seconds = in_turns([partial(timeit, run, number=1) for run in runs.values()], rounds=5)  # type: ignore[arg-type]
    rows = [(name, f"{own:.2f}", f"{seconds[0] / own:.2f}") for name, own in zip(runs, seconds)]
    print_table("Lesson 24's training", ["480 updates", "Seconds", "Our time over this"], rows)


if __name__ == "__main__":
    report()
