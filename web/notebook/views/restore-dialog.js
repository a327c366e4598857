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
  multiple: true, // a backup's parts
  hidden: true,
});
picker.dataset.testid = "backup";
picker.onchange = () => {
  const files = [...(picker.files ?? [])];
  picker.value = "";
  if (files.length) restoreBackups(files);
};
document.body.append(picker);

export const chooseBackup = () => picker.click();

/** @param {File[]} files */
async function restoreBackups(files) {
  /** @type {unknown} */
  let content = html`<progress aria-label="Restore"></progress>`;
  const dialog = openDialog({ title: "Restore", render: () => content });
  /** @param {unknown} shown */
  const show = (shown) => {
    content = shown;
    dialog.redraw();
  };
  const reports = [];
  for (const file of files) {
    /** @type {(done: number, total: number) => void} */
    const onProgress = (done, total) =>
      show(html`<p>Restoring ${file.name}…</p><progress max=${total} value=${done} aria-label="Restore"></progress>`);
    const report = await import("../restoring.js")
      .then(({ restore }) => restore(file, onProgress))
      .then(inWords, (error) => failure(explain(error)));
    reports.push(files.length > 1 ? html`<h3 class="caption">${file.name}</h3>${report}` : report);
  }
  navigator.storage?.persist?.();
  show([reports, html`<button class="button primary" @click=${dialog.close}>OK</button>`]);
}

/** @param {Awaited<ReturnType<typeof import("../restoring.js").restore>>} report */
function inWords({ records, packs, damaged }) {
  const outcomes = Object.entries(records).flatMap(([outcome, count]) =>
    count ? `${counted(count, "record")} ${outcome}` : [],
  );
  if (packs) outcomes.push(`${counted(packs, "species pack")} restored`);
  const names = damaged.slice(0, NAMES_SHOWN).join(", ") + (damaged.length > NAMES_SHOWN ? ", …" : "");
  return html`<p role="status">${outcomes.join(", ") || "No record restored"}.</p>
    ${damaged.length ? failure(`${counted(damaged.length, "record is", "records are")} damaged in this backup: ${names}`) : nothing}`;
}
