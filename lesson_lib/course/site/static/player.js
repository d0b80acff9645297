// Plays what players.py recorded. It knows no algorithm, and makes no text but "Pause".

// The pictures of a run; film.py describes them.
class Film {
  constructor(run, buffer, offset) {
    const cut = (Kind, bytes) =>
      new Kind(buffer, (offset += bytes) - bytes, bytes / Kind.BYTES_PER_ELEMENT);
    this.spans = run.steps.map((step) => cut(Uint32Array, step.patch[0]));
    this.values = run.steps.map((step) => cut(Uint8Array, step.patch[1]));
    this.row = new Uint8Array(1024 + run.width * run.height);
    this.image = new ImageData(run.width, run.height);
    this.index = -1;
  }

  // A patch trades its bytes for those that it replaces, so applying it again undoes it.
  swap(index) {
    const { row } = this, spans = this.spans[index], values = this.values[index];
    for (let span = 0, at = 0, from = 0; span < spans.length; span += 2) {
      at += spans[span];
      for (const end = at + spans[span + 1]; at < end; at++, from++) {
        const old = row[at];
        row[at] = values[from];
        values[from] = old;
      }
    }
  }

  picture(index) {
    while (this.index < index) this.swap(++this.index);
    while (this.index > index) this.swap(this.index--);
    const { row } = this, palette = new Uint32Array(row.buffer, 0, 256);
    const pixels = new Uint32Array(this.image.data.buffer);
    for (let at = 0; at < pixels.length; at++) pixels[at] = palette[row[1024 + at]];
    return this.image;
  }
}

// Each method does what its namesake in widgets/stepper.py does.
class Player {
  constructor(root, run, film) {
    Object.assign(this, { root, run, film, last: run.steps.length - 1 });
    this.slider = root.querySelector("[type=range]");
    this.below = root.querySelector(".lesson-below");
    this.canvas = document.createElement("canvas");
    Object.assign(this.canvas, { width: run.width, height: run.height, role: "img" });
    const actions = {
      "First": () => this.go(0),
      "Previous step": () => this.go(this.asking ? this.index : this.neighbour(-1)),
      "Next step": () => this.forward(),
      "Last": () => this.go(this.last),
      "Play": () => this.play(this.on("Play")),
      "By phase": () => this.show(false),
      "Predict": () => this.show(false),
      "Python": () => this.show(this.asking),
    };
    for (const [name, action] of Object.entries(actions)) {
      this.button(name).onclick = () => {
        if (this.button(name).ariaPressed) this.button(name).ariaPressed = !this.on(name);
        action();
      };
    }
    this.slider.oninput = () => this.go(this.slider.valueAsNumber);
    this.below.onclick = ({ target }) => {
      if (!target.dataset.verdict) return;
      this.button("Next step").focus({ preventScroll: true });
      this.go(this.index + 1, target.dataset.verdict);
    };
    this.go(this.slider.valueAsNumber);
    root.querySelector("img").replaceWith(this.canvas);
    for (const control of root.querySelectorAll(":disabled")) control.disabled = false;
    this.status = root.querySelector("[role=status]");
  }

  button(name) {
    return this.root.querySelector(`button[name="${name}"]`);
  }

  on(name) {
    return this.button(name).ariaPressed === "true";
  }

  go(index, verdict = "") {
    Object.assign(this, { index, verdict });
    this.slider.value = this.slider.nextElementSibling.textContent = index;
    this.canvas.getContext("2d").putImageData(this.film.picture(index), 0, 0);
    this.canvas.ariaLabel = this.run.steps[index].alt;
    this.show(false);
  }

  show(asking) {
    const { steps, sources } = this.run, step = steps[this.index];
    if (this.below.contains(document.activeElement)) this.root.focus({ preventScroll: true });
    this.asking = asking;
    this.below.innerHTML = asking
      ? steps[this.index + 1].question
      : this.verdict + step.explanation + (this.on("Python") ? sources[step.source] : "");
    const said = [...this.below.querySelectorAll("p")].map((line) => line.textContent);
    if (this.status) this.status.textContent = said.join(" "); // for a screen reader
    makeScrollersFocusable(this.below);
  }

  neighbour(direction) {
    const { index, last } = this, ends = this.run.phaseEnds;
    if (!this.on("By phase")) return Math.min(Math.max(index + direction, 0), last);
    if (direction > 0) return ends.find((end) => end > index) ?? last;
    return ends.findLast((end) => end < index) ?? 0;
  }

  forward() {
    const target = this.neighbour(1);
    const ask = this.on("Predict") && !this.asking && target === this.index + 1;
    if (!(ask && this.run.steps[target].question)) return this.go(target);
    this.play(false);
    this.show(true);
  }

  play(on) {
    Object.assign(this.button("Play"), { ariaPressed: on, textContent: on ? "Pause" : "Play" });
    clearInterval(this.timer);
    if (!on) return;
    this.timer = setInterval(() => this.tick(), 1000 * this.run.seconds);
    if (this.index === this.last) this.go(0);
    else this.tick();
  }

  tick() {
    this.forward();
    if (this.index === this.last) this.play(false);
  }
}

// Each stepper's own script calls this.
async function playLesson(script, base64) {
  const text = atob(base64), bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  const stream = new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"));
  const buffer = await new Response(stream).arrayBuffer();
  const [length] = new Uint32Array(buffer, 0, 1);
  const run = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, length)));
  new Player(script.closest(".lesson-stepper"), run, new Film(run, buffer, 4 + length));
}

document.addEventListener("click", ({ target }) => {
  const quiz = target.closest(".lesson-quiz");
  if (!quiz || !target.dataset.verdict) return;
  quiz.querySelector("[role=status]").innerHTML = target.dataset.verdict;
  for (const choice of target.parentNode.children) {
    choice.classList.toggle("mod-primary", choice === target);
  }
});

// Whatever scrolls sideways must be within reach of the keyboard, and nothing else need be.
function makeScrollersFocusable(within) {
  const boxes = "pre, .table-wrapper, .text_html, .lesson-window, .lesson-formula, .lesson-source";
  for (const box of within.querySelectorAll(`${boxes}, .lesson-display, .lesson-maths`)) {
    if (box.scrollWidth > box.clientWidth) box.tabIndex = 0;
    else box.removeAttribute("tabindex");
  }
}
for (const event of ["load", "resize"]) {
  addEventListener(event, () => makeScrollersFocusable(document));
}
