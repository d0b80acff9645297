"""The weight of one edge, derived from Bayes' rule a line at a time."""

from collections.abc import Sequence
from math import log10
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from .captions import Caption, Formula, number, term, tex
from .ledger import Ledger
from .marks import panel, strokes
from .mate_curves import KINDS, add_key, densities, draw_curves
from .questions import Question, choice_question
from .scenes import StepView
from .style import GREY, INK

LINES = (
    "Odds of mates, before S",
    "Density of S for mates",
    "Density of S for non-mates",
    "Density of S for any pair",
    "Probability of mates, given S",
    "Odds of mates, given S",
    "Weight",
)
SCALED_FROM = 3


class BayesSteps(StepView):
    title = "The densities of mates and non-mates at one similarity, beside the lines of working"

    def __init__(self, steps: Sequence[Any]) -> None:
        self.model, self.s = steps[0].model, steps[0].similarity
        self.values = [self.model.p / (1 - self.model.p), *(step.value for step in steps[1:])]

    def layout(self, figure: Figure) -> None:
        m = self.model
        ends = [
            m.mu_t - 3 * m.sigma_t,
            m.mu_t + 3 * m.sigma_t,
            m.mu_f - 3 * m.sigma_f,
            m.mu_f + 3 * m.sigma_f,
            self.s,
        ]
        self.ax = panel(figure, 0.08, 0.55, xlabel="Similarity S", ylabel="Density")
        self.ax.set(xlim=(min(ends), max(ends)), ylim=(0, 0.44 / min(m.sigma_t, m.sigma_f)))
        self.ax.axvline(self.s, color=GREY, linestyle=":")
        add_key(self.ax)
        self.ledger = Ledger(figure, 0.6, 0.99, f"A pair with S = {number(self.s)}", len(LINES))

    def draw(self, index: int) -> Caption:
        scaled = index >= SCALED_FROM
        draw_curves(self.ax, self.model, scaled)
        if scaled:
            draw_curves(self.ax, self.model, scaled=False, width=0.5)
        heights = densities(self.model, self.s, scaled)[:index]
        for height, colour in zip(heights, KINDS.values(), strict=False):
            strokes(
                self.ax,
                [[(self.ax.get_xlim()[0], height), (self.s, height)]],
                colour,
                1.2,
                linestyle="--",
            )
            self.ax.plot(self.s, height, "o", color=colour, mec=INK, markersize=11, clip_on=False)
        self.ledger.draw({row: (LINES[row], self.values[row]) for row in range(index + 1)}, [index])
        return self._caption(index)

    def _caption(self, index: int) -> Caption:
        m, value = self.model, tex(self.values[index], 3)
        _, f_t, f_f, total, chance, odds, weight = self.values
        p, q, mate, other = (tex(x, 3) for x in (m.p, 1 - m.p, m.p * f_t, (1 - m.p) * f_f))
        if index in (1, 2):
            kind, f, x, mu, sigma = [
                ("mates", "M", "T", m.mu_t, m.sigma_t),
                ("non-mates", "N", "F", m.mu_f, m.sigma_f),
            ][index - 1]
            sentence = (
                f"S lies {number(abs(self.s - mu) / sigma, 3)} σ from the mean of the {kind}. The "
                f"height of their curve there says how usual such a similarity is for {kind}."
            )
            symbols = rf"e^{{-(S - \mu_{x})^2 / 2\sigma_{x}^2}} / (\sqrt{{2\pi}}\,\sigma_{x})"
            numbers = (
                rf"e^{{-({tex(self.s)} - {term(mu, 3)})^2 / (2 \cdot {tex(sigma, 3)}^2)}} / "
                rf"(2.507 \cdot {tex(sigma, 3)})"
            )
            return Caption(sentence, Formula(f"f^{f}(S)", symbols, numbers, value))
        favoured = "mates" if weight > 0 else "non-mates" if weight < 0 else "neither"
        sentence, name, symbols, numbers = {
            0: (
                "Before we look at its similarity, a pair has probability "
                f"{number(m.p, 3)} of being mates.",
                r"\text{prior odds}",
                "p / (1 - p)",
                f"{p} / {q}",
            ),
            3: (
                "Each curve shrinks to its kind's share of the pairs. The two heights "
                "now add up to the density of S among all pairs.",
                "f(S)",
                "p f^M(S) + (1 - p) f^N(S)",
                f"{mate} + {other}",
            ),
            4: (
                "Of all the pairs with this similarity, the mates' share is the blue "
                "height over the total. That is Bayes' rule.",
                r"\Pr(\text{mates} \mid S)",
                "p f^M(S) / f(S)",
                f"{mate} / {tex(total, 3)}",
            ),
            5: (
                "Divide by the probability of non-mates. Both have f(S) below the line, "
                "so it cancels, leaving the blue height over the orange one.",
                r"\text{odds}",
                r"\frac{p f^M(S) / f(S)}{(1 - p) f^N(S) / f(S)}",
                f"{mate} / {other}",
            ),
            6: (
                "The log turns even odds into 0, and turns products into sums. This "
                f"pair's weight favours {favoured}.",
                "w",
                r"\ln \frac{p f^M(S)}{(1 - p) f^N(S)}",
                rf"\ln {tex(odds, 3)}",
            ),
        }[index]
        return Caption(sentence, Formula(name, symbols, numbers, value))

    def question(self, index: int) -> Question | None:
        p, (_, f_t, f_f, _, chance, odds, _) = self.model.p, self.values
        asked = {
            3: (
                "What is the density of S among all pairs?",
                "Each density counts by its share of the pairs.",
                [
                    (f_t + f_f, "That forgets the shares p and 1 − p."),
                    (p * f_t, "That is only the mates' part."),
                ],
            ),
            4: (
                "What is the probability that the pair are mates?",
                "It is the blue height over the sum of the two.",
                [
                    (f_t / (f_t + f_f), "That ignores how rare mates are."),
                    (p, "That was before we saw S."),
                ],
            ),
            5: (
                "What are the odds that they are mates?",
                "Odds are the probability for, over the probability against.",
                [
                    (f_t / f_f, "That is the ratio of the densities, without the prior odds."),
                    (1 / odds, "Those are the odds against."),
                ],
            ),
            6: (
                "What is the weight?",
                "It is the natural log of the odds.",
                [
                    (
                        np.log(chance),
                        "That is the log of the probability, which is never positive.",
                    ),
                    (log10(odds), "That is the log to base 10."),
                ],
            ),
        }
        if index not in asked:
            return None
        prompt, why, slips = asked[index]
        mistakes = [(number(value, 3), feedback) for value, feedback in slips]
        return choice_question(prompt, number(self.values[index], 3), why, mistakes)

    def phase(self, index: int) -> object:
        return (index + 1) // 2
