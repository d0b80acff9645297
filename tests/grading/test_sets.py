"""Every problem set, found by its key. Choose one with `-k 03_linkage`."""

import functools
import json
import re

import nbformat
import pytest

from lesson_lib.course.cli import main
from lesson_lib.grading.attempts import Attempt, Request, Result, collect, result_of
from lesson_lib.grading.questions import Answer, Example, Function, Repair, Written
from lesson_lib.grading.release import REGION, WORKED, answered_in, exercise_of
from lesson_lib.grading.sets import (
    answers_of,
    draw_variant,
    practice_answer,
    questions_of,
    set_names,
)
from lesson_lib.grading.values import unpack
from lesson_lib.grading.verdicts import NOT_STARTED, RECORDED, RIGHT, WRONG
from lesson_lib.widgets.stepper import Stepper
from tests.grading.classes import rows_of
from tests.grading.notebooks import COURSE, code_of, read, run
from tests.helpers import shown

VARIANTS = 20
RERUNS = 5  # of the whole solution, on as many of those variants

every_set = pytest.mark.parametrize(
    "name", [pytest.param(n, marks=pytest.mark.xdist_group(f"set_{n}")) for n in set_names()]
)


def of_kind(name, kind):
    return [question for question in questions_of(name).values() if isinstance(question, kind)]


@functools.cache
def solved(name):
    return run(code_of(read("solutions", name)))


@functools.cache
def variants(name):
    """For each question that has numbers: (packed numbers, answer), as in a small class."""
    drawn = {key: [] for key in answers_of(name)}
    for key, question in answers_of(name).items():
        for seed in range(VARIANTS):
            drawn[key].append(draw_variant(question, seed, [right for _, right in drawn[key]]))
    return drawn


def judged(question, answer, given=None, seed=0):
    request = question.request(seed)
    return question.judge(collect(request, {question.name: answer}, 20), request, given)


def unwatched(question, function, seed):
    """The key's own functions may use the library, which a learner's may not."""
    request = question.request(seed)
    results = [result_of(function, *case) for case in request.cases]
    return question.judge(Attempt(results), request)


def test_keys_solutions_and_exercises_go_together():
    for folder in ("solutions", "exercises"):
        files = (COURSE / folder).glob("*/*.*")
        found = [path for path in files if not path.name.startswith(".")]
        assert sorted(found) == [COURSE / folder / n / f"{n}.ipynb" for n in set_names()]


@every_set
def test_it_has_every_kind_of_question_with_hints_and_points(name):
    questions = questions_of(name)
    assert {type(q) for q in questions.values()} == {Answer, Function, Repair, Example, Written}
    assert {question.by_hand for question in of_kind(name, Answer)} == {True, False}
    assert all(question.hints for question in questions.values())
    assert all(len(q.mistakes) >= 2 for q in of_kind(name, Answer | Function))
    assert all(sum(q.rubric.values()) == q.points for q in of_kind(name, Written))

    notebook = read("solutions", name)
    text = "\n".join(cell.source for cell in notebook.cells)
    points = [question.points for question in questions.values()]
    headings = re.findall(r"^## (\d+)\. .* \((\d+) points?\)$", text, re.M)
    assert headings == [(str(number), str(p)) for number, p in enumerate(points, 1)]
    assert f"; {sum(points)} points.**" in notebook.cells[0].source
    assert code_of(notebook)[0].endswith(f'\nwork = ll.problem_set("{name}")')
    assert re.findall(r'^work\.check\("(\w+)"\)$', text, re.M) == list(questions)
    assert text.count(WORKED[0]) >= len(questions) - len(of_kind(name, Written))


@every_set
def test_the_exercise_has_not_drifted(name):
    generated = json.loads(nbformat.writes(exercise_of(COURSE, name)))
    path = COURSE / "exercises" / name / f"{name}.ipynb"
    assert generated == json.loads(path.read_bytes()), "Run `python3 run.py exercises`."


@every_set
def test_no_solution_leaks(name):
    exercise, solution = read("exercises", name), read("solutions", name)
    handed_out = "\n".join(cell.source for cell in exercise.cells)
    hints = "\n".join(hint for question in questions_of(name).values() for hint in question.hints)
    assert not re.search("BEGIN SOLUTION|END SOLUTION|Worked solution", handed_out)
    assert not any(cell.get("outputs") for cell in exercise.cells)
    for cell in solution.cells:
        if question := answered_in(cell.source, questions_of(name)):
            lines = [line.strip() for line in REGION.search(cell.source)[1].splitlines()]
            public = REGION.sub("", cell.source)
            secret = [line for line in lines if len(line) > 12 and line not in public]
            leaked = [line for line in secret if line in handed_out or line in hints]
            assert len(leaked) <= len(secret) // 2, (question.name, leaked)


@every_set
def test_the_solution_passes_every_check_within_a_second(name):
    _, cells = solved(name)
    for key, question in questions_of(name).items():
        verdict, seconds = cells[f'work.check("{key}")']
        assert verdict.status == (RECORDED if isinstance(question, Written) else RIGHT), verdict
        assert seconds < 1, key


