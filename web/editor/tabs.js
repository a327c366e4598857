// The tabs of results on the photo screen, filled by the registered panels.
import { html, nothing } from "lit-html";
import { keyed } from "lit-html/directives/keyed.js";
import { TriangleAlert } from "lucide-static";
import { registry } from "../shell/registry.js";
import { icon } from "../ui/icon.js";

/** @typedef {import("../types.js").Panel} Panel */
/** @typedef {import("../types.js").Tab} Tab */
/** @typedef {import("../types.js").View} View */

/** @type {[Tab, string][]} */
const TITLES = [
  ["outline", "Outline"],
  ["leaflets", "Leaflets"],
  ["measure", "Size"],
  ["species", "Species"],
  ["record", "Record"],
];

/** @type {Tab} It outlasts the photo, since whoever measures one leaf will measure the next. */
let chosen = "outline";

export class Tabs {
  /** @type {Map<Panel, View>} What each panel last had results for. It stays on show while they are redone. */
  #views = new Map();
  /** @type {boolean | undefined} Whether the outline's tab comes first, to ask for strokes. */
  #needsHelp;
  #isForReview;
  #redraw;

  /**
   * @param {() => void} redraw
   * @param {boolean} isForReview Then a photo with warnings opens on them.
   */
  constructor(redraw, isForReview) {
    this.#isForReview = isForReview;
    this.#redraw = redraw;
  }

  /**
   * @param {View | undefined} view
   * @param {import("./session.js").Session | undefined} session
   */
  show(view, session) {
    if (view) this.#remember(view);
    this.#needsHelp ??= view?.session.has("outline") ? !view.leaf : undefined;
    if (this.#isForReview && view?.result.warnings.length) [this.#needsHelp, this.#isForReview] = [true, false];
    const tabs = TITLES.filter(([tab]) =>
      registry.panels.some((panel) => panel.tab === tab && (session?.wants(panel.stage) ?? true)),
    );
    const tab = this.#needsHelp || !tabs.some(([each]) => each === chosen) ? "outline" : chosen;
    const panels = this.#panels(tab);
    const isStale = panels.some(([panel]) => !view?.session.has(panel.stage));
    const content = panels.length ? panels.map(([panel, seen]) => panel.render(seen)) : placeholder(view);
    return {
      tab,
      bar: this.#bar(tabs, tab, view),
      sheet: keyed(tab, html`<div class="panels stack" aria-busy=${isStale}>${content}</div>`),
      drawing: panels.map(([panel, seen]) => panel.draw?.(seen)),
      tool: panels.map(([panel, seen]) => panel.tool?.(seen)).find(Boolean),
    };
  }

  /** @param {View} view */
  #remember(view) {
    for (const panel of registry.panels) {
      const old = this.#views.get(panel);
      if (!view.leaf && !panel.withoutLeaf) this.#views.delete(panel);
      else if (panel.stage === "outline" || view.session.has(panel.stage)) this.#views.set(panel, view);
      else if (view.session.error) this.#views.delete(panel);
      else if (old) this.#views.set(panel, { ...old, edits: view.edits, unit: view.unit });
    }
  }

  /**
   * @param {Tab} tab
   * @returns {[Panel, View][]}
   */
  #panels(tab) {
    return registry.panels.flatMap((panel) => {
      const view = this.#views.get(panel);
      return view && panel.tab === tab ? [[panel, view]] : [];
    });
  }

  /**
   * @param {[Tab, string][]} tabs
   * @param {Tab} open
   * @param {View | undefined} view
   */
  #bar(tabs, open, view) {
    /** @param {Tab} tab */
    const choose = (tab) => {
      chosen = tab;
      [this.#needsHelp, this.#isForReview] = [false, false];
      this.#redraw();
      document.getElementById("sheet")?.scrollTo(0, 0);
      document.getElementById(`tab-${tab}`)?.focus();
    };
    /** @param {KeyboardEvent} event */
    const step = ({ key }) => {
      const offset = { ArrowLeft: -1, ArrowRight: 1 }[key];
      if (offset) choose(tabs[(tabs.findIndex(([tab]) => tab === open) + offset + tabs.length) % tabs.length][0]);
    };
    return html`<div class="tabs" role="tablist" aria-label="Results" @keydown=${step}>
      ${tabs.map(([tab, title]) => {
        const summary = this.#panels(tab).map(([panel, seen]) => panel.summary?.(seen));
        const warns = tab === "outline" && view?.result.warnings.length;
        return html`<button id="tab-${tab}" role="tab" class=${warns ? "warns" : ""} aria-controls="sheet"
          aria-selected=${tab === open} tabindex=${tab === open ? 0 : -1} @click=${() => choose(tab)}>
          <span class="tab-title">${title}</span>
          <span class="tab-summary">${warns ? icon(TriangleAlert) : nothing}${summary.find(Boolean) ?? "–"}</span>
        </button>`;
      })}
    </div>`;
  }
}

/** @param {View | undefined} view */
function placeholder(view) {
  if (!view || view.session.error) return nothing;
  return html`<p class="muted waiting">${view.leaf ? "Working…" : "There is no leaf yet. Mark one under Outline."}</p>`;
}
