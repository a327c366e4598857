import { html, nothing } from "lit-html";
import { X } from "lucide-static";
import { iconButton } from "../../ui/icon.js";
import { queue } from "../queue.js";
import { counted } from "../words.js";

/** The queue's progress, and then its report. */
export function queueCard() {
  const { done, total, repeats, problems, isRunning } = queue;
  if (total === 0) return nothing;
  const handled = done + problems.length;
  const state = isRunning
    ? `Photo ${Math.min(handled + 1, total)} of ${total}`
    : `${done} of ${counted(total, "photo")} done${repeats ? `, of which ${repeats} were here already` : ""}.`;
  return html`<section class="card stack queue" data-testid="queue" data-running=${isRunning} aria-label="Queue">
    <div class="row">
      <b class="grow" role=${isRunning ? nothing : "status"}>${state}</b>
      ${isRunning ? html`<button class="button small" @click=${() => queue.cancel()}>Cancel</button>` : iconButton(X, "Dismiss", () => queue.dismiss())}
    </div>
    ${isRunning ? html`<progress max=${total} value=${handled} aria-label="Photos done"></progress>` : nothing}
    ${!isRunning && handled < total ? html`<p class="muted">Choose the same photos again to go on from here.</p>` : nothing}
    ${problems.length ? html`<ul class="list" tabindex="0">${problems.map((problem) => html`<li>${problem}</li>`)}</ul>` : nothing}
  </section>`;
}
