import csv
import runpy
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import openpyxl
import pandas as pd
import pytest
from PIL import Image

import lesson_lib as ll
from lesson_lib.data.spreadsheets import guarded, unguarded
from lesson_lib.study.recipe import METHODS
from lesson_lib.study.scales import guess_scale
from lesson_lib.views.style import course_style
from tests.helpers import AWKWARD_NAMES, groups, label_faults, noise

RISKY = ["007", "1e5", "SEPT2", "MARCH1", "=1+1", "+A1", "-x", "@SUM(A1)", "TRUE", "2310009E13"]
NAMES = [*RISKY, *AWKWARD_NAMES, "NA", "TNF-α", *(f"g{i}" for i in range(40))]
TRUTH = pd.Series(list("abc") * 20, index=NAMES)


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    logs = np.tile(noise(3, 12, seed=1), (20, 1)) + 0.3 * noise(60, 12)
    table = pd.DataFrame(2**logs, index=NAMES, columns=[f"s{i}" for i in range(12)])
    table.iloc[3, 4] = 999
    table.to_csv(path := tmp_path_factory.mktemp("data") / "it's $mine$.csv")
    return ll.Study(path, gaps=999).choose(k=3)


@pytest.mark.parametrize("method", METHODS)
def test_the_script_reproduces_every_method(study, method, tmp_path):
    chosen = study.choose(method=method, keep=50, metric="spearman")
    (tmp_path / "script.py").write_text(chosen.python(), encoding="utf-8")
    again = runpy.run_path(str(tmp_path / "script.py"))
    assert again["table"].equals(chosen.table) and again["labels"].equals(chosen.labels)
    assert len(chosen.labels) == 50 and chosen.labels.nunique() > 1


def test_a_study_does_what_its_choices_say(study):
    table = ll.standardize(ll.impute(ll.screen(np.log2(study.raw), keep=30))).T
    right = ll.agglomerate(ll.distances(table, "manhattan"), "complete").cut(k=3)
    study.choose(keep=40).labels  # noqa: B018 (stages left from other choices must not leak in)
    chosen = study.choose(keep=30, of="samples", metric="manhattan", method="complete linkage")
    assert chosen.labels.equals(right) and study.recipe.keep == 500
    assert len(study.choose(most_gaps=0).table) == 59
    assert study.choose(transpose=True).table.shape == (12, 60)


def test_the_exported_script_runs_by_itself_from_anywhere(study, tmp_path):
    chosen = study.choose(method="k-means", of="samples")
    ll.export(chosen, tmp_path)
    script = (tmp_path / "reproduce.py").read_text(encoding="utf-8") + "print(labels.to_dict())"
    run = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True
    )
    assert run.stdout.strip() == str(ll.read_labels(tmp_path / "labels.csv").astype(int).to_dict())


def test_exports_keep_names_as_text(study, tmp_path):
    ll.export(study, tmp_path)
    with (tmp_path / "labels.csv").open(encoding="utf-8-sig", newline="") as file:
        written = [row[0] for row in csv.reader(file)][1:]
    assert written == [f"'{name}" if name in RISKY else name for name in NAMES]
    assert ll.read_labels(tmp_path / "labels.csv").astype(int).to_dict() == study.labels.to_dict()
    cells = openpyxl.load_workbook(tmp_path / "labels.xlsx").active["A"][1:]
    assert [(cell.value, cell.data_type) for cell in cells] == [(name, "s") for name in NAMES]
    assert (tmp_path / "tree.nwk").read_text(encoding="utf-8").strip() == study.tree.newick()
    words = "".join(ElementTree.parse(tmp_path / "clusters.svg").getroot().itertext())
    assert "12 samples" in words
    assert all(unguarded(guarded(name)) == name for name in ["'007", "'a", "", "'", "x007"])


