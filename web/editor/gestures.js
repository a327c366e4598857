// Turns fingers, the mouse and the keyboard on the photo into zooming, taps, strokes and moved marks.
import { eachAxis, placed } from "./marks.js";

/** @typedef {import("../types.js").Point} Point */
/** @typedef {SVGElement & {handle: import("./marks.js").Handle}} HandleElement */

const TAP_SLACK = 8;
/** @type {Record<string, Point>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** @type {Record<string, number>} */
const ZOOM_KEYS = { "+": 1.5, "=": 1.5, "-": 1 / 1.5, 0: 0 };

/** @type {(a: Point, b: Point) => number} */
const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
/** @type {(a: Point, b: Point) => Point} */
const middle = (a, b) => eachAxis((axis) => (a[axis] + b[axis]) / 2);
/** @type {(event: Event) => HandleElement | null} */
const handleOf = (event) => /** @type {Element} */ (event.target).closest(".handle");

export class Gestures {
  /** @type {Point[] | undefined} The stroke being drawn. */
  stroke;
  /** @type {Point | undefined} The point that a finger hides, for the magnifier. */
  hidden;
  /** @type {Point | undefined} The keyboard's pointer. */
  cursor;
  /** @type {Map<number, Point>} */
  #fingers = new Map();
  /** @type {{start: Point, hasMoved: boolean, mark: HandleElement | null} | undefined} One finger's doings. */
  #press;
  #picture;

  /** @param {import("./picture.js").Picture} picture */
  constructor(picture) {
    this.#picture = picture;
    /** @type {<K extends keyof HTMLElementEventMap>(type: K, react: (event: HTMLElementEventMap[K]) => void) => void} */
    const on = (type, react) =>
      picture.element.addEventListener(type, (event) => {
        react(event);
        picture.redraw();
      });
    on("pointerdown", (event) => this.#down(event));
    on("pointerup", (event) => this.#up(event));
    on("pointercancel", (event) => this.#up(event));
    on("wheel", (event) => this.#wheel(event));
    on("keydown", (event) => this.#key(event));
    picture.element.addEventListener("pointermove", (event) => this.#move(event));
    picture.element.addEventListener("blur", () => {
      this.cursor = undefined;
      queueMicrotask(() => picture.redraw()); // removing the element, in a redraw, also blurs it
    });
  }

  /**
   * @param {MouseEvent} event
   * @returns {Point}
   */
  #inBox(event) {
    const { left, top } = this.#picture.element.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  /** @param {PointerEvent} event */
  #down(event) {
    if (event.button !== 0) return;
    const { element, zoom, tool } = this.#picture;
    const start = this.#inBox(event);
    element.setPointerCapture(event.pointerId);
    this.#fingers.set(event.pointerId, start);
    this.#abandon(); // a second finger turns a stroke into a pinch
    if (this.#fingers.size > 1) return;
    const mark = handleOf(event);
    this.#press = { start, hasMoved: false, mark };
    if (!mark && tool?.stroke) this.stroke = [zoom.clamped(zoom.toPhoto(start))];
    if (mark || tool) this.hidden = mark?.handle.at ?? zoom.toPhoto(start);
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const from = this.#fingers.get(event.pointerId);
    if (!from) return;
    const { zoom } = this.#picture;
    const to = this.#inBox(event);
    const press = this.#press;
    const other = [...this.#fingers].find(([id]) => id !== event.pointerId)?.[1];
    this.#fingers.set(event.pointerId, to);
    if (press) press.hasMoved ||= distance(press.start, to) > (press.mark ? 0 : TAP_SLACK);
    if (other) {
      zoom.move(middle(from, other), middle(to, other), distance(to, other) / (distance(from, other) || 1));
    } else if (press?.mark) {
      const { at } = press.mark.handle;
      this.hidden = zoom.clamped(eachAxis((axis) => at[axis] + (to[axis] - press.start[axis]) * zoom.unit));
    } else if (this.stroke) {
      this.hidden = zoom.clamped(zoom.toPhoto(to));
      if (distance(this.hidden, this.stroke[this.stroke.length - 1]) > 2 * zoom.unit) {
        this.stroke = [...this.stroke, this.hidden];
      }
    } else if (!press || press.hasMoved) {
      this.hidden = undefined;
      zoom.move(from, to);
    }
    this.#picture.redraw();
  }

  /** Keeps a dragged mark under the finger, since a redraw puts it back where its panel has it. */
  placeDraggedMark() {
    if (this.hidden) this.#press?.mark?.setAttribute("transform", placed(this.hidden, this.#picture.zoom.unit));
  }

  /** @param {PointerEvent} event */
  #up(event) {
    this.#fingers.delete(event.pointerId);
    const { zoom, tool } = this.#picture;
    const [press, stroke, hidden] = [this.#press, this.stroke, this.hidden];
    this.#abandon();
    if (!press || event.type === "pointercancel") return;
    if (press.mark && press.hasMoved && hidden) press.mark.handle.move(hidden);
    else if (stroke && (press.hasMoved || !tool?.tap)) tool?.stroke?.(stroke);
    else if (!press.hasMoved) this.#picture.tap(zoom.toPhoto(press.start));
  }

  #abandon() {
    this.#press = this.stroke = this.hidden = this.cursor = undefined;
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    event.preventDefault();
    const at = this.#inBox(event);
    this.#picture.zoom.move(at, at, Math.exp(-event.deltaY * (event.ctrlKey ? 0.01 : 0.002)));
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const { zoom, tool } = this.#picture;
    const mark = handleOf(event)?.handle;
    const at = mark?.at ?? this.cursor ?? zoom.centre;
    const arrow = ARROWS[event.key];
    if (arrow) {
      const step = zoom.unit * (event.shiftKey ? 1 : 10);
      const next = zoom.clamped(eachAxis((axis) => at[axis] + arrow[axis] * step));
      const seen = zoom.toBox(next);
      zoom.move(
        seen,
        eachAxis((axis) => Math.min(Math.max(seen[axis], 20), zoom.box[axis] - 20)),
      );
      if (mark) mark.move(next);
      else this.cursor = next;
      this.stroke &&= [...this.stroke, next];
    } else if (event.key in ZOOM_KEYS) {
      zoom.move(zoom.toBox(at), zoom.toBox(at), ZOOM_KEYS[event.key]);
    } else if (event.key === "Escape") {
      this.stroke = undefined;
    } else if ((event.key === "Enter" || event.key === " ") && !mark) {
      const stroke = this.stroke;
      this.cursor = at;
      this.stroke = tool?.stroke && !stroke ? [at] : undefined;
      if (stroke && (stroke.length > 1 || !tool?.tap)) tool?.stroke?.(stroke);
      else if (!this.stroke) this.#picture.tap(at);
    } else {
      return;
    }
    event.preventDefault();
  }
}
