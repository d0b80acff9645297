"""Deletion, addition and a round of Cheng and Church's search on paper."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ....algorithms.cheng_church import Masked, cheng_church
from ....algorithms.node_moves import Fitting, Worst, node_addition, node_deletion
from ....algorithms.submatrix import COLUMNS, ROWS, Submatrix
from ....data.tables import Floats, Ints
from ....views.bicluster_steps import score_formula
from ....views.captions import Caption
from ....views.residue_board import h_formula
from ..problem import (
    Grid,
    Problem,
    Random,
    Rows,
    Variant,
    decimals,
    lead,
    letters,
    of_kind,
    table_of,
    valued,
)

DELTA = 1.5
MARGIN = 0.15  # between any two scores that are compared
NAMES = letters(5), ["c1", "c2", "c3", "c4"]
TURNS = {"columns": (COLUMNS, 1), "rows": (ROWS, 1), "inverted rows": (ROWS, -1)}
RESIDUES = (
    "A cell's residue is $r_{ij} = a_{ij} - a_{iJ} - a_{Ij} + a_{IJ}$: its value, less its row's "
    "mean and its column's mean, plus the overall mean. $H$ is the mean of $r_{ij}^2$ over the "
    "submatrix. A row's score $d(i)$, or a column's $e(j)$, is that mean over its own cells."
)
DELETING = (
    rf"While $H$ is above $\delta = {DELTA}$, delete the row or column with the largest score, and "
    "work out the means and residues afresh."
)
OUTSIDERS = (
    "To score an outside row, subtract the submatrix's column means from it, subtract the mean of "
    "what is left, and take the mean square. To try it inverted, negate it first; if it joins, it "
    "stays negated."
)
DELETIONS = Grid(
    "Deletions",
    ["Stage", "$H$", "Row scores $d(i)$", "Column scores $e(j)$", "Delete"],
    range(1, 5),
    widths=[2, 2, 10, 11, 2],
)
FOUND = Grid(
    "Result",
    ["", "Rows; mark inverted ones with −", "Columns", "$H$"],
    ["Bicluster"],
    widths=[2, 5, 3, 2],
)


def named(values: Floats) -> pd.DataFrame:
    rows, columns = values.shape
    return pd.DataFrame(values - values.min(), NAMES[ROWS][:rows], NAMES[COLUMNS][:columns])


def centred(random: Random, size: int, most: int) -> Ints:
    """Whole numbers that add up to 0 and are not all 0, so that means stay whole."""
    while (values := random.integers(-most, most + 1, size)).sum() or not values.any():
        pass
    return values


def scores_text(axis: int, positions: Any, scores: Any) -> str:
    return valued((NAMES[axis][i] for i in positions), scores)


def found_cells(block: Submatrix) -> Rows:
    rows, columns = block.members
    signed = ("−" * (block.marks[ROWS][i].item() < 0) + NAMES[ROWS][i] for i in rows)
    return [[", ".join(signed), ", ".join(NAMES[COLUMNS][j] for j in columns), decimals(block.H)]]


def deletions(steps: Sequence[Any]) -> tuple[list[Submatrix], Rows] | None:
    """The submatrix at each stage and its line of the key, unless there is a close call."""
    blocks, rows = [steps[0].block], []
    for move in of_kind(steps, Worst):
        block = blocks[-1]
        if lead(-np.concatenate([block.scores(ROWS), block.scores(COLUMNS)])) < MARGIN:
            return None
        scores = [scores_text(axis, block.members[axis], block.scores(axis)) for axis in (0, 1)]
        rows.append([decimals(block.H), *scores, NAMES[move.axis][move.positions[0]]])
        blocks.append(block.moved(move.axis, move.positions, move.mark))
    if any(abs(block.H - DELTA) < MARGIN for block in blocks):
        return None
    return blocks, [*rows, [decimals(blocks[-1].H), "", "", "stop"]]


def additions(block: Submatrix, steps: Sequence[Any]) -> tuple[Submatrix, Rows] | None:
    """Steps record only the turns in which something joins, and the key shows every turn."""
    moves, rows, before = of_kind(steps, Fitting), [], None
    while block is not before:
        before = block
        for axis, sign in TURNS.values():
            outside = np.flatnonzero(block.marks[axis] == 0)
            scores = np.mean(block.trial_residues(axis, sign)[outside] ** 2, axis=1)
            if (np.abs(scores - block.H) < MARGIN).any():
                return None
            rows.append(
                [decimals(block.H), scores_text(axis, outside, scores) or "none left", "none"]
            )
            if (scores < block.H).any():
                move = moves.pop(0)
                rows[-1][2] = ", ".join(NAMES[move.axis][i] for i in move.positions)
                block = block.moved(move.axis, move.positions, move.mark)
    return block, rows


def worked(steps: Sequence[Any]) -> list[Caption]:
    """The stepper's formulas for each node that moves, and for H after it."""
    block = steps[0].block
    working = [Caption("At the start:", h_formula(block))]
    for move in of_kind(steps, Worst, Fitting):
        residues = block.trial_residues(move.axis, move.mark or 1).round(9)
        fate = ["has the largest score, so it goes", "fits, so it joins", "fits if inverted"]
        for i in move.positions:
            formula = score_formula(move.axis, residues[i], move.mark < 0)
            working.append(Caption(f"{NAMES[move.axis][i]} {fate[move.mark]}.", formula))
        block = block.moved(move.axis, move.positions, move.mark)
        working.append(Caption("With the new means:", h_formula(block)))
    return working


