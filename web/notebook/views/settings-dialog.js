// The forms for a collection's name and ids, and for the notebook's settings.
import { html, nothing } from "lit-html";
import { lastStage, suggestSpecies } from "../../editor/skipping.js";
import { confirmDialog, openDialog } from "../../ui/dialog.js";
import { changeCollection, readCollections, startCollection } from "../collections.js";
import { currentPlace } from "../location.js";
import { queue } from "../queue.js";
import { eraseCollection } from "../records.js";
import { changeSettings, readSettings } from "../settings.js";
import { counted } from "../words.js";
import { fieldOf, reporting } from "./acting.js";
import { openNamedIds } from "./named-ids-dialog.js";
import { chooseBackup } from "./restore-dialog.js";

export function openNewCollection() {
  const id = crypto.randomUUID();
  openDialog({
    title: "New collection",
    render: (dialog) => {
      /** @param {SubmitEvent} event */
      const start = (event) => {
        event.preventDefault();
        const fields = new FormData(/** @type {HTMLFormElement} */ (event.target));
        const [name, next_id] = ["name", "next_id"].map((key) => String(fields.get(key)).trim());
        reporting(startCollection({ id, name, next_id }).then(dialog.close));
      };
      return html`<form class="stack" @submit=${start}>
        ${collectionFields({ name: "", next_id: "001" })}<button class="button primary">Start</button>
      </form>`;
    },
  });
}

export async function openSettings() {
  const [settings, { chosen: collection }, isKept] = await Promise.all([
    readSettings(),
    readCollections(),
    navigator.storage?.persisted?.(),
  ]);
  /** @param {Event} event */
  const change = (event) => {
    const { name, value } = fieldOf(event);
    if (collection && fieldOf(event).checkValidity())
      reporting(changeCollection(collection.id, { [name]: value.trim() }));
  };
  /** @param {Event} event */
  const setLocation = (event) => {
    const location_on = fieldOf(event).checked;
    reporting(changeSettings({ location_on }));
    if (location_on) reporting(currentPlace()); // so that the browser asks now, and not over a photo
  };
  /** @param {Event} event */
  const setCodes = (event) => reporting(changeSettings({ read_codes: fieldOf(event).checked }));

  openDialog({
    title: "Notebook settings",
    render: (dialog) => html`
      ${collection ? html`<div class="stack" @input=${change} @change=${(/** @type {Event} */ event) => fieldOf(event).reportValidity()}>${collectionFields(collection)}</div>` : nothing}
      ${
        collection
          ? html`<button class="button small" @click=${() => {
              dialog.close();
              reporting(openNamedIds(collection));
            }}>Ids from file names${typeof collection.id_pattern === "string" ? ": on" : ""}</button>`
          : nothing
      }
      <label class="setting"><input type="checkbox" .checked=${settings.read_codes} @change=${setCodes}>
        <span>Ids from codes<small class="muted">A QR code or barcode in the photo becomes its id.</small></span></label>
      <label class="setting"><input type="checkbox" .checked=${lastStage() === "species"}
        @change=${(/** @type {Event} */ event) => suggestSpecies(fieldOf(event).checked)}>
        <span>Suggest species<small class="muted">Turn it off for crops, or to measure faster.</small></span></label>
      <label class="setting"><input type="checkbox" .checked=${settings.location_on} @change=${setLocation}>
        <span>Location<small class="muted">Note where each photo is taken, and put that in tables.</small></span></label>
      <button class="button" @click=${() => {
        dialog.close();
        chooseBackup();
      }}>Restore a backup</button>
      ${collection ? html`<button class="button danger" @click=${() => reporting(confirmErasing(collection, dialog))}>Delete this collection</button>` : nothing}
      <p class="muted">${
        isKept
          ? "This browser has promised to keep the notebook. A backup guards against a lost phone."
          : "This browser may clear the notebook when unused or short of space. Install leafseg (see Help), and back up often."
      }</p>`,
  });
}

/**
 * @param {import("../database.js").Collection} collection
 * @param {import("../../ui/dialog.js").Dialog} settings
 */
async function confirmErasing({ id, name, tally }, settings) {
  settings.close();
  const unsaved = tally.not_backed_up ? ` ${counted(tally.not_backed_up, "is", "are")} not backed up.` : "";
  const text = `${counted(tally.records + tally.deleted, "record")} will be gone for good.${unsaved}`;
  if (!(await confirmDialog({ title: `Delete ${name}?`, text, action: "Delete for good" }))) return;
  queue.cancel(id);
  await eraseCollection(id);
}

/** @param {{name: string, next_id: string}} collection */
const collectionFields = ({ name, next_id }) => html`
  <label class="field">Collection's name
    <input name="name" .value=${name} required pattern=".*\\S.*" maxlength="100" autocomplete="off"></label>
  <label class="field">Next sample id (its number counts up)
    <input name="next_id" .value=${next_id} required pattern=".*\\S.*" maxlength="100" autocomplete="off" autocapitalize="off"></label>`;
