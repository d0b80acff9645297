"""An identity parade: can real data be told from its controls?"""

import numpy as np
import pandas as pd

from .prepare import shuffle, standardize
from .tables import Table, as_table


def lineup(table: Table, seed: int = 0) -> tuple[dict[str, pd.DataFrame], dict[str, str]]:
    """The table, a row-shuffled copy and pure noise, all standardised, as A, B and C in a random
    order; and a dict that says which is which."""
    real = standardize(as_table(table, gaps=False))
    shuffled = shuffle(real, seed=seed)
    random = np.random.default_rng([seed, 1])
    key = dict(zip("ABC", random.permutation(["real", "shuffled", "noise"]).tolist(), strict=True))
    noise = standardize(pd.DataFrame(random.normal(size=real.shape), real.index, real.columns))
    tables = {"real": real, "shuffled": shuffled, "noise": noise}
    return {letter: tables[kind] for letter, kind in key.items()}, key
