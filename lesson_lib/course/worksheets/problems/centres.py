"""k-means, k-medoids, EM and the self-organising map on paper."""

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from ....algorithms import kmeans as lloyd
from ....algorithms import kmedoids as pam
from ....algorithms import mixture, som
from ....algorithms.gaussians import expect
from ....data.tables import Floats
from ....views.captions import Caption, Formula, fixed, term, tex
from ..problem import (
    Grid,
    Problem,
    Random,
    Variant,
    added,
    clusters,
    decimals,
    first_steps,
    lead,
    letters,
    of_kind,
    rounded_distances,
    spelled,
    table_of,
)


def plane(points: Floats, names: list[str]) -> pd.DataFrame:
    return pd.DataFrame(points, names, ["$x$", "$y$"])


def distinct_points(random: Random, count: int, side: int = 10) -> Floats:
    return np.column_stack(np.divmod(random.choice(side**2, count, replace=False), side))


def point(place: Floats) -> str:
    return f"({', '.join(map(decimals, place))})"


def mean_caption(members: pd.DataFrame, j: int, centre: Floats) -> Caption:
    total = f"{point(members.to_numpy().sum(axis=0))} / {len(members)}"
    formula = Formula(rf"\mu_{j}", rf"\sum x_i / n_{j}", total, point(centre))
    return Caption(f"Centre {j} moves to the mean of {''.join(members.index)}.", formula)


def draw_kmeans(random: Random) -> Variant | None:
    """Some gene changes sides in the second round, and none in the third."""
    points = distinct_points(random, 9)
    genes, start = plane(points[:7], letters(7)), plane(points[7:], ["0", "1"])
    steps = lloyd.kmeans.steps(genes, 2, start)
    if len(rounds := of_kind(steps, lloyd.Assigned)) != 3:
        return None
    origin, rows, summary = steps[0].points.origin, [], []
    for step in rounds:
        squared = cdist(step.centres + origin, genes, "sqeuclidean")
        if np.abs(squared[0] - squared[1]).min() < 1 or len(set(squared.argmin(axis=0))) < 2:
            return None
        rows += [[decimals(value, 1) for value in row] for row in squared]
        members = [spelled(np.flatnonzero(step.labels == j)) for j in (0, 1)]
        cost = decimals(squared.min(axis=0).sum(), 1)
        summary.append([*map(point, step.centres + origin), *members, cost])
    working = [
        mean_caption(genes[step.labels == j], j, step.centres[j] + origin)
        for step in of_kind(steps, lloyd.Moved)
        for j in (0, 1)
    ]
    working.append(Caption("In round 3 no gene changes cluster, so k-means has converged."))
    given = [table_of("Genes", genes.T), table_of("Starting centres", start.T)]
    return Variant(given, [rows, summary], working)


KMEANS = Problem(
    "kmeans",
    "k-means",
    ["kmeans"],
    [
        "In each round, find the squared distance from each gene to each centre, and assign the "
        "gene to the nearer. The cost $W$ is the sum of the genes' squared distances to their own "
        "centres. Stop if no gene changed cluster. Otherwise move each centre to the mean of its "
        "genes, for the next round.",
        "Keep two decimal places in the centres, and one in the squared distances.",
    ],
    [
        Grid(
            "Squared distances",
            ["", *letters(7)],
            [f"Round {i}, centre {j}" for i in range(1, 5) for j in (0, 1)],
            widths=[5] + [2] * 7,
        ),
        Grid(
            "Centres at the start of each round, and the genes assigned to them",
            ["Round", "Centre 0", "Centre 1", "Genes of 0", "Genes of 1", "$W$"],
            range(1, 5),
            widths=[1, 3, 3, 2, 2, 2],
        ),
    ],
    draw_kmeans,
)


def cost_caption(sentence: str, D: pd.DataFrame, medoids: tuple[int, ...]) -> Caption:
    nearest = D.to_numpy()[list(medoids)].min(axis=0)
    formula = Formula("C", r"\sum_i \min_m D_{im}", added(nearest), decimals(nearest.sum()))
    return Caption(sentence.format(spelled(medoids)), formula)


