// Many photos, in order. Each is saved as its turn comes, so stopping loses nothing.
import { Session } from "../editor/session.js";
import { currentCollection } from "./collections.js";
import { explain, write } from "./database.js";
import { Keeper } from "./keeper.js";
import { findRecords, readAnalysis, readPhoto } from "./lookup.js";

/** @typedef {{name: string, collectionId: string, open: () => Promise<Session>}} Task */

/** @param {import("./database.js").LeafRecord} record */
export const lacksScale = ({ summary }) => summary?.unit === "px";

/** Fires "change". The figures stay after a run, until `dismiss`. */
class Queue extends EventTarget {
  done = 0;
  total = 0;
  repeats = 0;
  /** @type {string[]} */
  problems = [];
  isRunning = false;
  /** @type {Task[]} */
  #waiting = [];

  /** @param {File[]} files */
  async addPhotos(files) {
    const { id: collectionId } = await write(currentCollection);
    const inOrder = files.toSorted((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
    this.#add(inOrder.map((file) => ({ name: file.name, collectionId, open: () => Session.open(file) })));
  }

  /**
   * Analyses the records that were left without a result. Never unasked: one of them may be what killed the tab.
   * @param {string} collectionId
   */
  async finishWaiting(collectionId) {
    this.#redo((await findRecords(collectionId)).filter((record) => !record.summary));
  }

  /**
   * Measures again the records that have only pixels. Those with a scale keep it.
   * @param {string} collectionId
   * @param {object} scale
   */
  async giveScale(collectionId, scale) {
    this.#redo((await findRecords(collectionId)).filter(lacksScale), { scale });
  }

  /**
   * @param {import("./database.js").LeafRecord[]} records
   * @param {object} [patch] Edits to replace.
   */
  #redo(records, patch) {
    this.#add(
      records.map((record) => ({
        name: record.file,
        collectionId: record.collection_id,
        open: async () => {
          const { edits } = await readAnalysis(record.id);
          return Session.open(await readPhoto(record), { record, edits: { ...edits, ...patch } });
        },
      })),
    );
  }

  /** Stops after the photos in hand. */
  cancel() {
    this.#waiting = [];
  }

  dismiss() {
    Object.assign(this, { done: 0, total: 0, repeats: 0, problems: [] });
    this.#announce();
  }

  /** @param {Task[]} tasks */
  #add(tasks) {
    if (!this.isRunning) this.dismiss();
    this.#waiting.push(...tasks);
    this.total += tasks.length;
    if (!this.isRunning) this.#run();
    this.#announce();
  }

  async #run() {
    this.isRunning = true;
    const running = new AbortController();
    addEventListener("beforeunload", (event) => event.preventDefault(), { signal: running.signal });
    const awake = navigator.wakeLock?.request().catch(() => null); // refused on a low battery
    // Two at a time keeps Python busy while one photo is decoded and another saved.
    let earlier;
    while (this.#waiting.length || earlier) {
      const task = this.#waiting.shift();
      const begun = task && (await this.#begin(task));
      await earlier;
      earlier = begun?.finishing;
    }
    running.abort();
    this.isRunning = false;
    this.#announce();
    (await awake)?.release();
  }

  /**
   * Resolves once the photo has its id, so that ids follow the photos' order.
   * @param {Task} task
   */
  async #begin({ name, collectionId, open }) {
    const entering = open().then(async (session) => {
      const keeper = new Keeper(session, collectionId);
      await keeper.entered;
      return { session, keeper };
    });
    const finishing = entering
      .then(({ session, keeper }) => this.#finish(name, session, keeper))
      .catch((error) => void this.problems.push(explain(error)))
      .then(() => this.#announce());
    await Promise.allSettled([entering]);
    return { finishing };
  }

  /**
   * @param {string} name
   * @param {Session} session
   * @param {Keeper} keeper
   */
  async #finish(name, session, keeper) {
    try {
      if (keeper.isRepeat && keeper.record?.summary) this.repeats += 1;
      else if (!keeper.failure) await keeper.finished();
      if (keeper.failure) {
        this.cancel(); // the rest would fail in the same way
        throw new Error(`Stopped at ${name}. ${explain(keeper.failure)}`);
      }
      if (session.error) throw new Error(`${name} is saved, but not analysed. ${session.error.message}`);
      this.done += 1;
    } finally {
      session.close();
    }
  }

  #announce() {
    this.dispatchEvent(new Event("change"));
  }
}

export const queue = new Queue();
