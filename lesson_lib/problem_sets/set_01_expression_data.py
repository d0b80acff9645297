"""The key to problem set 1, on preparing expression data."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from ..data import datasets
from ..data.prepare import impute, standardize
from ..data.tables import Floats
from ..grading.questions import Answer, Example, Function, Mistake, Need, Random, Repair, Written


def gene(ratios: list[float]) -> pd.DataFrame:
    return pd.DataFrame([ratios], index=["ratio"], columns=["t1", "t2", "t3", "t4", "t5"])


def five_ratios(random: Random) -> pd.DataFrame | None:
    """Powers of two, whose logs have a whole mean other than 0."""
    logs = random.choice(np.arange(-3, 6), 5, replace=False)
    return gene((2.0**logs).tolist()) if logs.sum() and logs.sum() % 5 == 0 else None


def standardized(table: Floats) -> Floats:
    return standardize(table).to_numpy()


def scaled(spread: Callable[..., Floats], axis: int = 1, **options: int) -> Callable[..., Floats]:
    """Standardising with another divisor, or along the other axis."""

    def rows(table: Floats) -> Floats:
        centred = table - table.mean(axis, keepdims=True)
        return centred / spread(table, axis, keepdims=True, **options)

    return rows


def of_logs(rows: Callable[[Floats], Floats]) -> Callable[[pd.DataFrame], Floats]:
    return lambda ratios: rows(np.log2(ratios.to_numpy()))[0]


def small_table(random: Random, size: int) -> tuple[Floats]:
    return (random.choice(10 * size, (2, size + 1), replace=False).astype(float),)


def table_with_gaps(random: Random, size: int) -> tuple[Floats]:
    [table] = small_table(random, size)
    table[[0, 1], random.choice(size + 1, 2, replace=False)] = np.nan
    return (table,)


def filled(guess: Callable[[Floats], Any]) -> Callable[[Floats], Floats]:
    return lambda table: np.where(np.isnan(table), guess(table), table)


@functools.cache
def spellman() -> pd.DataFrame:
    return datasets.load("spellman").table


def prepared(
    given: dict[str, int], most_gaps: int = 5, finish: Any = lambda t: standardize(impute(t))
) -> list[float]:
    genes = spellman().iloc[given["first"] : given["first"] + given["count"]]
    kept = genes[genes.isna().sum(axis=1) <= most_gaps]
    z = np.asarray(finish(kept))
    return [len(kept), int(kept.isna().to_numpy().sum()), float(np.nanmax(np.abs(z)))]


M_MINUS_1 = "Your variance divides by m − 1. In this course it divides by m."
NO_ROOT = "You divided by the variance. Its units are not those of the values."

QUESTIONS = [
    Answer(
        "z_scores",
        3,
        by_hand=True,
        practice=gene([0.25, 1, 2, 4, 16]),
        draw=five_ratios,
        right=of_logs(standardized),
        steps="condition",
        mistakes=[
            Mistake(M_MINUS_1, of_logs(scaled(np.std, ddof=1))),
            Mistake(NO_ROOT, of_logs(scaled(np.var))),
            Mistake(
                "These are the ratios, standardised. A stage is missing.",
                lambda r: standardized(r)[0],
            ),
            Mistake(
                "These are centred, but their spread is not yet 1.",
                of_logs(lambda logs: logs - logs.mean()),
            ),
        ],
        hints=[
            "Each ratio is a power of 2, so each log is a whole number.",
            "The centred values must add up to 0.",
            "The squares of the final values must add up to 5.",
        ],
    ),
    Function(
        "standardize_rows",
        3,
        right=standardized,
        case=small_table,
        steps="row",
        mistakes=[
            Mistake(M_MINUS_1, scaled(np.std, ddof=1)),
            Mistake(NO_ROOT, scaled(np.var)),
            Mistake("This standardises the conditions, not the genes.", scaled(np.std, axis=0)),
            Mistake(
                "One mean and one spread serve the whole table. Each gene needs its own.",
                lambda table: (table - table.mean()) / table.std(),
            ),
        ],
        hints=[
            "`table.mean(axis=1)` has one number for each row.",
            "With `keepdims=True` it stays a column, which NumPy can subtract from the table.",
        ],
    ),
    Repair(
        "fill_gaps",
        4,
        right=lambda table: impute(table),
        bug=filled(lambda table: np.nan_to_num(table).mean(axis=1, keepdims=True)),
        case=table_with_gaps,
        steps="row",
        mistakes=[
            Mistake(
                "The gaps get the mean of the condition, not that of the gene.",
                filled(lambda table: np.nanmean(table, axis=0)),
            ),
            Mistake("The gaps get the mean of the whole table.", filled(np.nanmean)),
            Mistake("The gaps are still gaps: a sum with a NaN in it is NaN.", lambda table: table),
        ],
        hints=[
            "Try the one gene `[[10, np.nan, 10]]`. What should its gap become?",
            "How many values does the sum hold, and by how many is it divided?",
        ],
    ),
    Example(
        "ratios",
        4,
        shape=(4,),
        needs=[
            Need("A ratio of brightnesses is above 0.", lambda r: r.min() > 0, [0, 1, 2, 9]),
            Need("The mean ratio is below 2.", lambda r: r.mean() >= 2 - 1e-9, [1, 1, 1, 2]),
            Need(
                "The mean of the logs is above −1, so the logs do not say “halved”.",
                lambda r: np.log2(r).mean() <= -1 + 1e-9,
                [8, 1, 1, 0.125],
            ),
        ],
        hints=[
            "A fall can take at most 1 from a sum of ratios. How much can a rise add?",
            "Let one large rise carry the mean ratio, and the other three carry the logs.",
        ],
    ),
    Answer(
        "prepared",
        3,
        practice={"first": 0, "count": 100},
        draw=lambda random: {
            "first": int(random.integers(1, 660)),
            "count": int(random.integers(80, 140)),
        },
        right=prepared,
        steps=("the number of genes", "the number of gaps", "the largest value"),
        mistakes=[
            Mistake("Genes with exactly five gaps should stay.", lambda given: prepared(given, 4)),
            Mistake(
                M_MINUS_1,
                lambda given: prepared(
                    given, finish=lambda t: scaled(np.std, ddof=1)(impute(t).to_numpy())
                ),
            ),
            Mistake(
                "The largest value comes from a table that was not standardised.",
                lambda given: prepared(given, finish=impute),
            ),
        ],
        hints=[
            "`genes.isna().sum(axis=1)` counts each gene's gaps.",
            "`genes[test]` keeps the rows for which `test`, one True or False a gene, is True.",
            "Count the gaps before you fill them, and fill them before you standardise.",
        ],
    ),
    Written(
        "why_diagonal",
        3,
        rubric={
            "Explains where the diagonal comes from.": 1,
            "Says what standardising does to the genes that hardly change.": 1,
            "Proposes a control, and says what outcome would support the claim.": 1,
        },
        hints=["What would the same recipe make of random numbers?"],
    ),
]
