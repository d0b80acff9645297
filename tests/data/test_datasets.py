import pytest

import lesson_lib as ll


@pytest.mark.parametrize(
    "name, shape, gaps, classes, licence",
    [
        ("spellman", (800, 73), 2510, 5, "GPL-2+"),
        ("tavazoie", (2884, 17), 34, 0, "GPL-3"),
        ("golub", (3051, 38), 0, 2, "LGPL"),
        ("alizadeh62", (2093, 62), 0, 4, "GPL-3"),
        ("primates14", (14, 14), 0, 14, "BSD-2"),
    ],
)
def test_each_set_is_whole_and_credited(name, shape, gaps, classes, licence):
    data = ll.datasets.load(name)
    assert (data.table.shape, data.table.isna().sum().sum()) == (shape, gaps)
    assert all(isinstance(gene, str) for gene in data.table.index)
    assert "Study: " in data.about and f"licence: {licence}" in data.about
    if classes:
        assert data.labels.nunique() == classes
        assert any(data.labels.index.equals(axis) for axis in data.table.axes)
    else:
        assert data.labels is None


def test_changing_a_loaded_set_does_not_change_the_next():
    table = ll.datasets.load("primates14").table
    table.iloc[0, 1] = 0
    assert ll.datasets.load("primates14").table.iloc[0, 1] == 1.7043


def test_an_unknown_name_lists_the_sets():
    with pytest.raises(ll.InputError, match="'spellman', 'tavazoie'"):
        ll.datasets.load("yeast")


def test_adding_noise_genes_leaves_the_relevant_ones_as_they_were():
    clean, noisy = ll.simulate.sample_groups(noise=0), ll.simulate.sample_groups(noise=450)
    assert noisy.table.shape == (900, 40) and noisy.table.iloc[:450].equals(clean.table)
    assert clean.labels.value_counts().tolist() == [10] * 4
