// The outlines on the photo, in the look that the user chose.
import { nothing, svg } from "lit-html";
import { boxOf, contains, label, leafPath } from "./marks.js";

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
    ${leaves.length > 1 ? leaves.map((leaf, index) => label({ unit }, boxOf(leaf.outline).middle, index + 1)) : nothing}
  </g>`;
}

/**
 * The index of the leaf under a point, or -1.
 * @param {{outline: Point[]}[]} leaves
 * @param {Point} point
 */
export const leafAt = (leaves, point) => leaves.findLastIndex((leaf) => contains(leaf.outline, point));
