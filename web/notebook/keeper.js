// The one owner of an open photo's record. It stores the photo at once, and then each change as it comes.
// Reads and writes take turns, and what the user has changed lies over what is stored until it is stored too.
// So `record` never goes back to an older value, however slow the disk is.

import { transfer } from "comlink";
import { withDirectedTaps } from "../editor/leaves.js";
import { helperWorker } from "../photos/helper-worker.js";
import { write } from "./database.js";
import { currentPlace } from "./location.js";
import { readAnalysis, readRecord } from "./lookup.js";
import { takeIdFromName } from "./named-ids.js";
import { addRecord, changeRecord, editsText, saveAnalysis, takeFoundId } from "./records.js";
import { readSettings } from "./settings.js";
import { drawThumbnail } from "./thumbnail.js";
import { withZone } from "./time.js";

/** @typedef {import("./database.js").LeafRecord} LeafRecord */
/** @typedef {import("./records.js").Patch} Patch */

/** @type {ReturnType<typeof helperWorker<typeof import("./codes.worker.js").api>>} */
const withCodeReader = helperWorker("codes.worker.js", "The code reader did not start.");

/** Fires "change" when `record` or `failure` may have changed. */
export class Keeper extends EventTarget {
  /** @type {unknown} Why something is not saved. */
  failure;
  /** @type {import("./records.js").Arrival | undefined} How a chosen photo came by its record. */
  arrival;
  /** Whether location is on, and a new photo came without a place. */
  lacksPlace = false;
  /** The version that computed the stored result. */
  storedVersion = "";
  #session;
  #collectionId;
  /** @type {LeafRecord | undefined} */
  #storedRecord;
  /** @type {Patch} */
  #unsaved = {};
  /** @type {{edits: string | null, hasResult: boolean}} The stored edits as JSON; null to replace whatever is there. */
  #stored = { edits: null, hasResult: false };
  /** Only looking at an old record must not replace its result with a newer version's. */
  #mayReplaceResult;
  /** @type {import("./records.js").Analysis & {thumbnail: ArrayBuffer} | undefined} */
  #settled;
  /** @type {Promise<void> | undefined} */
  #finding;
  #wantsId = false;
  #isStale = false;
  #turn = Promise.resolve();

  /**
   * @param {import("../editor/session.js").Session} session
   * @param {{collectionId?: string, replacesResult?: boolean}} [options] By default, this tab's collection.
   */
  constructor(session, { collectionId, replacesResult = false } = {}) {
    super();
    this.#session = session;
    this.#collectionId = collectionId;
    this.#mayReplaceResult = replacesResult;
    /** The edits that the photo came with. A repeat's session takes the stored ones instead. */
    this.offeredEdits = session.edits;
    session.addEventListener("change", () => this.#takeTurn(false));
    session.addEventListener("settled", () => {
      // Taken now, since the session's pixels may be gone when the write's turn comes.
      const { result = null, edits, photo } = session;
      this.#settled = { result, edits, thumbnail: drawThumbnail(photo, result?.leaves ?? []) };
      this.#findId();
      this.#takeTurn(false);
    });
    /** Resolves when the photo is stored, or has failed to be. */
    this.entered = this.save();
  }

  /** @returns {LeafRecord | undefined} */
  get record() {
    return this.#storedRecord && { ...this.#storedRecord, ...this.#unsaved };
  }

  /** Whether the very same photo was in the collection already. */
  get isRepeat() {
    return this.arrival === "repeat" || this.arrival === "undeleted";
  }

  /** @param {Patch} patch It shows in `record` at once. */
  change(patch) {
    this.#unsaved = { ...this.#unsaved, ...patch };
    this.dispatchEvent(new Event("change"));
    return this.save();
  }

  /** Reads what another tab, or another part of the page, has stored. */
  reload() {
    this.#isStale = true;
    return this.#takeTurn(false);
  }

  /** Stores whatever is not stored yet, after earlier writes. Look at `failure` then. */
  save() {
    return this.#takeTurn(true);
  }

  /** Stores this session's corrections and result, whatever another tab or version stored. */
  overwrite() {
    this.#stored = { edits: null, hasResult: false };
    this.#session.saved = null;
    this.#session.refresh();
    return this.save();
  }

  /** Resolves when the results, and any id that the photo gives, are stored or have failed to be. */
  async finished() {
    await this.#session.settled();
    await this.#turn;
    await this.#finding;
  }

  /** @param {boolean} mayRetry Whether to go on after a failure. Unasked, that would only repeat its message. */
  #takeTurn(mayRetry) {
    this.#turn = this.#turn.then(async () => {
      if (this.failure && !mayRetry) return;
      const before = [this.#storedRecord, this.failure];
      try {
        this.#storedRecord ??= await this.#enter();
        const { id } = this.#storedRecord;
        await this.#saveFields(id);
        await this.#saveAnalysis(id);
        await this.#readIfStale(id);
        this.failure = undefined;
      } catch (error) {
        this.failure = error;
      }
      if (before[0] !== this.#storedRecord || before[1] !== this.failure) this.dispatchEvent(new Event("change"));
    });
    return this.#turn;
  }

