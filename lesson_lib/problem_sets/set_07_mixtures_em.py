"""The key to problem set 7, on mixtures and EM."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..algorithms import mixture
from ..algorithms.gaussians import Gaussians, expect
from ..algorithms.mate_model import log_normal
from ..algorithms.points import Points
from ..algorithms.steps import Step
from ..data.prepare import standardize
from ..data.tables import Floats
from ..grading.driving import swapped
from ..grading.questions import Answer, Example, Function, Mistake, Need, Random, Repair, Written
from .set_06_kmeans import LESSON_GENES, in_proportion, yeast


def terms(x: Floats, weights: Any, means: Floats, variances: Floats) -> Floats:
    """Weight times density, for each component."""
    return weights * (2 * np.pi * variances) ** (-len(x) / 2) * bells(x, means, variances)


def bells(x: Floats, means: Floats, variances: Floats) -> Floats:
    return np.exp(-((x - means) ** 2).sum(axis=1) / (2 * variances))


def e_step(x: Floats, weights: Any, means: Floats, variances: Floats) -> Floats:
    return in_proportion(terms(x, weights, means, variances))


def refit(levels: Floats, z: Floats) -> list[Any]:
    mean = z @ levels / z.sum()
    return [z.mean(), mean, z @ (levels - mean) ** 2 / z.sum()]


def three_genes(random: Random) -> dict[str, Any] | None:
    """No gene is all but certain, and none is midway between the means."""
    low, gap = int(random.integers(1, 5)), int(random.integers(3, 6))
    levels = np.sort(random.choice(np.arange(low - 1, low + gap + 2), 3, replace=False))
    tenths = int(random.choice([2, 3, 4, 6, 7, 8]))
    given = {
        "levels": levels.tolist(),
        "weights": [tenths / 10, (10 - tenths) / 10],
        "means": [low, low + gap],
        "sigma": 2,
    }
    in_doubt = np.abs(first_shares(given) - 0.5).max() < 0.46
    return given if in_doubt and low + gap / 2 not in levels else None


def first_shares(given: dict[str, Any]) -> Floats:
    weights, means = np.array(given["weights"]), np.array(given["means"])[:, None]
    variances = np.full(2, given["sigma"] ** 2)
    return np.array([e_step(np.array([x]), weights, means, variances)[0] for x in given["levels"]])


def one_round(given: dict[str, Any], **changes: Any) -> list[float]:
    z = first_shares(given | changes)
    return [*z, *refit(np.array(given["levels"]), z)[:2]]


def one_gene(random: Random, size: int) -> tuple[Floats, ...]:
    """`size` conditions. The gene is near every mean, so that no slip hides in a share of 0."""
    weights = random.permutation([0.2, 0.8] if size < 3 else [0.1, 0.3, 0.6])
    x, *means = random.integers(4, size=(1 + len(weights), size)).astype(float)
    variances = random.choice([1, 2, 4], len(weights), replace=False).astype(float)
    return x, weights, np.array(means), variances


@dataclass(frozen=True, eq=False)
class Shared(mixture.Expected):
    """An E step that keeps its shares, so that they can be compared and drawn."""

    z: Floats


def drive_e_step(share: Callable[..., Any]) -> Sequence[Step]:
    def their_expect(points: Points, model: Gaussians) -> tuple[Floats, float]:
        rows = [
            share(x, model.weights.copy(), model.means + points.origin, model.covariances)
            for x in points.x + points.origin
        ]
        found.append(np.array(rows, dtype=float).T)
        return found[-1], expect(points, model)[1]

    def with_shares(step: Any) -> Step:
        if not isinstance(step, mixture.Expected):
            return step
        return Shared(step.model, step.log_likelihood, found.pop(0), place=step.place)

    found: list[Floats] = []
    points = Points(LESSON_GENES, 3)
    start = points.as_centres([[1, 6], [5, 3], [8, 1]], 3)
    with swapped(mixture, "expect", their_expect):
        steps = mixture.em.steps(points, start, "spherical", 1e-6, 20, 1e-3)
    return [with_shares(step) for step in steps]


def with_variance(variance: Callable[[Floats, Floats], Any]) -> Callable[..., list[float]]:
    """An M step whose variance is this function of the squared deviations and the shares."""

    def m_step(levels: Floats, z: Floats) -> list[float]:
        weight, mean, _ = refit(levels, z)
        return [weight, mean, variance((levels - mean) ** 2, z)]

    return m_step


def shared_levels(random: Random, size: int) -> tuple[Floats, Floats]:
    levels = random.choice(10, size, replace=False).astype(float)
    return levels, random.choice([0.6, 0.8, 1, 0.5, 0.9], size, replace=False).astype(float)


def second_wins(components: Floats) -> bool:
    first, second = (log_normal(0, mean, sigma) for mean, sigma in components)
    return bool(second - first >= np.log(9) - 1e-9)


@functools.lru_cache(maxsize=64)
def fits(first: int) -> list[mixture.Mixture]:
    genes = standardize(yeast().iloc[first : first + 150])
    kinds = "shared", "spherical"
    return [mixture.gaussian_mixture(genes, 3, kind, genes.iloc[:3]) for kind in kinds]


def settled_genes(random: Random) -> dict[str, int] | None:
    """Neither fit collapses, and no gene's largest share is a close call."""
    both = fits(first := int(random.integers(1, 464)))
    clear = (both[1].responsibilities.max(axis=1) - 0.9).abs().min() > 1e-3
    return {"first": first} if clear and not any(fit.collapsed for fit in both) else None


def comparison(given: dict[str, int], score: str = "bic", sure: bool = False) -> list[float]:
    both = fits(given["first"])
    counted = (both[1].responsibilities.max(axis=1) >= 0.9) == sure
    return [*(getattr(fit, score) for fit in both), int(counted.sum())]


