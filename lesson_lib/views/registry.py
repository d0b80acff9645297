"""Which view shows which algorithm. A view is imported only when it is needed."""

import pkgutil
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
from ..algorithms.steps import Step
from ..errors import InputError
from .scenes import StepView

# From the module that defines a run's first step, to the view in this folder.
VIEWS = {
    "algorithms.agglomerate": "agglomerate_steps:AgglomerateSteps",
    "algorithms.basic_click": "basic_click_steps:BasicClickSteps",
    "algorithms.bayes_rule": "bayes_steps:BayesSteps",
    "algorithms.divide": "divide_steps:DivideSteps",
    "algorithms.fit_mate_model": "fit_model_steps:FitModelSteps",
    "algorithms.hcs": "hcs_steps:HcsSteps",
    "algorithms.kmeans": "kmeans_steps:KMeansSteps",
    "algorithms.kmedoids": "kmedoids_steps:KMedoidsSteps",
    "algorithms.min_cut": "min_cut_steps:MinCutSteps",
    "algorithms.mixture": "mixture_steps:MixtureSteps",
    "algorithms.neighbor_join": "neighbor_join_steps:NeighborJoinSteps",
    "algorithms.node_moves": "bicluster_steps:BiclusterSteps",
    "algorithms.refinements": "click_steps:ClickSteps",
    "algorithms.som": "som_steps:SomSteps",
    "measures.agreement": "pair_steps:PairSteps",
    "measures.silhouette": "silhouettes:SilhouetteSteps",
    "measures.wadp": "wadp_steps:WadpSteps",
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
    module = type(steps[0]).__module__.removeprefix("lesson_lib.")
    if module not in VIEWS:
        raise InputError(f"views/registry.py lists no view for the steps of {module}.")
    return pkgutil.resolve_name(f"{__package__}.{VIEWS[module]}")(steps)
