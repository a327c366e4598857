// Points on the photo, and what panels draw at them.
import { svg } from "lit-html";
import { live } from "lit-html/directives/live.js";

/** @typedef {import("../types.js").Point} Point */
/** @typedef {import("../types.js").View} View */
/** @typedef {{at: Point, label: string, move: (point: Point) => void}} Handle */

/** @type {WeakMap<Point[], string>} Zooming redraws rings of thousands of points many times a second. */
const paths = new WeakMap();

/** @param {Point[]} points */
export function linePath(points) {
  if (!paths.has(points)) paths.set(points, points.length ? `M${points.join("L")}` : "");
  return /** @type {string} */ (paths.get(points));
}

/** @param {Point[][]} rings */
export const ringsPath = (rings) =>
  rings
    .map((ring) => ring.length && `${linePath(ring)}Z`)
    .filter(Boolean)
    .join("");

/** @param {import("../types.js").Leaf} leaf */
export const leafPath = (leaf) => ringsPath([leaf.outline, ...leaf.holes]);

/** @type {(ring: Point[], point: Point) => boolean} */
export const contains = (ring, [x, y]) =>
  Boolean(new OffscreenCanvas(1, 1).getContext("2d")?.isPointInPath(new Path2D(ringsPath([ring])), x, y));

/**
 * The middle and the size of the box around points.
 * @param {Point[]} points
 */
export function boxOf(points) {
  const [low, high] = [Math.min, Math.max].map((extreme) =>
    eachAxis((axis) => points.reduce((found, point) => extreme(found, point[axis]), points[0][axis])),
  );
  return { middle: eachAxis((axis) => (low[axis] + high[axis]) / 2), size: eachAxis((axis) => high[axis] - low[axis]) };
}

/**
 * @param {(axis: number) => number} compute
 * @returns {Point}
 */
export const eachAxis = (compute) => [compute(0), compute(1)];

/**
 * Puts what is drawn in screen pixels at a point of the photo.
 * @param {Point} point
 * @param {number} unit
 */
export const placed = ([x, y], unit) => `translate(${x} ${y}) scale(${unit})`;

/**
 * A mark that can be dragged, or moved with the arrow keys. The canvas reads its `handle` property.
 * @param {Pick<View, "unit">} view
 * @param {Handle} mark
 */
export const handle = ({ unit }, mark) => svg`
  <g class="handle" tabindex="0" role="button" aria-label="${mark.label}. Drag it, or move it with the arrow keys."
    transform=${live(placed(mark.at, unit))} .handle=${mark}>
    <circle class="handle-reach" r="24" /><circle class="handle-ring" r="11" /><circle class="handle-dot" r="2" />
  </g>`;

/**
 * @param {Pick<View, "unit">} view
 * @param {Point} point
 * @param {string | number} text
 */
export const label = ({ unit }, point, text) =>
  svg`<text class="label" transform=${placed(point, unit)}>${text}</text>`;
