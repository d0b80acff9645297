"""The whole course is published once, and every page of it is checked."""

import functools
import json
import re
import sys
import tempfile
import zlib
from base64 import b64decode
from html import unescape
from pathlib import Path
from urllib.parse import unquote, urlsplit

import nbformat
import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from lesson_lib.course.site.publish import publish
from lesson_lib.grading.release import REGION, WORKED
from lesson_lib.grading.sets import questions_of, set_names
from tests.browser.lab import ROOT
from tests.browser.site import DESKTOP, PHONE, pages_in, reading
from tests.course.small_course import files_in

LECTURES = {
    "index.html" if path.stem == "00_start" else f"lectures/{path.stem}.html": path
    for path in sorted((ROOT / "lectures").glob("[0-9][0-9]_*.ipynb"))
}
SETS = [f"exercises/{name}.html" for name in set_names()]
PAGES = [*LECTURES, *SETS]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    publish(ROOT, site := tmp_path_factory.mktemp("site"))
    return site


@pytest.fixture(scope="module")
def texts(site):
    """All that can be read from the folder: kept runs too, and recordings unpacked."""
    found = {}
    for name, content in files_in(site, kept_runs=True).items():
        packed = re.findall(rb'(?:currentScript, |recording": )"([^"]+)"', content)
        unpacked = [zlib.decompress(b64decode(data)) for data in packed]
        headers = [data[4 : 4 + int.from_bytes(data[:4], "little")] for data in unpacked]
        text = b"".join([content, *headers]).decode(errors="ignore")
        found[name] = re.sub(r"[\w+/]{200,}", "", text) if not name.endswith(".png") else text
    return found


def letters(text):
    """What is left of a passage whatever its markup, as HTML or as JSON."""
    return re.sub(r"\\n|\\u\w{4}|[^A-Za-z0-9]", "", text)


@functools.cache
def parsed(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


def test_it_holds_the_whole_course_and_every_link_resolves(site):
    assert pages_in(site) == sorted([*PAGES, "search.html"])
    for name in PAGES:
        page = parsed(site / name)
        assert len(page.select(".sidebar-tree a")) == len(PAGES) - 1
        for link in page.select("a[href], link[href], [src]"):
            address = urlsplit(link.get("href") or link["src"])
            if address.scheme:
                assert link.name == "a"
                continue
            target = (site / name).parent / unquote(address.path) if address.path else site / name
            assert target.is_file(), (name, link)
            assert not address.fragment or parsed(target.resolve()).find(id=address.fragment)


@pytest.mark.parametrize("name", LECTURES)
def test_no_link_stepper_step_question_or_formula_is_lost(site, name):
    cells, page = nbformat.read(LECTURES[name], 4).cells, parsed(site / name).article
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    stored = "\n".join(output.get("data", {}).get("text/plain", "") for output in outputs)
    steps = [int(n.replace(",", "")) for n in re.findall(r"^Stepper, ([\d,]+)", stored, re.M)]
    assert [int(slider["max"]) + 1 for slider in page.select("[type=range]")] == steps
    assert len(page.select(".lesson-quiz")) == len(re.findall("^Question: ", stored, re.M))
    stills = page.select(".lesson-explorer, .lesson-desk")
    assert len(stills) == len(re.findall("^Controls: ", stored, re.M))
    prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    assert len(page.select("a.reference")) == len(re.findall(r"\]\([^)]+\)", prose))
    formulas = re.findall(r"\$\$[^$]+\$\$|\$[^$]+\$", prose)
    assert len(page.select(".lesson-maths, .lesson-display")) == len(formulas)
    assert not any("\\" in formula.text for formula in page.select("math"))


@pytest.mark.parametrize("name", set_names())
def test_a_set_can_be_downloaded_blank(site, name):
    link = parsed(site / "exercises" / f"{name}.html").select_one("a[download]")["href"]
    blank = ROOT / "exercises" / name / f"{name}.ipynb"
    assert json.loads((site / "exercises" / link).read_bytes()) == json.loads(blank.read_bytes())


def test_no_solution_or_hint_is_anywhere_in_the_folder(texts):
    """Lessons print real source, so a solution may share a line with them, but never all of it."""
    everything = "\n".join(
        letters(text) + letters(unescape(re.sub(r"</?\w[^<>]*>", "", text)))
        for name, text in texts.items()
        if not name.endswith(".png")
    )
    assert letters("Replace each `...` with your answer") in everything  # so it can find things
    assert not re.search("BEGINSOLUTION|Workedsolution[A-Z]", everything)
    public = letters(
        "".join(
            cell.source
            for path in [*LECTURES.values(), *ROOT.glob("exercises/*/*.ipynb")]
            for cell in nbformat.read(path, 4).cells
        )
    )
    for name in set_names():
        cells = nbformat.read(ROOT / "solutions" / name / f"{name}.ipynb", 4).cells
        secrets = [answer for cell in cells for answer in REGION.findall(cell.source)]
        for cell in cells:
            if cell.source.startswith(WORKED):
                secrets += [part for part in re.split(r"\$+[^$]*\$+", cell.source) if part[60:]]
        secrets += [hint for question in questions_of(name).values() for hint in question.hints]
        secrets = [s for s in map(letters, secrets) if len(s) > 8 and s not in public]
        assert len(secrets) > 10 and not [secret for secret in secrets if secret in everything]


def test_no_folder_of_this_machine_is_named(site, texts):
    folders = [ROOT, site, Path.home(), Path(sys.prefix), Path(tempfile.gettempdir())]
    named = re.compile("|".join(re.escape(f"{folder.as_posix()}/") for folder in folders))
    assert not [name for name, text in texts.items() if named.search(text)]


@pytest.mark.parametrize("name", PAGES)
def test_a_page_is_light_works_throughout_and_fits_a_phone(browser, site, name):
    with reading(browser, site, PHONE) as reader:
        reader.open(name)
        for stepper in reader.steppers():
            assert 0 < reader.work_a_step(stepper) < 20
            stepper.get_by_role("button", name="Python").dispatch_event("click")
        for quiz in reader.page.locator(".lesson-quiz").all():
            said = quiz.locator("button").evaluate_all(
                """buttons => buttons.map((button) => (button.click(),
                    button.closest(".lesson-quiz").querySelector("[role=status]").textContent))"""
            )
            assert len(set(said)) == len(said) and sum(s.startswith("Right.") for s in said) == 1
        assert reader.megabytes() < 5 and not reader.sideways_scroll()


@pytest.mark.parametrize("theme, viewport", [("light", PHONE), ("dark", DESKTOP)])
@pytest.mark.parametrize("name", ["index.html", *list(LECTURES)[7::7], SETS[2], "search.html"])
def test_axe_finds_no_serious_fault_on_any_kind_of_page(browser, site, name, theme, viewport):
    with reading(browser, site, viewport, color_scheme=theme) as reader:
        reader.open(name)
        if name == "search.html":
            reader.page.goto(f"{reader.page.url}?q=silhouette")
            expect(reader.page.locator(".search-summary")).to_contain_text("Search finished")
            expect(reader.page.locator("#search-results")).to_contain_text("Stability")
        assert not reader.serious_faults()
