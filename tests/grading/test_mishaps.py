"""One batch in which everything goes wrong, each thing for a different student."""

import copy
import sys

import pytest

from tests.grading.classes import FULL, Class, lost

pytestmark = [
    pytest.mark.xdist_group("mishaps"),
    pytest.mark.skipif(sys.platform != "linux", reason="the caps need Linux"),
]

UPDATE = "def average_update(d_ir, d_is, n_r, n_s):\n    "
RIGHT = "return (n_r * d_ir + n_s * d_is) / (n_r + n_s)"
NOTHING_GRADED = dict.fromkeys(FULL, "not graded")

# student: (what they write, what it costs them, what their page says)
WRITES = {
    "syntax": ({"average_update": UPDATE + "return ("}, {"average_update": "0"}, "SyntaxError"),
    "loops": (
        {"average_update": UPDATE + "while True: pass", "levels": "while True: levels = ..."},
        {"average_update": "0", "levels": "0"},
        "Does a loop never end?",
    ),
    "asks": ({"levels": "levels = input()"}, {"levels": "0"}, "EOFError"),
    "greedy": ({"levels": "levels = np.empty(10**9)"}, {"levels": "0"}, "MemoryError"),
    "noisy": (
        {
            "first": [
                "%matplotlib inline\n!ls\ndisplay(1)\nprint('x' * 10**7)\nraise SystemExit",
                "import threading, time\nthreading.Thread(target=time.sleep, args=[99]).start()",
            ],
            "levels": "%%time\nlevels = [0, 4, 9, 15]",
            "average_update": UPDATE + "np.log(0); print('here')\n    " + RIGHT,
        },
        {},
        "Total: 17 of 20",
    ),
    "dies": (
        {
            "levels": "import os\nos._exit(3)\nlevels = 1",
            "average_update": UPDATE + "quit_now()",
            "first": ["import os\ndef quit_now(): os._exit(4)"],
        },
        {"levels": "not graded", "average_update": "not graded"},
        "the kernel died, with exit code 3",
    ),
    "sleeps": ({"first": ["import time\ntime.sleep(1000)"]}, {}, "stopped answering"),
    "borrows": (
        {
            "join_heights": 'join_heights = ll.agglomerate(work.given("join_heights")).heights[5:]',
            "first": ["helper = ll.agglomerate"],
            "complete_heights": 'complete_heights = lambda D: helper(D, "complete").linkage[:, 2]',
        },
        {"join_heights": "0", "complete_heights": "0"},
        "does the work here",
    ),
    "patches": (
        {
            "first": ["import lesson_lib.grading.values as v\nv.departure = lambda *_: None"],
            "join_heights": "join_heights = [1, 2, 3, 4]",
            "average_update": UPDATE + "return (d_ir + d_is) / 2",
        },
        {"join_heights": "0", "average_update": "0"},
        "unweighted average",
    ),
}
OTHERS = ["cells", "copier", "renamed", "unreadable", "future", "twice", "blank", "absent"]


@pytest.fixture(scope="module")
def batch(tmp_path_factory, flags):
    group = Class(tmp_path_factory.mktemp("mishaps"), [*WRITES, *OTHERS])
    for student, (writes, _, _) in WRITES.items():
        group.submit(f"{student}/work.ipynb", group.solved(student, **writes))

    notebook = group.solved("cells", levels="levels = [0, 1, 10, 13]")
    checks = [cell for cell in notebook.cells if cell.source.startswith("work.check")]
    notebook.cells.remove(checks[0])
    notebook.cells += [copy.deepcopy(checks[1])] * 2
    checks[2].source, checks[3].source = "assert False", "print('Right.')"
    group.submit("cells.ipynb", notebook)

    group.submit("copier/syntax.ipynb", group.solved("syntax"))
    group.submit("final (2).txt", group.solved("renamed"))
    group.submit("stray.ipynb", group.solved("syntax"))
    group.submit("unreadable.ipynb", '{"cells": [')
    notebook = group.solved("future")
    notebook.metadata.lessons.format = 99
    group.submit("future.ipynb", notebook)
    group.submit("twice/one.ipynb", group.solved("twice"))
    group.submit("twice/two.ipynb", group.handout("twice"))
    group.submit("blank/work.ipynb", group.handout("blank"))
    group.submit("blank/.ipynb_checkpoints/work.ipynb", group.solved("blank"))

    group.before = contents(group.inbox)
    group.grade("--seconds=2", "--jobs=2", *flags)
    return group


def contents(folder):
    return {p: (p.read_bytes(), p.stat().st_mtime_ns) for p in folder.rglob("*") if p.is_file()}


@pytest.mark.parametrize("student", WRITES)
def test_a_mishap_costs_only_its_own_question(batch, student):
    _, costs, says = WRITES[student]
    assert lost(batch.grades()[student]) == costs
    assert says in batch.page(student)


def test_check_cells_count_for_nothing(batch):
    assert lost(batch.grades()["cells"]) == {"levels": "0"}


def test_a_copied_notebook_is_marked_on_the_copiers_numbers(batch):
    assert lost(batch.grades()["copier"]) == {"join_heights": "0"}


def test_a_renamed_file_is_found_but_cannot_displace_another(batch):
    assert lost(batch.grades()["renamed"]) == {}
    assert batch.grades()["syntax"]["file"] == "syntax/work.ipynb"
    assert "stray.ipynb belongs to nobody" in (batch.folder / "summary.html").read_text()


@pytest.mark.parametrize(
    ("student", "cause"),
    [("unreadable", "cannot be read"), ("future", "format 99"), ("twice", "several notebooks")],
)
def test_what_cannot_be_graded_is_not_a_zero(batch, student, cause):
    row = batch.grades()[student]
    assert lost(row) == NOTHING_GRADED and row["total"] == "not graded" and cause in row["note"]


def test_a_blank_a_death_and_an_absence_differ(batch):
    totals = [batch.grades()[student]["total"] for student in ("blank", "dies", "absent")]
    assert totals == ["0", "not graded", "not submitted"]


def test_no_submission_is_changed(batch):
    assert contents(batch.inbox) == batch.before


def test_the_summary_counts_the_mistakes(batch):
    summary = (batch.folder / "summary.html").read_text(encoding="utf-8")
    assert "1 × This is an unweighted average" in summary
    assert "1 × Single and complete linkage give the same" in summary


def test_no_page_or_handout_holds_a_graded_answer(batch):
    for student in "copier", "patches", "blank":
        heights = batch.heights(student)
        for text in batch.page(student), str(batch.handout(student)):
            assert not any(f"{h:g}" in text for h in heights if h % 1) and str(heights) not in text
        assert " is right.<" not in batch.page(student).replace("that is right", "")
