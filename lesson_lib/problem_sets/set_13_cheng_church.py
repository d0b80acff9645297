"""The key to problem set 13, on the Cheng-Church algorithm."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..algorithms import node_moves
from ..algorithms.cheng_church import cheng_church
from ..algorithms.node_moves import node_addition, node_deletion
from ..algorithms.steps import Step
from ..algorithms.submatrix import COLUMNS, ROWS, TIE, Submatrix
from ..data.planted import toy_bicluster
from ..data.prepare import shuffle
from ..data.tables import Floats, Ints
from ..grading.driving import swapped
from ..grading.questions import Answer, Example, Function, Mistake, Need, Random, Repair, Written
from ..measures.residues import mean_squared_residue, residues, row_variance
from .set_12_residues import SLIPS, Scores, named, row_scores, small_matrix, whole_means, yeast


def two_deletions(
    table: pd.DataFrame, refit: bool = True, rows_only: bool = False, power: int = 2
) -> list[Any]:
    """H, then each victim and the H that it leaves."""
    r, names = residues(table.to_numpy(float)), [table.index.tolist(), table.columns.tolist()]
    trace = [np.mean(abs(r) ** power)]
    for _ in range(2):
        scores = [np.mean(abs(r) ** power, axis=1 - axis) for axis in (ROWS, COLUMNS)]
        axis = int(scores[COLUMNS].max() > scores[ROWS].max() and not rows_only)
        worst = int(scores[axis].argmax())
        r = np.delete(r, worst, axis)
        r = residues(r) if refit else r
        trace += [names[axis].pop(worst), np.mean(abs(r) ** power)]
    return trace


def four_rows(random: Random) -> pd.DataFrame | None:
    """A row goes, then a column, each clearly, and until then every mean is a whole number."""
    a, offsets = whole_means(random), random.integers(-2, 3, 3)
    whole = np.vstack([a, a.sum(axis=0) // 3 + 4 * offsets])
    d, others = row_scores(whole), row_scores(whole.T)
    second, first = np.sort(row_scores(a.T))[1:]
    clear = d[3] >= max(*d[:3], *others) + 1 and first >= max(second, *row_scores(a)) + 1
    if offsets.sum() % 3 or np.ptp(whole) > 16 or not clear:
        return None
    return named(random.permutation(whole - whole.min()))


def node_scores(a: Floats) -> tuple[Floats, Floats]:
    return row_scores(a), row_scores(a.T)


def on_both_axes(scores: Scores) -> Callable[[Floats], tuple[Floats, Floats]]:
    return lambda a: (scores(a), scores(a.T))


def drive_deletion(score: Callable[..., Any]) -> Sequence[Step]:
    class LearnersScores:
        """Stands in for `RunningScores`."""

        def __init__(self, block: Submatrix, delta: float | None = None) -> None:
            self.hold(block)

        def hold(self, block: Submatrix) -> None:
            self.block, self.H, (self.n, self.m) = block, block.H, block.shape

        def worst(self) -> tuple[int, int]:
            scores = [np.array(part, dtype=float) for part in score(self.block.values.copy())]
            if [part.shape for part in scores] != [(self.n,), (self.m,)]:
                raise ValueError(f"{self.n} row scores and {self.m} column scores are needed.")
            nodes = [
                (round(value, 9), axis, position)  # so that rounding errors choose nothing
                for axis in (ROWS, COLUMNS)
                for value, position in zip(
                    scores[axis], self.block.members[axis].tolist(), strict=True
                )
                if self.block.shape[axis] > 2
            ]
            return max(nodes, key=lambda node: node[0])[1:]

        def remove(self, axis: int, position: int) -> None:
            self.hold(self.block.moved(axis, [position], 0))

        def submatrix(self) -> Submatrix:
            return self.block

    with swapped(node_moves, "RunningScores", LearnersScores):
        return node_deletion.steps(toy_bicluster(), delta=0.1)


def outsider_scores(members: Floats, row: Floats) -> tuple[float, float]:
    return np.var(row - members.mean(axis=0)), np.var(-row - members.mean(axis=0))


def inverted_as(wrong: Callable[[Floats, Floats], Floats]) -> Callable[..., tuple[Any, Any]]:
    """The inverted row's residues come from `wrong(row, pattern)`."""
    return lambda members, row: (
        outsider_scores(members, row)[0],
        np.mean(wrong(row, members.mean(axis=0) - members.mean()) ** 2),
    )


