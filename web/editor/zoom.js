import { boxOf, eachAxis } from "./marks.js";

/** @typedef {import("../types.js").Point} Point */

const MOST_ZOOM = 24;
const MARGIN = 1.15;

/** Which part of a photo a box on the screen shows. Box points are CSS pixels from its top left corner. */
export class Zoom {
  factor = 1;
  /** @type {Point} */
  box = [1, 1];

  /** @param {Point} size The photo's. */
  constructor(size) {
    this.size = size;
    /** @type {Point} */
    this.centre = [size[0] / 2, size[1] / 2];
  }

  /** Photo pixels per screen pixel. */
  get unit() {
    return Math.max(this.size[0] / this.box[0], this.size[1] / this.box[1]) / this.factor;
  }

  /** @param {Point} point */
  toPhoto(point) {
    return eachAxis((axis) => this.centre[axis] + (point[axis] - this.box[axis] / 2) * this.unit);
  }

  /** @param {Point} point */
  toBox(point) {
    return eachAxis((axis) => (point[axis] - this.centre[axis]) / this.unit + this.box[axis] / 2);
  }

  /** @param {Point} point */
  clamped(point) {
    return eachAxis((axis) => Math.min(Math.max(point[axis], 0), this.size[axis]));
  }

  /**
   * Fills the box with these points, or at least comes closer to them.
   * @param {Point[]} points
   */
  frame(points) {
    const { middle: centre, size } = boxOf(points);
    const unit = MARGIN * Math.max(...eachAxis((axis) => size[axis] / this.box[axis]));
    this.centre = centre;
    const middle = eachAxis((axis) => this.box[axis] / 2);
    this.move(middle, middle, Math.max(this.unit / unit, MARGIN / this.factor));
  }

  /**
   * Zooms by `ratio`, and brings what was at box point `from` to `to`, as far as the photo's edges allow.
   * @param {Point} from
   * @param {Point} to
   */
  move(from, to, ratio = 1) {
    const held = this.toPhoto(from);
    this.factor = Math.min(Math.max(this.factor * ratio, 1), MOST_ZOOM);
    this.centre = eachAxis((axis) => {
      const reach = Math.min(this.box[axis] * this.unit, this.size[axis]) / 2;
      const wanted = held[axis] - (to[axis] - this.box[axis] / 2) * this.unit;
      return Math.min(Math.max(wanted, reach), this.size[axis] - reach);
    });
  }
}
