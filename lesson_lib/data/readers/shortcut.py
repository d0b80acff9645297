"""A speed trick for large, tidy files: learn the layout from the top, and let pandas do the rest.

Numbering and checking every line takes longer than pandas needs for the whole file. That work only
serves to mend a file or to say where it is wrong, so it can wait until something looks odd.
"""

import warnings
from pathlib import Path
from typing import Any

import pandas as pd

from .files import File
from .grid import Grid
from .numbers import is_number


class Untidy(Exception):
    """The file must be read line by line."""


def parse_whole(path: File, top: Grid, samples: list[int], **options: Any) -> pd.DataFrame:
    """What `Grid.parse` would give for the whole file, of which `top` has the first rows."""
    first = next(iter(top.lines))
    # Naming any column's type slows pandas down, and words come back as text unasked.
    texts = options.pop("dtype")
    like_numbers = {place: object for place in texts if is_number(top.row(first)[place])}
    try:
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            cells = pd.read_csv(
                Path(path).expanduser(),
                sep=top.separator,
                header=None,
                skiprows=first - 1,
                keep_default_na=False,
                dtype=like_numbers or None,
                **options,
            )
    except (ValueError, OSError) as error:
        raise Untidy from error
    if cells.shape[1] != top.width(first) or len(cells) < len(top.lines):
        raise Untidy
    kinds, last = cells.dtypes, cells.iloc[:, -1]
    if any(kinds[place].kind not in "iuf" for place in samples):
        raise Untidy
    if last.isna().any() or (last.dtype.kind == "O" and (last == "").any()):  # perhaps a short row
        raise Untidy
    for place in texts:
        if pd.api.types.infer_dtype(cells[place], skipna=False) != "string":
            raise Untidy  # a long run of ids such as 007 was taken for numbers
        text = "".join(cells[place].tolist())
        stray_quote = "\n" in text or '"' in text
        if stray_quote or cells[place].iloc[0].strip() != top.row(first)[place]:
            raise Untidy
    return cells
