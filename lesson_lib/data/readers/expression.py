"""Read a table of genes by samples."""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from itertools import compress, zip_longest
from typing import Any

import numpy as np
import pandas as pd

from ...errors import InputError
from ..tables import Floats
from .columns import described_by_name, find_ids, is_text
from .files import File, Lines, composed, listed, read_lines, read_top
from .grid import Grid
from .headers import NO_ROWS, Header, find_table
from .notes import Notes, kept_apart, some
from .numbers import COMMON_GAPS, Spelling, is_gap, is_number
from .shortcut import Untidy, parse_whole

# Rows that counting programs (HTSeq, STAR) and people add to the genes.
TALLIES = {"__no_feature", "__ambiguous", "__too_low_aqual", "__not_aligned"}
TALLIES |= {"__alignment_not_unique", "n_unmapped", "n_multimapping", "n_nofeature", "n_ambiguous"}
TOTALS = {"total", "totals", "grand total", "sum", "mean", "average"}
DATE = re.compile(r"\d{1,2}-(Mar|Sep|Oct|Dec)|(Mar|Sep|Oct|Dec)-\d\d|\d{4}-\d\d-\d\d")


def read_table(
    path: File,
    *,
    gaps: Any = None,
    decimal: str | None = None,
    header: bool | None = None,
    ids: str | bool | None = None,
    drop: str | Iterable[str] = (),
    skip: int | Iterable[int] = (),
    sheet: str | None = None,
) -> pd.DataFrame:
    """Delimited text, xlsx, PCL, CDT, GCT or a GEO series matrix, compressed or not.

    `gaps` names more codes for a gap, such as 999. The other options settle what a file leaves
    open, and an error says when one is needed: the `decimal` mark, whether there is a `header`,
    the column of `ids` (False for none), columns to `drop`, lines to `skip`, and the `sheet`.
    `.attrs["notes"]` of the result lists whatever was left out or renamed.
    """
    if header is not None and not isinstance(header, bool):
        raise InputError(f"header must be True or False; got {header!r}. To pass lines, use skip=.")
    options = header, ids, drop, decimal, gaps
    if sheet is None and not listed(skip):
        with suppress(Untidy, InputError):
            if top := read_top(path):
                table, notes = _table(top, *options, rest_in=path)
                return notes.attach(table)
    table, notes = _table(read_lines(path, sheet, skip), *options)
    return notes.attach(table)


def _table(
    lines: Lines,
    header: bool | None,
    ids: Any,
    drop: Any,
    decimal: str | None,
    gaps: Any,
    rest_in: File | None = None,
) -> tuple[pd.DataFrame, Notes]:
    """With `rest_in`, the lines are only the top of that file."""
    notes = Notes()
    grid, head = find_table(lines, header)
    _make_rectangular(grid, head)
    names = head.names or [f"column {place + 1}" for place in range(head.width)]
    columns = [list(cells) for cells in zip_longest(*grid.sample(), fillvalue="")]
    id_column = _id_column(head, names, columns, ids)
    samples = _sample_columns(head, names, columns, id_column, drop, gaps, notes)
    spelling = Spelling((c for p in samples for c in columns[p]), grid.separator, decimal, gaps)

    if rest_in and (grid.separator == " " or id_column is None):
        raise Untidy
    parse = partial(parse_whole, rest_in, grid, samples) if rest_in else grid.parse
    cells = parse(
        dtype=dict.fromkeys(set(range(head.width)) - set(samples), object),
        na_values=dict.fromkeys(samples, COMMON_GAPS),
        decimal=spelling.decimal,
    )
    samples = _named_samples(cells, samples, names)
    genes = None if id_column is None else _tidied(cells[id_column].tolist())
    if rest_in and not all(genes or ()):
        raise Untidy
    values = _values(cells, samples, names, genes, spelling)
    table = pd.DataFrame(values, copy=False)
    if head.names:
        table.columns = pd.Index(kept_apart([names[p] for p in samples], "sample names", notes))
    else:
        notes.append("The file has no header, so the samples are numbered from 0.")
    if genes is None:
        notes.append("The file has no column of ids, so the genes are numbered from 0.")
    else:
        table = _name_rows(table, genes, list(grid.lines), notes)
    _look_for_gap_code(values, notes)
    return table, notes


def _make_rectangular(grid: Grid, head: Header) -> None:
    """Drop comments, and refuse ragged rows. Empty cells past the last name do not matter."""
    named = max(p + 1 for p, name in enumerate(head.names) if name) if head.names else head.width
    for number in [number for number in grid.lines if grid.width(number) != head.width]:
        row = grid.row(number)
        if row[0].startswith(("#", "```")) and not any(map(is_number, row[1:2])):
            del grid.lines[number]
        elif len(row) >= named and not any(row[named:]):
            grid.lines[number] = grid.joined(row[:named] + [""] * (head.width - named))
        else:
            raise InputError(
                f"Line {number} ('{row[0][:40]}') has {len(row)} cells, but the table has {named} "
                f"columns. Give it one for each, with NA for a gap, or pass skip={number}."
            )
    if not grid.lines:
        raise InputError(NO_ROWS)


def _position(argument: str, name: object, names: list[str]) -> int:
    if not isinstance(name, str) or name not in names:
        raise InputError(f"{argument} must name a column, such as {some(names)}; got {name!r}.")
    return names.index(name)


