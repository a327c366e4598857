// The outlines on the photo, in the look that the user chose.
import { nothing, svg } from "lit-html";
import { label, leafPath, ringsPath } from "./marks.js";

/** @typedef {import("../types.js").Leaf} Leaf */
/** @typedef {import("../types.js").Point} Point */

export const appearance = {
  /** @type {"photo" | "outline" | "cut-out"} */
  look: "outline",
};

/**
 * @param {import("../types.js").Result} result
 * @param {number} selected
 * @param {number} unit
 * @param {typeof appearance.look} look
 */
export function drawLeaves({ leaves, width, height }, selected, unit, look, testId = "outline") {
  if (!leaves.length || look === "photo") return nothing;
  const paths = leaves.map(leafPath);
  const frame = `M${-unit} ${-unit}H${width + unit}V${height + unit}H${-unit}Z`;
  return svg`<g class="leaves ${look}" data-testid=${testId}>
    <path class="surround" d=${frame + paths.join("")} />
    ${paths.map(
      (path, index) => svg`<g class=${index === selected ? "selected" : "other"}>
        <path class="line halo" d=${path} /><path class="line edge" d=${path} /></g>`,
    )}
    ${leaves.length > 1 ? leaves.map((leaf, index) => label({ unit }, meanPoint(leaf.outline), index + 1)) : nothing}
  </g>`;
}

/**
 * The index of the leaf under a point, or -1.
 * @param {Leaf[]} leaves
 * @param {Point} point
 */
export function leafAt(leaves, [x, y]) {
  const context = new OffscreenCanvas(1, 1).getContext("2d");
  return leaves.findLastIndex((leaf) => context?.isPointInPath(new Path2D(ringsPath([leaf.outline])), x, y));
}

/**
 * @param {Point[]} points
 * @returns {Point}
 */
function meanPoint(points) {
  const [x, y] = points.reduce(([sumX, sumY], point) => [sumX + point[0], sumY + point[1]], [0, 0]);
  return [x / points.length, y / points.length];
}
