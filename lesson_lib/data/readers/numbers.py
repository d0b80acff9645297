"""How numbers and gaps are spelled."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from numbers import Real
from typing import Any

import numpy as np

from ...errors import InputError, check_choice
from ..tables import Floats
from .files import listed

GAPS = {"", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "-nan", "null", "none", "missing"}
GAPS |= {"nd", "n.d.", "-", "--", "---", "–", "—", ".", "?"}
COMMON_GAPS = ["", "NA", "NaN", "nan", "null", "NULL", "N/A", "#N/A"]

_NUMBER = re.compile(r"[-+−]?(?:\d+(?:[.,'\s]\d{3})*(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+−]?\d+)?(?<!,)")
_PLAIN = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(?:[,'\s]\d{3})+(?:\.\d*)?")
_EITHER_WAY = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}")  # 1,234 and 1.234
_SWAP_MARKS = str.maketrans(".,", ",.")


@lru_cache(maxsize=4096)  # the same cells are asked about several times
def is_number(cell: str) -> bool:
    """In any country's spelling."""
    return bool(_NUMBER.fullmatch(cell))


def is_gap(cell: str) -> bool:
    return cell.lower() in GAPS


class Spelling:
    """One file's decimal mark and gap codes. `cells` is a sample of its values."""

    def __init__(
        self, cells: Iterable[str], separator: str, decimal: str | None, gaps: Any
    ) -> None:
        if decimal is not None:
            check_choice("decimal", decimal, [".", ","])
        codes = listed(gaps)
        if not all(isinstance(code, str | Real) for code in codes):
            raise InputError(f"gaps must be a number, a word or a list of them; got {gaps!r}.")
        self.words = GAPS | {str(code).strip().lower() for code in codes}
        self.codes = [float(code) for code in codes if _PLAIN.fullmatch(str(code))]
        self.told = decimal is not None
        self.decimal = decimal or _decimal_mark(list(filter(is_number, cells)), separator)

    def all_plain(self, cells: list[str]) -> Floats | None:
        """A speed trick: the values at once, if each is an ordinary finite number."""
        if self.decimal == "." and not self.codes and "_" not in "".join(cells):
            with suppress(ValueError):
                values = np.array(cells, dtype=float)
                return values if np.isfinite(values).all() else None
        return None

    def value(self, cell: str) -> float:
        """NaN for a gap. Raises ValueError with what is wrong, for the caller to add the place."""
        text = unicodedata.normalize("NFKC", cell).strip()
        if text.lower() in self.words:
            return np.nan
        text = text.replace("−", "-").translate(_SWAP_MARKS if self.decimal == "," else {})
        if _GROUPED.fullmatch(text) and (self.told or not _EITHER_WAY.fullmatch(text)):
            text = re.sub(r"[,'\s]", "", text)
        if _PLAIN.fullmatch(text) and np.isfinite(float(text)):
            return np.nan if float(text) in self.codes else float(text)
        if is_number(cell):
            raise ValueError(
                f"does not fit the decimal mark '{self.decimal}' of the other numbers. Correct it, "
                "or state the mark with decimal='.' or decimal=','."
            )
        raise ValueError(
            f"is not a finite number. Correct it or, if it marks a gap, pass gaps={cell!r}."
        )


def _decimal_mark(numbers: list[str], separator: str) -> str:
    marked = [cell for cell in numbers if "," in cell or "." in cell]
    clear = [cell for cell in marked if not _EITHER_WAY.fullmatch(cell)]
    if clear:
        # The decimal mark comes last, and only once: 1,234,567 votes for the point.
        commas = sum(
            (cell.rfind(",") > cell.rfind("."))
            != (max(map(cell.count, ".,")) > 1 and not {*".,"} <= {*cell})
            for cell in clear
        )
        return "," if commas > len(clear) / 2 else "."
    native = "," if separator == ";" else "."
    foreign = [cell for cell in marked if native not in cell]
    if foreign and (len(marked) < len(numbers) or separator == ","):
        raise InputError(
            f"The value '{foreign[0]}' could be a decimal or a number in the thousands. "
            "State the file's decimal mark, with decimal='.' or decimal=','."
        )
    return "," if any("," in cell for cell in marked) else "."
