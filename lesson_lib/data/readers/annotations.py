"""Read a file that gives genes or samples a label each."""

from collections.abc import Iterable

import pandas as pd

from ...errors import InputError
from ..spreadsheets import unguarded
from .files import File, read_lines
from .grid import Grid
from .notes import some


def read_labels(
    path: File,
    column: str | None = None,
    *,
    skip: int | Iterable[int] = (),
    sheet: str | None = None,
) -> pd.Series:
    """A header, then rows of a name and its labels. `column` is the second unless it is named."""
    grid = Grid(read_lines(path, sheet, skip), numeric=False)
    rows = {number: grid.row(number) for number in grid.lines}
    width = len(rows[max(rows)])
    while rows and (sum(map(bool, rows[min(rows)])) < min(2, width - 1)):  # a title
        del rows[min(rows)]
    if len(rows) < 2 or width < 2:
        raise InputError("A file of labels needs a header, then a name and a label on each line.")
    header = rows.pop(min(rows))
    header = [""] * (len(header) == width - 1) + header  # R leaves out the corner
    if column is not None and column not in header[1:]:
        raise InputError(f"column must be one of {some(header[1:])}; got {column!r}.")
    place = 1 if column is None else header.index(column, 1)
    labels: dict[str, str] = {}
    for number, row in rows.items():
        if len(row) != len(header):
            raise InputError(
                f"Line {number} has {len(row)} cells, but the header has {len(header)}. "
                f"Correct it, or pass skip={number}."
            )
        name, label = unguarded(row[0]), row[place]
        if label not in ("", "NA") and labels.setdefault(name, label) != label:
            raise InputError(
                f"Line {number} labels '{name}' as '{label}', but an earlier line says "
                f"'{labels[name]}'. Delete one of them."
            )
    return pd.Series(labels, name=header[place], dtype=str)
