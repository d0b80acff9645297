"""A stepper's pictures without loss, each stored as its difference from the one before.

A picture is one row of bytes: a palette of 256 RGBA colours, then a palette index for each pixel.
A patch lists the stretches of that row that change, and their new bytes. `player.js` reads them.
"""

import io
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy.optimize import linear_sum_assignment

COLOURS = 256
SHORTEST_GAP = 12  # fewer unchanged bytes than this are cheaper to repeat than to skip
Bytes = NDArray[np.uint8]


class Patch(NamedTuple):
    spans: bytes  # pairs of 32-bit numbers: how many bytes to skip, then how many to replace
    values: bytes


class Film:
    def __init__(self, first: bytes) -> None:
        self.width, self.height = Image.open(io.BytesIO(first)).size
        self.row = np.zeros(4 * COLOURS + self.width * self.height, np.uint8)

    def advance(self, png: bytes) -> Patch:
        before, self.row = self.row, self._row_of(Image.open(io.BytesIO(png)))
        changed = np.flatnonzero(before != self.row)
        starts = changed[np.diff(changed, prepend=-np.inf) > SHORTEST_GAP]
        ends = changed[np.diff(changed, append=np.inf) > SHORTEST_GAP] + 1
        spans = np.diff(np.column_stack([starts, ends]).ravel(), prepend=0)
        replaced = np.repeat(np.arange(len(spans)) % 2 == 1, spans)
        return Patch(spans.astype("<u4").tobytes(), self.row[: len(replaced)][replaced].tobytes())

    def _row_of(self, picture: Image.Image) -> Bytes:
        """Each PNG numbers its colours afresh. Renumber them so that most pixels keep theirs."""
        if picture.mode != "P":
            raise ValueError(f"A frame must be a palette image, and this one is {picture.mode}.")
        palette, old = self.row[: 4 * COLOURS].reshape(-1, 4).copy(), self.row[4 * COLOURS :]
        new = np.asarray(picture).ravel()
        pairs = np.bincount(new.astype(np.uint16) * COLOURS + old, minlength=COLOURS**2)
        shared = pairs.reshape(COLOURS, COLOURS)
        used = np.flatnonzero(shared.any(axis=1))
        number = np.zeros(COLOURS, np.uint8)
        number[used] = linear_sum_assignment(shared[used], maximize=True)[1]
        palette[number[used]] = np.reshape(picture.getpalette("RGBA") or [], (-1, 4))[used]
        return np.concatenate([palette.ravel(), number.take(new)])
