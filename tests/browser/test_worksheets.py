"""Every worksheet and key, printed by Chromium."""

import os
import re

import pytest
from playwright.sync_api import sync_playwright

from lesson_lib.course.worksheets.catalogue import LESSONS
from lesson_lib.course.worksheets.printing import sheets_and_key
from tests.browser.lab import CHROMIUM, QUIET

OVERFLOWING = """() => [...document.querySelectorAll("td, th, p")]
    .filter(box => box.scrollWidth > box.clientWidth + 1).map(box => box.textContent)"""


@pytest.fixture(scope="module")
def page():
    if not CHROMIUM:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET).new_page()


@pytest.mark.xdist_group("paper")
@pytest.mark.parametrize("lesson", LESSONS)
def test_each_problem_takes_one_page_and_nothing_is_clipped_or_fetched(page, lesson):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    for html in sheets_and_key(lesson, 3, 0, []):
        page.set_content(html)
        assert page.evaluate(OVERFLOWING) == []
        for paper in "A4", "Letter":
            sides = re.findall(rb"/Type /Page\b", page.pdf(format=paper))
            assert len(sides) == 3 * len(LESSONS[lesson])
    assert not requests
