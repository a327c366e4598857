// The photo screen: the picture, a tab for each kind of result, and the way to the next leaf.

import { html, nothing } from "lit-html";
import { keyed } from "lit-html/directives/keyed.js";
import { ChevronRight, Download, ListX, Redo2, Undo2, ZoomIn, ZoomOut } from "lucide-static";
import { engine } from "../python/client.js";
import { engineStatus } from "../shell/engine-status.js";
import { nextPhotoButtons } from "../shell/pickers.js";
import { registry } from "../shell/registry.js";
import { openDialog } from "../ui/dialog.js";
import { icon, iconButton } from "../ui/icon.js";
import { failure } from "../ui/notice.js";
import { openScreen } from "../ui/screens.js";
import { corrections, openCorrections } from "./corrections.js";
import { appearance, drawLeaves, leafAt } from "./leaves.js";
import { Picture } from "./picture.js";
import { Session } from "./session.js";
import { Tabs } from "./tabs.js";
import "./editor.css";

/** @typedef {import("../types.js").View} View */
/** @typedef {{session?: Session, close: () => void, isOpen: () => boolean}} Shown */

/**
 * What surrounds a photo that is one of several.
 * @typedef {object} Frame
 * @property {string} title
 * @property {(shown: Shown) => unknown} footer In place of "Next leaf".
 * @property {Record<string, (shown: Shown) => unknown>} keys By the letter, in lower case.
 * @property {() => unknown} [onClose]
 */

/** @type {Editor | undefined} */
let current;

/**
 * Shows a photo, in place of the one on show.
 * @param {File} file
 * @param {import("./session.js").SessionOptions} [options]
 * @param {Frame} [frame]
 */
export async function openPhoto(file, options = {}, frame = undefined) {
  const opening = Session.open(file, { ...options, stepwise: true });
  current?.screen.close();
  const editor = new Editor(frame?.title ?? file.name, opening, frame);
  current = editor;
  let session;
  try {
    session = await opening;
  } catch (error) {
    editor.refuse(/** @type {Error} */ (error), () => openPhoto(file, options, frame));
    return;
  }
  for (const listener of registry.photoListeners) listener(session);
  editor.show(session);
}

/** Settles when the photo on show has its results. Undefined if there is none. */
export const photoSettled = () => current?.opening.then((session) => session.settled());

class Editor {
  /** @type {Session | undefined} */
  session;
  /** @type {Picture | undefined} */
  #picture;
  /** @type {{error: Error, retry: () => unknown} | undefined} */
  #refusal;
  #frame;
  #selected = 0;
  #open = new AbortController();
  #redraw = () => this.screen.redraw();
  #tabs;

  /**
   * @param {string} title
   * @param {Promise<Session>} opening
   * @param {Frame} [frame]
   */
  constructor(title, opening, frame) {
    this.#frame = frame;
    this.#tabs = new Tabs(this.#redraw, Boolean(frame));
    this.opening = opening;
    this.screen = openScreen({
      title,
      layout: "editor",
      actions: () => this.#actions(),
      render: () => this.#body(),
      onClose: () => this.#close(),
    });
    engine.addEventListener("change", this.#redraw, { signal: this.#open.signal });
    engine.addEventListener("recovered", () => this.session?.error && this.session.refresh(), {
      signal: this.#open.signal,
    });
    addEventListener("keydown", (event) => this.#shortcut(event), { signal: this.#open.signal });
  }

  /** @param {Session} session */
  show(session) {
    this.session = session;
    if (this.#open.signal.aborted) return this.#close();
    this.#picture = new Picture(session.photo, {
      redraw: this.#redraw,
      select: (point) => {
        const index = leafAt(session.result?.leaves ?? [], point);
        if (index >= 0) this.#selected = index;
      },
    });
    session.addEventListener("change", this.#redraw);
    this.#redraw();
  }

  /**
   * @param {Error} error
   * @param {() => unknown} retry
   */
  refuse(error, retry) {
    this.#refusal = { error, retry };
    this.#redraw();
  }

  #close() {
    const { session } = this;
    this.#open.abort();
    this.#picture?.close();
    session?.settled().then(() => session.close()); // it may finish, so that the notebook gets its results
    if (current === this) current = undefined;
    this.#frame?.onClose?.();
  }

  /** @returns {Shown} */
  #shown() {
    return { session: this.session, close: () => this.screen.close(), isOpen: () => !this.#open.signal.aborted };
  }

  /** @param {KeyboardEvent} event */
  #shortcut(event) {
    const isTyping = event.target instanceof Element && event.target.matches("input, textarea, dialog *");
    if (isTyping || this.screen.element.inert || event.altKey) return;
    const key = event.key.toLowerCase();
    if (!(event.ctrlKey || event.metaKey)) {
      const isChoosing = event.target instanceof HTMLSelectElement; // where a letter picks an option
      if (!isChoosing && !event.repeat) this.#frame?.keys[key]?.(this.#shown());
    } else if (key === "z") {
      event.preventDefault();
      if (event.shiftKey) this.session?.redo();
      else this.session?.undo();
    }
  }

