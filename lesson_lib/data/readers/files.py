"""From a file on disk to numbered lines of text."""

import csv
import io
import os
import unicodedata
import zlib
from collections.abc import Iterable
from datetime import date
from numbers import Real
from pathlib import Path
from typing import Any, TypeAlias
from zipfile import BadZipFile

from bs4 import UnicodeDammit
from xopen import xopen

from ...errors import InputError, check_count

File: TypeAlias = str | os.PathLike[str]
Lines: TypeAlias = dict[int, str]  # by their numbers in the file, from 1

ENCODINGS = ["utf-8", "windows-1252"]  # for a file with no byte-order mark
TOP = 100_000  # bytes
ZIP = b"PK\x03\x04"
NOT_A_TABLE = "The file is not a text table or an .xlsx workbook. Save it as CSV or as .xlsx."


def read_text(path: File, sheet: str | None = None) -> str:
    """A text file, or a workbook with its rows tab-separated."""
    content = _read_bytes(path)
    if content.startswith(ZIP):
        return _workbook_text(content, sheet)
    if sheet is not None:
        raise InputError(f"sheet={sheet!r} was given, but the file is not a workbook.")
    return _decode(content)


def read_lines(path: File, sheet: str | None = None, skip: int | Iterable[int] = ()) -> Lines:
    """The lines that are not blank or listed in `skip`."""
    lines = _numbered(read_text(path, sheet))
    for number in listed(skip):
        check_count("Each line in skip", number, 1)
        lines.pop(number, None)
    if not lines:
        raise InputError("The file is empty. Export or download it again.")
    return lines


def read_top(path: File) -> Lines | None:
    """The first lines of a large text file. None for any other file."""
    content = _read_bytes(path, TOP)
    if len(content) < TOP or content.startswith(ZIP):
        return None
    return _numbered(_decode(content.rpartition(b"\n")[0]))


def composed(text: str) -> str:
    """Accents have two spellings, and names from different files must match."""
    return unicodedata.normalize("NFC", text)


def listed(value: Any) -> list[Any]:
    """An argument that may be one value or several."""
    one = isinstance(value, str | Real) or not isinstance(value, Iterable)
    return [] if value is None else [value] if one else list(value)


def _decode(content: bytes) -> str:
    return UnicodeDammit(content or b"\n", user_encodings=ENCODINGS).unicode_markup or ""


def _numbered(text: str) -> Lines:
    lines = composed(text).replace("\r\n", "\n").replace("\r", "\n").split("\n")
    if "\0" in text:
        number = next(n for n, line in enumerate(lines, 1) if "\0" in line)
        raise InputError(f"Line {number} holds a NUL byte. {NOT_A_TABLE}")
    return {number: line for number, line in enumerate(lines, 1) if line.strip(' \t,;"')}


def _read_bytes(path: File, most: int = -1) -> bytes:
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"path must be the name of a file; got {type(path).__name__}.")
    file = Path(path).expanduser()
    try:
        with xopen(file, "rb", threads=0) as stream:
            return stream.read(most)
    except FileNotFoundError:
        raise InputError(
            f"There is no file '{file}'. The current folder is {Path.cwd()}."
        ) from None
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"'{file}' cannot be read: {error}. Is it a whole file?") from None


def _workbook_text(content: bytes, sheet: str | None) -> str:
    import openpyxl  # slow to import, and most files do not need it

    try:
        book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    except (BadZipFile, KeyError, OSError):
        raise InputError(f"{NOT_A_TABLE} If it is a zip archive, unpack it first.") from None
    pages = {page.title: page for page in book.worksheets}
    for page in pages.values():
        page.reset_dimensions()  # some programs record a wrong size
    if sheet is None:
        filled = [title for title, page in pages.items() if any(map(any, page.values))]
        sheet = filled[0] if len(filled) == 1 else None
        if not filled:
            return " "
    if not isinstance(sheet, str) or sheet not in pages:
        raise InputError(f"The workbook has the sheets {list(pages)}. Choose one with sheet=.")
    rows = [[_cell_text(value) for value in row] for row in pages[sheet].values]
    width, text = max(map(len, rows), default=0), io.StringIO()
    csv.writer(text, delimiter="\t").writerows(row + [""] * (width - len(row)) for row in rows)
    return text.getvalue()


def _cell_text(value: object) -> str:
    if isinstance(value, date):
        return f"{value:%Y-%m-%d}"
    return "" if value is None else " ".join(str(value).splitlines())
