from functools import partial

from scipy.cluster.hierarchy import linkage
from skbio import DistanceMatrix
from skbio.tree import nj

import lesson_lib as ll

from .timing import expression_like, race


def tree_of(table, rule, metric):
    return ll.agglomerate(ll.distances(table, metric), rule)


def rows():
    jobs = [(rule, "pearson") for rule in ("single", "complete", "average")]
    jobs += [(rule, "euclidean") for rule in ("single", "average", "ward")]
    for shape, target, chosen in ((500, 13), None, jobs[2:3]), ((3000, 80), 1, jobs):
        table = expression_like(*shape)
        for rule, metric in chosen:
            ours = partial(tree_of, table, rule, metric)
            theirs = partial(linkage, table, rule, metric.replace("pearson", "correlation"))
            yield race(
                f"{shape[0]:,} x {shape[1]} to tree, {rule}, {metric}",
                ours,
                "SciPy",
                theirs,
                target,
            )

    for taxa, clusters, target in (100, 10, None), (1000, 10, 2), (1000, 1, 2):
        D = ll.distances(expression_like(taxa, 80, clusters), "euclidean")
        job = f"Neighbour joining, {taxa:,} taxa, {'clustered' if clusters > 1 else 'pure noise'}"
        theirs = partial(nj, DistanceMatrix(D.to_numpy()))
        yield race(job, partial(ll.neighbor_join, D), "scikit-bio", theirs, target)

    gappy = ll.datasets.load("spellman").table.dropna(thresh=59)
    for metric in "pearson", "spearman":
        ours, theirs = partial(ll.similarities, gappy, metric), partial(gappy.T.corr, metric)
        yield race(
            f"{metric.capitalize()} with gaps, 756 x 73", ours, "pandas", theirs, 2, rounds=3
        )
