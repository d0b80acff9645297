"""Shrinking and growing one submatrix (notes 4.4.1). A node is a row or a column."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..data.tables import Ints, Table, refuse_gaps
from ..errors import InputError
from ..measures.residues import NO_GAPS
from .bicluster import Bicluster, as_searchable, check_limits, marks_of
from .running_scores import RunningScores
from .steps import Algorithm, Run, Step
from .submatrix import COLUMNS, ROWS, Submatrix, gap_free
from .ties import TIE

MANY = 100  # fewer rows or columns than this are too precious to delete in bulk
MOST_NAIVE_CELLS = 4_000


class Start(Step):
    frame: pd.DataFrame
    block: Submatrix
    delta: float | None


class Scored(Step):
    H: float


class Move(Step):
    """These rows or columns get this mark: 0 to go, 1 to join, -1 to join inverted."""

    axis: int
    positions: Ints | list[int]
    mark: int = 0


class Worst(Move):
    """The one node with the largest score."""


class Best(Move):
    """The one move that lowers H most."""


class Fitting(Move):
    """All the outsiders that score at most H."""


class Bulk(Move):
    """All the members that score above alpha H."""

    alpha: float = 1


class Finished(Step):
    found: list[Bicluster]


def delete_singly(block: Submatrix, delta: float) -> Run[Submatrix]:
    """Figure 4.10, with the residues squared. It gives up at two rows by two columns."""
    scores = RunningScores(block, delta)
    #: While H > δ:
    while delta < scores.H and max(scores.n, scores.m) > 2:
        #: Pick the row or column with the largest score
        axis, position = scores.worst()
        yield Worst(axis, [position])
        #: Delete it, and score what is left
        scores.remove(axis, position)
        yield Scored(scores.H)
    return scores.submatrix()


def delete_in_bulk(block: Submatrix, delta: float, alpha: float) -> Run[Submatrix]:
    """Large steps while the submatrix is large."""
    #: Until H ≤ δ, or nothing goes:
    before = None
    while block is not before:
        before = block
        #: For rows, then columns, if 100 or more are left:
        for axis in ROWS, COLUMNS:
            if block.shape[axis] < MANY or delta >= block.H:
                continue
            #: Pick all those that score above αH
            doomed = block.above(axis, alpha * block.H)
            if 0 < len(doomed) <= block.shape[axis] - 2:
                yield Bulk(axis, doomed, alpha=alpha)
                #: Delete them, and score what is left
                block = block.moved(axis, doomed, 0)
                yield Scored(block.H)
    return block


def add_nodes(block: Submatrix) -> Run[Submatrix]:
    """Figure 4.11, with the residues squared, and with inverted rows."""
    #: Until nothing joins:
    before = None
    while block is not before:
        before = block
        #: For columns, then rows, then inverted rows:
        for axis, sign in (COLUMNS, 1), (ROWS, 1), (ROWS, -1):
            #: Pick every outsider that scores at most H
            fitting = block.fitting(axis, sign)
            if len(fitting):
                yield Fitting(axis, fitting, sign)
                #: Add them all, and score again
                block = block.moved(axis, fitting, sign)
                yield Scored(block.H)
    return block


@Algorithm
def node_deletion(table: Table, delta: float, alpha: float | None = None) -> Run[Bicluster | None]:
    """Shrink the table until H is at most delta. Without `alpha`, one node goes at a time."""
    frame = as_searchable(table)
    check_limits(delta, 1 if alpha is None else alpha)
    #: Start from every row and column
    block = _without_gaps(frame)
    yield Start(frame, block, delta)
    #: If α is given, delete in bulk
    if alpha is not None:
        block = yield from delete_in_bulk(block, delta, alpha)
    #: Delete singly until H ≤ δ
    block = yield from delete_singly(block, delta)
    #: Return what is left
    found = [Bicluster.of(block, frame)] if delta >= block.H else []
    yield Finished(found)
    return found[0] if found else None


@Algorithm
def node_addition(table: Table, rows: Sequence[int], columns: Sequence[int]) -> Run[Bicluster]:
    """Grow the submatrix at these positions without raising its H."""
    frame = as_searchable(table)
    marks = marks_of("rows", rows, len(frame)), marks_of("columns", columns, frame.shape[1])
    #: Start from the given rows and columns
    block = Submatrix(frame.to_numpy(), marks)
    refuse_gaps(frame.iloc[block.members], NO_GAPS)
    yield Start(frame, block, None)
    #: Add whatever fits
    block = yield from add_nodes(block)
    #: Return the result
    found = Bicluster.of(block, frame)
    yield Finished([found])
    return found


@Algorithm
def naive_search(table: Table, delta: float) -> Run[Bicluster | None]:
    """Try every single deletion and addition, scoring each from scratch."""
    frame = as_searchable(table, MOST_NAIVE_CELLS)
    refuse_gaps(frame, NO_GAPS)
    check_limits(delta)
    #: Start from every row and column
    block = Submatrix.whole(frame.to_numpy())
    yield Start(frame, block, delta)
    #: While H > δ and some move lowers it:
    while delta < block.H:
        #: Work out H after every possible move
        moves = single_moves(block)
        after = np.array([block.moved(*move).H for move in moves])
        if not (after < block.H * (1 - TIE)).any():
            break
        best = moves[np.argmax(after <= after.min() * (1 + TIE))]
        yield Best(*best)
        #: Make the best move
        block = block.moved(*best)
        yield Scored(block.H)
    #: Return what is left
    found = [Bicluster.of(block, frame)] if delta >= block.H else []
    yield Finished(found)
    return found[0] if found else None


def single_moves(block: Submatrix) -> list[tuple[int, list[int], int]]:
    """Each way to add or delete one node that leaves at least two rows and two columns."""
    return [
        (axis, [position], 1 - mark)
        for axis in (ROWS, COLUMNS)
        for position, mark in enumerate(block.marks[axis].tolist())
        if not mark or block.shape[axis] > 2
    ]


def _without_gaps(frame: pd.DataFrame) -> Submatrix:
    block = gap_free(np.asfortranarray(frame), [np.ones(size, np.int8) for size in frame.shape])
    if block is None:
        raise InputError(
            "Leaving out the gaps leaves fewer than two rows or columns. "
            "Use ll.cheng_church, which searches around gaps."
        )
    return block
