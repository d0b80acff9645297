"""The printed keys are right for the printed numbers, and the sheets give nothing away."""

import copy
import re
from pathlib import Path

import nbformat
import numpy as np
import pytest

from lesson_lib.course.worksheets.catalogue import LESSONS
from lesson_lib.grading.questions import Example
from lesson_lib.grading.sets import answers_of, questions_of
from tests.worksheets import by_hand
from tests.worksheets.printed import LESSON_OF, VARIANTS, assert_shows, cells, plain, printed

LECTURES = sorted((Path(__file__).parents[2] / "lectures").glob("*.ipynb"))
# One worker draws each problem's variants, once.
PROBLEMS = [pytest.param(name, marks=pytest.mark.xdist_group(name)) for name in LESSON_OF]


@pytest.mark.parametrize("lecture", LECTURES, ids=lambda path: path.stem)
def test_every_stepped_algorithm_has_a_problem(lecture):
    cells = nbformat.read(lecture, 4).cells
    code = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
    stepped = set(re.findall(r"(\w+)\.steps\(", code)) if "stepper(" in code else set()
    assert {name for p in LESSONS.get(lecture.stem, []) for name in p.traces} == stepped


@pytest.mark.parametrize("name", PROBLEMS)
def test_key_follows_from_the_printed_numbers_with_no_close_call(name):
    for variant in printed(name):
        assert_shows(variant.answers, getattr(by_hand, name)(*variant.given))
        assert cells(variant.key, "given") == cells(variant.sheet, "given")
        room = {plain(table.caption): len(table("tr")) for table in variant.sheet("table", "blank")}
        assert all(len(t("tr")) <= room[plain(t.caption)] for t in variant.key("table", "answer"))


@pytest.mark.parametrize("name", PROBLEMS)
def test_variants_differ_and_their_numbers_are_short(name):
    given = [cells(variant.sheet, "given") for variant in printed(name)]
    assert len(set(map(str, given))) == VARIANTS
    assert len({str(variant.answers) for variant in printed(name)}) > VARIANTS * 0.9
    for cell in {cell for tables in given for table in tables for row in table for cell in row}:
        assert re.fullmatch(r"-?(\d\d?|\d\.\d5?)|\?", cell)


@pytest.mark.parametrize("name", PROBLEMS)
def test_sheets_differ_only_in_their_number_and_what_is_given(name):
    forms = set()
    for variant in printed(name):
        assert not any(plain(cell) for cell in variant.sheet.select(".blank td"))
        sheet = copy.copy(variant.sheet)
        for given in sheet.select(".given td, .given svg"):
            given.clear()
        forms.add(re.sub(r"Variant \d+", "", str(sheet)))
    assert len(forms) == 1


@pytest.mark.parametrize("name", PROBLEMS)
def test_working_reads_well_on_paper(name):
    for variant in printed(name):
        working = " ".join(plain(line) for line in variant.key("p", "line"))
        assert re.search(r"\d", working)
        assert not re.search(r"\b(blue|orange|purple|yellow|dashed|dotted|nan|inf)\b|\\", working)


@pytest.mark.parametrize("name", ["cut", "kernels"])
def test_drawn_graph_has_the_weights_of_the_table(name):
    for variant in printed(name):
        [W], svg = variant.given, variant.sheet.svg
        at = [f"{circle['cx']},{circle['cy']}" for circle in svg("circle")]
        drawn = np.zeros_like(W)
        for line, label in zip(svg("polyline"), svg("text"), strict=False):
            i, j = map(at.index, line["points"].split())
            drawn[i, j] = drawn[j, i] = float(plain(label))
            assert ("dashed" in line["class"]) == (drawn[i, j] < 0)
        assert (drawn == W).all()


def longest_leaf_branch(D):
    return max(
        min(D[i, j] + D[i, k] - D[j, k] for j in range(5) for k in range(j) if i not in (j, k)) / 2
        for i in range(5)
    )


@pytest.mark.parametrize(
    "name, question, measure",
    [
        ("linkage", "join_heights", np.max),
        ("neighbours", "first_join", longest_leaf_branch),
        ("diana", "first_split", len),
        ("kmeans", "half_step_costs", np.size),
        ("cut", "phase_cuts", len),
        ("round", "deletions", np.max),
    ],
)
def test_no_sheet_has_numbers_that_the_homework_could_draw(name, question, measure):
    homework, random = answers_of(LESSON_OF[name])[question], np.random.default_rng(0)
    drawn = [homework.practice, *(homework.draw(random) for _ in range(1000))]
    largest = max(measure(np.array(numbers)) for numbers in drawn if numbers is not None)
    assert min(measure(variant.given[0]) for variant in printed(name)) > largest


@pytest.mark.parametrize("name", PROBLEMS)
def test_no_table_is_a_counterexample_that_the_homework_asks_for(name):
    examples = [q for q in questions_of(LESSON_OF[name]).values() if isinstance(q, Example)]
    for variant in printed(name):
        for table, example in ((np.squeeze(t), e) for t in variant.given for e in examples):
            sizes = [[size] if isinstance(size, int) else size for size in example.shape]
            if table.ndim == len(sizes) and all(map(np.isin, table.shape, sizes)):
                assert not all(need.holds(table.copy()) for need in example.needs)
