// The photo screen's Record tab: the id, the confirmed species, notes and the place.

import { html, nothing } from "lit-html";
import { LocateFixed, NotebookText, Trash2 } from "lucide-static";
import { icon, iconButton } from "../../ui/icon.js";
import { failure, warning } from "../../ui/notice.js";
import { isAndroid } from "../../ui/platform.js";
import { saveFile } from "../../ui/save.js";
import { toast } from "../../ui/toast.js";
import { listCollections, readCollections } from "../collections.js";
import { explain, watch } from "../database.js";
import { Keeper } from "../keeper.js";
import { currentPlace, parsePlace, STRIPPED } from "../location.js";
import { sharesItsId } from "../lookup.js";
import { Conflict } from "../records.js";
import { isOtherScale, withScale } from "../rescaling.js";
import { readSettings } from "../settings.js";
import { readableTime } from "../time.js";
import { coalesced, fieldOf, reporting } from "./acting.js";
import { openNotebook } from "./notebook-screen.js";

/** @typedef {import("../../types.js").View} View */
/** @typedef {import("../database.js").Collection} Collection */
/** @typedef {import("../database.js").LeafRecord} LeafRecord */

/** @type {RecordForm | undefined} Of the photo that was opened last. */
let form;
watch(() => form?.reload());

/** @type {WeakMap<import("../../editor/session.js").Session, Keeper>} */
const keepers = new WeakMap();
/** @param {import("../../editor/session.js").Session} session */
export const keeperOf = (session) => keepers.get(session);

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

class RecordForm {
  /** @type {{home?: Collection, next?: Collection, sharesId: boolean, hasLocation: boolean} | undefined} */
  #surroundings;
  /** @type {Map<string, {text: string, value: unknown}>} The text in a field, where it is not the value as stored. */
  #typed = new Map();
  #idAtFocus = "";
  #redraw = () => {};
  /** @type {{text: string, takeBack: () => void} | undefined} */
  #message;
  #keeper;

