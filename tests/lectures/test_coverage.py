"""Every section of both texts is in the start page's table, and leads to a lesson."""

import re
from pathlib import Path

import nbformat
import pytest

FOLDER = Path(__file__).parents[2] / "lectures"
NOTES = "4.1 4.1.1 4.1.2 4.1.3 4.1.4 4.2 4.2.1 4.2.2 4.2.3 4.2.4 4.2.5 4.3 4.4 4.4.1 4.4.2"
SLIDES = """unsupervised methods, outline, heatmaps, distance, points, most famous distance,
similarity, similarity/distance matrices, hierarchical, dendrograms, actual clusters,
how to make a hierarchical clustering, choose samples and genes, simulated data,
choose similarity/distance, some correlations, choose clustering direction, which to use,
choose linkage method, calculate dendrogram, choose height, k-means, k-medoids,
k-means limitations, model-based clustering, em algorithm, assess cluster fit and stability, wadp,
consensus trees, careful though, final thoughts"""
SECTIONS = [("Notes", f"{number} ") for number in NOTES.split()]
SECTIONS += [("Slides", title) for title in re.split(r",\s", SLIDES)]


def text_of(name):
    return "\n".join(cell.source for cell in nbformat.read(FOLDER / name, 4).cells)


@pytest.mark.parametrize("text, section", SECTIONS)
def test_section_leads_to_a_lesson_that_cites_its_text(text, section):
    rows = re.findall(rf"^\| {text} \| (.*) \| (.*) \|$", text_of("00_start.ipynb"), re.MULTILINE)
    start = "^" if text == "Notes" else ""
    links = [links for title, links in rows if re.search(start + re.escape(section), title.lower())]
    lessons = re.findall(r"\((\w+\.ipynb)\)", " ".join(links))
    covers = [re.search(r"Covers .*", text_of(lesson))[0] for lesson in lessons]
    assert any(f"the {text.lower()}" in sentence for sentence in covers)
