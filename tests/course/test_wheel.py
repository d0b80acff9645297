"""What a wheel holds, and what `lessons` does once installed from one."""

import re
import shutil
import sys
import tarfile
import zipfile

import pytest

from tests.course.setups import (
    EXERCISE,
    ROOT,
    START,
    Python,
    build_wheel,
    contents,
    pip_install,
    private_home,
    project_files,
    succeed,
)

COURSE = {name for name in project_files() if name.startswith(("lectures/", "exercises/"))}


@pytest.fixture
def clone(tmp_path):
    clone = tmp_path / "clone"
    for name in project_files():
        (clone / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, clone / name)
    return clone


def commit(clone):
    author = ["-c", "user.name=Test", "-c", "user.email=test@localhost", "-c", "commit.gpgsign=0"]
    for command in ["init"], ["add", "--all"], [*author, "commit", "-m", "A release"]:
        succeed("git", *command, cwd=clone)


def test_a_wheel_holds_the_package_and_the_course_and_nothing_private(tmp_path, clone):
    for name in "class/secret", "lectures/uploads/a.csv", "lectures/.ipynb_checkpoints/a.ipynb":
        (clone / name).parent.mkdir()
        (clone / name).touch()
    with zipfile.ZipFile(build_wheel(clone, tmp_path)) as wheel:
        names = {name for name in wheel.namelist() if ".dist-info/" not in name}
        assert not any(b"Worked solution" in wheel.read(n) for n in names if n.endswith(".ipynb"))
    package = {name for name in project_files() if name.startswith("lesson_lib/")}
    [keys] = [name for name in names if name.endswith("overrides.d/lesson-lib.json")]
    assert names - {keys} == package | {f"lesson_lib/shipped/{name}" for name in COURSE}
    with tarfile.open(next(tmp_path.glob("*.tar.gz"))) as source:
        assert not any("/solutions/" in name or "/class/" in name for name in source.getnames())


def test_an_editable_install_holds_no_copy_that_could_go_stale(tmp_path, clone):
    build = f"import hatchling.build as b; b.build_editable({str(tmp_path)!r})"
    succeed(sys.executable, "-c", build, cwd=clone)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        [link] = [name for name in wheel.namelist() if not re.search(r"\.(dist-info|data)/", name)]
        assert wheel.read(link).decode().strip() == str(clone)


def test_install_from_git_then_work_then_upgrade(tmp_path, clone):
    python, home = Python(tmp_path / "python").borrow_libraries(), tmp_path / "Zoë's home"
    mine, place = home / "clustering-course", {"env": private_home(home), "cwd": home}

    def install():
        commit(clone)
        wheels = tmp_path / "wheels"
        options = ["--no-deps", "--no-index", "--no-build-isolation", "--wheel-dir", wheels]
        succeed(sys.executable, "-m", "pip", "wheel", *options, f"git+{clone.as_uri()}")
        pip_install(python, *wheels.glob("*.whl"))
        return shutil.which("lessons", path=python.programs)

    lessons = install()
    assert str(mine) in succeed(lessons, "copy", **place)
    assert contents(mine).keys() == COURSE | {".lessons-copy.json"}

    (mine / EXERCISE).write_text("my answers")
    for name in START, EXERCISE:
        (clone / name).write_text("mended")
    succeed(install(), "copy", **place)
    found = contents(mine)
    assert found[EXERCISE] == b"my answers"
    assert found[START] == found[EXERCISE.replace(".ipynb", ".new.ipynb")] == b"mended"


def test_no_wheel_is_built_with_answers_in_it(tmp_path, clone):
    path = clone / "exercises" / "03_linkage" / "03_linkage.ipynb"
    path.write_bytes(path.read_bytes().replace(b'"execution_count": null', b'"execution_count": 1'))
    with pytest.raises(AssertionError, match="03_linkage.ipynb has been run"):
        build_wheel(clone, tmp_path)
    editable = f"import hatchling.build as b; b.build_editable({str(tmp_path)!r})"
    succeed(sys.executable, "-c", editable, cwd=clone)
