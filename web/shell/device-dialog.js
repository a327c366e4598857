// "Check this device": each check's outcome, and a report to copy.
import { html, nothing } from "lit-html";
import { CircleCheck, Clock, TriangleAlert } from "lucide-static";
import { openDialog } from "../ui/dialog.js";
import { icon } from "../ui/icon.js";
import { isHandheld, isInstalled } from "../ui/platform.js";
import { saveFile } from "../ui/save.js";
import { toast } from "../ui/toast.js";
import { CHECKS, testTable } from "./device-checks.js";

const PATIENCE_MS = 20_000;

/** @typedef {{state: "waiting" | "passed" | "failed", text: string}} Outcome */

const SYMBOLS = { waiting: Clock, passed: CircleCheck, failed: TriangleAlert };

export function checkDevice() {
  /** @type {Outcome[]} */
  const outcomes = CHECKS.map(() => ({ state: "waiting", text: "Checking…" }));
  const copy = () => navigator.clipboard.writeText(report(outcomes)).then(() => toast("The report is copied."));
  const dialog = openDialog({
    title: "Check this device",
    render: () => html`<ul class="list device-checks" aria-live="polite">${CHECKS.map(({ name, advice }, at) => {
      const { state, text } = outcomes[at];
      return html`<li class="row" data-state=${state}>${icon(SYMBOLS[state])}
        <span class="grow"><b>${name}</b><span class="visually-hidden">: ${state}.</span> ${text} ${state === "failed" ? advice : nothing}</span></li>`;
    })}</ul>
      ${isHandheld() ? html`<button class="button" @click=${() => saveFile(testTable(), { share: true })}>Share a test file</button>` : nothing}
      <button class="button primary" ?disabled=${outcomes.some(({ state }) => state === "waiting")} @click=${copy}>Copy the report</button>
      <p class="muted">It holds these lines and the browser's version, and nothing about you or your records.</p>`,
  });
  for (const [at, { run }] of CHECKS.entries()) {
    /** @type {(state: Outcome["state"], text: string) => void} */
    const show = (state, text) => {
      outcomes[at] = { state, text };
      dialog.redraw();
    };
    const timer = setTimeout(show, PATIENCE_MS, "failed", "It has not answered yet."); // a late answer still counts
    run()
      .then(
        (text) => show("passed", text),
        (error) => show("failed", error.message),
      )
      .finally(() => clearTimeout(timer));
  }
}

/** @param {Outcome[]} outcomes */
const report = (outcomes) =>
  [
    `leafseg ${VERSION}, ${isInstalled() ? "installed" : "in a browser tab"}`,
    navigator.userAgent,
    ...CHECKS.map(({ name }, at) => `${name}: ${outcomes[at].state}. ${outcomes[at].text}`),
  ].join("\n");
