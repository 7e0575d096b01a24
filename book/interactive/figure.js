// A figure: plots, a legend, controls and a read-out. Any change redraws all of it from its state.
import { clamp } from "linalg";
import { Plot, assign, fixed, shape } from "plot";

export { fixed };
export const pair = (point) => `(${point.map((value) => fixed(value)).join(", ")})`;
/** Shows a slider's exponent as the number that it stands for. */
export const powerOfTen = (exponent) => {
  const value = Number((10 ** exponent).toPrecision(2));
  return value < 1e-3 ? value.toExponential(1).replace("-", "−") : String(value);
};

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

function element(parent, tag, attributes = {}, text = "") {
  const child = assign(document.createElement(tag), attributes);
  child.textContent = text;
  return parent.appendChild(child);
}

export class Figure {
  #plots = [];
  #updates = [];
  #draw;

  constructor(root) {
    this.root = root;
    [this.panels, this.key, this.sliders, this.buttons] = ["panels", "key", "sliders", "buttons"].map((name) =>
      element(root, "div", { class: name }),
    );
    this.readout = element(root, "p", { class: "readout", role: "status" });
  }

  plot(options) {
    this.#plots.push(new Plot(element(this.panels, "div"), options));
    return this.#plots.at(-1);
  }

  /** `entries` maps a label to the classes of its mark, such as "line blue dashed". */
  legend(entries) {
    for (const [label, style] of Object.entries(entries)) {
      const entry = element(this.key, "span");
      const sample = shape(entry, "svg", { width: 24, height: 12, "aria-hidden": true });
      if (style.includes("dot ")) shape(sample, "circle", { cx: 12, cy: 6, r: 4, class: style });
      else shape(sample, "path", { d: style.includes("area") ? "M0 0H24V12H0Z" : "M0 6H24", class: style });
      entry.append(label);
    }
  }

  /** Returns an object whose `value` can be read and set. */
  slider(label, { min, max, step, value, show = (v) => fixed(v, Math.ceil(-Math.log10(step))) }) {
    const row = element(this.sliders, "label");
    element(row, "span", {}, label);
    const shown = element(row, "span", { class: "value", "aria-hidden": true });
    const input = element(row, "input", { type: "range", min, max, step, value });
    input.addEventListener("input", () => this.redraw());
    this.#updates.push(() => {
      shown.textContent = show(input.valueAsNumber);
      assign(input, { "aria-valuetext": shown.textContent });
    });
    return {
      get value() {
        return input.valueAsNumber;
      },
      set value(next) {
        input.value = next;
      },
    };
  }

  button(label, action) {
    element(this.buttons, "button", { type: "button" }, label).addEventListener("click", () => {
      action();
      this.redraw();
    });
  }

  /** A point that moves by dragging or by the arrow keys. Returns an object whose `at` is its place. */
  handle(plot, label, style, state) {
    const grip = shape(plot.handles, "g", { class: `handle ${style}`, tabindex: 0, role: "application" });
    shape(grip, "circle", { r: 20, class: "reach" });
    shape(grip, "circle", { r: 8, class: "knob" });
    const move = ([x, y]) => {
      state.at = [clamp(x, plot.x), clamp(y, plot.y)];
      this.redraw();
    };
    grip.addEventListener("pointerdown", (event) => grip.setPointerCapture(event.pointerId));
    grip.addEventListener("pointermove", (event) => grip.hasPointerCapture(event.pointerId) && move(plot.toData(event)));
    // Browsers ignore touch-action on the parts of an svg, and would scroll the page.
    grip.addEventListener("touchstart", (event) => event.preventDefault(), { passive: false });
    grip.addEventListener("keydown", (event) => {
      if (!(event.key in ARROWS)) return;
      event.preventDefault();
      event.stopPropagation(); // The theme turns the page on the left and right arrows.
      move([plot.x, plot.y].map(([low, high], i) => state.at[i] + (ARROWS[event.key][i] * (high - low)) / 40));
    });
    this.#updates.push(() =>
      assign(grip, {
        transform: `translate(${plot.toPixels(state.at)})`,
        "aria-label": `${label}, at ${pair(state.at)}. The arrow keys move it.`,
      }),
    );
    return state;
  }

  /** Calls `action` with a point that is clicked, or chosen with the arrow keys and Enter. */
  picker(plot, label, action) {
    const cursor = this.handle(plot, `${label}: press Enter`, "ink cursor", { at: [0, 0] });
    const pick = ([x, y]) => {
      if (x !== clamp(x, plot.x) || y !== clamp(y, plot.y)) return;
      action([x, y]);
      this.redraw();
    };
    plot.svg.classList.add("pickable");
    plot.svg.addEventListener("click", (event) => pick(plot.toData(event)));
    plot.svg.addEventListener("keydown", (event) => event.key === "Enter" && pick(cursor.at));
  }

  /** `draw` fills the emptied plots, and returns the read-out. */
  start(draw) {
    this.#draw = draw;
    this.redraw();
    let width = this.root.clientWidth;
    new ResizeObserver(() => {
      if (width === this.root.clientWidth) return;
      width = this.root.clientWidth;
      requestAnimationFrame(() => this.redraw());
    }).observe(this.root);
    new MutationObserver(() => this.redraw()).observe(document.documentElement, { attributeFilter: ["data-theme"] });
  }

  redraw() {
    for (const plot of this.#plots) plot.clear();
    const text = this.#draw();
    if (text !== this.readout.textContent) this.readout.textContent = text;
    for (const update of this.#updates) update();
  }
}
