// The outline's tab: its warnings, its three looks, and corrections by touch.

import { html, nothing } from "lit-html";
import { Brush, Eraser, Pointer } from "lucide-static";
import { appearance, leafAt } from "../editor/leaves.js";
import { strokeMark } from "../editor/picture.js";
import { addDownload, addPanel, onPhotoOpened } from "../shell/registry.js";
import { icon } from "../ui/icon.js";
import { warning } from "../ui/notice.js";
import { saveFile } from "../ui/save.js";
import { drawStep, hideStep, methodChoice } from "./outline-method.js";

/** @typedef {import("../types.js").View} View */
/** @typedef {"leaf" | "not-leaf" | "tap" | "none"} Mode */

const BRUSH_WIDTH = 12; // on the screen, so zooming in gives a finer brush
/** @type {[typeof appearance.look, string][]} */
const LOOKS = [
  ["photo", "Photo"],
  ["outline", "Outline"],
  ["cut-out", "Cut-out"],
];
/** @type {[Mode, string, string][]} */
const MODES = [
  ["leaf", "Leaf", Brush],
  ["not-leaf", "Not leaf", Eraser],
  ["tap", "Add or drop", Pointer],
];

/** @type {Mode | undefined} */
let chosenMode;

/** Outdoors, or with no leaf found, a tap is what helps most, so it needs no button first. @param {View} view */
const modeOf = ({ result }) => chosenMode ?? (result.plain_background && result.leaves.length ? "none" : "tap");

/** Each warning once, with the numbers of the leaves that it is about. @param {View} view */
function warningTexts({ result: { warnings, leaves } }) {
  return [...new Set(warnings.map(({ message }) => message))].map((text) => {
    const numbers = warnings.filter(({ message, leaf }) => message === text && leaf).map(({ leaf }) => leaf);
    if (leaves.length < 2 || !numbers.length) return text;
    return `${numbers.length > 1 ? "Leaves" : "Leaf"} ${numbers.join(", ")}: ${text}`;
  });
}

/** @param {View} view */
function setAsideNote({
  result: {
    set_aside: { length },
  },
}) {
  const things = length === 1 ? "1 thing that was left out is" : `${length} things that were left out are`;
  return length
    ? html`<p class="muted" data-testid="set-aside">${things} dashed. Add or drop brings one back.</p>`
    : nothing;
}

/**
 * A tap says which way it goes, so that it still means the same after an update has changed the outline.
 * @param {View} view
 * @returns {import("../types.js").Tool}
 */
function tapTool({ result, edits, edit }) {
  if (!result.plain_background)
    return { hint: "Tap the leaf that you mean", tap: (point) => edit({ taps: [[...point, 1]] }) };
  return {
    hint: "Tap a leaf to drop it, or a missed one to add it",
    tap: (point) => edit({ taps: [...(edits.taps ?? []), [...point, Number(leafAt(result.leaves, point) < 0)]] }),
  };
}

/** @param {boolean} isLeaf */
const brushColour = (isLeaf) => (isLeaf ? "var(--brush-leaf)" : "var(--brush-not-leaf)");

onPhotoOpened(() => {
  chosenMode = undefined;
  hideStep();
  if (appearance.look === "photo") appearance.look = "outline";
});

addPanel({
  tab: "outline",
  stage: "outline",
  withoutLeaf: true,

  summary({ result: { leaves, warnings } }) {
    if (!leaves.length) return "No leaf";
    if (warnings.length) return "Check";
    return leaves.length === 1 ? "1 leaf" : `${leaves.length} leaves`;
  },

  render(view) {
    const mode = modeOf(view);
    /** @param {() => void} change */
    const then = (change) => () => {
      change();
      view.redraw();
    };
    return html`<div class="stack warnings" role="status">${warningTexts(view).map((text) => warning(text))}</div>
      <h2 class="caption" id="correct">Correct the outline</h2>
      <div class="tools" role="group" aria-labelledby="correct">
        ${MODES.map(
          ([name, text, symbol]) =>
            html`<button class="button" aria-pressed=${name === mode} @click=${then(() => {
              chosenMode = name === mode ? "none" : name;
            })}>${icon(symbol)}${name === "tap" && !view.result.plain_background ? "Pick leaf" : text}</button>`,
        )}
      </div>
      ${setAsideNote(view)}
      <div class="segmented" role="group" aria-label="Show">
        ${LOOKS.map(
          ([look, text]) =>
            html`<button aria-pressed=${look === appearance.look} @click=${then(() => {
              appearance.look = look;
            })}>${text}</button>`,
        )}
      </div>
      ${methodChoice(view)}`;
  },

  draw(view) {
    if (!["leaf", "not-leaf"].includes(modeOf(view))) return drawStep(view);
    return view.edits.strokes?.map(({ points, radius, is_leaf }) =>
      strokeMark(points, brushColour(is_leaf), 2 * radius),
    );
  },

  tool(view) {
    const { edits, unit } = view;
    const mode = modeOf(view);
    if (mode === "none") return undefined;
    if (mode === "tap") return tapTool(view);
    const is_leaf = mode === "leaf";
    return {
      hint: is_leaf ? "Draw over the leaf. Two fingers zoom." : "Draw over what is not leaf. Two fingers zoom.",
      colour: brushColour(is_leaf),
      width: BRUSH_WIDTH,
      stroke: (points) =>
        view.edit({ strokes: [...(edits.strokes ?? []), { points, radius: (BRUSH_WIDTH / 2) * unit, is_leaf }] }),
    };
  },
});

addDownload({
  label: "Outline (SVG)",
  save: async ({ python, file }) =>
    saveFile(new File([await python.outline_file()], `${file.name}.outline.svg`, { type: "image/svg+xml" })),
});

addDownload({
  label: "Mask (PNG)",
  save: async ({ python, file }) =>
    saveFile(new File([await python.mask_file()], `${file.name}.mask.png`, { type: "image/png" })),
});
