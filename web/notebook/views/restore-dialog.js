// Choosing a backup, and saying what came of it.

import { html, nothing } from "lit-html";
import { openDialog } from "../../ui/dialog.js";
import { failure } from "../../ui/notice.js";
import { explain } from "../database.js";
import { counted } from "../words.js";

const NAMES_SHOWN = 10;

const picker = Object.assign(document.createElement("input"), {
  type: "file",
  accept: ".zip,application/zip",
  hidden: true,
});
picker.dataset.testid = "backup";
picker.onchange = () => {
  const file = picker.files?.[0];
  picker.value = "";
  if (file) restoreBackup(file);
};
document.body.append(picker);

export const chooseBackup = () => picker.click();

/** @param {File} file */
async function restoreBackup(file) {
  /** @type {unknown} */
  let content = html`<progress aria-label="Restore"></progress>`;
  const dialog = openDialog({ title: "Restore", render: () => content });
  /** @param {unknown} shown */
  const show = (shown) => {
    content = shown;
    dialog.redraw();
  };
  const ok = html`<button class="button primary" @click=${dialog.close}>OK</button>`;
  try {
    const { restore } = await import("../restoring.js");
    const { damaged, ...counts } = await restore(file, (done, total) =>
      show(
        html`<p>Restoring ${counted(total, "record")}…</p><progress max=${total} value=${done} aria-label="Restore"></progress>`,
      ),
    );
    navigator.storage?.persist?.();
    const outcomes = Object.entries(counts).flatMap(([outcome, count]) =>
      count ? `${counted(count, "record")} ${outcome}` : [],
    );
    const names = damaged.slice(0, NAMES_SHOWN).join(", ") + (damaged.length > NAMES_SHOWN ? ", …" : "");
    show(html`<p role="status">${outcomes.join(", ") || "No record restored"}.</p>
      ${damaged.length ? failure(`${counted(damaged.length, "record is", "records are")} damaged in this backup: ${names}`) : nothing}${ok}`);
  } catch (error) {
    show([failure(explain(error)), ok]);
  }
}
