"""Make a learner's copy of the course, or bring it up to date. Their changes always stay.

A record holds the digest of each file as it was given. A file that still has that digest is
untouched, and no other file is ever replaced. Nothing is deleted.
"""

import hashlib
import json
import os
from collections.abc import Iterator
from itertools import count
from pathlib import Path, PurePosixPath

from ..data.saving import write_whole
from ..errors import InputError
from .folders import RECORD, check_outside_package, installed_course, is_original

FORMAT = 1  # of the record
PARTS = ("lectures", "exercises")
LEFT_BY_RUNS = ("uploads", "results", "__pycache__")  # a clone that was worked in has these


def copy_course(folder: Path) -> None:
    source = installed_course()
    _check_destination(folder, source)
    stored = _read_record(folder)
    given = dict(stored)
    if not (folder / RECORD).exists():
        _write_record(folder, given)  # first, so that even half a copy is known for one
    written = 0
    try:
        for name in _course_files(source):
            if place := _give(folder, name, (source / name).read_bytes(), given):
                written += 1
                if place != name:
                    print(f"Your {name} stays as it is. The new version is beside it: {place.name}")
    finally:
        if given != stored:
            _write_record(folder, given)
    news = f"Files added or updated: {written}." if written else "It is up to date."
    print(f"Your copy of the course is in {folder}\n{news}")


def _check_destination(folder: Path, source: Path) -> None:
    check_outside_package(folder)
    if is_original(folder) or any(folder.resolve().is_relative_to(source / p) for p in PARTS):
        raise InputError(f"{folder} belongs to a clone of the course. Choose another folder.")
    if os.path.lexists(folder) and not folder.is_dir():
        raise InputError(f"{folder} is not a folder. Choose another.")


def _course_files(source: Path) -> Iterator[PurePosixPath]:
    for path in sorted(path for part in PARTS for path in (source / part).rglob("*")):
        parts = path.relative_to(source).parts
        if path.is_file() and not any(p.startswith(".") or p in LEFT_BY_RUNS for p in parts):
            yield PurePosixPath(*parts)


def _give(
    folder: Path, name: PurePosixPath, content: bytes, given: dict[str, str]
) -> PurePosixPath | None:
    """Write a file in the first place that holds no work, unless the learner has had it already."""
    wanted = _digest(content)
    for place in _places(name):
        path, before = folder / place, given.get(str(place))
        missing = not os.path.lexists(path)
        found = _digest(path.read_bytes()) if path.is_file() else "not a file"
        # A deleted lesson comes back. A deleted new version was not wanted.
        if found == wanted or (before == wanted and not (missing and place == name)):
            given[str(place)] = wanted
            break
        if missing or (found == before and not path.is_symlink()):
            write_whole(path, content)
            given[str(place)] = wanted
            return place
    return None


def _places(name: PurePosixPath) -> Iterator[PurePosixPath]:
    """a.ipynb, a.new.ipynb, a.new2.ipynb, and so on."""
    yield name
    yield name.with_stem(f"{name.stem}.new")
    yield from (name.with_stem(f"{name.stem}.new{number}") for number in count(2))


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _read_record(folder: Path) -> dict[str, str]:
    """Without a usable record, every file that differs from the course counts as changed."""
    try:
        record = json.loads((folder / RECORD).read_bytes())
        if record["format"] <= FORMAT:
            return dict(record["files"])
    except (FileNotFoundError, ValueError, TypeError, KeyError):
        return {}
    raise InputError(
        f"{folder} was last updated by a later release of the course, so it was left as it is. "
        "Upgrade the package."
    )


def _write_record(folder: Path, given: dict[str, str]) -> None:
    text = json.dumps({"format": FORMAT, "files": given}, indent=1, sort_keys=True)
    write_whole(folder / RECORD, f"{text}\n".encode())
