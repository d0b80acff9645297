import runpy

import numpy as np
import pandas as pd
from playwright.sync_api import expect

import lesson_lib as ll
from tests.helpers import noise


def test_a_learner_goes_from_an_upload_to_saved_results(lab, tmp_path):
    logs = np.tile(noise(4, 10, seed=1), (30, 1)) + 0.2 * noise(120, 10) + noise(120, 1, seed=2)
    names = ["007", "<b>$x$</b>", *(f"g{i}" for i in range(118))]
    counts = pd.DataFrame((4 ** (logs + 4)).round(), index=names).add_prefix("s")
    counts.to_csv(tmp_path / "counts.csv", sep=";", decimal=",")
    pd.Series(list("abcd") * 30, index=names, name="kind")[::-1].to_csv(tmp_path / "kinds.csv")
    lab.open("14_your_own_data")
    lab.run_all()

    def panel(name):
        return lab.page.locator(f".lesson-desk-{name}")

    def upload(name, file):
        with lab.page.expect_file_chooser() as chooser:
            panel(name).locator(".widget-upload").click()
        chooser.value.set_files(tmp_path / file)

    upload("file", "counts.csv")
    expect(panel("file")).to_contain_text("120 rows, 10 columns and 0 gaps. These look like raw")
    expect(panel("file")).to_contain_text("'007', '<b>$x$</b>'")
    panel("cluster").get_by_label("Method").select_option("k-means")
    expect(panel("cluster")).to_contain_text("120 genes by k-means")
    panel("judge").get_by_role("button", name="Judge").click()
    expect(panel("judge")).to_contain_text("beats 5 of 5")
    upload("interpret", "kinds.csv")
    expect(panel("interpret")).to_contain_text("120 names matched. Jaccard is 1.00")
    for told in "Saved in results", "Nothing was written":
        panel("export").get_by_role("button", name="Save").click()
        expect(panel("export")).to_contain_text(told)
    for name in "file", "prepare", "cluster", "judge", "interpret", "export":
        assert panel(name).bounding_box()["height"] < 595

    results = lab.folder / "lectures" / "results"
    again = runpy.run_path(str(results / "reproduce.py"))["labels"]
    assert again.to_dict() == ll.read_labels(results / "labels.csv").astype(int).to_dict()


def test_a_file_past_jupyters_usual_10_mb_uploads(lab, tmp_path):
    pd.DataFrame(noise(6000, 100)).add_prefix("s").rename("g{}".format).to_csv(tmp_path / "big.csv")
    assert (tmp_path / "big.csv").stat().st_size > 11e6
    lab.open_cells("big", "import lesson_lib as ll\nll.desk().file")
    lab.run_all()
    with lab.page.expect_file_chooser() as chooser:
        lab.page.locator(".widget-upload").click()
    chooser.value.set_files(tmp_path / "big.csv")
    expect(lab.page.locator(".lesson-desk-file")).to_contain_text("6,000 rows, 100 columns")
