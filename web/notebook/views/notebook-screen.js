// The notebook's screen: one collection's review grid, its areas, and the way to export it.
import { html, nothing } from "lit-html";
import { live } from "lit-html/directives/live.js";
import { repeat } from "lit-html/directives/repeat.js";
import { Clock, FolderPlus, Settings, Share, Trash2, TriangleAlert } from "lucide-static";
import { openPhoto } from "../../editor/editor.js";
import { chooseScale, rememberedScale } from "../../panels/scale-choice.js";
import { nextPhotoButtons } from "../../shell/pickers.js";
import { confirmDialog } from "../../ui/dialog.js";
import { icon, iconButton } from "../../ui/icon.js";
import { openScreen } from "../../ui/screens.js";
import { listCollections } from "../collections.js";
import { watch } from "../database.js";
import { findRecords, readAnalysis, readPhoto } from "../lookup.js";
import { lacksScale, queue } from "../queue.js";
import { changeRecord, emptyBin } from "../records.js";
import { changeSettings, readSettings } from "../settings.js";
import { isDoubtful } from "../tally.js";
import { areaUnit, counted, readableBytes, roundArea } from "../words.js";
import { coalesced, fieldOf, reporting } from "./acting.js";
import { areaPlot } from "./area-plot.js";
import { openExport } from "./export-dialog.js";
import { queueCard } from "./queue-card.js";
import { chooseBackup } from "./restore-dialog.js";
import { openNewCollection, openSettings } from "./settings-dialog.js";
import "./notebook.css";

/** @typedef {import("../database.js").Collection} Collection */
/** @typedef {import("../database.js").LeafRecord} LeafRecord */

const PAGE = 30;
const LOW_SPACE_BYTES = 100e6;

/** @type {NotebookScreen | undefined} */
let current;

export function openNotebook() {
  current?.screen.close();
  current = new NotebookScreen();
}

class NotebookScreen {
  /** @type {{collections: Collection[], collection?: Collection, records: LeafRecord[]} | undefined} */
  #shown;
  /** @type {number | undefined} */
  #freeBytes;
  #query = { search: "", deleted: false, limit: PAGE };

  constructor() {
    const open = new AbortController();
    this.screen = openScreen({
      title: "Notebook",
      layout: "notebook",
      actions: () => html`${iconButton(FolderPlus, "New collection", openNewCollection)}
        ${iconButton(Settings, "Notebook settings", () => reporting(openSettings()))}`,
      render: () => html`<div class="screen-body stack">${queueCard()}${this.#body()}</div>
        <div class="row notebook-next">${nextPhotoButtons()}</div>`,
      onClose: () => open.abort(),
    });
    open.signal.onabort = watch(this.#reload);
    queue.addEventListener("change", this.screen.redraw, { signal: open.signal });
    this.#reload();
  }

  #reload = coalesced(async () => {
    const [collections, { collection_id }] = await Promise.all([listCollections(), readSettings()]);
    const collection = collections.find(({ id }) => id === collection_id) ?? collections.at(0);
    if (!collection?.tally.deleted) this.#query.deleted = false;
    const records = collection
      ? await findRecords(collection.id, { ...this.#query, limit: this.#query.limit + 1 })
      : [];
    this.#shown = { collections, collection, records };
    this.screen.redraw();
    const { quota, usage = 0 } = (await navigator.storage?.estimate?.()) ?? {};
    this.#freeBytes = quota && Math.max(0, quota - usage);
    this.screen.redraw();
  });

  /** @param {{search?: string, deleted?: boolean, limit?: number}} patch */
  #ask(patch) {
    this.#query = { ...this.#query, limit: PAGE, ...patch };
    this.#reload();
  }

