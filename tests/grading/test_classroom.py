"""Assigning, finding submissions, marking by rubric, resuming, and files from earlier releases."""

import json
import shutil
import zipfile
from pathlib import Path

import pytest

from lesson_lib.grading.classroom import marking
from lesson_lib.grading.classroom.assignment import load_assignment, read_roster
from lesson_lib.grading.classroom.submissions import find_submissions
from lesson_lib.grading.verdicts import RECORDED, RIGHT, WRONG
from tests.grading.classes import SET, Class, lost, rows_of, write_rows
from tests.grading.notebooks import code_of, run

FORMAT_1 = Path(__file__).parent / "format_1"


def test_numbers_follow_from_the_roster_and_the_secret(tmp_path):
    students = ["ann", "bob", "cy"]
    one, same, other = (Class(tmp_path / name, []) for name in "abc")
    one.assign(students)
    same.folder.parent.mkdir()
    shutil.copy(one.folder.parent / "secret", same.folder.parent)
    same.assign(students[::-1])
    other.assign(students)
    assert all(one.handout(s) == same.handout(s) != other.handout(s) for s in students)
    assert len({str(one.heights(student)) for student in students}) == 3

    before = one.handout("bob")
    one.assign(["aaron", *students])
    assert one.handout("bob") == before
    assert (one.folder.parent / "secret").read_text().strip() not in str(before)


def test_a_lost_or_changed_secret_is_refused(tmp_path):
    group = Class(tmp_path, ["ann"])
    (secret := group.folder.parent / "secret").write_text("another long secret")
    with pytest.raises(SystemExit, match="another secret"):
        group.grade()
    secret.unlink()
    with pytest.raises(SystemExit, match="is missing"):
        group.assign(["ann"])


@pytest.mark.parametrize(
    ("roster", "says"),
    [
        (b"name\nAnn", "column `id`"),
        (b"", "column `id`"),
        (b"id\n", "no students"),
        (b"id\nann\nANN", "twice"),
        (b"id\n../ann", "must start with a letter"),
        (b"id,name\n,Ann", "must start with a letter"),
        (b"id,name\nann,Lee, Ann", "'ann' has more cells"),
        (b"id,name,ID\nann,Ann,7", "two columns called `id`"),
        (None, "no file"),
    ],
)
def test_a_bad_roster_is_refused(tmp_path, roster, says):
    if roster is not None:
        (tmp_path / "roster.csv").write_bytes(roster)
    with pytest.raises(SystemExit, match=says):
        Class(tmp_path, []).command("assign", tmp_path / "roster.csv")
    assert not (tmp_path / "class").exists()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "windows-1252"])
@pytest.mark.parametrize(
    "text",
    [
        'id,name\n007,"Müller, Zoë"\n',
        "Genomics, spring;\r\n;\r\nName;ID\r\n\r\nMüller, Zoë;007\r\n;\r\n",
        "\n Id \tname\t\n007 \tMüller, Zoë\t\n",
        'sep=,\nid, name\n007, "Müller, Zoë"',
    ],
)
def test_a_roster_as_people_save_it(tmp_path, text, encoding):
    (tmp_path / "roster.csv").write_bytes(text.encode(encoding))
    assert read_roster(tmp_path / "roster.csv") == {"007": {"name": "Müller, Zoë", "lms_id": ""}}


def test_a_handouts_check_says_the_same_of_right_and_wrong_numbers(tmp_path):
    group = Class(tmp_path, ["ann"])
    namespace, _ = run(code_of(group.solved("ann")))
    work = namespace["work"]
    right = work.check("join_heights")
    namespace["join_heights"] = [1, 2, 3, 4]
    assert work.check("join_heights") == right and right.status == RECORDED
    namespace["join_heights"] = [1, 2, 3]
    assert work.check("join_heights").status == WRONG
    assert work.check("average_update").status == RIGHT


