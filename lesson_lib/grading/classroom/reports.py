"""From stored results to grades.csv, a feedback page a student, and the class summary."""

from collections import Counter
from collections.abc import Iterable
from html import escape
from typing import Any

from ..sets import FORMAT, questions_of
from ..verdicts import NOT_GRADED, NOT_STARTED, RECORDED, RIGHT, WRONG, as_html
from .assignment import Assignment
from .files import write, write_table
from .written import FILE, Row, marks_in, rubrics, update_marks

Record = dict[str, Any]
MARKED, TO_MARK, NOT_SUBMITTED = "marked", "to be marked", "not submitted"
PAGE = """<!doctype html>
<html lang="en"><meta charset="utf-8"><title>{title}</title>
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
body {{ font: 17px/1.5 system-ui, sans-serif; max-width: 50em; margin: 2em auto; padding: 0 1em }}
h1 {{ font-size: 1.5em }} h2 {{ font-size: 1.1em; margin: 1.4em 0 0 }} p, ul {{ margin: .3em 0 }}
code {{ background: #f0f0f0; overflow-wrap: anywhere }}
blockquote {{ white-space: pre-wrap; border-left: 4px solid #ccc; margin: .5em 0; padding: 0 1em }}
</style>
<h1>{title}</h1>
{body}
</html>
"""


def write_reports(assignment: Assignment, records: dict[str, Record], strays: list[str]) -> None:
    sheet, folder = update_marks(assignment, records), assignment.folder
    for student, record in records.items():
        for name, rubric in rubrics(assignment).items():
            if "text" in (mark := record["questions"].get(name, {})):
                mark |= _by_rubric(sheet[f"{student}/{name}"], rubric)
        who = f"{assignment.students[student]['name']} ({student})".removeprefix(" ")
        page = PAGE.format(title=escape(f"{assignment.name}: {who}"), body=_feedback(record))
        write(folder / "feedback" / f"{student}.html", page)

    worth = {name: question.points for name, question in questions_of(assignment.name).items()}
    columns = ["id", "name", *worth, "total", "out of", "status", "note", "file", "format"]
    rows = (
        [student, details["name"], *_grades(records.get(student), worth), FORMAT]
        for student, details in sorted(assignment.students.items())
    )
    write_table(folder / "grades.csv", columns, rows)

    attention = [f"{file} belongs to nobody on the roster." for file in strays]
    attention += [f"{s}: {note}" for s, record in records.items() if (note := _note(record))]
    if absent := sorted(assignment.students.keys() - records.keys()):
        attention.append(f"Not submitted: {', '.join(absent)}.")
    body = _summary(list(records.values()), worth, attention)
    write(folder / "summary.html", PAGE.format(title=f"{assignment.name}: the class", body=body))

    statuses = Counter(_status(record) for record in records.values())
    print(f"Wrote grades.csv, summary.html and feedback/ in {folder}.")
    for count, what in [
        (statuses[TO_MARK], f"Written answers to mark in {FILE}, before you grade again"),
        (sum(bool(row.get("warning")) for row in sheet.values()), f"Warnings in {FILE}"),
        (statuses[NOT_GRADED], "Not graded in full (the summary gives the causes)"),
        (len(strays), "Files that belong to nobody (the summary lists them)"),
        (len(absent), "Not submitted"),
    ]:
        if count:
            print(f"{what}: {count}")


def _by_rubric(row: Row, rubric: dict[str, int]) -> dict[str, Any]:
    if (marks := marks_in(row, rubric)) is None:
        return {"status": TO_MARK}
    points = round(float(sum(marks)), 6)
    return {
        "status": MARKED,
        "points": int(points) if points.is_integer() else points,
        "criteria": [(what, got, p) for (what, p), got in zip(rubric.items(), marks, strict=True)],
        "message": row.get("comment", "").removeprefix("'"),
        "warning": row.get("warning", ""),
    }


