"""The key to problem set 4, on neighbour joining."""

import functools
from collections.abc import Callable, Sequence
from itertools import combinations, permutations
from typing import Any

import numpy as np
import pandas as pd

from ..algorithms import neighbor_join as nj
from ..algorithms.steps import Step
from ..data import datasets
from ..data.tables import Floats
from ..grading.driving import swapped
from ..grading.questions import Answer, Example, Function, Mistake, Need, Random, Repair, Written
from ..grading.values import fields, letters, unordered
from .common import lettered

PRACTICE = lettered([9, 4, 12, 8, 11, 19, 15, 12, 8, 12])


def five_leaves(random: Random) -> pd.DataFrame | None:
    """Additive distances with one least Q, which is not at the least D."""
    leaf, (left, right) = random.integers(1, 10, 5), random.choice(4, 2, replace=False) + 1
    place = random.permutation([0, 0, left, left + right, left + right])  # along the inner path
    D = (leaf[:, None] + leaf + np.abs(place[:, None] - place)) * (1 - np.eye(5))
    upper = np.triu_indices(5, 1)
    d, q = D[upper], nj.q_matrix(D)[upper]
    clear = (q == q.min()).sum() == (d == d.min()).sum() == 1 and q.argmin() != d.argmin()
    return lettered(d.tolist()) if clear else None


def first_join(D: pd.DataFrame, rule: str = "q") -> list[Any]:
    _, picked, joined, *_ = nj.neighbor_join.steps(D, rule)
    values, (r, s) = D.to_numpy(dtype=float), (picked.r, picked.s)
    lengths = [joined.length_r, joined.length_s][:: 1 if r < s else -1]
    others = np.delete(nj.distance_to_parent(values[r], values[s], picked.d_rs), [r, s])
    return [D.index[r] + D.index[s], nj.q_matrix(values)[r, s], lengths, others]


def slipped(part: int, slip: Callable[[Any, float], Any]) -> Callable[[pd.DataFrame], list[Any]]:
    """The first join with one part changed, as a function of itself and of D(r, s)."""

    def join(D: pd.DataFrame) -> list[Any]:
        parts = first_join(D)
        parts[part] = slip(parts[part], sum(parts[2]))
        return parts

    return join


def three_distances(random: Random, size: int) -> tuple[float, ...]:
    a, b, c = random.integers(1, 3 * size, 3).astype(float).tolist()
    return c + a, c + b, a + b


def drive_update(update: Callable[..., float]) -> Sequence[Step]:
    with swapped(nj, "distance_to_parent", np.vectorize(update, otypes=[float])):
        return nj.neighbor_join.steps(PRACTICE)


def least(scores: Floats) -> tuple[int, int]:
    return min(combinations(range(len(scores)), 2), key=scores.item)


def pick_pair(D: Floats) -> tuple[int, int]:
    return least(nj.q_matrix(D))


def pick_by_means(D: Floats) -> tuple[int, int]:
    R = D.mean(axis=1)
    return least((len(D) - 2) * D - R[:, None] - R)


def has_least_q(pair: Any, D: Floats) -> bool:
    Q, (i, j) = nj.q_matrix(D), pair
    return i != j and min(i, j) >= 0 and Q[int(i), int(j)] == Q[pick_pair(D)]


def telling_matrix(random: Random, size: int) -> tuple[Floats]:
    """One on which the bug shows and, from six leaves on, differs from taking the least D."""
    while True:
        D = np.triu(random.integers(1, 5 * size, (size, size)), 1).astype(float)
        D += D.T
        wrong = pick_by_means(D)
        if not has_least_q(wrong, D) and (size < 6 or wrong != least(D)):
            return (D,)


def square(six: Floats) -> Floats:
    D = np.zeros((4, 4))
    D[np.triu_indices(4, 1)] = six
    return D + D.T


def no_short_cuts(six: Floats) -> bool:
    D = square(six)
    return all(D[i, j] <= D[i, k] + D[k, j] + 1e-9 for i, j, k in permutations(range(4), 3))


def fits_no_tree(six: Floats) -> bool:
    return not np.allclose(nj.neighbor_join(square(six)).path_lengths(), square(six), atol=0)


@functools.cache
def primates() -> pd.DataFrame:
    return datasets.load("primates14").table


def fit(rows: list[int], rule: str = "q", gap: Any = np.abs, cells: float = 36) -> list[float]:
    D = primates().iloc[rows, rows]
    tree = nj.neighbor_join(D, rule)
    gaps = gap((tree.path_lengths() - D).to_numpy()[np.triu_indices(9, 1)])
    return [sum(branch.length for branch in tree.branches), gaps.sum() / cells]


