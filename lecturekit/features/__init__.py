"""From texts and dictionaries to the rows of numbers that a model needs."""

from lecturekit.features._counts import CountVectorizer
from lecturekit.features._dictionaries import DictVectorizer
from lecturekit.features._pretrained import pretrained_vectors
from lecturekit.features._sentiment import listed_words, sentiment_features
from lecturekit.features._tfidf import (
    TfidfVectorizer,
    inverse_document_frequency,
    tf_idf,
    unit_length,
)
from lecturekit.features._tokens import ngrams, tokenize
from lecturekit.features.subwords import BytePairEncoder

__all__ = [
    "BytePairEncoder",
    "CountVectorizer",
    "DictVectorizer",
    "TfidfVectorizer",
    "inverse_document_frequency",
    "listed_words",
    "ngrams",
    "pretrained_vectors",
    "sentiment_features",
    "tf_idf",
    "tokenize",
    "unit_length",
]
