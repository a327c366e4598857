// A leaf's sizes and botany, drawn where they were taken. Its foot, base and apex can be dragged or tapped.

import { html, nothing, svg } from "lit-html";
import { ArrowDownToDot, ArrowUpToLine, Crosshair } from "lucide-static";
import { handle, label, linePath } from "../editor/marks.js";
import { warning } from "../ui/notice.js";
import { cautions } from "./cautions.js";
import { drawLesions } from "./traits-disease.js";
import { drawEaten } from "./traits-eaten.js";
import { append } from "./traits-edits.js";
import { amount, facts, leafletTable, number, percent } from "./traits-figures.js";

/** @typedef {import("../types.js").Point} Point */
/** @typedef {import("../types.js").Leaf} Leaf */

const LABELLED_FROM = 150; // screen pixels of blade; labels would hide a shorter one
const APART_FROM = 30; // screen pixels of stalk; on a shorter one the foot's ring would hide the base's

/** @type {(key: "feet" | "junctions" | "apexes", name: string, icon: string, hint: string) => import("./traits.js").Mode} */
const landmark = (key, name, icon, hint) => ({
  name,
  icon,
  tool: (view) => ({ hint, tap: (point) => append(view, key, point) }),
});

/** @type {import("./traits.js").Part} */
export const size = {
  name: "Size",
  modes: [
    landmark("feet", "Stalk starts", ArrowDownToDot, "Tap the free end of the stalk"),
    landmark("junctions", "Stalk ends", Crosshair, "Tap where the blade meets the stalk"),
    landmark("apexes", "Apex", ArrowUpToLine, "Tap the tip of the leaf"),
  ],

  render({ leaf, result }, tools) {
    const thin = leaf.too_thin && result.warnings.find(({ code }) => code === "too-thin");
    const subject = leaf.leaflet_traits.length ? "Leaflets" : "Blade";
    return html`${thin ? warning(thin.message) : nothing}
      ${facts([
        ["Projected area", amount(leaf, "area", "cm2")],
        ["Blade length", amount(leaf, "length")],
        ["Width", amount(leaf, "width")],
        ["Stalk", leaf.stalk_length_px === 0 ? "None" : amount(leaf, "stalk_length")],
        ["Eaten", percent(leaf.eaten_estimate_percent)],
        [leaf.disease_taught ? "Diseased, as taught" : "Diseased", percent(leaf.lesion_percent)],
      ])}
      ${cautions(leaf, "size", "eaten", "disease")}
      ${tools}
      ${leaf.description ? html`<p data-testid="description">${subject} ${leaf.description}.</p>` : nothing}
      <details><summary>More figures</summary>${moreFigures(leaf)}</details>
      ${leafletTable(leaf, {
        Area: (leaflet) => amount(leaflet, "area", "cm2"),
        Length: (leaflet) => amount(leaflet, "length"),
        Width: (leaflet) => amount(leaflet, "width"),
      })}`;
  },

  draw(view, isCorrecting) {
    const { length, width, stalk, teeth, leaflets, junction, apex, veins } = view.leaf.measured;
    const ofLeaflets = leaflets.flatMap((leaflet) => [leaflet.length, leaflet.width]);
    /** @type {(key: "feet" | "junctions" | "apexes", at: Point, text: string) => unknown} */
    const mark = (key, at, text) => handle(view, { at, label: text, move: (point) => append(view, key, point) });
    const isLabelled = !isCorrecting && apart(length[0], length[1]) > LABELLED_FROM * view.unit;
    return svg`<g class="measured">
      ${drawEaten(view.leaf)}${drawLesions(view.leaf)}
      <path class="line teeth" d=${teeth.map((tip) => `M${tip}h0`).join("")} />
      <path class="line vein" d=${veins.map(linePath).join("")} />
      <path class="line leaflet-span" d=${ofLeaflets.map(linePath).join("")} />
      <path class="line span" d=${linePath(length) + linePath(width)} />
      <path class="line stalk" d=${stalk ? linePath(stalk) : ""} />
      ${isLabelled ? label(view, along(length, 0.72), amount(view.leaf, "length")) : nothing}
      ${isLabelled ? label(view, along(width, 0.2), amount(view.leaf, "width")) : nothing}
      ${stalk && apart(stalk[0], junction) > APART_FROM * view.unit ? mark("feet", stalk[0], "The free end of the stalk") : nothing}
      ${mark("apexes", apex, "The apex")}${mark("junctions", junction, "Where the blade meets the stalk")}
    </g>`;
  },
};

/** @param {Leaf} leaf */
const moreFigures = (leaf) =>
  facts([
    ["Without stalk", amount(leaf, "blade_area", "cm2")],
    ["Midrib", amount(leaf, "midrib_length")],
    ["Veins", leaf.venation],
    ["Perimeter", amount(leaf, "perimeter")],
    ["Solidity", leaf.solidity && number(leaf.solidity)],
    ["Circularity", leaf.circularity && number(leaf.circularity)],
    ["Base angle", leaf.base_angle && `${Math.round(leaf.base_angle)}°`],
    ["Apex angle", leaf.apex_angle && `${Math.round(leaf.apex_angle)}°`],
    ["Lobes", Math.round(leaf.lobes ?? 0)],
    ["Teeth", Math.round(leaf.teeth ?? 0)],
    ["Mean colour", leaf.mean_colour && swatch(leaf.mean_colour)],
    [
      leaf.white_balanced ? "L*a*b*, by the paper" : "L*a*b*, uncorrected",
      leaf.mean_colour && [leaf.colour_l, leaf.colour_a, leaf.colour_b].map((each) => Math.round(each ?? 0)).join(", "),
    ],
  ]);

/** @param {string} colour */
const swatch = (colour) => html`<span class="swatch" style="background: ${colour}"></span>${colour}`;

/** @type {(one: Point, other: Point) => number} */
const apart = ([x0, y0], [x1, y1]) => Math.hypot(x1 - x0, y1 - y0);

/** @type {(line: Point[], share: number) => Point} */
const along = ([[x0, y0], [x1, y1]], share) => [x0 + (x1 - x0) * share, y0 + (y1 - y0) * share];
