"""What a folder of slides holds, so that a later build can tell which of it is stale."""

from dataclasses import asdict, dataclass, field
from pathlib import Path

from lecturekit.course._publishing import publish, read_listing, written_before

LISTING = ".lecturekit-slides.json"


@dataclass
class Document:
    """A lesson's deck with its notes, a lecture's deck, or the book.

    `sources` has a stamp for each lesson that it was made from, and `files` are all that it needs.
    """

    name: str
    title: str = ""
    slide_count: int = 0
    sources: dict[str, str] = field(default_factory=dict)
    files: list[str] = field(default_factory=list)

    @property
    def stem(self) -> str:
        return Path(self.name).stem

    @property
    def has_notes(self) -> bool:
        return f"{self.stem}.pdf" in self.files


def documents_in(folder: Path) -> list[Document]:
    """Return what earlier builds wrote. Without notes of it, each is taken to be out of date."""
    own = {name for name in written_before(folder, LISTING) if (folder / name).is_file()}
    try:
        documents = [Document(**notes) for notes in read_listing(folder, LISTING)["documents"]]
    except (LookupError, TypeError):
        pages = [name for name in sorted(own) if name.endswith(".html") and name != "index.html"]
        documents = [Document(name, files=[name, f"{Path(name).stem}.pdf"]) for name in pages]
    for document in documents:
        document.files = [name for name in document.files if name in own]
    return [document for document in documents if document.name in own]


def publish_documents(draft: Path, folder: Path, new: list[Document], kept: list[Document]) -> None:
    files = {name for document in kept for name in document.files}
    notes = [asdict(document) for document in [*kept, *new]]
    publish(draft, folder, LISTING, files, documents=notes)
