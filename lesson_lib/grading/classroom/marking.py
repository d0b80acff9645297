"""`lessons grade`: run each submission apart, and judge its answers here, outside its reach."""

import hashlib
import json
import os
import re
import threading
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...errors import InputError, check_count
from ..attempts import OutOfTime, Request, described, time_limit
from ..inside import Job
from ..questions import Question, Written
from ..sets import KEYS, answers_of, questions_of
from ..values import unpack
from ..verdicts import NOT_GRADED, NOT_STARTED, RECORDED, RIGHT, WRONG, Verdict
from ..workbook import with_borrowing
from .assignment import Assignment, load_assignment
from .confinement import Confined, Unconfined
from .files import read_record, write_record
from .reports import write_reports
from .running import Run, run_submission
from .submissions import Submission, find_submissions
from .written import read_marks

SECONDS_TO_JUDGE = 30


@dataclass(frozen=True)
class Options:
    seconds: int = 10  # of processor time, for a cell or for all the calls to one function
    megabytes: int = 2000
    jobs: int = min(os.cpu_count() or 1, 4)
    unconfined: bool = False
    again: bool = False

    def __post_init__(self) -> None:
        check_count("--seconds", self.seconds, 1, 3600)
        check_count("--megabytes", self.megabytes, 600, 1_000_000)
        check_count("--jobs", self.jobs, 1, 256)


def grade(course: Path, name: str, source: Path, class_folder: Path, options: Options) -> None:
    assignment = load_assignment(class_folder, name)
    if any(answers_of(name).keys() - s["numbers"].keys() for s in assignment.students.values()):
        raise InputError(f"{name} has gained questions since it was assigned. Assign it again.")
    if assignment.folder.resolve().is_relative_to(source.resolve()):
        raise InputError(f"The grades would be written inside {source}. Give a folder of its own.")
    read_marks(assignment)  # a slip in the marks is better found before the long part
    submissions, strays = find_submissions(source, assignment)
    runner = _runner([course / "solutions", course / ".git", class_folder, source], options)

    rules = _digest_of_rules(options)
    stamps = {
        student: _digest([rules, submission.digest, assignment.students[student]["numbers"]])
        for student, submission in submissions.items()
    }
    todo = [s for s in submissions if options.again or not _is_done(assignment, s, stamps[s])]
    print(f"{len(submissions)} submissions; {len(submissions) - len(todo)} already graded.")
    jobs = {student: _job(assignment, student, submissions[student], options) for student in todo}

    stop, pool = threading.Event(), ThreadPoolExecutor(options.jobs)
    try:
        runs = {
            pool.submit(Run)
            if submissions[s].fault
            else pool.submit(run_submission, job, runner, stop): s
            for s, job in jobs.items()
        }
        for count, finished in enumerate(as_completed(runs), 1):
            student = runs.pop(finished)
            record = _record(name, submissions[student], jobs[student], finished.result())
            write_record(_path(assignment, student), record | {"stamp": stamps[student]})
            print(f"[{count}/{len(todo)}] {student}: {_in_brief(record)}", flush=True)
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)

    paths = {student: _path(assignment, student) for student in assignment.students}
    records = {student: read_record(path) for student, path in paths.items() if path.exists()}
    write_reports(assignment, records, strays)


def _runner(private: list[Path], options: Options) -> Confined | Unconfined:
    if options.unconfined:
        print("Not confined: submitted code can read and change whatever you can.")
        return Unconfined()
    confined = Confined(private)
    if obstacle := confined.obstacle():
        raise InputError(
            f"Submitted code cannot be confined here: {obstacle}. Nothing was run. With "
            "--unconfined it runs anyway, with your rights, your files and your network."
        )
    return confined


def _path(assignment: Assignment, student: str) -> Path:
    return assignment.folder / "results" / f"{student}.json"


def _digest(parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


def _digest_of_rules(options: Options) -> str:
    """A mended key or another limit makes the stored results stale."""
    files = sorted([*KEYS.glob("*.py"), *Path(__file__).parents[1].rglob("*.py")])
    limits = [options.seconds, options.megabytes, options.unconfined]
    return _digest([limits, [file.read_text(encoding="utf-8") for file in files]])


def _is_done(assignment: Assignment, student: str, stamp: str) -> bool:
    if not (path := _path(assignment, student)).exists():
        return False
    record = read_record(path)
    statuses = {mark["status"] for mark in record["questions"].values()}
    return record["stamp"] == stamp and NOT_GRADED not in statuses


def _job(assignment: Assignment, student: str, submission: Submission, options: Options) -> Job:
    cells = {k: v for k, v in submission.cells.items() if v.strip() not in assignment.shows_only}
    requests = [
        question.request(assignment.seed("cases", student, key))
        for key, question in questions_of(assignment.name).items()
    ]
    numbers = assignment.students[student]["numbers"]
    return Job(cells, requests, numbers, options.seconds, options.megabytes)


def _record(name: str, submission: Submission, job: Job, run: Run) -> dict[str, Any]:
    marks = {}
    for question, request in zip(questions_of(name).values(), job.requests, strict=True):
        if submission.fault:
            verdict = Verdict(NOT_GRADED, submission.fault)
        else:
            verdict = _verdict(question, request, job, run)
        marks[question.name] = mark = {
            "status": verdict.status,
            "points": question.points * (verdict.status == RIGHT),
            "worth": question.points,
            "message": verdict.message,
            "mistake": verdict.mistake,
        }
        if isinstance(question, Written) and verdict.status == RECORDED:
            mark |= {"message": "", "text": run.attempts[question.name].results[0].value.strip()}
    mishaps = [f"In {place}: {what}" for place, what in (run.errors | run.deaths).items()]
    return {"file": submission.file, "questions": marks, "mishaps": mishaps[:20]}


def _verdict(question: Question, request: Request, job: Job, run: Run) -> Verdict:
    name = question.name
    if name not in run.attempts:
        return Verdict(NOT_GRADED, f"While it was checked, {run.deaths.get(name, run.ending)}.")
    defines = re.compile(rf"^\s*(def\s+{name}\b|{name}\s*=)", re.M)
    home = [cell for cell, source in job.cells.items() if defines.search(source)]
    attempt = with_borrowing(question, run.attempts[name], list(job.cells.values()))
    given = unpack(job.numbers.get(name))
    try:
        with time_limit(SECONDS_TO_JUDGE):
            verdict = question.judge(attempt, request, given, reveal=False)
    except (Exception, OutOfTime) as error:
        return Verdict(NOT_GRADED, f"The key could not judge this answer. {described(error)}")
    if verdict.status in (RIGHT, RECORDED):
        return verdict

    failed = [cell for cell in home if cell in run.errors]
    errors = [run.errors[cell] for cell in failed] + [result.error for result in attempt.results]
    lacks_a_name = any(error.startswith("NameError") for error in errors)
    for cell in job.cells:
        if cell in run.deaths and (cell in home or lacks_a_name):
            return Verdict(NOT_GRADED, f"In {cell}, {run.deaths[cell]}.")
    if failed and verdict.status == NOT_STARTED:
        why = f"Its cell stops with {run.errors[failed[-1]]}"
        return Verdict(WRONG, why, "The answer's cell stops with an error.")
    return verdict


def _in_brief(record: dict[str, Any]) -> str:
    marks = record["questions"].values()
    if faults := [mark["message"] for mark in marks if mark["status"] == NOT_GRADED]:
        said = "".join(filter(str.isprintable, faults[0]))  # it may quote the submission
        return f"{len(faults)} of {len(marks)} questions not graded. {said}"
    return f"{sum(mark['points'] for mark in marks)} points before written answers"
