"""A button that brings a file from the browser to the kernel. `web/upload.js` is the other half."""

from typing import Any

import anywidget
import traitlets

from lecturekit.player.static_page import script


class Upload(anywidget.AnyWidget):
    """A button to choose a file, of up to `most_bytes`, for `datasets.read_table`.

    The file comes in pieces. ipywidgets' own button sends it whole, and Jupyter drops a message of
    over 10 MB without a word, which leaves the file that was chosen before.
    """

    _esm = script("upload")
    accept = traitlets.Unicode(".csv,.tsv,.txt,.xlsx").tag(sync=True)
    most_bytes = traitlets.Int(200_000_000).tag(sync=True)
    status = traitlets.Unicode().tag(sync=True)

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._file: dict[str, Any] = {}
        self.on_msg(self._receive)

    @property
    def value(self) -> list[dict[str, Any]]:
        """The file that was chosen last, in a list as `ipywidgets.FileUpload` gives it."""
        if self._file and len(self._file["content"]) != self._file["size"]:
            raise ValueError(self.status)
        return [self._file] if self._file else []

    def _receive(self, _widget: "Upload", chosen: dict[str, Any], pieces: list[memoryview]) -> None:
        """A file's first message has its name and size, and each further one a piece of it."""
        if chosen:
            self._file = chosen | {"content": bytearray()}
        self._file["content"] += b"".join(pieces)
        name, size = self._file["name"], self._file["size"]
        arrived = len(self._file["content"])
        if size > self.most_bytes:
            self.status = f"{name} is over the limit of {self.most_bytes / 1e6:g} MB. Take a part."
        elif arrived != size:
            self.status = f"{arrived / size:.0%} of {name} has arrived. Wait for the rest."
        else:
            self.status = f"{name} is ready."
