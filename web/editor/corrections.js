// Each correction on a photo, to remove singly: Undo reaches back only to when the photo was opened.
import { html, nothing, svg } from "lit-html";
import { Trash2 } from "lucide-static";
import { openDialog } from "../ui/dialog.js";
import { iconButton } from "../ui/icon.js";
import { boxOf, linePath, ringsPath } from "./marks.js";

/** @typedef {import("../types.js").Edits} Edits */
/** @typedef {import("../types.js").Point} Point */
/** @typedef {{name: string, points: Point[], without: Edits}} Correction */

/** @type {Record<string, string>} By the list's place in the edits. Any other list goes by its own name. */
const NAMES = {
  taps: "Leaf added, dropped or chosen",
  "scale.marks": "Scale marks",
  "leaflets.added": "Leaflet added",
  "leaflets.removed": "Leaflet removed",
  "leaflets.confirmed": "Count confirmed",
  "leaflets.arrangements": "Arrangement",
  "traits.junctions": "Where the stalk ends",
  "traits.feet": "Where the stalk starts",
  "traits.apexes": "Apex",
  "traits.rejected": "Patch that is not eaten",
  "traits.openings": "Hole or gap",
  "traits.margins": "Eaten margin",
  "species.confirmed": "Species confirmed",
};

/**
 * Every item of every list in the edits, with the patch that removes it.
 * @param {Edits} edits
 * @returns {Correction[]}
 */
export function corrections(edits) {
  return Object.entries(edits).flatMap(([key, part]) => {
    if (Array.isArray(part)) return itemsOf(key, part, (rest) => ({ [key]: rest }));
    if (!part || typeof part !== "object") return [];
    return Object.entries(part).flatMap(([field, list]) =>
      Array.isArray(list) ? itemsOf(`${key}.${field}`, list, (rest) => ({ [key]: { ...part, [field]: rest } })) : [],
    );
  });
}

/**
 * @param {string} place
 * @param {unknown[]} list
 * @param {(rest: unknown[]) => Edits} patch
 */
function itemsOf(place, list, patch) {
  const items = place === "scale.marks" ? [list] : list; // the marks mean nothing one by one
  return items
    .map((item, index) => ({
      name: nameOf(place, item),
      points: pointsIn(item),
      without: patch(items.toSpliced(index, 1)),
    }))
    .filter(({ points }) => points.length);
}

/** @type {(place: string, item: unknown) => string} */
function nameOf(place, item) {
  if (place === "strokes") return Object(item).is_leaf ? "Stroke: leaf" : "Stroke: not leaf";
  return NAMES[place] ?? place[0].toUpperCase() + place.slice(1).replace(".", ": ").replaceAll("_", " ");
}

/** @type {(value: unknown) => Point[]} */
function pointsIn(value) {
  if (!value || typeof value !== "object") return [];
  const isPoint =
    Array.isArray(value) && [2, 3].includes(value.length) && value.every((each) => typeof each === "number");
  return isPoint ? [/** @type {Point} */ (value.slice(0, 2))] : Object.values(value).flatMap(pointsIn);
}

/** @param {import("./session.js").Session} session */
export function openCorrections(session) {
  const dialog = openDialog({
    title: "Corrections",
    onClose: () => session.removeEventListener("change", dialog.redraw),
    render() {
      const all = corrections(session.edits);
      if (all.length === 0) return html`<p class="muted">None is left. Undo brings them back.</p>`;
      const outlines = session.result?.leaves.map(({ outline }) => outline) ?? [];
      return html`<ul class="list corrections">${all.map(
        ({ name, points, without }) => html`<li class="row">
          ${sketch(outlines, points)}<span class="grow">${name}</span>
          ${iconButton(Trash2, `Remove: ${name}`, () => session.edit(without))}
        </li>`,
      )}</ul>`;
    },
  });
  session.addEventListener("change", dialog.redraw);
}

/**
 * Where a correction lies among the leaves.
 * @param {Point[][]} outlines
 * @param {Point[]} points
 */
function sketch(outlines, points) {
  const { middle, size } = boxOf([...outlines.flat(), ...points]);
  const side = 1.15 * Math.max(...size, 1);
  return html`<svg viewBox="${middle[0] - side / 2} ${middle[1] - side / 2} ${side} ${side}" aria-hidden="true">
    ${outlines.length ? svg`<path class="sketched-leaves" d=${ringsPath(outlines)} />` : nothing}
    <path class="line sketched-mark" d="${linePath(points)}l0 0" /></svg>`;
}
