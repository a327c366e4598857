// Choosing what to export, and handing the file over.

import { html, nothing } from "lit-html";
import { FileArchive, FileSpreadsheet, FileText } from "lucide-static";
import { packsForBackup } from "../../teach/backup.js";
import { openDialog } from "../../ui/dialog.js";
import { icon } from "../../ui/icon.js";
import { failure, warning } from "../../ui/notice.js";
import { isHandheld } from "../../ui/platform.js";
import { fileName, saveFile } from "../../ui/save.js";
import { markPacksBackedUp, unsavedPacks } from "../backed-up.js";
import { isBackedUp, listCollections } from "../collections.js";
import { explain } from "../database.js";
import { findRecords } from "../lookup.js";
import { markBackedUp } from "../records.js";
import { readSettings } from "../settings.js";
import { withZone } from "../time.js";
import { counted } from "../words.js";
import { fieldOf, reporting } from "./acting.js";

/** @typedef {import("../database.js").Collection} Collection */
/** @typedef {import("../database.js").LeafRecord} LeafRecord */
/** @typedef {{label: string, name: string, records: LeafRecord[], collections: Collection[]}} Scope With the bin. */

/** Of one ZIP. A phone reads a file that it shares whole into memory, so a larger backup comes in parts. */
const partBytes = () => (isHandheld() ? 150e6 : 1e9);
const LEAF_BYTES = 50e3; // what a leaf's result, outline and rows add to a backup, at most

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
    about: "Photos, masks, outlines, tables and species packs",
    type: "application/zip",
  },
};

/** @param {string | undefined} collectionId */
export async function openExport(collectionId) {
  const [collections, settings] = await Promise.all([listCollections(), readSettings()]);
  const shelves = collections.flatMap(({ id }) => [findRecords(id), findRecords(id, { deleted: true })]);
  const all = (await Promise.all(shelves)).flat().sort((a, b) => a.created_at - b.created_at);
  const own = collections.filter(({ id }) => id === collectionId);
  const fresh = all.filter((record) => !record.backed_up);
  const changed = collections.filter((each) => !isBackedUp(each) || each.tally.not_backed_up);
  /** @type {Scope[]} */
  const scopes = own.map(({ id, name }) => ({
    label: name,
    name,
    records: all.filter((record) => record.collection_id === id),
    collections: own,
  }));
  if (collections.length !== 1) scopes.push({ label: "All collections", name: "leafseg", records: all, collections });
  if (fresh.length < all.length && (changed.length || unsavedPacks(settings).length)) {
    scopes.push({ label: "Not yet backed up", name: "leafseg changes", records: fresh, collections: changed });
  }
  new ExportDialog(scopes, settings.location_on);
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
  #withLocation;
  #dialog;

  /**
   * @param {Scope[]} scopes
   * @param {boolean} withLocation
   */
  constructor(scopes, withLocation) {
    this.#scopes = scopes;
    this.#scope = scopes[0];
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
      return html`${this.#error ? failure(this.#error) : nothing}
        <p>This backup is too large for one file. Each part restores by itself.</p>
        <button class="button primary" @click=${this.#nextPart.run}>${this.#nextPart.label}</button>`;
    }
    const records = outsideBin(this.#scope.records);
    const rowless = records.filter(({ summary }) => !summary?.areas.length).length;
    /** @param {Event} event */
    const choose = (event) => {
      this.#scope = this.#scopes[Number(fieldOf(event).value)];
      this.#dialog.redraw();
    };
    return html`${this.#error ? failure(this.#error) : nothing}
      <select aria-label="What to export" @change=${choose}>
        ${this.#scopes.map((scope, at) => html`<option value=${at} .selected=${scope === this.#scope}>${scope.label}: ${counted(outsideBin(scope.records).length, "photo")}</option>`)}
      </select>
      ${Object.entries(FORMATS).map(
        ([
          suffix,
          format,
        ]) => html`<button class="button export-format" @click=${() => this.#export(/** @type {keyof typeof FORMATS} */ (suffix), 0)}>
          ${icon(format.icon)}<span>${format.label}<small class="muted">${format.about}</small></span></button>`,
      )}
      ${rowless ? warning(`${counted(rowless, "photo has", "photos have")} no leaf or no result yet, and so no row among the leaves.`) : nothing}
      <p class="muted">${this.#aboutPlaces()}</p>`;
  }

  #aboutPlaces() {
    if (this.#withLocation) return "Location is on: these files say where each photo was taken.";
    const placed = this.#scope.records.filter(({ location }) => location).length;
    return placed
      ? `Location is off: no table says where a photo was taken. The backup keeps ${counted(placed, "recorded place")}, so share it with care.`
      : "Location is off: no file says where a photo was taken.";
  }

  /**
   * @param {keyof typeof FORMATS} suffix
   * @param {number} part
   */
  async #export(suffix, part) {
    const parts = suffix === "zip" ? inParts(this.#scope.records) : [outsideBin(this.#scope.records)];
    const [records, { collections }] = [parts[part], this.#scope];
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
      const packs = suffix === "zip" && part === 0 ? await packsForBackup() : [];
      const job = { records, collections, withLocation: this.#withLocation, onProgress };
      const blob = await (suffix === "zip" ? backupFile(job, packs) : tableFile(job, `leaves.${suffix}`));
      onProgress(records.length);
      const ending = `${withZone(new Date()).slice(0, 10)}${parts.length > 1 ? ` part ${part + 1} of ${parts.length}` : ""}.${suffix}`;
      const file = new File([blob], `${fileName(this.#scope.name)} ${ending}`, { type: FORMATS[suffix].type });
      const isSaved = await saveFile(file, { share: isHandheld() });
      if (isSaved && suffix === "zip")
        await reporting(Promise.all([markBackedUp(records, collections), markPacksBackedUp(packs)]));
      const next = isSaved ? part + 1 : part;
      if (next === parts.length) this.#dialog.close();
      else if (next > 0) this.#nextPart = this.#offer(suffix, next, parts.length);
    } catch (error) {
      this.#error = explain(error);
      if (part > 0) this.#nextPart = this.#offer(suffix, part, parts.length);
    }
    this.#progress = undefined;
    this.#dialog.redraw();
  }

  /** @type {(suffix: keyof typeof FORMATS, part: number, parts: number) => {label: string, run: () => void}} */
  #offer = (suffix, part, parts) => ({
    label: `Save part ${part + 1} of ${parts}`,
    run: () => this.#export(suffix, part),
  });
}

/** @param {LeafRecord[]} records */
const outsideBin = (records) => records.filter(({ deleted }) => !deleted);

/** @param {LeafRecord[]} records */
function inParts(records) {
  /** @type {LeafRecord[][]} */
  const parts = [[]];
  let bytes = 0;
  for (const record of records) {
    const size = record.photo_bytes + LEAF_BYTES * (record.summary?.areas.length ?? 0);
    if (bytes > 0 && bytes + size > partBytes()) {
      parts.push([]);
      bytes = 0;
    }
    bytes += size;
    parts[parts.length - 1].push(record);
  }
  return parts;
}
