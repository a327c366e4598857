// The notebook's screen: one collection's review grid, its areas, and the way to export it.
import { html, nothing } from "lit-html";
import { live } from "lit-html/directives/live.js";
import { FolderOpen, FolderPlus, Settings, Share, Trash2, TriangleAlert } from "lucide-static";
import { chooseScale, rememberedScale } from "../../panels/scale-choice.js";
import { MOVING_RECORDS, openInstalling } from "../../shell/installing.js";
import { chooseFolder, nextPhotoButtons } from "../../shell/pickers.js";
import { LOW_SPACE_BYTES } from "../../storage/connection.js";
import { ownPacks } from "../../teach/backup.js";
import { library } from "../../teach/store.js";
import { confirmDialog } from "../../ui/dialog.js";
import { icon, iconButton } from "../../ui/icon.js";
import { failure } from "../../ui/notice.js";
import { isInstalled, isIos } from "../../ui/platform.js";
import { openScreen } from "../../ui/screens.js";
import { notBackedUp } from "../backed-up.js";
import { chooseCollection, isBackedUp, readCollections } from "../collections.js";
import { explain, watch } from "../database.js";
import { findRecords } from "../lookup.js";
import { queue } from "../queue.js";
import { changeRecord, emptyBin } from "../records.js";
import { readSettings } from "../settings.js";
import { counted, readableBytes } from "../words.js";
import { coalesced, fieldOf, reporting } from "./acting.js";
import { areaPlot } from "./area-plot.js";
import { openExport } from "./export-dialog.js";
import { missingPhotos, queueCard } from "./queue-card.js";
import { grid, reopen } from "./record-grid.js";
import { chooseBackup } from "./restore-dialog.js";
import { Selection } from "./selection.js";
import { openNewCollection, openSettings } from "./settings-dialog.js";
import "./notebook.css";

/** @typedef {import("../database.js").Collection} Collection */
/** @typedef {import("../database.js").LeafRecord} LeafRecord */

const PAGE = 30;
const FIRST_PAGE = { search: "", deleted: false, limit: PAGE };

/** @type {NotebookScreen | undefined} */
let current;

export function openNotebook() {
  current?.screen.close();
  current = new NotebookScreen();
}

/** @typedef {{collections: Collection[], collection?: Collection, records: LeafRecord[], settings: import("../settings.js").Settings}} Shown */

class NotebookScreen {
  /** @type {Shown | undefined} */
  #shown;
  #error = "";
  /** @type {number | undefined} */
  #freeBytes;
  #query = FIRST_PAGE;
  /** @type {Selection | undefined} */
  #selection;

