import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lesson_lib as ll
from lesson_lib.algorithms.cheng_church import Masked, Unmasked
from lesson_lib.algorithms.node_moves import Bulk, Scored, Worst
from lesson_lib.algorithms.submatrix import COLUMNS, ROWS, Submatrix
from tests.helpers import noise, tables

seeds = st.integers(0, 9999)


def squares(a):
    """The squared residues, straight from the definition."""
    a = np.asarray(a, dtype=float)
    return (a - a.mean(axis=1, keepdims=True) - a.mean(axis=0) + a.mean()) ** 2


def H(a):
    return squares(a).mean()


def whole(rows):
    return Submatrix.whole(np.array(rows, dtype=float))


def first_rows(rows, count):
    return whole(rows).moved(ROWS, list(range(count, len(rows))), 0)


def check_promises(table, found, delta):
    """Returns the share of the cells that is covered."""
    values = np.asarray(table, dtype=float)
    covered = np.zeros(values.shape, bool)
    for one in found:
        cells = np.ix_(one.rows, one.columns)
        assert min(len(set(one.rows)), len(set(one.columns))) >= 2 and set(one.signs) <= {1, -1}
        assert one.score == pytest.approx(
            H(values[cells] * one.signs[:, None]), rel=1e-9, abs=1e-20
        )
        assert one.score == ll.mean_squared_residue(one.table) <= delta
        assert not covered[cells].all()
        covered[cells] = True
    return covered.mean()


def overlap(one, rows, columns):
    both = len(set(one.rows) & set(rows)) * len(set(one.columns) & set(columns))
    return both / (one.volume + len(rows) * len(columns) - both)


def planted(seed, shape, size, error):
    random = np.random.default_rng(seed)
    values = random.uniform(0, 800, shape)
    rows, columns = (random.choice(n, k, replace=False) for n, k in zip(shape, size, strict=True))
    levels = random.uniform(300, 500, (size[0], 1)) + random.uniform(-100, 100, size[1])
    values[np.ix_(rows, columns)] = levels + random.normal(0, error, size)
    return values, rows, columns


@given(tables(3), st.sampled_from([ROWS, COLUMNS]), st.data())
def test_lemma_4_2_deleting_any_nodes_above_h_lowers_it(a, axis, data):
    above = whole(a).above(axis, H(a)).tolist()
    chosen = data.draw(st.lists(st.sampled_from(above), min_size=1, unique=True))
    assert H(np.delete(a, chosen, axis)) < H(a)


@given(seeds, st.sampled_from([(COLUMNS, 1), (ROWS, 1), (ROWS, -1)]), st.data())
def test_lemma_4_3_adding_any_nodes_within_h_does_not_raise_it(seed, move, data):
    (axis, sign), a = move, noise(60, 60, seed)
    a[:6, :6] *= 3  # a loose start, so that there is always something to add
    block = first_rows(a, 6).moved(COLUMNS, list(range(6, 60)), 0).moved(ROWS, [0], -1)
    fitting = block.fitting(axis, sign).tolist()
    chosen = data.draw(st.lists(st.sampled_from(fitting), min_size=1, unique=True))
    assert H(block.moved(axis, chosen, sign).values) <= H(block.values)


def test_erratum_12_scores_are_of_squared_residues_and_the_largest_goes():
    rows = [[1, 2, 3], [2, 3, 4], [9, 0, 3]]
    assert whole(rows).residues.mean(axis=1) == pytest.approx([0, 0, 0])
    assert whole(rows).scores(ROWS) == pytest.approx([2.074, 2.074, 8.296], abs=5e-4)
    assert ll.node_deletion(rows, 1).rows.tolist() == [0, 1]


def test_erratum_13_the_lemmas_miss_some_helpful_moves_and_addition_may_not_help():
    block = whole([[3, 0], [2, 0], [0, 3]])
    assert 0 not in block.above(ROWS, block.H)
    assert block.moved(ROWS, [0], 0).H == 1.5625 < block.H
    block = first_rows([[4, 0], [1, 6], [5, 0]], 2)
    assert not len(block.fitting(ROWS, 1))
    assert block.moved(ROWS, [2], 1).H < block.H == 5.0625
    grown = ll.node_addition([[0, 0], [0, 0], [1, 1]], [0, 1], [0, 1])
    assert (len(grown.rows), grown.score) == (3, 0)


