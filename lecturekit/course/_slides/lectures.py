"""Decks that take slides from several lessons."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from lecturekit.course._lesson import Edition
from lecturekit.course._material import CourseError
from lecturekit.course._slides.blocks import Block
from lecturekit.course._slides.deck import Slide


class Lecture(NamedTuple):
    name: str
    title: str
    slides: list[Slide]
    lessons: list[Edition]


def check_lecture_tags(lesson: Edition) -> None:
    for cell in lesson.cells:
        if not all(re.fullmatch(r"[\w-]+(:\d+)?", tag) for tag in cell.values("lecture")):
            raise CourseError(f"In {cell}, write the tag as lecture:week-3 or lecture:week-3:2.")


def lectures_of(decks: Mapping[Edition, list[Slide]]) -> Iterator[Lecture]:
    """Gather the slides tagged `lecture:NAME`. A lesson with `lecture:NAME:3` comes third."""
    chosen: dict[str, dict[Edition, list[Slide]]] = defaultdict(lambda: defaultdict(list))
    places: dict[str, dict[Edition, float]] = defaultdict(dict)
    for lesson, deck in decks.items():
        for slide in deck:
            tags = [tag.partition(":") for tag in slide.lectures]
            for name in {name for name, _, _ in tags}:
                chosen[name][lesson].append(slide)
            for name, _, place in tags:
                if place:
                    places[name][lesson] = int(place)
    for name, found in sorted(chosen.items()):
        lessons = sorted(found, key=lambda lesson: places[name].get(lesson, math.inf))
        slides = [slide for lesson in lessons for slide in found[lesson]]
        title = name[0].upper() + name[1:].replace("-", " ")
        topics = "".join(f"<li>{slide.heading}</li>" for slide in slides if slide.is_title)
        opening = Slide(title, is_title=True, blocks=[Block("topics", f"<ul>{topics}</ul>")])
        yield Lecture(name, title, [opening, *slides], lessons)
