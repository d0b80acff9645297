"""A speed trick: |c - x|² = -2 c·x + |c|² + |x|², which is one matrix product for many pairs.

The subtraction loses digits when c and x are close together but far from the origin. So the origin
moves into the data, and the caller measures directly any pair that is still too close.
"""

import numpy as np

from ..data.tables import Floats


class Cloud:
    """`x` holds the rows less `origin`, a point among them, so that a shift costs no digits."""

    def __init__(self, values: Floats) -> None:
        sample = np.sort(values[:: 1 + len(values) // 32], axis=0)
        self.origin = sample[len(sample) // 2]  # a median, so whole numbers stay whole
        self._padded = np.empty((len(values), values.shape[1] + 2))  # x, 1 and |x|²
        self.x = np.subtract(values, self.origin, out=self._padded[:, :-2])
        self.squares = np.vecdot(self.x, self.x)
        self._padded[:, -2], self._padded[:, -1] = 1, self.squares

    def by_product(self, c: Floats, genes: slice = slice(None)) -> Floats:
        """Squared distances, with a row for each row of c and a column for each of the genes."""
        return np.column_stack([-2 * c, np.vecdot(c, c), np.ones(len(c))]) @ self._padded[genes].T
