"""Each problem solved from its printed numbers by the rule on the sheet, with none of lesson_lib.

Each solver returns the key's tables, and fails on a choice that rounding could flip.
"""

from itertools import combinations, product
from math import log, sqrt

import numpy as np
from scipy.stats import norm
from sklearn.metrics import silhouette_samples

ABC = "ABCDEFGHIJ"


def name(genes):
    return "".join(ABC[i] for i in sorted(genes))


def parts(groups):
    return " | ".join(sorted(map(name, groups)))


def least(scores, margin):
    best, *others = sorted(scores, key=scores.get)
    assert not others or scores[others[0]] - scores[best] >= margin - 1e-9, "a close call"
    return best


def most(scores, margin):
    return least({key: -score for key, score in scores.items()}, margin)


def between(D, one, other):
    return D[np.ix_(list(one), list(other))]


def joins(D, rule, margin):
    groups, rows, tight = [(i,) for i in range(len(D))], [], None
    while len(groups) > 1:
        apart = {pair: rule(between(D, *pair)) for pair in combinations(sorted(groups), 2)}
        r, s = least(apart, margin)
        if apart[r, s] > 0.5 and tight is None:
            tight = parts(groups)
        groups = [group for group in groups if group not in (r, s)]
        new = {name(group): rule(between(D, group, r + s)) for group in groups}
        rows.append([f"{name(r)} and {name(s)}", apart[r, s], new])
        groups.append(tuple(sorted(r + s)))
    return rows, tight


def linkage(D):
    return [joins(D, rule, 0.5)[0] for rule in (np.min, np.max, np.mean)]


def eisen(S):
    rows, tight = joins(1 - S, np.mean, 0.02)
    assert min(abs(row[1] - 0.5) for row in rows) > 0.019
    return [1 - S, [[tight]], rows]


def neighbours(matrix):
    nodes = list("ABCDE")
    D = {(ABC[i], ABC[j]): matrix[i, j] for i, j in product(range(5), repeat=2)}

    def join(r, s):
        length = D[r, s] / 2 + (R[r] - R[s]) / (2 * len(nodes) - 4)
        return [f"{r} and {s}", length, D[r, s] - length]

    scores, rows = [], []
    for t in "t1", "t2", "t3":
        R = {i: sum(D[i, j] for j in nodes) for i in nodes}
        Q = {(i, j): (len(nodes) - 2) * D[i, j] - R[i] - R[j] for i, j in combinations(nodes, 2)}
        scores.append([R, {f"({i},{j})": q for (i, j), q in Q.items()}])
        if t == "t1":
            closest = least({pair: D[pair] for pair in Q}, 1)
            wrong, others = join(*closest), set(nodes) - set(closest)
            neighbours = len({D[closest[0], i] - D[closest[1], i] for i in others}) == 1
        r, s = least(Q, 1 if t == "t1" else 0)  # the sheet says how to break the later ties
        new = {i: (D[i, r] + D[i, s] - D[r, s]) / 2 for i in nodes if i not in (r, s)}
        rows.append([*join(r, s), new])
        for i, d in (new | {t: 0}).items():
            D[i, t] = D[t, i] = d
        nodes = [t if i == r else i for i in nodes if i != s]
    return [scores[:2], rows, [[*wrong, "Yes" if neighbours else "No"]]]


def diana(D):
    groups, rounds, splits = [tuple(range(6))], [], []
    while wide := {g: between(D, g, g).max() for g in groups if len(g) > 1}:
        whole = most(wide, 1)
        rest, splinter = set(whole), set()
        while len(rest) > 1:
            gain = {
                i: between(D, [i], rest - {i}).mean()
                - (between(D, [i], splinter).mean() if splinter else 0)
                for i in rest
            }
            assert abs(max(gain.values())) > 0.19
            mover = {most(gain, 0.2 * (len(whole) > 2))} if max(gain.values()) > 0 else set()
            if not splits:
                rounds.append([*(gain.get(i, "") for i in whole), name(mover) or "none"])
            if not mover:
                break
            rest, splinter = rest - mover, splinter | mover
        splits.append([name(whole), wide[whole], parts([rest, splinter])])
        groups = [g for g in groups if g != whole] + [tuple(rest), tuple(splinter)]
    return [rounds, splits]


