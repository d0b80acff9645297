"""What `lessons publish` does to its folder. tests/browser/ looks at the pages themselves."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from base64 import b64encode
from pathlib import Path

import nbformat
import psutil
import pytest
from PIL import Image

from lesson_lib.course.cli import main
from lesson_lib.course.site import blanks
from lesson_lib.course.site.pages import pages_of
from lesson_lib.course.site.publish import publish
from lesson_lib.errors import InputError
from lesson_lib.grading.sets import set_names
from lesson_lib.views.maths import mathml
from tests.course.small_course import ROOT, add_set, files_in, write_lesson

pytestmark = pytest.mark.xdist_group("publish")
SET = "03_linkage"
COMMAND = [sys.executable, "-c", "from lesson_lib.course.cli import main; main()", "publish"]


@pytest.fixture
def course(tmp_path):
    """Prose alone, which needs no kernel."""
    write_lesson(tmp_path / "course", "00_start", "# Start\n\nRead [one](01_one.ipynb#A-part).")
    write_lesson(tmp_path / "course", "01_one", "# One\n\n## A part\n\nAbout aardvarks.")
    return tmp_path / "course"


@pytest.fixture
def site(course, tmp_path):
    publish(course, tmp_path / "site")
    return tmp_path / "site"


def ran(text):
    return sorted(re.findall(r"^\[\d+/\d+\] \w+/(\w+)", text, re.M))


def test_a_rebuild_runs_only_changed_code_and_writes_only_changed_files(course, site, capsys):
    def rebuilt():
        capsys.readouterr()
        publish(course, site)
        return capsys.readouterr().out

    times = {path: path.stat().st_mtime_ns for path in site.rglob("*")}
    assert rebuilt().startswith("Nothing has changed")
    assert times == {path: path.stat().st_mtime_ns for path in site.rglob("*")}

    (course / "lectures" / "genes.txt").write_text("CLN2")
    write_lesson(course, "01_one", "# One", "print(open('genes.txt').read())")
    assert ran(rebuilt()) == ["01_one"]
    write_lesson(course, "01_one", "# One\n\nAbout zebras.", "print(open('genes.txt').read())")
    said = rebuilt()
    assert not ran(said) and "written: 2, removed: 0" in said  # the page and the search index
    assert re.search("(?s)zebras.*CLN2", (site / "lectures" / "01_one.html").read_text())
    (course / "lectures" / "genes.txt").write_text("SWI5")
    assert ran(rebuilt()) == ["01_one"]
    assert "SWI5" in (site / "lectures" / "01_one.html").read_text()
    (site / "index.html").unlink()
    assert "written: 1," in rebuilt()


def test_a_changed_quiz_or_module_reruns_the_lessons_that_use_it(course, tmp_path):
    library = shutil.copytree(ROOT / "lesson_lib", tmp_path / "copy" / "lesson_lib")
    write_lesson(course, "02_quiz", "# Quiz", "import lesson_lib as ll\nll.quiz('00_start', 1)")
    write_lesson(course, "03_hcs", "# HCS", "import lesson_lib as ll\nprint(ll.hcs.__name__)")

    def rebuilt(changed=None, addition=""):
        if changed:
            (library / changed).write_text((library / changed).read_text() + addition)
        environment = os.environ | {"PYTHONPATH": str(library.parent)}
        command = [*COMMAND, tmp_path / "site"]
        return ran(subprocess.check_output(command, cwd=course, env=environment, text=True))

    assert {"02_quiz", "03_hcs"} <= set(rebuilt())
    assert rebuilt("quizzes/00_start.toml", '"An okapi" = "Stripes."\n') == ["02_quiz"]
    assert "An okapi" in (tmp_path / "site" / "lectures" / "02_quiz.html").read_text()
    assert rebuilt("algorithms/hcs.py", "# changed\n") == ["03_hcs"]


def test_a_lesson_that_is_gone_leaves_nothing_behind(course, site, capsys):
    assert 'href="lectures/01_one.html#a-part"' in (site / "index.html").read_text()
    (site / "lectures" / "mine.html").write_text("mine")
    (course / "lectures" / "01_one.ipynb").unlink()
    publish(course, site)
    left = files_in(site, kept_runs=True)
    assert not [name for name in left if re.search(b"01_one|aardvark", left[name] + name.encode())]
    assert left["lectures/mine.html"] == b"mine"
    assert "links to 01_one.ipynb, which is not in the site" in capsys.readouterr().err


@pytest.mark.parametrize(
    "code, cause",
    [
        ("1 / 0", "ZeroDivisionError"),
        ("import os; os._exit(1)", "Kernel died"),
        (
            "import lesson_lib as ll\ns = ll.stepper(ll.divide.steps([[0, 1], [1, 0]]))\n"
            "s.view.question = None\ns",
            "TypeError",
        ),
    ],
    ids=["an error", "a crash", "a step that cannot be recorded"],
)
def test_a_failing_lesson_is_named_and_the_old_site_stays(course, site, code, cause):
    before = files_in(site)
    write_lesson(course, "00_start", "# Another start")
    write_lesson(course, "01_one", "# One", "1", code)
    with pytest.raises(InputError, match=f"(?s)01_one.ipynb failed in code cell 2:.*{cause}"):
        publish(course, site)
    assert files_in(site) == before


def test_unreadable_input_is_named_and_the_old_site_stays(course, site):
    before = files_in(site)
    path = write_lesson(course, "01_one", "# One\n\n$x^1^2$")
    with pytest.raises(InputError, match=r"01_one.*x\^1\^2"):
        publish(course, site)
    path.write_text("{")
    with pytest.raises(InputError, match="01_one.ipynb is not a readable notebook"):
        publish(course, site)
    assert files_in(site) == before


@pytest.mark.skipif(os.name == "nt", reason="there is no SIGINT to send")
def test_ctrl_c_stops_the_kernels_and_keeps_finished_runs(course, site, capsys):
    before, started = files_in(site), course / "lectures" / "started"
    write_lesson(course, "01_one", "# One\n\nEdited.")
    write_lesson(course, "02_slow", "# Slow", "open('started', 'w').close()\nwhile True: pass")
    process = psutil.Popen(
        [*COMMAND, site, "--jobs=1"],
        cwd=course,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    try:
        deadline = time.monotonic() + 120
        while not started.exists() and time.monotonic() < deadline:
            time.sleep(0.1)
        [kernel] = process.children()
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130 and not kernel.is_running()
    finally:
        if process.is_running():
            process.kill()
    assert files_in(site) == before
    write_lesson(course, "02_slow", "# Slow")
    capsys.readouterr()
    publish(course, site)
    assert ran(capsys.readouterr().out) == ["02_slow"]


def test_an_interruption_while_writing_is_made_good(course, site, tmp_path, monkeypatch):
    write_lesson(course, "02_two", "# Two")
    replace = Path.replace

    def interrupted(path, target):
        replace(path, target)
        if target.name == "02_two.html":
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "replace", interrupted)
        publish(course, site)
    (course / "lectures" / "02_two.ipynb").rename(course / "lectures" / "03_three.ipynb")
    publish(course, site)
    publish(course, tmp_path / "afresh")
    assert files_in(site) == files_in(tmp_path / "afresh")


@pytest.mark.parametrize("name", ["index.html", "lectures/02_two.html"])
def test_a_file_that_someone_else_wrote_is_never_replaced(course, site, name):
    (site / name).write_text("mine")
    before = files_in(site)
    write_lesson(course, "02_two", "# Two")
    with pytest.raises(InputError, match=f"{Path(name).name}.*Move that away"):
        publish(course, site)
    assert files_in(site) == before


def test_an_edited_page_outlives_its_lesson(course, site):
    (site / "lectures" / "01_one.html").write_text("mine")
    (course / "lectures" / "01_one.ipynb").unlink()
    publish(course, site)
    assert (site / "lectures" / "01_one.html").read_text() == "mine"


def test_nothing_is_written_through_a_link(course, site, tmp_path):
    elsewhere = (site / "lectures").rename(tmp_path / "elsewhere")
    (site / "lectures").symlink_to(elsewhere)
    before = files_in(elsewhere)
    write_lesson(course, "01_one", "# One\n\nEdited.")
    with pytest.raises(InputError, match="linked"):
        publish(course, site)
    assert files_in(elsewhere) == before


@pytest.mark.parametrize(
    "folder, cause",
    [
        (".", "is or holds the course"),
        ("..", "is or holds the course"),
        ("../home", "your home folder"),
        ("lectures/site", "the course's own files"),
        ("solutions", "the course's own files"),
        ("../papers", "already holds thesis.txt"),
        ("../papers/thesis.txt", "is a file"),
    ],
)
def test_a_dangerous_folder_is_refused(course, tmp_path, monkeypatch, folder, cause):
    (tmp_path / "papers").mkdir()
    (tmp_path / "papers" / "thesis.txt").write_text("years")
    monkeypatch.setattr(Path, "home", lambda: tmp_path / "home")
    monkeypatch.chdir(course)
    before = sorted(tmp_path.rglob("*"))
    with pytest.raises(SystemExit, match=cause):
        main(["publish", folder])
    assert sorted(tmp_path.rglob("*")) == before


def test_a_folder_made_ready_for_a_host_is_taken(course, tmp_path):
    (tmp_path / "site" / ".git").mkdir(parents=True)
    (tmp_path / "site" / "CNAME").write_text("course.example")
    (tmp_path / "site" / ".nojekyll").touch()
    publish(course, tmp_path / "site")
    assert {"CNAME", "index.html"} <= set(files_in(tmp_path / "site"))


def test_a_lessons_own_pictures_are_published(course, tmp_path):
    Image.new("RGB", (3, 3)).save(picture := course / "lectures" / "gel.png")
    write_lesson(course, "01_one", "Untitled, with ![a gel](gel.png)")
    publish(course, tmp_path / "site")
    page = (tmp_path / "site" / "lectures" / "01_one.html").read_text()
    assert b64encode(picture.read_bytes()).decode() in page and "<h1>01_one" in page


def test_a_learners_saved_answers_are_not_published(course, tmp_path):
    worked = nbformat.read(path := add_set(course, SET), 4)
    for cell in worked.cells:
        cell.source += "\n# my_own_answer"
    for copy in path, path.with_name("mine.ipynb"), course / "lectures" / "03_mine.ipynb":
        nbformat.write(worked, copy)
    write_lesson(course, "01_one-Copy1", "# my_own_answer")
    publish(course, tmp_path / "site")
    published = files_in(tmp_path / "site", kept_runs=True)
    assert f"exercises/{SET}.html" in published
    assert not [name for name, content in published.items() if b"my_own_answer" in content]


def test_without_solutions_only_an_installed_package_is_trusted(course, monkeypatch, capsys):
    blank = add_set(course, SET, ["exercises"]).read_bytes()
    assert not any(page.download for page in pages_of(course))
    assert "may hold a learner's answers" in capsys.readouterr().err
    monkeypatch.setattr(blanks, "PACKAGE", course.parent.resolve())
    assert json.loads(pages_of(course)[-1].download) == json.loads(blank)


@pytest.mark.parametrize("name", set_names())
def test_a_blank_made_from_the_solution_is_the_exercise(name):
    exercise = nbformat.read(ROOT / "exercises" / name / f"{name}.ipynb", 4)
    assert blanks.blank_set(ROOT, name) == exercise


def test_a_formula_in_a_line_can_wrap_at_its_own_equals_signs():
    assert mathml(r"\sum_{i=1} x = 2 = y", wraps=True).count("<math") == 3


def test_text_in_a_formula_stays_text():
    assert "&lt;b&gt;" in mathml(r"\text{<b>} < 1")
