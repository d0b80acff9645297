"""Which view shows which algorithm, known by the type of its first step."""

from collections.abc import Sequence

from ..algorithms import agglomerate, divide, neighbor_join
from ..algorithms.node_moves import Start as BiclusterStart
from ..algorithms.steps import Step
from ..errors import InputError
from .agglomerate_steps import AgglomerateSteps
from .bicluster_steps import BiclusterSteps
from .divide_steps import DivideSteps
from .neighbor_join_steps import NeighborJoinSteps
from .scenes import StepView

VIEWS: dict[type[Step], type[StepView]] = {
    agglomerate.Start: AgglomerateSteps,
    divide.Start: DivideSteps,
    neighbor_join.Start: NeighborJoinSteps,
    BiclusterStart: BiclusterSteps,
}


def view_of(steps: Sequence[Step]) -> StepView:
    if not steps or not all(isinstance(step, Step) for step in steps):
        raise InputError("Pass an algorithm's steps, as in ll.stepper(ll.agglomerate.steps(D)).")
    places = [(step.place.steps_before, step.place.steps_after) for step in steps]
    if places != [(number, len(steps) - number - 1) for number in range(len(steps))]:
        raise InputError(
            "These are not all the steps of one run, in order. Pass the whole run; "
            "ll.stepper(steps, start=10) opens it at step 10."
        )
    if type(steps[0]) not in VIEWS:
        raise InputError(f"No view in registry.py starts with a {type(steps[0]).__name__} step.")
    return VIEWS[type(steps[0])](steps)
