// Choosing what to export, and handing the file over.

import { html, nothing } from "lit-html";
import { FileArchive, FileSpreadsheet, FileText, Pilcrow, Scan, Shapes, Sigma, X } from "lucide-static";
import { packsForBackup } from "../../teach/backup.js";
import { openDialog } from "../../ui/dialog.js";
import { icon, iconButton } from "../../ui/icon.js";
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

/** @typedef {{kind: import("../exporting.js").Kind, icon: string, label: string, about: string, ending: string}} Format */

/** @type {Format[]} */
const FORMATS = [
  {
    kind: "leaves.xlsx",
    icon: FileSpreadsheet,
    label: "Excel workbook",
    about: "Leaves, leaflets, samples and a data dictionary",
    ending: ".xlsx",
  },
  {
    kind: "leaves.csv",
    icon: FileText,
    label: "CSV table",
    about: "One row for each leaf, for R or Python",
    ending: ".csv",
  },
  {
    kind: "backup",
    icon: FileArchive,
    label: "Backup (ZIP)",
    about: "Photos, masks, outlines, tables and species packs",
    ending: ".zip",
  },
];
/** @type {Format[]} The dialog stays open after these, since a study needs several. */
const FOR_STUDIES = [
  {
    kind: "samples.csv",
    icon: Sigma,
    label: "Samples (CSV)",
    about: "Totals, means and specific leaf area for each id",
    ending: " samples.csv",
  },
  {
    kind: "methods.txt",
    icon: Pilcrow,
    label: "Methods paragraph",
    about: "Version, scale, definitions and corrections",
    ending: " methods.txt",
  },
  {
    kind: "shapes",
    icon: Shapes,
    label: "Shapes (ZIP)",
    about: "Aligned outlines, Fourier coefficients, TPS and a report",
    ending: " shapes.zip",
  },
  {
    kind: "masks",
    icon: Scan,
    label: "Masks (ZIP)",
    about: "COCO, YOLO, labelled masks and cut-outs",
    ending: " masks.zip",
  },
];
/** @type {Record<string, string>} */
const TYPES = {
  xlsx: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
  csv: "text/csv",
  txt: "text/plain",
  zip: "application/zip",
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
  /** @type {string[]} Of the file that was saved last. */
  #notes = [];
  /** @type {import("../../python/core.js").UserFile | null} */
  #sheet = null;
  #isStudying = false;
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
    /** @param {Event} event */
    const toggle = (event) => {
      this.#isStudying = /** @type {HTMLDetailsElement} */ (event.target).open;
    };
    return html`${this.#error ? failure(this.#error) : nothing}${this.#notes.map((note) => failure(note))}
      <select aria-label="What to export" @change=${choose}>
        ${this.#scopes.map((scope, at) => html`<option value=${at} .selected=${scope === this.#scope}>${scope.label}: ${counted(outsideBin(scope.records).length, "photo")}</option>`)}
      </select>
      ${FORMATS.map((format) => this.#button(format))}
      <details class="for-studies" .open=${this.#isStudying} @toggle=${toggle}><summary>For a study</summary>
        <div class="stack">
          <label class="field">Your sheet of samples (CSV or Excel), joined by sample id
            <input type="file" data-testid="sheet" ?hidden=${Boolean(this.#sheet)} @change=${(/** @type {Event} */ event) => reporting(this.#join(event))}></label>
          ${this.#sheet ? html`<div class="row"><b class="grow">${this.#sheet.name}</b>${iconButton(X, "Leave out this sheet", () => this.#setSheet(null))}</div>` : nothing}
          ${FOR_STUDIES.map((format) => this.#button(format))}
        </div>
      </details>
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

  /** @param {Format} format */
  #button(format) {
    return html`<button class="button export-format" @click=${() => this.#export(format, 0)}>
      ${icon(format.icon)}<span>${format.label}<small class="muted">${format.about}</small></span></button>`;
  }

  /** @param {Event} event */
  async #join(event) {
    const file = fieldOf(event).files?.[0];
    fieldOf(event).value = "";
    if (file) this.#setSheet({ name: file.name, data: new Uint8Array(await file.arrayBuffer()) });
  }

  /** @param {import("../../python/core.js").UserFile | null} sheet */
  #setSheet(sheet) {
    [this.#sheet, this.#error, this.#notes] = [sheet, "", []];
    this.#dialog.redraw();
  }

  /**
   * @param {Format} format
   * @param {number} part
   */
  async #export(format, part) {
    const { kind, ending } = format;
    const { name, collections, records: all } = this.#scope;
    const parts = kind === "backup" ? inParts(all) : [outsideBin(all)];
    const records = parts[part];
    /** @param {number} done */
    const onProgress = (done) => {
      this.#open.signal.throwIfAborted();
      this.#progress = { done, total: records.length };
      if (done % Math.ceil(records.length / 100 || 1) === 0) this.#dialog.redraw();
    };
    [this.#error, this.#notes, this.#nextPart] = ["", [], undefined];
    let next = part;
    try {
      onProgress(0);
      const { exportFile } = await import("../exporting.js");
      const packs = kind === "backup" && part === 0 ? await packsForBackup() : [];
      const options = { withLocation: this.#withLocation, sheet: this.#sheet, onProgress };
      const { blob, notes } = await exportFile({ kind, records, collections, packs, ...options });
      onProgress(records.length);
      const dated = `${fileName(name)} ${withZone(new Date()).slice(0, 10)}`;
      const ofParts = parts.length > 1 ? ` part ${part + 1} of ${parts.length}` : "";
      const file = new File([blob], dated + ofParts + ending, { type: TYPES[ending.split(".")[1]] });
      if (await saveFile(file, { share: isHandheld() })) next += 1;
      if (next > part && kind === "backup")
        await reporting(Promise.all([markBackedUp(records, collections), markPacksBackedUp(packs)]));
      this.#notes = notes;
      if (next === parts.length && !notes.length && FORMATS.includes(format)) this.#dialog.close();
    } catch (error) {
      this.#error = explain(error);
    }
    if (next > 0 && next < parts.length)
      this.#nextPart = { label: `Save part ${next + 1} of ${parts.length}`, run: () => this.#export(format, next) };
    this.#progress = undefined;
    this.#dialog.redraw();
  }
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
