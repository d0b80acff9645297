import numpy as np
import pytest

import lesson_lib as ll
from lesson_lib.algorithms.som import Pulled, Won
from tests.helpers import noise


def test_each_move_follows_the_rule():
    steps = ll.som.steps(noise(50, 6), (6, 5), iterations=2000)
    genes = steps[0].genes
    np.testing.assert_allclose(genes, ll.standardize(noise(50, 6)))
    moves = [
        (won, pull) for won, pull in zip(steps, steps[1:], strict=False) if isinstance(won, Won)
    ]
    assert len(moves) > 10
    for won, pull in moves:
        assert isinstance(pull, Pulled)
        i, x = won.iteration, genes[won.gene]
        assert won.winner == np.linalg.norm(won.nodes - x, axis=1).argmin()
        for node, (before, after) in enumerate(zip(won.nodes, pull.nodes, strict=True)):
            apart = np.hypot(node // 5 - won.winner // 5, node % 5 - won.winner % 5)
            share = 0.1 * 2000 / (2000 + 100 * i) * max(1 - apart / (3 * (1 - i / 2000)), 0)
            np.testing.assert_allclose(after, before + share * (x - before))


@pytest.mark.parametrize("shape", [(1, 2), (3, 1), (2, 2)])
def test_clear_shapes_are_recovered(shape):
    truth = np.arange(96) % (shape[0] * shape[1])
    table = np.eye(4, 8)[truth] + 0.05 * noise(96, 8)
    assert ll.jaccard(truth, ll.som(table, shape)) == 1


def test_neighbours_on_the_grid_end_up_as_neighbours_in_the_data():
    line = np.linspace(0, 1, 100)[:, None]
    nodes = ll.som(line, (1, 4), rate=0.5, standardize=False).nodes[0]
    assert nodes.is_monotonic_increasing or nodes.is_monotonic_decreasing


def test_empty_nodes_leave_no_holes_in_the_labels_and_the_seed_decides():
    first, again, other = (ll.som(noise(5, 4), (3, 3), iterations=200, seed=s) for s in (0, 0, 1))
    assert sorted(set(first.labels)) == list(range(first.node.nunique()))
    assert first.nodes.equals(again.nodes) and not first.nodes.equals(other.nodes)


@pytest.mark.parametrize(
    "table, shape, message",
    [
        (noise(5, 4), 6, "rows and columns"),
        (noise(5, 4), (0, 2), "Each side of shape"),
        (noise(5, 4), (100, 100), "number of nodes"),
        ([[1, 2, None], [1, 2, 3]], (1, 2), "ll.impute"),
        ([[1, 1, 1], [1, 2, 3]], (1, 2), "Gene 0 is flat"),
    ],
)
def test_bad_input_is_named(table, shape, message):
    with pytest.raises(ll.InputError, match=message):
        ll.som(table, shape)


def test_each_gene_ends_at_its_nearest_node():
    table = noise(200, 6)
    fit = ll.som(table, (2, 3), iterations=300, standardize=False)
    apart = np.linalg.norm(table[:, None] - fit.nodes.to_numpy(), axis=2)
    assert fit.node.tolist() == apart.argmin(axis=1).tolist()
