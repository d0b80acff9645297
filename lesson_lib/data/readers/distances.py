"""Read a matrix of distances: square or triangular, as a table or in PHYLIP's format."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...errors import InputError, check_size
from ..matrices import as_distances
from .files import File, Lines, read_lines
from .grid import Grid
from .notes import Notes, kept_apart
from .numbers import Spelling, is_gap, is_number

MOST_ROWS = 5_000
JOB = "Reading distances"
NAME_WIDTH = 10  # in strict PHYLIP


class Row(NamedTuple):
    line: int
    name: str
    cells: list[str]


def read_distances(
    path: File,
    *,
    decimal: str | None = None,
    skip: int | Iterable[int] = (),
    sheet: str | None = None,
) -> pd.DataFrame:
    """A full symmetric matrix, with names on both axes. The options are those of `read_table`."""
    lines, notes = read_lines(path, sheet, skip), Notes()
    if re.fullmatch(r"\s*[1-9]\d*\s*", next(iter(lines.values()))):
        matrix = _phylip(lines, decimal, notes)
    else:
        check_size(JOB, len(lines) - 1, MOST_ROWS, matrices=12)
        grid = Grid(lines, rectangular=False)
        header, rows = _labelled_rows(grid)
        matrix = _matrix(rows, header, grid.separator, decimal, notes)
    return notes.attach(matrix)


def _phylip(lines: Lines, decimal: str | None, notes: Notes) -> pd.DataFrame:
    (first, count), *rest = lines.items()
    check_size(JOB, int(count), MOST_ROWS, matrices=12)
    numbered = bool(rest) and is_number(rest[0][1].split()[0])
    texts: Lines = {}
    for number, line in rest:  # a long row is wrapped, and only its first line has a name
        if (
            texts
            and is_number(line.split()[0])
            and (line[0].isspace() or not numbered and not line.split()[0].isdigit())
        ):
            texts[next(reversed(texts))] += " " + line
        else:
            texts[number] = line
    if len(texts) != int(count):
        raise InputError(
            f"Line {first} promises {int(count)} rows, but the file has {len(texts)}. "
            "It must hold one whole matrix."
        )
    failures = []
    # A name is one word, or ten characters, or whatever comes before the first decimal.
    for name in r"\s*\S+", rf".{{1,{NAME_WIDTH}}}", r".+?(?=\s+-?\d+\.\d|$)":
        parts = {n: re.split(f"^({name})", text, maxsplit=1)[1:] for n, text in texts.items()}
        rows = [Row(n, label.strip(), cells.split()) for n, (label, cells) in parts.items()]
        try:
            return _matrix(rows, None, " ", decimal, notes)
        except InputError as error:
            notes.clear()
            notes.warnings.clear()
            words = sum(not is_number(cell) for row in rows for cell in row.cells)
            failures.append((len(_misfits(rows, _shape(rows, len(rows)))) + words, error))
    raise min(failures, key=lambda failure: failure[0])[1]


def _labelled_rows(grid: Grid) -> tuple[list[str] | None, list[Row]]:
    """The names of the columns, if there are any, and the rows below them."""
    table = {n: cells for n in grid.lines if not all(map(is_gap, cells := grid.row(n))) or cells[0]}
    margin = min(
        (next(p for p, cell in enumerate(cells) if cell) for cells in table.values()), default=0
    )
    rows = [Row(n, cells[margin], cells[margin + 1 :]) for n, cells in table.items()]
    rows = [row for row in rows if not row.name.startswith("```")]
    firsts = Counter(row.name for row in rows)
    start = next((i for i, row in enumerate(rows) if any(map(is_number, row.cells))), None)
    if start is None:
        raise InputError("The table is empty: it has no rows of distances.")
    top = rows[start]
    if re.fullmatch(r"0([.,]0*)?(e\+?0+)?", top.name):  # the diagonal, so the rows have no names
        above = [rows[start - 1].name, *rows[start - 1].cells] if start else []
        count = len(rows) - start
        names = above if len(above) == count else [str(place) for place in range(count)]
        pairs = zip(names, rows[start:], strict=True)
        return None, [Row(row.line, name, [row.name, *row.cells]) for name, row in pairs]
    for place, row in enumerate(rows[: start + 1]):
        names = [cell for cell in row.cells if cell]
        known = sum(name in firsts for name in names)
        if names and known >= len(names) / 2 and (place < start or known == len(names)):
            body = rows[place + 1 :]
            if not body:
                raise InputError("The table is empty: it has no rows of distances.")
            longest = max(sum(not is_gap(cell) for cell in row.cells) for row in body)
            cornerless = row.name and (firsts[row.name] > 1 or longest > len(names))
            return [row.name, *names] if cornerless else names, body
    if start and sum(map(bool, rows[start - 1].cells)) > 1:
        raise InputError(
            f"The names on line {rows[start - 1].line} are not those of the rows, but a distance "
            "matrix has the same names on both axes. For expression values, use ll.read_table."
        )
    filled = [cell for cell in top.cells if not is_gap(cell)]
    no_diagonal = len(filled) == 1 and bool(top.cells[0]) and bool(filled[0].strip("0.,"))
    return None, rows[start - (start > 0 and no_diagonal) :]


def _shape(rows: list[Row], columns: int) -> list[int]:
    """How long the rows should be: those of the square or triangle that they are nearest to."""
    n = len(rows)
    triangles = [list(range(first, first + n)) for first in (0, 1)]
    shapes = [[columns] * n, *triangles, *(lengths[::-1] for lengths in triangles)]
    return min(shapes, key=lambda lengths: len(_misfits(rows, lengths)))


def _misfits(rows: list[Row], lengths: list[int]) -> list[tuple[Row, int]]:
    pairs = zip(rows, lengths, strict=True)
    return [(row, n) for row, n in pairs if len(row.cells) < n or any(row.cells[n:])]


def _matrix(
    rows: list[Row], header: list[str] | None, separator: str, decimal: str | None, notes: Notes
) -> pd.DataFrame:
    width = len(header or rows)
    lengths = _shape(rows, width)
    for row, length in _misfits(rows, lengths):
        raise InputError(
            f"Line {row.line} ('{row.name}') has {len(row.cells)} distances where a square or a "
            f"triangle needs {length}. Correct it, or pass skip={row.line}."
        )
    if max(lengths) > width:
        raise InputError(f"There are {len(rows)} rows, but the header names only {width} columns.")
    sample = (cell for row in rows[:: 1 + len(rows) // 20] for cell in row.cells)
    spelling = Spelling(sample, separator, decimal, None)
    values = np.full((len(rows), width), np.nan)
    for target, row, length in zip(values, rows, lengths, strict=True):
        start = width - length if lengths[0] > lengths[-1] else 0  # an upper triangle
        if (plain := spelling.all_plain(row.cells[:length])) is not None:
            target[start : start + length] = plain
            continue
        for place, cell in enumerate(row.cells[:length], start):
            try:
                target[place] = spelling.value(cell)
            except ValueError:
                raise InputError(
                    f"The distance '{cell}' in the row '{row.name}' on line {row.line} is not a "
                    f"finite number with the decimal mark '{spelling.decimal}'. Correct it."
                ) from None
    names = kept_apart([row.name for row in rows], "names", notes)
    columns = kept_apart(header, "column names", notes) if header else names
    return _completed(pd.DataFrame(values, index=names, columns=columns))


def _completed(part: pd.DataFrame) -> pd.DataFrame:
    """Mirror a triangle. Without its diagonal, it may lack the first row and the last column."""
    rows, columns = part.axes
    lower = columns[0] not in rows
    names = columns.union(rows, sort=False) if lower else rows.union(columns, sort=False)
    shifted = rows[:-1].equals(columns[1:]) or rows[1:].equals(columns[:-1])
    if not shifted and len(names) > max(part.shape):
        raise InputError(
            f"The row '{rows.difference(columns)[0]}' has no column, and the column "
            f"'{columns.difference(rows)[0]}' has no row. Use the same names on both axes."
        )
    values = part.reindex(index=names, columns=names).to_numpy()
    if len(rows) != len(columns) and not np.isnan(values.diagonal()).all():
        lacks = "column" if len(rows) > len(columns) else "row"
        odd = rows.symmetric_difference(columns)[0]
        raise InputError(f"'{odd}' has no {lacks}. Use the same names on both axes.")
    values = np.where(np.isnan(values), values.T, values)
    np.fill_diagonal(values, np.nan_to_num(values.diagonal()))
    values, _ = as_distances(pd.DataFrame(values, index=names, columns=names), JOB, MOST_ROWS)
    return pd.DataFrame(values, index=names, columns=names)
