"""Every stepper and control of every lesson, in Chromium, beside `interact` on the same view.

Each side runs the lesson's cells in order, in a new kernel. LESSONS="03 04" picks lessons.
"""

import math
import os
import re
import tempfile
import time
from pathlib import Path
from statistics import mean, median

import nbformat

from lesson_lib.widgets.stepper import LOOK_AHEAD

from ..browser.lab import LECTURES, ROOT, running_lab
from .timing import Row

STOPWATCH = Path(__file__).with_name("stopwatch.js").read_text(encoding="utf-8")
# Both sides import the same, so that a first picture is not a race between imports.
PREAMBLE = f"""import sys
sys.path.append({str(ROOT)!r})
import lesson_lib.widgets.stepper
from tests.benchmarks import with_interact
"""
PAUSE = 300  # milliseconds of reading
TARGETS = {"first picture": 1, "reading pace": 10, "nonstop": 3, "drag": 3}  # any control: 2
# For each panel of the desk that redraws by itself: its picture, and its controls with their labels
DESK = {
    "desk.prepare": (
        "study_stages",
        {"most_gaps": "Gaps allowed", "keep": "Genes kept", "standardize": "Standardise"},
    ),
    "desk.cluster": ("study_clusters", {"k": "Clusters", "metric": "Distance", "method": "Method"}),
}
LARGE = [
    "import numpy as np\nimport lesson_lib as ll",
    "T = np.random.default_rng(0).normal(size=(3000, 80))",
    "ll.stepper(ll.agglomerate.steps(ll.distances(T)))",
    "ll.stepper(ll.kmeans.steps(T, 10, T[:10]))",
    "ll.stepper(ll.node_deletion.steps(ll.datasets.load('tavazoie').table, 300))",
]
# How many unseen pictures each control can give, by its label; three are enough.
MOVES = """(cell) => [...cell.querySelectorAll(
  ".widget-slider, .widget-dropdown, .widget-checkbox, .lesson-picks, .lesson-grid")].map((c) => {
  const handle = c.querySelector(".noUi-handle"), menu = c.querySelector("select");
  const room = handle ? handle.ariaValueMax - handle.ariaValueNow || +handle.ariaValueMax
    : menu ? menu.length - 1 : c.querySelector("[type=checkbox]") ? 1 : 3;
  const label = c.matches(".lesson-grid") ? "matrix" : c.innerText.trim().split("\\n")[0];
  return [label, Math.min(3, room)];
})"""


class Cell:
    """A cell of the open notebook, and a stopwatch on it."""

    def __init__(self, lab, position):
        self.page = lab.page
        self.node = lab.page.locator(".jp-Notebook:visible .jp-Cell").nth(position)
        self.node.locator(".jp-InputPrompt").click()

    def run_untimed(self):
        self.page.keyboard.press("Control+Enter")
        self.node.locator(".jp-InputPrompt", has_text=re.compile(r"\d")).wait_for(timeout=120_000)

    def time(self, action, position=None, pause=PAUSE):
        self.page.wait_for_timeout(pause)
        if action == "run":
            self.node.evaluate("cell => { cell.scrollIntoView(); cell.focus(); }")
        return self.page.evaluate(STOPWATCH, [action, position])

    def stepper_times(self):
        times = {"first picture": self.time("run")}
        last = round(float(self.node.locator(".noUi-handle").get_attribute("aria-valuemax")))
        self.page.wait_for_timeout(PAUSE)
        times["reading pace"] = median(self.time("step") for _ in range(min(last, 5)))
        unseen = []  # a rerun forgets the frames, and those that it paints ahead are left out
        while len(unseen) < 4:
            self.time("run", pause=0)
            clicks = [self.time("step", pause=0 if i else 2 * PAUSE) for i in range(min(last, 11))]
            unseen += clicks[min(LOOK_AHEAD, last - 1) :]
        self.time("run", pause=0)
        return times | {"nonstop": mean(unseen), "drag": self.time("drag", pause=2 * PAUSE)}

    def control_times(self, labels=None):
        times = {"first picture": self.time("run")}
        self.page.wait_for_timeout(PAUSE)
        for position, (label, moves) in enumerate(self.node.evaluate(MOVES)):
            if not labels or label.startswith(labels):
                moved = [self.time("move", position) for _ in range(moves)]
                times[f"control {label}"] = median([*filter(None, moved)] or [math.nan])
        return times


