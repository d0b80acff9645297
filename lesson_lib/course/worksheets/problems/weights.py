"""CLICK's model on paper: the weight of an edge, and the two ways to learn the parameters."""

from dataclasses import astuple
from itertools import combinations

import numpy as np
import pandas as pd

from ....algorithms import fit_mate_model as fit
from ....algorithms.bayes_rule import derive_weight
from ....algorithms.mate_model import MateModel, log_normal
from ....data.tables import Floats
from ....views.captions import Caption, Formula, fixed, number, tex
from ..problem import (
    Grid,
    Problem,
    Random,
    Variant,
    correlations,
    exact,
    first_steps,
    letters,
    narrated,
    spelled,
    symmetric,
    table_of,
    valued,
)

PARAMETERS = ["$p$", r"$\mu_T$", r"$\sigma_T$", r"$\mu_F$", r"$\sigma_F$"]
DENSITY = r"$e^{-(S - \mu)^2 / 2\sigma^2} / (\sqrt{2\pi} \, \sigma)$"
ESTIMATES = (
    r"$p = \sum z / N$, $\mu_T = \sum z S / \sum z$ and "
    r"$\sigma_T = \sqrt{\sum z (S - \mu_T)^2 / \sum z}$. For $\mu_F$ and $\sigma_F$, put $1 - z$ "
    "in place of $z$."
)
LINES = ["$f^M(S)$", "$f^N(S)$", "$f(S)$", "Probability of mates", "Odds of mates", "Weight $w$"]


def draw_weight(random: Random) -> Variant | None:
    """One pair of each sign. The sigmas differ, which they never do in the homework."""
    sigma_t, sigma_f = random.choice([0.15, 0.2, 0.25, 0.3], 2, replace=False).tolist()
    p, mu_t, mu_f = (int(random.integers(*ends)) / 20 for ends in [(1, 9), (10, 17), (-2, 3)])
    model, pairs = MateModel(p, mu_t, sigma_t, mu_f, sigma_f), random.integers(2, 16, 2) / 20
    weights = model.weight(pairs, hold=False)
    if weights.prod() > 0 or not all(0.3 < abs(w) < 3.5 for w in weights):
        return None
    if model.weight(-1, hold=False) > 0:  # the homework asks for such a model
        return None
    runs = [derive_weight.steps(model, s) for s in pairs]
    lines = np.array([[step.value for step in run[1:]] for run in runs]).T
    if lines[:2].min() < 0.01:
        return None
    rows = [[number(value, 3) for value in line] for line in lines]
    rows.append(["mates" if w > 0 else "non-mates" for w in weights])
    # The stepper's sentences speak of its coloured curves, so only its formulas are kept.
    formulas = [caption.formula for caption in narrated(runs[0], runs[0][1:])]
    working = [Caption("" if i else "For the first pair:", f) for i, f in enumerate(formulas)]
    given = [
        table_of("The model", pd.DataFrame([astuple(model)], [""], PARAMETERS)),
        table_of("Two pairs", pd.DataFrame([pairs], ["$S$"], ["First", "Second"])),
    ]
    return Variant(given, [rows], working)


WEIGHT = Problem(
    "weight",
    "The weight of an edge",
    ["derive_weight"],
    [
        f"A share $p$ of all pairs are mates. A similarity $S$ has the density {DENSITY}. With "
        r"$\mu_T$ and $\sigma_T$ that is $f^M(S)$, for mates. With $\mu_F$ and $\sigma_F$ it is "
        "$f^N(S)$, for non-mates.",
        "Among all pairs the density is $f(S) = p f^M(S) + (1 - p) f^N(S)$. By Bayes' rule, the "
        "probability of mates is $p f^M(S) / f(S)$. The odds are $p f^M(S) / ((1 - p) f^N(S))$, "
        "and the weight is their natural logarithm. Keep three significant figures.",
    ],
    [Grid("Both pairs", ["", "First pair", "Second pair"], [*LINES, "Mates or non-mates?"])],
    draw_weight,
)


def parameters(model: MateModel) -> list[str]:
    return [fixed(value, 3) for value in astuple(model)]


def estimates(model: MateModel, S: Floats, z: Floats, pairs: int, when: str) -> list[Caption]:
    """`z` is the number of mates at each similarity."""
    mates, spread = tex(z.sum()), tex(np.sum(z * (S - model.mu_t) ** 2))
    formulas = [
        Formula("p", r"\sum z / N", f"{mates} / {pairs}", f"{model.p:.3f}"),
        Formula(
            r"\mu_T", r"\sum z S / \sum z", f"{tex(np.sum(z * S))} / {mates}", f"{model.mu_t:.3f}"
        ),
        Formula(
            r"\sigma_T",
            r"\sqrt{\sum z (S - \mu_T)^2 / \sum z}",
            rf"\sqrt{{{spread} / {mates}}}",
            f"{model.sigma_t:.3f}",
        ),
    ]
    return [Caption("" if i else when, formula) for i, formula in enumerate(formulas)]


