// Many photos, in order. Each is saved as its turn comes, and the collection knows the names of those still to come.
import { defaultEdits, Session } from "../editor/session.js";
import { expectPhotos, stopExpecting } from "./collections.js";
import { explain } from "./database.js";
import { Keeper } from "./keeper.js";
import { readAnalysis, readPhoto } from "./lookup.js";
import { isOtherScale, keepsOwnScale, withScale } from "./rescaling.js";

/** @typedef {import("./database.js").LeafRecord} LeafRecord */
/** @typedef {import("./rescaling.js").Scale} Scale */
/** @typedef {{name: string, collectionId: string, recordId?: string, open: () => Promise<Session>}} Task */

const emptyReport = () => ({
  done: 0,
  failed: 0,
  total: 0,
  repeats: 0,
  withoutPlace: 0,
  /** @type {string[]} */
  problems: [],
  /** @type {{records: LeafRecord[], scale?: Scale}} Repeats that were measured by another scale than the batch's. */
  otherScale: { records: [] },
});

/** Fires "change". The report stays after a run, until `dismiss`. */
class Queue extends EventTarget {
  report = emptyReport();
  isRunning = false;
  /** @type {Task[]} */
  #waiting = [];
  /** @type {Set<Task>} */
  #unfinished = new Set();

  /** @param {File[]} files */
  async addPhotos(files) {
    const edits = defaultEdits(); // now, so that a scale set for another photo meanwhile does not split the batch
    const inOrder = files.toSorted((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
    const { id: collectionId } = await expectPhotos(inOrder.map(({ name }) => name));
    this.#add(inOrder.map((file) => ({ name: file.name, collectionId, open: () => Session.open(file, { edits }) })));
  }

  /**
   * Analyses records again, with their corrections. Never unasked: one of them may be what killed the tab.
   * @param {LeafRecord[]} records
   * @param {Scale} [scale] In place of each one's own.
   */
  measureAgain(records, scale) {
    const { palette } = defaultEdits(); // colours that were taught since
    const inHand = new Set([...this.#unfinished].map(({ recordId }) => recordId));
    /** @param {LeafRecord} record */
    const open = async (record) => {
      const edits = { ...(await readAnalysis(record.id)).edits, ...(palette && { palette }) };
      if (scale && keepsOwnScale(edits, scale))
        this.report.problems.push(`${record.sample_id} keeps the scale whose marks you placed by hand.`);
      return Session.open(await readPhoto(record), { record, edits: scale ? withScale(edits, scale) : edits });
    };
    this.#add(
      records
        .filter(({ id }) => scale || !inHand.has(id))
        .map((record) => ({
          name: record.file,
          collectionId: record.collection_id,
          recordId: record.id,
          open: () => open(record),
        })),
    );
  }

  /**
   * Stops after the photos in hand.
   * @param {string} [collectionId] Only that collection's photos.
   */
  cancel(collectionId) {
    const dropped = this.#waiting.filter((task) => !collectionId || task.collectionId === collectionId);
    for (const task of dropped) this.#unfinished.delete(task);
    this.#waiting = this.#waiting.filter((task) => this.#unfinished.has(task));
  }

  dismiss() {
    this.report = emptyReport();
    this.#announce();
  }

  /** @param {Task[]} tasks */
  #add(tasks) {
    if (!this.isRunning) this.dismiss();
    for (const task of tasks) this.#unfinished.add(task);
    this.#waiting.push(...tasks);
    this.report.total += tasks.length;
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
  async #begin(task) {
    const { name, collectionId, recordId } = task;
    const entering = task.open().then(
      async (session) => {
        const keeper = new Keeper(session, { collectionId, replacesResult: Boolean(recordId) });
        await keeper.entered;
        return { session, keeper };
      },
      async (error) => {
        await stopExpecting(collectionId, [name]); // the report names it, and choosing it again would not help
        throw error;
      },
    );
    const finishing = entering
      .then(({ session, keeper }) => this.#finish(task, session, keeper))
      .catch((error) => {
        this.report.failed += 1;
        this.report.problems.push(explain(error));
      })
      .then(() => {
        this.#unfinished.delete(task);
        this.#announce();
      });
    await Promise.allSettled([entering]);
    return { finishing };
  }

  /**
   * @param {Task} task
   * @param {Session} session
   * @param {Keeper} keeper
   */
  async #finish({ name, collectionId }, session, keeper) {
    const { report } = this;
    const { record, isRepeat, offeredEdits } = keeper;
    try {
      if (isRepeat && record?.summary) report.repeats += 1;
      else if (!keeper.failure) await keeper.finished();
      if (keeper.failure) {
        this.cancel(collectionId); // the rest would fail in the same way
        throw new Error(`Stopped at ${name}. ${explain(keeper.failure)}`);
      }
      if (session.error) throw new Error(`${name} is saved, but not analysed. ${session.error.message}`);
      if (record && isRepeat && isOtherScale(session.edits, offeredEdits.scale))
        report.otherScale = { records: [...report.otherScale.records, record], scale: offeredEdits.scale };
      report.withoutPlace += Number(keeper.lacksPlace);
      report.done += 1;
    } finally {
      session.close();
    }
  }

  #announce() {
    this.dispatchEvent(new Event("change"));
  }
}

export const queue = new Queue();