def kmeans(genes, start):
    genes, centres, squares, rounds = genes.T, start.T, [], []
    while len(rounds) < 2 or rounds[-1][2] != rounds[-2][2]:
        squared = ((genes - centres[:, None]) ** 2).sum(axis=2)
        labels = np.array([least(dict(enumerate(column)), 1) for column in squared.T])
        members = [np.flatnonzero(labels == j) for j in (0, 1)]
        squares += list(squared)
        rounds.append([*map(tuple, centres), *map(name, members), squared.min(axis=0).sum()])
        centres = np.array([genes[group].mean(axis=0) for group in members])
    return [squares, rounds]


def kmedoids(D):
    def cost(chosen):
        return D[list(chosen)].min(axis=0).sum()

    medoids, rows, before = frozenset(), [], None
    while medoids != before:
        before, outside = medoids, set(range(6)) - medoids
        stays = [medoids] if len(medoids) < 2 else [medoids - {m} for m in medoids]
        costs = {kept | {i}: cost(kept | {i}) for kept in stays for i in outside}
        offers = {i: min(cost(kept | {i}) for kept in stays) for i in outside}
        medoids = least(costs | ({medoids: cost(medoids)} if len(medoids) == 2 else {}), 1)
        rows.append([*(offers.get(i, "") for i in range(6)), name(medoids)])
    home = np.array([least({m: D[i, m] for m in medoids}, 1) for i in range(6)])
    return [rows, [[parts(np.flatnonzero(home == m) for m in medoids), cost(medoids)]]]


def em(genes, model):
    x, (weights, means, variances) = genes.T, model.T
    f = norm.pdf(x, means, np.sqrt(variances))
    total = f @ weights
    z = f * weights / total[:, None]
    n = z.sum(axis=0)
    means = (z * x).sum(axis=0) / n
    squares = (z * (x - means) ** 2).sum(axis=0)
    also = [[np.log(total).sum()], [squares.sum() / 4]]
    return [np.column_stack([f, total, z]), np.column_stack([n, n / 4, means, squares / n]), also]


def som(start, drawn):
    nodes, contests, moves = start.T, [], []
    for i, x in enumerate(drawn.T):
        squared = ((nodes - x) ** 2).sum(axis=1)
        winner, tau = least(dict(enumerate(squared)), 2), 0.5 * 100 / (100 + 100 * i)
        shares = [tau, tau * (1 - 1 / (1.5 * (1 - i / 100))), 0]
        nodes = np.array([v + shares[abs(j - winner)] * (x - v) for j, v in enumerate(nodes)])
        contests.append([*squared, winner])
        moves.append([*shares[:2], *map(tuple, nodes)])
    return [contests, moves]


def weight(model, pairs):
    (p, mu_t, sigma_t, mu_f, sigma_f), S = model[0], pairs[0]
    f, g = norm.pdf(S, mu_t, sigma_t), norm.pdf(S, mu_f, sigma_f)
    total, odds = p * f + (1 - p) * g, p * f / (1 - p) / g
    assert min(abs(log(value)) for value in odds) > 0.3
    verdicts = ["mates" if value > 1 else "non-mates" for value in odds]
    return [[f, g, total, p * f / total, odds, np.log(odds), verdicts]]


def estimate(S, z):
    found = [z.mean()]
    for share in z, 1 - z:
        mean = np.average(S, weights=share)
        found += [mean, sqrt(np.average((S - mean) ** 2, weights=share))]
    return found


def known(S, labels):
    labels = labels[0]
    pairs = list(combinations(np.flatnonzero(~np.isnan(labels)), 2))
    z = np.array([labels[i] == labels[j] for i, j in pairs], float)
    kinds = [[{name(p): S[p] for p, m in zip(pairs, z, strict=True) if m == k}] for k in (1, 0)]
    return [kinds, [estimate(np.array([S[pair] for pair in pairs]), z)]]


def learn(table):
    S, counts, guess = table[0], table[1].astype(int), table[2]
    assert counts.sum() == 28
    p, mu_t, sigma_t, mu_f, sigma_f = first = estimate(S.repeat(counts), guess.repeat(counts))
    f, g = norm.pdf(S, mu_t, sigma_t), norm.pdf(S, mu_f, sigma_f)
    z = p * f / (p * f + (1 - p) * g)
    return [[first], [f, g, z], [estimate(S.repeat(counts), z.repeat(counts))[:3]]]


