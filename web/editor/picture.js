// The photo on the screen, with what is drawn over it and a magnifier.
import { html, nothing, render, svg } from "lit-html";
import { Gestures } from "./gestures.js";
import { linePath, placed } from "./marks.js";
import { Zoom } from "./zoom.js";

/** @typedef {import("../types.js").Point} Point */

const LENS_SIDE = 120;
const LENS_POWER = 2.5;
const KEYS = "Photo. Arrow keys move a pointer, Enter taps or starts and ends a line, plus and minus zoom.";

export class Picture {
  element = Object.assign(document.createElement("div"), { className: "picture", tabIndex: 0 });
  /** @type {import("../types.js").Tool | undefined} */
  tool;
  #canvas = document.createElement("canvas");
  #lens = Object.assign(document.createElement("canvas"), { width: 2 * LENS_SIDE, height: 2 * LENS_SIDE });
  #gestures = new Gestures(this);
  #resizing = new ResizeObserver(([{ contentRect }]) => {
    this.zoom.box = [contentRect.width || 1, contentRect.height || 1];
    this.zoom.move([0, 0], [0, 0]);
    this.redraw();
  });
  #owner;
  /** @type {ImageBitmap | undefined} */
  #painted;

  /**
   * @param {{width: number, height: number}} size The photo's own.
   * @param {{redraw: () => void, select: (point: Point) => void}} owner
   */
  constructor({ width, height }, owner) {
    this.#owner = owner;
    this.zoom = new Zoom([width, height]);
    this.element.setAttribute("role", "application");
    this.element.setAttribute("aria-label", KEYS);
    this.#resizing.observe(this.element);
  }

  redraw() {
    this.#owner.redraw();
  }

  /** @param {Point} point */
  tap(point) {
    if (String(this.zoom.clamped(point)) !== String(point)) return;
    if (this.tool?.tap) this.tool.tap(point);
    else this.#owner.select(point);
  }

  /**
   * @param {ImageBitmap} bitmap
   * @param {unknown} drawing SVG in photo coordinates.
   * @param {import("../types.js").Tool | undefined} tool
   */
  show(bitmap, drawing, tool) {
    if (bitmap !== this.#painted) {
      Object.assign(this.#canvas, { width: bitmap.width, height: bitmap.height });
      this.#canvas.getContext("2d", { alpha: false })?.drawImage(bitmap, 0, 0);
      this.#painted = bitmap;
    }
    this.tool = tool;
    const { unit, size, box } = this.zoom;
    const [left, top] = this.zoom.toBox([0, 0]);
    const { stroke, cursor, hidden } = this.#gestures;
    const stretch = [size[0] / this.#canvas.width / unit, size[1] / this.#canvas.height / unit];
    this.#canvas.style.transform = `translate(${left}px, ${top}px) scale(${stretch})`;
    this.element.classList.toggle("has-tool", Boolean(tool));
    render(
      html`${this.#canvas}
        <svg width=${box[0]} height=${box[1]}>
          <g id="drawing" transform="translate(${left} ${top}) scale(${1 / unit})">
            ${drawing}
            ${stroke ? strokeMark(stroke, tool?.colour ?? "var(--mark-1)", (tool?.width ?? 4) * unit) : nothing}
            ${cursor ? crosshair(cursor, unit) : nothing}
          </g>
        </svg>
        ${hidden ? this.#magnifier(hidden) : nothing}`,
      this.element,
    );
    this.#gestures.placeDraggedMark();
  }

  close() {
    this.#resizing.disconnect();
    this.#canvas.width = 0; // Safari frees a canvas's memory late otherwise.
  }

  /** @param {Point} point */
  #magnifier(point) {
    const { unit, size, box } = this.zoom;
    const [x, y] = this.zoom.toBox(point);
    const context = /** @type {CanvasRenderingContext2D} */ (this.#lens.getContext("2d"));
    const power = (2 * LENS_POWER) / unit;
    context.resetTransform();
    context.clearRect(0, 0, this.#lens.width, this.#lens.height);
    context.setTransform(power, 0, 0, power, LENS_SIDE - point[0] * power, LENS_SIDE - point[1] * power);
    context.drawImage(this.#canvas, 0, 0, ...size);
    const reach = LENS_SIDE / LENS_POWER / 2;
    return html`<div class="lens ${x < box[0] / 2 && y < 1.8 * LENS_SIDE ? "right" : ""}" aria-hidden="true">
      ${this.#lens}
      <svg viewBox="${x - reach} ${y - reach} ${2 * reach} ${2 * reach}">
        <use href="#drawing" />${crosshair([x, y], 1 / LENS_POWER)}
      </svg>
    </div>`;
  }
}

/**
 * @param {Point[]} points
 * @param {string} colour
 * @param {number} width
 */
export const strokeMark = (points, colour, width) =>
  svg`<path class="stroke" d="${linePath(points)}l0 0" style="stroke: ${colour}" stroke-width=${width} />`;

const CROSS = "M-14 0H-4M4 0H14M0 -14V-4M0 4V14";

/**
 * @param {Point} point
 * @param {number} unit
 */
const crosshair = (point, unit) => svg`<g class="crosshair" transform=${placed(point, unit)}>
  <path d=${CROSS} stroke="#000" stroke-width="4" /><path d=${CROSS} stroke="#fff" stroke-width="2" /></g>`;
