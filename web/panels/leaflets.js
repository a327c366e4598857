// The leaflets' tab: the axis, numbered leaflets, corrections by tap, and a replay of the fit.

import { html, nothing, svg } from "lit-html";
import { live } from "lit-html/directives/live.js";
import { CircleMinus, CirclePlus, Play, Square } from "lucide-static";
import { leafAt } from "../editor/leaves.js";
import { label, linePath, ringsPath } from "../editor/marks.js";
import { addPanel, onPhotoOpened } from "../shell/registry.js";
import { icon } from "../ui/icon.js";
import { warning } from "../ui/notice.js";
import { cautions } from "./cautions.js";
import { filled, nearestOutline, withArrangement } from "./leaflets-edits.js";
import { replayFrame, startReplay, stopReplay } from "./leaflets-replay.js";
import "./leaflets.css";

/** @typedef {import("../types.js").View} View */
/** @typedef {import("../types.js").Point} Point */
/** @typedef {import("../python/core.js").Leaflet} Leaflet */
/** @typedef {Required<import("../python/core.js").LeafletEdits>} LeafletEdits */
/** @typedef {import("../types.js").Leaf["arrangement"]} Arrangement */

/** @type {Record<Arrangement, [name: string, meaning: string]>} */
const ARRANGEMENTS = {
  simple: ["Simple", "One blade, lobed or not."],
  trifoliate: ["Trifoliate", "Three leaflets on one stalk."],
  pinnate: ["Pinnate", "Leaflets along a central axis, like a feather."],
  palmate: ["Palmate", "Leaflets from one point, like a hand."],
  bipinnate: ["Bipinnate", "Leaflets that are themselves divided. They are not counted."],
  needles: ["Needles", "Needles or scales. They are not counted."],
};
/** @type {Record<string, string>} */
const STAGES = {
  circles: "Step 1 of 3: pairs of circles settle along an axis. They do not set the count.",
  polygons: "Step 2 of 3: one shape is fitted to every leaflet.",
  contours: "Step 3 of 3: each shape grows to its leaflet's edge.",
};
const COLOURS = 7; // odd, so that leaflets which face each other seldom match

/** @type {"add" | "remove" | undefined} */
let mode;

onPhotoOpened(() => {
  mode = undefined;
  stopReplay();
});

/** @type {(view: View) => LeafletEdits} */
const editsOf = ({ edits }) => filled(edits.leaflets);

/** @type {(view: View, change: Partial<LeafletEdits>) => void} */
const edit = (view, change) => view.edit({ leaflets: { ...editsOf(view), ...change } });

/** @type {(leaflet: Leaflet) => Point} */
const middle = ({ base, apex }) => [0.4 * base[0] + 0.6 * apex[0], 0.4 * base[1] + 0.6 * apex[1]];

/** @type {(view: View) => boolean} */
const isCompound = ({ leaf }) => leaf.leaflets.length > 1;

/** @param {View} view */
function summary(view) {
  const { arrangement, leaflet_count } = view.leaf;
  return isCompound(view) && leaflet_count ? `${leaflet_count} leaflets` : ARRANGEMENTS[arrangement][0];
}

/** @type {(view: View, name: Arrangement) => void} */
const setArrangement = (view, name) =>
  view.edit({ leaflets: withArrangement(editsOf(view), view.result.leaves, view.leafIndex, name) });

/** @type {(view: View, point: Point) => void} */
function remove(view, point) {
  const { leaflets } = view.leaf;
  const index = leafAt(leaflets, point);
  if (index < 0) return;
  const { added, removed } = editsOf(view);
  edit(view, {
    added: added.filter((tap) => nearestOutline(leaflets, tap) !== index || !isOnLeaf(view, tap)),
    removed: [...removed, middle(leaflets[index])],
  });
}

/** @type {(view: View, point: Point) => boolean} */
const isOnLeaf = (view, point) => nearestOutline(view.result.leaves, point) === view.leafIndex;

