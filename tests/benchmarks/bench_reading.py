from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import lesson_lib as ll
from tests.benchmarks.timing import race


def counts(genes, samples, seed=2027):
    """Like sequencing counts: most are small, and a few are very large."""
    random = np.random.default_rng(seed)
    means = random.lognormal(2, 2.5, (genes, 1)) * random.lognormal(0, 0.4, (genes, samples))
    return pd.DataFrame(
        random.poisson(means),
        index=[f"ENSG{i:011}" for i in range(genes)],
        columns=[f"s{i}" for i in range(samples)],
    )


def rows():
    table = counts(60_000, 200)
    with TemporaryDirectory() as folder:
        for name in "counts.csv", "counts.csv.gz":
            table.to_csv(path := Path(folder, name))
            ours, theirs = partial(ll.read_table, path), partial(pd.read_csv, path, index_col=0)
            yield race(f"Read {name}, 60,000 x 200", ours, "pandas.read_csv", theirs, 0.67)
            if name.endswith("csv"):  # recent pandas reads in parallel if there is no index column
                plain = partial(pd.read_csv, path)
                yield race(f"Read {name}, 60,000 x 200", ours, "the same, no index", plain, 0.67)
