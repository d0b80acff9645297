"""Read worksheets back from their HTML, as a student or a marker would see them."""

import functools
import re
from typing import NamedTuple

import numpy as np
from bs4 import BeautifulSoup

from lesson_lib.course.worksheets.catalogue import LESSONS
from lesson_lib.course.worksheets.printing import sheets_and_key

VARIANTS = 40
LESSON_OF = {problem.name: lesson for lesson, problems in LESSONS.items() for problem in problems}


class Printed(NamedTuple):
    sheet: BeautifulSoup
    key: BeautifulSoup

    @property
    def given(self):
        """The sheet's numbers, one array a table."""
        tables = cells(self.sheet, "given")
        return [
            np.array([[float(c.replace("?", "nan")) for c in row] for row in t]) for t in tables
        ]

    @property
    def answers(self):
        return cells(self.key, "answer")


def cells(page, kind):
    return [
        [[plain(cell) for cell in row("td")] for row in table("tr")[1:]]
        for table in page("table", kind)
    ]


def plain(tag):
    return " ".join(tag.get_text().replace("−", "-").split())


def pages(html):
    return BeautifulSoup(html, "html.parser")("section")


@functools.cache
def printed(name):
    files = sheets_and_key(LESSON_OF[name], VARIANTS, 0, [name])
    return [Printed(*both) for both in zip(*map(pages, files), strict=True)]


def assert_shows(cell, expected):
    """Text must match. A number must be rounded from the right value, to the places shown."""
    if isinstance(expected, str):
        assert cell == expected
    elif isinstance(expected, dict):
        shown = dict(re.findall(r"(\S+): (-?[\d.]+)", cell))
        assert shown.keys() == expected.keys()
        assert_shows(list(shown.values()), [expected[name] for name in shown])
    elif isinstance(expected, tuple):
        assert_shows(cell.strip("()").split(", "), list(expected))
    elif isinstance(expected, list | np.ndarray):
        for part, value in zip(cell, expected, strict=True):
            assert_shows(part, value)
    else:
        places = max(len(cell.partition(".")[2]), 1)
        assert abs(float(cell) - expected) <= 0.501 * 10**-places
