"""Tell the caller what a reader left out or renamed."""

import warnings
from collections import Counter
from collections.abc import Sequence

import pandas as pd


class ReadingWarning(UserWarning):
    """The file was read, but something in it deserves a look."""


class Notes(list[str]):
    """Everything that a reader did unasked. Guesses and surprises are also warnings."""

    def __init__(self) -> None:
        self.warnings: list[str] = []

    def warn(self, text: str) -> None:
        self.append(text)
        self.warnings.append(text)

    def attach(self, frame: pd.DataFrame) -> pd.DataFrame:
        for text in self.warnings:
            warnings.warn(text, ReadingWarning, stacklevel=3)
        frame.attrs["notes"] = tuple(self)
        return frame


def some(names: Sequence[object], most: int = 6) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(f"'{name}'" for name in names[:most]) + more


def kept_apart(names: list[str], noun: str, notes: Notes) -> list[str]:
    """The second 'A' becomes 'A (2)', unless that is taken."""
    taken = set(names)
    if len(taken) == len(names):
        return names
    seen: Counter[str] = Counter()
    unique = []
    for name in names:
        seen[name] += 1
        while seen[name] > 1 and f"{name} ({seen[name]})" in taken:
            seen[name] += 1
        unique.append(f"{name} ({seen[name]})" if seen[name] > 1 else name)
    repeated = [name for name, count in seen.items() if count > 1]
    notes.warn(f"Repeated {noun} are kept apart by adding (2), (3) and so on: {some(repeated)}.")
    return unique
