"""Cheng and Church's biclustering: shrink, grow, hide what was found, and repeat (notes 4.4)."""

import numpy as np

from ..data.tables import Floats, Ints, Table
from ..errors import check_count
from ..progress import progress
from .bicluster import Bicluster, as_searchable, check_limits
from .node_moves import Finished, Start, add_nodes, delete_in_bulk, delete_singly
from .steps import Algorithm, Run, Step
from .submatrix import Marks, Submatrix, gap_free

PATIENCE = 10  # rounds in a row that may find nothing new


class Restarted(Step):
    H: float


class Unmasked(Step):
    marks: Marks
    H: float


class Masked(Step):
    kept: Bicluster | None
    members: tuple[Ints, Ints]
    noise: Floats


@Algorithm
def cheng_church(
    table: Table, delta: float, count: int = 1, alpha: float = 1.2, seed: int = 0
) -> Run[list[Bicluster]]:
    """Up to `count` biclusters with H at most `delta`. None of them holds a gap."""
    frame = as_searchable(table)
    check_limits(delta, alpha)
    check_count("count", count, 1)
    check_count("seed", seed, 0)
    real, random = np.asfortranarray(frame), np.random.default_rng(seed)
    gaps, low, high = np.isnan(real), np.nanmin(real), np.nanmax(real)
    covered, misses = np.zeros_like(gaps), 0
    found: list[Bicluster] = []

    #: Copy the table, with random numbers in its gaps
    masked = np.asfortranarray(np.where(gaps, random.uniform(low, high, real.shape), real))
    yield Start(frame, Submatrix.whole(masked.copy("F")), delta)

    with progress("Biclusters", count) as done:
        #: Until there are enough, or nothing new turns up:
        while len(found) < count and misses < PATIENCE:
            #: Shrink the whole copy: in bulk, then singly
            block = Submatrix.whole(masked)
            if found or misses:
                yield Restarted(block.H)
            block = yield from delete_in_bulk(block, delta, alpha)
            block = yield from delete_singly(block, delta)

            #: On the real values, shrink until H ≤ δ,
            # Luck with the random numbers must not put anything into a bicluster.
            trial = gap_free(real, block.marks)
            if trial:
                yield Unmasked(trial.marks, trial.H)
                block = yield from delete_singly(trial, delta)
                #: then add columns, rows and inverted rows
                block = yield from add_nodes(block)

            #: Keep it if it is new, and mask it in the copy
            cells, kept, misses = np.ix_(*block.members), None, misses + 1
            if trial and delta >= block.H and not covered[cells].all():
                found.append(kept := Bicluster.of(block, frame))
                covered[cells], misses = True, 0
                done.update()
            masked[cells] = noise = random.uniform(low, high, block.shape)
            yield Masked(kept, block.members, noise)

    #: Return the biclusters
    yield Finished(found)
    return found
