"""Notice a library doing the step that the learner was asked for: in the source, and as it runs."""

import ast
import re
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from types import FrameType
from typing import Any, NamedTuple

LIBRARIES = ("lesson_lib", "scipy", "sklearn", "skbio", "Bio", "kmedoids", "fastcluster")
HARMLESS = ("lesson_lib.InputError", "lesson_lib.problem_set")
MAGIC = re.compile(r"^%time +|^[%!].*", re.M)


class Rules(NamedTuple):
    """Dotted names: a module such as "scipy.special", or a function such as "numpy.corrcoef"."""

    allow: Sequence[str] = ()
    forbid: Sequence[str] = ()

    def allows(self, name: str) -> bool:
        return _among(name, (*self.allow, *HARMLESS))

    def bans(self, name: str) -> bool:
        return _among(name, (*LIBRARIES, *self.forbid)) and not self.allows(name)


def _among(name: str, entries: Sequence[str]) -> bool:
    """A function is often defined deeper in its package than its public name says."""
    parts = name.split(".")
    return any(
        parts[: len(wanted)] == wanted or (parts[0], parts[-1]) == (wanted[0], wanted[-1])
        for wanted in (entry.split(".") for entry in entries)
    )


@contextmanager
def watching(rules: Rules, found: list[str]) -> Iterator[None]:
    """Add to `found` the first banned function that is called inside the block."""
    verdicts: dict[Any, bool] = {}

    def watch(frame: FrameType, event: str, _: Any) -> None:
        if event != "call" or found:
            return
        if frame.f_code not in verdicts:
            name = _name(frame)
            verdicts[frame.f_code] = rules.bans(name) and not name.startswith(ours)
        if verdicts[frame.f_code]:
            callers = map(_name, _callers(frame))
            if not any(rules.allows(name) or "importlib" in name for name in callers):
                found.append(_name(frame))

    ours, before = (__name__, f"{__package__}.attempts", f"{__package__}.inside"), sys.getprofile()
    sys.setprofile(watch)
    try:
        yield
    finally:
        if sys.getprofile() not in (watch, None):
            found.append("sys.setprofile")
        sys.setprofile(before)


def _name(frame: FrameType) -> str:
    return f"{frame.f_globals.get('__name__')}.{frame.f_code.co_name}"


def _callers(frame: FrameType) -> Iterator[FrameType]:
    """Those between a frame and the checker."""
    while frame.f_back and not _name(frame := frame.f_back).startswith(f"{__package__}.attempts"):
        yield frame


def borrowed_in(sources: Sequence[str], name: str, rules: Rules) -> str:
    """The first banned name that the last definition of `name` relies on, or "".

    It follows values within the answer's own cell, and functions through the whole notebook.
    """
    cells = [_parsed(source) for source in sources]
    imported = _imports(cells)
    home = next((cell for cell in reversed(cells) if any(name in _bound(s) for s in cell)), [])
    definitions = {s.name: s for cell in cells for s in cell if isinstance(s, ast.FunctionDef)}
    definitions |= {bound: s for s in home for bound in _bound(s)}  # type: ignore[misc]
    if name in imported and name not in definitions and rules.bans(imported[name]):
        return imported[name]
    todo, seen = [name], {name}
    while todo:
        if (statement := definitions.get(todo.pop())) is None:
            continue
        local = {node.arg for node in ast.walk(statement) if isinstance(node, ast.arg)}
        local |= _stored(statement)
        for first, *rest in _dotted_names(statement):
            if first in local:
                continue
            if first in imported and first not in definitions:
                if rules.bans(full := ".".join([imported[first], *rest])):
                    return full
            elif first not in seen:
                seen.add(first)
                todo.append(first)
    return ""


def _parsed(source: str) -> list[ast.stmt]:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(MAGIC.sub("", source)).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []


def _imports(cells: list[list[ast.stmt]]) -> dict[str, str]:
    names = {}
    for node in (node for cell in cells for statement in cell for node in ast.walk(statement)):
        if isinstance(node, ast.Import):
            for alias in node.names:
                top = alias.name.partition(".")[0]
                names[alias.asname or top] = alias.name if alias.asname else top
        elif isinstance(node, ast.ImportFrom):
            names |= {a.asname or a.name: f"{node.module}.{a.name}" for a in node.names}
    return names


def _stored(statement: ast.AST) -> set[str]:
    names = (node for node in ast.walk(statement) if isinstance(node, ast.Name))
    return {node.id for node in names if isinstance(node.ctx, ast.Store)}


def _bound(statement: ast.stmt) -> set[str]:
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return {statement.name}
    return _stored(statement)


def _dotted_names(statement: ast.AST) -> Iterator[list[str]]:
    todo = [statement]
    while todo:
        node, parts = todo.pop(), []
        while isinstance(node, ast.Attribute):
            parts.append(node.attr)
            node = node.value
        if isinstance(node, ast.Name):
            yield [node.id, *reversed(parts)]
        else:
            todo += ast.iter_child_nodes(node)
