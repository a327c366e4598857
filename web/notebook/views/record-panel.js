// The photo screen's Record tab: the id, the confirmed species, notes and the place.

import { html, nothing } from "lit-html";
import { Check, LocateFixed, NotebookText, Trash2 } from "lucide-static";
import { icon, iconButton } from "../../ui/icon.js";
import { failure, warning } from "../../ui/notice.js";
import { saveFile } from "../../ui/save.js";
import { toast } from "../../ui/toast.js";
import { listCollections } from "../collections.js";
import { explain, watch } from "../database.js";
import { Keeper } from "../keeper.js";
import { currentPlace, parsePlace } from "../location.js";
import { readRecord, sharesItsId } from "../lookup.js";
import { Conflict, changeRecord, renameRecord } from "../records.js";
import { readSettings } from "../settings.js";
import { isDoubtful } from "../tally.js";
import { readableTime } from "../time.js";
import { coalesced, fieldOf, reporting } from "./acting.js";
import { openNotebook } from "./notebook-screen.js";

/** @typedef {import("../../types.js").View} View */
/** @typedef {import("../database.js").LeafRecord} LeafRecord */

/** @type {RecordForm | undefined} Of the photo that was opened last. */
let form;
watch(() => form?.reload());

/** @param {import("../../editor/session.js").Session} session */
export function keepPhoto(session) {
  form = session.source === "example" ? undefined : new RecordForm(session);
}

/** @type {import("../../types.js").Panel} */
export const recordPanel = {
  tab: "record",
  stage: "outline",
  withoutLeaf: true,
  summary: (view) => form?.summary(view),
  render: (view) =>
    form?.render(view) ?? html`<p class="muted">Your own photos are kept in the notebook. This example is not.</p>`,
};

/** @type {import("../../types.js").Panel} For a doubtful record that was opened from the review grid. */
export const reviewPanel = {
  tab: "outline",
  stage: "outline",
  withoutLeaf: true,
  render: (view) => (view.session.record ? form?.review() : nothing),
};

class RecordForm {
  /** @type {{record: LeafRecord, collection?: import("../database.js").Collection, sharesId: boolean, hasLocation: boolean} | undefined} */
  #shown;
  #writes = 0;
  #redraw = () => {};
  /** @type {(() => void) | undefined} */
  #takeBackMessage;
  #keeper;

  /** @param {import("../../editor/session.js").Session} session */
  constructor(session) {
    const keeper = new Keeper(session);
    this.#keeper = keeper;
    keeper.addEventListener("change", () => {
      this.#takeBackMessage?.();
      if (keeper.failure) this.#takeBackMessage = toast(this.#trouble(), { ...this.#remedy(), stay: true });
      else this.reload();
      this.#redraw();
    });
    keeper.entered.then(
      () => keeper.isRepeat && toast(`This photo is in the notebook already, as ${keeper.record?.sample_id}.`),
    );
  }