def draw_known(random: Random) -> Variant | None:
    """Clusters of three and two, and one gene that must be left out."""
    labels = random.permutation([0, 0, 0, 1, 1, -1])
    S = correlations(1.5 * random.normal(size=(3, 8))[labels] + random.normal(size=(6, 8)))
    if S is None:
        return None
    known = list(combinations(np.flatnonzero(labels >= 0), 2))
    values = np.array([S.to_numpy()[pair] for pair in known])
    z = np.array([labels[i] == labels[j] for i, j in known])
    if values[z].mean() < values[~z].mean() + 0.3 or min(values[z].std(), values[~z].std()) < 0.07:
        return None
    model = fit.fit_mate_model.steps(S, labels)[-1].model
    names = np.array([spelled(pair) for pair in known])
    answers = [[[valued(names[kind], values[kind])] for kind in (z, ~z)], [parameters(model)]]
    cells = [["?" if label < 0 else label for label in labels]]
    given = [
        table_of("Similarities $S$", S),
        Grid("Known clusters", ["", *letters(6)], [""], cells, half=True),
    ]
    working = estimates(model, values, z * 1.0, len(z), "The five known genes give ten pairs.")
    return Variant(given, answers, working)


KNOWN = Problem(
    "known",
    "Learning the model from a partial solution",
    ["fit_mate_model"],
    [
        "Use only the $N$ pairs of genes whose clusters are both known. Set $z = 1$ for mates, "
        "which share a cluster, and $z = 0$ for non-mates.",
        f"Then {ESTIMATES} Keep three decimal places.",
    ],
    [
        Grid(
            "The known pairs",
            ["", "Each pair and its similarity"],
            ["Mates", "Non-mates"],
            widths=[1, 5],
            tall=True,
        ),
        Grid("The model", ["", *PARAMETERS], ["Estimate"]),
    ],
    draw_known,
)


def draw_pairs_em(random: Random) -> Variant | None:
    """The first guess takes the two highest values, and the E step changes it."""
    values = (
        np.cumsum([random.integers(-8, -2), *random.integers(3, 7, 3), random.integers(4, 8)]) / 20
    )
    if values[-1] > 0.95:
        return None
    counts = np.array([*random.multinomial(17, [0.3, 0.4, 0.3]), 0, 0]) + 2
    counts[3:] = [(4, 1), (3, 2)][random.integers(2)]  # 28 pairs in all
    S = symmetric(np.repeat(values, counts), 8, diagonal=1)
    _, guess, first, expected, second = first_steps(fit.fit_mate_model.run(S), 5)
    m, z = first.model, expected.z
    f = np.exp([log_normal(values, m.mu_t, m.sigma_t), log_normal(values, m.mu_f, m.sigma_f)])
    if m.sigma_t < 0.09 or np.abs(z - guess.z).max() < 0.1 or abs(second.model.p - m.p) < 0.005:
        return None
    e_step = [[fixed(value, 3) for value in row] for row in [*f, z]]
    mate, other = tex(m.p * f[0, 3], 3), tex((1 - m.p) * f[1, 3], 3)
    share = Formula(
        "z", "p f^M / (p f^M + (1 - p) f^N)", f"{mate} / ({mate} + {other})", f"{z[3]:.3f}"
    )
    working = [
        *estimates(m, values, guess.z * counts, 28, "M step 1 counts the guessed mates."),
        Caption(f"The E step shares out each pair. At S = {exact(values[3])}:", share),
        *estimates(second.model, values, z * counts, 28, "M step 2 counts fractions of pairs."),
    ]
    table = pd.DataFrame([values, counts, guess.z], ["$S$", "Pairs", "Guess at $z$"], [*"abcde"])
    answers = [[parameters(m)], e_step, [parameters(second.model)[:3]]]
    return Variant([table_of("The 28 pairs of eight genes", table, half=False)], answers, working)


PAIRS_EM = Problem(
    "learn",
    "Learning the model by EM",
    ["fit_mate_model"],
    [
        "No clusters are known, so we guess that the most similar pairs are mates. Each sum runs "
        "over all $N = 28$ pairs, so count each column as often as it has pairs.",
        f"M step: {ESTIMATES}",
        "E step: $z = p f^M / (p f^M + (1 - p) f^N)$. Each density is "
        rf"{DENSITY}, with $\mu_T$ and $\sigma_T$ for $f^M$, and $\mu_F$ and $\sigma_F$ for "
        "$f^N$. Keep three decimal places.",
    ],
    [
        Grid("M step 1", ["", *PARAMETERS], ["Estimate"]),
        Grid("E step", ["", *"abcde"], ["$f^M$", "$f^N$", "$z$"]),
        Grid("M step 2, for the mates", ["", *PARAMETERS[:3]], ["Estimate"]),
    ],
    draw_pairs_em,
)
