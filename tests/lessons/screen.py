"""What a scene says in words and in tables, and the checks that this is true."""

import re

import numpy as np
import pytest

from lecturekit.scene import Text
from lecturekit.scene.tracks import frames_of
from tests.lessons.arithmetic import SIGNS, N, V, calculations

# Far cruder than the reader, so that a calculation which that cannot read is noticed.
LOOKS_LIKE_ARITHMETIC = re.compile(r"[\d)] [-+*/] [(\d][-+*/()\d., ]* = [-(\d]")
SHARES = re.compile(r"probability( p)?$|P\(.*\)$|(\w+[- ])*accuracy$|precision$|recall$")
COUNTS = re.compile(r"(ringed |voting )?point$|count$|mistakes$|votes$|texts$|examples$|updates$")


def texts_of(scene):
    """Return the captions, the questions and every text in the pictures, each once."""
    texts = [*scene.captions, scene.note]
    for question in (one for own in scene.questions.values() for one in own):
        texts += [question.prompt, *question.options, *question.options.values()]
    for panel in scene.panels:
        texts += frames_of(panel.title)
        texts += [label for mark in panel.marks for label in frames_of(mark.label)]
        for mark in (mark for mark in panel.marks if isinstance(mark, Text)):
            for frame in frames_of(mark.text):
                texts += np.ravel(frame).tolist()
    return list(dict.fromkeys(map(str, texts)))


def assert_arithmetic_holds(texts, what=""):
    """Redo every calculation in some texts, and return how many there are."""
    count = 0
    for text in texts:
        found = calculations(text)
        if not found:
            assert not LOOKS_LIKE_ARITHMETIC.search(text.translate(SIGNS)), f"unread: {text}"
        for one in found:
            assert one.holds, f"{what}: {one.text} gives {one.redone}, in {text!r}"
        count += len(found)
    return count


def tables_of(drawing, frame):
    """Return the label and the columns of each visible mark's table, with all its kept rows."""
    layers = (layer for sheet in drawing.sheets for layer in sheet.layers)
    return [
        (layer.table.label, {name: cells.at(frame) for name, cells in layer.table.columns})
        for layer in layers
        if layer.table and layer.at("visible", frame).any()
    ]


def assert_tables_are_true(drawing, point_sets, what=""):
    """Compare the tables of three frames with the data and with the captions."""
    scene = drawing.scene
    for frame in {0, len(scene) // 2, len(scene) - 1}:
        tables = tables_of(drawing, frame)
        for label, columns in tables:
            _assert_possible(columns, what)
            for data in point_sets:
                _assert_rows_of(data, label, columns, what)
        _assert_weights_of_caption(scene.captions[frame], tables, what)


def _assert_possible(columns, what):
    for name, values in columns.items():
        if values.dtype.kind not in "iuf":
            continue
        if SHARES.match(name):
            assert not ((values < 0) | (values > 1 + 1e-12)).any(), f"{what}: {name} {values}"
        if COUNTS.match(name):
            assert (values == np.abs(values.round())).all(), f"{what}: {name} {values}"


def _assert_rows_of(data, label, columns, what):
    if "point" not in columns:
        return
    source = data.to_frame().iloc[columns["point"]]
    for position, name in enumerate(source.columns):
        if name in columns and list(source.columns).count(name) == 1:
            assert np.allclose(columns[name], source.iloc[:, position], 1e-12, 0), f"{what}: {name}"
    if label in map(str, data.classes):
        assert (source.iloc[:, -1].astype(str) == label).all(), f"{what}: {label}"


def _assert_weights_of_caption(caption, tables, what):
    """A caption that works out one w must end on the w of a table."""
    said = re.findall(rf"\bw = (?:[^:\n]*? = )?({V})(?! [-+*])", caption.translate(SIGNS))
    listed = [
        np.concatenate([values for name, values in columns.items() if re.fullmatch("w.", name)])
        for _, columns in tables
        if "w₀" in columns
    ]
    if len(said) == 1 and listed:
        w = pytest.approx([float(entry) for entry in re.findall(N, said[0])], abs=0.0051, rel=0.05)
        assert any(own.tolist() == w for own in listed), f"{what}: {caption} beside {listed}"
