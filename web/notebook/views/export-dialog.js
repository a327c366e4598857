// Choosing what to export, and handing the file over.

import { html, nothing } from "lit-html";
import { FileArchive, FileSpreadsheet, FileText } from "lucide-static";
import { openDialog } from "../../ui/dialog.js";
import { icon } from "../../ui/icon.js";
import { failure, warning } from "../../ui/notice.js";
import { fileName, saveFile } from "../../ui/save.js";
import { listCollections } from "../collections.js";
import { explain } from "../database.js";
import { findRecords } from "../lookup.js";
import { markBackedUp } from "../records.js";
import { readSettings } from "../settings.js";
import { withZone } from "../time.js";
import { counted } from "../words.js";
import { fieldOf, reporting } from "./acting.js";

/** @typedef {import("../database.js").LeafRecord} LeafRecord */
/** @typedef {{label: string, name: string, records: LeafRecord[]}} Scope */

/** Of photos in one ZIP. Phones cannot hold or share files of any size, so a larger backup comes in parts. */
const PART_BYTES = 1e9;
const FORMATS = {
  xlsx: {
    icon: FileSpreadsheet,
    label: "Excel workbook",
    about: "Leaves, leaflets and a data dictionary",
    type: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
  },
  csv: { icon: FileText, label: "CSV table", about: "One row for each leaf, for R or Python", type: "text/csv" },
  zip: {
    icon: FileArchive,
    label: "Backup (ZIP)",
    about: "Photos, masks, outlines and all the tables",
    type: "application/zip",
  },
};

/** @param {string} collectionId */
export async function openExport(collectionId) {
  const collections = await listCollections();
  const all = (await Promise.all(collections.map(({ id }) => findRecords(id))))
    .flat()
    .sort((a, b) => a.created_at - b.created_at);
  const name = collections.find(({ id }) => id === collectionId)?.name ?? "";
  const [own, fresh] = [
    all.filter((record) => record.collection_id === collectionId),
    all.filter((record) => !record.backed_up),
  ];
  const scopes = [
    { label: name, name, records: own },
    { label: "All collections", name: "leafseg", records: own.length < all.length ? all : [] },
    { label: "Not yet backed up", name: "leafseg changes", records: fresh.length < all.length ? fresh : [] },
  ];
  new ExportDialog(
    scopes.filter(({ records }) => records.length),
    collections,
    (await readSettings()).location_on,
  );
}

class ExportDialog {
  /** @type {{done: number, total: number} | undefined} */
  #progress;
  /** @type {{label: string, run: () => void} | undefined} */
  #nextPart;
  #error = "";
  #open = new AbortController();
  #scopes;
  #scope;
  #collections;
  #withLocation;
  #dialog;

  /**
   * @param {Scope[]} scopes
   * @param {import("../database.js").Collection[]} collections
   * @param {boolean} withLocation
   */
  constructor(scopes, collections, withLocation) {
    this.#scopes = scopes;
    this.#scope = scopes[0];
    this.#collections = collections;
    this.#withLocation = withLocation;
    this.#dialog = openDialog({ title: "Export", render: () => this.#render(), onClose: () => this.#open.abort() });
  }

  #render() {
    if (this.#progress) {
      return html`<p role="status">Preparing ${counted(this.#progress.total, "photo")}…</p>
        <progress max=${this.#progress.total} value=${this.#progress.done} aria-label="Export"></progress>
        <button class="button" @click=${this.#dialog.close}>Cancel</button>`;
    }
    if (this.#nextPart) {
      return html`<p>This backup is too large for one file. Each part restores by itself.</p>
        <button class="button primary" @click=${this.#nextPart.run}>${this.#nextPart.label}</button>`;
    }
    const { records } = this.#scope;
    const rowless = records.filter(({ summary }) => !summary?.areas.length).length;
    /** @param {Event} event */
    const choose = (event) => {
      this.#scope = this.#scopes[Number(fieldOf(event).value)];
      this.#dialog.redraw();
    };
    return html`${this.#error ? failure(this.#error) : nothing}
      <select aria-label="What to export" @change=${choose}>
        ${this.#scopes.map((scope, at) => html`<option value=${at} .selected=${scope === this.#scope}>${scope.label}: ${counted(scope.records.length, "photo")}</option>`)}
      </select>
      ${Object.entries(FORMATS).map(
        ([
          suffix,
          format,
        ]) => html`<button class="button export-format" @click=${() => this.#export(/** @type {keyof typeof FORMATS} */ (suffix), 0)}>
          ${icon(format.icon)}<span>${format.label}<small class="muted">${format.about}</small></span></button>`,
      )}
      ${rowless ? warning(`${counted(rowless, "photo has", "photos have")} no leaf or no result yet, and so no row among the leaves.`) : nothing}
      <p class="muted">${this.#withLocation ? "Location is on: these files say where each photo was taken." : "Location is off: no file says where a photo was taken."}</p>`;
  }

  /**
   * @param {keyof typeof FORMATS} suffix
   * @param {number} part
   */
  async #export(suffix, part) {
    const parts = suffix === "zip" ? inParts(this.#scope.records) : [this.#scope.records];
    const records = parts[part];
    /** @param {number} done */
    const onProgress = (done) => {
      this.#open.signal.throwIfAborted();
      this.#progress = { done, total: records.length };
      if (done % Math.ceil(records.length / 100) === 0) this.#dialog.redraw();
    };
    this.#error = "";
    this.#nextPart = undefined;
    try {
      onProgress(0);
      const { backupFile, tableFile } = await import("../exporting.js");
      const job = { records, collections: this.#collections, withLocation: this.#withLocation, onProgress };
      const blob = await (suffix === "zip" ? backupFile(job) : tableFile(job, `leaves.${suffix}`));
      onProgress(records.length);
      const ending = `${withZone(new Date()).slice(0, 10)}${parts.length > 1 ? ` part ${part + 1} of ${parts.length}` : ""}.${suffix}`;
      const file = new File([blob], `${fileName(this.#scope.name)} ${ending}`, { type: FORMATS[suffix].type });
      const isSaved = await saveFile(file, { share: matchMedia("(pointer: coarse)").matches });
      if (isSaved && suffix === "zip") await reporting(markBackedUp(records));
      const next = isSaved ? part + 1 : part;
      if (next === parts.length) this.#dialog.close();
      else if (next > 0)
        this.#nextPart = { label: `Save part ${next + 1} of ${parts.length}`, run: () => this.#export(suffix, next) };
    } catch (error) {
      this.#error = explain(error);
    }
    this.#progress = undefined;
    this.#dialog.redraw();
  }
}

/** @param {LeafRecord[]} records */
function inParts(records) {
  /** @type {LeafRecord[][]} */
  const parts = [];
  let bytes = Number.POSITIVE_INFINITY;
  for (const record of records) {
    bytes += record.photo_bytes;
    if (bytes > PART_BYTES) {
      parts.push([]);
      bytes = record.photo_bytes;
    }
    parts[parts.length - 1].push(record);
  }
  return parts;
}