def draw_kmedoids(random: Random) -> Variant | None:
    """Exactly one swap helps, and each choice has one winner."""
    D = rounded_distances(random, 6, 16)
    steps = pam.kmedoids.steps(D, 2)
    if len(swaps := of_kind(steps, pam.Swapped)) != 1:
        return None
    first, second, helpful, last = of_kind(steps, pam.Added, pam.Priced)
    members = D.to_numpy()[list(last.medoids)]
    cost, rows = members.min(axis=0).sum(), []
    other_swap = D.to_numpy()[[helpful.gene, helpful.medoids[helpful.cluster]]].min(axis=0).sum()
    if other_swap == cost or last.offers[last.gene] == cost or (members[0] == members[1]).any():
        return None
    turns = [
        (first, (), first.medoids),
        (second, first.medoids, second.medoids),
        (helpful, helpful.medoids, swaps[0].medoids),
        (last, last.medoids, last.medoids),
    ]
    for step, before, after in turns:
        offers = {i: offer for i, offer in enumerate(step.offers) if i not in before}
        if step is not last and lead(offers.values()) < 1:
            return None
        rows.append(
            [*(decimals(offers[i]) if i in offers else "" for i in range(6)), spelled(after)]
        )
    result = [[clusters(members.argmin(axis=0)), decimals(cost)]]
    working = [
        cost_caption("Build 1: the most central gene is {}.", D, first.medoids),
        cost_caption("Build 2: the medoids {} leave the least cost.", D, second.medoids),
        cost_caption("Swap 1: the medoids {} cost less, so the swap is made.", D, last.medoids),
        Caption(
            f"Swap 2: the best swap would cost {decimals(last.offers[last.gene])}, so PAM stops."
        ),
    ]
    return Variant([table_of("Distances", D)], [rows, result], working)


KMEDOIDS = Problem(
    "kmedoids",
    "k-medoids by PAM",
    ["kmedoids"],
    [
        "Find two medoids. The cost $C$ is the sum of the distances from each gene to its nearest "
        "medoid.",
        "Build: twice, add the gene that leaves the least cost. Swap: for each gene that is not a "
        "medoid, try it in place of each medoid, and write down the lower of the two costs. Make "
        "the best swap if it lowers the cost, and repeat. Otherwise stop.",
    ],
    [
        Grid(
            "The cost if this gene comes in",
            ["", *letters(6), "Medoids after"],
            ["Build 1", "Build 2", "Swap 1", "Swap 2", "Swap 3"],
            widths=[3] + [2] * 6 + [4],
        ),
        Grid("Result", ["", "Clusters", "$C$"], ["At the end"]),
    ],
    draw_kmedoids,
)


def draw_em(random: Random) -> Variant | None:
    """At least two genes are in doubt, and the weights move."""
    x, means = np.sort(random.choice(13, 4, False)), np.sort(random.choice(13, 2, False))
    genes = pd.DataFrame({"$x$": x}, letters(4))
    # With so loose a tolerance, EM stops after one iteration.
    steps = mixture.gaussian_mixture.steps(genes, 2, "spherical", means[:, None], tol=1e6)
    points, start, end = steps[0].points, steps[0].model, steps[-1].model
    z, variance = expect(points, start)[0], start.variances.item(0)
    doubt = z.min(axis=0)
    if not 2 <= variance <= 9 or doubt.min() < 0.005 or (doubt > 0.1).sum() < 2:
        return None
    if not 0.03 < abs(end.weights[0] - 0.5) < 0.25:
        return None
    density, (before, after) = np.exp(start.log_densities(points)), of_kind(steps, mixture.Expected)
    total = start.weights @ density
    e_step = [
        [*(fixed(f, 4) for f in [*density[:, i], total[i]]), *(fixed(s, 3) for s in z[:, i])]
        for i in range(4)
    ]
    new_means, sizes = points.as_profiles(end.means).to_numpy()[:, 0], z.sum(axis=1)
    m_step = np.column_stack([sizes, end.weights, new_means, end.covariances])
    shared = mixture.gaussian_mixture(genes, 2, "shared", means[:, None], tol=1e6).covariances[0]
    answers = [
        e_step,
        [[fixed(value) for value in row] for row in m_step],
        [[fixed(before.log_likelihood)], [fixed(shared)]],
    ]
    parts = [tex(0.5 * f, 3) for f in density[:, 0]]
    pulls = " + ".join(rf"{share:.3f} \cdot {level}" for share, level in zip(z[0], x, strict=True))
    squares = z[0] @ (x - new_means[0]) ** 2
    working = [
        Caption(
            "E: Bayes' rule shares out each gene. For gene A and component 0:",
            Formula(
                "z_{i0}",
                r"\pi_0 f_0(x_i) / f(x_i)",
                f"{parts[0]} / ({' + '.join(parts)})",
                f"{z[0, 0]:.3f}",
            ),
        ),
        Caption(
            "M: every gene pulls on every mean, in proportion to its share.",
            Formula(
                r"\mu_0",
                r"\sum z_{i0} x_i / n_0",
                f"({pulls}) / {sizes[0]:.3f}",
                tex(new_means[0], 3),
            ),
        ),
        Caption(
            "M: the variance is measured from the new mean.",
            Formula(
                r"\sigma_0^2",
                r"\sum z_{i0} (x_i - \mu_0)^2 / n_0",
                f"{tex(squares)} / {sizes[0]:.3f}",
                tex(end.covariances[0], 3),
            ),
        ),
        Caption(
            "With a variance for each component, the next E step would find that the "
            f"log-likelihood has risen to {fixed(after.log_likelihood)}."
        ),
    ]
    model = pd.DataFrame({r"$\pi_j$": start.weights, r"$\mu_j$": means, r"$\sigma_j^2$": variance})
    given = [table_of("Genes", genes.T), table_of("Components at the start", model)]
    return Variant(given, answers, working)


