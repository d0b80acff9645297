"""Which lesson sets which problems, and how their variants are drawn."""

import re
from collections.abc import Iterator
from pathlib import Path
from zlib import crc32

import numpy as np

from ...errors import InputError
from .problem import Problem, Variant
from .problems import biclusters, centres, cuts, scores, trees, weights

MOST_VARIANTS = 500
MOST_DRAWS = 20_000  # for one variant; far more than any problem needs
QUIZZES = Path(__file__).parents[2] / "quizzes"  # every lesson has one, checkout or not

LESSONS = {
    "00_start": [trees.NEIGHBOURS, trees.EISEN],
    "03_linkage": [trees.LINKAGE],
    "04_neighbor_joining": [trees.NEIGHBOURS],
    "05_trees_in_practice": [trees.DIANA, trees.EISEN],
    "06_kmeans": [centres.KMEANS, centres.KMEDOIDS],
    "07_mixtures_em": [centres.EM],
    "08_click_weights": [weights.WEIGHT, weights.KNOWN, weights.PAIRS_EM],
    "09_click_kernels": [cuts.MIN_CUT, cuts.BASIC_CLICK, cuts.CLICK],
    "10_comparing_clusterings": [scores.PAIRS, cuts.HCS, centres.SOM],
    "11_stability": [scores.SILHOUETTE, scores.WADP],
    "13_cheng_church": [biclusters.DELETION, biclusters.ADDITION, biclusters.ROUND],
}


def find_lesson(asked: str) -> str:
    """From 3, 03, 03_linkage or the path of its notebook."""
    path, name = Path(asked), asked
    if path.suffix == ".ipynb":
        if not path.is_file():
            raise InputError(f"There is no file {asked}. The lesson's number is enough, as in 3.")
        name = path.stem
    elif re.fullmatch("[0-9]", asked):
        name = f"0{asked}"
    lessons = (quiz.stem for quiz in QUIZZES.glob("*.toml"))
    lesson = next((lesson for lesson in lessons if name in (lesson, lesson[:2])), None)
    if lesson in LESSONS:
        return lesson
    cause = f"{lesson} has no stepper to trace" if lesson else f"There is no lesson {asked!r}"
    numbers = ", ".join(str(int(lesson[:2])) for lesson in LESSONS)
    raise InputError(f"{cause}. There are worksheets for lessons {numbers}.")


def variants(lesson: str, problem: Problem, seed: int) -> Iterator[Variant]:
    """All different. None depends on how many follow it, or on the lesson's other problems."""
    random = np.random.default_rng([crc32(f"{lesson} {problem.name}".encode()), seed])
    seen: set[str] = set()
    while True:
        draws = (problem.draw(random) for _ in range(MOST_DRAWS))
        variant = next((v for v in draws if v and repr(v.given) not in seen), None)
        if variant is None:
            raise InputError(f"{problem.name} has only {len(seen)} variants. Ask for fewer.")
        seen.add(repr(variant.given))
        yield variant
