// ipywidgets has no key events. The left and right arrows press the buttons of the stepper that
// has the focus, or whose cell is selected. Keys typed into an editor are left alone.
window.lessonKeys ??= (event) => {
  const name = { ArrowLeft: "Previous step", ArrowRight: "Next step" }[event.key];
  if (!name || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  // When a deck turns the page, the focus stays behind.
  const onShow = document.querySelector(".jp-Deck .jp-Cell.jp-mod-active");
  const target = onShow && event.target.matches("body, .jp-Cell") ? onShow : event.target;
  const stepper = target.matches(".jp-Cell, .jp-OutputArea *")
    ? (target.closest(".lesson-stepper") ?? target.querySelector(".lesson-stepper"))
    : target.closest(".lesson-stepper");
  if (!stepper) return;
  // On a slide, an arrow past either end of the run is left to turn the page.
  const slider = stepper.querySelector("[role=slider]");
  const end = event.key === "ArrowLeft" ? slider.ariaValueMin : slider.ariaValueMax;
  if (stepper.closest(".jp-Deck") && slider.ariaValueNow === end) return;
  event.preventDefault();
  event.stopPropagation();
  stepper.querySelector(`button[title^="${name}"]`).click();
};
document.addEventListener("keydown", window.lessonKeys, true);