QUESTIONS = [
    Answer(
        "one_round",
        3,
        by_hand=True,
        practice={"levels": [1, 2, 5], "weights": [0.3, 0.7], "means": [1, 5], "sigma": 2},
        draw=three_genes,
        right=one_round,
        steps=("the first share", "the second share", "the third share", "the weight", "the mean"),
        mistakes=[
            Mistake(
                "The weights are missing: these shares treat both components as equally common.",
                lambda given: one_round(given, weights=[0.5, 0.5]),
            ),
            Mistake(
                "Your exponent is twice too large. Below the line, is σ squared and then doubled?",
                lambda given: one_round(given, sigma=given["sigma"] / np.sqrt(2)),
            ),
            Mistake(
                "Your mean is divided by all three genes. How many does this component hold?",
                lambda given: [*one_round(given)[:4], first_shares(given) @ given["levels"] / 3],
            ),
            Mistake(
                "In place of the weight you gave the number of genes that the component holds.",
                lambda given: np.multiply(one_round(given), [1, 1, 1, 3, 1]),
            ),
        ],
        hints=[
            "The factor in front of the exponential is the same for both components, and cancels.",
            "For each gene, work out weight times exponential twice. Its share is the first over "
            "the sum.",
            "Add up the three shares. Both the weight and the mean need that sum.",
        ],
    ),
    Function(
        "e_step",
        4,
        right=e_step,
        case=one_gene,
        sizes=(1, 2, 3),
        allow=["scipy.special", "scipy.stats"],
        drive=drive_e_step,
        mistakes=[
            Mistake(
                "The weights are missing: a rare component competes equally with a common one.",
                lambda x, weights, means, variances: e_step(x, 1, means, variances),
            ),
            Mistake("These do not add up to 1, so they are not yet probabilities.", terms),
            Mistake(
                "The factor in front of the exponential is missing. It cancels only if the "
                "variances are equal.",
                lambda x, weights, means, variances: in_proportion(
                    weights * bells(x, means, variances)
                ),
            ),
            Mistake(
                "This is right for one condition only. Where does m come into the density?",
                lambda x, weights, means, variances: in_proportion(
                    weights * bells(x, means, variances) / np.sqrt(variances)
                ),
            ),
            Mistake(
                "You treat the variances as standard deviations. They are already squared.",
                lambda x, weights, means, variances: e_step(x, weights, means, variances**2),
            ),
        ],
        hints=[
            "Start with the squared distance from `x` to each row of `means`. m is `len(x)`.",
            "Work out each component's density at `x`. Then apply Bayes' rule.",
        ],
    ),
    Repair(
        "m_step",
        3,
        right=refit,
        bug=with_variance(lambda squares, z: (z * squares).mean()),
        case=shared_levels,
        sizes=(2, 3, 4, 5),
        steps=("the weight", "the mean", "the variance"),
        mistakes=[
            Mistake(
                "The variance is now unweighted: a gene counts in full, however small its share.",
                with_variance(lambda squares, z: squares.mean()),
            ),
            Mistake(
                "You take 1 from the divisor, as for a sample variance. The M step does not.",
                with_variance(lambda squares, z: z @ squares / (z.sum() - 1)),
            ),
            Mistake(
                "The variance is not divided by anything, so it grows with the number of genes.",
                with_variance(lambda squares, z: z @ squares),
            ),
        ],
        hints=[
            "Add a gene whose share is 0. Which of the three results ought to change?",
            "What does `np.mean` divide by?",
        ],
    ),
    Example(
        "components",
        4,
        shape=(2, 2),
        needs=[
            Need(
                "Each row is a mean and then a sigma, and a sigma must be above 0.",
                lambda rows: (rows[:, 1] > 0).all(),
                fails_on=[[1, 0], [2, 1]],
            ),
            Need(
                "The gene is not nearer to the first mean than to the second.",
                lambda rows: abs(rows[0, 0]) < abs(rows[1, 0]),
                fails_on=[[2, 1], [1, 1]],
            ),
            Need(
                "Counted in each component's own sigmas, the gene is not nearer to the first mean.",
                lambda rows: abs(rows[0, 0]) / rows[0, 1] < abs(rows[1, 0]) / rows[1, 1],
                fails_on=[[1, 0.1], [2, 2]],
            ),
            Need(
                "The gene's share in the second component is under 0.9.",
                second_wins,
                fails_on=[[1, 1], [2, 1]],
            ),
        ],
        hints=[
            "The exponential favours the first component. What else is in the density?",
            "The area under each curve is 1. How high is the peak of a very wide one?",
        ],
    ),
    Answer(
        "comparison",
        3,
        practice={"first": 0},
        draw=settled_genes,
        right=comparison,
        tolerance=0.06,
        steps=("the shared model's BIC", "the spherical model's BIC", "the count"),
        mistakes=[
            Mistake(
                "These are log-likelihoods, which charge nothing for parameters.",
                lambda given: comparison(given, score="log_likelihood"),
            ),
            Mistake(
                "You counted the genes that the model is sure of. Count the others.",
                lambda given: comparison(given, sure=True),
            ),
        ],
        hints=[
            "`ll.gaussian_mixture` takes the table, k, the kind of covariance and the start.",
            "A fit has `bic`, and `responsibilities` with one row a gene. Find each row's largest.",
        ],
    ),
    Written(
        "why_not_best",
        3,
        rubric={
            "Names what has happened, and explains its effect on the log-likelihood.": 1,
            "Says whether BIC guards against it, with a reason.": 1,
            "Proposes a remedy, and says why it works.": 1,
        },
        hints=["What is the density at a component's own mean, as its variance shrinks?"],
    ),
]
