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
            f"{self.target:.3g}: {'met' if ratio >= self.target else 'MISSED'}"
            if self.target
            else ""
        )
        ours, theirs = (f"{x:,.{int(x < 20)}f} {self.unit}" for x in (self.ours, self.theirs))
        return f"| {self.job} | {ours} | {self.peer} | {theirs} | {ratio:.2f} | {verdict} |"


def race(job, ours, peer, theirs, target=None, rounds=7):
    mine, its = take_turns([ours, theirs], rounds)[0]
    return Row(job, mine, peer, its, target)


def take_turns(functions, rounds, seconds=np.inf):
    """Each function's median wall time in ms, and its result. The first round only warms up.

    Once `seconds` have passed no round begins, and if that leaves only the first, it counts.
    """
    times, results, end = [[] for _ in functions], [], time.perf_counter() + seconds
    for _ in range(rounds + 1):
        results.clear()
        for function, taken in zip(functions, times, strict=True):
            start = time.perf_counter()
            results.append(function())
            taken.append(1000 * (time.perf_counter() - start))
        if time.perf_counter() > end:
            break
    return [median(taken[1:] or taken) for taken in times], results


def expression_like(genes, conditions, clusters=10, seed=2027):
    """Noisy copies of a few profiles."""
    random = np.random.default_rng(seed)
    centres = random.normal(size=(clusters, conditions))
    return centres[random.integers(clusters, size=genes)] + random.normal(size=(genes, conditions))


def overlapping(genes, conditions, seed, clusters=10):
    """A table and its true labels. As in real data, the clusters differ in size, their profiles
    are blends of a few trends, and some genes follow their profile only weakly."""
    random = np.random.default_rng(seed)
    profiles = random.normal(size=(clusters, 5)) @ random.normal(size=(5, conditions))
    profiles /= profiles.std(axis=1, keepdims=True)
    truth = random.choice(clusters, genes, p=random.dirichlet([5] * clusters))
    strength = random.lognormal(0, 0.4, (genes, 1))
    return strength * profiles[truth] + random.normal(size=(genes, conditions)), truth
