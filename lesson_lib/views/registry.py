"""Which view shows which algorithm. A view is imported only when it is needed."""

import pkgutil
from collections.abc import Sequence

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
