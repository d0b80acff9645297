import numpy as np
import pandas as pd
import pytest

import lesson_lib as ll
from tests.helpers import AWKWARD_NAMES, noise, shown

NAMED = pd.DataFrame(noise(8, 5), index=AWKWARD_NAMES)
LARGE = noise(400, 6) + np.repeat(3 * np.eye(4, 6), 100, axis=0)
GAPPY = pd.DataFrame(LARGE[::10]).mask(noise(40, 6, 1) > 1.8)


def by_tree(table, k):
    return ll.agglomerate(ll.distances(table)).cut(k=k)


RUNS = {
    "pairs, named": lambda: ll.count_pairs.steps(by_tree(NAMED, 2), by_tree(NAMED, 3)),
    "pairs, large": lambda: ll.count_pairs.steps(np.arange(5000) % 9 - 1, np.arange(5000) // 400),
    "pairs, no mates": lambda: ll.count_pairs.steps([-1] * 12, [-1] * 12),
    "pairs, one gene": lambda: ll.count_pairs.steps([0], [0]),
    "hcs, named": lambda: ll.hcs.steps(ll.similarities(NAMED), 0),
    "hcs, large": lambda: ll.hcs.steps(ll.similarities(LARGE[::8]), 0.5),
    "hcs, one gene": lambda: ll.hcs.steps([[1]], 0),
    "som, large": lambda: ll.som.steps(LARGE, (6, 5), iterations=20),
    "som, least": lambda: ll.som.steps([[1.0], [2.0]], (1, 1), iterations=1, standardize=False),
    "silhouette, named": lambda: ll.silhouette.steps(
        ll.distances(NAMED), by_tree(NAMED, 3), "<b>&amp;"
    ),
    "silhouette, alone": lambda: ll.silhouette.steps(ll.distances(LARGE), np.arange(400) % 20 - 1),
    "wadp, large": lambda: ll.wadp.steps(LARGE, ll.kmeans, 6, repeats=2),
    "wadp, gaps": lambda: ll.wadp.steps(GAPPY, by_tree, 3, repeats=1),
    "wadp, one column": lambda: ll.wadp.steps(LARGE[:9, :1], ll.kmeans, 2, noise=1, repeats=1),
}


@pytest.mark.parametrize("run", RUNS)
@pytest.mark.filterwarnings("error")
def test_every_step_and_question_draws_on_awkward_input(run):
    stepper = ll.stepper(RUNS[run](), predict=True)
    for _ in range(2 * stepper.last):
        stepper.forward()
        assert "<b>" not in shown(stepper)
    assert stepper.index == stepper.last and "<math" in shown(stepper)
