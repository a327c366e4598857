import { html } from "lit-html";
import { unsafeHTML } from "lit-html/directives/unsafe-html.js";

/** @param {string} markup An icon from lucide-static, never a user's text. */
export const icon = (markup) => html`<span class="icon" aria-hidden="true">${unsafeHTML(markup)}</span>`;

/**
 * @param {string} markup
 * @param {string} label
 * @param {() => unknown} run
 * @param {boolean} [disabled]
 */
export const iconButton = (markup, label, run, disabled = false) => html`
  <button class="button quiet icon-only" aria-label=${label} title=${label} ?disabled=${disabled} @click=${run}>
    ${icon(markup)}
  </button>`;
