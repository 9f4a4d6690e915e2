"""The lessons as reveal.js decks. `reveal/` holds the files of reveal.js 6.0.2, unchanged."""

import tempfile
from pathlib import Path

from lecturekit.course._handing_out import Handout
from lecturekit.course._lesson import Edition
from lecturekit.course._markup import Markup
from lecturekit.course._material import CourseError
from lecturekit.course._notes import BOOK, write_notes
from lecturekit.course._publishing import check_room, files_in
from lecturekit.course._record.record import Record
from lecturekit.course._record.recording import Recorder
from lecturekit.course._slides.deck import Slide, has_slide_types, slides_of
from lecturekit.course._slides.documents import (
    LISTING,
    Document,
    documents_in,
    publish_documents,
)
from lecturekit.course._slides.lectures import check_lecture_tags, lectures_of
from lecturekit.course._slides.pages import write_deck, write_index


def build_slides(recorder: Recorder, folder: Path, pdf: bool, quick: bool) -> None:
    """Write the lessons' decks. The folder changes only if all of them succeed.

    The whole course also gives the lectures. A part of it leaves the folder's other decks in
    place, or writes them anew if their lessons have changed.
    """
    with_notes = {lesson.stem for lesson in recorder.handout.lessons if pdf}
    kept, stale = _earlier_documents(recorder, folder)
    remade = [document for document in stale if document.stem in recorder.stems]
    removed = [document for document in stale if document not in remade]
    if remade:
        recorder = recorder.with_more([document.stem for document in remade])
        with_notes |= {document.stem for document in remade if document.has_notes}
    course = recorder.handout
    lessons = [lesson for lesson in course.lessons if not (course.is_whole and lesson.is_project)]
    stamps = {lesson.stem: recorder.stamp_of(lesson.stem) for lesson in lessons}
    check_room(folder, ["index.html", *(f"{lesson.stem}.html" for lesson in lessons)], LISTING)
    for lesson in lessons:
        check_lecture_tags(lesson)
    records = recorder.records_of(lessons, quick)

    with tempfile.TemporaryDirectory() as temporary:
        draft = Path(temporary)
        new = _write_decks(records, course, stamps, draft)
        if with_notes:
            noted = [record for record in records if record.lesson.stem in with_notes]
            write_notes(noted, course, draft, with_book=course.is_whole)
        for document in new:
            if document.stem in with_notes:
                document.files.append(f"{document.stem}.pdf")
        if with_notes and course.is_whole:
            new.append(Document(BOOK, sources=stamps, files=[BOOK]))
        write_index(draft, course, [*kept, *new])
        check_room(folder, files_in(draft), LISTING)
        publish_documents(draft, folder, new, kept)
    if removed:
        names = ", ".join(sorted(document.name for document in removed))
        print(f"Removed {names}, as out of date. Without --only, all is written anew.")


def _earlier_documents(recorder: Recorder, folder: Path) -> tuple[list[Document], list[Document]]:
    """Return those in the folder that are not asked for now: the current ones, and the stale."""
    course = recorder.handout
    if course.is_whole:
        return [], []
    asked = {f"{lesson.stem}.html" for lesson in course.lessons}
    others = [document for document in documents_in(folder) if document.name not in asked]
    sources = {stem for document in others for stem in document.sources} & set(recorder.stems)
    stamps = {stem: recorder.stamp_of(stem) for stem in sources}
    current = [one for one in others if one.sources and one.sources.items() <= stamps.items()]
    return current, [document for document in others if document not in current]


def _write_decks(
    records: list[Record], course: Handout, stamps: dict[str, str], draft: Path
) -> list[Document]:
    documents = []
    decks: dict[Edition, list[Slide]] = {}

    def write(name: str, title: str, slides: list[Slide], lessons: list[Edition]) -> None:
        files = write_deck(draft, name, course, title, slides)
        sources = {lesson.stem: stamps[lesson.stem] for lesson in lessons}
        documents.append(Document(name, title, len(slides), sources, files))

    for record in records:
        lesson = record.lesson
        if not has_slide_types(lesson):
            print(
                f"No cell of {lesson.name} has the slide type Slide, "
                "so its slides are chosen by rule."
            )
        decks[lesson] = slides_of(record)
        if not decks[lesson]:
            raise CourseError(
                f"{lesson.name} has nothing to show. Give a cell the slide type Slide."
            )
        write(f"{lesson.stem}.html", Markup(record).title(), decks[lesson], [lesson])
    if course.is_whole:
        for lecture in lectures_of(decks):
            write(f"lecture_{lecture.name}.html", lecture.title, lecture.slides, lecture.lessons)
    return documents