  reload = coalesced(async () => {
    const record = this.#keeper.record && (await readRecord(this.#keeper.record.id));
    if (!record) return;
    const [collections, sharesId, settings] = await Promise.all([
      listCollections(),
      sharesItsId(record),
      readSettings(),
    ]);
    if (this.#writes > 0) return; // it would put back what the user has typed over; the write reloads again
    const collection = collections.find(({ id }) => id === record.collection_id);
    this.#shown = { record, collection, sharesId, hasLocation: settings.location_on };
    this.#redraw();
  });

  /** @param {View} view */
  summary(view) {
    this.#redraw = view.redraw;
    return this.#keeper.failure ? "Not saved" : this.#shown?.record.deleted ? "Deleted" : this.#shown?.record.sample_id;
  }

  /** @param {View} view */
  render(view) {
    if (this.#keeper.failure) {
      const { action, run } = this.#remedy();
      return html`${failure(this.#trouble())}
        <div class="row">
          <button class="button grow" @click=${run}>${action}</button>
          <button class="button grow" @click=${() => saveFile(view.session.file)}>Download the photo</button>
        </div>`;
    }
    if (!this.#shown) return html`<p class="muted">Saving…</p>`;
    const { record, collection, sharesId, hasLocation } = this.#shown;
    if (record.deleted) {
      return html`<div class="notice"><span class="grow">This record is in the bin.</span>
        <button class="button small" @click=${() => this.#change({ deleted: false })}>Undelete</button></div>`;
    }
    return html`${this.#versionNotice(view)}
      <div class="record-names">
        <label class="field">Sample id
          <input .value=${record.sample_id} maxlength="200" autocapitalize="off" autocomplete="off" spellcheck="false"
            @change=${(/** @type {Event} */ event) => this.#rename(fieldOf(event), record)}></label>
        <label class="field">Confirmed species
          <input .value=${record.confirmed_species} maxlength="200" list="shortlist" spellcheck="false"
            @input=${(/** @type {Event} */ event) => this.#change({ confirmed_species: fieldOf(event).value })}></label>
      </div>
      ${sharesId ? warning("Another record has this id.") : nothing}
      ${this.#suggestions(view, record)}
      <label class="field">Notes
        <textarea rows="2" maxlength="10000" .value=${record.notes}
          @input=${(/** @type {Event} */ event) => this.#change({ notes: fieldOf(event).value })}></textarea></label>
      ${hasLocation ? this.#place(record) : nothing}
      <p class="muted">Saved in ${collection?.name}, ${readableTime(record.saved_at)}.<br>Next id: ${collection?.next_id}</p>
      <div class="row">
        <button class="button grow" @click=${openNotebook}>${icon(NotebookText)}Notebook</button>
        <button class="button danger" @click=${() => this.#change({ deleted: true })}>${icon(Trash2)}Delete</button>
      </div>`;
  }

  review() {
    const record = this.#shown?.record;
    if (!record || !isDoubtful(record)) return nothing;
    return html`<button class="button small" @click=${() => this.#change({ checked: true })}>
      ${icon(Check)}Mark as reviewed</button>`;
  }

  /** @param {View} view */
  #versionNotice({ result }) {
    const { storedVersion } = this.#keeper;
    if (!storedVersion || storedVersion === result.version) return nothing;
    return html`<div class="notice">
        <span class="grow">The notebook keeps the result of leafseg ${storedVersion}. On screen is that of ${result.version}.</span>
        <button class="button small" @click=${() => this.#keeper.overwrite()}>Replace</button></div>`;
  }

  /**
   * @param {View} view
   * @param {LeafRecord} record
   */
  #suggestions({ leaf }, record) {
    /** @type {string[]} */
    const names = leaf?.species?.map((/** @type {{name: string}} */ { name }) => name) ?? [];
    const [likeliest] = names;
    return html`<datalist id="shortlist">${names.map((name) => html`<option value=${name}></option>`)}</datalist>
      ${
        likeliest && !record.confirmed_species
          ? html`<button class="button small" @click=${() => this.#change({ confirmed_species: likeliest })}>
              ${icon(Check)}Confirm <i>${likeliest}</i></button>`
          : nothing
      }`;
  }

  /** @param {LeafRecord} record */
  #place({ location }) {
    /** @param {Event} event */
    const type = (event) => {
      const place = parsePlace(fieldOf(event).value);
      fieldOf(event).setCustomValidity(place === undefined ? "Give latitude and longitude, as in 45.76, 4.84" : "");
      if (place === undefined) fieldOf(event).reportValidity();
      else this.#change({ location: place });
    };
    const locate = () => reporting(currentPlace().then((place) => this.#change({ location: place })));
    return html`<div class="row record-place">
      <label class="field grow">Place${location?.accuracy_m ? `, within ${location.accuracy_m} m` : ""}
        <input placeholder="None. Latitude, longitude" @change=${type}
          .value=${location ? `${location.latitude.toFixed(5)}, ${location.longitude.toFixed(5)}` : ""}></label>
      ${iconButton(LocateFixed, "Use where I am now", locate)}
    </div>`;
  }

  /**
   * @param {HTMLInputElement} field
   * @param {LeafRecord} record
   */
  #rename(field, record) {
    field.value = field.value.trim() || record.sample_id;
    if (field.value !== record.sample_id) this.#write({ sample_id: field.value }, renameRecord(record.id, field.value));
  }

  /** @param {Parameters<typeof changeRecord>[1]} patch */
  #change(patch) {
    if (this.#shown) this.#write(patch, changeRecord(this.#shown.record.id, patch));
  }

  /**
   * @param {Partial<LeafRecord>} patch Shown at once.
   * @param {Promise<unknown>} writing
   */
  async #write(patch, writing) {
    if (this.#shown) Object.assign(this.#shown.record, patch);
    this.#redraw();
    this.#writes += 1;
    await reporting(writing);
    this.#writes -= 1;
    this.reload();
  }

  #trouble() {
    return `${this.#keeper.record ? "The latest result" : "This photo"} is not saved. ${explain(this.#keeper.failure)}`;
  }

  #remedy() {
    return this.#keeper.failure instanceof Conflict
      ? { action: "Keep mine", run: () => this.#keeper.overwrite() }
      : { action: "Try again", run: () => this.#keeper.save() };
  }
}
