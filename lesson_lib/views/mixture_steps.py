"""The steps of EM: genes and components, beside the weights and the rising log-likelihood."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from ..algorithms.gaussians import Gaussians, expect
from ..algorithms.mixture import Expected, NewMeans, NewVariances, NewWeights, Start, collapsed
from ..data.tables import Floats
from .captions import Caption, Formula, counted, number, tex, vector
from .departures import departs, error_formula
from .marks import panel, strokes
from .mixture_marks import SURE, bayes_formula, draw_components, draw_shares, mark_gene
from .plane import FEW, Plane
from .progress import Progress
from .questions import Question, choice_question
from .scenes import StepView
from .style import HIGHLIGHT, INK, PALE, cluster_colour


class MixtureSteps(StepView):
    """After the start, each iteration is four steps: E, then the three updates of M."""

    title = "EM: the genes and the components, beside their weights and the log-likelihood"
    height = 3.5  # the pseudocode has seven lines

    def __init__(self, steps: Sequence[Any]) -> None:
        self.steps, self.points, self.k = steps, steps[0].points, len(steps[0].model.weights)
        self.covariance, self.plane = steps[0].covariance, Plane.of(self.points)
        fits = [step.log_likelihood for step in steps[1::4]]
        self.progress = Progress("ln L", "iteration", range(len(fits)), fits)
        self.latest: tuple[int, Floats] = 0, np.empty(0)

    def layout(self, figure: Figure) -> None:
        self.plane.layout(figure, 0.08, 0.56, self.plane.place(self.steps[0].model.means))
        top = 1.1 * max(step.model.weights.max() for step in self.steps)
        self.bars = panel(figure, 0.62, 0.72, 0.17, 0.91, title="Weights", xlabel="component")
        self.bars.set(xlim=(-0.6, self.k - 0.4), ylim=(0, top))
        self.bars.set_xticks(range(0, self.k, -(-self.k // (5 if self.k <= 10 else 3))))
        self.progress.layout(figure, 0.81)

    def draw(self, index: int) -> Caption:
        step, plane, before = self.steps[index], self.plane, self.steps[max(index - 1, 0)].model
        means = plane.place(step.model.means)
        plane.centres(means)
        draw_components(plane, step.model)
        self._draw_weights(step.model.weights, before.weights, isinstance(step, NewWeights))
        self.progress.draw((index + 3) // 4, new=isinstance(step, Expected))
        if isinstance(step, Start):
            plane.genes()
            return self._start_caption(step.model)
        draw_shares(plane, z := self._shares(index))
        if isinstance(step, Expected) and departs(z, bayes := self._bayes(index)):
            j, gene = divmod(int(np.abs(z - bayes).argmax()), self.points.n)
            mark_gene(plane, gene, means)
            return self._not_bayes_caption(z[j, gene], bayes[j, gene], j, gene)
        if isinstance(step, Expected):
            gene = int(z.max(axis=0).argmin())
            mark_gene(plane, gene, means)
            return self._expected_caption(step.model, z, gene)
        if isinstance(step, NewWeights):
            return self._weights_caption(z, self._most_changed(index))
        if isinstance(step, NewMeans):
            plane.moves(plane.place(before.means), means)
            return self._means_caption(z, self._most_changed(index))
        if isinstance(step, NewVariances):
            draw_components(plane, step.model, HIGHLIGHT, 7)
            if plane.m > 1:
                draw_components(plane, before, PALE)
            return self._variances_caption(step.model, z, self._most_changed(index))
        return self._finished_caption(step)

    def _draw_weights(self, weights: Floats, before: Floats, new: bool) -> None:
        width = 48 / self.k
        for j, weight in enumerate(weights):
            strokes(
                self.bars, [[(j, 0), (j, weight)]], cluster_colour(j), width, solid_capstyle="butt"
            )
        if new:
            self.bars.axhspan(0, 2, color=HIGHLIGHT, zorder=0)
            strokes(
                self.bars, [[(j - 0.4, w), (j + 0.4, w)] for j, w in enumerate(before)], INK, 1.5
            )

    def _start_caption(self, model: Gaussians) -> Caption:
        (n, m), total = self.points.x.shape, self.points.squared_distances(model.means).min(0).sum()
        shape = "curves are their densities" if m == 1 else "circles lie 2σ from the means"
        sentence = (
            f"EM starts from {counted(self.k, 'component')} of equal weight; the {shape}. The "
            "first variance comes from W, the k-means cost of these means."
        )
        numbers = rf"{tex(total)} / ({n} \cdot {m})"
        return Caption(sentence, Formula(r"\sigma^2", "W / (n m)", numbers, tex(total / (n * m))))

    def _expected_caption(self, model: Gaussians, z: Floats, gene: int) -> Caption:
        j = int(z[:, gene].argmax())
        formula, remark = bayes_formula(model.weights, self._log_densities(model, gene), j)
        key = "its pie shows how" if self.points.n <= FEW else f"grey if no share reaches {SURE}"
        sentence = (
            f"E: Bayes' rule shares out each gene ({key}). Most in doubt is gene "
            f"{self.plane.names[gene]}, with {z[j, gene]:.0%} in component {j}.{remark}"
        )
        return Caption(sentence, formula)

    def _not_bayes_caption(self, held: float, bayes: float, j: int, gene: int) -> Caption:
        sentence = (
            f"E: gene {self.plane.names[gene]} has been given a share of {number(held, 3)} in "
            f"component {j}, but Bayes' rule gives {number(bayes, 3)}."
        )
        return Caption(sentence, error_formula(f"z_{{i{j}}}", r"\text{Bayes}", held, bayes))

    def _weights_caption(self, z: Floats, j: int) -> Caption:
        size, n = z[j].sum(), self.points.n
        sentence = (
            f"M, weights: the shares in component {j} add up to {number(size)} of the {n:,} genes. "
            "That fraction is its new weight; the black ticks mark the old ones."
        )
        symbols = rf"n_{{{j}}} / n, \text{{ where }} n_{{{j}}} = \sum\nolimits_i z_{{i{j}}}"
        return Caption(
            sentence, Formula(rf"\pi_{{{j}}}", symbols, f"{tex(size)} / {n}", tex(size / n, 3))
        )

    def _means_caption(self, z: Floats, j: int) -> Caption:
        size = z[j].sum()
        total = z[j] @ self.points.x + size * self.points.origin
        sentence = (
            "M, means: every gene pulls on every mean, in proportion to its share. The mean of "
            f"component {j} moves farthest."
        )
        symbols = rf"\sum\nolimits_i z_{{i{j}}} x_i \,/\, n_{{{j}}}"
        numbers = f"{vector(total, 4)} / {tex(size)}"
        return Caption(sentence, Formula(rf"\mu_{{{j}}}", symbols, numbers, vector(total / size)))

    def _variances_caption(self, model: Gaussians, z: Floats, j: int) -> Caption:
        (n, m), size = self.points.x.shape, z[j].sum()
        if self.covariance == "full" and m > 1:
            first, second = (self.points.x[:, :2] - model.means[j, :2]).T
            total, count, below = z[j] @ (first * second), size, tex(size)
            name = rf"(\Sigma_{{{j}}})_{{12}}"
            symbols = (
                rf"\sum\nolimits_i z_{{i{j}}} (x_{{i1}} - \mu_{{{j}1}}) (x_{{i2}} - \mu_{{{j}2}}) "
                rf"\,/\, n_{{{j}}}"
            )
            told = (
                f"each ellipse is refitted. The formula is one entry of component {j}'s matrix: "
                "how the first two columns vary together"
            )
        elif self.covariance == "shared":
            total = (z * self.points.squared_distances(model.means)).sum()
            name, count, below = r"\sigma^2", n * m, rf"({n} \cdot {m})"
            symbols = r"\sum\nolimits_{ij} z_{ij} \|x_i - \mu_j\|^2 \,/\, (n m)"
            told = "the one shared variance is the weighted mean square of all the distances"
        else:
            total = z[j] @ self.points.squared_distances(model.means)[j]
            name, count, below = rf"\sigma_{{{j}}}^2", size * m, rf"({tex(size)} \cdot {m})"
            symbols = rf"\sum\nolimits_i z_{{i{j}}} \|x_i - \mu_{{{j}}}\|^2 \,/\, (n_{{{j}}} m)"
            told = f"each component takes its own weighted mean square. That of {j} changes most"
        formula = Formula(name, symbols, f"{tex(total)} / {below}", tex(total / count, 3))
        return Caption(f"M, variances: {told}.{self._collapse_remark(model)}", formula)

    def _finished_caption(self, step: Any) -> Caption:
        before, after = self.progress.y[-2:]
        sentence = (
            f"After {counted(step.iterations, 'iteration')} the log-likelihood has all but stopped "
            "rising. This is a local optimum; another start might do better."
            if step.converged
            else "EM stopped at its iteration limit, before it had settled. Raise max_iter."
        )
        numbers = f"{tex(after, 7)} - ({tex(before, 7)})"
        symbols = r"\ln L_{\text{now}} - \ln L_{\text{before}}"
        formula = Formula(r"\text{gain}", symbols, numbers, tex(after - before, 2))
        return Caption(sentence + self._collapse_remark(step.model), formula)

    def _collapse_remark(self, model: Gaussians) -> str:
        fallen = collapsed(model, self.steps[0].floor)
        return f" Component {fallen[0]} has collapsed." if fallen else ""

    def question(self, index: int) -> Question | None:
        step = self.steps[index]
        if isinstance(step, Expected):
            z = self._bayes(index)
            gene = int(z.max(axis=0).argmin())
            j = int(z[:, gene].argmax())
            odds = z[:, gene] / z[j, gene]
            order = np.argsort(-odds, kind="stable")[:4]
            prompt = (
                f"For gene {self.plane.names[gene]}, weight times density is in the ratio "
                f"{' : '.join(number(round(10 * odds[i], 1)) for i in order)}"
                f"{' : …' * (self.k > 4)}, with component {j} first. What is its share in {j}?"
            )
            mistakes = [
                (1, "That is what k-means would say. EM gives the other components their part."),
                (1 / self.k, "Equal shares would need equal terms."),
                (1 - z[j, gene], "That is what all the other components get."),
            ]
            return _estimate(prompt, z[j, gene], "Divide its term by the sum of all.", mistakes)
        if isinstance(step, NewWeights):
            z, j, n = self._shares(index), self._most_changed(index), self.points.n
            prompt = (
                f"The {n:,} genes' shares in {j} add up to {number(z[j].sum(), 3)}. Its new weight?"
            )
            mistakes = [
                ((z.argmax(axis=0) == j).mean(), "That counts whole genes, and EM counts shares."),
                (self.steps[index - 1].model.weights[j], "That is its old weight."),
                (z[j].sum(), "Weights add up to 1, so divide by the number of genes."),
            ]
            return _estimate(prompt, z[j].mean(), "It is the mean of the shares.", mistakes)
        if isinstance(step, NewVariances):
            j = self._most_changed(index)
            old, new = (self.steps[i].model.variances[j].mean() for i in (index - 1, index))
            if abs(new - old) > 0.05 * old:
                why = f"Its mean variance goes from {number(old, 3)} to {number(new, 3)}."
                right, wrong = ("Grow", "Shrink") if new > old else ("Shrink", "Grow")
                prompt = f"Will component {j} grow or shrink to fit its share of the genes?"
                return choice_question(prompt, right, why, [(wrong, why)])
        return None

    def phase(self, index: int) -> object:
        return (index + 3) // 4

    def _shares(self, index: int) -> Floats:
        """Those of the latest E step. It keeps them only if a learner's function made them."""
        at = index - (index - 1) % 4
        return getattr(self.steps[at], "z", self._bayes(at))

    def _bayes(self, at: int) -> Floats:
        if self.latest[0] != at:
            self.latest = at, expect(self.points, self.steps[at].model)[0]
        return self.latest[1]

    def _log_densities(self, model: Gaussians, gene: int) -> Floats:
        gaps = self.points.x[gene] - model.means
        along = gaps if model.axes is None else (gaps[:, None] @ model.axes)[:, 0]
        return -0.5 * (along**2 / model.variances + np.log(2 * np.pi * model.variances)).sum(axis=1)

    def _most_changed(self, index: int) -> int:
        """Of the components that have any weight, the one that this step alters most."""
        old, new = (self.steps[i].model for i in (index - 1, index))
        change = (
            np.abs(new.weights - old.weights)
            + ((new.means - old.means) ** 2).sum(axis=1)
            + np.abs(new.variances.mean(axis=1) - old.variances.mean(axis=1))
        )
        return int(np.where(new.weights > 0, change, -1).argmax())


def _estimate(prompt: str, right: float, why: str, mistakes: list[Any]) -> Question | None:
    slips = [(f"{value:.2f}", text) for value, text in mistakes if abs(value - right) > 0.015]
    return choice_question(prompt, f"{right:.2f}", why, slips)