  #body() {
    if (!this.#shown) return nothing;
    const { collections, collection, records } = this.#shown;
    if (!collection) {
      return html`<p class="notebook-empty muted">Each photo that you take is kept here, on this device.</p>
        <button class="button" @click=${chooseBackup}>Restore a backup</button>`;
    }
    const { tally } = collection;
    const { deleted, limit, search } = this.#query;
    if (deleted) return this.#bin(collection, records);
    return html`<div class="row">
        <select class="grow collection" aria-label="Collection"
          @change=${(/** @type {Event} */ event) => reporting(changeSettings({ collection_id: fieldOf(event).value }))}>
          ${collections.map(({ id, name }) => html`<option value=${id} .selected=${live(id === collection.id)}>${name}</option>`)}
        </select>
        <button class="button" ?disabled=${!collections.some((each) => each.tally.records)} @click=${() => reporting(openExport(collection.id))}>
          ${icon(Share)}Export</button>
      </div>
      ${this.#status(collections, collection)}
      ${
        tally.waiting && !queue.isRunning
          ? html`<div class="notice"><span class="grow">${counted(tally.waiting, "photo is", "photos are")} saved, but not analysed yet.</span>
              <button class="button small" @click=${() => reporting(queue.finishWaiting(collection.id))}>Finish</button></div>`
          : nothing
      }
      ${records.some(lacksScale) && !queue.isRunning ? scaleOffer(collection.id) : nothing}
      ${areaPlot(tally)}
      <input type="search" aria-label="Search" placeholder="Search ids, notes and species" ?hidden=${!tally.records} .value=${search}
        @input=${(/** @type {Event} */ event) => this.#ask({ search: fieldOf(event).value })}>
      ${records.length ? nothing : html`<p class="notebook-empty muted">${tally.records ? "Nothing matches." : `The next photo comes here, as ${collection.next_id}.`}</p>`}
      ${grid(records.slice(0, limit), (record) => reporting(reopen(record)))}${this.#more(records)}
      ${tally.deleted ? html`<button class="button quiet" @click=${() => this.#ask({ deleted: true, search: "" })}>${icon(Trash2)}Bin (${tally.deleted})</button>` : nothing}`;
  }

  /**
   * @param {Collection[]} collections
   * @param {Collection} collection
   */
  #status(collections, { tally }) {
    const unsaved = collections.reduce((sum, each) => sum + each.tally.not_backed_up, 0);
    const elsewhere = unsaved - tally.not_backed_up;
    const parts = [
      counted(tally.records, "photo"),
      tally.doubtful && `${tally.doubtful} to review`,
      tally.not_backed_up ? `${tally.not_backed_up} not backed up` : tally.records && "all backed up",
      elsewhere && `${elsewhere} not backed up in other collections`,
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

/** @param {string} collectionId */
function scaleOffer(collectionId) {
  const choose = () => chooseScale(rememberedScale(), (spec) => reporting(queue.giveScale(collectionId, spec)), true);
  return html`<div class="row"><span class="grow muted">Some sizes are in pixels.</span>
    <button class="button small" @click=${choose}>Give them a scale</button></div>`;
}

/** @param {LeafRecord} record */
async function reopen(record) {
  const [file, { edits }] = await Promise.all([readPhoto(record), readAnalysis(record.id)]);
  await openPhoto(file, { edits, record });
}

/**
 * @param {LeafRecord[]} records
 * @param {(record: LeafRecord) => unknown} choose
 */
const grid = (records, choose) => html`<ul class="records">
  ${repeat(
    records,
    ({ id, changed }) => `${id} ${changed.analysis}`,
    (record) => html`<li><button data-testid="record" @click=${() => choose(record)}>
      <record-thumbnail record=${record.id}></record-thumbnail>
      <b>${record.sample_id}</b>
      <span class="muted">${size(record.summary)}</span>
      <i class="muted">${record.confirmed_species || (record.summary?.species ? `${record.summary.species}?` : "")}</i>
      ${isDoubtful(record) ? html`<span class="flag" title=${record.summary?.warning ?? ""}>${icon(TriangleAlert)}Review</span>` : nothing}
    </button></li>`,
  )}
</ul>`;

/** @param {LeafRecord["summary"]} summary */
function size(summary) {
  if (!summary) return html`${icon(Clock)} Waiting`;
  const { areas, unit, eaten = 0 } = summary;
  if (areas.length !== 1) return areas.length ? `${areas.length} leaves` : "No leaf";
  return html`${roundArea(areas[0])} ${areaUnit(unit)}${eaten >= 0.5 ? html`<br>${Math.round(eaten)}% eaten` : nothing}`;
}