def cuts(W, part):
    """Each cut by its sides, the one with the earliest gene first."""
    others = (side for k in range(1, len(part)) for side in combinations(part[1:], k))
    sides = ((tuple(i for i in part if i not in other), other) for other in others)
    return {pair: between(W, *pair).sum() for pair in sides}


def cut(W):
    vertices, rows = [(i,) for i in range(6)], []
    while len(vertices) > 1:
        order, ties = [min(vertices)], []
        while left := [v for v in vertices if v not in order]:
            tie = {v: between(W, v, sum(order, ())).sum() for v in left}
            order.append(most(tie, 1))
            ties.append(f"{name(order[-1])}: {tie[order[-1]]:g}")
        merged = tuple(sorted(order[-2] + order[-1]))
        rows.append(
            [", ".join([name(order[0]), *ties]), name(order[-1]), tie[order[-1]], name(merged)]
        )
        vertices = [*order[:-2], merged]
    every = cuts(W, range(6))
    return [rows, [[parts(least(every, 1)), min(every.values())]]]


def result(groups, genes):
    return [[parts(groups), ", ".join(name(set(range(genes)).difference(*groups))) or "none"]]


def kernels(W):
    rows, found = [], []

    def visit(part):
        if len(part) > 1:
            sides = least(positive := cuts(W.clip(0), part), 1)
            real = between(W, *sides).sum()
            rows.append([name(part), parts(sides), positive[sides], real])
            rows[-1].append("kernel" if real > 0 else "split")
            assert real != 0
            if real > 0:
                assert min(cuts(W, part).values()) > 0, "a false kernel answers the homework"
                found.append(part)
            else:
                visit(sides[0]), visit(sides[1])

    visit(range(6))
    return [rows, result(found, 6)]


def click(S):
    W, free, found, rows = (20 * S - 12).round(9) * (1 - np.eye(6)), set(range(6)), [], []
    left = free
    while len(free) > 1:
        degree = {i: between(W, [i], left).sum() for i in left}
        if min(degree.values()) > 0:
            assert min(cuts(W, sorted(left)).values()) > 0
            found.append(left)
            happens, free = f"kernel {name(left)}", free - left
            left = free
        else:
            happens, left = f"set {ABC[least(degree, 1)]} aside", left - {least(degree, 1)}
        rows.append([*(degree.get(i, "") for i in range(6)), happens])
    means = {name(kernel): between(S, free, kernel).mean() for kernel in found}
    home = most(means, 0.02)
    adoption = f"{name(free)} joins {home}" if means[home] > 0.35 else f"{name(free)} stays"
    found = [k | free if name(k) == home and means[home] > 0.35 else k for k in found]
    mean = between(S, *found).mean()
    assert min(abs(means[home] - 0.35), abs(mean - 0.35)) > 0.019
    refined = [[means, adoption], [mean, "merge" if mean > 0.35 else "stay apart"]]
    weights = [["" if i == j else W[i, j] for j in range(6)] for i in range(6)]
    return [weights, rows, refined, result([found[0] | found[1]] if mean > 0.35 else found, 6)]


def hcs(S):
    rows, found, waiting = [], [], [range(9)]
    while waiting:
        if len(part := waiting.pop()) > 1:
            fewest = min((every := cuts(S > 0.5, part)).values())
            kept = fewest > len(part) / 2
            sides = () if kept else least(every, 1)
            rows.append([name(part), fewest, len(part) / 2, parts(sides) or "cluster"])
            found += [part] * int(kept)
            waiting += reversed(sides)
    return [rows, result(found, 9)]


def mates(labels):
    return {(i, j) for i, j in combinations(range(len(labels)), 2) if labels[i] == labels[j] >= 0}


def pairs(labels):
    truth, found = map(mates, labels)
    rows = []
    for kind in truth, found, truth & found:
        groups = {frozenset(g for p in kind if i in p for g in p) for i in range(14)} - {
            frozenset()
        }
        rows.append([", ".join(map(str, sorted(map(len, groups), reverse=True))), len(kind)])
    counts = [len(truth & found), len(truth - found), len(found - truth)]
    minkowski = [sqrt(len(truth ^ found) / len(kind)) for kind in (truth, found)]
    return [rows, [[*counts, len(truth & found) / len(truth | found), *minkowski]]]


