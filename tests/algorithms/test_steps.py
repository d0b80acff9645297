import dataclasses
import pickle
import tracemalloc

import numpy as np
import pytest

import lesson_lib as ll
from lesson_lib.algorithms.steps import Step
from lesson_lib.views.listing import lit_lines, pseudocode
from tests.helpers import noise

each_builder = pytest.mark.parametrize("build", [ll.agglomerate, ll.divide, ll.neighbor_join])


@each_builder
def test_the_last_step_holds_the_result_and_the_input_is_untouched(build):
    D = ll.distances(noise(9, 5))
    original = D.copy()
    assert build.steps(D)[-1].tree.newick() == build(D).newick()
    assert D.equals(original)


@each_builder
def test_a_step_stays_true_after_later_steps(build):
    seen = [(step, pickle.dumps(vars(step))) for step in build.run(ll.distances(noise(9, 5)))]
    assert all(pickle.dumps(vars(step)) == then for step, then in seen)
    with pytest.raises(dataclasses.FrozenInstanceError):
        seen[0][0].names = None


def test_steps_own_their_data():
    D = ll.distances(noise(5, 5)).to_numpy().copy()
    start = ll.agglomerate.steps(D)[0]
    D *= 0
    assert start.distances.any() and not start.distances.flags.writeable


@each_builder
def test_steps_cost_no_copies_of_the_matrix(build):
    D = ll.distances(noise(500, 5))
    tracemalloc.start()
    steps = build.steps(D)
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert len(steps) >= 1000 and held < 3 * np.asarray(D).nbytes


def test_a_step_knows_its_pseudocode_and_its_lines():
    place = ll.neighbor_join.steps(ll.distances(noise(4, 5)))[2].place
    lit = lit_lines(place)
    assert pseudocode(place.source)[lit[0]].startswith("    Join r and s to a new node")
    assert place.source.splitlines()[lit[-1]].strip().startswith("yield Joined(")


def test_a_progress_bar_does_not_indent_the_pseudocode():
    lines = list(pseudocode(ll.hcs.steps([[1]], 0)[0].place.source).values())
    assert [len(line) - len(line.lstrip()) for line in lines] == [0, 0, 4, 4, 4, 0]


def test_a_step_may_also_call_itself_a_dataclass():
    @dataclasses.dataclass(frozen=True, eq=False)
    class Halved(Step):
        x: float
        by: int = 2

    assert dataclasses.replace(Halved(3), x=1).by == 2
