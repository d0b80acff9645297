import json
import os
import shutil
import sys
from pathlib import Path

import pytest

from lesson_lib.course import copying, folders, launch
from lesson_lib.course.cli import main
from lesson_lib.course.folders import RECORD, course_folder
from tests.course.setups import EXERCISE, START, contents

NEW = EXERCISE.replace(".ipynb", ".new.ipynb")
NEWER = EXERCISE.replace(".ipynb", ".new2.ipynb")


def put(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


@pytest.fixture(autouse=True)
def shipped(tmp_path, monkeypatch):
    """A course of two files, as if installed from a wheel."""
    shipped = tmp_path / "package" / "shipped"
    put(shipped / START, "start 1")
    put(shipped / EXERCISE, "exercise 1")
    monkeypatch.setattr(folders, "PACKAGE", shipped.parent)
    monkeypatch.setattr(folders, "SHIPPED", shipped)
    for name in "HOME", "USERPROFILE":
        monkeypatch.setenv(name, str(tmp_path / "Zoë's home 学"))
    monkeypatch.chdir(tmp_path)
    return shipped


@pytest.fixture
def mine(tmp_path):
    return tmp_path / "Zoë's home 学" / "clustering-course"


@pytest.fixture
def opened(monkeypatch):
    calls = []
    monkeypatch.setattr(launch, "open_course", lambda *arguments: calls.append(arguments))
    return calls


def texts(folder):
    return {name: data.decode() for name, data in contents(folder).items() if name != RECORD}


def test_lessons_copies_says_where_and_opens_the_same_folder_from_anywhere(
    shipped, mine, opened, capsys, monkeypatch
):
    main(["--port=0"])
    assert str(mine) in capsys.readouterr().out and texts(mine) == texts(shipped)
    for place in shipped / "lectures", mine / "lectures", mine.parent:
        monkeypatch.chdir(place)
        main(["--port=0"])
    assert opened == [(mine, ["--port=0"])] * 4


def test_a_chosen_folder_is_found_again_from_inside(tmp_path, mine, opened, monkeypatch):
    main(["--folder", "my course", "--no-browser"])
    monkeypatch.chdir(tmp_path / "my course" / "exercises")
    main([])
    assert [folder for folder, _ in opened] == [tmp_path / "my course"] * 2 and not mine.exists()


@pytest.mark.parametrize("other", ["lectures/notes.txt", "pyproject.toml", EXERCISE])
def test_a_course_that_is_no_copy_of_ours_opens_as_it_is(tmp_path, opened, monkeypatch, other):
    for name in START, other:
        put(tmp_path / "course" / name, "theirs")
    monkeypatch.chdir(tmp_path / "course" / "lectures")
    main([])
    assert opened == [(tmp_path / "course", [])]
    assert contents(tmp_path / "course") == {START: b"theirs", other: b"theirs"}


def test_a_rerun_writes_nothing(mine):
    main(["copy"])
    put(mine / EXERCISE, "my answers")
    before = {path: path.stat().st_mtime_ns for path in mine.rglob("*")}
    main(["copy"])
    assert {path: path.stat().st_mtime_ns for path in mine.rglob("*")} == before


def test_upgrades_renew_untouched_files_and_keep_one_new_version_beside_work(shipped, mine, capsys):
    main(["copy"])
    put(mine / EXERCISE, "my answers")
    for version in "234":
        put(shipped / START, f"start {version}")
        put(shipped / EXERCISE, f"exercise {version}")
        main(["copy"])
        assert "beside it: 03_linkage.new.ipynb" in capsys.readouterr().out
    assert texts(mine) == {START: "start 4", EXERCISE: "my answers", NEW: "exercise 4"}

    put(mine / NEW, "more answers")
    main(["copy"])
    assert NEWER not in texts(mine)
    put(shipped / EXERCISE, "exercise 5")
    main(["copy"])
    assert [texts(mine)[name] for name in (EXERCISE, NEW, NEWER)] == [
        "my answers",
        "more answers",
        "exercise 5",
    ]


def test_a_deleted_lesson_comes_back_but_a_deleted_new_version_does_not(shipped, mine):
    main(["copy"])
    put(mine / EXERCISE, "my answers")
    put(shipped / EXERCISE, "exercise 2")
    main(["copy"])
    (mine / NEW).unlink()
    (mine / START).unlink()
    main(["copy"])
    assert texts(mine) == {START: "start 1", EXERCISE: "my answers"}


def test_a_file_that_leaves_the_course_stays(shipped, mine):
    main(["copy"])
    (shipped / EXERCISE).unlink()
    main(["copy"])
    assert texts(mine)[EXERCISE] == "exercise 1"


def test_what_a_folder_already_holds_stays(mine):
    theirs = {"thesis.tex": "mine", "lectures/notes.txt": "mine", EXERCISE: "mine"}
    for name, text in theirs.items():
        put(mine / name, text)
    main(["copy"])
    assert texts(mine) == theirs | {START: "start 1", NEW: "exercise 1"}


@pytest.mark.skipif(sys.platform == "win32", reason="making a link needs special rights")
@pytest.mark.parametrize("dangling", [False, True])
def test_a_link_is_neither_replaced_nor_written_through(tmp_path, shipped, mine, dangling):
    main(["copy"])
    target = (mine / EXERCISE).replace(tmp_path / "elsewhere")
    (mine / EXERCISE).symlink_to(target)
    if dangling:
        target.unlink()
    put(shipped / EXERCISE, "exercise 2")
    main(["copy"])
    assert (mine / EXERCISE).readlink() == target and texts(mine)[NEW] == "exercise 2"
    assert not target.exists() if dangling else target.read_text() == "exercise 1"


def test_a_read_only_course_gives_a_writable_copy_without_leftovers(shipped, mine):
    for name in ".ipynb_checkpoints/a.ipynb", "uploads/patients.csv", "results/labels.csv":
        put(shipped / "lectures" / name, "private")
    put(shipped / "solutions" / "a.ipynb", "private")
    (shipped / START).chmod(0o444)
    main(["copy"])
    assert (mine / START).stat().st_mode & 0o200 and set(texts(mine)) == {START, EXERCISE}


@pytest.mark.parametrize("writes", range(4))
def test_an_interrupted_copy_has_no_half_file_and_is_finished_by_a_rerun(
    shipped, mine, monkeypatch, writes
):
    write, left = Path.write_bytes, iter(range(writes))

    def interrupted(path, content):
        if next(left, None) is None:
            write(path, content[:3])
            raise KeyboardInterrupt
        write(path, content)

    with monkeypatch.context() as patch, pytest.raises(SystemExit, match="130"):
        patch.setattr(Path, "write_bytes", interrupted)
        main(["copy"])
    assert texts(mine).items() <= texts(shipped).items()
    main(["copy"])
    put(shipped / EXERCISE, "exercise 2")
    main(["copy"])
    assert texts(mine) == texts(shipped)


@pytest.mark.parametrize("record", [None, "", "[]", '{"format": 1}', '{"format": 1, "files": 3}'])
def test_work_survives_a_lost_or_damaged_record(shipped, mine, record):
    main(["copy"])
    put(mine / EXERCISE, "my answers")
    (mine / RECORD).unlink() if record is None else put(mine / RECORD, record)
    main(["copy"])
    assert texts(mine) == {START: "start 1", EXERCISE: "my answers", NEW: "exercise 1"}


def test_a_record_of_format_1_is_understood(shipped, mine):
    for name, text in {START: "start 1", EXERCISE: "my answers", NEW: "exercise 2"}.items():
        put(mine / name, text)
    shutil.copy(Path(__file__).with_name("format_1") / "lessons-copy.json", mine / RECORD)
    put(shipped / START, "start 3")
    put(shipped / EXERCISE, "exercise 3")
    main(["copy"])
    assert texts(mine) == {START: "start 3", EXERCISE: "my answers", NEW: "exercise 3"}


def test_a_copy_from_a_later_release_opens_but_is_not_touched(shipped, mine, opened):
    main(["copy"])
    put(mine / RECORD, json.dumps({"format": copying.FORMAT + 1}))
    put(shipped / START, "start 0")
    before = contents(mine)
    with pytest.raises(SystemExit, match="later release"):
        main(["copy"])
    main([])
    assert opened == [(mine, [])] and contents(mine) == before


def test_a_full_disk_does_not_keep_a_learner_from_their_work(
    shipped, mine, opened, monkeypatch, capsys
):
    def full(path, content):
        raise OSError(28, os.strerror(28))

    main(["copy"])
    put(shipped / START, "start 2")
    monkeypatch.setattr(Path, "write_bytes", full)
    main([])
    assert opened == [(mine, [])] and "without updating it" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["copy", "--folder=clone"], "belongs to a clone"),
        (["copy", "--folder=clone/pyproject.toml"], "not a folder"),
        (["copy", "--folder=package/mine"], "inside the installed package"),
        (["--folder=package/shipped"], "inside the installed package"),
        (["--hub"], "for JupyterHub to give"),
    ],
)
def test_a_wrong_place_is_refused(tmp_path, arguments, cause):
    for name in START, "pyproject.toml":
        put(tmp_path / "clone" / name, "theirs")
    before = contents(tmp_path)
    with pytest.raises(SystemExit, match=cause):
        main(arguments)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("has_record", [True, False])
def test_a_copy_is_never_taken_for_the_course_or_rewritten(shipped, mine, monkeypatch, has_record):
    main(["copy"])
    if not has_record:
        (mine / RECORD).unlink()
    monkeypatch.chdir(mine / "lectures")
    assert course_folder() == shipped
    before = contents(mine), contents(shipped)
    for arguments, cause in [
        (["refresh"], "needs a clone"),
        (["refresh", "00_start.ipynb"], "needs a clone"),
        (["refresh", str(shipped / START)], "inside the installed package"),
        (["exercises"], "needs a clone"),
        (["assign", "03_linkage", "roster.csv"], "needs a clone"),
    ]:
        with pytest.raises(SystemExit, match=cause):
            main(arguments)
    assert (contents(mine), contents(shipped)) == before


def test_a_clone_inside_a_copy_is_still_a_clone(mine, monkeypatch):
    main(["copy"])
    for name in START, "pyproject.toml":
        put(mine / "clone" / name, "theirs")
    monkeypatch.chdir(mine / "clone")
    assert course_folder() == folders.working_folder() == mine / "clone"
    folders.check_outside_copies(Path(START))
