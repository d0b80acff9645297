"""The pictures of k-means, k-medoids and mixtures."""

import re
from html import escape

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist

import lesson_lib as ll
from lesson_lib.algorithms.gaussians import Gaussians
from lesson_lib.algorithms.points import Points
from lesson_lib.views.canvas import new_figure
from lesson_lib.views.kmedoids_steps import map_of
from lesson_lib.views.mixture_marks import draw_components
from lesson_lib.views.plane import Plane
from lesson_lib.views.registry import view_of
from lesson_lib.views.style import course_style
from tests.benchmarks.timing import expression_like
from tests.helpers import AWKWARD_NAMES, label_faults, noise, shown, words

pytestmark = pytest.mark.filterwarnings("error")
RUNS = {
    "k-means": ll.kmeans.steps,
    "k-medoids": lambda table, k: ll.kmedoids.steps(ll.distances(table, "euclidean"), k),
    "shared": lambda table, k: ll.gaussian_mixture.steps(table, k, "shared", tol=0.02),
    "spherical": lambda table, k: ll.gaussian_mixture.steps(table, k, "spherical", tol=0.02),
    "full": lambda table, k: ll.gaussian_mixture.steps(table, k, "full", tol=0.02),
}
each_run = pytest.mark.parametrize("run", RUNS.values(), ids=RUNS)


def value_of(latex):
    code = re.sub(r"\^\{(-?\d+)\}", r"**(\1)", latex)
    code = re.sub(r"\\frac\{([^{}]*)\}\{([^{}]*)\}", r"((\1)/(\2))", code)
    code = code.replace(r"\cdot", "*").replace(r"\min", "min")
    return eval(re.sub(r"^\(([^()]*,[^()]*)\)", r"array([\1])", code), {"array": np.array})


def laid_out(table):
    plane = Plane.of(Points(table, 1))
    plane.layout(new_figure(), 0.1, 0.6)
    return plane


@each_run
def test_the_numbers_in_each_formula_give_its_value(run):
    steps = run(noise(25, 2) + 5, 3)
    view = view_of(steps)
    view.layout(new_figure())
    for index in range(len(steps)):
        formula = view.draw(index).formula
        expected = pytest.approx(value_of(formula.value), rel=0.01, abs=0.012)
        assert value_of(formula.numbers) == expected


@pytest.mark.parametrize("name", ["k-means", "k-medoids", "full"])
@pytest.mark.parametrize(
    "table, k",
    [
        ([[1, 2, 3]], 1),
        ([[0], [1]], 2),
        (noise(9, 1), 1),
        (noise(6, 90), 2),
        (1e9 * noise(45, 2), 20),
    ],
    ids=["one gene", "k = n", "one column", "wide", "many clusters"],
)
def test_every_step_draws_at_the_edges_of_size(name, table, k):
    stepper = ll.stepper(RUNS[name](table, k), predict=True)
    for _ in range(2 * stepper.last):
        stepper.forward()
    assert stepper.index == stepper.last and "<math" in shown(stepper)


@pytest.mark.parametrize("name", ["k-means", "k-medoids", "spherical"])
def test_thousands_of_genes_are_projected_and_the_picture_says_so(name):
    view = view_of(RUNS[name](expression_like(2000, 40), 10))
    with course_style():
        view.layout(figure := new_figure())
        view.draw(3)
        figure.draw_without_rendering()
        assert "projected" in view.plane.ax.get_title() and not label_faults(figure)


@each_run
def test_awkward_names_stay_text(run):
    table = pd.DataFrame(
        noise(8, 2), index=[f"<b>${i}" for i in range(8)], columns=AWKWARD_NAMES[3:5]
    )
    page = shown(ll.stepper(run(table, 2), start=1))
    assert escape("<b>$") in page and "<b>" not in page


def test_an_empty_cluster_and_the_iteration_limit_are_explained():
    steps = ll.kmeans.steps([[0], [1], [9]], 2, [[1], [50]])
    assert "No gene is nearest to centre 1" in words(ll.stepper(steps, start=1))
    for fit in ll.kmeans, ll.gaussian_mixture:
        with pytest.warns(RuntimeWarning):
            steps = fit.steps(noise(200, 2), 5, max_iter=1)
        assert "iteration limit" in words(ll.stepper(steps, start=len(steps) - 1))


def test_borders_lie_where_two_centres_tie_for_nearest():
    plane, centres = laid_out(noise(20, 2)), noise(5, 2, seed=1)
    plane.borders(centres)
    ends = plane.ax.lines[-1].get_xydata()
    nearest = np.sort(cdist(ends[~np.isnan(ends[:, 0])], centres), axis=1)
    assert len(nearest) >= 8 and nearest[:, 0] == pytest.approx(nearest[:, 1])


def test_an_ellipse_is_two_standard_deviations_out():
    plane, covariance = laid_out(noise(20, 2)), np.array([[2, 1.2], [1.2, 1]])
    draw_components(plane, Gaussians(np.ones(1), np.zeros((1, 2)), *np.linalg.eigh([covariance])))
    rim = plane.ax.lines[-1].get_xydata()[:-1] - plane.offset
    assert np.vecdot(rim @ np.linalg.inv(covariance), rim) == pytest.approx(4)


@pytest.mark.parametrize("genes", [3, 450])
def test_the_map_of_points_in_a_plane_is_exact(genes):
    D = ll.distances(noise(genes, 2), "euclidean").to_numpy()
    xy, exact = map_of(D)
    assert exact and np.allclose(cdist(xy, xy), D)


def test_placed_centres_lead_where_k_means_does():
    table, start = [[0, 0], [0, 1], [9, 0], [9, 1]], [[4, 0], [4, 1]]
    explorer = ll.explore(ll.views.PlaceCentres(table, start))
    assert "local optimum: another start reaches 1." in words(explorer)
    explorer.inputs["x1"].value = 9
    assert "No better clustering" in words(explorer)


@pytest.mark.parametrize(
    "make",
    [
        lambda: ll.views.PlaceCentres(noise(9, 3), noise(2, 3)),
        lambda: ll.views.PlaceCentres(noise(9, 2), 3),
        lambda: ll.views.SpreadCentres(noise(9, 2), 1),
        lambda: ll.views.Outlier(noise(9, 3), 2),
        lambda: ll.views.Responsibility(noise(9, 2), noise(2, 3)),
        lambda: ll.views.ellipses(noise(9, 2), {"other": ll.gaussian_mixture(noise(8, 2), 1)}),
        lambda: ll.views.ellipses(noise(9, 2), ll.gaussian_mixture(noise(9, 2), 1)),
        lambda: ll.views.curves_by_k(pd.DataFrame({"a": [1]}, index=["x"]), "cost"),
    ],
)
def test_views_refuse_what_they_cannot_draw(make):
    with pytest.raises(ll.InputError):
        make()
