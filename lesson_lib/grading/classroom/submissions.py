"""Find each student's notebook in a folder or a zip. Nothing is unpacked, and nothing changed."""

import hashlib
import json
import re
import unicodedata
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import IO, Any, NamedTuple

from ...errors import InputError
from ..sets import check_format
from .assignment import Assignment

MOST_BYTES = 50_000_000  # of a file, pictures included
MOST_CODE = 500_000  # characters


class Submission(NamedTuple):
    file: str
    cells: dict[str, str]  # the code, under names such as "cell 3"
    fault: str = ""  # why it cannot be graded
    signed: str = ""  # the id inside it, which a student can edit

    @property
    def digest(self) -> str:
        return hashlib.sha256(json.dumps([self.cells, self.fault]).encode()).hexdigest()


def find_submissions(
    source: Path, assignment: Assignment
) -> tuple[dict[str, Submission], list[str]]:
    """A submission for each student who has one, and the files that belong to nobody."""
    labels = _labels(assignment)
    owned: dict[str, list[Submission]] = defaultdict(list)
    loose: list[Submission] = []
    strays: list[Submission] = []
    for submission in _read_all(source, assignment.name):
        owner = _owner(submission.file.replace(assignment.name, ""), labels)
        (owned[owner] if owner else loose).append(submission)
    # The id inside a notebook counts only as a last resort, and cannot displace anybody's work.
    unclaimed = assignment.students.keys() - owned.keys()
    for submission in loose:
        (owned[submission.signed] if submission.signed in unclaimed else strays).append(submission)
    chosen = {student: _choose(files) for student, files in sorted(owned.items())}
    return chosen, [submission.file for submission in strays]


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold()


def _labels(assignment: Assignment) -> list[tuple[re.Pattern[str], str]]:
    """What may stand for a student in a path. A name that two students share stands for neither."""
    meanings = defaultdict(set)
    for student, details in assignment.students.items():
        for label in filter(None, [details["name"], details["lms_id"]]):
            meanings[_folded(label)].add(student)
    meanings.update({_folded(student): {student} for student in assignment.students})
    return [
        (re.compile(rf"(?<![^\W_]){re.escape(label)}(?![^\W_])"), *students)  # type: ignore[misc]
        for label, students in meanings.items()
        if len(students) == 1
    ]


def _owner(file: str, labels: list[tuple[re.Pattern[str], str]]) -> str | None:
    """The first label wins, since an LMS puts its own before the name that the student chose."""
    path = _folded(file)
    found = [(m.start(), -m.end(), who) for label, who in labels if (m := label.search(path))]
    return min(found)[2] if found else None


def _choose(files: list[Submission]) -> Submission:
    readable = {file.digest: file for file in files if not file.fault}
    if len(readable) > 1:
        names = ", ".join(file.file for file in readable.values())
        return Submission(names, {}, "There are several notebooks. Leave the one that counts.")
    return next(iter(readable.values()), max(files, key=lambda f: f.file.endswith(".ipynb")))


def _read_all(source: Path, name: str) -> Iterator[Submission]:
    if source.is_dir():
        for path in sorted(source.rglob("*")):
            file = path.relative_to(source).as_posix()
            if _is_litter(file):
                continue
            if path.is_symlink():
                yield Submission(file, {}, "It is a link, and links are not followed.")
            elif path.is_file():
                yield _read(file, name, path.open, "rb")
    elif zipfile.is_zipfile(source):
        try:
            archive = zipfile.ZipFile(source)
        except zipfile.BadZipFile as error:
            raise InputError(f"{source} is damaged: {error}. Download it again.") from None
        with archive:
            for entry in sorted(archive.infolist(), key=lambda entry: entry.filename):
                if not entry.is_dir() and not _is_litter(entry.filename):
                    yield _read(entry.filename, name, archive.open, entry)
    else:
        raise InputError(f"{source} must be a folder or a zip file of submissions.")


def _is_litter(file: str) -> bool:
    parts = PurePosixPath(file).parts
    return any(part == "__MACOSX" or re.match(r"\.[^.]", part) for part in parts)


def _read(file: str, name: str, opener: Any, argument: Any) -> Submission:
    try:
        with opener(argument) as stream:
            return _parse(file, name, stream)
    except InputError as error:
        return Submission(file, {}, str(error))
    except Exception as error:  # JSON, zip and zlib each have errors of their own
        why = f"The file cannot be read as a notebook ({type(error).__name__}: {error})."
        return Submission(file, {}, why[:300])


def _parse(file: str, name: str, stream: IO[bytes]) -> Submission:
    """This asks less than nbformat does: duplicated ids and odd metadata do no harm."""
    if len(data := stream.read(MOST_BYTES + 1)) > MOST_BYTES:
        raise InputError(f"The file is larger than {MOST_BYTES // 10**6} MB.")
    notebook = json.loads(data)
    about = notebook.get("metadata", {}).get("lessons", {})
    check_format(about.get("format", 1), "The notebook")
    if about.get("set", name) != name:
        raise InputError(f"The notebook is problem set {about['set']!s:.40}, not {name}.")
    code = ["".join(cell["source"]) for cell in notebook["cells"] if cell["cell_type"] == "code"]
    if sum(map(len, code)) > MOST_CODE:
        raise InputError(f"The notebook has more than {MOST_CODE:,} characters of code.")
    cells = {f"code cell {number}": source for number, source in enumerate(code, 1)}
    return Submission(file, cells, signed=str(about.get("student", "")))
