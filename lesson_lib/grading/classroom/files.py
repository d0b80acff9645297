"""Reading and writing the files of a class."""

import csv
import io
import json
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from ...errors import InputError
from ..sets import FORMAT, check_format

FORMULA_STARTS = ("=", "+", "-", "@")


def write(path: Path, text: str, encoding: str = "utf-8") -> None:
    """An interruption leaves the old file or the new one, never half of one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}")
    partial.write_text(text, encoding=encoding, errors="replace", newline="")
    partial.replace(path)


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
    """Rows of text under lower-case headings, with commas, semicolons or tabs between cells."""
    try:
        text = path.read_bytes().decode("utf-8-sig")
        delimiter = max(",;\t", key=text.partition("\n")[0].count)
        header, *rows = [*csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)] or [[]]
    except (UnicodeError, csv.Error):
        raise InputError(f"{path} cannot be read. Save it as “CSV UTF-8”.") from None
    header = [heading.strip().lower() for heading in header]
    if needs not in header:
        raise InputError(f"The first row of {path} must name a column `{needs}`.")
    cells = ([cell.strip() for cell in row] for row in rows)
    return [dict(zip(header, row, strict=False)) for row in cells if any(row)]
