import tempfile
from pathlib import Path

from ..browser.lab import running_lab
from .clicking import stepper_rows

SETUP = """\
S = ll.similarities(ll.datasets.landmark_genes())
model = ll.MateModel(0.2, 0.7, 0.2, 0, 0.2)
W, spellman = model.weight(S), ll.datasets.load("spellman").table"""
STEPPERS = {
    "EM for mates, 12 genes": "ll.fit_mate_model.steps(S)",
    "Minimum cut, 6 genes": "ll.min_cut.steps(W.iloc[:6, :6].clip(lower=0))",
    "Basic-CLICK, 12 genes": "ll.basic_click.steps(W)",
    "CLICK, 24 genes": "ll.click.steps(spellman.sample(24, random_state=116))",
    "CLICK on a graph, 12 genes": "ll.click_graph.steps(S, model)",
}


def rows():
    with tempfile.TemporaryDirectory() as folder, running_lab(Path(folder)) as lab:
        # The derivation has only seven steps, and the nonstop run takes three extra clicks.
        yield from stepper_rows(lab, "Bayes' rule", SETUP, "ll.derive_weight.steps(model, 0.5)", 3)
        for job, steps in STEPPERS.items():
            yield from stepper_rows(lab, job, SETUP, steps, clicks=8)