@every_set
def test_a_blank_runs_to_its_end_and_earns_nothing(name):
    namespace, _ = run(code_of(read("exercises", name)))
    assert set(namespace["work"].progress().status) == {NOT_STARTED}
    for question in of_kind(name, Repair):
        for seed in range(1, VARIANTS):
            assert judged(question, namespace[question.name], seed=seed).status == NOT_STARTED


@every_set
def test_the_solution_earns_full_marks_on_many_variants(name):
    namespace, _ = solved(name)
    for question in of_kind(name, Function):
        for seed in range(1, VARIANTS):
            verdict = judged(question, namespace[question.name], seed=seed)
            assert verdict.status == RIGHT, (question.name, verdict)

    shows_only = ("work.check", "work.watch", "work.progress", *WORKED)
    setup, *rest = [s for s in code_of(read("solutions", name)) if not s.startswith(shows_only)]
    for index in range(RERUNS):
        numbers = {key: drawn[index][0] for key, drawn in variants(name).items()}
        namespace, _ = run([f"{setup[:-1]}, numbers={json.dumps(numbers)!r})", *rest])
        for key, question in answers_of(name).items():
            verdict = judged(question, namespace[key], unpack(numbers[key]))
            # A trace by hand is typed in for the practice numbers, so here it is a copied answer.
            assert verdict.status == (WRONG if question.by_hand else RIGHT), (key, verdict)


@every_set
def test_an_answer_is_right_on_its_own_variant_and_on_no_other(name):
    for key, question in answers_of(name).items():
        drawn = variants(name)[key]
        for index, (packed, right) in enumerate(drawn):
            assert judged(question, right.value, unpack(packed)).status == RIGHT
            assert not any(question.agree(other, right) for _, other in drawn[:index]), key
        assert draw_variant(question, 0)[0] == drawn[0][0]


@every_set
def test_each_mistake_gets_its_message(name):
    for key, question in answers_of(name).items():
        practice = solved(name)[0]["work"].given(key)
        assert question.tells_mistakes_apart(practice, practice_answer(question)), key
        for given in practice, unpack(variants(name)[key][0][0]):
            for message, gives in question.mistakes:
                assert judged(question, gives(given), given).mistake == message
    for question in of_kind(name, Function):
        for seed in range(3):
            for message, gives in question.mistakes:
                assert unwatched(question, gives, seed).mistake == message
    for question in of_kind(name, Example):
        for need in question.needs:
            assert judged(question, need.fails_on).mistake == need.message


@every_set
def test_cheats_and_nonsense_earn_nothing(name):
    for question in of_kind(name, Function):
        seen = question.right(*question.request(0).cases[0])
        for constant in 0, seen:
            assert judged(question, lambda *_, constant=constant: constant).status == WRONG
        assert "does the work" in judged(question, question.right).message
    for key, question in questions_of(name).items():
        given = solved(name)[0]["work"].given(key) if isinstance(question, Answer) else None
        for nonsense in None, [], [[1], 2], {"a": 1}, float("nan"), print:
            assert judged(question, nonsense, given).status == WRONG, (key, nonsense)
        blank = Attempt([Result("...")])
        assert question.judge(blank, Request(key), given).status == NOT_STARTED


@every_set
def test_the_learners_function_drives_the_stepper(name):
    namespace, cells = solved(name)
    for question in of_kind(name, Function):
        if question.drive:
            stepper, _ = cells[f'work.watch("{question.name}")']
            assert isinstance(stepper, Stepper), stepper
            assert stepper.index == 0 and shown(stepper)
            work = type(namespace["work"])(name, {}, None, None)
            work.namespace[question.name] = question.mistakes[0].gives
            wrong = work.watch(question.name)
            assert isinstance(wrong, Stepper), wrong
            assert work._driven(question)[1] == wrong.index


@every_set
def test_it_can_be_assigned_and_marked(name, tmp_path, flags):
    (roster := tmp_path / "roster.csv").write_text("id\nann")
    (tmp_path / "secret").write_text("the same numbers in every run")
    main(["assign", name, str(roster), f"--class-folder={tmp_path}"])
    students = json.loads((tmp_path / name / "assignment.json").read_text())["students"]
    notebook = read("solutions", name)
    notebook.cells = [cell for cell in notebook.cells if not cell.source.startswith(WORKED)]
    for key, question in answers_of(name).items():
        if question.by_hand:
            right = question.expected(unpack(students["ann"]["numbers"][key]))
            notebook.cells.append(nbformat.v4.new_code_cell(f"{key} = {right.value!r}"))
    (inbox := tmp_path / "inbox").mkdir()
    nbformat.write(notebook, inbox / "ann.ipynb")
    main(["grade", name, str(inbox), f"--class-folder={tmp_path}", *flags])
    [row] = rows_of(tmp_path / name / "grades.csv")
    for key, question in questions_of(name).items():
        assert row[key] == (
            "to be marked" if isinstance(question, Written) else str(question.points)
        )
