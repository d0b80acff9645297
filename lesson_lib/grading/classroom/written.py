"""written.csv, in which the instructor marks written answers. It is the only store of the marks."""

import hashlib
from typing import Any

from ...errors import InputError
from ..questions import Written
from ..sets import FORMAT, check_format, questions_of
from .assignment import Assignment
from .files import read_table, write_table

FILE = "written.csv"
CHANGED = "The answer has changed since it was marked. Check the marks, then clear this cell."
MOST_CHARACTERS = 30_000  # a spreadsheet's cell holds little more
Row = dict[str, str]


def rubrics(assignment: Assignment) -> dict[str, dict[str, int]]:
    questions = questions_of(assignment.name).items()
    return {name: dict(q.rubric) for name, q in questions if isinstance(q, Written)}


def read_marks(assignment: Assignment) -> dict[str, Row]:
    """Rows by "student/question": a spreadsheet would turn a bare id such as 007 into 7."""
    path, rows, rubric_of = assignment.folder / FILE, {}, rubrics(assignment)
    for row in read_table(path, "key") if path.exists() else []:
        key, written_in = row.get("key", ""), row.get("format", "")
        check_format(int(written_in) if written_in.isdecimal() else written_in, f"{path}, {key},")
        if key in rows:
            raise InputError(f"{path} has two rows for {key}. Remove one.")
        marks_in(row, rubric_of.get(key.partition("/")[2], {}))
        rows[key] = row
    return rows


def marks_in(row: Row, rubric: dict[str, int]) -> list[float] | None:
    """A mark for each criterion, or None while any is missing."""
    marks = []
    for number, most in enumerate(rubric.values(), 1):
        if text := row.get(f"mark {number}"):
            try:
                mark = float(text.replace(",", "."))
            except ValueError:
                mark = -1
            if not 0 <= mark <= most:
                raise InputError(
                    f"In {FILE}, mark {number} of {row['key']} must be a number from 0 to {most}; "
                    f"got {text!r}."
                )
            marks.append(mark)
    return marks if len(marks) == len(rubric) else None


def update_marks(assignment: Assignment, records: dict[str, dict[str, Any]]) -> dict[str, Row]:
    """Add new answers to the sheet. No row, mark, comment or added column is ever dropped."""
    rows, rubric_of = read_marks(assignment), rubrics(assignment)
    marks = [f"mark {n + 1}" for n in range(max(map(len, rubric_of.values()), default=0))]
    for student, record in records.items():
        for name, rubric in rubric_of.items():
            if (text := record["questions"].get(name, {}).get("text")) is None:
                continue
            row = rows.setdefault(key := f"{student}/{name}", {"key": key})
            version = "v" + hashlib.sha256(text.encode(errors="replace")).hexdigest()[:8]
            if row.get("version") != version and any(map(row.get, marks)):
                row["warning"] = CHANGED
            criteria = [f"{n}. {what} ({p})" for n, (what, p) in enumerate(rubric.items(), 1)]
            row |= {"answer": text[:MOST_CHARACTERS], "rubric": "\n".join(criteria)}
            row |= {"version": version, "format": str(FORMAT)}
    ours = ["key", "answer", "rubric", *marks, "comment", "warning", "version", "format"]
    columns = list(dict.fromkeys([*ours, *(column for row in rows.values() for column in row)]))
    table = ([row.get(column, "") for column in columns] for row in rows.values())
    write_table(assignment.folder / FILE, columns, table)
    return rows
