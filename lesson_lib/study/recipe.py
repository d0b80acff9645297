"""The choices of an analysis, as lines of Python.

A study runs these very lines, so the script that it exports cannot drift from what it showed.
"""

from dataclasses import dataclass
from typing import NamedTuple

from ..errors import InputError, check_choice, check_count, check_number
from ..measures.distances import METRICS

IMPORTS = "import numpy as np\nimport pandas as pd\n\nimport lesson_lib as ll"
LOGS = {
    "none": "",
    "log2": "table = np.log2(table)",
    "log2(x + 1)": "table = np.log2(table + 1)",
    "log2, floored at 1": "table = np.log2(table.clip(lower=1))",
    "log2 counts per million": "table = np.log2(1e6 * table / table.sum() + 1)",
}
LINKAGES = ("average", "complete", "single", "weighted", "centroid", "median", "ward")
_D = "D = ll.distances(table, {metric!r})\n"
_EUCLIDEAN = "D = ll.distances(table, 'euclidean')\n"
_CUT = "\nlabels = tree.cut(k={k})"
METHODS = {
    **{
        f"{linkage} linkage": (_D if linkage in LINKAGES[:4] else _EUCLIDEAN)
        + f"tree = ll.agglomerate(D, {linkage!r})"
        + _CUT
        for linkage in LINKAGES
    },
    "DIANA": _D + "tree = ll.divide(D)" + _CUT,
    "neighbour joining": _D + "tree = ll.neighbor_join(D)\n"
    "labels = ll.kmedoids(tree.path_lengths().clip(lower=0), {k}).labels",
    "k-means": "labels = ll.kmeans(table, {k}).labels",
    "k-medoids": _D + "labels = ll.kmedoids(D, {k}).labels",
    "Gaussian mixture": "labels = ll.gaussian_mixture(table, {k}, 'spherical').labels",
    "CLICK": "labels = ll.click(table).labels",
    "HCS": "labels = ll.hcs(ll.similarities(table, {metric!r}), {threshold}).labels",
    "SOM": "labels = ll.som(table, {grid}).labels",
    "Cheng and Church": "delta = {residue} * ll.mean_squared_residue(table)\n"
    "biclusters = ll.cheng_church(table, delta, {k})\n"
    "labels = pd.Series(-1, index=table.index)\n"
    "for number, bicluster in reversed(list(enumerate(biclusters))):\n"
    "    labels.iloc[list(bicluster.rows)] = number  # a row goes with its first bicluster",
}


class Line(NamedTuple):
    stage: str
    code: str


@dataclass(frozen=True)
class Recipe:
    transpose: bool = False  # the file has its samples in rows
    log: str = "none"
    most_gaps: float = 0.2  # the share of a gene's values that may be missing
    keep: int = 500
    impute: bool = True
    standardize: bool = True
    of: str = "genes"
    metric: str = "pearson"
    method: str = "average linkage"
    k: int = 4
    threshold: float = 0.7  # for HCS
    residue: float = 0.3  # Cheng and Church's delta, as a share of the whole table's score

    def __post_init__(self) -> None:
        check_choice("log", self.log, LOGS)
        check_choice("of", self.of, ["genes", "samples"])
        check_choice("method", self.method, METHODS)
        check_choice("metric", self.metric, METRICS)
        check_count("keep", self.keep, 2)
        check_count("k", self.k, 1)
        for name in "most_gaps", "threshold", "residue":
            check_number(name, value := getattr(self, name))
            if not 0 <= value <= 1:
                raise InputError(f"{name} must be from 0 to 1; got {value!r}.")
        for name in "transpose", "impute", "standardize":
            if not isinstance(value := getattr(self, name), bool):
                raise InputError(f"{name} must be True or False; got {value!r}.")

    def preparation(self) -> list[Line]:
        """Each line makes a new `table`. Screening comes before every variance is made 1."""
        lines = [
            Line("transposed", "table = table.T" * self.transpose),
            Line("logged", LOGS[self.log]),
            Line("few gaps", f"table = table[table.isna().mean(axis=1) <= {self.most_gaps}]"),
            Line("screened", f"table = ll.screen(table, keep={self.keep})"),
            Line("imputed", "table = ll.impute(table)" * self.impute),
            Line("standardised", "table = ll.standardize(table)" * self.standardize),
        ]
        return [line for line in lines if line.code]

    def clustering(self) -> str:
        """From the `table` whose rows are to be clustered to `labels`, and perhaps a `tree`."""
        rows = max(
            side for side in range(1, self.k + 1) if self.k % side == 0 and side**2 <= self.k
        )
        return METHODS[self.method].format(**vars(self), grid=(rows, int(self.k) // rows))

    def uses(self, choice: str) -> bool:
        """Whether the method pays any attention to "metric", "k", "threshold" or "residue"."""
        template = METHODS[self.method].replace("{grid}", "{k}").replace("!r}", "}")
        return f"{{{choice}}}" in template

    def judging_metric(self) -> str:
        """The distance that the method itself goes by, or the nearest to it."""
        if self.uses("metric"):
            return self.metric
        own = {"CLICK": "pearson", "SOM": "pearson", "Cheng and Church": "absolute"}
        return own.get(self.method, "euclidean")
