// Stepping through photos that need review, by button or by key.
import { html } from "lit-html";
import { Check, ChevronLeft, ChevronRight } from "lucide-static";
import { icon } from "../ui/icon.js";
import { openPhoto } from "./editor.js";

/** @typedef {import("./session.js").Session} Session */
/** @typedef {[File, import("./session.js").SessionOptions]} Stop */

/**
 * @typedef {object} Series
 * @property {number} length
 * @property {number} start
 * @property {(index: number) => Promise<Stop>} load
 * @property {(session: Session) => Promise<boolean>} accept Marks the photo as reviewed. False if that failed.
 * @property {() => unknown} [onLeave]
 */

/** @param {Series} series */
export async function openSeries(series) {
  const { length, start, load, accept, onLeave } = series;
  let hasMoved = false;
  /** @type {(index: number, close: () => void) => Promise<void>} */
  const go = async (index, close) => {
    if (hasMoved || index < 0) return;
    if (index === length) return close();
    hasMoved = true;
    await openSeries({ ...series, start: index }).finally(() => {
      hasMoved = false;
    });
  };
  /** @type {import("./editor.js").Frame["keys"]} */
  const keys = {
    p: ({ close }) => go(start - 1, close),
    n: ({ close }) => go(start + 1, close),
    r: async ({ session, close, isOpen }) => session && (await accept(session)) && isOpen() && go(start + 1, close),
  };
  const [file, options] = await load(start);
  await openPhoto(file, options, {
    title: `${start + 1} of ${length}: ${file.name}`,
    keys,
    onClose: () => hasMoved || onLeave?.(),
    footer: (shown) => html`
      <button class="button icon-only" aria-label="Previous" title="Previous (P)" aria-keyshortcuts="P"
        ?disabled=${start === 0} @click=${() => keys.p(shown)}>${icon(ChevronLeft)}</button>
      <button class="button primary grow" aria-keyshortcuts="R" @click=${() => keys.r(shown)}>
        ${icon(Check)}Mark as reviewed<kbd aria-hidden="true">R</kbd></button>
      <button class="button icon-only" aria-label="Next" title="Next (N)" aria-keyshortcuts="N"
        @click=${() => keys.n(shown)}>${icon(ChevronRight)}</button>`,
  });
}
