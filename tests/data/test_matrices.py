import numpy as np
import pandas as pd
import pytest

import lesson_lib as ll
from tests.helpers import noise, square

each_builder = pytest.mark.parametrize("build", [ll.agglomerate, ll.divide, ll.neighbor_join])
GOOD = [[0, 1, 4], [1, 0, 2], [4, 2, 0]]


@each_builder
@pytest.mark.parametrize(
    "D, message",
    [
        (noise(5, 3), r"5 rows and 3 columns.*ll.distances\(table"),
        (abs(noise(3, 3)), r"row 0, column 0.*ll.distances\(table"),
        (pd.DataFrame(GOOD, list("ABC"), list("xyz")), r"'A' faces column 'x'.*ll.distances"),
        (square([[1, 0.5], [0.5, 1]]), "pass 1 - S"),
        (square([[0, 1, 4], [1, 0, 2], [4, 3, 0]]), "row 'B', column 'C' is 2.*symmetric"),
        (square([[0, 1, 1e9], [2, 0, 1e9], [1e9, 1e9, 0]]), "row 'A', column 'B' is 1.*symmetric"),
        (square([[0, -1], [-1, 0]]), "row 'A', column 'B' is -1.*negative"),
        (square([[0, np.nan], [np.nan, 0]]), "row 'A', column 'B' is nan"),
        (square([[0, np.inf], [np.inf, 0]]), "row 'A', column 'B' is inf"),
        (np.ones(3), r"shape \(3,\)"),
        ([[0, 1], [1]], "Row 1 has 1 values"),
        ([], "empty"),
    ],
)
def test_bad_matrices_name_the_cell_and_the_remedy(build, D, message):
    with pytest.raises(ll.InputError, match=message):
        build(D)


@pytest.mark.parametrize("precision", [np.float64, np.float32])
def test_rounding_noise_is_accepted(precision):
    table = noise(40, 6)[[*range(40), 0]]
    noisy = 1 - np.corrcoef(table, dtype=precision)
    assert (noisy != noisy.T).any() and noisy.diagonal().any()
    clean = ll.agglomerate(ll.distances(table))
    np.testing.assert_allclose(ll.agglomerate(noisy).linkage, clean.linkage, atol=1e-6)


@each_builder
def test_names_are_matched_however_the_frame_is_labelled(build):
    D = square(GOOD)
    for variant in (
        D[["C", "A", "B"]],
        pd.DataFrame(GOOD, index=D.index),
        pd.DataFrame(GOOD, columns=D.index),
    ):
        assert build(variant).newick() == build(D).newick()


@each_builder
def test_a_matrix_past_the_limit_is_refused_before_it_is_read(build):
    with pytest.raises(ll.InputError, match="at most .* rows; 40,000 would need"):
        build(np.broadcast_to(0.0, (40_000, 40_000)))
