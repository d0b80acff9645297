"""Reading and writing the files of a class."""

import csv
import io
import json
from collections.abc import Iterable, Mapping, Sequence
from itertools import dropwhile
from pathlib import Path
from typing import Any

from ...data.readers.files import read_text
from ...data.saving import write_whole
from ...errors import InputError
from ..sets import FORMAT, check_format

FORMULA_STARTS = ("=", "+", "-", "@")


def write(path: Path, text: str, encoding: str = "utf-8") -> None:
    write_whole(path, text.encode(encoding, errors="replace"))


def write_record(path: Path, record: Mapping[str, Any]) -> None:
    write(path, json.dumps({"format": FORMAT, **record}) + "\n")


def read_record(path: Path) -> dict[str, Any]:
    try:
        record = dict(json.loads(path.read_bytes()))
    except (ValueError, TypeError):
        raise InputError(f"{path} is damaged. Restore it from a backup, or remove it.") from None
    check_format(record.get("format"), str(path))
    return record


def as_text(value: Any) -> Any:
    """A spreadsheet would run a name such as =HYPERLINK(...) as a formula."""
    risky = isinstance(value, str) and value.lstrip().startswith(FORMULA_STARTS)
    return f"'{value}" if risky else value


def write_table(path: Path, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    text = io.StringIO()
    table = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    table.writerows([columns, *(map(as_text, row) for row in rows)])
    write(path, text.getvalue(), "utf-8-sig")  # the mark tells Excel the encoding


def read_table(path: Path, needs: str) -> list[dict[str, str]]:
    """Rows of text under lower-case headings. The header is the first row that names `needs`."""
    text = read_text(path)
    try:
        readings = [_from_header(text, separator, needs) for separator in ",;\t"]
    except csv.Error as error:
        raise InputError(f"{path} cannot be read: {error}. Save it as CSV.") from None
    if not any(readings):
        raise InputError(f"No row of {path} names a column `{needs}`.")
    header, *rows = max(filter(None, readings), key=lambda rows: len(rows[0]))
    header = [heading.lower() for heading in header]
    if twice := [heading for heading in header if heading and header.count(heading) > 1]:
        raise InputError(f"{path} has two columns called `{twice[0]}`. Rename one.")
    for row in rows:
        if any(row[len(header) :]):
            raise InputError(
                f"In {path}, the row that starts {row[0]!r} has more cells than the header. "
                "Give each column a heading, and put quotation marks around a cell with a comma."
            )
    return [dict(zip(header, row, strict=False)) for row in rows]


def _from_header(text: str, separator: str, needs: str) -> list[list[str]]:
    rows = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    filled = filter(any, ([cell.strip() for cell in row] for row in rows))
    return list(dropwhile(lambda row: needs not in map(str.lower, row), filled))
