"""Probes for a study with scikit-learn. Each runs beside the student's function, and reports."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from lecturekit.exercises._checker.running import Function

# A number for the vectorizer, whether it learned or only read, and the texts.
Use = tuple[int, bool, set[str]]


def vectorizer_uses(function: Function, *case: Any) -> list[Use]:
    """Return which texts each vectorizer learned from or read."""
    with _watching_vectorizers() as uses:
        function(*case)
    return uses


def models_made(texts: Any, labels: Any, function: Function) -> dict[str, dict[str, Any]] | None:
    """Describe each model in the dictionary that the function returns. None if it returns none."""
    models, others = function(), function()
    if not isinstance(models, dict) or not all(hasattr(one, "fit") for one in models.values()):
        return None
    return {
        str(name): {
            "is_baseline": is_baseline(model),
            "settings": repr(model),
            "is_new": model is not others.get(name),
            "failure": _failure_to_learn(model, texts, labels),
        }
        for name, model in models.items()
    }


def is_baseline(model: Any) -> bool:
    from sklearn.dummy import DummyClassifier

    return isinstance(model[-1] if hasattr(model, "steps") else model, DummyClassifier)


def _failure_to_learn(model: Any, texts: Any, labels: Any) -> str:
    from sklearn.base import clone

    try:
        clone(model).fit(texts, labels).predict(texts)
    except Exception as error:
        return str(error) or type(error).__name__
    return ""


@contextmanager
def _watching_vectorizers() -> Iterator[list[Use]]:
    from unittest.mock import patch

    from sklearn.feature_extraction.text import CountVectorizer

    uses: list[Use] = []
    numbers: dict[CountVectorizer, int] = {}

    def watched(method: Function, learns: bool) -> Callable[..., Any]:
        def call(vectorizer: CountVectorizer, texts: Any, *rest: Any) -> Any:
            texts = list(texts)
            uses.append((numbers.setdefault(vectorizer, len(numbers)), learns, set(texts)))
            return method(vectorizer, texts, *rest)

        return call

    with patch.multiple(
        CountVectorizer,
        fit_transform=watched(CountVectorizer.fit_transform, learns=True),
        transform=watched(CountVectorizer.transform, learns=False),
    ):
        yield uses
