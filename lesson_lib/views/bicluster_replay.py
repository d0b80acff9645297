"""The steps of a bicluster search record only what changed. This puts each state together."""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..algorithms.cheng_church import Masked, Restarted, Unmasked
from ..algorithms.node_moves import Move, Scored
from ..algorithms.submatrix import Submatrix
from ..data.tables import Floats, Mask

EVERY = 64  # steps between saved states


class Replay:
    """A `Move` shows the state before it; the `Scored` step that follows shows the state after."""

    def __init__(self, steps: Sequence[Any]) -> None:
        self.steps, start = steps, steps[0]
        self.masks = [step for step in steps if isinstance(step, Masked)]
        self.saved, self.round, self.real, self.origin, self.size = [], [], [], [], []
        marks = [mark.copy() for mark in start.block.marks]
        rounds, real, origin = 0, not self.masks, 0
        for index, step in enumerate(steps):
            self._advance(marks, index)
            if isinstance(step, Restarted):
                origin = index
            rounds += isinstance(step, Masked)
            real = isinstance(step, Unmasked) or (real and not isinstance(step, Masked))
            self.round.append(rounds)  # how many masks have been laid
            self.real.append(real)  # whether the search is on the real values
            self.origin.append(origin)  # the first step of this round
            self.size.append(int(np.count_nonzero(marks[0]) + np.count_nonzero(marks[1])))
            if index % EVERY == 0:
                self.saved.append([mark.copy() for mark in marks])
        self.H = np.array([start.block.H, *(getattr(step, "H", np.nan) for step in steps[1:])])
        self._masked = functools.lru_cache(maxsize=2)(self._mask)

    def block(self, index: int) -> Submatrix:
        marks = [mark.copy() for mark in self.saved[index // EVERY]]
        for later in range(index - index % EVERY + 1, index + 1):
            self._advance(marks, later)
        real = self.steps[0].frame.to_numpy()
        matrix = real if self.real[index] else self._masked(self.round[index])[0]
        return Submatrix(matrix, marks)

    def invented(self, index: int) -> Mask | None:
        """Which cells hold random numbers."""
        return None if self.real[index] else self._masked(self.round[index])[1]

    def trace(self, index: int) -> tuple[Floats, int]:
        """H after each move so far in this round, and how many values the round has in all."""
        first = self.origin[index]
        whole = self.H[first : first + self.origin.count(first)]
        so_far = whole[: index - first + 1]
        return so_far[~np.isnan(so_far)], int(np.sum(~np.isnan(whole)))

    def _advance(self, marks: list[Any], index: int) -> None:
        step, move = self.steps[index], self.steps[index - 1]
        if isinstance(step, Scored) and isinstance(move, Move):
            marks[move.axis][move.positions] = move.mark
        elif isinstance(step, Unmasked):
            marks[0][:], marks[1][:] = step.marks
        elif isinstance(step, Restarted):
            marks[0][:] = marks[1][:] = 1

    def _mask(self, rounds: int) -> tuple[Floats, Mask]:
        matrix, invented = (
            self.steps[0].block.matrix.copy("F"),
            self.steps[0].frame.isna().to_numpy(),
        )
        invented = invented.copy()
        for mask in self.masks[:rounds]:
            matrix[np.ix_(*mask.members)], invented[np.ix_(*mask.members)] = mask.noise, True
        return matrix, invented
