"""Write a tree in Newick, the format that tree viewers read."""

import re
from collections.abc import Mapping, Sequence

import pandas as pd


def newick(
    root: int,
    branches: Mapping[int, Sequence[tuple[int, float | None]]],
    names: pd.Index,
    notes: Mapping[int, str] | None = None,
) -> str:
    """`branches[node]` lists (child, length), and `notes[node]` labels it. Others are leaves."""
    parts: list[str] = []
    todo: list[int | str] = [";", root]  # a stack, because recursion fails on a long chain
    while todo:
        item = todo.pop()
        if isinstance(item, str):
            parts.append(item)
        elif item not in branches:
            parts.append(_label(str(names[item])))
        else:
            parts.append("(")
            closing = ")" + (notes[item] if notes else "")
            for number, (child, length) in enumerate(reversed(branches[item])):
                span = "" if length is None else f":{float(length)!r}"
                todo += ["," if number else closing, span, child]
    return "".join(parts)


def _label(name: str) -> str:
    # Readers turn a bare underscore into a space, so it needs quotes like any punctuation.
    return name if re.fullmatch(r"[A-Za-z0-9.\-]+", name) else "'" + name.replace("'", "''") + "'"
