"""Lecture notes: each lesson as a tagged PDF, and the course as one book."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from lecturekit.course._handing_out import Handout
from lecturekit.course._markup import text_of
from lecturekit.course._notes.chapter import chapter_of
from lecturekit.course._notes.tree import Tree, tree_of
from lecturekit.course._notes.typesetter import Typesetter
from lecturekit.course._record.record import Record

__all__ = ["BOOK", "Typesetter", "tree_of", "write_notes"]

BOOK = "lecture-notes.pdf"


class Chapter(NamedTuple):
    """`files` are the pictures that the tree names."""

    title: str
    tree: Tree
    files: dict[str, bytes]


def write_notes(records: Sequence[Record], course: Handout, folder: Path, with_book: bool) -> None:
    """Write STEM.pdf for each lesson, and perhaps all of them as a book."""
    typesetter = Typesetter(course.language, course.title, course.author)
    chapters = {record.lesson.stem: _chapter(record) for record in records}
    with ThreadPoolExecutor(os.cpu_count()) as pool:  # Typst lets other threads run.
        jobs = []
        if with_book:  # It takes longest, so it starts first.
            jobs.append(pool.submit(_write_book, chapters, course, folder / BOOK, typesetter))
        for stem, (title, tree, files) in chapters.items():
            path = folder / f"{stem}.pdf"
            jobs.append(pool.submit(typesetter.write, path, files, title=title, chapter=tree))
        try:
            for job in jobs:
                job.result()
        finally:
            pool.shutdown(cancel_futures=True)


def _chapter(record: Record) -> Chapter:
    page = chapter_of(record)
    title = text_of(str(page.h1))
    files: dict[str, bytes] = {}
    return Chapter(title, tree_of(page, files), files)


def _write_book(
    chapters: dict[str, Chapter], course: Handout, path: Path, typesetter: Typesetter
) -> None:
    parts = []
    for part in course.parts:
        trees = [chapters[lesson.stem].tree for lesson in part.lessons if lesson.stem in chapters]
        if trees:
            parts.append({"title": part.title, "chapters": trees})
    files = {name: data for chapter in chapters.values() for name, data in chapter.files.items()}
    if course.logo:
        files["logo"] = course.logo.content
    typesetter.write(
        path,
        files,
        title=course.title,
        about=course.about,
        has_logo=bool(course.logo),
        parts=parts,
        glossary=[tree for chapter in chapters.values() for tree in _glossaries_in(chapter.tree)],
    )


def _glossaries_in(tree: Tree) -> Iterator[Tree]:
    if isinstance(tree, str):
        return
    if tree["tag"] == "glossary":
        yield tree
        return
    for child in tree.get("children", []):
        yield from _glossaries_in(child)
