// A leaf's lesions, and the strokes that teach which colours are healthy and which diseased.

import { html, nothing, svg } from "lit-html";
import { Leaf, Stethoscope } from "lucide-static";
import { ringsPath } from "../editor/marks.js";
import { onPhotoOpened } from "../shell/registry.js";
import { Memo } from "../storage/memo.js";
import { toast } from "../ui/toast.js";
import { cautions } from "./cautions.js";
import { amount, facts, leafletTable, percent, table } from "./traits-figures.js";

/** @typedef {import("../types.js").View} View */

const lastPalette = new Memo("sessionStorage", "leafseg:palette");
const MOST_LISTED = 50;

/** What was taught holds for later photos until the page is closed, so it cannot change another day's figures. */
export function rememberedPalette() {
  const palette = JSON.parse(lastPalette.text ?? "null");
  return palette ? { palette } : {};
}

onPhotoOpened((session) => {
  let { palette } = session.edits;
  session.addEventListener("change", () => {
    if (session.edits.palette === palette) return;
    palette = session.edits.palette;
    lastPalette.text = JSON.stringify(palette ?? null);
  });
});

/** @type {(kind: "healthy" | "diseased", name: string, icon: string, colour: string) => import("./traits.js").Mode} */
const teaching = (kind, name, icon, colour) => ({
  name,
  icon,
  tool(view) {
    /** @param {import("../types.js").Point[]} stroke */
    const teach = (stroke) =>
      view.session.python.colours_along({ stroke }).then(
        (colours) => {
          const { palette } = view.session.edits;
          if (colours.length) view.edit({ palette: { ...palette, [kind]: [...(palette?.[kind] ?? []), ...colours] } });
          else toast("Draw on a leaf.");
        },
        (error) => toast(error.message),
      );
    return { hint: `Draw over ${kind} tissue`, colour, width: 4, stroke: teach, tap: (point) => teach([point]) };
  },
});

/** @type {import("./traits.js").Part} */
export const disease = {
  name: "Disease",
  modes: [
    teaching("healthy", "Teach healthy", Leaf, "var(--mark-7)"),
    teaching("diseased", "Teach diseased", Stethoscope, "var(--mark-1)"),
  ],

  render(view, tools) {
    const { leaf } = view;
    return html`${cautions(leaf, "disease")}${facts([
      ["Diseased", percent(leaf.lesion_percent)],
      ["Dead", percent(leaf.dead_percent)],
      ["Yellowed", percent(leaf.yellowed_percent)],
    ])}
      ${tools}
      ${leaf.disease_taught ? taught(view) : nothing}
      ${leaf.lesions.length ? lesionTable(leaf) : nothing}
      ${leafletTable(leaf, {
        Diseased: (leaflet) => percent(leaflet.lesion_percent),
        Dead: (leaflet) => percent(leaflet.dead_percent),
        Lesions: (leaflet) => leaflet.lesion_count,
      })}`;
  },

  draw: ({ result }) => svg`<g class="measured">${result.leaves.map(drawLesions)}</g>`,
};

/** @param {import("../types.js").Leaf} leaf */
export const drawLesions = ({ measured }) =>
  svg`<path class="dead" d=${ringsPath(measured.dead)} /><path class="line lesion" d=${ringsPath(measured.lesions)} />`;

/** @param {View} view */
function taught(view) {
  const forget = () => {
    lastPalette.text = null;
    view.edit({ palette: undefined });
  };
  return html`<div class="row"><p class="muted grow">By the colours that you taught. Later photos use them too.</p>
    <button class="button small" @click=${forget}>Forget them</button></div>`;
}

/** @param {import("../types.js").Leaf} leaf */
const lesionTable = ({ lesions }) => html`<details><summary>Each lesion (${lesions.length})</summary>
  ${table(lesions.slice(0, MOST_LISTED), (lesion) => lesion.lesion, {
    Area: (lesion) => amount(lesion, "area", "cm2"),
    Dead: (lesion) => percent(100 * (lesion.dead_share ?? 0)),
  })}
  ${lesions.length > MOST_LISTED ? html`<p class="muted">The ${MOST_LISTED} largest. The export has them all.</p>` : nothing}
</details>`;
