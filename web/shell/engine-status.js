import { html } from "lit-html";
import { engine } from "../python/client.js";
import { failure } from "../ui/notice.js";

/**
 * How far Python is from ready, or why it did not start.
 * @param {() => unknown} retry
 */
export function engineStatus(retry) {
  if (engine.state === "failed") {
    const advice = "The first visit needs a connection, and closing other tabs frees memory.";
    return failure(`leafseg could not start. ${engine.cause} ${advice}`, retry);
  }
  const text = engine.state === "downloading" ? `Loading, ${Math.floor(100 * engine.fraction)}%` : "Starting…";
  return html`<label class="loading muted">${text}<progress value=${engine.fraction}></progress></label>`;
}