NO_SURPLUS = "The paths from r and from s also cover those two leaves' own branches."

QUESTIONS = [
    Answer(
        "first_join",
        4,
        by_hand=True,
        practice=PRACTICE,
        draw=five_leaves,
        right=first_join,
        tidy=fields(letters, None, None, None),
        steps=("the pair", "its Q", "the two branches", "the distances to the new node"),
        mistakes=[
            Mistake(
                "That is the closest pair, which the notes would pick. Use Q.",
                lambda D: first_join(D, "nearest"),
            ),
            Mistake("Your Q multiplies D by n − 1.", slipped(1, lambda q, d_rs: q + d_rs)),
            Mistake(
                "You shared the distance equally. Is one of the two farther from everything?",
                slipped(2, lambda _, d_rs: [d_rs / 2] * 2),
            ),
            Mistake(NO_SURPLUS, slipped(3, lambda others, d_rs: others + d_rs / 2)),
        ],
        hints=[
            "Write each row's sum beside it, then work out Q for all ten pairs.",
            "The leaf with the greater row sum gets the longer branch.",
            "These distances are additive, so every length comes out as a whole number.",
        ],
    ),
    Function(
        "distance_to_parent",
        2,
        right=nj.distance_to_parent,
        case=three_distances,
        drive=drive_update,
        mistakes=[
            Mistake(NO_SURPLUS, lambda d_ir, d_is, d_rs: (d_ir + d_is) / 2),
            Mistake(
                "This walks from i to the parent twice.",
                lambda d_ir, d_is, d_rs: d_ir + d_is - d_rs,
            ),
            Mistake(
                "This takes off too much. How often do the two paths cover each leaf's branch?",
                lambda d_ir, d_is, d_rs: (d_ir + d_is) / 2 - d_rs,
            ),
        ],
        hints=["Draw i, r, s and t, name the three branches, and write each distance as a sum."],
    ),
    Repair(
        "pick_pair",
        4,
        right=pick_pair,
        bug=pick_by_means,
        case=telling_matrix,
        sizes=(4, 5, 6),
        tidy=unordered,
        accepts=has_least_q,
        mistakes=[
            Mistake("This picks the closest pair, whatever the row sums are.", least),
            Mistake("This picks the worst pair by Q.", lambda D: least(-nj.q_matrix(D))),
        ],
        hints=[
            "Print the scores for the matrix of question 1, and compare them with your own.",
            "Lengthening one leaf's branch should move every score by the same amount. Does it?",
        ],
    ),
    Example(
        "six_distances",
        4,
        shape=(6,),
        needs=[
            Need("Every distance must be above 0.", lambda six: six.min() > 0, [0, 1, 1, 1, 1, 1]),
            Need("A detour is shorter than a direct route.", no_short_cuts, [1, 1, 1, 3, 1, 1]),
            Need("A tree fits these distances exactly.", fits_no_tree, [4, 3, 5, 5, 7, 4]),
        ],
        hints=[
            "Four leaves can be paired off in three ways. On a tree, compare the three totals.",
            "A tree has no cycle. Try four places on a ring road.",
        ],
    ),
    Answer(
        "tree_fit",
        3,
        practice=[0, 1, 2, 3, 4, 5, 9, 10, 13],
        draw=lambda random: sorted(random.choice(14, 9, replace=False).tolist()),
        right=fit,
        tolerance=0.0011,
        steps=("the total length", "the mean difference"),
        mistakes=[
            Mistake("That tree joins by least D.", lambda rows: fit(rows, "nearest")),
            Mistake(
                "Paths that are too long and too short have cancelled out.",
                lambda rows: fit(rows, gap=np.positive),
            ),
            Mistake(
                "The mean includes the zeros on the diagonal.",
                lambda rows: fit(rows, cells=81 / 2),
            ),
        ],
        hints=[
            "A tree has `branches`, each with a `length`, and `path_lengths()`.",
            "`np.triu_indices(9, 1)` picks each pair once from an array.",
        ],
    ),
    Written(
        "why_not_linkage",
        3,
        rubric={
            "Says what average linkage assumes about the lineages.": 1,
            "Says where it would put the fast species, and why.": 1,
            "Explains how Q avoids that.": 1,
        },
        hints=["Which entries of the matrix grow when one leaf's branch grows?"],
    ),
]