def test_biclusters_are_exported_whole(study, tmp_path):
    chosen = study.choose(method="Cheng and Church")
    ll.export(chosen, tmp_path, "png")
    members = pd.read_csv(tmp_path / "biclusters.csv").query("bicluster == 0")
    first = chosen.biclusters[0]
    assert len(members) == len(first.rows) + len(first.columns)
    assert Image.open(tmp_path / "clusters.png").width == 2000


def test_nothing_is_overwritten_unasked(study, tmp_path):
    (tmp_path / "tree.nwk").write_text("mine")
    with pytest.raises(ll.InputError, match="already holds tree.nwk"):
        ll.export(study, tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
    ll.export(study, tmp_path, overwrite=True)
    assert (tmp_path / "tree.nwk").read_bytes() != b"mine"


def test_the_control_tells_clusters_from_noise(study, tmp_path):
    scores = ll.against_shuffled(study)
    assert scores.loc["real", "silhouette"] > 0.4 + scores["silhouette"][1:].max()
    assert scores.loc["real", "WADP"] < 0.05 < scores["WADP"][1:].min()
    pd.DataFrame(noise(60, 12), index=NAMES).add_prefix("s").to_csv(tmp_path / "noise.csv")
    scores = ll.against_shuffled(ll.Study(tmp_path / "noise.csv"))
    assert abs(scores.loc["real", "silhouette"] - scores["silhouette"][1:].mean()) < 0.05


def test_labels_are_matched_by_name(study):
    assert groups(study.labels) == groups(TRUTH)
    known = pd.concat([TRUTH[:1:-1], pd.Series({"stranger": "a"})])
    match = ll.against_labels(study, known)
    assert match.jaccard == 1 and match.by_chance < 0.3 and list(match.unlabelled) == NAMES[:2]
    with pytest.raises(ll.InputError, match="Cluster the genes"):
        ll.against_labels(study.choose(of="samples"), TRUTH)
    with pytest.raises(ll.InputError, match="spelled the same"):
        ll.against_labels(study, TRUTH.add_prefix("x"))


def test_the_scale_is_noticed():
    logs = pd.DataFrame(noise(300, 6))
    for table, log in [
        (logs, "none"),
        (logs + 8, "none"),
        (2**logs, "log2"),
        (4 ** (logs + 4), "log2(x + 1)"),
        (4 ** (logs + 4) - 20, "log2, floored at 1"),
        ((4 ** (logs + 2)).round(), "log2 counts per million"),
        (ll.datasets.load("tavazoie").table, "none"),  # whole numbers, but logged
    ]:
        assert guess_scale(table).log == log


@pytest.mark.parametrize(
    "choices, message",
    [
        ({"log": "log2"}, "no logarithm"),
        ({"k": "3); print(1"}, "k must"),
        ({"most_gaps": 2}, "most_gaps"),
        ({"colour": 1}, "A choice"),
        ({"impute": False, "method": "k-means"}, "gap"),
    ],
)
def test_a_bad_choice_is_explained(choices, message):
    with pytest.raises(ll.InputError, match=message):
        ll.Study().choose(**choices).labels  # noqa: B018


@pytest.mark.parametrize(
    "choices", [{}, {"keep": 16}, {"method": "HCS", "threshold": 1, "log": "none"}]
)
def test_pictures_are_legible(study, choices):
    chosen = study.choose(**choices)
    for picture in [
        ll.views.study_overview(chosen),
        ll.views.study_stages(chosen),
        ll.views.study_clusters(chosen),
        ll.views.shuffled_control(ll.against_shuffled(chosen, 1)),
        ll.views.label_match(ll.against_labels(chosen, TRUTH.replace("a", "$x^{$"))),
    ]:
        with course_style():
            assert not label_faults(picture.figure), picture.alt


def test_only_scaling_for_depth_finds_the_tissues():
    view = ll.explore(ll.views.CountDepth())
    for values, split in (
        ("raw counts", "depth"),
        ("log2(x + 1)", "depth"),
        ("log2 counts per million", "tissue"),
    ):
        view.inputs["values"].value = values
        assert f"splits by {split}" in view.screen.html.value