def _points(mark: dict[str, Any]) -> float | str:
    return mark["status"] if mark["status"] in (NOT_GRADED, TO_MARK, RECORDED) else mark["points"]


def _status(record: Record) -> str:
    statuses = {mark["status"] for mark in record["questions"].values()}
    return next((status for status in (NOT_GRADED, TO_MARK) if status in statuses), "complete")


def _total(record: Record) -> float | str:
    if _status(record) == NOT_GRADED:
        return NOT_GRADED
    return round(sum(mark["points"] for mark in record["questions"].values()), 6)


def _note(record: Record) -> str:
    marks = record["questions"].values()
    notes = [m["message"] if m["status"] == NOT_GRADED else m.get("warning", "") for m in marks]
    return " ".join(dict.fromkeys(filter(None, notes)))


def _grades(record: Record | None, worth: dict[str, int]) -> list[Any]:
    if record is None:
        return [*[""] * len(worth), NOT_SUBMITTED, sum(worth.values()), NOT_SUBMITTED, "", ""]
    marks = record["questions"]
    points = [_points(marks[name]) if name in marks else NOT_GRADED for name in worth]
    out_of = sum(mark["worth"] for mark in marks.values())
    return [*points, _total(record), out_of, _status(record), _note(record), record["file"]]


def _list(items: Iterable[str]) -> str:
    return "<ul>" + "".join(f"<li>{as_html(item)}</li>" for item in items) + "</ul>"


def _out_of(points: float | str, worth: float) -> str:
    return points if isinstance(points, str) else f"{points:g} of {worth:g}"


def _feedback(record: Record) -> str:
    marks = record["questions"]
    total = _out_of(_total(record), sum(mark["worth"] for mark in marks.values()))
    waiting = ", before the written answer is marked" * (_status(record) == TO_MARK)
    parts = [f"<p><strong>Total: {total}</strong>{waiting}.</p>"]
    for number, (name, mark) in enumerate(marks.items(), 1):
        points = _out_of(_points(mark), mark["worth"])
        parts.append(f"<h2>{number}. <code>{escape(name)}</code>: {points}</h2>")
        if "text" in mark:
            parts.append(f"<blockquote>{escape(mark['text'])}</blockquote>")
            parts.append(_list(f"{_out_of(*n)}: {what}" for what, *n in mark.get("criteria", [])))
        said = {RIGHT: "Right.", NOT_STARTED: "Not started."}.get(mark["status"], mark["message"])
        parts.append(f"<p>{as_html(said)}</p>")
    if record["mishaps"]:
        parts += ["<h2>When the notebook was run</h2>", _list(record["mishaps"])]
    return "\n".join(parts)


def _summary(records: list[Record], worth: dict[str, int], attention: list[str]) -> str:
    parts = [f"<p>Submissions: {len(records)}.</p>"]
    if attention:
        parts += ["<h2>For your attention</h2>", _list(attention)]
    for number, name in enumerate(worth, 1):
        marks = [record["questions"][name] for record in records if name in record["questions"]]
        scores = [points for points in map(_points, marks) if not isinstance(points, str)]
        mean = f": mean {sum(scores) / len(scores):.1f} of {worth[name]}" if scores else ""
        counts = Counter(mark["status"] for mark in marks).most_common()
        mistakes = Counter(
            mark["mistake"] or "Wrong in a way that the key does not name."
            for mark in marks
            if mark["status"] == WRONG
        )
        for what, got, most in (line for mark in marks for line in mark.get("criteria", [])):
            mistakes[f"Lost marks on: {what}"] += got < most
        parts += [
            f"<h2>{number}. <code>{name}</code>{mean}</h2>",
            f"<p>{', '.join(f'{count} {status}' for status, count in counts)}</p>",
            _list(f"{count} × {mistake}" for mistake, count in (+mistakes).most_common()),
        ]
    return "\n".join(parts)
