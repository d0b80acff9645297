"""Time a stepper against `interact` drawing the same view with pyplot, in Chromium."""

from statistics import median

from .timing import Row

OURS = "import lesson_lib as ll\n{setup}\nll.stepper({steps})"
INTERACT = """\
import lesson_lib as ll
import matplotlib.pyplot as plt
from ipywidgets import IntSlider, interact
from lesson_lib.views.canvas import DPI, WIDTH
from lesson_lib.views.registry import view_of
from lesson_lib.views.style import course_style
{setup}
steps = {steps}
view = view_of(steps)

@interact(step=IntSlider(max=len(steps) - 1))
def show(step):
    with course_style():
        view.layout(plt.figure(figsize=(WIDTH, view.height), dpi=DPI))
        print(view.draw(step).sentence)
        plt.show()
"""

# Milliseconds from an action until a picture other than the current one is decoded.
TIMER = """async (action) => {
  const cell = document.querySelector(".jp-CodeCell");
  const picture = () => cell.querySelector(".jp-OutputArea img");
  const before = picture();
  const changed = () =>
    picture() && (action === "run" ? picture() !== before : picture().src !== before.src);
  const shown = new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error("The picture did not change.")), 60000);
    const watch = new MutationObserver(() => {
      if (changed()) { watch.disconnect(); picture().decode().then(resolve, resolve); }
    });
    watch.observe(cell, { subtree: true, childList: true, attributes: true });
  });
  const press = (target, keys) =>
    target.dispatchEvent(new KeyboardEvent("keydown", { bubbles: true, ...keys }));
  const start = performance.now();
  if (action === "run") press(cell, { key: "Enter", keyCode: 13, ctrlKey: true });
  if (action === "button") cell.querySelector("button[title='Next step']").click();
  if (action === "slider") press(cell.querySelector(".noUi-handle"), { key: "ArrowRight" });
  await shown;
  return performance.now() - start;
}"""


def measure(lab, name, source, action, clicks):
    """The first picture in a new kernel and in a warm one, and the two paces of clicking."""

    def timed(action, pause):
        lab.page.wait_for_timeout(pause)
        if action == "run":
            lab.page.locator(".jp-CodeCell").first.focus()
        return lab.page.evaluate(TIMER, action)

    lab.open_cells(name, source)
    cold = timed("run", 1000)
    warm = median(timed("run", 500) for _ in range(3))
    reading = median(timed(action, 500) for _ in range(clicks))
    timed("run", 500)
    nonstop = [timed(action, 0 if click else 500) for click in range(clicks + 3)][3:]
    return cold, warm, reading, sum(nonstop) / len(nonstop)  # past the frames painted ahead


def stepper_rows(lab, job, setup, steps, clicks=8):
    name, fill = "".join(filter(str.isalnum, job)), {"setup": setup, "steps": steps}
    ours = measure(lab, f"ours{name}", OURS.format(**fill), "button", clicks)
    theirs = measure(lab, f"theirs{name}", INTERACT.format(**fill), "slider", clicks)
    kinds = {
        "first picture, new kernel": 1,
        "first picture, rerun": 1,
        "reading pace": 8,
        "nonstop": 2,
    }
    for (kind, target), our_time, their_time in zip(kinds.items(), ours, theirs, strict=True):
        yield Row(f"{job}: {kind}", our_time, "`interact`", their_time, target)
