"""A published site, opened from disk in Chromium."""

from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

DESKTOP, PHONE = {"width": 1280, "height": 720}, {"width": 360, "height": 740}

# For each step of a stepper, milliseconds from the click until the page is laid out afresh. With
# `painted`, until the browser has also drawn it, the click coming just as a frame begins.
STEP_TIMES = """async (stepper, painted) => {
  const press = (name) => stepper.querySelector(`[name="${name}"]`).click();
  const soon = (schedule) => new Promise((resolve) => schedule(resolve));
  const afterPainting = (resolve) => {
    const channel = new MessageChannel();
    channel.port1.onmessage = resolve;
    channel.port2.postMessage(0);
  };
  stepper.scrollIntoView({ behavior: "instant" });
  if (stepper.querySelector('[name="Predict"]').ariaPressed === "true") press("Predict");
  press("First");
  const slider = stepper.querySelector("[type=range]"), times = [];
  for (let step = 1; step <= slider.max; step++) {
    if (painted) await soon(requestAnimationFrame);
    const start = performance.now();
    press("Next step");
    stepper.getBoundingClientRect();
    if (painted) await soon(afterPainting);
    times.push(performance.now() - start);
    const whole = stepper.querySelector("mark") && stepper.querySelector("math");
    if (slider.valueAsNumber !== step || !whole) throw new Error(`Step ${step} did not show.`);
  }
  return times;
}"""


class Reader:
    def __init__(self, site, page):
        self.site, self.page = site, page
        self.faults, self.loaded = [], set()
        page.on("request", self._requested)
        page.on("requestfailed", lambda request: self.faults.append(f"failed: {request.url}"))
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        page.on("console", lambda said: said.type == "error" and self.faults.append(said.text))

    def _requested(self, request):
        address = urlsplit(request.url)
        path = Path(url2pathname(address.path))
        if address.scheme == "file" and path.is_relative_to(self.site):
            self.loaded.add(path)
        else:
            self.faults.append(f"outside the site: {request.url}")

    def open(self, name, wait=True):
        self.loaded.clear()
        self.page.goto((self.site / name).as_uri())
        if wait:
            expect(self.page.locator(".lesson-stepper :disabled")).to_have_count(0)

    def megabytes(self):
        return sum(path.stat().st_size for path in self.loaded) / 1e6

    def steppers(self):
        return self.page.locator(".lesson-stepper").all()

    def work_a_step(self, stepper, painted=False):
        """Mean milliseconds of the page's processor time, which a busy machine does not stretch."""

        def seconds():
            metrics = tools.send("Performance.getMetrics")["metrics"]
            return next(metric["value"] for metric in metrics if metric["name"] == "ThreadTime")

        tools = self.page.context.new_cdp_session(self.page)
        tools.send("Performance.enable")
        stepper = stepper.element_handle()
        before, steps = seconds(), len(stepper.evaluate(STEP_TIMES, painted))
        return 1000 * (seconds() - before) / steps

    def serious_faults(self, only=None):
        # Preloading is axe's own fetching of stylesheets, which a page on disk may not do.
        options = "{resultTypes: ['violations'], preload: false}"
        self.page.evaluate(Axe().axe_script)
        found = self.page.evaluate(
            f"async (only) => (await axe.run(only ?? document, {options})).violations", only
        )
        return [
            (fault["id"], node["html"][:200], node["failureSummary"])
            for fault in found
            for node in fault["nodes"]
            if fault["impact"] in ("serious", "critical")
        ]

    def sideways_scroll(self):
        return self.page.evaluate(
            """Math.max(...[document.documentElement, document.querySelector(".content")]
                .map((box) => box.scrollWidth - box.clientWidth))"""
        )


@contextmanager
def reading(browser, site, viewport=DESKTOP, **options):
    """It fails on any console error, and on any request for what is not a file of the site."""
    with browser.new_context(viewport=viewport, offline=True, **options) as context:
        yield (reader := Reader(site.resolve(), context.new_page()))
        assert not reader.faults


def pages_in(site):
    return sorted(path.relative_to(site).as_posix() for path in site.rglob("*.html"))
