// A leaf's measurements, drawn where they were taken, and their corrections by touch.

import { html, nothing, svg } from "lit-html";
import { CircleDashed, Crosshair, Spline } from "lucide-static";
import { contains, handle, label, linePath, ringsPath } from "../editor/marks.js";
import { addPanel, onPhotoOpened } from "../shell/registry.js";
import { icon } from "../ui/icon.js";
import { warning } from "../ui/notice.js";
import { toast } from "../ui/toast.js";
import { amount, figures } from "./traits-figures.js";
import "./traits.css";

/** @typedef {import("../types.js").Point} Point */
/** @typedef {import("../types.js").View} View */
/** @typedef {"junction" | "gap" | "margin"} Mode */

const FINGER = 22; // screen pixels by which a tap may miss a hole
const LABELLED_FROM = 150; // screen pixels of blade; labels would hide a shorter one
/** @type {[Mode, string, string][]} */
const MODES = [
  ["junction", "Stalk ends", Crosshair],
  ["gap", "Hole or gap", CircleDashed],
  ["margin", "Eaten margin", Spline],
];

/** @type {Mode | undefined} */
let mode;

onPhotoOpened(() => {
  mode = undefined;
});

/**
 * @param {View} view
 * @param {"junctions" | "openings" | "margins"} key
 * @param {unknown} item
 */
function append(view, key, item) {
  const traits = view.edits.traits ?? {};
  view.edit({ traits: { ...traits, [key]: [...(traits[key] ?? []), item] } });
}

addPanel({
  tab: "measure",
  stage: "traits",
  summary: ({ leaf }) => (leaf.area_cm2 === null ? "No scale" : amount(leaf, "area", "cm2")),

  render(view) {
    const thin = view.leaf.too_thin && view.result.warnings.find(({ code }) => code === "too-thin");
    /** @param {Mode} name */
    const toggle = (name) => () => {
      mode = name === mode ? undefined : name;
      view.redraw();
    };
    return html`${thin ? warning(thin.message) : nothing}
      ${figures(
        view.leaf,
        html`<div class="tools" role="group" aria-label="Correct the measurements">
          ${MODES.map(
            ([name, text, symbol]) =>
              html`<button class="button" aria-pressed=${name === mode} @click=${toggle(name)}>
                ${icon(symbol)}${text}</button>`,
          )}
        </div>`,
      )}`;
  },

  draw(view) {
    const { holes, measured } = view.leaf;
    const { length, width, stalk, teeth, leaflets, is_gap, margins, junction } = measured;
    /** @type {Point[][]} */
    const ofLeaflets = leaflets.flatMap((leaflet) => [leaflet.length, leaflet.width]);
    const isSmall = Math.hypot(length[1][0] - length[0][0], length[1][1] - length[0][1]) < LABELLED_FROM * view.unit;
    return svg`<g class="measured">
      <path class="line hole" d=${ringsPath(holes.filter((_, index) => !is_gap[index]))} />
      <path class="line gap" d=${ringsPath(holes.filter((_, index) => is_gap[index]))} />
      <path class="line restored" d=${ringsPath(margins)} />
      <path class="line teeth" d=${teeth.map((/** @type {Point} */ tip) => `M${tip}h0`).join("")} />
      <path class="line leaflet-span" d=${ofLeaflets.map(linePath).join("")} />
      <path class="line span" d=${linePath(length) + linePath(width)} />
      <path class="line stalk" d=${stalk ? linePath(stalk) : ""} />
      ${
        mode || isSmall
          ? nothing
          : svg`${label(view, along(length, 0.8), amount(view.leaf, "length"))}
            ${label(view, along(width, 0.2), amount(view.leaf, "width"))}`
      }
      ${
        mode === "gap" || mode === "margin"
          ? nothing
          : handle(view, {
              at: junction,
              label: "Where the blade meets the stalk",
              move: (point) => append(view, "junctions", point),
            })
      }
    </g>`;
  },

  tool(view) {
    switch (mode) {
      case "junction":
        return { hint: "Tap where the blade meets the stalk", tap: (point) => append(view, "junctions", point) };
      case "gap":
        return { hint: "Tap a hole (filled) or a gap (dashed) to swap it", tap: (point) => swapOpening(view, point) };
      case "margin":
        return {
          hint: "Draw across the bite, where the margin ran",
          colour: "var(--mark-2)",
          stroke: (points) => append(view, "margins", points),
        };
      default:
        return undefined;
    }
  },
});

/**
 * @param {Point[]} line
 * @param {number} share
 * @returns {Point}
 */
const along = ([[x0, y0], [x1, y1]], share) => [x0 + (x1 - x0) * share, y0 + (y1 - y0) * share];

/**
 * Holes are often smaller than a fingertip, so the edit names a point on the rim of the one that was meant.
 * @param {View} view
 * @param {Point} point
 */
function swapOpening(view, [x, y]) {
  /** @param {Point} at */
  const away = (at) => Math.hypot(at[0] - x, at[1] - y);
  const [meant] = view.result.leaves
    .flatMap(({ holes, measured }) =>
      holes.map((ring, index) => {
        const at = ring.reduce((best, next) => (away(next) < away(best) ? next : best));
        const miss = contains(ring, [x, y]) ? 0 : away(at);
        return { at, miss, is_gap: measured.is_gap[index] };
      }),
    )
    .sort((one, other) => one.miss - other.miss);
  if (meant && meant.miss <= FINGER * view.unit) append(view, "openings", { at: meant.at, is_gap: !meant.is_gap });
  else toast("There is no hole or gap there.");
}