def _id_column(head: Header, names: list[str], columns: list[list[str]], ids: Any) -> int | None:
    if ids is None:
        return 0 if head.first_sample else find_ids(head.names, columns)
    return None if ids is False else 0 if ids is True else _position("ids", ids, names)


def _sample_columns(
    head: Header,
    names: list[str],
    columns: list[list[str]],
    id_column: int | None,
    drop: Any,
    gaps: Any,
    notes: Notes,
) -> list[int]:
    left_out = {_position("drop", name, names) for name in listed(drop)}
    if head.first_sample:
        left_out |= set(range(head.first_sample))
    else:
        left_out |= described_by_name(names)
    if id_column == 1 and not names[0] and any(columns[0]):  # R's row numbers
        left_out.add(0)
    rest = [place for place in range(head.width) if place not in left_out and place != id_column]
    if known := [names[place] for place in sorted(left_out) if place != id_column and names[place]]:
        notes.append(f"Columns left out, as they are not samples: {some(known)}.")
    codes = listed(gaps)
    text = [p for p in rest if is_text([cell for cell in columns[p] if cell not in codes])]
    if text and not head.first_sample:
        # Whole numbers in among the descriptions, ahead of the samples, describe the genes too.
        before = [place for place in rest if place < text[-1] and place not in text]
        whole = all(cell.isdigit() or is_gap(cell) for place in before for cell in columns[place])
        if whole and len(before) < sum(place > text[-1] for place in rest):
            text = sorted(before + text)
        notes.warn(
            f"Columns taken for descriptions and left out: {some([names[p] for p in text])}."
        )
        rest = sorted(set(rest) - set(text))
    if not any(names[place] for place in rest):
        raise InputError(f"The table is empty: none of {some(names)} is a column of samples.")
    return rest


def _named_samples(cells: pd.DataFrame, samples: list[int], names: list[str]) -> list[int]:
    """A column with no name must be empty."""
    for place in samples:
        if not names[place] and (line := cells[place].first_valid_index()):
            raise InputError(
                f"Column {place + 1} has no name, but line {line!s} has a value in it. "
                "Name the column, or delete the value."
            )
    return [place for place in samples if names[place]]


def _tidied(names: list[str]) -> list[str]:
    return list(map(str.strip, composed("\n".join(names)).split("\n")))


def _values(
    cells: pd.DataFrame,
    samples: list[int],
    names: list[str],
    genes: list[str] | None,
    spelling: Spelling,
) -> Floats:
    """Most columns arrive as numbers. In the rest, each different spelling is read once."""
    values = np.empty((len(cells), len(samples)), order="F")
    for target, place in enumerate(samples):
        column = cells[place].to_numpy()
        if column.dtype.kind in "iu" or (column.dtype.kind == "f" and not np.isinf(column).any()):
            values[:, target] = column
            continue
        which, kinds = pd.factorize(column, use_na_sentinel=False)
        numbers = np.empty(len(kinds))
        for kind, cell in enumerate(kinds):
            try:
                ready = isinstance(cell, float) and not np.isinf(cell)
                numbers[kind] = cell if ready else spelling.value(str(cell))
            except ValueError as problem:
                row = int(np.argmax(which == kind))
                gene = f" (row '{genes[row]}')" if genes else ""
                raise InputError(
                    f"The value '{cell}' on line {cells.index[row]}{gene}, column "
                    f"'{names[place]}', {problem} If the column is no sample, pass "
                    f"drop={names[place]!r}."
                ) from None
        values[:, target] = numbers[which]
    for code in spelling.codes:
        values[values == code] = np.nan
    return values


def _name_rows(
    table: pd.DataFrame, genes: list[str], lines: list[int], notes: Notes
) -> pd.DataFrame:
    if not all(genes):
        used = (np.array(genes) != "") | table.notna().any(axis=1).to_numpy()
        table, genes, lines = table.loc[used], [*compress(genes, used)], [*compress(lines, used)]
    if not all(genes):
        blank = [line for line, gene in zip(lines, genes, strict=True) if not gene]
        notes.warn(f"Rows with no id are named after their lines: {some(blank)}.")
        genes = [gene or f"line {line}" for line, gene in zip(lines, genes, strict=True)]
    if dates := [gene for gene in genes if "-" in gene and DATE.fullmatch(gene)]:
        notes.warn(f"A spreadsheet may have turned names such as SEPT2 into dates: {some(dates)}.")
    table.index = pd.Index(kept_apart(genes, "ids", notes))
    tallies = [
        gene for gene in genes[:4] + genes[max(4, len(genes) - 6) :] if gene.lower() in TALLIES
    ]
    tallies += [gene for gene in genes[1:][-2:] if gene.lower().rstrip(":") in TOTALS]
    if tallies:
        notes.warn(f"Rows left out, as they are totals and not genes: {some(tallies)}.")
        return table.drop(index=tallies)
    return table


def _look_for_gap_code(values: Floats, notes: Notes) -> None:
    sample = values[:: 1 + len(values) // 500]
    for code in 999, -999, 9999, -9999:
        exactly = np.count_nonzero(sample == code)
        if exactly >= 3 and exactly > 0.9 * np.count_nonzero(np.abs(sample - code) < 50):
            notes.warn(f"The value {code} is oddly common. If it marks a gap, pass gaps={code}.")
