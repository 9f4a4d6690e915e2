"""OLD NAME."""

# ruff: noqa
from lecturekit.models.corpus import Corpus, checked_token_lists, row_of
