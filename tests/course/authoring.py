"""Cells as an author would tag them."""

from nbformat.v4 import new_code_cell, new_markdown_cell


def tagged(source, *tags):
    """A source that starts with `md ` is Markdown, and any other is code."""
    make = new_markdown_cell if source.startswith("md ") else new_code_cell
    return make(source.removeprefix("md ").strip(), metadata={"tags": list(tags)})
