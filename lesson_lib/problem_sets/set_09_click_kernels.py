"""The key to problem set 9, on CLICK's kernels and clusters."""

import functools
from collections.abc import Callable, Sequence
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from ..algorithms import basic_click, min_cut
from ..algorithms.click import click
from ..algorithms.contraction import Cut
from ..algorithms.mate_model import MateModel
from ..algorithms.steps import Step
from ..data.tables import Floats, Mask
from ..grading.driving import swapped
from ..grading.questions import Answer, Example, Function, Mistake, Need, Random, Repair, Written
from ..grading.values import partition, unordered
from ..measures.agreement import jaccard
from .set_08_click_weights import with_phases

MODEL = MateModel(0.25, 0.35, 0.2, -0.05, 0.25)


def graph(**edges: float) -> pd.DataFrame:
    names = sorted(set("".join(edges)))
    rows = [[edges.get(i + j, edges.get(j + i, 0)) for j in names] for i in names]
    return pd.DataFrame(rows, index=names, columns=names)


def symmetric(values: np.ndarray) -> Floats:
    return np.triu(values, 1) + np.triu(values, 1).T


def phase_cuts(W: pd.DataFrame) -> list[float]:
    return [s.cut.weight for s in min_cut.min_cut.steps(W) if isinstance(s, min_cut.Compared)]


def phases(
    graph: pd.DataFrame,
    tie: Callable[[Floats], Floats] = lambda rows: rows.sum(axis=0),
    combine: Callable[[Floats, Floats], Floats] = np.add,
) -> tuple[list[float], bool]:
    """Each phase's cut if ties and merged edges are worked out so, and whether no choice tied."""
    W, cuts, clear = graph.to_numpy(float, copy=True), [], True
    while len(W) > 1:
        order = [0]
        while len(order) < len(W):
            ties = np.where(np.isin(range(len(W)), order), -np.inf, tie(W[order]))
            clear &= (ties == ties.max()).sum() == 1
            order.append(int(ties.argmax()))
        cuts.append(W[order[-1]].sum())
        kept, gone = sorted(order[-2:])
        W[kept] = W[:, kept] = combine(W[kept], W[gone])
        W[kept, kept] = 0
        W = np.delete(np.delete(W, gone, 0), gone, 1)
    return cuts, clear


def five_vertices(random: Random) -> pd.DataFrame | None:
    """Seven edges, no tie, and a minimum cut that does more than shave off one vertex."""
    W = np.zeros((5, 5), dtype=int)
    W[np.triu_indices(5, 1)] = random.permutation([0, 0, 0, *random.choice(9, 7, False) + 1])
    W += W.T
    if cut_weights(W).min() in (0, W.sum(axis=1).min()):
        return None
    named = pd.DataFrame(W, list("ABCDE"), list("ABCDE"))
    return named if phases(named)[1] else None


@functools.cache
def sides(n: int) -> Mask:
    """Every cut of n vertices, once."""
    return np.array([(False, *rest) for rest in product((False, True), repeat=n - 1)][1:])


def cut_weights(W: np.ndarray) -> Floats:
    return ((sides(len(W)) @ W) * ~sides(len(W))).sum(axis=1)


def lightest_side(W: Floats) -> Mask:
    return min_cut.lightest_cut(W).side