def test_erratum_14_bulk_deletion_stalls_so_single_deletion_must_follow():
    assert not any(len(whole([[0, 0], [0, 4]]).above(axis, 1.2)) for axis in (ROWS, COLUMNS))
    tall = [[0, 0], [0, 4]] * 60  # large enough for bulk deletion to be tried
    assert not any(isinstance(step, Bulk) for step in ll.cheng_church.steps(tall, 0.5))
    assert ll.cheng_church(tall, 0.5)[0].score <= 0.5


def test_erratum_16_an_inverted_row_keeps_its_sign():
    rows = [[1, 2, 3], [2, 3, 4], [3, 2, 1]]
    [found] = ll.cheng_church(rows, 0.01, 5)
    assert (found.signs.tolist(), found.score) == ([1, 1, -1], 0)
    assert ll.mean_squared_residue(rows) == pytest.approx(0.593, abs=5e-4)


def test_erratum_17_a_lucky_mask_is_caught_on_the_real_values():
    rows, lucky = [[0, 0], [0, 0], [0, 8]], 0
    assert H([[1, 8], [0, 7], [0, 8]]) < 1 < H(rows)
    for seed in range(30):
        steps = ll.cheng_church.steps(rows, 1, 3, seed=seed)
        lucky += any(isinstance(s, Unmasked) and s.marks[ROWS].all() for s in steps)
        assert [one.rows.tolist() for one in steps[-1].found] == [[0, 1]]
    assert lucky


@given(seeds, st.integers(2, 60), st.integers(2, 9), st.sampled_from(["plain", "tied", "outlier"]))
def test_running_scores_delete_what_the_definition_deletes(seed, n, m, kind):
    a = noise(n, m, seed).round(0 if kind == "tied" else 12)
    a[0, 0] += 1e9 * (kind == "outlier")
    members, steps = [list(range(n)), list(range(m))], ll.node_deletion.steps(a, 0.0501)
    for move, scored in zip(steps[1:-1:2], steps[2::2], strict=True):
        now = squares(a[np.ix_(*members)])
        assert isinstance(move, Worst) and isinstance(scored, Scored) and now.mean() > 0.0501
        nodes = [
            (score, axis, position)
            for axis in (ROWS, COLUMNS)
            for score, position in zip(now.mean(axis=1 - axis), members[axis], strict=True)
            if len(members[axis]) > 2
        ]
        _, axis, position = next(node for node in nodes if node[0] >= max(nodes)[0] * (1 - 1e-9))
        assert (move.axis, move.positions) == (axis, [position])
        members[axis].remove(position)
        assert pytest.approx(H(a[np.ix_(*members)]), abs=1e-12) == scored.H
    assert bool(steps[-1].found) == (H(a[np.ix_(*members)]) <= 0.0501)


def test_bulk_deletion_takes_exactly_the_rows_and_then_the_columns_above_alpha_h():
    a = noise(150, 120) * (1 + np.arange(150) % 2)[:, None]
    rows, columns = [s for s in ll.node_deletion.steps(a, 0.9, 1.1) if isinstance(s, Bulk)][:2]
    assert list(rows.positions) == list(np.flatnonzero(squares(a).mean(axis=1) > 1.1 * H(a)))
    a = np.delete(a, rows.positions, axis=0)
    assert list(columns.positions) == list(np.flatnonzero(squares(a).mean(axis=0) > 1.1 * H(a)))


@given(tables(3, 7))
def test_the_naive_search_starts_with_the_best_deletion_and_always_goes_down(a):
    steps = ll.naive_search.steps(a, 0.01)
    scores = [H(a), *(step.H for step in steps if isinstance(step, Scored))]
    after = [H(np.delete(a, k, axis)) for axis in (ROWS, COLUMNS) for k in range(a.shape[axis])]
    assert scores[1] == pytest.approx(min(after)) and (np.diff(scores) < 0).all()
    check_promises(a, steps[-1].found, 0.01)


@given(tables(), st.sampled_from([0, 0.05, 0.5, 9]), st.sampled_from([0, 0.1, 0.6]), st.booleans())
def test_every_promise_holds_on_small_tables_with_gaps_and_ties(a, delta, gaps, tied):
    a = a.round(0 if tied else 12)
    a[:, 1:][np.random.default_rng(0).random(a[:, 1:].shape) < gaps] = np.nan
    before = a.copy()
    check_promises(a, ll.cheng_church(a, delta, 6), delta)
    np.testing.assert_array_equal(a, before)