def widget_times(lab, name, sources, ours):
    """For each cell that shows a stepper or controls: what it shows, and its times."""
    cells = [source.replace(", predict=True", "") for source in sources]
    if not ours:
        for panel, (picture, controls) in DESK.items():
            stand_in = f"with_interact.desk_panel(desk, {picture!r}, *{list(controls)})"
            cells = [stand_in if cell == panel else cell for cell in cells]
    preamble = PREAMBLE + ("" if ours else "with_interact.take_over()")
    lab.open_cells(f"{name}_{'ours' if ours else 'theirs'}", preamble, *cells)
    Cell(lab, 0).run_untimed()
    found = []
    for position, source in enumerate(sources, start=1):
        cell = Cell(lab, position)
        if "ll.stepper(" in source:
            found.append(
                (re.findall(r"(\w+)\.steps|ll.stepper\((\w+)\)", source), cell.stepper_times())
            )
        elif "ll.explore(" in source:
            found.append((re.findall(r"views\.([A-Z]\w+)", source), cell.control_times()))
        elif source in DESK:
            found.append(([source], cell.control_times(tuple(DESK[source][1].values()))))
        else:
            cell.run_untimed()
    lab.close_kernels()
    return [("".join(names[0]) if names else "widget", times) for names, times in found]


def widget_rows(lab, name, sources):
    sides = (widget_times(lab, name, sources, ours) for ours in (True, False))
    for number, ((shown, ours), (_, theirs)) in enumerate(zip(*sides, strict=True), start=1):
        for (kind, our_time), their_time in zip(ours.items(), theirs.values(), strict=True):
            job = f"{name.split('_')[0]}.{number} `{shown}`: {kind}"
            yield Row(job, our_time, "`interact`", their_time, TARGETS.get(kind, 2))


def round_trip_row(lab):
    """The least that any ipywidgets button can take: swap a picture of one pixel."""
    source = """\
import ipywidgets
image = ipywidgets.HTML(f'<img src="data:image/svg+xml,<svg xmlns={SVG!r}/>" alt="">')
button = ipywidgets.Button(tooltip="Next step")
button.on_click(lambda _: setattr(image, "value", image.value + " "))
ipywidgets.VBox([button, image])"""
    lab.open_cells("floor", "SVG = 'http://www.w3.org/2000/svg'\n" + source)
    cell = Cell(lab, 0)
    cell.time("run")
    floor = median(cell.time("step") for _ in range(15))
    return Row("A bare button that swaps an empty picture", floor, "a frame at 60 Hz", 1000 / 60)


def rows():
    wanted = os.environ.get("LESSONS", "").split()
    with tempfile.TemporaryDirectory() as folder, running_lab(Path(folder)) as lab:
        yield round_trip_row(lab)  # also pays for the browser's first load of widgets
        for lecture in LECTURES:
            if wanted and lecture[:2] not in wanted:
                continue
            lab.open(lecture)
            start = time.perf_counter()
            lab.run_all()
            yield Row(
                f"{lecture[:2]}: run all", time.perf_counter() - start, "the limit", 30, 1, "s"
            )
            cells = nbformat.read(ROOT / "lectures" / f"{lecture}.ipynb", 4).cells
            sources = [
                c.source for c in cells if c.cell_type == "code" and "ll.quiz" not in c.source
            ]
            yield from widget_rows(lab, lecture, sources)
        if not wanted or "large" in wanted:
            yield from widget_rows(lab, "large", LARGE)
