"""How far a table is from "a level for each row plus a level for each column" (notes 4.4.1)."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..data.tables import Floats, Ints, Table, as_table, refuse_gaps
from ..errors import InputError, check_choice, check_count

NO_GAPS = "Leave out that row or column, as in table.dropna()."
MOST_CELLS_DRAWN = 2_000_000_000


def residues(a: Floats) -> Floats:
    """a_ij - a_iJ - a_Ij + a_IJ for every cell of a matrix, or of each in a stack of them."""
    n, m = a.shape[-2:]
    r = a - a.sum(axis=-1, keepdims=True) / m  # a_ij - a_iJ
    r -= r.sum(axis=-2, keepdims=True) / n  # the column means of that are a_Ij - a_IJ
    return r


def mean_squared_residue(table: Table) -> float:
    """The score H: 0 if the rows are shifted copies of each other."""
    a = _complete(table)
    return h_of(residues(a), a)  # the mean of the squares of the residues


def row_variance(table: Table) -> float:
    """How much the rows move: the mean of (a_ij - a_iJ)^2. It is 0 if every row is flat."""
    return float(_complete(table).var(axis=1).mean())


def mix(sides: ArrayLike) -> float:
    """The percentage of some conditions that lies on the minority side of a split: 0 to 50."""
    listed = pd.Series(np.ravel(sides))
    if np.ndim(sides) != 1 or listed.isna().any() or listed.nunique() not in (1, 2):
        raise InputError("Give each condition one of two sides, as tree.cut(k=2) does.")
    return float(100 * (1 - listed.value_counts().max() / len(listed)))


def h_of(r: Floats, a: Floats) -> float:
    """H from the residues r of a. 0.1 + 0.2 is not quite 0.3, yet a perfect pattern must get 0."""
    H = _mean_square(r)
    return 0.0 if rounding(a) >= H else H


def rounding(a: Floats) -> float:
    """The largest score that rounding errors alone could give these values."""
    return 1e-26 * _mean_square(a)


def _mean_square(a: Floats) -> float:
    cells = a.ravel("K")
    return float(cells.dot(cells)) / len(cells)


def random_scores(
    table: Table, rows: int, columns: int, draws: int = 10_000, pick: str = "random", seed: int = 0
) -> Floats:
    """H of random submatrices. With `pick="first"`, they all take the table's first columns."""
    a = _complete(table)
    check_count("rows", rows, 1, a.shape[0])
    check_count("columns", columns, 1, a.shape[1])
    check_count("draws", draws, 1, 10_000_000)
    check_choice("pick", pick, ["random", "first"])
    check_count("seed", seed, 0)
    if draws * rows * columns > MOST_CELLS_DRAWN:
        raise InputError(
            f"draws × rows × columns may be at most {MOST_CELLS_DRAWN:,}. Ask for fewer draws."
        )
    random, scores, batch = np.random.default_rng(seed), [], 1 + 200_000 // (rows * columns)
    for done in range(0, draws, batch):
        count = min(batch, draws - done)
        i = _subsets(random, len(a), rows, count)
        j = _subsets(random, a.shape[1] if pick == "random" else columns, columns, count)
        scores.append(np.mean(residues(a[i[:, :, None], j[:, None]]) ** 2, axis=(1, 2)))
    return np.concatenate(scores)


def _subsets(random: np.random.Generator, n: int, size: int, count: int) -> Ints:
    """Many random subsets of range(n) at once, by Floyd's method."""
    if size == n:
        return np.arange(n)[None].repeat(count, axis=0)
    if size > count:
        return np.array([random.choice(n, size, replace=False) for _ in range(count)])
    chosen = np.empty((size, count), dtype=np.intp)
    for k, top in enumerate(range(n - size, n)):
        drawn = random.integers(top + 1, size=count)
        chosen[k] = np.where((chosen[:k] == drawn).any(axis=0), top, drawn)
    return chosen.T


def _complete(table: Table) -> Floats:
    frame = as_table(table)
    refuse_gaps(frame, NO_GAPS)
    return np.asfortranarray(frame.to_numpy())  # as in a Submatrix, so that both round alike
