"""The key to problem set 8, on the weights of CLICK."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import astuple
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from ..algorithms.basic_click import basic_click
from ..algorithms.fit_mate_model import fit_mate_model
from ..algorithms.mate_model import MateModel
from ..algorithms.steps import Step
from ..algorithms.tally import all_pairs
from ..data import datasets
from ..data.tables import Floats, Ints
from ..grading.questions import Answer, Example, Function, Mistake, Need, Random, Repair, Written
from ..measures.distances import similarities


def straight_model(random: Random) -> dict[str, float] | None:
    """Equal sigmas, and a similarity that lies between the means but not midway."""
    mu_f, mu_t, s = (int(random.integers(*ends)) for ends in [(0, 3), (6, 10), (3, 8)])
    if s >= mu_t or 2 * s == mu_f + mu_t:
        return None
    p = float(random.choice([0.02, 0.05, 0.1, 0.15, 0.25, 0.3]))
    sigma = float(random.choice([0.2, 0.25]))
    return {"p": p, "mu_t": mu_t / 10, "mu_f": mu_f / 10, "sigma": sigma, "S": s / 10}


def working(given: dict[str, float], **changes: float) -> list[float]:
    given = given | changes
    model = MateModel(given["p"], given["mu_t"], given["sigma"], given["mu_f"], given["sigma"])
    weight = float(model.weight(given["S"]))
    return [model.prior, weight, 1 / (1 + np.exp(-weight)), model.crossing()]


def edge_weight(
    s: float, p: float, mu_t: float, sigma_t: float, mu_f: float, sigma_f: float
) -> float:
    return float(MateModel(p, mu_t, sigma_t, mu_f, sigma_f).weight(s, hold=False))


def one_pair(random: Random, size: int) -> tuple[float, ...]:
    """The smallest cases have equal sigmas. The largest reach past the parabola's turn."""
    sigma_t, sigma_f = (0.2, 0.2) if size == 1 else random.permutation([0.2, 0.3]).tolist()
    if size == 3:
        sigma_t, sigma_f = 0.1, 0.4
    ranges = [(9, 11) if size == 3 else (2, 7), (1, 5), (5, 8), (0, 2)]
    s, p, mu_t, mu_f = (int(random.integers(*ends)) / 10 for ends in ranges)
    return s, p, mu_t, sigma_t, mu_f, sigma_f


def drive_weight(weigh: Callable[..., float]) -> Sequence[Step]:
    S = similarities(datasets.landmark_genes().iloc[[0, 2, 3, 4, 6, 7]])
    W = np.zeros(S.shape)
    for i, j in combinations(range(len(S)), 2):
        W[i, j] = W[j, i] = weigh(S.to_numpy().item(i, j), 0.1, 0.7, 0.2, 0.0, 0.2)
    return basic_click.steps(pd.DataFrame(W, S.index, S.columns))


def learn_model(S: Floats, labels: Ints) -> tuple[float, ...]:
    return astuple(fit_mate_model(S, labels))


def learn_from(S: Floats, labels: Ints, pairs: Any, ddof: int = 0) -> list[float]:
    """The five parameters, from the cells of S that `pairs` picks."""
    values, z = S[pairs], (labels[:, None] == labels)[pairs]
    mates, others = values[z], values[~z]
    return [z.mean(), mates.mean(), mates.std(ddof=ddof), others.mean(), others.std(ddof=ddof)]


def known_genes(random: Random, size: int) -> tuple[Floats, Ints]:
    """Neither kind of pair is all of one similarity, so both sigmas are above 0."""
    labels = random.permutation(np.arange(size) % 2)
    i, j = np.triu_indices(size, 1)
    S, z = np.eye(size), labels[i] == labels[j]
    for kind, tenths in (z, np.arange(5, 10)), (~z, np.arange(-3, 4)):
        values = np.resize(random.permutation(tenths), kind.sum()) / 10
        S[i[kind], j[kind]] = S[j[kind], i[kind]] = values
    return S, labels


@functools.cache
def yeast() -> tuple[pd.DataFrame, pd.Series]:
    spellman = datasets.load("spellman")
    assert spellman.labels is not None
    return spellman.table.dropna(thresh=59), spellman.labels


def with_phases(given: dict[str, int]) -> tuple[pd.DataFrame, pd.Series]:
    table, phases = yeast()
    genes = table.iloc[given["first"] : given["first"] + 120]
    return genes, phases[genes.index]


def edge_counts(given: dict[str, int], prior: bool = True) -> Ints:
    genes, phases = with_phases(given)
    S, phase = similarities(genes), phases.to_numpy()
    model = fit_mate_model(S, phases)
    positive = (model.weight if prior else model.evidence)(all_pairs(S.to_numpy())) > 0
    mates = all_pairs(phase[:, None] == phase)
    return np.array([mates.sum(), positive.sum(), (mates & positive).sum()])