def two_groups(random: Random, size: int) -> tuple[Floats]:
    """Heavy edges within two groups and light ones between, with no tie for any extreme."""
    while True:
        group = random.permutation(size) < random.integers(1, size // 2 + 1) + (size > 3)
        heavy = (group[:, None] == group) * random.integers(2, 8, (size, size))
        W = symmetric(heavy + random.integers(3, size=(size, size))).astype(float)
        cuts = cut_weights(W)
        if all((v == v.min()).sum() == 1 for v in (cuts, -cuts, W.sum(axis=1))):
            return (W,)


def drive_cut(find: Callable[..., Any]) -> Sequence[Step]:
    def their_cut(W: Floats) -> Cut:
        side = np.array(find(W.copy()))
        side = side == side[0]
        if side.shape != (len(W),) or side.all():
            raise ValueError("a cut needs one value for each vertex, and a vertex on each side.")
        return Cut(W[side][:, ~side].sum(), side)

    six = graph(AB=4, AC=3, BC=2, CD=1, DE=4, EF=2, AF=1, BD=-3, CE=-2, DF=-3)
    with swapped(basic_click, "lightest_cut", their_cut):
        return basic_click.basic_click.steps(six)


def clean(W: Floats, keep_zero: bool = False, fewest: int = 0) -> list[int]:
    left = list(range(len(W)))
    while len(left) > fewest:
        degree = W[np.ix_(left, left)].sum(axis=1)
        if degree.min() > 0 or (keep_zero and degree.min() == 0):
            break
        del left[degree.argmin()]
    return left


def clean_once(W: Floats) -> list[int]:
    return np.flatnonzero(W.sum(axis=1) > 0).tolist()


def clean_in_bulk(W: Floats) -> list[int]:
    left = np.arange(len(W))
    while len(kept := clean_once(W[np.ix_(left, left)])) < len(left):
        left = left[kept]
    return left.tolist()


def signed_graph(random: Random, size: int) -> tuple[Floats]:
    """Each size shows up one wrong way to clean. No order of tied vertices changes the result."""
    slips: dict[int, Callable[[Floats], list[int]]] = {
        2: lambda W: clean(W, fewest=1),
        4: lambda W: clean(W, keep_zero=True, fewest=1),
        5: clean_in_bulk,
    }
    while True:
        W = symmetric(random.integers(-6, 7, (size, size))).astype(float)
        wrong = slips.get(size, clean_once)(W)
        if wrong != clean(W) and (size != 4 or len(wrong) > 1) and cleans_untied(W):
            return (W,)


def cleans_untied(W: Floats) -> bool:
    """The last two vertices always tie, but then both go or both stay."""
    while len(W) > 2 and (degree := W.sum(axis=1)).min() <= 0:
        if (stays := degree > degree.min()).sum() < len(W) - 1:
            return False
        W = W[stays][:, stays]
    return True


@functools.lru_cache(maxsize=64)
def clustered(first: int, settling: bool, adoption: bool) -> pd.Series:
    genes, _ = with_phases({"first": first})
    return click(genes, MODEL, settling=settling, adoption=adoption).labels


def growth(
    given: dict[str, int], runs: Sequence[tuple[bool, bool]] = ((False, False), (True, False))
) -> list[float]:
    """The singletons in these runs and in the full one, then the full one's Jaccard score."""
    found = [clustered(given["first"], *run) for run in (*runs, (True, True))]
    score = jaccard(with_phases(given)[1], found[-1])
    return [*(int((labels == -1).sum()) for labels in found), score]


QUESTIONS = [
    Answer(
        "phase_cuts",
        3,
        by_hand=True,
        practice=graph(AB=8, AC=7, AE=4, BC=1, BD=3, CE=2, DE=9),
        draw=five_vertices,
        right=phase_cuts,
        steps="phase",
        mistakes=[
            Mistake(
                "On merging two vertices you kept the heavier edge to each neighbour. A cut "
                "would cross both.",
                lambda W: phases(W, combine=np.maximum)[0],
            ),
            Mistake(
                "You followed the heaviest edge from the latest vertex. A tie is to the whole set.",
                lambda W: phases(W, tie=lambda rows: rows[-1])[0],
            ),
            Mistake(
                "You gave the lightest cut so far. Give each phase's own, even if it is heavier.",
                lambda W: np.minimum.accumulate(phase_cuts(W)),
            ),
        ],
        hints=[
            "Draw the graph. Keep a list of the ties, and update it whenever a vertex is added.",
            "A phase's cut weighs as much as all the edges of the last vertex to be added.",
            "Merge the last two, and draw the graph again. The edge between them disappears.",
        ],
    ),
    Function(
        "lightest_side",
        4,
        right=lightest_side,
        case=two_groups,
        sizes=(3, 4, 5, 6),
        tidy=partition,
        steps="vertex number",
        drive=drive_cut,
        mistakes=[
            Mistake(
                "You only try cutting off one vertex. A cut may have several on each side.",
                lambda W: np.arange(len(W)) == W.sum(axis=1).argmin(),
            ),
            Mistake(
                "All the vertices are on one side. That crosses no edge, but it is not a cut.",
                lambda W: np.zeros(len(W), bool),
            ),
            Mistake(
                "This is the heaviest cut. Are you adding up the edges that cross, and keeping "
                "the least?",
                lambda W: sides(len(W))[cut_weights(W).argmax()],
            ),
        ],
        hints=[
            "`product([False, True], repeat=n)` lists every way to give n vertices a side. Two of "
            "those ways are not cuts.",
            "Write a small function for one cut's weight: add `W[i, j]` if i is on the True side "
            "and j is not.",
        ],
    ),
    Repair(
        "clean",
        3,
        right=lambda W: clean(W),
        bug=clean_once,
        case=signed_graph,
        sizes=(2, 3, 4, 5, 6),
        tidy=unordered,
        mistakes=[
            Mistake(
                "You set several vertices aside at once. Losing one may raise another's degree.",
                clean_in_bulk,
            ),
            Mistake(
                "A vertex of degree 0 now stays, though 0 is not positive.",
                lambda W: clean(W, keep_zero=True),
            ),
            Mistake(
                "The last vertex always stays. What is the degree of a vertex on its own?",
                lambda W: clean(W, fewest=1),
            ),
        ],
        hints=[
            "Try three genes: two are mates, and the third is strongly opposed to both.",
            "When a vertex is set aside, what happens to its edges?",
        ],
    ),
    Example(
        "false_kernel",
        4,
        shape=(range(4, 8), range(4, 8)),
        needs=[
            Need(
                "The matrix must be square and symmetric, with 0 on its diagonal.",
                lambda W: np.array_equal(W, W.T) and not W.diagonal().any(),
                fails_on=np.ones((4, 4)),
            ),
            Need(
                "Some vertex has a degree of 0 or less, so cleaning would catch it.",
                lambda W: W.sum(axis=1).min() > 0,
                fails_on=graph(AB=3, AC=3, AD=1, BC=-5, BD=-0.1, CD=-0.1),
            ),
            Need(
                "Every cut is positive, so this is a true kernel.",
                lambda W: cut_weights(W).min() <= 1e-12 * np.abs(W).max(),
                fails_on=graph(AB=1, BC=1, CD=1),
            ),
            Need(
                "It is no kernel, but Basic-CLICK is not fooled: it splits the graph.",
                lambda W: (basic_click.basic_click(W).labels == 0).all(),
                fails_on=graph(AB=5, CD=5, BC=-1),
            ),
        ],
        hints=[
            "The cut that is not positive needs two vertices or more on each side. Start with "
            "two tight pairs.",
            "Join the pairs by a positive edge and by a negative one that outweighs it.",
            "Now offer the shortcut a decoy: a cut that looks lighter, and really is positive.",
        ],
    ),
    Answer(
        "growth",
        3,
        practice={"first": 0},
        draw=lambda random: {"first": int(random.integers(1, 637))},
        right=growth,
        steps=("the first run", "the second run", "the third run", "the Jaccard score"),
        mistakes=[
            Mistake(
                "In the first run adoption is still on. Switch off both stages.",
                lambda given: growth(given, [(False, True), (True, False)]),
            ),
            Mistake(
                "You counted the genes that are in clusters. Count the others.",
                lambda given: [*(120 - n for n in growth(given)[:3]), growth(given)[3]],
            ),
        ],
        hints=[
            "`ll.click(genes, model, adoption=False)` switches one stage off. `settling` is alike.",
            "A singleton has the label −1. `ll.jaccard` takes the phases and the labels.",
        ],
    ),
    Written(
        "why_not_certain",
        3,
        rubric={
            "Names an assumption behind adding the weights, and says why it fails here.": 1,
            "Gives a second, different reason for doubt, from how the kernel was found.": 1,
            "Proposes a check, and says what result would count against the kernel.": 1,
        },
        hints=["Thirty genes make 435 pairs. How many separate measurements lie behind them?"],
    ),
]
