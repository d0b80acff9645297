"""Lines of text as rows of cells."""

import csv
import io
import re
import warnings
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import chain
from typing import Any

import pandas as pd

from ...errors import InputError
from .files import Lines
from .numbers import is_number

SEPARATORS = "\t;,| "
SAMPLE = 12_000  # about this many characters are looked at to learn a file's habits


class Grid:
    """Rows are split only when asked for: splitting a large file in Python would take seconds."""

    def __init__(self, lines: Lines, rectangular: bool = True, numeric: bool = True) -> None:
        self.separator = _separator(lines, rectangular) if numeric else _commonest(lines)
        self.lines = dict(self._records(lines))

    def row(self, number: int) -> list[str]:
        return _split(self.lines[number], self.separator)

    def width(self, number: int) -> int:
        line = self.lines[number]
        quoted = line.rfind('"') + 1  # past the last quotation mark, counting is enough
        cells = len(_split(line[:quoted], self.separator)) if quoted else 1
        return cells + line.count(self.separator, quoted)

    def joined(self, cells: list[str]) -> str:
        return self.separator.join('"' + cell.replace('"', '""') + '"' for cell in cells)

    def sample(self) -> list[list[str]]:
        return [_split(line, self.separator) for line in _spread(self.lines)]

    def parse(self, **options: Any) -> pd.DataFrame:
        """Every row, through pandas. Rows go by their line numbers and columns by position."""
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            frame = pd.read_csv(
                io.BytesIO("\n".join(self.lines.values()).encode()),
                sep=self.separator,
                header=None,
                keep_default_na=False,
                skipinitialspace=True,
                **options,
            )
        frame.index = pd.Index(list(self.lines))
        return frame

    def _records(self, lines: Lines) -> Iterator[tuple[int, str]]:
        """One line a row, and one separator between cells."""
        rest = iter(lines.items())
        for number, line in rest:
            if self.separator == " ":
                line = " ".join(
                    re.findall(r'(?:"[^"]*")+|\S+', line) if '"' in line else line.split()
                )
            if '"' in line and line.count('"') % 2 and not line.startswith("#"):
                # A quoted cell may run on over the following lines.
                more = chain([line], (" " + text for _, text in rest))
                reader = csv.reader(more, delimiter=self.separator, strict=True)
                try:
                    line = self.joined(next(reader))
                except csv.Error:
                    raise InputError(
                        f"Line {number} opens a quotation mark that is never closed. Delete it."
                    ) from None
            yield number, line


def _split(line: str, separator: str) -> list[str]:
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error:  # a cell of over 128 kB: a long row, tried with the wrong separator
        cells = line.split(separator)
    return [cell.strip() for cell in cells]


def _spread(lines: Lines) -> list[str]:
    """The first lines, and others from all through the file."""
    texts = list(lines.values())
    wanted = max(12, SAMPLE * len(texts) // max(1, sum(map(len, texts))))
    return texts[:3] + texts[3 :: max(1, len(texts) // wanted)]


def _separator(lines: Lines, rectangular: bool) -> str:
    """The one that makes the most rows of numbers. Commas alone prove nothing: 1,5;2,5."""
    sample = _spread(lines)

    @cache
    def score(separator: str) -> float:
        rows = [row for line in sample if len(row := _split(line, separator)) > 1]
        rows = [row for row in rows if any(map(is_number, row[-50:]))]
        if rectangular and rows:
            [(usual, _)] = Counter(map(len, rows)).most_common(1)
            rows = [row for row in rows if len(row) == usual]
        return sum(sum(map(is_number, row[-50:])) / len(row[-50:]) for row in rows)

    if sum("\t" in line.strip() for line in sample) > len(sample) / 2 and score("\t"):
        return "\t"  # descriptions are full of the other separators, but never of tabs
    best = max(SEPARATORS, key=score)
    return best if score(best) else _commonest(lines)


def _commonest(lines: Lines) -> str:
    """With no numbers to go by, the first that splits most lines."""
    sample = _spread(lines)
    splits = (s for s in SEPARATORS if sum(len(_split(x, s)) > 1 for x in sample) > len(sample) / 2)
    return next(splits, ",")
