"""Run cells in IPython, and collect what they show as a notebook's outputs."""

import io
import sys
import traceback
from base64 import b64encode
from typing import Any

from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from lecturekit.exercises.judging.plain import error_in_parts

_FORMATS = ["text/plain", "image/png"]
_MOST_PRINTED = 20_000  # letters, in one cell
_MOST_SHOWN = 4_000_000

# ("stdout" or "stderr", text), ("display" or "result", {format: text}), or ("error", type, text).
Output = tuple[Any, ...]


class Shell(InteractiveShell):
    """`outputs_of` runs a cell. What is printed at any other time is dropped."""

    @classmethod
    def started(cls) -> "Shell":
        config = Config()
        config.HistoryManager.enabled = False
        config.DisplayFormatter.active_types = _FORMATS
        shell = cls.instance(config=config, display_pub_class=_Publisher, displayhook_class=_Hook)
        shell.collector = _Collector()
        sys.stdout = _Stream(shell, "stdout")
        sys.stderr = _Stream(shell, "stderr")
        return shell

    def outputs_of(self, source: str) -> list[Output]:
        self.collector = collector = _Collector()
        result = self.run_cell(source, store_history=True)
        self.collector = _Collector()
        error = result.error_before_exec or result.error_in_exec
        if error is None:
            return collector.outputs
        return [*collector.outputs, ("error", error_in_parts(error)[0], _in_words(error))]

    def showtraceback(self, *_arguments: Any, **_named: Any) -> None:
        """`outputs_of` reports the error."""

    showsyntaxerror = showindentationerror = showtraceback

    def ask_exit(self) -> None:
        """`exit()` would cost every later answer."""

    def enable_gui(self, gui: str | None = None) -> None:
        """`%matplotlib` asks for this, but there are no windows."""


def _in_words(error: BaseException) -> str:
    """Return the error below the lines of the notebook that led to it."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if frame.filename.startswith("<ipython-input")]
    lines = [f"Line {frame.lineno}: {frame.line}\n" for frame in own[-5:]]
    return "".join([*lines, *traceback.format_exception_only(error)])[:_MOST_PRINTED]


class _Collector:
    def __init__(self) -> None:
        self.outputs: list[Output] = []
        self._printed = 0
        self._shown = 0

    def print(self, stream: str, text: str) -> None:
        if self._printed > _MOST_PRINTED:
            return
        self._printed += len(text)
        if self._printed > _MOST_PRINTED:
            text = f"{text[:_MOST_PRINTED]}\n… The rest is cut off."
        if self.outputs and self.outputs[-1][0] == stream:
            text = self.outputs.pop()[1] + text
        self.outputs.append((stream, text))

    def show(self, kind: str, data: dict[str, Any]) -> None:
        texts = {
            name: b64encode(content).decode() if isinstance(content, bytes) else str(content)
            for name, content in data.items()
            if name in _FORMATS
        }
        self._shown += 20_000 + sum(map(len, texts.values()))  # A flood of small ones counts too.
        if texts and self._shown <= _MOST_SHOWN:
            self.outputs.append((kind, texts))


class _Stream(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, shell: Shell, name: str) -> None:
        self._shell = shell
        self._name = name

    def write(self, text: str) -> int:
        if text:
            self._shell.collector.print(self._name, text)
        return len(text)


class _Publisher(DisplayPublisher):
    shell: Shell

    def publish(self, data: dict[str, Any], *_arguments: Any, **_named: Any) -> None:
        self.shell.collector.show("display", data)

    def clear_output(self, wait: bool = False) -> None:
        self.shell.collector.outputs.clear()


class _Hook(DisplayHook):
    shell: Shell

    def write_output_prompt(self) -> None:
        """A notebook has none."""

    def write_format_data(self, format_dict: dict[str, Any], md_dict: Any = None) -> None:
        self.shell.collector.show("result", format_dict)