  /** @returns {View | undefined} */
  #view() {
    const { session } = this;
    if (!session?.result || !this.#picture) return undefined;
    const { result, edits } = session;
    const leafIndex = this.#selected < result.leaves.length ? this.#selected : 0;
    const [leaf, unit] = [result.leaves[leafIndex], this.#picture.zoom.unit];
    return {
      session,
      result,
      edits,
      leaf,
      leafIndex,
      unit,
      edit: (patch) => session.edit(patch),
      select: (index) => {
        this.#selected = index;
        this.#redraw();
      },
      redraw: this.#redraw,
    };
  }

  #actions() {
    const { session } = this;
    const isCorrected = session && corrections(session.edits).length > 0;
    return html`${isCorrected ? iconButton(ListX, "Corrections", () => openCorrections(session)) : nothing}
      ${iconButton(Undo2, "Undo", () => session?.undo(), !session?.canUndo)}
      ${iconButton(Redo2, "Redo", () => session?.redo(), !session?.canRedo)}
      ${iconButton(Download, "Download", () => session && chooseDownload(session), !session?.result?.leaves.length)}`;
  }

  #body() {
    const view = this.#view();
    const { bar, sheet, drawing, tool, tab } = this.#tabs.show(view, this.session);
    const look = tab === "outline" ? appearance.look : "outline";
    const outlines = view && drawLeaves(view.result, view.leafIndex, view.unit, look);
    if (this.session) this.#picture?.show(this.session.photo.bitmap, [outlines, keyed(tab, drawing)], tool);
    const isBusy = this.session?.isBusy ?? !this.#refusal;
    return html`<div class="photo-area" data-tab=${tab}>
        ${this.#picture?.element}
        <div class="busy-line" ?hidden=${!isBusy}></div>
        <div class="photo-controls">${this.#leafStepper(view)}${this.#zoomButton(view)}</div>
        <div class="hint" role="status">${tool ? html`<span>${tool.hint}</span>` : nothing}</div>
      </div>
      <div class="results" data-testid="results" data-busy=${isBusy}>
        ${bar}
        <div class="sheet stack" id="sheet" role="tabpanel" aria-labelledby="tab-${tab}" tabindex="0">
          ${this.#trouble(view)}${sheet}
        </div>
        <div class="next row">${this.#frame?.footer(this.#shown()) ?? nextPhotoButtons()}</div>
      </div>`;
  }

  /** @param {View | undefined} view */
  #trouble(view) {
    const { session } = this;
    if (this.#refusal) return failure(this.#refusal.error.message, this.#refusal.retry);
    const error = session?.error;
    if (engine.state !== "ready") return engineStatus(() => session?.refresh());
    if (!error) return view ? nothing : html`<p class="muted waiting" role="status">Finding the leaf…</p>`;
    return failure(error.message, session && (() => session.refresh()));
  }

  /** @param {View | undefined} view */
  #leafStepper(view) {
    const count = view?.result.leaves.length ?? 0;
    if (!view || count < 2) return nothing;
    const next = () => {
      this.#selected = (view.leafIndex + 1) % count;
      const zoom = this.#picture?.zoom;
      if (zoom && zoom.factor > 1) zoom.frame(view.result.leaves[this.#selected].outline);
      this.#redraw();
    };
    return html`<button class="button floating" title="Select the next" aria-live="polite" @click=${next}>
      Leaf ${view.leafIndex + 1} of ${count}${icon(ChevronRight)}
    </button>`;
  }

  /**
   * Zooming for a hand that has only its thumb free.
   * @param {View | undefined} view
   */
  #zoomButton(view) {
    const zoom = this.#picture?.zoom;
    if (!zoom || (zoom.factor === 1 && !view?.leaf)) return nothing;
    const isWhole = zoom.factor === 1;
    const toggle = () => {
      if (isWhole && view) zoom.frame(view.leaf.outline);
      else zoom.move([0, 0], [0, 0], 0);
      this.#redraw();
    };
    const [symbol, label] = isWhole ? [ZoomIn, "Zoom to the leaf"] : [ZoomOut, "Show the whole photo"];
    return html`<div class="floating zoom">${iconButton(symbol, label, toggle)}</div>`;
  }
}

/** @param {Session} session */
function chooseDownload(session) {
  openDialog({
    title: "Download",
    render: (dialog) =>
      registry.downloads.map(
        ({ label, save }) =>
          html`<button class="button" @click=${() => {
            dialog.close();
            return save(session);
          }}>${label}</button>`,
      ),
  });
}