def residue_cells(block: Submatrix) -> Rows:
    """The residues in their places in the whole table, edged with the means."""
    cells = np.full(np.add(block.matrix.shape, 1), "", dtype=object)
    edged = np.block(
        [
            [block.residues, block.values.mean(axis=1, keepdims=True)],
            [block.values.mean(axis=0), block.values.mean()],
        ]
    )
    cells[np.ix_(*([*members, -1] for members in block.members))] = np.vectorize(decimals)(edged)
    return cells.tolist()


def residue_grids(rows: int, columns: int) -> list[Grid]:
    heads, names = ["", *NAMES[COLUMNS][:columns], "Mean"], [*NAMES[ROWS][:rows], "Mean"]
    return [Grid(f"Stage {i}: means and residues", heads, names, half=True) for i in range(1, 5)]


def draw_deletion(random: Random) -> Variant | None:
    """A nearly perfect 3 by 3, a bad row and a bad column. Every mean is whole."""
    levels, effects = ([*centred(random, 3, 4), 4 * random.integers(-1, 2)] for _ in range(2))
    values = np.add.outer(levels, effects)
    values[:3, :3] += np.outer(centred(random, 3, 1), centred(random, 3, 1))
    values[:3, 3] += 4 * centred(random, 3, 1)
    values[3] += 4 * centred(random, 4, 2)
    values = values[random.permutation(4)][:, random.permutation(4)]
    table = named(values.T if random.random() < 0.5 else values)
    steps = node_deletion.steps(table, DELTA)
    if sorted(move.axis for move in of_kind(steps, Worst)) != [ROWS, COLUMNS]:
        return None
    if not (traced := deletions(steps)):
        return None
    blocks, rows = traced
    if not all(np.allclose(block.residues, block.residues.round()) for block in blocks):
        return None
    answers = [*map(residue_cells, blocks), [], rows]
    return Variant([table_of("The table", table)], answers, worked(steps))


DELETION = Problem(
    "deletion",
    "Single deletion",
    ["node_deletion"],
    [RESIDUES, f"Start from the whole table. {DELETING} Keep two decimal places in the scores."],
    [*residue_grids(4, 4), DELETIONS],
    draw_deletion,
)


def draw_addition(random: Random) -> Variant | None:
    """One row joins, one joins inverted and one stays out, all in the first pass."""
    pattern = np.array([*centred(random, 3, 4), random.integers(-4, 5)])
    wobble = np.array([*centred(random, 3, 2), random.integers(-2, 3)])
    near, mirror = random.integers(-1, 2, (2, 4))
    outside = random.permutation([pattern + near, mirror - pattern, random.integers(-4, 5, 4)])
    table = named(
        np.vstack([pattern + wobble, pattern - wobble, outside]) + random.integers(0, 7, (5, 1))
    )
    steps = node_addition.steps(table, [0, 1], [0, 1, 2])
    if not (traced := additions(steps[0].block, steps)):
        return None
    block, rows = traced
    if len(rows) != 6 or sorted(block.marks[ROWS]) != [-1, 0, 1, 1, 1]:
        return None
    return Variant([table_of("The table", table)], [rows, found_cells(block)], worked(steps))


def additions_grid(passes: int) -> Grid:
    turns = [f"Pass {i + 1}: {turn}" for i in range(passes) for turn in TURNS]
    columns = ["", "$H$ before", "Scores of the outsiders", "Who joins"]
    return Grid("Additions", columns, turns, widths=[4, 2, 6, 2])


ADDITION = Problem(
    "addition",
    "Addition, with inverted rows",
    ["node_addition"],
    [
        RESIDUES,
        "Start from rows A and B and columns c1 to c3. In each pass, try the outside columns, then "
        "the outside rows, then those rows inverted. Each time add all that score at most $H$, and "
        "find $H$ again. Stop after a pass that adds nothing.",
        f"{OUTSIDERS} Score a column likewise, with the row means. Keep two decimal places.",
    ],
    [additions_grid(3), FOUND],
    draw_addition,
)


def draw_round(random: Random) -> Variant | None:
    """Deletion throws out a stray row and a mirror image, and addition takes one back."""
    pattern, wobble = centred(random, 3, 6), centred(random, 3, 1)
    rows = [pattern + wobble, pattern - wobble, -pattern, pattern + 3 * centred(random, 3, 2)]
    table = named(random.permutation(rows) + random.integers(0, 10, (4, 1)))
    if not 16 < table.to_numpy().max() <= 20:  # the homework's values stop at 16
        return None
    steps = cheng_church.steps(table, DELTA, count=1)
    if [move.axis for move in of_kind(steps, Worst)] != [ROWS, ROWS]:
        return None
    if not (shrunk := deletions(steps)) or not (grown := additions(shrunk[0][-1], steps)):
        return None
    if sorted(grown[0].marks[ROWS]) != [-1, 0, 1, 1]:
        return None
    [masked] = of_kind(steps, Masked)
    result = [[*found_cells(grown[0])[0], masked.noise.size]]
    return Variant([table_of("The table", table)], [shrunk[1], grown[1], result], worked(steps))


ROUND = Problem(
    "round",
    "One round of Cheng and Church",
    ["cheng_church"],
    [
        RESIDUES,
        f"Start from the whole table. {DELETING} Then make passes over the outside columns, rows "
        "and inverted rows, adding all that score at most $H$, until a pass adds nothing. Last, "
        "the bicluster's cells are masked with random numbers for the next round.",
        f"{OUTSIDERS} Keep two decimal places.",
    ],
    [
        DELETIONS,
        additions_grid(2),
        FOUND._replace(columns=[*FOUND.columns, "Cells masked"], widths=[2, 6, 3, 1, 3]),
    ],
    draw_round,
)
