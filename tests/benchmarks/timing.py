import time
from statistics import median
from typing import NamedTuple

import numpy as np


class Row(NamedTuple):
    """The ratio is the peer's figure over ours, so above 1 is good."""

    job: str
    ours: float
    peer: str
    theirs: float
    target: float | None = None
    unit: str = "ms"

    def __str__(self):
        ratio = self.theirs / self.ours
        verdict = (
            f"{self.target:g}: {'met' if ratio >= self.target else 'MISSED'}" if self.target else ""
        )
        ours, theirs = (f"{x:,.{int(x < 20)}f} {self.unit}" for x in (self.ours, self.theirs))
        return f"| {self.job} | {ours} | {self.peer} | {theirs} | {ratio:.2f} | {verdict} |"


def race(job, ours, peer, theirs, target=None, rounds=7):
    """Median wall time. The two take turns, after one round to warm up."""
    times = {ours: [], theirs: []}
    for _ in range(rounds + 1):
        for function, taken in times.items():
            start = time.perf_counter()
            function()
            taken.append(1000 * (time.perf_counter() - start))
    return Row(job, median(times[ours][1:]), peer, median(times[theirs][1:]), target)


def expression_like(genes, conditions, clusters=10, seed=2027):
    """Noisy copies of a few profiles."""
    random = np.random.default_rng(seed)
    centres = random.normal(size=(clusters, conditions))
    return centres[random.integers(clusters, size=genes)] + random.normal(size=(genes, conditions))