@pytest.mark.parametrize("seed", range(3))
def test_the_yeast_experiment(seed):
    yeast = ll.datasets.load("tavazoie").table
    found = ll.cheng_church(yeast, 300, 100, seed=seed)
    assert check_promises(yeast, found, 300) >= 0.82
    assert len(found) == 100 and np.mean([one.volume for one in found]) >= 1600


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(
    "shape, size, error, delta",
    [((60, 12), (20, 6), 0, 0), ((100, 20), (30, 10), 2, 20), ((300, 50), (40, 15), 5, 100)],
)
def test_a_planted_bicluster_is_recovered(seed, shape, size, error, delta):
    values, rows, columns = planted(seed, shape, size, error)
    assert overlap(ll.cheng_church(values, delta)[0], rows, columns) >= 0.9


def test_two_modules_that_share_genes_are_both_recovered():
    table, modules = ll.planted_modules()
    found = ll.cheng_church(table, 0.01, 2)
    assert all(max(overlap(one, *module) for one in found) > 0.8 for module in modules.values())


def test_a_gene_with_a_gap_joins_only_where_it_was_measured():
    values, rows, columns = planted(0, (60, 12), (20, 6), 0)
    values[rows[0], columns[0]] = values[rows[1], np.setdiff1d(range(12), columns)] = np.nan
    assert set(ll.cheng_church(values, 0)[0].rows) == set(rows[1:])
    assert not np.isnan(ll.cheng_church(values, 1e9)[0].score)


def test_fewer_come_back_when_nothing_is_left():
    assert [one.volume for one in ll.cheng_church(noise(9, 1) + noise(1, 5), 0, 10**9)] == [45]
    assert len(ll.cheng_church(np.ones((4, 4)), 1, 5)) == 1
    assert ll.cheng_church(noise(9, 5), 0, 5) == []
    assert ll.node_deletion(noise(9, 5), 0) is ll.naive_search(noise(9, 5), 0) is None


def test_a_table_passes_whole_at_its_own_score_and_keeps_its_names():
    toy = ll.toy_bicluster()
    found = ll.node_deletion(toy, ll.mean_squared_residue(toy))
    pd.testing.assert_frame_equal(found.table, toy.astype(float))


def test_the_seed_fixes_the_masks_and_the_steps_match_the_result():
    def run(seed):
        return [one.rows.tolist() for one in ll.cheng_church(noise(40, 8), 0.3, 6, seed=seed)]

    steps = ll.cheng_church.steps(noise(40, 8), 0.3, 6)
    kept = [s.kept.rows.tolist() for s in steps if isinstance(s, Masked) and s.kept]
    assert kept == run(0) != run(1)


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda a: ll.cheng_church(a, -1, 1), "delta must be at least 0"),
        (lambda a: ll.cheng_church(a, np.nan, 1), "delta"),
        (lambda a: ll.cheng_church(a, 1, 1, alpha=0.9), "alpha must be at least 1"),
        (lambda a: ll.cheng_church(a, 1, 0), "count"),
        (lambda a: ll.cheng_church(a, 1, 1, seed=-1), "seed"),
        (lambda a: ll.cheng_church(a[:1], 1, 1), "two rows"),
        (lambda a: ll.cheng_church(a[:, :1], 1, 1), "two columns"),
        (lambda a: ll.cheng_church(a * np.nan, 1, 1), "Every cell"),
        (lambda a: ll.cheng_church(np.zeros((2, 2501)), 1, 1), "at most"),
        (lambda a: ll.node_deletion(a, 1, "big"), "alpha"),
        (lambda a: ll.node_deletion([[1, None], [None, 1]], 1), "fewer than two"),
        (lambda a: ll.naive_search(np.zeros((1001, 4)), 1), "at most 4,000 cells"),
        (lambda a: ll.node_addition(a, [0, 9], [0, 1]), "rows must list"),
        (lambda a: ll.node_addition(a, [0, 1], [1, 1]), "columns must list"),
        (lambda a: ll.node_addition([[1, None], [2, 3]], [0, 1], [0, 1]), "gap at row 0"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ll.InputError, match=message):
        call(noise(5, 4))