  /** @param {import("../../editor/session.js").Session} session */
  constructor(session) {
    this.#keeper = new Keeper(session);
    keepers.set(session, this.#keeper);
    this.#keeper.addEventListener("change", () => {
      this.#sayTrouble();
      this.#redraw();
    });
    this.#keeper.entered.then(() => this.reload()).then(() => this.#sayArrival(session));
  }

  reload = coalesced(() =>
    this.#load().catch((error) => {
      if (!this.#surroundings) throw error; // otherwise the form works on, and a write reports the cause
    }),
  );

  async #load() {
    await this.#keeper.reload();
    const { record } = this.#keeper;
    if (!record) return;
    const [{ collections, chosen: next }, sharesId, settings] = await Promise.all([
      readCollections(),
      sharesItsId(record),
      readSettings(),
    ]);
    const home = collections.find(({ id }) => id === record.collection_id);
    this.#surroundings = { home, next, sharesId, hasLocation: settings.location_on };
    this.#redraw();
  }

  /** @param {View} view */
  summary(view) {
    this.#redraw = view.redraw;
    const { failure, record } = this.#keeper;
    return failure ? "Not saved" : record?.deleted ? "Deleted" : record?.sample_id;
  }

  /** @param {View} view */
  render(view) {
    const { action, run } = this.#remedy();
    const trouble = html`${failure(this.#trouble())}
      <div class="row">
        <button class="button grow" @click=${run}>${action}</button>
        <button class="button grow" @click=${() => saveFile(view.session.file)}>Download the photo</button>
      </div>`;
    return [this.#keeper.failure ? trouble : nothing, this.#fields(view)];
  }

  /** @param {View} view */
  #fields(view) {
    const keeper = this.#keeper;
    const { record } = keeper;
    if (!record || !this.#surroundings) return keeper.failure ? nothing : html`<p class="muted">Saving…</p>`;
    const { home, next, sharesId, hasLocation } = this.#surroundings;
    if (record.deleted) {
      return html`<div class="notice"><span class="grow">This record is in the bin.</span>
        <button class="button small" @click=${() => keeper.change({ deleted: false })}>Undelete</button></div>`;
    }
    return html`${this.#versionNotice(view)}
      <div class="record-names">
        ${this.#sampleId(record)}
        <label class="field">Confirmed species
          <input .value=${record.confirmed_species} maxlength="200" list="shortlist" spellcheck="false"
            @input=${(/** @type {Event} */ event) => keeper.change({ confirmed_species: fieldOf(event).value })}></label>
      </div>
      <datalist id="shortlist">${view.leaf?.species?.map(({ name }) => html`<option value=${name}></option>`)}</datalist>
      ${sharesId && record.id_from !== "name" ? warning("Another record has this id.") : nothing}
      <label class="field">Notes
        <textarea rows="2" maxlength="10000" .value=${record.notes}
          @input=${(/** @type {Event} */ event) => keeper.change({ notes: fieldOf(event).value })}></textarea></label>
      ${hasLocation || record.location ? this.#place(record) : nothing}
      <p class="muted">${home ? `Saved in ${home.name}, ${readableTime(record.saved_at)}.` : "Its collection has been deleted."}
        ${next ? html`<br>Next id: ${next.next_id}${next === home ? "" : `, in ${next.name}`}` : nothing}</p>
      <div class="row">
        <button class="button grow" @click=${openNotebook}>${icon(NotebookText)}Notebook</button>
        <button class="button danger" @click=${() => keeper.change({ deleted: true })}>${icon(Trash2)}Delete</button>
      </div>`;
  }

  /** @param {View} view */
  #versionNotice({ result }) {
    const { storedVersion } = this.#keeper;
    if (!storedVersion || storedVersion === result.version) return nothing;
    return html`<div class="notice">
        <span class="grow">The notebook keeps the result of leafseg ${storedVersion}. On screen is that of ${result.version}.</span>
        <button class="button small" @click=${() => this.#keeper.overwrite()}>Replace</button></div>`;
  }

  /** @param {LeafRecord} record A field that is emptied keeps the id that it had. */
  #sampleId({ sample_id }) {
    const focus = () => {
      this.#idAtFocus = sample_id;
    };
    /** @param {Event} event */
    const type = (event) => this.#type(event, "sample_id", fieldOf(event).value.trim() || this.#idAtFocus);
    const tidy = () => this.#typed.delete("sample_id") && queueMicrotask(this.#redraw); // a redraw can cause a blur
    return html`<label class="field">Sample id
      <input .value=${this.#text("sample_id", sample_id) ?? sample_id} maxlength="200" autocapitalize="off"
        autocomplete="off" spellcheck="false" @focus=${focus} @input=${type} @blur=${tidy}></label>`;
  }

  /** @param {LeafRecord} record */
  #place({ location }) {
    /** @param {Event} event */
    const type = (event) => {
      const place = parsePlace(fieldOf(event).value);
      fieldOf(event).setCustomValidity(place === undefined ? "Give latitude and longitude, as in 45.76, 4.84" : "");
      this.#type(event, "location", place === undefined ? location : place);
    };
    const locate = () => reporting(currentPlace().then((place) => this.#keeper.change({ location: place })));
    const stored = location ? `${location.latitude.toFixed(5)}, ${location.longitude.toFixed(5)}` : "";
    return html`<div class="row record-place">
      <label class="field grow">Place${location?.accuracy_m ? `, within ${location.accuracy_m} m` : ""}
        <input placeholder="None. Latitude, longitude" .value=${this.#text("location", location) ?? stored}
          @input=${type} @change=${(/** @type {Event} */ event) => fieldOf(event).reportValidity()}></label>
      ${iconButton(LocateFixed, "Use where I am now", locate)}
    </div>`;
  }

  /**
   * @template {"sample_id" | "location"} Field
   * @param {Event} event
   * @param {Field} field
   * @param {LeafRecord[Field]} value What the text in the field stands for.
   */
  #type(event, field, value) {
    this.#typed.set(field, { text: fieldOf(event).value, value });
    this.#keeper.change({ [field]: value });
  }

  /**
   * The user's own spelling of a value, for as long as the record has that value.
   * @param {string} field
   * @param {unknown} value
   */
  #text(field, value) {
    const typed = this.#typed.get(field);
    return JSON.stringify(typed?.value) === JSON.stringify(value) ? typed?.text : undefined;
  }

  /** @param {import("../../editor/session.js").Session} session */
  async #sayArrival(session) {
    const { arrival, record, isRepeat, lacksPlace, offeredEdits } = this.#keeper;
    if (!record) return;
    if (arrival === "diverted") {
      const home = (await listCollections()).find(({ id }) => id === record.collection_id);
      toast(`The collection that you were in is gone, so this photo is in ${home?.name}.`, { stay: true });
    }
    if (lacksPlace && session.source === "file" && isAndroid()) toast(`This photo came with no place. ${STRIPPED}`);
    if (!isRepeat) return;
    const text = `This photo is ${arrival === "undeleted" ? "back from the bin" : "in the notebook already"}, as ${record.sample_id}.`;
    const { scale } = offeredEdits;
    const run = () => session.edit(withScale(session.edits, scale));
    if (isOtherScale(session.edits, scale))
      toast(`${text} It keeps its earlier scale.`, { action: "Use the new one", run });
    else toast(text);
  }

  #sayTrouble() {
    const text = this.#keeper.failure ? this.#trouble() : undefined;
    if (text === this.#message?.text) return;
    this.#message?.takeBack();
    this.#message = text ? { text, takeBack: toast(text, { ...this.#remedy(), stay: true }) } : undefined;
  }

  #trouble() {
    const { record, failure } = this.#keeper;
    return failure ? `${record ? "The latest change" : "This photo"} is not saved. ${explain(failure)}` : "";
  }

  #remedy() {
    const isConflict = this.#keeper.failure instanceof Conflict;
    const run = () => {
      this.#message?.takeBack();
      this.#message = undefined; // so that the same failure is said again
      return isConflict ? this.#keeper.overwrite() : this.#keeper.save();
    };
    return { action: isConflict ? "Keep mine" : "Try again", run };
  }
}
