from datetime import UTC, datetime
from pathlib import Path

import ipywidgets
import pandas as pd
import pytest

import lesson_lib as ll
from lesson_lib.views.style import course_style
from lesson_lib.widgets.desk import CLUSTERING, PANELS, PREPARING
from tests.helpers import label_faults, noise, parts, press

COUNTS = pd.DataFrame((4 ** (noise(70, 8) + 3)).round()).add_prefix("s").add_prefix("<b>$", axis=0)
COUNTS.iloc[0, 0] = None


@pytest.fixture
def desk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    COUNTS.to_csv("counts.csv")
    return ll.desk("counts.csv")


def upload(widget, name, text):
    file = {"name": name, "type": "", "size": len(text), "last_modified": datetime.now(UTC)}
    widget.value = [{**file, "content": memoryview(text.encode())}]


@pytest.mark.parametrize("name", [*PREPARING, *CLUSTERING])
def test_every_control_changes_the_result(desk, name):
    panel, control = desk.prepare if name in PREPARING else desk.cluster, desk.inputs[name]
    assert control in parts(panel, ipywidgets.Widget)
    needs = {"threshold": "HCS", "residue": "Cheng and Church"}
    if name in needs:
        assert control.disabled
        desk.inputs["method"].value = needs[name]
    assert not control.disabled
    options = [
        o[1] if isinstance(o, tuple) else o for o in getattr(control, "options", (False, True))
    ]
    seen = set()
    for value in options if isinstance(control, ipywidgets.Dropdown) else (options[0], options[-1]):
        control.value = value
        assert getattr(desk.study.recipe, name) == value
        seen.add(panel.picture and panel.picture.png)
        with course_style():
            assert (
                not label_faults(panel.picture.figure)
                if panel.picture
                else "lesson-wrong" in panel.page.value
            )
    assert len(seen - {None}) > 1


def test_a_choice_reaches_the_panels_below(desk):
    assert "beats" in desk.judge.page.value and "keep=500" in desk.export.page.value
    assert "70 genes" in desk.cluster.page.value
    desk.inputs["keep"].value = 50
    assert "50 genes" in desk.cluster.page.value and "keep=50)" in desk.export.page.value
    assert "Press Judge" in desk.judge.page.value and desk.judge.picture is None
    press(desk.judge, "Judge")
    before = desk.judge.picture.alt
    desk.inputs["noise"].value = 1
    press(desk.judge, "Judge")
    assert desk.judge.picture.alt != before


def test_uploads_are_kept_and_shown_as_text(desk):
    assert "raw counts" in desk.file.page.value and "&lt;b&gt;$0" in desk.file.page.value
    for rows in 30, 20, 30:
        upload(desk.inputs["upload"], "mine.csv", COUNTS[:rows].to_csv())
        assert f"has {rows} rows" in desk.file.page.value
    assert sorted(path.name for path in Path("uploads").iterdir()) == ["2_mine.csv", "mine.csv"]
    assert "Upload or name" in desk.interpret.page.value
    upload(desk.inputs["upload_labels"], "k.csv", "id,a,b\n<b>$1,x,p\n<b>$2,x,p\n<b>$3,y,\n")
    assert "3 names matched; 27 had no label" in desk.interpret.page.value
    desk.inputs["label_options"].value = "column='b'"
    press(desk.interpret, "Match")
    assert "2 names matched" in desk.interpret.page.value
    assert not any("<b>" in getattr(desk, name).page.value for name in PANELS)


def test_a_bad_file_is_explained_and_an_option_mends_it(desk):
    upload(desk.inputs["upload"], "bad.csv", "gene,a,b\nx,1,oops\ny,2,3\nz,5,4\n")
    assert "on line 2" in desk.file.page.value and "still show counts.csv" in desk.file.page.value
    for options, told in (
        ("gaps=open('x')", "Write options"),
        ("gap=1", "An option"),
        ("gaps='oops'", "1 gap"),
    ):
        desk.inputs["options"].value = options
        press(desk.file, "Open")
        assert told in desk.file.page.value
    desk.inputs["path"].value, desk.inputs["options"].value = "golub", ""
    press(desk.file, "Open")
    assert desk.inputs["log"].value == "none" and "Cluster the samples" in desk.interpret.page.value


def test_saving_asks_before_each_overwrite(desk):
    desk.inputs["folder"].value, desk.inputs["figures"].value = "out", "png"
    assert desk.judge.picture
    for overwrite, told in (False, "Saved"), (False, "Nothing was written"), (True, "Saved"):
        desk.inputs["overwrite"].value = overwrite
        press(desk.export, "Save")
        assert told in desk.export.page.value and not desk.inputs["overwrite"].value
    assert {"labels.csv", "judge.png", "tree.nwk"} <= {path.name for path in Path("out").iterdir()}
