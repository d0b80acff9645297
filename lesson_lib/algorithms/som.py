"""A self-organising map, after the GeneCluster program (Tamayo et al. 1999).

GeneCluster pulls all the nodes within a radius of 3 equally, at rate 0.02. On a small grid that
fuses some nodes and strands others, so here the pull fades with distance and the rate is higher.
"""

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from ..data.prepare import standardize as standardized
from ..data.tables import Floats, Ints, Table, as_table
from ..errors import InputError, check_count
from ..progress import progress
from .points import check_pairs
from .steps import Algorithm, Record, Run, Step

MOST_NODES = 400


class Map(Record):
    labels: pd.Series  # the nodes that won any gene, renumbered from 0 in the grid's order
    node: pd.Series  # each gene's node, counted along the grid's rows
    nodes: pd.DataFrame  # each node's profile


class Start(Step):
    genes: Floats
    conditions: pd.Index
    shape: tuple[int, int]
    iterations: int
    rate: float
    nodes: Floats


class Won(Step):
    iteration: int
    gene: int
    winner: int
    nodes: Floats


class Pulled(Step):
    radius: float
    rate: float
    moved: Ints
    nodes: Floats


class Finished(Step):
    node: Ints
    nodes: Floats


@Algorithm
def som(
    table: Table,
    shape: tuple[int, int],
    *,
    iterations: int = 20_000,
    rate: float = 0.1,
    standardize: bool = True,
    seed: int = 0,
) -> Run[Map]:
    """Pull a grid of `shape` nodes into the data. The steps show a sample of the iterations."""
    on_grid = grid_distances(shape)
    check_pairs(table, len(on_grid))
    frame = as_table(table, gaps=False)
    genes = np.ascontiguousarray(standardized(frame) if standardize else frame)
    check_count("iterations", iterations, 1, 10**7)
    check_count("seed", seed, 0)
    if not (isinstance(rate, int | float) and 0 < rate <= 1):
        raise InputError(f"rate must be above 0 and at most 1; got {rate!r}.")
    first_radius = min(max(0.6 * min(shape), 1.5), 3)
    shown = {0, 1, 2, *np.geomspace(3, iterations + 1, 14).astype(int).tolist(), iterations - 1}

    #: Put each node of the grid on a random gene
    random = np.random.default_rng(seed)
    nodes = genes[random.choice(len(genes), len(on_grid), replace=len(on_grid) > len(genes))]
    yield Start(genes, frame.columns, (shape[0], shape[1]), iterations, rate, nodes)

    with progress("SOM", iterations) as done:
        #: For i = 0, 1, ..., T - 1:
        for i, gene in enumerate(random.integers(len(genes), size=iterations)):
            #: Draw a gene x; the nearest node wins
            towards = genes[gene] - nodes
            winner = np.einsum("ij,ij->i", towards, towards).argmin()
            if i in shown:
                yield Won(i, int(gene), int(winner), nodes)

            #: Pull the winner and its grid neighbours towards x
            radius = first_radius * (1 - i / iterations)
            tau = rate * iterations / (iterations + 100 * i)
            pull = np.maximum(1 - on_grid[winner] / radius, 0)
            nodes = nodes + towards * (tau * pull)[:, None]
            done.update()
            if i in shown:
                yield Pulled(radius, tau, np.flatnonzero(pull), nodes)

    #: Give each gene to its nearest node
    node = pd.Series(cdist(genes, nodes).argmin(axis=1), index=frame.index, name="node")
    yield Finished(node.to_numpy(), nodes)
    labels = pd.Series(np.unique(node, return_inverse=True)[1], index=frame.index, name="cluster")
    return Map(labels, node, pd.DataFrame(nodes, columns=frame.columns, copy=True))


def grid_distances(shape: tuple[int, int]) -> Floats:
    if not isinstance(shape, tuple | list) or len(shape) != 2:
        raise InputError(f"shape must be the grid's rows and columns, as in (3, 2); got {shape!r}.")
    check_count("Each side of shape", shape[0], 1, MOST_NODES)
    check_count("Each side of shape", shape[1], 1, MOST_NODES)
    check_count("The number of nodes", shape[0] * shape[1], 1, MOST_NODES)
    places = list(np.ndindex(*shape))
    return cdist(places, places)
