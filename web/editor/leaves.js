// The outlines on the photo, in the look that the user chose.
import { nothing, svg } from "lit-html";
import { boxOf, contains, label, leafPath, ringsPath } from "./marks.js";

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
export function drawLeaves({ leaves, set_aside = [], width, height }, selected, unit, look, testId = "outline") {
  if (look === "photo") return nothing;
  const faint = svg`<path class="line set-aside" d=${ringsPath(set_aside)} />`;
  if (!leaves.length) return faint;
  const paths = leaves.map(leafPath);
  const frame = `M${-unit} ${-unit}H${width + unit}V${height + unit}H${-unit}Z`;
  return svg`<g class="leaves ${look}" data-testid=${testId}>
    <path class="surround" d=${frame + paths.join("")} />
    ${faint}
    ${paths.map(
      (path, index) => svg`<g class=${index === selected ? "selected" : "other"}>
        <path class="line halo" d=${path} /><path class="line edge" d=${path} /></g>`,
    )}
    ${leaves.length > 1 ? leaves.map((leaf, index) => number(leaf.outline, index + 1, unit)) : nothing}
  </g>`;
}

/**
 * A leaf's number: in its middle, or smaller and above a leaf that it would hide.
 * @param {Point[]} outline
 * @param {number} text
 * @param {number} unit
 */
function number(outline, text, unit) {
  const { middle, size } = boxOf(outline);
  if (Math.min(...size) > 36 * unit) return label({ unit }, middle, text);
  const shrunk = Math.min(0.7 * unit, Math.max(...size) / 30);
  return label({ unit: shrunk }, [middle[0], middle[1] - size[1] / 2 - 8 * shrunk], text);
}

/**
 * The index of the leaf under a point, or -1.
 * @param {{outline: Point[]}[]} leaves
 * @param {Point} point
 */
export const leafAt = (leaves, point) => leaves.findLastIndex((leaf) => contains(leaf.outline, point));

/**
 * A tap that was stored without its direction would drop the leaf that it added, once that leaf is found unaided.
 * @param {import("../types.js").Edits} edits
 * @param {import("../types.js").Result} result What those edits gave when they were stored.
 */
export const withDirectedTaps = (edits, { leaves }) => ({
  ...edits,
  taps: edits.taps?.map(([x, y, isLeaf]) => [x, y, isLeaf ?? Number(leafAt(leaves, [x, y]) >= 0)]),
});
