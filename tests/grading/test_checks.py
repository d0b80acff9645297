"""What a learner's check accepts, and what it says."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import lesson_lib as ll
from lesson_lib.course.cli import main
from lesson_lib.grading.attempts import collect
from lesson_lib.grading.questions import Function
from lesson_lib.grading.values import partition
from lesson_lib.grading.verdicts import NOT_STARTED, RIGHT, WRONG
from tests.grading.notebooks import COURSE, run

UPDATE = "def average_update(d_ir, d_is, n_r, n_s):\n    return "


def checked(name, *cells, problem_set="03_linkage"):
    setup = f"import numpy as np, lesson_lib as ll\nwork = ll.problem_set({problem_set!r})"
    return run([setup, *cells])[0]["work"].check(name)


@pytest.mark.parametrize(
    ("answer", "status"),
    [
        ("(4, 6, 11, 53 / 3)", RIGHT),
        ("np.array([4, 6, 11, 17.66])", RIGHT),
        ("[4.0, 6, 11, 17.7]", RIGHT),
        ("[4, 6, 11, 18]", WRONG),
        ("[4, 6, 11, ...]", WRONG),
        ("[..., ..., ..., ...]", NOT_STARTED),
        ("np.zeros(10**6)", WRONG),
        ("iter(int, 1)", WRONG),
    ],
)
def test_any_container_and_sensible_rounding_pass(answer, status):
    assert checked("join_heights", f"join_heights = {answer}").status == status


def test_a_trace_is_told_its_first_wrong_step_and_not_the_answer():
    message = checked("join_heights", "join_heights = [4, 6, 12, 19]").message
    assert message == "It first goes wrong at join 3. All before that is right."


def test_an_unknown_mistake_gets_the_smallest_input_and_the_first_step():
    source = UPDATE + "(n_r * d_ir + n_s * d_is) / 3"
    message = checked("average_update", source).message
    assert "smallest input" in message and "n_r=" in message
    assert "at step 2: “Replace r and s by t" in message
    right_for_small = UPDATE + "(n_r * d_ir + n_s * d_is) / min(n_r + n_s, 3)"
    assert checked("average_update", right_for_small).status == WRONG


def test_either_side_of_a_tie_passes():
    source = """def pick_pair(D):
    Q = (len(D) - 2) * D - D.sum(0) - D.sum(0)[:, None] + np.diag([np.inf] * len(D))
    return np.argwhere(Q == Q.min())[-1]"""
    assert checked("pick_pair", source, problem_set="04_neighbor_joining").status == RIGHT


def test_clusters_may_be_renumbered_but_singletons_are_not_a_cluster():
    assert partition([5, 5, 2, -1]) == partition(["b", "b", "a", "c"]) != partition([0, 1, 1, 2])
    assert partition([-1, -1]) != partition([0, 0])


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no timer")
def test_an_endless_loop_is_stopped():
    source = "def average_update(*_):\n    while True:\n        pass"
    assert "Does a loop never end?" in checked("average_update", source).message


@pytest.mark.parametrize(
    "source",
    [
        "pearson = lambda x, y: ll.similarities([x, y]).iat[0, 1]",
        "def pearson(x, y):\n    return np.corrcoef(x, y)[0, 1]",
        "def pearson(x, y):\n    from scipy.spatial import distance as d\n"
        "    return 1 - d.correlation(x, y)",
        "import pandas\ndef pearson(x, y):\n    return pandas.Series(x).corr(pandas.Series(y))",
        "def pearson(x, y):\n    return getattr(globals()['ll'], 'similarities')([x, y]).iat[0, 1]",
    ],
)
def test_a_library_in_place_of_the_step_earns_nothing(source):
    assert "does the work" in checked("pearson", source, problem_set="02_distances").message


def test_a_library_beside_the_answer_does_no_harm():
    source = "D = work.given('join_heights')\njoin_heights = [D.A.B, 6, 11, 17.67]\n"
    assert checked("join_heights", source + "print(ll.agglomerate(D))").status == RIGHT


def test_an_allowed_helper_may_call_what_it_likes():
    def first(x):
        return ll.standardize([x]).iat[0, 0]

    for allow, status in ([], WRONG), (["lesson_lib.standardize"], RIGHT):
        question = Function("f", 1, right=first, case=lambda r, n: (r.random(n + 1),), allow=allow)
        request = question.request(0)
        assert question.judge(collect(request, {"f": first}, 9), request).status == status


def test_hints_unfold_one_at_a_time_and_text_stays_text():
    html = checked("levels")._repr_html_()
    assert html.index("Hint 1") < html.index("Hint 2") < html.index("</details>")
    assert "<b>" not in checked("average_update", UPDATE + "f'<b>{n_r}'")._repr_html_()


def test_given_numbers_are_a_fresh_copy():
    work = ll.problem_set("03_linkage")
    spoiled = work.given("join_heights")
    spoiled.iloc[:] = 0
    assert isinstance(spoiled, pd.DataFrame) and np.any(work.given("join_heights"))


@pytest.mark.parametrize(
    ("call", "says"),
    [
        (lambda: ll.problem_set("3"), "03_linkage"),
        (lambda: ll.problem_set("03_linkage", format=2), "git pull"),
        (lambda: ll.problem_set("03_linkage", numbers="{"), "was edited"),
        (lambda: ll.problem_set("03_linkage").check("level"), "'levels'"),
        (lambda: ll.problem_set("03_linkage").watch("levels"), "average_update"),
    ],
)
def test_bad_input_names_the_remedy(call, says):
    with pytest.raises(ll.InputError, match=says):
        call()


def test_a_check_needs_no_nbgrader():
    code = "import sys; sys.modules['nbgrader'] = None; import lesson_lib as ll\n"
    code += "levels = [0, 4, 9, 15]; print(ll.problem_set('03_linkage').check('levels'))"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=COURSE).strip() == b"Right."


@pytest.mark.parametrize(
    "edit", [('"execution_count": null', '"execution_count": 1'), ("= ...  #", "= [0, 4]  #")]
)
def test_generating_keeps_an_exercise_that_somebody_has_worked_in(tmp_path, monkeypatch, edit):
    (tmp_path / "lectures").mkdir()
    (tmp_path / "lectures" / "00_start.ipynb").touch()
    (tmp_path / "solutions").symlink_to(COURSE / "solutions")
    monkeypatch.chdir(tmp_path)
    main(["exercises", "03_linkage"])
    path = tmp_path / "exercises" / "03_linkage" / "03_linkage.ipynb"
    worked = path.read_text().replace(*edit)
    path.write_text(worked)
    with pytest.raises(SystemExit, match="may hold answers"):
        main(["exercises", "03_linkage"])
    assert path.read_text() == worked
