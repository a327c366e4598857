import { html } from "lit-html";
import { TriangleAlert } from "lucide-static";
import { engine } from "../python/client.js";
import { icon } from "../ui/icon.js";

/**
 * How far Python is from ready, or why it did not start.
 * @param {() => unknown} retry
 */
export function engineStatus(retry) {
  if (engine.state === "failed") {
    return html`<div class="notice warning" role="alert">
      ${icon(TriangleAlert)}
      <span class="grow">leafseg could not start. ${engine.cause} The first visit needs a connection, and closing
        other tabs frees memory.</span>
      <button class="button small" @click=${retry}>Try again</button>
    </div>`;
  }
  const text = engine.state === "downloading" ? `Loading, ${Math.floor(100 * engine.fraction)}%` : "Starting…";
  return html`<label class="loading muted">${text}<progress value=${engine.fraction}></progress></label>`;
}
