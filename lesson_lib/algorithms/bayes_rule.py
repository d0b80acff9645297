"""The weight of one edge the long way round, from Bayes' rule, to show where it comes from."""

from math import exp, log

from ..errors import InputError, check_number
from .mate_model import MateModel, check_model, log_normal
from .steps import Algorithm, Run, Step


class Start(Step):
    model: MateModel
    similarity: float


class Line(Step):
    value: float


@Algorithm
def derive_weight(model: MateModel, similarity: float) -> Run[float]:
    """Equal to `model.weight(similarity, hold=False)`."""
    check_model(model)
    check_number("similarity", similarity)
    kinds = (model.mu_t, model.sigma_t), (model.mu_f, model.sigma_f)
    if any(abs(similarity - mu) > 25 * sigma for mu, sigma in kinds):
        raise InputError(
            f"A similarity of {similarity:g} is over 25 sigmas from a mean, where densities are "
            "too small to work with. Use model.weight(similarity), which works in logs."
        )

    #: Start from the share of pairs that are mates
    yield Start(model, similarity)

    #: Read off each density at the similarity S
    f_mate, f_other = (exp(log_normal(similarity, mu, sigma)) for mu, sigma in kinds)
    yield Line(f_mate)
    yield Line(f_other)

    #: Scale each by its share of pairs, and add
    mate, other = model.p * f_mate, (1 - model.p) * f_other
    yield Line(mate + other)

    #: Bayes' rule: take the mates' part of that total
    yield Line(mate / (mate + other))

    #: Turn the probability into odds
    odds = mate / other
    yield Line(odds)

    #: The weight is the log of the odds
    yield Line(log(odds))
    return log(odds)
