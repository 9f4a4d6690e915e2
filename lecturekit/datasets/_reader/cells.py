"""Rows and cells as positions in one run of UTF-8: making a string of each is far slower."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

_SHORT = 32  # Cells of up to this many bytes are handled in bulk.
_SLACK = bytes(_SHORT + 8)  # so that a block can be read from any cell
_VISIBLE = np.ones(256, dtype=bool)  # the bytes with which no kind of space begins
_VISIBLE[[*range(33), 0xC2, 0xE1, 0xE2, 0xE3]] = False
_KEEP = np.array([256**n - 1 for n in range(9)], dtype="<u8")  # the first n bytes of 8
_SCRAMBLE = np.uint64(0x9E3779B97F4A7C15)  # Odd, so it merges nothing. It speeds up the hashing.
# Before version 3.1, pandas by default misses the last bit of some numbers.
_OLD_PANDAS = tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1)
_EXACT: dict[str, Any] = {"float_precision": "round_trip"} if _OLD_PANDAS else {}


class Row(NamedTuple):
    line: int
    cells: list[str]


@dataclass
class Cells:
    """Cell i is data[starts[i]:ends[i]]. No cell holds a NUL."""

    data: bytes
    starts: np.ndarray
    ends: np.ndarray

    def __getitem__(self, which: Any) -> Self:
        return replace(self, starts=self.starts[which], ends=self.ends[which])

    @property
    def lengths(self) -> np.ndarray:
        return self.ends - self.starts

    def strings(self) -> list[str]:
        data = self.data
        return [data[a:b].decode() for a, b in zip(self.starts.tolist(), self.ends.tolist())]

    def byte(self, at: np.ndarray) -> np.ndarray:
        return np.frombuffer(self.data, np.uint8).take(at)

    def surely_filled(self) -> np.ndarray:
        return (self.lengths > 0) & _VISIBLE.take(self.byte(self.starts))

    def block(self) -> np.ndarray:
        """Return a row of bytes for each cell, ending in zeros. A long cell is cut short."""
        lengths = self.lengths
        words = min(int(lengths.max(initial=0)), _SHORT) // 8 + 1
        everywhere = np.ndarray(len(self.data) - _SHORT - 7, f"V{8 * words}", self.data, strides=1)
        block = everywhere[self.starts].view("<u8").reshape(-1, words)
        kept = np.arange(_SHORT + 1)[:, np.newaxis] - 8 * np.arange(words)
        block &= _KEEP[kept.clip(0, 8)].take(lengths, axis=0, mode="clip")
        return block.view(np.uint8)

    def long(self) -> np.ndarray:
        return self.lengths > _SHORT

    def groups(self, block: np.ndarray, apart: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Number the cells by their rows in a block, or by their own text if they are `apart`.

        Returns each cell's group and each group's first cell, in order of appearance.
        """
        first, *others = block.view("<u8").T
        codes = _numbered(first * _SCRAMBLE)
        for word in others:
            codes = _numbered(codes * len(codes) + _numbered(word * _SCRAMBLE))
        if apart.any():
            codes[apart] = -1 - _numbered(np.array(self[apart].strings(), dtype=object))
            codes = _numbered(codes)
        return codes, np.maximum.accumulate(codes).searchsorted(np.arange(codes.max() + 1))


def _numbered(values: np.ndarray) -> np.ndarray:
    return pd.factorize(values, size_hint=256)[0]


def forms(block: np.ndarray) -> np.ndarray:
    """Return the block with every digit as 1, but for a leading 0: 20.05 has the form 11.01."""
    flat = block.ravel()
    values = flat - ord("0")
    digit = values < 10
    changed = digit & (values > 0)
    changed[1:] |= digit[1:] & digit[:-1]
    values -= 1
    values *= changed
    return (flat - values).reshape(block.shape)


