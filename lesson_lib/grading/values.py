"""Answers as plain data, so that a list, an array and a Series can be the same answer."""

import math
from collections.abc import Callable, Iterator, Mapping
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd

BLANK = "..."
MOST_VALUES = 20_000
Tidy = Callable[[Any], Any]


def plain(value: Any) -> Any:
    """Numbers, text, None, and lists and dicts of them: what JSON can carry."""
    left = MOST_VALUES

    def convert(part: Any) -> Any:
        nonlocal left
        is_table = isinstance(part, np.ndarray | pd.DataFrame | pd.Series | pd.Index)
        left -= 1 + (len(part) // 10 if isinstance(part, str) else 0)
        if left < (part.size if is_table else 0):
            raise ValueError(f"it holds more than {MOST_VALUES:,} values")
        if is_table or isinstance(part, np.generic | pd.api.extensions.ExtensionArray):
            part = np.asarray(part).tolist()
        if part is ...:
            return BLANK
        if part is None or isinstance(part, str):
            return part
        if isinstance(part, Integral) and abs(int(part)) < 2**63:
            return int(part)
        if isinstance(part, Real):
            return float(part)
        if isinstance(part, Mapping):
            return {str(key): convert(item) for key, item in part.items()}
        if isinstance(part, set | frozenset):
            return unordered([convert(item) for item in part])
        if isinstance(part, list | tuple | range | Iterator):
            return [convert(item) for item in part]
        raise TypeError(f"it is a {type(part).__name__}, not numbers, text or a list of them")

    return convert(value)


def pack(given: Any) -> Any:
    """A question's numbers as JSON. Unlike `plain`, this keeps tables and arrays what they are."""
    if isinstance(given, pd.DataFrame):
        return {"DataFrame": plain([given, given.index, given.columns])}
    if isinstance(given, np.ndarray):
        return {"array": plain(given)}
    if isinstance(given, dict):
        return {"dict": {key: pack(part) for key, part in given.items()}}
    return [pack(part) for part in given] if isinstance(given, list | tuple) else plain(given)


def unpack(packed: Any) -> Any:
    match packed:
        case {"DataFrame": [rows, index, columns]}:
            return pd.DataFrame(rows, index=index, columns=columns)
        case {"array": rows}:
            return np.array(rows)
        case {"dict": parts}:
            return {key: unpack(part) for key, part in parts.items()}
        case list():
            return [unpack(part) for part in packed]
    return packed


def is_blank(value: Any) -> bool:
    if isinstance(value, list):
        return bool(value) and all(map(is_blank, value))
    return isinstance(value, str) and value.strip() in ("", BLANK)


def departure(found: Any, right: Any, tolerance: float) -> tuple[Any, ...] | None:
    """The indices that lead to the first difference of two plain values, or None if they agree."""
    pairs: Any
    if isinstance(right, list) and isinstance(found, list) and len(found) == len(right):
        pairs = enumerate(zip(found, right, strict=True))
    elif isinstance(right, dict) and isinstance(found, dict) and found.keys() == right.keys():
        pairs = ((key, (found[key], right[key])) for key in right)
    else:
        return None if _agree(found, right, tolerance) else ()
    for key, (one, other) in pairs:
        if (rest := departure(one, other, tolerance)) is not None:
            return (key, *rest)
    return None


def _agree(found: Any, right: Any, tolerance: float) -> bool:
    if isinstance(found, str) and isinstance(right, str):
        return found.strip().casefold() == right.strip().casefold()
    if not (isinstance(found, int | float) and isinstance(right, int | float)):
        return found is None and right is None
    if isinstance(right, int):  # a count or a label
        return abs(found - right) < 1e-6
    if math.isnan(right):
        return math.isnan(found)
    rounded = float(f"{right:.3g}")
    return found == rounded or math.isclose(found, right, rel_tol=1e-6, abs_tol=tolerance)


def form(value: Any) -> str:
    """What sort of thing a plain value is, with nothing of what it says."""
    if isinstance(value, list):
        inner = list(map(form, value))
        if len(set(inner)) == 1:
            return f"a list of {len(value)} (each {inner[0]})"
        return f"a list of {len(value)} ({'; '.join(inner[:6])})" if value else "an empty list"
    if isinstance(value, dict):
        return f"a dict with the keys {', '.join(sorted(value)[:8])[:200]}"
    return "None" if value is None else "a piece of text" if isinstance(value, str) else "a number"


def shown(value: Any) -> str:
    """A plain value, short enough for a sentence."""
    if isinstance(value, list):
        text = f"[{', '.join(map(shown, value))}]"
    else:
        text = f"{value:.6g}" if isinstance(value, float) else repr(value)
    return text if len(text) <= 400 else text[:400] + " …"


# Ways to tidy an answer, so that all the right ones become the same.


def unordered(items: Any) -> list[Any]:
    """A set of numbers or names, in any order."""
    tidied = [item.strip().upper() if isinstance(item, str) else item for item in items]
    return sorted(tidied, key=lambda item: (str(type(item) is str), item))


def letters(names: Any) -> str:
    """A set of one-letter names: "BA", "a, b" and ["A", "B"] are all "AB"."""
    return "".join(sorted(filter(str.isalnum, "".join(names).upper())))


def partition(labels: Any) -> list[int]:
    """A label for each gene, however the clusters are numbered. Each -1 is alone."""
    seen: dict[Any, int] = {}
    keys = [(label, i if label == -1 else None) for i, label in enumerate(labels)]
    return [seen.setdefault(key, len(seen)) for key in keys]


def each(tidy: Tidy) -> Tidy:
    """Tidy every item of a list."""
    return lambda items: [tidy(item) for item in items]


def fields(*tidies: Tidy | None) -> Tidy:
    """Tidy each item of a tuple in its own way; None leaves one as it is."""
    return lambda items: [
        tidy(item) if tidy else item for tidy, item in zip(tidies, items, strict=True)
    ]