/** @param {View} view */
function doubt(view) {
  const { leaflet_doubt, leaflets, outline } = view.leaf;
  if (!leaflet_doubt || !leaflets.length) return nothing;
  const confirm = () => edit(view, { confirmed: [...editsOf(view).confirmed, outline[0]] });
  return html`${warning(leaflet_doubt)}
    <button class="button" @click=${confirm}>${isCompound(view) ? `I count ${leaflets.length} too` : "It is one blade"}</button>`;
}

/** @type {(view: View, name: typeof mode, symbol: string, text: string, enabled: boolean) => unknown} */
const modeButton = (view, name, symbol, text, enabled) =>
  html`<button class="button" aria-pressed=${enabled && mode === name} ?disabled=${!enabled} @click=${() => {
    mode = mode === name ? undefined : name;
    stopReplay();
    view.redraw();
  }}>${icon(symbol)}${text}</button>`;

/** @param {Point[]} points */
const axis = (points) =>
  svg`<path class="line leaflet-axis-halo" d=${linePath(points)} /><path class="line leaflet-axis" d=${linePath(points)} />`;

addPanel({
  tab: "leaflets",
  stage: "leaflets",
  summary,

  render(view) {
    const { arrangement } = view.leaf;
    const frame = replayFrame(view);
    return html`<div class="row">
        <h2 class="grow leaflet-count" data-testid="leaflet-count">${summary(view)}</h2>
        <select class="leaflet-arrangement" aria-label="Arrangement"
          @change=${(/** @type {{target: {value: Arrangement}}} */ event) => setArrangement(view, event.target.value)}>
          ${Object.entries(ARRANGEMENTS).map(
            ([value, [name]]) => html`<option value=${value} .selected=${live(value === arrangement)}>${name}</option>`,
          )}
        </select>
      </div>
      <p class="muted" role="status">${frame ? STAGES[frame.stage] : ARRANGEMENTS[arrangement][1]}</p>
      ${doubt(view)}
      ${cautions(view.leaf, "leaflets")}
      <div class="tools" role="group" aria-label="Leaflets">
        ${modeButton(view, "add", CirclePlus, "Add leaflet", true)}
        ${modeButton(view, "remove", CircleMinus, "Remove", isCompound(view))}
        <button class="button" ?disabled=${!isCompound(view)} @click=${() => (frame ? stopReplay() : startReplay(view))}>
          ${icon(frame ? Square : Play)}${frame ? "Stop" : "Replay fit"}
        </button>
      </div>`;
  },

  draw(view) {
    const frame = replayFrame(view);
    /** @type {Leaflet[]} */
    const leaflets = view.leaf.leaflets;
    const rings = frame?.rings ?? leaflets.map(({ outline }) => outline);
    const stage = frame?.stage ?? "contours";
    // A simple leaf needs two taps to come apart, so the first must show.
    const waiting = isCompound(view) ? [] : editsOf(view).added.map((point) => label(view, point, "+"));
    return svg`<g class="leaflets ${stage}" data-testid="leaflets">
      ${rings.map((ring, index) => {
        const colour = `var(--mark-${stage === "circles" ? 8 : (index % COLOURS) + 1})`;
        return svg`<path class="line leaflet" d=${ringsPath([ring])} fill=${colour} stroke=${colour} />`;
      })}
      ${axis(frame?.axis ?? view.leaf.axis)}
      ${stage === "contours" && isCompound(view) ? leaflets.map((one, i) => label(view, middle(one), i + 1)) : waiting}
    </g>`;
  },

  tool(view) {
    if (mode === "remove" && isCompound(view)) {
      return { hint: "Tap a leaflet to remove it", tap: (point) => remove(view, point) };
    }
    if (mode !== "add") return undefined;
    return {
      hint: "Tap each missed leaflet near its tip",
      tap: (point) => edit(view, { added: [...editsOf(view).added, point] }),
    };
  },
});
