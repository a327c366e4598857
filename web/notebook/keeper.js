// Keeps a photo's session in the notebook: the photo at once, then each correction and result as it comes.
import { transfer } from "comlink";
import { helperWorker } from "../photos/helper-worker.js";
import { currentPlace } from "./location.js";
import { readAnalysis } from "./lookup.js";
import { addRecord, changeRecord, editsText, saveAnalysis, takeIdFromCode } from "./records.js";
import { readSettings } from "./settings.js";
import { drawThumbnail } from "./thumbnail.js";
import { withZone } from "./time.js";

/** @typedef {import("./database.js").LeafRecord} LeafRecord */

/** @type {ReturnType<typeof helperWorker<typeof import("./codes.worker.js").api>>} */
const withCodeReader = helperWorker("codes.worker.js", "The code reader did not start.");

/** Fires "change" when `record` or `failure` changes. */
export class Keeper extends EventTarget {
  /** @type {LeafRecord | undefined} */
  record;
  /** @type {unknown} Why something is not saved. */
  failure;
  /** Whether the very same photo was in the collection already. */
  isRepeat = false;
  /** The version that computed the stored result. */
  storedVersion = "";
  #session;
  #collectionId;
  /** @type {{edits: string | null, hasResult: boolean}} The stored edits as JSON; null to replace whatever is there. */
  #stored = { edits: null, hasResult: false };
  /** Only looking at an old record must not replace its result with a newer version's. */
  #mayReplaceResult = false;
  /** @type {import("./records.js").Analysis & {thumbnail: ArrayBuffer} | undefined} */
  #settled;
  /** @type {Promise<void> | undefined} */
  #code;
  #wantsCode = false;
  #turn = Promise.resolve();

  /**
   * @param {import("../editor/session.js").Session} session
   * @param {string} [collectionId] By default, the current one.
   */
  constructor(session, collectionId) {
    super();
    this.#session = session;
    this.#collectionId = collectionId;
    session.addEventListener("change", () => this.#takeTurn(false));
    session.addEventListener("settled", () => {
      // Taken now, since the session's pixels may be gone when the write's turn comes.
      const { result = null, edits, photo } = session;
      this.#settled = { result, edits, thumbnail: drawThumbnail(photo, result?.leaves ?? []) };
      this.#readCode();
      this.#takeTurn(false);
    });
    /** Resolves when the photo is stored, or has failed to be. */
    this.entered = this.save();
  }

  /** Stores whatever is not stored yet, after earlier writes. Look at `failure` then. */
  save() {
    return this.#takeTurn(true);
  }

  /** @param {boolean} mayRetry Whether to go on after a failure. Unasked, that would only repeat its message. */
  #takeTurn(mayRetry) {
    this.#turn = this.#turn.then(async () => {
      if (this.failure && !mayRetry) return;
      const before = [this.record, this.failure];
      try {
        this.record ??= await this.#enter();
        await this.#saveAnalysis(this.record.id);
        this.failure = undefined;
      } catch (error) {
        this.failure = error;
      }
      if (before[0] !== this.record || before[1] !== this.failure) this.dispatchEvent(new Event("change"));
    });
    return this.#turn;
  }

  /** Stores this session's corrections and result, whatever another tab or version stored. */
  overwrite() {
    this.#stored = { edits: null, hasResult: false };
    this.#session.refresh();
    return this.save();
  }

  /** Resolves when the results, and any id in the photo, are stored or have failed to be. */
  async finished() {
    await this.#session.settled();
    await this.#turn;
    await this.#code;
  }

  async #enter() {
    const session = this.#session;
    /** @type {LeafRecord} */
    const record = session.record ?? (await this.#add());
    const { edits, result } = await readAnalysis(record.id);
    this.#stored = { edits: editsText(edits), hasResult: result !== null };
    this.storedVersion = result?.version ?? "";
    if (this.isRepeat && editsText(session.edits) !== this.#stored.edits) {
      session.edit({ ...Object.fromEntries(Object.keys(session.edits).map((key) => [key, undefined])), ...edits });
    }
    this.#wantsCode = result === null && !record.changed.sample_id && (await readSettings()).read_codes;
    return record;
  }

  async #add() {
    const { file, photo, source, edits } = this.#session;
    const { location_on } = await readSettings();
    const { record, isNew } = await addRecord(file, {
      taken_at: source === "camera" ? withZone(new Date()) : (photo.takenAt ?? ""),
      location: location_on ? photo.location : null,
      edits,
      collection_id: this.#collectionId,
    });
    this.isRepeat = !isNew;
    if (isNew) navigator.storage?.persist?.();
    if (isNew && location_on && source === "camera" && !record.location) {
      // Not awaited. The record's panel shows that a position is missing, and can ask again.
      currentPlace().then(
        (location) => changeRecord(record.id, { location }),
        () => {},
      );
    }
    return record;
  }

  /** @param {string} id */
  async #saveAnalysis(id) {
    const { edits } = this.#session;
    const text = editsText(edits);
    const settled = this.#settled?.edits === edits ? this.#settled : undefined;
    this.#mayReplaceResult ||= text !== this.#stored.edits || !this.#stored.hasResult;
    if (settled ? !this.#mayReplaceResult : text === this.#stored.edits) return;

    const analysis = { edits, result: settled?.result ?? null };
    this.record = await saveAnalysis(id, analysis, settled?.thumbnail ?? null, this.#stored.edits);
    this.#stored = { edits: text, hasResult: settled !== undefined };
    this.storedVersion = "";
    if (settled === this.#settled) this.#settled = undefined;
  }

  /** Once, and only after the results, which it would slow down. */
  #readCode() {
    if (this.#code) return;
    const bitmap = structuredClone(this.#session.photo.bitmap);
    this.#code = this.#turn.then(async () => {
      try {
        const code = this.#wantsCode
          ? await withCodeReader((reader) => reader.readCode(transfer(bitmap, [bitmap])))
          : null;
        if (code && this.record) await takeIdFromCode(this.record.id, code);
      } catch (error) {
        console.warn(error); // the record keeps its counted id
      } finally {
        bitmap.close();
      }
    });
  }
}
