"""Every lecture: its format, and every step, control and choice in it. nbval checks its outputs."""

import ast
import functools
import re
from html import escape
from pathlib import Path

import ipywidgets
import nbformat
import pytest

from lesson_lib.views.canvas import Picture, new_figure
from lesson_lib.views.scenes import GRID_LIMIT
from lesson_lib.views.style import course_style
from lesson_lib.widgets.explorer import Explorer
from lesson_lib.widgets.quiz import Quiz
from lesson_lib.widgets.stepper import Stepper
from tests.browser.deck import slides_of
from tests.helpers import label_faults, parts, press, shown

FOLDER = Path(__file__).parents[2] / "lectures"
NAMES = sorted(path.stem for path in FOLDER.glob("[0-9][0-9]_*.ipynb"))
SLIDE_STYLE = "url(./slides.css)"
MOST_WORDS_ON_A_SLIDE = 100


def each(names):
    """A lecture's tests share one process, so that it is run only once."""
    cases = [pytest.param(name, marks=pytest.mark.xdist_group(f"walk_{name}")) for name in names]
    return pytest.mark.parametrize("name", cases)


def cells(name, kind):
    return [c for c in nbformat.read(FOLDER / f"{name}.ipynb", 4).cells if c.cell_type == kind]


def prose(name):
    return "\n\n".join(cell.source for cell in cells(name, "markdown"))


@functools.lru_cache(maxsize=1)
def displayed(name):
    """Run the lecture, and keep what each cell ends on."""
    values, namespace = [], {}
    for cell in cells(name, "code"):
        body = ast.parse(cell.source).body
        last = body.pop().value if isinstance(body[-1], ast.Expr) else ast.Constant(None)
        exec(compile(ast.Module(body, []), name, "exec"), namespace)
        values.append(eval(ast.unparse(last), namespace))
    return values


def faults_in(scene, **state):
    with course_style():
        scene.layout(figure := new_figure(scene.height))
        scene.draw(**state)
        figure.draw_without_rendering()
        return label_faults(figure)


