"""The rows of one sheet of an .xlsx workbook, as text."""

import datetime
import io
import warnings
import zipfile
import zlib
from contextlib import closing
from typing import TYPE_CHECKING, Any

from lecturekit._reader.files import check_bytes, check_cells
from lecturekit._reader.rows import Rows, filled_width, packed

if TYPE_CHECKING:
    from openpyxl import Workbook

Values = list[tuple[object, ...]]  # a sheet's rows

# XML parsers raise subclasses of SyntaxError.
_DAMAGE = (zipfile.BadZipFile, zlib.error, SyntaxError, KeyError, IndexError, EOFError, OSError)


def is_workbook(data: bytes) -> bool:
    return data.startswith(b"PK\x03\x04")  # as any zip does


def sheet_rows(data: bytes, sheet: str | None, decimal: str, notes: list[str]) -> tuple[Rows, str]:
    """Return the rows and the name of a sheet: by default, the first visible one with a table."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if "xl/workbook.xml" not in archive.namelist():
                raise ValueError("This is an archive or document. Save the table as CSV or .xlsx.")
            check_bytes(sum(part.file_size for part in archive.infolist()), "the unpacked workbook")
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", UserWarning)  # about styles and other things not read
            values, name = _chosen_sheet(data, sheet, notes)
    except _DAMAGE:
        raise ValueError("The workbook is damaged. Open it and save it again.") from None
    return [(i, packed(_text(v, decimal) for v in row)) for i, row in enumerate(values, 1)], name


def _open(data: bytes, results: bool) -> "closing[Workbook]":
    import openpyxl  # slow to import

    return closing(openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=results))


def _chosen_sheet(data: bytes, sheet: str | None, notes: list[str]) -> tuple[Values, str]:
    with _open(data, results=False) as book:
        names = [one.title for one in book.worksheets if one.sheet_state == "visible"]
        if sheet is not None and sheet not in book.sheetnames:
            raise ValueError(f"There is no sheet {sheet!r}. Choose from {book.sheetnames}.")
        found: tuple[Values, str] | None = None
        for name in names if sheet is None else [sheet]:
            values = _values(book[name])
            wide_rows = sum(filled_width([_text(v, ".") for v in row]) > 1 for row in values[:100])
            if wide_rows > 1:
                found = values, name
                break
            if not found and any(map(any, values)):  # It may be a cover sheet, so look on.
                found = values, name
    if not found:
        raise ValueError("The sheet is empty.")
    values, name = found
    if sheet is None and len(names) > 1:
        notes.append(f"Other sheets: {[one for one in names if one != name]}. See sheet=.")
    return _with_results(data, name, values), name


def _values(sheet: Any) -> Values:
    sheet.reset_dimensions()  # Some programs state a wrong size, which would cut the table short.
    rows = []
    cells = 0
    for row in sheet.iter_rows(values_only=True):
        cells += len(row)
        check_cells(cells)
        rows.append(row)
    return rows


def _with_results(data: bytes, name: str, values: Values) -> Values:
    """Return the values with each formula replaced by its saved result."""
    formulas = [
        (i, j)
        for i, row in enumerate(values)
        for j, value in enumerate(row)
        if (isinstance(value, str) and value.startswith("=")) or hasattr(value, "ref")
    ]
    if not formulas:
        return values
    with _open(data, results=True) as book:
        results = _values(book[name])
    if all(results[i][j] is None for i, j in formulas):
        raise ValueError(
            f"The formula on line {formulas[0][0] + 1} has no saved result. Open the workbook in "
            "a spreadsheet program and save it again."
        )
    return results


def _text(value: object, decimal: str) -> str:
    if isinstance(value, float):
        return repr(value).replace(".", decimal)
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return "" if value is None else str(value)