  constructor() {
    const open = new AbortController();
    this.screen = openScreen({
      title: "Notebook",
      layout: "notebook",
      actions: () => html`${iconButton(FolderPlus, "New collection", openNewCollection)}
        ${iconButton(Settings, "Notebook settings", () => reporting(openSettings()))}`,
      render: () => html`<div class="screen-body stack">
          ${this.#error ? failure(this.#error, this.#reload) : nothing}
          ${queueCard()}${this.#shown?.collections.map(missingPhotos)}${this.#shown && this.#body(this.#shown)}
        </div>
        <div class="row notebook-next">${this.#selection?.bar() ?? waysIn()}</div>`,
      onClose: () => open.abort(),
    });
    open.signal.onabort = watch(this.#reload);
    for (const source of [queue, library])
      source.addEventListener("change", this.screen.redraw, { signal: open.signal });
    this.#reload();
  }

  #reload = coalesced(async () => {
    try {
      this.#shown = await this.#load();
      this.#error = "";
    } catch (error) {
      this.#error = explain(error);
    }
    this.screen.redraw();
    const { quota, usage = 0 } = (await navigator.storage?.estimate?.()) ?? {};
    this.#freeBytes = quota && Math.max(0, quota - usage);
    this.screen.redraw();
  });

  /** @returns {Promise<Shown>} */
  async #load() {
    const [{ collections, chosen: collection }, settings] = await Promise.all([readCollections(), readSettings()]);
    if (collection?.id !== this.#shown?.collection?.id) [this.#query, this.#selection] = [FIRST_PAGE, undefined];
    if (!collection) return { collections, settings, records: [] };
    if (!collection.tally.deleted) this.#query = { ...this.#query, deleted: false };
    const records = await findRecords(collection.id, { ...this.#query, limit: this.#query.limit + 1 });
    return { collections, collection, records, settings };
  }

  /** @param {{search?: string, deleted?: boolean, limit?: number}} patch */
  #ask(patch) {
    this.#query = { ...this.#query, limit: PAGE, ...patch };
    this.#reload();
  }

  /** @param {Shown} shown */
  #body({ collections, collection, records, settings }) {
    const hasContent = collections.some(({ tally }) => tally.records + tally.deleted) || ownPacks().length > 0;
    const exportButton = html`<button class="button" ?disabled=${!hasContent && collections.every(isBackedUp)}
      @click=${() => reporting(openExport(collection?.id))}>${icon(Share)}Export</button>`;
    if (!collection) {
      return html`<p class="notebook-empty muted">Each photo that you take is kept here, on this device.</p>
        ${isIos() && isInstalled() ? html`<p class="notice">${MOVING_RECORDS}</p>` : nothing}
        <button class="button" @click=${chooseBackup}>Restore a backup</button>${hasContent ? exportButton : nothing}`;
    }
    const { id, tally } = collection;
    const { deleted, limit, search } = this.#query;
    if (deleted) return this.#bin(collection, records);
    const selection = this.#selection;
    return html`<div class="row">
        <select class="grow collection" aria-label="Collection"
          @change=${(/** @type {Event} */ event) => reporting(chooseCollection(fieldOf(event).value))}>
          ${collections.map((each) => html`<option value=${each.id} .selected=${live(each.id === id)}>${each.name}</option>`)}
        </select>
        ${exportButton}
      </div>
      ${this.#status(collection, notBackedUp(collection, collections, settings))}
      ${queue.isRunning ? nothing : offers(collection)}
      ${areaPlot(tally)}
      <div class="row" ?hidden=${!tally.records}>
        <input type="search" class="grow" aria-label="Search" placeholder="Search ids and notes" .value=${search}
          @input=${(/** @type {Event} */ event) => this.#ask({ search: fieldOf(event).value })}>
        <button class="button" aria-pressed=${Boolean(selection)} @click=${() => this.#toggleSelecting(id)}>Select</button>
      </div>
      ${records.length ? nothing : html`<p class="notebook-empty muted">${tally.records ? "Nothing matches." : `The next photo comes here, as ${collection.next_id}.`}</p>`}
      ${grid(records.slice(0, limit), (record) => (selection ? selection.toggle(record) : reporting(reopen(record))), selection?.ids)}
      ${this.#more(records)}
      ${tally.deleted ? html`<button class="button quiet" @click=${() => this.#ask({ deleted: true, search: "" })}>${icon(Trash2)}Bin (${tally.deleted})</button>` : nothing}`;
  }

  /** @param {string} collectionId */
  #toggleSelecting(collectionId) {
    this.#selection = this.#selection
      ? undefined
      : new Selection(collectionId, {
          search: () => this.#query.search,
          redraw: this.screen.redraw,
          end: () => this.#selection && this.#toggleSelecting(collectionId),
        });
    this.screen.redraw();
  }

  /**
   * @param {Collection} collection
   * @param {string[]} unsaved
   */
  #status({ tally }, unsaved) {
    const parts = [
      counted(tally.records, "photo"),
      tally.doubtful && `${tally.doubtful} to review`,
      ...(unsaved.length ? unsaved : [tally.records && "all backed up"]),
      this.#freeBytes !== undefined && `${readableBytes(this.#freeBytes)} free`,
    ];
    const isLow = this.#freeBytes !== undefined && this.#freeBytes < LOW_SPACE_BYTES;
    return html`<p class="notebook-status ${isLow ? "notice warning" : "muted"}" data-testid="notebook-status">
      ${isLow ? html`${icon(TriangleAlert)}Space is running out. ` : nothing}${parts.filter(Boolean).map((part) => html`<span>${part}</span>`)}</p>`;
  }

  /**
   * @param {Collection} collection
   * @param {LeafRecord[]} records
   */
  #bin({ id, name, tally }, records) {
    const empty = async () => {
      const text = `${counted(tally.deleted, "record")} will be gone for good.`;
      if (await confirmDialog({ title: "Empty the bin?", text, action: "Delete for good" }))
        await reporting(emptyBin(id));
    };
    return html`<h2>Bin of ${name}</h2>
      <div class="row">
        <button class="button grow" @click=${() => this.#ask({ deleted: false })}>Leave the bin</button>
        <button class="button danger" @click=${empty}>Empty the bin</button>
      </div>
      <p class="muted">Tap a record to undelete it.</p>
      ${grid(records.slice(0, this.#query.limit), (record) => reporting(changeRecord(record.id, { deleted: false })))}${this.#more(records)}`;
  }

  /** @param {LeafRecord[]} records */
  #more(records) {
    const { limit } = this.#query;
    if (records.length <= limit) return nothing;
    return html`<button class="button" @click=${() => this.#ask({ limit: limit * 3 })}>Show more</button>`;
  }
}

const waysIn = () => html`${nextPhotoButtons()}
  <button class="button desktop-only" @click=${chooseFolder}>${icon(FolderOpen)}Open a folder</button>`;

/**
 * What the collection still needs, each with the button that does it.
 * @param {Collection} collection
 */
function offers({ id, tally }) {
  /** @type {(wanted: (record: LeafRecord) => unknown, scale?: import("../rescaling.js").Scale) => unknown} */
  const measure = (wanted, scale) =>
    reporting(findRecords(id).then((records) => queue.measureAgain(records.filter(wanted), scale)));
  const giveScale = () =>
    chooseScale(rememberedScale(), (scale) => measure(({ summary }) => summary?.unit === "px", scale), true);
  /** @type {(text: string, action: string, run: () => unknown) => unknown} */
  const offer = (text, action, run) =>
    html`<div class="row notebook-offer"><span class="grow muted">${text}</span><button class="button small" @click=${run}>${action}</button></div>`;
  const waiting = `${counted(tally.waiting, "photo is", "photos are")} saved, but not analysed yet.`;
  return [
    tally.waiting ? offer(waiting, "Finish", () => measure(({ summary }) => !summary)) : nothing,
    Object.keys(tally.areas.px).length ? offer("Some sizes are in pixels.", "Give them a scale", giveScale) : nothing,
    isIos() && !isInstalled() ? offer("Safari may clear these records.", "Keep them safe", openInstalling) : nothing,
  ];
}
