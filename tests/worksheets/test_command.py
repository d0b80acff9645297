"""`lessons worksheet`, run in an empty folder."""

from pathlib import Path

import pytest

from lesson_lib.course.cli import main
from lesson_lib.course.worksheets import catalogue
from lesson_lib.course.worksheets.catalogue import LESSONS, MOST_VARIANTS
from lesson_lib.errors import InputError
from tests.worksheets.printed import pages, plain

ROOT = Path(__file__).parents[2]
SHEETS, KEY = Path("03_linkage_sheets.html"), Path("03_linkage_key.html")


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def worksheet(*arguments):
    main(["worksheet", *map(str, arguments)])


def written(folder):
    return {path.name: path.read_text("utf-8") for path in Path(folder).iterdir()}


def test_no_lesson_lists_them_as_the_manual_does(capsys):
    worksheet()
    listed, manual = capsys.readouterr().out, (ROOT / "docs/worksheets.md").read_text("utf-8")
    for lesson, problems in LESSONS.items():
        assert lesson in listed
        assert all(p.name in listed and f"`{p.name}`" in manual for p in problems)
    assert not written(".")


def test_every_name_of_a_lesson_gives_the_same_two_files():
    for i, name in enumerate(["3", "03", "03_linkage", ROOT / "lectures/03_linkage.ipynb"]):
        worksheet(name, "--variants", 2, "--folder", f"new/{i}")
        assert written(f"new/{i}") == written("new/0")
    assert set(written("new/0")) == {SHEETS.name, KEY.name}


def test_each_page_has_its_variant_and_a_line_for_a_name():
    worksheet(6, "--variants", 2, "--seed", 7654321)
    sheets = written(".")["06_kmeans_sheets.html"]
    headers = [plain(page.header) for page in pages(sheets)]
    assert headers == [f"Lesson 6 · Variant {i}Name" for i in (1, 1, 2, 2)]
    assert "7654321" not in sheets
    assert "Seed 7654321" in written(".")["06_kmeans_key.html"]


def test_a_variant_depends_on_the_seed_and_on_nothing_else():
    options = {"few": [3], "many": [12], "only": [3, "--only", "eisen"], "other": [3, "--seed", 1]}
    for folder, more in options.items():
        worksheet(5, "--folder", folder, "--variants", *more)
    for file in written("few"):
        few, many, only, other = (pages(written(folder)[file]) for folder in options)
        assert few == many[:6] and only == few[1::2]
        assert not {str(p.table) for p in few} & {str(p.table) for p in other}


def test_same_command_twice_is_fine_and_a_different_file_is_kept():
    worksheet(3), worksheet(3)
    before = written(".")
    with pytest.raises(SystemExit, match="exists and is different"):
        worksheet(3, "--seed", 1)
    assert written(".") == before

    SHEETS.unlink()
    KEY.write_bytes(b"\xffmy notes")
    with pytest.raises(SystemExit, match="nothing was written"):
        worksheet(3)
    assert not SHEETS.exists() and KEY.read_bytes() == b"\xffmy notes"


@pytest.mark.parametrize(
    "arguments, message",
    [
        ([2], "02_distances has no stepper.*lessons 0, 3, 4"),
        (["12_residues"], "has no stepper"),
        ([15], "no lesson '15'"),
        (["linkage"], "no lesson 'linkage'"),
        ([""], "no lesson ''"),
        (["nowhere/03_linkage.ipynb"], "no file nowhere"),
        ([3, "--variants", 0], f"from 1 to {MOST_VARIANTS}"),
        ([3, "--variants", MOST_VARIANTS + 1], f"from 1 to {MOST_VARIANTS}"),
        ([3, "--seed", -1], "--seed must be"),
        ([6, "--only", "em"], "'kmeans', 'kmedoids'; got 'em'"),
        ([3, "--folder", "file"], "file is not a folder"),
        ([3, "--folder", "file/below"], "file is not a folder"),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(arguments, message):
    Path("file").write_text("mine")
    with pytest.raises(SystemExit, match=message):
        worksheet(*arguments)
    assert written(".") == {"file": "mine"}


def test_a_problem_that_runs_out_refuses_rather_than_repeats():
    [problem] = LESSONS["03_linkage"]
    only = next(catalogue.variants("03_linkage", problem, 0))
    stream = catalogue.variants("03_linkage", problem._replace(draw=lambda random: only), 0)
    next(stream)
    with pytest.raises(InputError, match="has only 1"):
        next(stream)