def floats(block: np.ndarray, respellings: dict[str, str]) -> np.ndarray:
    """Return the number in each row of a block, once some of its characters are replaced."""
    lines = block | (block == 0) * np.uint8(ord(" "))
    lines[:, -1] = ord("\n")
    data = lines.tobytes()
    for old in sorted(respellings, key=lambda old: respellings[old] != ""):  # removals first
        data = data.replace(old.encode(), respellings[old].encode())
    options = {"header": None, "dtype": float, "na_filter": False, "low_memory": False, **_EXACT}
    try:
        return pd.read_csv(io.BytesIO(data), **options)[0].to_numpy()
    except ValueError:  # pandas refuses "inf" before a space and, in older versions, 1e999.
        return np.array(data.split(), dtype=float)


@dataclass
class Rows:
    """Row i is on line lines[i], and has widths[i] cells from cells[firsts[i]] on."""

    cells: Cells
    lines: np.ndarray
    firsts: np.ndarray
    widths: np.ndarray

    @classmethod
    def split(cls, text: str, separator: str) -> Self:
        """Return a row for each line, with a new cell at every separator."""
        mark = separator if len(separator.encode()) == 1 else "\0"
        text = text.replace(separator, mark) if separator else text
        data = b"".join([text.encode(), b"\n", _SLACK])
        raw = np.frombuffer(data, np.uint8)[: -len(_SLACK)]
        breaks = raw == ord("\n")
        breaks |= raw == ord(mark)
        ends = np.flatnonzero(breaks)
        lasts = np.flatnonzero(raw.take(ends) == ord("\n"))
        widths = np.diff(lasts, prepend=-1)
        edges = np.concatenate([[-1], ends], dtype=np.int32)
        cells = Cells(data, edges[:-1] + 1, edges[1:])
        return cls(cells, np.arange(1, len(lasts) + 1), lasts + 1 - widths, widths)

    @classmethod
    def of(cls, rows: Sequence[Row]) -> "Rows":
        return cls.split("", "")[:0].merged(rows)

    def merged(self, rows: Sequence[Row]) -> "Rows":
        """Return these rows and some more, in the order of their lines."""
        old = self.cells
        added = "".join(["\0".join(row.cells) + "\0" for row in rows if row.cells]).encode()
        edges = len(old.data) + np.append(-1, np.flatnonzero(np.frombuffer(added, np.uint8) == 0))
        cells = Cells(
            b"".join([old.data, added, _SLACK]),
            np.concatenate([old.starts, edges[:-1] + 1], dtype=np.int32),
            np.concatenate([old.ends, edges[1:]], dtype=np.int32),
        )
        widths = np.array([len(row.cells) for row in rows], dtype=int)
        lines = np.append(self.lines, np.array([row.line for row in rows], dtype=int))
        firsts = np.append(self.firsts, len(old.starts) + widths.cumsum() - widths)
        together = Rows(cells, lines, firsts, np.append(self.widths, widths))
        return together[lines.argsort(kind="stable")]

    def __len__(self) -> int:
        return len(self.lines)

    def __getitem__(self, which: slice | np.ndarray) -> "Rows":
        return Rows(self.cells, self.lines[which], self.firsts[which], self.widths[which])

    def __iter__(self) -> Iterator[Row]:
        for i in range(0, len(self), 250):
            some = self[i : i + 250]
            offsets = some.widths.cumsum() - some.widths
            which = np.repeat(some.firsts - offsets, some.widths) + np.arange(some.widths.sum())
            strings = self.cells[which].strings()
            for line, at, width in zip(*(a.tolist() for a in (some.lines, offsets, some.widths))):
                yield Row(line, strings[at : at + width])

    def row(self, i: int) -> Row:
        return next(iter(self[np.array([i])]))

    def column(self, j: int) -> Cells:
        """Return each row's cell j, which is empty if the row is shorter."""
        at = self.firsts + j
        starts, ends = (a.take(at, mode="clip") for a in (self.cells.starts, self.cells.ends))
        np.copyto(ends, starts, where=self.widths <= j)
        return Cells(self.cells.data, starts, ends)

    def filled(self, start: int = 0) -> np.ndarray:
        """Return which rows hold more than spaces, from a column on."""
        filled = np.zeros(len(self), dtype=bool)
        if (self.widths > start).any():
            cells = self.column(start)
            filled = cells.surely_filled()
            doubtful = ~filled & (self.widths > start + (cells.lengths == 0))
            filled[doubtful] = [any(map(str.strip, row.cells[start:])) for row in self[doubtful]]
        return filled
