"""The teaching guide's sections and minutes are those of the notebooks, and its plans add up."""

import re
from pathlib import Path

import nbformat
import pytest

from lesson_lib.course.worksheets.catalogue import LESSONS

ROOT = Path(__file__).parents[2]
GUIDE = (ROOT / "docs/teaching.md").read_text("utf-8")
PARTS = dict(re.findall(r"^### (.*)\n((?:(?!#).*\n)*)", GUIDE, re.MULTILINE))
PLANS = [title for title in PARTS if "lectures, in" in title]
LECTURES = {int(path.stem[:2]): path for path in sorted((ROOT / "lectures").glob("*.ipynb"))[1:]}


def entry(lesson):
    [title] = [title for title in PARTS if f"(../lectures/{LECTURES[lesson].name})" in title]
    return title, PARTS[title]


def timing(lesson):
    line = entry(lesson)[1].strip().splitlines()[0]
    found = (re.fullmatch(r"§(\d+) (.*) \((\d+)\)", item).groups() for item in line.split(" · "))
    return {int(number): (heading, int(minutes)) for number, heading, minutes in found}


@pytest.mark.parametrize("lesson", LECTURES)
def test_lesson_has_the_notebooks_sections_and_minutes(lesson):
    cells = nbformat.read(LECTURES[lesson], 4).cells
    text = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    (title, body), sections = entry(lesson), timing(lesson)
    headings = re.findall(r"^## (.*)", text, re.MULTILINE)
    assert [(i, name) for i, (name, _) in sections.items()] == list(enumerate(headings, 1))
    minutes = int(re.search(r"\*\*(\d+) minutes", text)[1])
    assert sum(m for _, m in sections.values()) == minutes
    assert title.startswith(f"[{text.splitlines()[0][2:]}]")
    assert title.endswith(f", {minutes} minutes")
    asked = re.findall(r"\*\*Ask\*\* at §(\d+): .+ \*Answer:\* .", body)
    assert asked and set(map(int, asked)) <= set(sections) and "**Misconception:**" in body


def test_there_is_a_plan_of_each_length_in_each_order():
    lengths, texts = ("Three", "Seven"), ("notes", "slides")
    assert [f"{n} lectures, in the {text}' order" for n in lengths for text in texts] == PLANS


@pytest.mark.parametrize("plan", PLANS)
def test_plan_adds_up_and_names_what_it_cuts(plan):
    rows = re.findall(r"^\| \d\. .*? \| (.*?) \|(.*)\| (.*) \|$", PARTS[plan], re.MULTILINE)
    assert len(rows) == {"Three": 3, "Seven": 7}[plan.split()[0]]
    taught = []
    for teach, supply, homework in rows:
        items = [
            re.fullmatch(r"(\w+) ?(.*) \((\d+)\)", item).groups() for item in teach.split("; ")
        ]
        assert sum(int(minutes) for *_, minutes in items) == 90
        for kind, what, minutes in items:
            if kind == "Lesson":
                lesson, chosen = sections_of(what)
                assert sum(timing(lesson)[i][1] for i in chosen) == int(minutes), what
                taught += [(lesson, i) for i in chosen]
            elif kind == "Worksheet":
                latest = LECTURES[taught[-1][0]].stem
                assert what.strip("`") in [problem.name for problem in LESSONS[latest]]
            else:
                assert kind == "Questions" or (kind == "Supply" and supply.strip())
        for lesson in map(int, homework.split(", ")):
            assert lesson in dict(taught) and (ROOT / "exercises" / LECTURES[lesson].stem).is_dir()
    assert len(set(taught)) == len(taught)
    cut = re.findall(r"\d+", re.search(r"This cuts lessons? [^.]*", PARTS[plan])[0])
    assert set(map(int, cut)) == set(LECTURES) - set(dict(taught))


def sections_of(text):
    """From "3 §1–4, 8", or from "3" for the whole lesson."""
    lesson, _, spans = text.partition(" §")
    if not spans:
        return int(lesson), list(timing(int(lesson)))
    ends = [span.split("–") for span in spans.split(", ")]
    return int(lesson), [i for span in ends for i in range(int(span[0]), int(span[-1]) + 1)]
