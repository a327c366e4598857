// Some of a collection's records, to measure again or to delete together.
import { html } from "lit-html";
import { Trash2 } from "lucide-static";
import { chooseScale, rememberedScale } from "../../panels/scale-choice.js";
import { openDialog } from "../../ui/dialog.js";
import { iconButton } from "../../ui/icon.js";
import { toast } from "../../ui/toast.js";
import { findRecords } from "../lookup.js";
import { queue } from "../queue.js";
import { changeRecord } from "../records.js";
import { counted } from "../words.js";
import { reporting } from "./acting.js";

export class Selection {
  /** @type {Set<string>} */
  ids = new Set();
  #collectionId;
  #screen;

  /**
   * @param {string} collectionId
   * @param {{search: () => string, redraw: () => void, end: () => unknown}} screen
   */
  constructor(collectionId, screen) {
    this.#collectionId = collectionId;
    this.#screen = screen;
  }

  /** @param {{id: string}} record */
  toggle({ id }) {
    if (!this.ids.delete(id)) this.ids.add(id);
    this.#screen.redraw();
  }

  bar() {
    const { size } = this.ids;
    return html`<button class="button" @click=${() => reporting(this.#addMatches())}>All</button>
      <button class="button primary grow" ?disabled=${!size} @click=${() => this.#offerMeasuring()}>
        Measure again${size ? ` (${size})` : ""}</button>
      ${iconButton(Trash2, "Delete", () => reporting(this.#delete()), !size)}`;
  }

  /** Every record that the search finds, on show or not. */
  async #addMatches() {
    for (const { id } of await findRecords(this.#collectionId, { search: this.#screen.search() })) this.ids.add(id);
    this.#screen.redraw();
  }

  /** Ends the selection. A second tap then finds it empty. */
  async #take() {
    const { ids } = this;
    this.ids = new Set();
    this.#screen.end();
    return (await findRecords(this.#collectionId)).filter(({ id }) => ids.has(id));
  }

  #offerMeasuring() {
    /** @param {import("../rescaling.js").Scale} [scale] */
    const measure = (scale) => reporting(this.#take().then((records) => queue.measureAgain(records, scale)));
    /** @param {() => unknown} run */
    const closing = (run) => () => {
      dialog.close();
      run();
    };
    const dialog = openDialog({
      title: `Measure ${counted(this.ids.size, "photo")} again`,
      render: () => html`<p>Your corrections, ids and notes stay.</p>
        <button class="button primary" @click=${closing(() => chooseScale(rememberedScale(), measure, true))}>With another scale</button>
        <button class="button" @click=${closing(measure)}>Each with its own scale</button>`,
    });
  }

  async #delete() {
    const records = await this.#take();
    for (const { id } of records) await changeRecord(id, { deleted: true });
    if (records.length) toast(`${counted(records.length, "record is", "records are")} in the bin.`);
  }
}