def one_outsider(random: Random, size: int) -> tuple[Floats, Floats]:
    a = random.integers(1, 10, (2 + size // 2, size)).astype(float)
    return a[:-1], a[-1]


def drive_addition(score: Callable[..., Any]) -> Sequence[Step]:
    usual = Submatrix.fitting

    def fitting(block: Submatrix, axis: int, sign: int) -> Ints:
        if axis == COLUMNS:
            return usual(block, axis, sign)
        outside = np.flatnonzero(block.marks[ROWS] == 0)
        rows = block.matrix[np.ix_(outside, block.members[COLUMNS])]
        scores = np.array([score(block.values.copy(), row)[int(sign < 0)] for row in rows], float)
        return outside[scores <= block.H * (1 + TIE)]

    with swapped(Submatrix, "fitting", fitting):
        return node_addition.steps(toy_bicluster(), rows=[0, 3], columns=[0, 1, 2])


def module_goes_first(a: Floats) -> bool:
    d, e = node_scores(a)
    return d[:3].max() > max(*d[3:], *e) * (1 + TIE) and mean_squared_residue(a) > 0


def against_control(
    given: dict[str, int],
    search: Callable[..., Any] = node_deletion,
    all_columns: bool = False,
) -> list[float]:
    genes, summary = yeast().iloc[given["first"] : given["first"] + 150], list[float]()
    for table in genes, shuffle(genes):
        found = search(table, 300)
        cells = table.iloc[found.rows] if all_columns else found.table
        summary += [len(found.rows), len(found.columns), row_variance(cells)]
    return summary


QUESTIONS = [
    Answer(
        "deletions",
        4,
        by_hand=True,
        practice=named([[0, 0, 12], [3, 3, 3], [7, 3, 2], [2, 6, 7]]),
        draw=four_rows,
        right=two_deletions,
        steps=("the first H", "the first node", "the second H", "the second node", "the last H"),
        mistakes=[
            Mistake(
                "You kept the old residues. After a deletion, the means have to be found again.",
                lambda table: two_deletions(table, refit=False),
            ),
            Mistake(
                "You looked only at the rows. Columns compete with them, on the same scale.",
                lambda table: two_deletions(table, rows_only=True),
            ),
            Mistake(
                "You averaged the sizes of the residues. The scores use their squares.",
                lambda table: two_deletions(table, power=1),
            ),
        ],
        hints=[
            "Write out the residues. Each row of them, and each column, adds up to 0.",
            "Compare means, not sums: a row and a column may differ in length.",
            "After a deletion, start again from the values that are left.",
        ],
    ),
    Function(
        "node_scores",
        4,
        right=node_scores,
        case=lambda random, size: (small_matrix(random, size),),
        steps=("the rows' scores", "the columns' scores"),
        drive=drive_deletion,
        mistakes=[
            *(Mistake(message, on_both_axes(scores)) for message, scores in SLIPS.items()),
            Mistake(
                "The columns' scores come first here. Which axis does a row's mean run along?",
                lambda a: node_scores(a.T),
            ),
        ],
        hints=[
            "`a.mean(axis=1, keepdims=True)` is a column of row means, which you can "
            "take from `a`.",
            "One matrix of squared residues serves for both. Average it in each direction.",
        ],
    ),
    Repair(
        "outsider_scores",
        3,
        right=outsider_scores,
        bug=inverted_as(lambda row, pattern: -row - row.mean() - pattern),
        case=one_outsider,
        steps=("the score as it stands", "the inverted score"),
        drive=drive_addition,
        mistakes=[
            Mistake(
                "Now the two scores are always equal: you negated the members' pattern too.",
                inverted_as(lambda row, pattern: row - row.mean() - pattern),
            ),
            Mistake(
                "Now the inverted row keeps its level. A shift should cost it nothing.",
                inverted_as(lambda row, pattern: -row - pattern),
            ),
        ],
        hints=[
            "Try members (1, 2, 3) and (2, 3, 4) with the row (3, 2, 1). What should it score?",
            "Any row's residues add up to 0. Do those in `inverted`?",
        ],
    ),
    Example(
        "trap",
        3,
        shape=(range(4, 9), 4),
        needs=[
            Need(
                "The first three rows do not have H = 0.",
                lambda a: mean_squared_residue(a[:3]) <= 1e-12 * row_variance(a[:3]),
                fails_on=np.eye(4).tolist(),
            ),
            Need(
                "The first three rows are flat. Make them move.",
                lambda a: np.ptp(a[:3], axis=1).min() > 0,
                fails_on=[[0, 0, 0, 0]] * 3 + [[0, 1, 0, 1]],
            ),
            Need(
                "Another row, or a column, scores at least as much as the module's rows.",
                module_goes_first,
                fails_on=[[0, 1, 0, 1]] * 3 + [[0, 0, 0, 0]],
            ),
        ],
        hints=[
            "A row scores high when it is unlike the column means. Who decides those?",
            "If a column wins, spread the module's movement evenly over the four columns.",
        ],
    ),
    Answer(
        "real_and_control",
        3,
        practice={"first": 0},
        draw=lambda random: {"first": int(random.integers(1, 2730))},
        right=against_control,
        tolerance=0.51,
        steps=[
            f"the {table} {n}"
            for table in ("real", "control's")
            for n in ("rows", "columns", "row variance")
        ],
        mistakes=[
            Mistake(
                "These come from the whole algorithm. Only single deletion is wanted.",
                lambda given: against_control(given, lambda *both: cheng_church(*both)[0]),
            ),
            Mistake(
                "The row variance is taken over all 17 times. Use the bicluster's own cells.",
                lambda given: against_control(given, all_columns=True),
            ),
        ],
        hints=[
            "Without `alpha`, `ll.node_deletion` deletes one node at a time.",
            "The result has `rows`, `columns` and `table`. `ll.row_variance` takes a table.",
        ],
    ),
    Written(
        "why_random",
        3,
        rubric={
            "Says what the next search would do with the zeros, and why.": 1,
            "Says why random numbers have another effect.": 1,
            "Says what can still go wrong, and how the algorithm guards against it.": 1,
        },
        hints=["What is H for a block of zeros?"],
    ),
]
