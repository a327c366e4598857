// What was eaten: the holes and the restored margin. A tap swaps either for no damage, and a line redraws a margin.

import { html, nothing, svg } from "lit-html";
import { CircleDashed, Spline } from "lucide-static";
import { contains, ringsPath } from "../editor/marks.js";
import { warning } from "../ui/notice.js";
import { toast } from "../ui/toast.js";
import { cautions } from "./cautions.js";
import { append, changeList } from "./traits-edits.js";
import { amount, facts, leafletTable, percent } from "./traits-figures.js";

/** @typedef {import("../types.js").Point} Point */
/** @typedef {import("../types.js").View} View */

const FINGER = 22; // screen pixels by which a tap may miss
const ON_RIM = 3; // photo pixels, as the core's own reach

/** @type {import("./traits.js").Part} */
export const eaten = {
  name: "Eaten",
  modes: [
    {
      name: "Eaten or not",
      icon: CircleDashed,
      tool: (view) => ({ hint: "Tap a hole or a patch. Dashed ones do not count", tap: (point) => swap(view, point) }),
    },
    {
      name: "Draw the margin",
      icon: Spline,
      tool: (view) => ({
        hint: "Draw across the bite, where the margin ran",
        colour: "var(--mark-2)",
        stroke: (points) => append(view, "margins", points),
      }),
    },
  ],

  render({ leaf, result }, tools) {
    const doubt = leaf.much_eaten && result.warnings.find(({ code }) => code === "much-eaten");
    return html`${doubt ? warning(doubt.message) : nothing}
      ${cautions(leaf, "eaten")}
      ${facts([
        ["Eaten in all", percent(leaf.eaten_estimate_percent)],
        leaf.hole_count ? [`Holes (${leaf.hole_count})`, amount(leaf, "holes", "cm2")] : ["Holes", "None"],
        ["Lost margin", leaf.margin_estimate_px ? amount(leaf, "margin_estimate", "cm2") : "None"],
        ["Holes alone", percent(leaf.eaten_percent)],
        ["Area with holes", amount(leaf, "area_with_holes", "cm2")],
        ["Gaps", leaf.gaps_px && amount(leaf, "gaps", "cm2")],
      ])}
      ${tools}
      ${leafletTable(leaf, {
        Eaten: (leaflet) => percent(leaflet.eaten_estimate_percent),
        Holes: (leaflet) => amount(leaflet, "holes", "cm2"),
        Margin: (leaflet) => amount(leaflet, "margin_estimate", "cm2"),
      })}`;
  },

  draw: ({ result }) => svg`<g class="measured">${result.leaves.map(drawEaten)}</g>`,
};

/** @param {import("../types.js").Leaf} leaf */
export function drawEaten({ holes, measured: { is_gap, margins, rejected_margins } }) {
  return svg`<path class="line hole" d=${ringsPath(holes.filter((_, index) => !is_gap[index]))} />
    <path class="line gap" d=${ringsPath([...holes.filter((_, index) => is_gap[index]), ...rejected_margins])} />
    <path class="line restored" d=${ringsPath(margins)} />`;
}

/**
 * Holes and patches are often smaller than a fingertip, so the edit names a point on the rim of the one that was meant.
 * @param {View} view
 * @param {Point} point
 */
function swap(view, point) {
  /** @type {{ring: Point[], swap: (at: Point) => void}[]} */
  const targets = view.result.leaves.flatMap(({ holes, measured }) => [
    ...holes.map((ring, index) => ({
      ring,
      swap: (/** @type {Point} */ at) => append(view, "openings", { at, is_gap: !measured.is_gap[index] }),
    })),
    ...measured.margins.map((ring, index) => ({
      ring,
      swap: (/** @type {Point} */ at) =>
        index < measured.found_margins ? append(view, "rejected", at) : removeLine(view, ring),
    })),
    ...measured.rejected_margins.map((ring) => ({
      ring,
      swap: () => changeList(view, "rejected", (taps) => taps.filter((tap) => reach(ring, tap).miss > ON_RIM)),
    })),
  ]);
  const [meant] = targets
    .map((target) => ({ ...target, ...reach(target.ring, point) }))
    .sort((one, other) => one.miss - other.miss);
  if (meant && meant.miss <= FINGER * view.unit) meant.swap(meant.at);
  else toast("There is no hole or patch there.");
}

/** Takes back the user's line that runs nearest to a patch. @type {(view: View, patch: Point[]) => void} */
const removeLine = (view, patch) =>
  changeList(view, "margins", (lines) => {
    const misses = lines.map((line) => Math.min(...line.map((point) => reach(patch, point).miss)));
    return lines.toSpliced(misses.lastIndexOf(Math.min(...misses)), 1);
  });

/**
 * The ring's nearest point, and how far `point` lies outside the ring.
 * @param {Point[]} ring
 * @param {Point} point
 */
function reach(ring, point) {
  /** @param {Point} at */
  const away = (at) => Math.hypot(at[0] - point[0], at[1] - point[1]);
  const at = ring.reduce((best, next) => (away(next) < away(best) ? next : best));
  return { at, miss: contains(ring, point) ? 0 : away(at) };
}
