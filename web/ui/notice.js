import { html } from "lit-html";
import { TriangleAlert } from "lucide-static";
import { icon } from "./icon.js";

/** @param {unknown} text */
export const warning = (text) => html`<p class="notice warning">${icon(TriangleAlert)}<span>${text}</span></p>`;

/**
 * A warning that screen readers speak at once.
 * @param {unknown} text
 * @param {(() => unknown) | undefined} [retry]
 */
export const failure = (text, retry) => html`<div class="notice warning" role="alert">
  ${icon(TriangleAlert)}<span class="grow">${text}</span>
  ${retry && html`<button class="button small" @click=${retry}>Try again</button>`}
</div>`;
