"""Which view shows which algorithm, known by the type of its first step."""

from collections.abc import Sequence

from ..algorithms import agglomerate, divide, hcs, kmeans, kmedoids, mixture, neighbor_join, som
from ..algorithms.basic_click import Start as BasicClickStart
from ..algorithms.bayes_rule import Start as BayesStart
from ..algorithms.fit_mate_model import Start as FitModelStart
from ..algorithms.min_cut import Start as MinCutStart
from ..algorithms.node_moves import Start as BiclusterStart
from ..algorithms.refinements import Start as ClickStart
from ..algorithms.steps import Step
from ..errors import InputError
from ..measures import agreement, silhouette, wadp
from .agglomerate_steps import AgglomerateSteps
from .basic_click_steps import BasicClickSteps
from .bayes_steps import BayesSteps
from .bicluster_steps import BiclusterSteps
from .click_steps import ClickSteps
from .divide_steps import DivideSteps
from .fit_model_steps import FitModelSteps
from .hcs_steps import HcsSteps
from .kmeans_steps import KMeansSteps
from .kmedoids_steps import KMedoidsSteps
from .min_cut_steps import MinCutSteps
from .mixture_steps import MixtureSteps
from .neighbor_join_steps import NeighborJoinSteps
from .pair_steps import PairSteps
from .scenes import StepView
from .silhouettes import SilhouetteSteps
from .som_steps import SomSteps
from .wadp_steps import WadpSteps

VIEWS: dict[type[Step], type[StepView]] = {
    agreement.Start: PairSteps,
    hcs.Start: HcsSteps,
    silhouette.Start: SilhouetteSteps,
    som.Start: SomSteps,
    wadp.Start: WadpSteps,
    agglomerate.Start: AgglomerateSteps,
    divide.Start: DivideSteps,
    neighbor_join.Start: NeighborJoinSteps,
    kmeans.Start: KMeansSteps,
    kmedoids.Start: KMedoidsSteps,
    mixture.Start: MixtureSteps,
    BayesStart: BayesSteps,
    FitModelStart: FitModelSteps,
    MinCutStart: MinCutSteps,
    BasicClickStart: BasicClickSteps,
    ClickStart: ClickSteps,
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
