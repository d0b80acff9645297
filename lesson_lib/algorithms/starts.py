"""Two ways to draw k genes as starting centres."""

import numpy as np

from ..data.tables import Floats, Ints
from ..errors import check_choice
from .points import Points, first_least

BATCH = 10  # starts that are drawn side by side, and so share their matrix products


def draw_starts(points: Points, k: int, way: str, count: int, seed: int) -> list[Floats]:
    check_choice("start, unless it is k centres,", way, ["k-means++", "random"])
    random = np.random.default_rng(seed)
    if way == "random":
        return [points.x[random.choice(points.n, k, replace=False)] for _ in range(count)]
    batches = (min(BATCH, count - done) for done in range(0, count, BATCH))
    return [points.x[genes] for size in batches for genes in plus_plus(points, k, size, random)]


def plus_plus(points: Points, k: int, count: int, random: np.random.Generator) -> Ints:
    """k-means++: a gene's chance is its squared distance from the nearest centre so far.

    Each centre is the best of a few such draws. Every array has one row for each of `count` starts.
    """
    chosen, each = [random.integers(points.n, size=count)], np.arange(count)
    nearest = points.squared_distances(points.x[chosen[0]])
    for luck in random.random((k - 1, count, 2 + int(np.log(k)))):
        totals = zip(nearest.cumsum(axis=1), luck, strict=True)
        drawn = np.array([total.searchsorted(share * total[-1]) for total, share in totals])
        to_drawn = points.squared_distances(points.x[drawn.ravel()]).reshape(count, -1, points.n)
        after = np.minimum(nearest[:, None], to_drawn)
        best = first_least(after.sum(axis=2).T)
        chosen.append(drawn[each, best])
        nearest = after[each, best]
    return np.transpose(chosen)
