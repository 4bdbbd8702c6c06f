import { clamp, create, element } from "dom.js";
import { followGestures } from "gestures.js";

/** @typedef {{x: number, y: number}} Point */

/**
 * A tool takes over dragging, and perhaps pinching and keys. Its points are the stage's, in CSS pixels.
 * @typedef {object} Tool
 * @property {(at: Point, by: Point, start: Point) => void} drag
 * @property {() => void} [drop]
 * @property {(factor: number) => void} [pinch]
 * @property {(key: string) => boolean} [key] says whether it used the key
 */

const mostScale = 64; // CSS pixels for one of the picture
const arrows = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** A stage zooms and pans the elements of class "picture" within it, and keeps a cursor on one pixel. */
export class Stage {
  /** @type {?Tool} without one, dragging pans */
  tool = null;
  /** @type {?Point} in the picture's pixels */
  cursor = null;
  size = { x: 1, y: 1 };
  zoom = 1; // 1 fits the picture in
  #middle = { x: 0.5, y: 0.5 }; // the place at the stage's middle, as shares of the picture
  #marker = create("div", { className: "cursor", hidden: true });

  /** @param {HTMLElement} root @param {() => void} changed is called when the cursor or the zoom changes */
  constructor(root, changed) {
    this.root = root;
    this.changed = changed;
    root.append(this.#marker);
    root.addEventListener("keydown", (event) => this.#press(event));
    followGestures(root, {
      point: (at) => this.#point(at),
      drag: (at, by, start) => (this.tool ? this.tool.drag(at, by, start) : this.pan(by)),
      drop: () => this.tool?.drop?.(),
      pan: (by) => this.pan(by),
      pinch: (factor, at) => (this.tool?.pinch ? this.tool.pinch(factor) : this.zoomBy(factor, at)),
    });
    new ResizeObserver(() => this.#layOut()).observe(root);
  }

  get #fit() {
    return Math.min(this.root.clientWidth / this.size.x, this.root.clientHeight / this.size.y);
  }

  /** CSS pixels for one of the picture. */
  get scale() {
    return this.zoom * this.#fit;
  }

  /** @param {number} width @param {number} height */
  resize(width, height) {
    if (width === this.size.x && height === this.size.y) return;
    this.size = { x: width, y: height };
    this.root.style.setProperty("--aspect", width / height);
    this.cursor = null;
    this.#layOut();
  }

  /** @param {Point} at on the stage @returns {Point} in the picture's pixels */
  toPicture(at) {
    return {
      x: this.#middle.x * this.size.x + (at.x - this.root.clientWidth / 2) / this.scale,
      y: this.#middle.y * this.size.y + (at.y - this.root.clientHeight / 2) / this.scale,
    };
  }

  /** @param {Point} by */
  pan(by) {
    this.#middle.x -= by.x / (this.scale * this.size.x);
    this.#middle.y -= by.y / (this.scale * this.size.y);
    this.#layOut();
  }

  /** @param {number} factor @param {Point} [at] stays in place */
  zoomBy(factor, at = { x: this.root.clientWidth / 2, y: this.root.clientHeight / 2 }) {
    const before = this.toPicture(at);
    this.zoom = clamp(this.zoom * factor, Math.min(1 / this.#fit, 1), Math.max(mostScale / this.#fit, 8));
    const after = this.toPicture(at);
    this.pan({ x: (after.x - before.x) * this.scale, y: (after.y - before.y) * this.scale });
  }

  /** Works the buttons "zoomIn", "zoomOut" and "zoom". The last goes between fitting the picture in and its own size. */
  useZoomButtons() {
    element("zoomIn").addEventListener("click", () => this.zoomBy(2));
    element("zoomOut").addEventListener("click", () => this.zoomBy(0.5));
    element("zoom").addEventListener("click", () => this.zoomBy(1 / (Math.abs(this.zoom - 1) < 1e-6 ? this.scale : this.zoom)));
  }

  /** Puts the cursor on a pixel, and that as near the middle as it goes. @param {Point} pixel */
  goTo(pixel) {
    this.cursor = { x: clamp(pixel.x, 0, this.size.x - 1), y: clamp(pixel.y, 0, this.size.y - 1) };
    this.#middle = { x: (this.cursor.x + 0.5) / this.size.x, y: (this.cursor.y + 0.5) / this.size.y };
    this.#layOut();
  }

  /** Makes an element cover some pixels. @param {HTMLElement} node */
  static place(node, x, y, width, height) {
    for (const [name, value] of Object.entries({ x, y, width, height })) node.style.setProperty(`--${name}`, value);
  }

  /** @param {Point} at */
  #point(at) {
    const { x, y } = this.toPicture(at);
    if (x < 0 || y < 0 || x >= this.size.x || y >= this.size.y) return;
    this.cursor = { x: Math.floor(x), y: Math.floor(y) };
    this.#layOut();
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const factor = { "+": 2, "=": 2, "-": 0.5, 0: 1 / this.zoom, 1: 1 / this.scale }[event.key], arrow = arrows[event.key];
    if (factor !== undefined) {
      this.zoomBy(factor);
      if (this.cursor) this.goTo(this.cursor);
    } else if (arrow) {
      const step = event.shiftKey ? 10 : 1, from = this.cursor ?? { x: this.size.x >> 1, y: this.size.y >> 1 };
      this.goTo({ x: from.x + step * arrow[0], y: from.y + step * arrow[1] });
    } else if (!this.tool?.key?.(event.key.toLowerCase())) {
      return;
    }
    event.preventDefault();
  }

  #layOut() {
    const { root, size, scale, cursor } = this;
    if (!scale) return;
    for (const [axis, side, room] of [["x", "left", root.clientWidth], ["y", "top", root.clientHeight]]) {
      const half = Math.min(room / (2 * scale * size[axis]), 0.5);
      this.#middle[axis] = clamp(this.#middle[axis], half, 1 - half);
      root.style.setProperty(`--${side}`, `${room / 2 - this.#middle[axis] * size[axis] * scale}px`);
    }
    root.style.setProperty("--pixel", `${scale}px`);
    root.classList.toggle("magnified", scale >= 2);
    Stage.place(root, 0, 0, size.x, size.y);
    this.#marker.hidden = !cursor;
    if (cursor) Stage.place(this.#marker, cursor.x, cursor.y, 1, 1);
    this.changed();
  }
}
