// Acts on the selected cell and gives the milliseconds until the resulting picture is decoded.
async ([action, position]) => {
  const cell = document.querySelector(".jp-Cell.jp-mod-active");
  const picture = () => cell.querySelector(".jp-OutputArea img");
  const sleep = (ms) => new Promise((wake) => setTimeout(wake, ms));
  const press = (target, keys) =>
    target.dispatchEvent(new KeyboardEvent("keydown", { bubbles: true, ...keys }));

  let shown = picture(), shownAt, onShown;
  const content = shown?.parentNode.innerHTML; // the desk dims its old picture by redrawing it
  const firstShown = new Promise((resolve) => (onShown = resolve));
  const watch = new MutationObserver(async () => {
    if (!picture() || picture() === shown) return;
    const redrawnAlike = picture().parentNode.innerHTML === content && picture().closest(".lesson-desk");
    if (redrawnAlike && action !== "run") return;
    shown = picture();
    await shown.decode().catch(() => {});
    onShown((shownAt = performance.now()));
  });
  watch.observe(cell, { subtree: true, childList: true });

  const nudge = (control) => {
    const [handle, menu, box] = [".noUi-handle", "select", "input"].map((s) => control.querySelector(s));
    if (handle) {
      if (handle.ariaValueNow === handle.ariaValueMax) handle.dataset.way = "ArrowLeft";
      press(handle, { key: handle.dataset.way ?? "ArrowRight" });
    } else if (menu) {
      menu.selectedIndex = (menu.selectedIndex + 1) % menu.length;
      menu.dispatchEvent(new Event("change", { bubbles: true }));
    } else if (box?.type === "number") {
      box.value = +box.value + 1;
      box.dispatchEvent(new Event("change", { bubbles: true }));
    } else if (box) box.click();
    else {
      const button = control.querySelector("button:not([data-used])");
      button.dataset.used = "";
      button.click();
    }
  };

  // End to end in half a second. The clock starts as the handle reaches its last step.
  const drag = async () => {
    const handle = cell.querySelector(".noUi-handle");
    const from = handle.getBoundingClientRect(), track = handle.closest(".noUi-base").getBoundingClientRect();
    const mouse = (type, x) => handle.dispatchEvent(
      new MouseEvent(type, { bubbles: true, buttons: 1, clientX: x, clientY: from.y }));
    const left = from.x + from.width / 2;
    let x = left;
    mouse("mousedown", x);
    while (handle.ariaValueNow !== handle.ariaValueMax) {
      await sleep(16);
      start = performance.now();
      mouse("mousemove", (x += track.width / 30));
    }
    mouse("mouseup", x);
    while (!(shownAt > start) || performance.now() - shownAt < 500) await sleep(20);
  };

  const controls = [...cell.querySelectorAll(
    ".widget-slider, .widget-dropdown, .widget-checkbox, .lesson-picks, .lesson-grid")];
  const next = cell.querySelector("button[title='Next step']");
  let start = performance.now();
  if (action === "run") press(cell, { key: "Enter", keyCode: 13, ctrlKey: true });
  if (action === "step") next ? next.click() : nudge(controls[0]);
  if (action === "move") nudge(controls[position]);
  await Promise.race([action === "drag" ? drag() : firstShown, sleep(action === "move" ? 5000 : 60000)]);
  watch.disconnect();
  if (!shownAt && action !== "move") throw new Error(`No picture after ${action}.`);
  return shownAt ? shownAt - start : null; // a move may leave the picture as it was
}
