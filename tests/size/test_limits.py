import re
import sys
from pathlib import Path

import pytest

from tests.size.jobs import JOBS, capped, cost, refusal

pytestmark = pytest.mark.xdist_group("size")
LINEAR = {"kmeans", "gaussian_mixture", "som", "cheng_church"}


@pytest.fixture(scope="module")
def refusals():
    if sys.platform != "linux":
        pytest.skip("only Linux enforces a memory cap")
    cases = [(name, rows) for name, job in JOBS.items() for rows in too_many(job)]
    return dict(zip(cases, capped(refusal, cases, gigabytes=0.3), strict=True))


def too_many(job):
    return {job.limit + 1, max(job.limit + 1, 60_000)}


@pytest.mark.parametrize("name", JOBS)
def test_past_its_limit_a_job_is_refused_quickly_and_in_little_memory(refusals, name):
    for rows in too_many(JOBS[name]):
        seconds, message = refusals[name, rows]
        assert re.match(r"InputError: .* [\d.,]+ [MG]B.*ll\.screen", message)
        assert " 0.0 GB" not in message and seconds < 2


@pytest.mark.parametrize("name", JOBS)
def test_ten_times_the_rows_cost_no_more_memory_than_they_must(name):
    usual = JOBS[name].usual
    (_, small), (_, large) = cost(name, usual), cost(name, 10 * usual)
    assert large / small < (15 if name in LINEAR else 120)


@pytest.mark.parametrize("name", JOBS)
def test_the_manual_states_the_limit(name):
    page = (Path(__file__).parents[2] / "docs" / "limits.md").read_text(encoding="utf-8")
    assert re.search(rf"^\| `{name}` \| {JOBS[name].limit:,} \|", page, re.MULTILINE)