  async #enter() {
    const session = this.#session;
    const record = session.record ?? (await this.#add());
    const { edits, result } = await readAnalysis(record.id);
    this.#stored = { edits: editsText(edits), hasResult: result !== null };
    this.storedVersion = result?.version ?? "";
    session.saved = result;
    if (result && session.has("species")) session.refresh(); // it was named before its saved names were read
    if (this.isRepeat && editsText(session.edits) !== this.#stored.edits) session.startFrom(edits);
    if (result && session.edits.taps?.some((tap) => tap.length === 2))
      session.startFrom(withDirectedTaps(session.edits, result));
    this.#wantsId = result === null && !record.changed.sample_id;
    this.#isStale ||= record === session.record; // a list's copy may be old
    return record;
  }

  async #add() {
    const { file, photo, source, edits } = this.#session;
    const { location_on } = await readSettings();
    const taken_at = source === "camera" ? withZone(new Date()) : (photo.takenAt ?? "");
    const location = location_on ? photo.location : null;
    const { record, arrival } = await addRecord(file, { taken_at, location, edits }, this.#collectionId);
    this.arrival ??= arrival;
    if (this.isRepeat) return record;
    navigator.storage?.persist?.();
    this.lacksPlace = location_on && !location;
    if (this.lacksPlace && source === "camera") {
      // Not awaited. The record's panel shows that a position is missing, and can ask again.
      currentPlace().then(
        (place) => this.change({ location: this.record?.location ?? place }),
        () => {},
      );
    }
    return record;
  }

  /** @param {string} id */
  async #saveFields(id) {
    const patch = this.#unsaved;
    if (Object.keys(patch).length === 0) return;
    this.#storedRecord = await changeRecord(id, patch);
    const since = Object.entries(this.#unsaved).filter(([field, value]) => value !== Reflect.get(patch, field));
    this.#unsaved = Object.fromEntries(since);
  }

  /** @param {string} id */
  async #saveAnalysis(id) {
    const { edits } = this.#session;
    const text = editsText(edits);
    const settled = this.#settled?.edits === edits ? this.#settled : undefined;
    this.#mayReplaceResult ||= text !== this.#stored.edits || !this.#stored.hasResult;
    if (settled ? !this.#mayReplaceResult : text === this.#stored.edits) return;

    const analysis = { edits, result: settled?.result ?? null };
    this.#storedRecord = await saveAnalysis(id, analysis, settled?.thumbnail ?? null, this.#stored.edits);
    this.#stored = { edits: text, hasResult: settled !== undefined };
    this.storedVersion = "";
    if (settled === this.#settled) this.#settled = undefined;
  }

  /** @param {string} id */
  async #readIfStale(id) {
    if (!this.#isStale) return;
    this.#isStale = false;
    // A failed read loses nothing, and the next write reports the cause.
    this.#storedRecord = (await readRecord(id).catch(() => undefined)) ?? this.#storedRecord;
  }

  /** From the photo's name or a code in it. Once, and only after the results, which it would slow down. */
  #findId() {
    if (this.#finding) return;
    const bitmap = structuredClone(this.#session.photo.bitmap);
    this.#finding = this.#turn.then(async () => {
      try {
        const { record } = this;
        if (!record || !this.#wantsId || (await takeIdFromName(record)) || !(await readSettings()).read_codes) return;
        const code = await withCodeReader((reader) => reader.readCode(transfer(bitmap, [bitmap])));
        if (code) await write((transaction) => takeFoundId(transaction, record.id, code, "code"));
      } catch (error) {
        console.warn(error); // the record keeps its counted id
      } finally {
        bitmap.close();
      }
    });
  }
}
