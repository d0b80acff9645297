"""A speed trick: fill a symmetric matrix one band at a time.

Only the upper half is computed, and each band is small enough to stay in the processor's cache.
"""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from ..data.tables import Floats

Band: TypeAlias = Callable[[slice, slice], Floats]  # values for these rows against those rows
HEIGHT = 96


def symmetric_matrix(size: int, band: Band, diagonal: float) -> Floats:
    matrix = np.empty((size, size))
    for start in range(0, size, HEIGHT):
        rows, columns = slice(start, start + HEIGHT), slice(start, size)
        values = band(rows, columns)
        matrix[rows, columns], matrix[columns, rows] = values, values.T
        corner = values[:, :HEIGHT]  # it holds each of its pairs twice, perhaps rounded differently
        matrix[rows, rows] = np.minimum(corner, corner.T)
    np.fill_diagonal(matrix, diagonal)
    return matrix