def silhouette(D, labels):
    labels, rows = labels[0].astype(int), []
    scores = silhouette_samples(D, labels, metric="precomputed")
    for i, own in enumerate(labels):
        means = [D[i, (labels == j) & (np.arange(7) != i)].mean() for j in range(3)]
        second = least({j: means[j] for j in range(3) if j != own}, 0.3)
        rows.append([*means, means[own], means[second], scores[i]])
        if scores[i] < 0:
            misplaced = [ABC[i], second]
    assert (scores < 0).sum() == 1
    return [rows, [[scores.mean(), *misplaced]]]


def wadp(levels):
    found = []
    for row in levels:
        order = np.argsort(row)
        gaps = np.diff(row[order])
        assert sorted(gaps)[-2] > sorted(gaps)[-3]
        groups = np.split(order, np.sort(np.argsort(gaps)[-2:]) + 1)
        found.append((parts(groups), {p for g in groups for p in combinations(sorted(g), 2)}))
    (first, together), *noisy = found
    shares = [len(together - now) / len(together) for _, now in noisy]
    rows = [[g, "", s * len(together), s] for (g, _), s in zip(noisy, shares, strict=True)]
    return [[[first, len(together), "", ""], *rows], [[np.mean(shares)]]]


def residues(a):
    return a - a.mean(axis=0) - a.mean(axis=1, keepdims=True) + a.mean()


def shrink(table):
    rows, columns, stages, lines = list(range(len(table))), list(range(table.shape[1])), [], []
    while True:
        r = residues(a := between(table, rows, columns))
        stage = np.full(np.add(table.shape, 1), "", object)
        stage[np.ix_(rows, columns)], stage[-1, -1] = r, a.mean()
        stage[rows, -1], stage[-1, columns] = a.mean(axis=1), a.mean(axis=0)
        stages.append(stage)
        assert abs((H := np.mean(r**2)) - 1.5) > 0.149
        if H < 1.5:
            return stages, [*lines, [H, "", "", "stop"]], rows, columns
        d = dict(zip(name(rows), np.mean(r**2, axis=1), strict=True))
        e = dict(zip((f"c{j + 1}" for j in columns), np.mean(r**2, axis=0), strict=True))
        lines.append([H, d, e, worst := most(d | e, 0.15)])
        rows = [i for i in rows if ABC[i] != worst]
        columns = [j for j in columns if f"c{j + 1}" != worst]


def grow(table, rows, columns):
    table, inverted, lines = table.copy(), [], []
    while not lines or any(line[2] != "none" for line in lines[-3:]):
        for sign in 0, 1, -1:
            H = np.mean(residues(a := between(table, rows, columns)) ** 2)
            if sign:
                outside, label = [i for i in range(len(table)) if i not in rows], ABC
                scores = {i: np.var(sign * table[i, columns] - a.mean(axis=0)) for i in outside}
            else:
                outside = [j for j in range(table.shape[1]) if j not in columns]
                scores = {j: np.var(table[rows, j] - a.mean(axis=1)) for j in outside}
                label = ["c1", "c2", "c3", "c4"]
            assert all(abs(score - H) > 0.149 for score in scores.values())
            joining = [i for i in outside if scores[i] <= H]
            shown = {label[i]: score for i, score in scores.items()} or "none left"
            lines.append([H, shown, ", ".join(label[i] for i in joining) or "none"])
            (rows if sign else columns).extend(joining)
            if sign < 0:
                table[joining] *= -1
                inverted += joining
    signed = ", ".join("-" * (i in inverted) + ABC[i] for i in sorted(rows))
    return lines, [signed, ", ".join(f"c{j + 1}" for j in sorted(columns)), H]


def deletion(table):
    stages, lines, *_ = shrink(table)
    return [*stages, lines]


def addition(table):
    lines, found = grow(table, [0, 1], [0, 1, 2])
    return [lines, [found]]


def round(table):
    _, deleted, rows, columns = shrink(table)
    added, found = grow(table, rows, columns)
    return [deleted, added, [[*found, len(rows) * len(columns)]]]
