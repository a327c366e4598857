import { html, nothing } from "lit-html";
import { TriangleAlert, X } from "lucide-static";
import { icon, iconButton } from "../../ui/icon.js";
import { warning } from "../../ui/notice.js";
import { isAndroid } from "../../ui/platform.js";
import { stopExpecting } from "../collections.js";
import { STRIPPED } from "../location.js";
import { queue } from "../queue.js";
import { counted } from "../words.js";
import { reporting } from "./acting.js";

/** The queue's progress, and then its report. */
export function queueCard() {
  const { isRunning } = queue;
  const { done, failed, total, repeats, problems, withoutPlace } = queue.report;
  if (total === 0) return nothing;
  const state = isRunning
    ? `Photo ${Math.min(done + failed + 1, total)} of ${total}`
    : `${done} of ${counted(total, "photo")} done${repeats ? `, of which ${counted(repeats, "was", "were")} here already` : ""}.`;
  return html`<section class="card stack queue" data-testid="queue" data-running=${isRunning} aria-label="Queue">
    <div class="row">
      <b class="grow" role=${isRunning ? nothing : "status"}>${state}</b>
      ${isRunning ? html`<button class="button small" @click=${() => queue.cancel()}>Cancel</button>` : iconButton(X, "Dismiss", () => queue.dismiss())}
    </div>
    ${isRunning ? html`<progress max=${total} value=${done + failed} aria-label="Photos done"></progress>` : otherScale()}
    ${withoutPlace && isAndroid() ? warning(`${counted(withoutPlace, "photo")} came with no place. ${STRIPPED}`) : nothing}
    ${list(problems)}
  </section>`;
}

/**
 * Names the photos of a batch that was cancelled, or whose tab was killed.
 * @param {import("../database.js").Collection} collection
 */
export function missingPhotos({ id, name, expected = [] }) {
  if (expected.length === 0 || queue.isRunning) return nothing;
  return html`<section class="card stack queue" data-testid="missing" aria-label="Missing from ${name}">
    <div class="row">
      ${icon(TriangleAlert)}<b class="grow">${counted(expected.length, "chosen photo is", "chosen photos are")} missing from ${name}.</b>
      ${iconButton(X, "Do without them", () => reporting(stopExpecting(id, expected)))}
    </div>
    <p class="muted">Choose them again, or the whole batch: no photo is added twice.</p>
    ${list(expected)}
  </section>`;
}

function otherScale() {
  const { records, scale } = queue.report.otherScale;
  if (records.length === 0) return nothing;
  return html`${warning(`${counted(records.length, "photo keeps", "photos keep")} an earlier scale, not the one that is set now.`)}
    <button class="button" @click=${() => queue.measureAgain(records, scale)}>Measure again with the new scale</button>`;
}

/** @param {string[]} lines */
const list = (lines) =>
  lines.length ? html`<ul class="list" tabindex="0">${lines.map((line) => html`<li>${line}</li>`)}</ul>` : nothing;