def walk_stepper(stepper):
    stepper.predict.value = False
    press(stepper, "First")
    for index in range(stepper.last + 1):
        assert stepper.index == stepper.slider.value == index
        for part in "<img alt=", "<mark>", "<math", "lesson-sentence":
            assert part in shown(stepper), f"step {index} of {stepper.view.title} lacks {part}"
        assert not re.search(r"<m[io]>\\|\bnan\b", shown(stepper).split('">', 1)[1])
        if index and (question := stepper.view.question(index)):
            assert all(question.feedback(choice) for choice in question.choices)
        press(stepper, "Next step")
    assert any(stepper.view.question(index + 1) for index in range(stepper.last))
    for toggle in "By phase", "Python":
        press(stepper, toggle)
    press(stepper, "Previous step")
    assert stepper.index < stepper.last and "lesson-source" in shown(stepper)
    for index in {0, 1, stepper.last, *range(0, stepper.last, 1 + stepper.last // 12)}:
        assert not faults_in(stepper.view, index=index), f"step {index} of {stepper.view.title}"


def values_to_try(control):
    if control.kind == "picks":
        everything = tuple(range(len(control.options)))
        return [(), *(tuple(sorted({*control.start} ^ {i})) for i in everything), everything]
    if control.kind == "grid":
        first, *others = control.start
        zeros = tuple((0.0,) * len(first) for _ in control.start)
        return [zeros, control.start, ((-GRID_LIMIT, *first[1:]), *others)]
    return control.options


def walk_explorer(explorer):
    start, extremes = dict(explorer.state()), []
    for name, widget in explorer.inputs.items():
        options, seen = values_to_try(explorer.view.controls[name]), set()
        for value in options:
            widget.value = value
            assert "<img alt=" in shown(explorer)
            seen.add(shown(explorer))
        assert len(seen) > 1, f"the control {name} of {explorer.view.title} does nothing"
        widget.value = start[name]
        extremes += [{**start, name: options[0]}, {**start, name: options[-1]}]
    for state in start, *extremes:
        assert not faults_in(explorer.view, **state), f"{explorer.view.title} at {state}"


def walk_quiz(quiz):
    said = []
    for button in parts(quiz, ipywidgets.Button):
        button.click()
        said.append(quiz.feedback.value)
    assert len(set(said)) == len(said) >= 3
    assert sum("lesson-right" in feedback for feedback in said) == 1
    assert escape(quiz.question.why) not in str(quiz.still())


def check_picture(picture):
    with course_style():
        assert len(picture.alt) > 20 and not label_faults(picture.figure), picture.alt


@each(NAMES)
@pytest.mark.parametrize(
    "kind, check",
    [
        (Stepper, walk_stepper),
        (Explorer, walk_explorer),
        (Quiz, walk_quiz),
        (Picture, check_picture),
    ],
    ids=["steppers", "controls", "questions", "pictures"],
)
def test_everything_shown_works(name, kind, check):
    for value in displayed(name):
        if isinstance(value, kind):
            check(value)


@each(NAMES[1:])
def test_the_start_page_lists_the_lesson_with_its_minutes(name):
    minutes = re.search(r"\*\*(\d+) minutes\.\*\* Covers ", prose(name))[1]
    assert re.search(rf"\({name}\.ipynb\) \|[^|]*\| {minutes} \|", prose("00_start"))


@each(NAMES[1:])
def test_lesson_has_the_lesson_format(name):
    text = prose(name)
    assert 1200 <= len(text.split()) <= 2200
    assert "By the end you can" in text and "## What to remember" in text
    assert 3 <= sum(isinstance(value, Quiz) for value in displayed(name)) <= 5
    assert any(isinstance(value, Stepper | Explorer) for value in displayed(name))
    assert any("ll.source(" in cell.source for cell in cells(name, "code"))


@each(NAMES[1:14])
def test_lesson_links_to_its_problem_set(name):
    assert f"(../exercises/{name}/{name}.ipynb)" in prose(name)


@each(NAMES)
def test_lecture_reads_well_unopened(name):
    assert (FOLDER / f"{name}.ipynb").stat().st_size < 600_000
    for link in re.findall(r"\]\(([^)#]+)", prose(name)):
        assert (FOLDER / link).exists()
    for number, cell in enumerate(cells(name, "code"), start=1):
        assert cell.execution_count == number, "run `lessons refresh`"
        assert len(cell.source.splitlines()) <= 14
        for output in cell.outputs:
            assert output.get("name") != "stderr"
            assert not any("widget" in kind for kind in output.get("data", {}))
            if "image/png" in output.get("data", {}):
                assert output.metadata["image/png"]["alt"]


@each(NAMES)
def test_lecture_is_a_deck_of_its_widgets_without_the_long_prose(name):
    notebook = nbformat.read(FOLDER / f"{name}.ipynb", 4)
    assert notebook.metadata["@deathbeds/jupyterlab-fonts"].styles["@import"] == [SLIDE_STYLE]
    kinds = [cell.metadata.get("slideshow", {}).get("slide_type") for cell in notebook.cells]
    # A cell with no type would cost the lecturer a key press that shows nothing new.
    assert kinds[0] == "slide" and set(kinds) <= {"slide", "fragment", "skip"}
    for cell, value in zip(cells(name, "code"), displayed(name), strict=True):
        on_a_slide = cell.metadata.slideshow.slide_type != "skip"
        assert on_a_slide or not isinstance(value, Stepper | Explorer | Quiz), cell.source
        assert not on_a_slide or cell.outputs or "show-code" in cell.metadata.get("tags", [])
    for slide in slides_of(FOLDER / f"{name}.ipynb"):
        texts = [notebook.cells[i].source for i in slide if notebook.cells[i].cell_type != "code"]
        words = re.findall(r"[A-Za-z]{2,}", re.sub(r"\$[^$]+\$|\]\(.*?\)", "", "\n".join(texts)))
        assert len(words) <= MOST_WORDS_ON_A_SLIDE, texts[0]