EM = Problem(
    "em",
    "One round of EM",
    ["gaussian_mixture"],
    [
        "Four genes are measured in one condition. Component $j$ has the density "
        r"$f_j(x) = e^{-(x - \mu_j)^2 / 2\sigma_j^2} / \sqrt{2 \pi \sigma_j^2}$, and the mixture "
        r"has $f(x) = \pi_0 f_0(x) + \pi_1 f_1(x)$.",
        r"E step: gene $i$ has the share $z_{ij} = \pi_j f_j(x_i) / f(x_i)$ in component $j$. The "
        r"log-likelihood is $\ln L = \sum_i \ln f(x_i)$.",
        r"M step: $n_j = \sum_i z_{ij}$, $\pi_j = n_j / 4$, $\mu_j = \sum_i z_{ij} x_i / n_j$ "
        r"and, with that new mean, $\sigma_j^2 = \sum_i z_{ij} (x_i - \mu_j)^2 / n_j$. If the "
        r"components shared one variance, it would be $(n_0 \sigma_0^2 + n_1 \sigma_1^2) / 4$.",
        "Keep four decimal places in the densities, and three in the shares.",
    ],
    [
        Grid(
            "E step",
            ["Gene", "$f_0(x)$", "$f_1(x)$", "$f(x)$", "$z_{i0}$", "$z_{i1}$"],
            letters(4),
        ),
        Grid("M step", ["$j$", "$n_j$", r"$\pi_j$", r"$\mu_j$", r"$\sigma_j^2$"], [0, 1]),
        Grid("Also", ["", "Value"], [r"$\ln L$ at the start", "The shared variance"], half=True),
    ],
    draw_em,
)


def draw_som(random: Random) -> Variant | None:
    """Three different genes, none on a node, and more than one winner."""
    genes = plane(distinct_points(random, 9, side=13), letters(9))
    seed = int(random.integers(2**31))
    run = som.som.run(genes, (1, 3), iterations=100, rate=0.5, standardize=False, seed=seed)
    steps = first_steps(run, 7)  # the start and three iterations
    wins, pulls = of_kind(steps, som.Won), of_kind(steps, som.Pulled)
    if len({win.gene for win in wins}) < 3 or len({win.winner for win in wins}) < 2:
        return None
    drawn, contests, moves, working = genes.to_numpy()[[win.gene for win in wins]], [], [], []
    for x, win, pull in zip(drawn, wins, pulls, strict=True):
        squared = ((win.nodes - x) ** 2).sum(axis=1)
        if lead(squared) < 2 or squared.min() < 4:
            return None
        contests.append([*(decimals(value, 1) for value in squared), win.winner])
        shares = pull.rate, pull.rate * (1 - 1 / pull.radius)
        moves.append([*(decimals(share, 3) for share in shares), *map(point, pull.nodes)])
        old, new = win.nodes[win.winner, 0], pull.nodes[win.winner, 0]
        numbers = rf"{tex(old)} + {tex(pull.rate, 3)} \cdot ({x[0]} - {term(old)})"
        sentence = f"At i = {win.iteration}, node {win.winner} is nearest. Its first coordinate:"
        symbols = r"\text{old} + \tau (\text{gene} - \text{old})"
        working.append(Caption(sentence, Formula(r"\text{new}", symbols, numbers, decimals(new))))
    given = [
        table_of("Nodes at the start", plane(steps[0].nodes, ["0", "1", "2"]).T),
        table_of("The gene drawn at each iteration $i$", plane(drawn, ["0", "1", "2"]).T),
    ]
    return Variant(given, [contests, moves], working)


SOM = Problem(
    "som",
    "A self-organising map",
    ["som"],
    [
        "Three nodes stand in a row on the grid, 0 – 1 – 2. Make the first three of $T = 100$ "
        "iterations. At iteration $i$, the node nearest to the gene drawn wins.",
        r"The winner moves the share $\tau = 0.5 \, T / (T + 100 \, i)$ of its way to the gene. "
        r"A node next to it on the grid moves the share $\tau (1 - 1 / \rho)$ of its own way, "
        r"where the radius is $\rho = 1.5 \, (1 - i / T)$. A node two places away stays put.",
        "Keep three decimal places in the shares, two in the nodes and one in squared distances.",
    ],
    [
        Grid(
            "Squared distance from the gene to each node",
            ["$i$", "Node 0", "Node 1", "Node 2", "Winner"],
            range(3),
        ),
        Grid(
            "The shares, and the nodes after the move",
            ["$i$", r"$\tau$", "Neighbour", "Node 0", "Node 1", "Node 2"],
            range(3),
            widths=[1, 2, 2, 3, 3, 3],
        ),
    ],
    draw_som,
)
