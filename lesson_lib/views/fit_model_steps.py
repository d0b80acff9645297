"""The steps of learning CLICK's model: the pairs are shared out, and the curves follow."""

from collections.abc import Sequence
from dataclasses import astuple
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ..algorithms.fit_mate_model import LEAST_GAIN, Estimated, Expected, Sorted, Start
from ..data.tables import Floats
from .captions import Caption, Formula, counted, number, term, tex
from .ledger import Ledger
from .marks import padded, panel
from .mate_curves import add_key, bin_edges, densities, draw_curves, histogram
from .questions import Question, choice_question
from .scenes import StepView
from .style import BLUE, HIGHLIGHT, INK, ORANGE, PALE

PARAMETERS = ("p", "μT", "σT", "μF", "σF")
PARTS = {"p": [0], "mu": [1, 3], "sigma": [2, 4], "all": [0, 1, 2, 3, 4]}


class FitModelSteps(StepView):
    """With EM, steps 2r and 2r + 1 are the M and the E of round r."""

    title = "The similarities, shared between mates and non-mates, beside the five parameters"

    def __init__(self, steps: Sequence[Any]) -> None:
        self.steps, self.pairs, self.known = steps, steps[0].pairs, steps[1].known
        self.total, self.edges = self.pairs.counts.sum(), bin_edges(self.pairs)
        self.heights = histogram(self.pairs, np.ones(len(self.pairs.values)), self.edges)
        self.trace = [step.log_likelihood for step in steps if isinstance(step, Expected)]
        # The pair that E steps work through is the one most in doubt at the end.
        self.example = int(np.abs(self._latest(len(steps) - 1, "z") - 0.5).argmin())

    def layout(self, figure: Figure) -> None:
        self.ax = panel(
            figure, 0.08, 0.66 if self.known else 0.5, xlabel="Similarity S", ylabel="Density"
        )
        self.ax.set(xlim=padded(self.edges), ylim=(0, 1.15 * self.heights.max()))
        add_key(self.ax)
        left, right = (0.73, 0.95) if self.known else (0.52, 0.68)
        self.ledger = Ledger(figure, left, right, "The model", len(PARAMETERS) + 1)
        if not self.known:
            self.rise = panel(figure, 0.78, 0.98, xlabel="Round", title="Mean log-likelihood")
            self.rise.set(xlim=(0, len(self.trace) + 1), ylim=padded(self.trace))
            self.rise.xaxis.set_major_locator(MaxNLocator(3, integer=True))
            self.rise.yaxis.set_major_formatter(lambda value, _: number(value, 5))

    def draw(self, index: int) -> Caption:
        step, z, model = self.steps[index], self._latest(index, "z"), self._latest(index, "model")
        mates = 0 * self.heights if z is None else histogram(self.pairs, z, self.edges)
        x, low, high = (
            np.repeat(self.edges, 2)[1:-1],
            np.repeat(mates, 2),
            np.repeat(self.heights, 2),
        )
        self.ax.fill_between(
            x,
            low,
            high,
            color=PALE if z is None else ORANGE,
            alpha=1 if z is None else 0.35,
            linewidth=0,
        )
        self.ax.fill_between(x, 0, low, color=BLUE, alpha=0.45, linewidth=0)
        if model:
            part = getattr(step, "part", "")
            shown = {"p": [0], "mu": [0, 1, 3]}.get(part, PARTS["all"])
            lines = {row: (PARAMETERS[row], astuple(model)[row]) for row in shown}
            self.ledger.draw(lines, PARTS.get(part, []))
            if part == "mu":
                self.ax.vlines([model.mu_t, model.mu_f], *self.ax.get_ylim(), colors=[BLUE, ORANGE])
            elif part != "p":
                draw_curves(self.ax, model, scaled=True)
        done = self.trace[: max(index - 1, 0) // 2]
        if done:
            self.rise.plot(np.arange(len(done)) + 1, done, color=INK)
            self.rise.plot(len(done), done[-1], "o", color=HIGHLIGHT, mec=INK, markersize=9)
        if isinstance(step, Expected):
            self.ax.axvline(self.pairs.values[self.example], color=INK, linestyle=":")
        return self._caption(index, z, model)

    def _caption(self, index: int, z: Floats, model: Any) -> Caption:
        step = self.steps[index]
        if isinstance(step, Start):
            n = step.genes
            sentence = (
                f"The {n:,} genes give {self.total:,.0f} pairs. This is the histogram of "
                "their similarities."
            )
            return Caption(
                sentence, Formula("N", "n(n - 1)/2", rf"{n} \cdot {n - 1}/2", f"{self.total:.0f}")
            )
        mates = z @ self.pairs.counts
        if isinstance(step, Sorted):
            sentence = (
                "The labels say which pairs are mates: those whose genes are in the same cluster."
                if self.known
                else (
                    "Nobody has told us the mates, so we start by guessing that they are the "
                    "most similar pairs."
                )
            )
            numbers = rf"{mates:.0f} \cdot 1 + {self.total - mates:.0f} \cdot 0"
            return Caption(sentence, Formula(r"\text{mates}", r"\sum z", numbers, f"{mates:.0f}"))
        if isinstance(step, Estimated):
            return self._estimate_caption(index, z)
        if isinstance(step, Expected):
            s = self.pairs.values[self.example]
            blue, orange = (tex(height, 3) for height in densities(model, s, scaled=True))
            sentence = (
                f"E step {index // 2}: each pair is shared out by the heights of the two "
                f"curves. At the dotted line, S = {number(s, 3)}, the mates' share is "
                f"{number(z[self.example], 3)}."
            )
            return Caption(
                sentence,
                Formula(
                    "z",
                    "p f^M / (p f^M + (1 - p) f^N)",
                    f"{blue} / ({blue} + {orange})",
                    tex(z[self.example], 3),
                ),
            )
        rounds = counted(len(self.trace), "round")
        sentence = (
            f"After {rounds} the log-likelihood has stopped rising, so this is the model."
            if step.gain < LEAST_GAIN
            else f"EM stops at its limit of {rounds}, with the log-likelihood still rising."
        )
        now, before = self.trace[-1], self.trace[-1] - step.gain
        return Caption(
            sentence,
            Formula(
                r"\text{gain}",
                r"\text{now} - \text{before}",
                f"{tex(now, 10)} - {term(before, 10)}",
                tex(step.gain, 2),
            ),
        )

    def _estimate_caption(self, index: int, z: Floats) -> Caption:
        step, counts = self.steps[index], z * self.pairs.counts
        model, mates = step.model, counts.sum()
        squares = counts @ ((self.pairs.values - model.mu_t) ** 2 + self.pairs.variances)
        part = step.part if self.known else ("p", "mu", "sigma")[(index // 2 - 1) % 3]
        sentence, formula = {
            "p": (
                "p is the blue share of the histogram.",
                Formula(
                    "p", r"\sum z \,/\, N", f"{tex(mates)} / {self.total:.0f}", tex(model.p, 3)
                ),
            ),
            "mu": (
                "μT is the mean of the blue part, and μF the mean of the orange part.",
                Formula(
                    r"\mu_T",
                    r"\sum z S \,/ \sum z",
                    f"{tex(counts @ self.pairs.values)} / {tex(mates)}",
                    tex(model.mu_t, 3),
                ),
            ),
            "sigma": (
                "σT is the spread of the blue part about its mean, and σF that of the orange part.",
                Formula(
                    r"\sigma_T",
                    r"\sqrt{\sum z (S - \mu_T)^2 / \sum z}",
                    rf"\sqrt{{{tex(squares)} / {tex(mates)}}}",
                    tex(np.sqrt(squares / mates), 3),
                ),
            ),
        }[part]
        opening = "" if self.known else f"M step {index // 2}: the curves move to fit the colours. "
        return Caption(opening + sentence, formula)

    def question(self, index: int) -> Question | None:
        step = self.steps[index]
        if isinstance(step, Expected):
            s, z = self.pairs.values[self.example], step.z[self.example]
            blue, orange = densities(self.steps[index - 1].model, s, scaled=True)
            prompt = (
                f"At S = {number(s, 3)} the blue curve is {number(blue, 3)} high and the "
                f"orange one {number(orange, 3)}. What is z there?"
            )
            mistakes = [
                (number(1 - z, 3), "That is the non-mates' share."),
                (str(round(z)), "EM shares a pair out, and does not pick a side."),
            ]
            return choice_question(prompt, number(z, 3), "Blue over the sum of the two.", mistakes)
        if not isinstance(step, Estimated) or step.part not in ("p", "all"):
            return None
        p, mates = step.model.p, self._latest(index, "z") @ self.pairs.counts
        prompt = f"The z of the {self.total:,.0f} pairs add up to {number(mates)}. What is p?"
        mistakes = [
            (number(p / (1 - p), 3), "Those are the odds. Divide by all the pairs."),
            (number(1 - p, 3), "That is the share of non-mates."),
        ]
        return choice_question(prompt, number(p, 3), "It is the mean of z.", mistakes)

    def phase(self, index: int) -> object:
        return (index // 2).bit_length()  # each phase has twice the rounds of the last

    def _latest(self, index: int, field: str) -> Any:
        return next((getattr(s, field) for s in self.steps[index::-1] if hasattr(s, field)), None)
