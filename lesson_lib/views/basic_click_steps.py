"""The steps of Basic-CLICK: the graph is cut up as its recursion tree grows."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.figure import Figure

from ..algorithms.basic_click import Kernel, Singleton, Split, Start, Weighed
from ..data.tables import Ints
from .captions import Caption, Formula, counted, number, tex
from .marks import blank_panel, label, strokes
from .questions import Question, choice_question
from .scenes import StepView
from .style import GREY, HIGHLIGHT, INK, PALE, cluster_colour
from .weight_graphs import MOST_DRAWN, GraphPanel, MatrixPanel, joint_name, listed, summed


class Node(NamedTuple):
    part: Ints
    left: int  # its first leaf, in the order that the recursion reaches them
    depth: int
    parent: int
    born: int  # the step that made it


class BasicClickSteps(StepView):
    title = "The graph beside the recursion tree of Basic-CLICK"

    def __init__(self, steps: Sequence[Any]) -> None:
        self.steps, self.names, self.weights = steps, steps[0].names, steps[0].weights
        self.n, self.labels = len(self.names), steps[-1].labels
        self.nodes, waiting = [Node(np.arange(self.n), 0, 0, 0, 0)], [0]
        self.current, self.ended = [0], {}  # the node of each step; the step that ends each leaf
        for index, step in enumerate(steps[1:-1], start=1):
            at = waiting.pop() if isinstance(step, Weighed | Singleton) else self.current[-1]
            self.current.append(at)
            if isinstance(step, Split):
                left, depth = self.nodes[at].left, self.nodes[at].depth + 1
                waiting += [len(self.nodes) + 1, len(self.nodes)]
                for half, offset in zip(step.halves, (0, len(step.halves[0])), strict=True):
                    self.nodes.append(Node(half, left + offset, depth, at, index))
            elif not isinstance(step, Weighed):
                self.ended[at] = index
        self.xy = np.array([(node.left + len(node.part) / 2, node.depth) for node in self.nodes])

    def layout(self, figure: Figure) -> None:
        order = np.concatenate([self.nodes[leaf].part for leaf in self.ended])
        self.graph: GraphPanel | MatrixPanel = (
            GraphPanel(figure, 0.02, 0.52, self.names)
            if self.n <= MOST_DRAWN
            else MatrixPanel(figure, 0.04, 0.5, self.weights, order)
        )
        deepest = max(self.xy[:, 1].max(), 2)
        self.tree = blank_panel(figure, 0.55, 0.98, title="The recursion tree")
        self.tree.set(xlim=(-0.03 * self.n, 1.03 * self.n), ylim=(1.15 * deepest, -0.12 * deepest))
        self.named = self.n <= MOST_DRAWN and deepest <= 8

    def draw(self, index: int) -> Caption:
        step, last = self.steps[index], index == len(self.steps) - 1
        fills = np.full(self.n, "white", dtype=object)
        for leaf, ended in self.ended.items():
            if ended <= index:
                fills[self.nodes[leaf].part] = self._colour(leaf)
        part = np.arange(self.n) if last else self.nodes[self.current[index]].part
        active, side = np.isin(np.arange(self.n), part), None
        if isinstance(step, Weighed | Split):
            cut = step if isinstance(step, Weighed) else self.steps[index - 1]
            side = np.isin(np.arange(self.n), part[cut.side])
        title = "The graph" if last or not index else f"G: {listed(self.names, part)}"
        if isinstance(self.graph, MatrixPanel):
            self.graph.draw(title, fills.tolist(), active=active, marked=side)
        else:
            apart = isinstance(step, Split) and side is not None and side[:, None] != side
            weights = np.where(apart, 0, self.weights)
            self.graph.draw(title, weights, fills.tolist(), active=active, side=side)
        self._draw_tree(index, None if last else self.current[index])
        return self._caption(index, part)

    def _draw_tree(self, index: int, current: int | None) -> None:
        ax = self.tree
        born = [at for at, node in enumerate(self.nodes) if node.born <= index]
        # Hundreds of branches to singletons would fill the panel, so there they are only dots.
        linked = [at for at in born[1:] if self.n <= 60 or len(self.nodes[at].part) > 1]
        strokes(ax, [self.xy[[at, self.nodes[at].parent]] for at in linked], GREY, 1.5)
        done = [at for at in born if self.ended.get(at, np.inf) <= index]
        if not self.named:
            sizes = [6 + 400 * len(self.nodes[at].part) / self.n for at in done]
            x, y = self.xy[done].T
            ax.scatter(x, y, s=sizes, c=[self._colour(at) for at in done], zorder=3)
            if current is not None:
                ax.plot(*self.xy[current], "o", color=HIGHLIGHT, mec=INK, markersize=11, zorder=4)
            return
        for at in born:
            part = self.nodes[at].part
            name = joint_name(self.names, part)
            name = name if len(name) * self.n <= 30 * len(part) else str(len(part))
            fill = self._colour(at) if at in done else PALE
            pill = [self.xy[at] + np.outer([-1, 1], [0.014 * self.n * (len(name) - 0.9), 0])]
            style = {"solid_capstyle": "round", "clip_on": False, "snap": False}
            if at == current:
                strokes(ax, pill, HIGHLIGHT, 32, **style)
            strokes(ax, pill, fill, 22, **style)
            label(
                ax,
                self.xy[at, 0],
                self.xy[at, 1],
                name,
                color=INK if fill == PALE else "white",
                weight="bold",
                size=12,
            )

    def _caption(self, index: int, part: Ints) -> Caption:
        step, members = self.steps[index], listed(self.names, part)
        if isinstance(step, Start):
            signs = [int((sign * self.weights > 0).sum()) // 2 for sign in (1, -1)]
            sentence = "The part under test is called G. The first is the whole graph."
            symbols, numbers = r"\text{positive} + \text{negative}", "{} + {}".format(*signs)
            return Caption(sentence, Formula(r"\text{edges}", symbols, numbers, str(sum(signs))))
        if isinstance(step, Singleton):
            before = sum(isinstance(earlier, Singleton) for earlier in self.steps[:index])
            sentence = f"{members} is alone in its part, so it goes to the set R of singletons."
            return Caption(
                sentence, Formula("|R|", r"\text{before} + 1", f"{before} + 1", str(before + 1))
            )
        if isinstance(step, Weighed):
            edges = self.weights[np.ix_(part[step.side], part[~step.side])]
            sentence = (
                f"The search for the lightest cut parts {self._sides(step)}. Without the negative "
                f"edges that cut weighs {number(edges.clip(0).sum())}, and with them back "
                f"{number(step.weight)}."
            )
            return Caption(
                sentence,
                Formula("W(C)", r"\sum_{ij \in C} w_{ij}", summed(edges), tex(step.weight)),
            )
        if isinstance(step, Kernel | Split):
            weight = self.steps[index - 1].weight
            sentence = (
                "Even across this cut, mates are likelier than non-mates, so G "
                f"({members}) is a kernel."
                if isinstance(step, Kernel)
                else (
                    "Across this cut, non-mates are at least as likely as mates, so G is no "
                    f"kernel. The split parts {self._sides(self.steps[index - 1])}."
                )
            )
            return Caption(sentence, odds_formula(weight))
        alone, kernels = int((self.labels < 0).sum()), self.labels.max() + 1
        sentence = (
            f"No part is waiting. The leaves of the tree are {counted(kernels, 'kernel')} and "
            f"{counted(alone, 'singleton')}."
        )
        return Caption(
            sentence,
            Formula(r"\text{in kernels}", "n - |R|", f"{self.n} - {alone}", str(self.n - alone)),
        )

    def question(self, index: int) -> Question | None:
        step = self.steps[index]
        if isinstance(step, Kernel | Split):
            weight = number(self.steps[index - 1].weight)
            right, wrong = ("G is a kernel", "G is split")[:: 1 if isinstance(step, Kernel) else -1]
            why = f"The cut weighs {weight}, and a kernel needs more than 0."
            return Question(
                "Add up the edges across the cut. What happens to G?", right, why, {wrong: why}
            )
        if not isinstance(step, Weighed) or self.n > MOST_DRAWN:
            return None
        positive = self.weights[np.ix_(step.part, step.part)].clip(0)
        least = positive[step.side][:, ~step.side].sum()
        smaller = step.side if 2 * step.side.sum() <= len(step.part) else ~step.side
        mistakes = (
            (listed(self.names, step.part[[i]]), f"Its positive edges weigh {number(degree)}.")
            for i, degree in enumerate(positive.sum(axis=1))
            if degree > least and not np.isclose(degree, least, atol=0)
        )
        prompt = (
            f"G is {listed(self.names, step.part)}. Leaving out the negative edges, what is "
            "cheapest to cut off?"
        )
        why = f"That cut's positive edges weigh {number(least)}."
        return choice_question(prompt, listed(self.names, step.part[smaller]), why, mistakes)

    def phase(self, index: int) -> object:
        return self.current[index] if 0 < index < len(self.steps) - 1 else -1

    def _colour(self, leaf: int) -> str:
        return cluster_colour(self.labels[self.nodes[leaf].part[0]])

    def _sides(self, cut: Weighed) -> str:
        sides = cut.side == cut.side[0], cut.side != cut.side[0]
        return " from ".join(listed(self.names, cut.part[side]) for side in sides)


def odds_formula(weight: float) -> Formula:
    """The odds of mates to non-mates across a cut of this weight."""
    odds = tex(np.exp(weight), 3) if abs(weight) < 700 else f"10^{{{weight / np.log(10):.0f}}}"
    return Formula(r"\text{odds of mates}", "e^{W(C)}", f"e^{{{tex(weight)}}}", odds)
