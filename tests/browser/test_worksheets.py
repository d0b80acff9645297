"""Every worksheet and key, printed by Chromium."""

import re

import pytest

from lesson_lib.course.worksheets.catalogue import LESSONS
from lesson_lib.course.worksheets.printing import sheets_and_key

OVERFLOWING = """() => [...document.querySelectorAll("td, th, p")]
    .filter(box => box.scrollWidth > box.clientWidth + 1).map(box => box.textContent)"""


@pytest.fixture(scope="module")
def page(browser):
    return browser.new_page()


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
