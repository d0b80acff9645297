"""Present a lecture as a lecturer would, and measure each slide."""

import nbformat
from playwright.sync_api import expect

# What is wrong with the slide on show: parts off the screen, under the deck's buttons, or cut off.
FAULTS = """() => {
  const faults = [];
  const buttons = document.querySelector(".jp-Deck-Remote").getBoundingClientRect();
  const cells = [...document.querySelectorAll(".jp-deck-mod-onscreen")];
  for (const cell of cells) {
    const box = cell.getBoundingClientRect();
    const middle = document.elementFromPoint(box.left + box.width / 2, box.top + box.height / 2);
    if (box.bottom > innerHeight) faults.push(`${Math.ceil(box.bottom - innerHeight)} px too tall`);
    else if (box.top < 0 || box.left < 0 || box.right > buttons.left) faults.push("out of place");
    else if (box.height < 20 || !cell.contains(middle)) faults.push("a cell shows nothing");
    for (const part of cell.querySelectorAll("div, pre, table, mjx-math, math, img")) {
      if (!part.checkVisibility() || part.closest("mjx-assistive-mml, .noUi-target")) continue;
      const scrolls = getComputedStyle(part).overflow !== "visible";
      const hidden = part.scrollWidth - part.clientWidth;
      if (part.getBoundingClientRect().right > box.right + 2 || (scrolls && hidden > 2))
        faults.push(`too wide: ${part.textContent.slice(0, 30)}`);
    }
  }
  if (cells.some((cell) => cell.querySelector(".lesson-error, [data-mime-type$=stderr]")))
    faults.push("an error");
  return [...new Set(faults)];
}"""


def slides_of(path):
    """The positions of the cells on each slide."""
    slides = []
    for position, cell in enumerate(nbformat.read(path, 4).cells):
        kind = cell.metadata.slideshow.slide_type
        if kind == "slide":
            slides.append([])
        if kind != "skip":
            slides[-1].append(position)
    return slides


def start_deck(lab):
    lab.page.locator(".jp-Notebook:visible .jp-Cell").first.click(position={"x": 30, "y": 60})
    lab.page.locator('[data-command="deck:toggle"]:visible').click()
    expect(lab.page.locator(".jp-Deck .jp-deck-mod-onscreen h1")).to_have_css("font-size", "52px")


def stop_deck(lab):
    """JupyterLab remembers that it was presenting, so wait until it has forgotten."""
    with lab.page.expect_response(lambda reply: "jupyterlab-deck" in reply.url):
        lab.page.get_by_title("Exit Deck").click()


def page_through(lab, lecture):
    """Yields each slide's number once all of it is revealed, by a presenter's remote."""
    cells = lab.page.locator(".jp-Deck .jp-Cell")
    for number, slide in enumerate(slides_of(lab.folder / "lectures" / f"{lecture}.ipynb"), 1):
        for position in slide:
            if position:
                lab.page.keyboard.press("PageDown")
            expect(cells.nth(position)).to_contain_class("jp-mod-active jp-deck-mod-visible")
        expect(lab.page.locator(".jp-deck-mod-onscreen")).to_have_count(len(slide))
        yield number


def slide_faults(lab):
    """With each stepper at both ends and after a prediction, and each question answered."""
    slide = lab.page.locator(".jp-deck-mod-onscreen")
    faults = lab.page.evaluate(FAULTS)
    for stepper in slide.locator(".lesson-stepper").all():
        choices = stepper.locator(".lesson-choices button")
        faults += _after_pressing(lab, stepper, _button(stepper, "Last"))
        faults += _after_pressing(lab, stepper, _button(stepper, "First"))
        if "mod-active" not in _button(stepper, "Predict").get_attribute("class"):
            _button(stepper, "Predict").click()
        for _ in range(3):
            faults += _after_pressing(lab, stepper, _button(stepper, "Next step"))
            if stepper.locator(".lesson-prompt").count():
                faults += _after_pressing(lab, stepper, choices.first)
                break
    for quiz in slide.locator(".lesson-quiz").all():
        faults += _after_pressing(lab, quiz, quiz.get_by_role("button").first)
    return sorted(set(faults))


def _button(widget, name):
    return widget.get_by_role("button", name=name, exact=True)


def _after_pressing(lab, widget, button):
    said = widget.locator(".widget-html-content").last
    before = said.inner_html()
    button.click()
    lab.page.wait_for_function(
        "([e, old]) => e.innerHTML != old", arg=[said.element_handle(), before]
    )
    return lab.page.evaluate(FAULTS)
