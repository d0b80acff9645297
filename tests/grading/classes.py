"""Set up a class for problem set 3, and do its homework."""

import csv
import json
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell

from lesson_lib.course.cli import main
from lesson_lib.grading.release import answered_in
from lesson_lib.grading.sets import questions_of
from lesson_lib.grading.values import unpack
from tests.grading.notebooks import code_of, read

SET = "03_linkage"
QUESTIONS = questions_of(SET)
FULL = {"join_heights": "3", "average_update": "3", "complete_heights": "4", "levels": "4"}
FULL |= {"cluster_sizes": "3", "why_chains": "to be marked"}


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def write_rows(path, rows, delimiter=","):
    with path.open("w", encoding="utf-8", newline="") as file:
        table = csv.DictWriter(file, list(rows[0]), delimiter=delimiter)
        table.writeheader()
        table.writerows(rows)


class Class:
    def __init__(self, root: Path, students):
        self.root, self.inbox, self.folder = root, root / "inbox", root / "class" / SET
        self.inbox.mkdir(parents=True, exist_ok=True)
        if students:
            self.assign(students)

    def assign(self, students):
        rows = [row if isinstance(row, dict) else {"id": row, "name": ""} for row in students]
        write_rows(self.root / "roster.csv", rows)
        self.command("assign", self.root / "roster.csv")

    def command(self, name, path, *options):
        main([name, SET, str(path), "--class-folder", str(self.folder.parent), *options])

    def numbers(self, student):
        record = json.loads((self.folder / "assignment.json").read_text())
        return record["students"][student]["numbers"]

    def heights(self, student):
        given = unpack(self.numbers(student)["join_heights"])
        return QUESTIONS["join_heights"].right(given).round(2).tolist()

    def handout(self, student):
        return nbformat.read(self.folder / "handouts" / student / f"{SET}.ipynb", 4)

    def solved(self, student, first=(), **answers):
        """A right answer in every cell but those of `answers`, after the cells of `first`."""
        right = {
            question.name: source
            for source in code_of(read("solutions", SET))
            if (question := answered_in(source, QUESTIONS))
        }
        answers = right | {"join_heights": f"join_heights = {self.heights(student)}"} | answers
        notebook = self.handout(student)
        for cell in notebook.cells:
            cell.source = answers.get(
                cell.metadata.get("nbgrader", {}).get("grade_id"), cell.source
            )
        notebook.cells[2:2] = map(new_code_cell, first)
        return notebook

    def submit(self, file, notebook):
        path = self.inbox / file
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(notebook if isinstance(notebook, str) else json.dumps(notebook))

    def grade(self, *options, source=None):
        self.command("grade", source or self.inbox, *options)
        return self.grades()

    def grades(self):
        return {row["id"]: row for row in rows_of(self.folder / "grades.csv")}

    def page(self, student):
        return (self.folder / "feedback" / f"{student}.html").read_text(encoding="utf-8")


def lost(row):
    """The questions in a row of grades.csv that did not get what a right answer gets."""
    return {name: row[name] for name in FULL if row[name] != FULL[name]}
