"""The key to problem set 12, on residues."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from ..data import datasets
from ..data.tables import Floats, Ints
from ..grading.questions import Answer, Example, Function, Mistake, Need, Random, Repair, Written
from ..measures.residues import mean_squared_residue, residues, row_variance

Scores = Callable[[Floats], Floats]


def row_scores(a: Any) -> Floats:
    return np.mean(residues(a) ** 2, axis=1)


# Wrong ways to score the rows of a matrix.
SLIPS: dict[str, Scores] = {
    "The residues are not squared before they are averaged, so they cancel to 0.": lambda a: (
        residues(a).mean(axis=1)
    ),
    "You averaged the sizes of the residues. The score uses their squares.": lambda a: abs(
        residues(a)
    ).mean(axis=1),
    "The overall mean is missing. The row's mean and the column's each take it away.": lambda a: (
        row_scores(a) + a.mean() ** 2
    ),
    "The overall mean has the wrong sign. Try a matrix whose cells are all equal.": lambda a: (
        row_scores(a) + 4 * a.mean() ** 2
    ),
    "The squares are added up, but a score is a mean.": lambda a: row_scores(a) * a.shape[1],
    "You divided by N − 1, as for a sample variance. A score is a plain mean.": lambda a: residues(
        a
    ).var(axis=1, ddof=1),
}


def named(rows: Any) -> pd.DataFrame:
    return pd.DataFrame(rows, list("ABCD")[: len(rows)], ["c1", "c2", "c3"])


def whole_means(random: Random) -> Ints:
    """Three rows by three columns, in which every mean is a whole number."""
    r = np.zeros((3, 3), dtype=int)
    r[:2, :2] = random.integers(-4, 5, (2, 2))
    r[2] = -r.sum(axis=0)
    r[:, 2] = -r.sum(axis=1)
    levels, effects = ([x, y, -x - y] for x, y in random.integers(-2, 3, (2, 2)))
    a = r + np.add.outer(levels, effects)
    return a - a.min()


def three_rows(random: Random) -> pd.DataFrame | None:
    a = whole_means(random)
    return named(a) if a.max() <= 12 and len(set(row_scores(a).round(6))) == 3 else None


def with_h(scores: Scores) -> Callable[[pd.DataFrame], list[float]]:
    return lambda table: [*(d := scores(table.to_numpy(float))), d.mean()]


def noise_and_shapes(random: Random) -> dict[str, Any]:
    small, large = random.integers(2, 6, 2).tolist(), random.integers([20, 8], [60, 20]).tolist()
    return {"sd": int(random.integers(3, 10)), "small": small, "large": large}


def by_shape(formula: Callable[[float, int, int], float]) -> Callable[[Any], list[float]]:
    return lambda given: [formula(float(given["sd"]), *given[s]) for s in ("small", "large")]


def row_score(a: Floats, i: int) -> float:
    return row_scores(a)[i]


def of_one_row(scores: Scores) -> Callable[[Floats, int], float]:
    return lambda a, i: scores(a)[i]


def small_matrix(random: Random, size: int) -> Floats:
    """Seldom square, so that rows cannot pass for columns."""
    columns = max(2, size + int(random.choice([-1, 1])))
    return random.integers(10, size=(size, columns)).astype(float)


def submatrix_score(a: Floats, rows: list[int], columns: list[int]) -> float:
    return mean_squared_residue(a[np.ix_(rows, columns)])


def means_beyond(whole_rows: bool, whole_columns: bool) -> Callable[..., float]:
    """H, with some means taken over the whole table."""

    def score(a: Floats, rows: list[int], columns: list[int]) -> float:
        cells = a[np.ix_(rows, columns)]
        row_means = (a[rows] if whole_rows else cells).mean(axis=1, keepdims=True)
        column_means = (a[:, columns] if whole_columns else cells).mean(axis=0)
        return np.mean((cells - row_means - column_means + cells.mean()) ** 2)

    return score


def one_submatrix(random: Random, size: int) -> tuple[Floats, list[int], list[int]]:
    a = small_matrix(random, size)
    rows, columns = (sorted(random.permutation(n)[: max(2, n - 2)].tolist()) for n in a.shape)
    return a, rows, columns


@functools.cache
def yeast() -> pd.DataFrame:
    return datasets.load("tavazoie").table.dropna()


def best_ten(
    given: dict[str, int],
    rank: Scores = row_scores,
    refit: bool = True,
    variance: Callable[[Floats], float] = row_variance,
) -> list[float]:
    a = yeast().to_numpy()[given["first"] : given["first"] + 40]
    best = np.argsort(rank(a), kind="stable")[:10]
    H = mean_squared_residue(a[best]) if refit else row_scores(a)[best].mean()
    return [mean_squared_residue(a), variance(a), H, variance(a[best])]


def forty_genes(random: Random) -> dict[str, int] | None:
    first = int(random.integers(1, len(yeast()) - 40))
    tenth, eleventh = np.sort(row_scores(yeast().to_numpy()[first : first + 40]))[9:11]
    return {"first": first} if eleventh - tenth > 1 else None


QUESTIONS = [
    Answer(
        "scores",
        3,
        by_hand=True,
        practice=named([[2, 6, 4], [3, 8, 7], [10, 4, 1]]),
        draw=three_rows,
        right=with_h(row_scores),
        steps=("d(A)", "d(B)", "d(C)", "H"),
        mistakes=[Mistake(message, with_h(scores)) for message, scores in SLIPS.items()],
        hints=[
            "Write the row means beside the matrix, and the column means under it.",
            "Check your nine residues: each row of them, and each column, adds up to 0.",
            "H is the mean of the three row scores.",
        ],
    ),
    Answer(
        "chance",
        2,
        by_hand=True,
        practice={"sd": 6, "small": [2, 3], "large": [40, 10]},
        draw=noise_and_shapes,
        right=by_shape(lambda sd, n, m: sd**2 * (1 - 1 / n) * (1 - 1 / m)),
        steps=("the small submatrix", "the large submatrix"),
        mistakes=[
            Mistake(
                "That is the variance of the noise. The fitted means soak up some of it.",
                by_shape(lambda sd, n, m: sd**2),
            ),
            Mistake(
                "You used the standard deviation. H is in the square of the data's units.",
                by_shape(lambda sd, n, m: sd * (1 - 1 / n) * (1 - 1 / m)),
            ),
            Mistake(
                "You allowed for the row means, but the column means are fitted too.",
                by_shape(lambda sd, n, m: sd**2 * (1 - 1 / m)),
            ),
        ],
        hints=[
            "Taking its own mean off a list of m noisy values removes one part in m of "
            "their variance."
        ],
    ),
    Function(
        "row_score",
        3,
        right=row_score,
        case=lambda random, size: (small_matrix(random, size), int(random.integers(size))),
        mistakes=[
            *(Mistake(message, of_one_row(scores)) for message, scores in SLIPS.items()),
            Mistake(
                "The column means are missing, so this is how much the row moves.",
                lambda a, i: a[i].var(),
            ),
            Mistake(
                "This is H, the mean over every row. Only row i is wanted.",
                lambda a, i: row_scores(a).mean(),
            ),
        ],
        hints=[
            "`a.mean(axis=0)` holds one mean for each column.",
            "Build the row's residues as one array. They should add up to 0.",
        ],
    ),
    Repair(
        "submatrix_score",
        3,
        right=submatrix_score,
        bug=means_beyond(True, True),
        case=one_submatrix,
        sizes=(2, 3, 4, 6),
        mistakes=[
            Mistake(
                "The row means are mended. The column means have the same fault.",
                means_beyond(False, True),
            ),
            Mistake(
                "The column means are mended. The row means have the same fault.",
                means_beyond(True, False),
            ),
        ],
        hints=[
            "Choose two rows that are parallel in the chosen columns, but not in another.",
            "Should a cell outside the submatrix be able to change its score?",
        ],
    ),
    Example(
        "fragile",
        3,
        shape=(range(3, 7), range(2, 5)),
        needs=[
            Need(
                "The whole matrix has H above 1, so it is not a δ-bicluster.",
                lambda a: mean_squared_residue(a) <= 1 + 1e-9,
                fails_on=[[0, 0], [0, 9], [0, 1]],
            ),
            Need(
                "The whole matrix passes, but so does the matrix without its last row.",
                lambda a: mean_squared_residue(a[:-1]) > 1 + 1e-9,
                fails_on=[[0, 0], [0, 1], [0, 2]],
            ),
        ],
        hints=[
            "H is an average. What sort of row pulls it down?",
            "Find two rows whose H is only a little above 1, then add a row that fits both.",
        ],
    ),
    Answer(
        "best_ten",
        3,
        practice={"first": 0},
        draw=forty_genes,
        right=best_ten,
        tolerance=0.51,
        steps=("H of the 40", "the row variance of the 40", "H of the 10", "their row variance"),
        mistakes=[
            Mistake(
                "You averaged the ten old scores. The ten rows have column means of their own.",
                lambda given: best_ten(given, refit=False),
            ),
            Mistake(
                "You kept the ten rows that fit worst.",
                lambda given: best_ten(given, rank=lambda a: -row_scores(a)),
            ),
            Mistake(
                "The row variances divide by N − 1, as pandas does by default. Use a plain mean.",
                lambda given: best_ten(given, variance=lambda a: a.var(axis=1, ddof=1).mean()),
            ),
        ],
        hints=[
            "`ll.mean_squared_residue` and `ll.row_variance` each take a table.",
            "Score each row as in question 3. `np.argsort` lists positions, the lowest "
            "score first.",
        ],
    ),
    Written(
        "which_one",
        3,
        rubric={
            "Judges P, from the numbers that matter for it.": 1,
            "Judges Q, from the numbers that matter for it.": 1,
            "Judges R, and names a check that allows for its having been searched for.": 1,
        },
        hints=["There are two cheap ways to get a low H. Which bicluster took which?"],
    ),
]