def test_files_are_matched_as_each_lms_names_them(tmp_path):
    people = [("03", "Zoë Li", ""), ("al", "Ann Lee", ""), ("als", "Ann Lee Smith", "")]
    people += [("bo", "Bo Ek", "4711"), ("cy_d", "Cy Dee", "")]
    group = Class(tmp_path, [dict(zip(["id", "name", "lms_id"], p, strict=True)) for p in people])
    files = {
        "03": "Zoe\u0308 Li_55_assignsubmission_file_/03_linkage.ipynb",
        "al": "Ann Lee_56_assignsubmission_file_/bo.ipynb",
        "als": "Ann Lee Smith_57_assignsubmission_file_/03_linkage.ipynb",
        "bo": "ekbo_LATE_4711_99_al.ipynb",
        "cy_d": "../03_linkage_cy_d_attempt_2027-01-02_work.ipynb",
    }
    with zipfile.ZipFile(tmp_path / "lms.zip", "w") as archive:
        for file in files.values():
            archive.writestr(file, json.dumps(group.handout("bo")))
        archive.writestr("03_linkage_cy_d_attempt_2027-01-02.txt", "A receipt")
        archive.writestr("__MACOSX/al.ipynb", "")
    assignment = load_assignment(group.folder.parent, SET)
    found, strays = find_submissions(tmp_path / "lms.zip", assignment)
    assert {student: s.file for student, s in found.items()} == files and not strays


def test_written_marks_outlive_regrading_and_names_stay_text(tmp_path, flags):
    name = '=HYPERLINK("x")<script>'
    group = Class(tmp_path, [{"id": "007", "name": name}])
    essay = r"why_chains = '-1 <img src=x> \ud800'"
    group.submit("007.ipynb", group.solved("007", why_chains=essay))
    source = shutil.make_archive(str(tmp_path / "lms"), "zip", group.inbox)
    row = group.grade(*flags, source=source)["007"]
    assert (row["name"], row["total"], row["status"]) == (f"'{name}", "17", "to be marked")
    assert "<script" not in group.page("007") and "<img" not in group.page("007")

    [marks] = rows_of(sheet := group.folder / "written.csv")
    assert marks["answer"].startswith("'-1")
    marks |= {"mark 1": "1", "mark 2": "0,5", "mark 3": "2", "comment": "Why <b>?", "mine": "x"}
    write_rows(sheet, [marks], ";")
    with pytest.raises(SystemExit, match="mark 3 of 007/why_chains must be a number from 0 to 1"):
        group.grade(*flags)
    write_rows(sheet, [marks | {"mark 3": "0"}], ";")
    row = group.grade("--again", *flags)["007"]
    assert (row["total"], row["status"], row["note"]) == ("18.5", "complete", "")
    assert "Why &lt;b&gt;?" in group.page("007") and rows_of(sheet)[0]["mine"] == "x"

    group.submit("007.ipynb", group.solved("007"))
    row = group.grade(*flags)["007"]
    assert row["total"] == "18.5" and "changed since it was marked" in row["note"]


def test_grading_resumes_after_an_interruption(tmp_path, monkeypatch, capsys, flags):
    group = Class(tmp_path, ["ann", "bob"])
    for student in "ann", "bob":
        group.submit(f"{student}.ipynb", group.solved(student))

    def interrupt(_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(SystemExit, match="130"):
        patch.setattr(marking, "_in_brief", interrupt)
        group.grade("--jobs=1", *flags)
    assert [lost(row) for row in group.grade(*flags).values()] == [{}, {}]
    assert "2 submissions; 1 already graded.\n[1/1] bob: 17 points" in capsys.readouterr().out


def test_files_in_format_1_still_open(tmp_path, flags):
    """These files stand for those that instructors have. Never regenerate them."""
    shutil.copytree(FORMAT_1, tmp_path, dirs_exist_ok=True)
    group = Class(tmp_path, [])
    namespace, _ = run(code_of(group.handout("ann")))
    assert namespace["work"].given("join_heights").shape == (5, 5)

    group.submit("bob.ipynb", group.solved("bob"))
    grades = group.grade(*flags)
    assert (grades["ann"]["total"], grades["ann"]["average_update"]) == ("16", "0")
    assert lost(grades["bob"]) == {}

    stored = group.folder / "results" / "ann.json"
    stored.write_text(stored.read_text().replace('"format": 1', '"format": 99'))
    with pytest.raises(SystemExit, match="ann.json has format 99"):
        group.grade(*flags)