QUESTIONS = [
    Answer(
        "working",
        3,
        by_hand=True,
        practice={"p": 0.1, "mu_t": 0.7, "mu_f": 0.1, "sigma": 0.2, "S": 0.5},
        draw=straight_model,
        right=working,
        steps=("the prior", "the weight", "the probability", "the similarity of weight 0"),
        mistakes=[
            Mistake(
                "You worked out the prior and then forgot it: the rest follows the evidence alone.",
                lambda given: [working(given)[0], *working(given, p=0.5)[1:]],
            ),
            Mistake(
                "Your prior is upside down. It should count against mates when they are rare.",
                lambda given: working(given, p=1 - given["p"]),
            ),
            Mistake(
                "Your line is too flat. Did you square σ?",
                lambda given: working(given, sigma=given["sigma"] ** 0.5),
            ),
            Mistake(
                "In place of the probability you gave the odds.",
                lambda given: [*(w := working(given))[:2], np.exp(w[1]), w[3]],
            ),
        ],
        hints=[
            "With equal sigmas the weight is a straight line in S. Find its slope first.",
            "The weight is the natural log of the odds. Odds of 3 to 1 are a probability of 3/4.",
            "The weight is 0 where the evidence just cancels the prior.",
        ],
    ),
    Function(
        "edge_weight",
        4,
        right=edge_weight,
        case=one_pair,
        sizes=(1, 2, 3),
        allow=["scipy.stats"],
        drive=drive_weight,
        mistakes=[
            Mistake(
                "You forgot the prior. This is the evidence alone, as if half of all pairs were "
                "mates.",
                lambda s, p, *curves: edge_weight(s, 0.5, *curves),
            ),
            Mistake(
                "Your prior is the log of a probability. It should be the log of the odds.",
                lambda s, p, *curves: edge_weight(s, p, *curves) + np.log(1 - p),
            ),
            Mistake(
                "This is right only for equal sigmas. A narrower curve is also a taller one.",
                lambda s, p, mu_t, sigma_t, mu_f, sigma_f: (
                    edge_weight(s, p, mu_t, sigma_t, mu_f, sigma_f) - np.log(sigma_f / sigma_t)
                ),
            ),
            Mistake(
                "The sign is reversed: this is the log-odds of non-mates.",
                lambda *arguments: -edge_weight(*arguments),
            ),
            Mistake(
                "This is the log to base 10. Weights use the natural log.",
                lambda *arguments: edge_weight(*arguments) / np.log(10),
            ),
            Mistake(
                "You hold the curve level past its turning point. Here, let it turn.",
                lambda s, *model: MateModel(*model).weight(s),
            ),
        ],
        hints=[
            "The weight has two parts. One of them does not depend on `s`.",
            "Write a small function for the log of a normal density, and call it twice.",
        ],
    ),
    Repair(
        "learn_model",
        3,
        right=learn_model,
        bug=lambda S, labels: learn_from(S, labels, np.triu_indices(len(S))),
        case=known_genes,
        sizes=(4, 5, 6),
        steps=("p", "mu_t", "sigma_t", "mu_f", "sigma_f"),
        mistakes=[
            Mistake(
                "The pairs are right, but the sigmas now divide by N − 1 where the model has N.",
                lambda S, labels: learn_from(S, labels, np.triu_indices(len(S), 1), ddof=1),
            ),
            Mistake(
                "Now every cell of S is used. That still includes some which are not pairs.",
                lambda S, labels: learn_from(S, labels, np.ones(S.shape, bool)),
            ),
        ],
        hints=[
            "Four genes make six pairs. How many does the function collect?",
            "Print the list `mates`. Is any of its values too good to be true?",
        ],
    ),
    Example(
        "odd_model",
        4,
        shape=(5,),
        needs=[
            Need(
                "p must be above 0 and at most 0.5, and both sigmas above 0.",
                lambda model: 0 < model[0] <= 0.5 and min(model[2], model[4]) > 0,
                fails_on=[0.9, 0.6, 0.2, 0, 0.2],
            ),
            Need(
                "Both means must lie between −1 and 1, and that of the mates must be the higher.",
                lambda model: -1 <= model[3] < model[1] <= 1,
                fails_on=[0.2, -0.6, 0.2, 0, 0.2],
            ),
            Need(
                "The weight at S = 0 is not negative.",
                lambda model: edge_weight(0, *model) < 0,
                fails_on=[0.5, 0.1, 0.2, -0.6, 0.2],
            ),
            Need(
                "The weight at S = −1 is not positive.",
                lambda model: edge_weight(-1, *model) > 0,
                fails_on=[0.5, 0.6, 0.1, 0, 0.3],
            ),
        ],
        hints=[
            "A straight line cannot do it. Which way up must the parabola be?",
            "Far from both means, the wider curve is the higher one.",
        ],
    ),
    Answer(
        "edge_counts",
        3,
        practice={"first": 0},
        draw=lambda random: {"first": int(random.integers(1, 637))},
        right=edge_counts,
        steps=("the pairs of mates", "the positive pairs", "the pairs that are both"),
        mistakes=[
            Mistake(
                "You forgot the prior, and counted the pairs whose evidence is positive.",
                lambda given: edge_counts(given, prior=False),
            ),
            Mistake("Each pair is counted twice.", lambda given: 2 * edge_counts(given)),
            Mistake(
                "You counted the whole matrix: each pair twice, and each gene with itself.",
                lambda given: 2 * edge_counts(given) + 120,
            ),
            Mistake(
                "Each gene is counted as a pair with itself.",
                lambda given: edge_counts(given) + 120,
            ),
        ],
        hints=[
            "You need `ll.similarities`, `ll.fit_mate_model` and the model's `weight`.",
            "`i, j = np.triu_indices(120, 1)` lists each pair once. Index NumPy arrays with them.",
        ],
    ),
    Written(
        "why_not_reuse",
        3,
        rubric={
            "Says which parameter changes, and in which direction.": 1,
            "Says what that does to the weights, and to the similarity at which they are 0.": 1,
            "Says what would be wrong with the graph if the old threshold were kept, and why.": 1,
        },
        hints=["Picture all the pairs that score just over the threshold. Which kind are they?"],
    ),
]
