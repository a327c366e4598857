// The scale: where it came from, its marks on the photo, and the way to change it.

import { html, nothing, svg } from "lit-html";
import { Printer, Ruler } from "lucide-static";
import { handle, label, linePath, placed, ringsPath } from "../editor/marks.js";
import { addHomeLink, addPanel, onPhotoOpened } from "../shell/registry.js";
import { icon } from "../ui/icon.js";
import { warning } from "../ui/notice.js";
import { checkRulerForm, chooseScale, KINDS, offerSheet, rememberedScale } from "./scale-choice.js";
import "./traits.css";

/** @typedef {import("../types.js").Point} Point */
/** @typedef {import("../types.js").View} View */
/** @typedef {import("./scale-choice.js").Spec} Spec */

const SCALE_WARNING = /^(scale|sheet)-|^leaf-on-marks$/;
const UNCHECKED = "sheet-unchecked";

/** @type {Point[] | undefined} The marks so far, while the user is tapping them. */
let tapped;

/** @param {View} view @returns {Spec} */
const specOf = ({ edits }) => ({ kind: "sheet", ...edits.scale });

/** A ruler has no marks until they are tapped, so it asks at once. @param {View} view */
function tapsSoFar(view) {
  const { kind, marks } = specOf(view);
  return tapped ?? (kind === "ruler" && !marks?.length && view.result.scale_origin !== "sheet" ? [] : undefined);
}

/**
 * @param {View} view
 * @param {Point[]} marks
 * @param {Spec["kind"]} kind
 */
const place = (view, marks, kind) => view.edit({ scale: { ...specOf(view), kind, marks } });

const OUTDOORS =
  "A leaf photographed outdoors has no size in centimetres, and if it is tilted its shape is off too. To measure it, lay it flat beside a scale.";

onPhotoOpened(() => {
  tapped = undefined;
});

addHomeLink({ label: "Print sheet", icon: Printer, open: offerSheet });

addPanel({
  tab: "measure",
  stage: "traits",
  defaults: () => ({ scale: rememberedScale() }),

  render(view) {
    const { scale, warnings } = view.result;
    const isUnchecked = warnings.some(({ code }) => code === UNCHECKED);
    const doubts = warnings.filter(({ code }) => SCALE_WARNING.test(code) && code !== UNCHECKED);
    const change = () =>
      chooseScale(specOf(view), (spec) => {
        tapped = undefined;
        view.edit({ scale: spec });
      });
    const toggleTapping = () => {
      tapped = tapped ? undefined : [];
      view.redraw();
    };
    const { kind } = specOf(view);
    const mayTap = doubts.some(({ code }) => code.startsWith("scale-")) && KINDS[kind].tap;
    return html`<div class="scale-line">
        ${icon(Ruler)}
        <span class="grow" data-testid="scale">${scale ? `Scale: ${scale}` : "No scale: sizes are in pixels"}</span>
        <button class="button small" @click=${change}>${scale ? "Change" : "Set a scale"}</button>
      </div>
      ${scale || view.result.plain_background ? nothing : html`<p class="muted">${OUTDOORS}</p>`}
      <div class="stack warnings" role="status">${doubts.map(({ message }) => warning(message))}</div>
      ${isUnchecked ? checkRulerForm((check_cm) => view.edit({ scale: { ...specOf(view), check_cm } })) : nothing}
      ${
        mayTap
          ? html`<button class="button small" aria-pressed=${Boolean(tapped)} @click=${toggleTapping}>
              Tap ${KINDS[kind].marks === 1 ? KINDS[kind].tap : "the marks"} yourself</button>`
          : nothing
      }`;
  },

  draw(view) {
    const taps = tapsSoFar(view);
    if (taps) return taps.map((at) => svg`<circle class="tapped-mark" r="5" transform=${placed(at, view.unit)} />`);
    const { scale, scale_marks, scale_marks_kind, scale_bar, scale_objects = [] } = view.result;
    const spec = specOf(view);
    /** @type {Point[]} The user's own order keeps each mark under the keyboard's focus. */
    const marks = spec.marks?.length ? spec.marks : scale_marks;
    const kind = spec.marks?.length ? spec.kind : scale_marks_kind;
    const frame = svg`<path class="line scale-frame ${scale ? "" : "unfit"}" d=${ringsPath([scale_marks, ...scale_objects])} />`;
    if (marks.length !== KINDS[/** @type {Spec["kind"]} */ (kind)].marks) return frame;
    return svg`${frame}${scale_bar ? bar(view, scale_bar) : nothing}${marks.map((at, index) =>
      handle(view, {
        at,
        label: `Scale mark ${index + 1}`,
        move: (point) =>
          place(
            view,
            marks.map((mark, other) => (other === index ? point : mark)),
            kind,
          ),
      }),
    )}`;
  },

  tool(view) {
    const taps = tapsSoFar(view);
    if (!taps) return undefined;
    const { kind, size } = specOf(view);
    const { marks, tap } = KINDS[kind];
    const what = kind === "ruler" ? `two points ${size} cm apart on the ruler` : tap;
    return {
      hint: marks === 1 ? `Tap ${what}` : `Tap ${what} (${taps.length + 1} of ${marks})`,
      tap(point) {
        const isLast = taps.length + 1 === marks;
        tapped = isLast ? undefined : [...taps, point];
        if (isLast) place(view, [...taps, point], kind);
        else view.redraw();
      },
    };
  },
});

/**
 * @param {View} view
 * @param {{cm: number, line: Point[]}} bar
 */
function bar(view, { cm, line }) {
  const [[left, top], [right]] = line;
  return svg`<g transform="translate(0 ${6 * view.unit})">
    <path class="line scale-bar-halo" d=${linePath(line)} /><path class="line scale-bar" d=${linePath(line)} />
    ${label(view, [(left + right) / 2, top + 12 * view.unit], `${cm} cm`)}</g>`;
}
