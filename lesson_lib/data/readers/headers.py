"""Find where the table starts in each kind of file, and what its columns are called."""

import re
from collections import Counter
from itertools import islice, pairwise
from typing import NamedTuple

from ...errors import InputError
from .columns import is_text, names_ids, siblings
from .files import Lines
from .grid import Grid
from .numbers import is_gap, is_number

NO_ROWS = "The table is empty: it has no rows of numbers."
TOP = 500  # the header is looked for in this many lines


class Header(NamedTuple):
    names: list[str] | None  # None if the file has no header
    width: int
    first_sample: int | None = None  # where the format says which columns are samples


def find_table(lines: Lines, header: bool | None) -> tuple[Grid, Header]:
    """The rows of genes alone, and their header."""
    first = next(iter(lines.values()))
    if version := re.fullmatch(r'"?#1\.([23])[\s",;]*', first):
        return _gct(lines, int(version[1]))
    if begin := _marker(lines, "begin"):
        return _geo(lines, begin)
    grid = Grid(lines)
    if header is None and _from_htseq(grid):
        header = False
    found = _plain_header(grid, header)
    for number in list(islice(grid.lines, 3)):  # PCL and CDT files describe their arrays here
        if grid.row(number)[0].upper() in ("EWEIGHT", "EORDER", "AID"):
            del grid.lines[number]
    return grid, found


def _from_htseq(grid: Grid) -> bool:
    """HTSeq writes no header, and ends on tallies that begin with two underscores."""
    first, last = grid.row(min(grid.lines)), grid.row(max(grid.lines))
    return (
        last[0].startswith("__")
        and bool(first[0])
        and not names_ids(first[0])
        and all(map(str.isdigit, first[1:]))
    )


def _marker(lines: Lines, which: str) -> int | None:
    pattern = re.compile(rf'"?!\w+_table_{which}')
    return next((n for n, line in lines.items() if line[0] in '!"' and pattern.match(line)), None)


def _geo(lines: Lines, begin: int) -> tuple[Grid, Header]:
    end = _marker(lines, "end")
    if end is None:
        raise InputError(
            f"The GEO table that begins on line {begin} has no end line, so the file is cut "
            "short. Download it again."
        )
    inside = {number: line for number, line in lines.items() if begin < number < end}
    if len(inside) < 2:
        raise InputError(
            f"The table of this GEO file is empty (lines {begin} to {end}). Sequencing series "
            "keep their counts in a supplementary file: download that from the series' page."
        )
    grid = Grid(inside)
    names = _take_row(grid)
    return grid, Header(names, len(names))


def _gct(lines: Lines, version: int) -> tuple[Grid, Header]:
    numbers = list(lines)
    sizes = [int(size) for n in numbers[1:2] for size in re.findall(r"\d+", lines[n])]
    if len(sizes) not in (2, 4):
        raise InputError("Line 2 of a GCT file must give its numbers of rows and of samples.")
    if len(numbers) < 4:
        raise InputError(NO_ROWS)
    genes, samples, about_genes, about_samples = (*sizes, int(version == 2), 0)[:4]
    grid = Grid({number: lines[number] for number in numbers[2:]})
    names = _take_row(grid)
    for number in list(islice(grid.lines, about_samples)):
        del grid.lines[number]
    found = len(grid.lines), len(_trimmed(names)) - 1 - about_genes
    if found != (genes, samples):
        raise InputError(
            f"Line {numbers[1]} promises {genes:,} rows and {samples:,} samples, but the file has "
            f"{found[0]:,} and {found[1]:,}. If it is not cut short, correct that line."
        )
    return grid, Header(names, len(names), 1 + about_genes)


def _take_row(grid: Grid) -> list[str]:
    row = grid.row(number := next(iter(grid.lines)))
    del grid.lines[number]
    return row


def _trimmed(row: list[str]) -> list[str]:
    return row[: max((place + 1 for place, cell in enumerate(row) if cell), default=0)]


def _has_values(row: list[str]) -> bool:
    return any(map(is_number, row[1:]))


def _plain_header(grid: Grid, header: bool | None) -> Header:
    """Remove titles, comments and the header from the grid."""
    rows = [row for row in grid.sample() if _has_values(row)]
    if not rows:
        raise InputError(f"{NO_ROWS} It needs a row a gene, and a column a sample.")
    [(width, _)] = Counter(map(len, rows)).most_common(1)
    filled = max(len(_trimmed(row)) for row in rows if len(row) == width)
    top, title = list(islice(grid.lines, TOP)), None
    for number, following in zip(top, [*top[1:], top[-1]], strict=True):
        row, below = grid.row(number), grid.row(following)
        if row[0] == "#" and grid.separator == " ":  # as numpy.savetxt writes a header
            row = row[1:]
        names, comment = _trimmed(row), row[0].startswith(("#", "!"))
        last_of_text = _has_values(below) and not below[0].startswith("#")
        # R leaves out the corner. A spreadsheet then pads the other end.
        cornerless = len(names) == filled - 1 and last_of_text
        cornerless &= len(row) < width or (len(names) > 1 and siblings(*names[:2]))
        spans = len(names) >= filled or cornerless
        if (spans and (last_of_text or not comment)) or (header is False and _has_values(row)):
            break
        title = number if len(names) > 1 and not comment else None
        del grid.lines[number]
    else:
        raise InputError(f"No header was found in the first {len(top)} lines. Delete the notes.")

    if title and header is None and _has_values(row) and row[0] and not names_ids(row[0]):
        raise InputError(
            f"Line {title} has too few names for the {filled} cells of line {number}. "
            f"Name every column or, if that line is a title, pass skip={title}."
        )
    if not (cornerless or _is_header(names, number) if header is None else header):
        return Header(None, width)
    del grid.lines[number]
    if following != number:
        _refuse_second_header(below, number, following)
    names[0] = names[0].removeprefix("#").strip()
    if cornerless:
        if names[0].lower() in ("", "gene", "id", "name", "probe") and any(
            map(is_number, below[1:2])
        ):
            raise InputError(
                f"The header on line {number} has {len(names)} cells, but the rows have {filled}. "
                "Name every column."
            )
        names = ["", *names]
    return Header(names + [""] * (width - len(names)), max(width, len(names)))


def _refuse_second_header(row: list[str], first: int, second: int) -> None:
    words = [cell for cell in row[1:] if not is_gap(cell)]
    if len(words) > 1 and is_text(words[-4:]) and not _has_values(row) and row[0].upper() != "AID":
        raise InputError(
            f"Lines {first} and {second} both look like headers, as '{words[-1]}' is not a "
            f"number. Leave out the one that does not name the samples: skip={first} or "
            f"skip={second}."
        )


def _is_header(row: list[str], number: int) -> bool:
    """Samples may be named by numbers, such as times, and then a header looks like a gene."""
    corner, *cells = row
    words = [cell for cell in cells if not is_number(cell) and not is_gap(cell)]
    if not corner or names_ids(corner) or len(words) > len(cells) / 2:
        return True
    if is_number(corner) and not words:
        return len(row) > 2 and row == [str(place) for place in range(len(row))]  # from pandas
    whole = all(cell.removeprefix("-").isdecimal() for cell in cells)
    like_times = whole and all(int(a) < int(b) for a, b in pairwise(cells))
    if not like_times and (len(set(cells)) < len(cells) or any(c[:1] in "-−" for c in cells)):
        return False
    raise InputError(
        f"Line {number} could be a header of numbers or the gene '{corner}'. "
        "Say which, with header=True or header=False."
    )
