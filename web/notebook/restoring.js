// A backup, merged into the notebook. Nothing that the notebook holds is removed, and each field keeps its later change.
import { BlobReader, ZipReader } from "@zip.js/zip.js/lib/zip-core-native.js";
import { restorePack } from "../teach/backup.js";
import { markPacksBackedUp } from "./backed-up.js";
import { chooseCollection, putNew, updateCollection } from "./collections.js";
import { write } from "./database.js";
import { readRecord } from "./lookup.js";
import { FIELDS, putAnalysis, putRecord, summarise } from "./records.js";

/** @typedef {import("./database.js").LeafRecord} LeafRecord */
/** @typedef {{record: LeafRecord, analysis: import("./records.js").Analysis, thumbnail: ArrayBuffer | null, photo: ArrayBuffer | null}} Incoming */
/** @typedef {{id: string, title: string, in_use: boolean, changed_at: number, bytes: import("../python/core.js").Bytes}} BackupPack */
/** @typedef {Pick<import("./database.js").Collection, "id" | "name" | "next_id" | "id_pattern" | "changed_at" | "erased">} BackupCollection */

/** Each transaction waits for the disk, so records share one. */
const BATCH = { records: 50, bytes: 20e6 };
const TEXT_FIELDS = [
  "id",
  "collection_id",
  "file",
  "photo_hash",
  "saved_at",
  "sample_id",
  "taken_at",
  "notes",
  "confirmed_species",
];

/**
 * @param {File} file
 * @param {(done: number, total: number) => void} onProgress
 */
export async function restore(file, onProgress) {
  const { index, read } = await openBackup(file);
  const records = { added: 0, updated: 0, unchanged: 0, "in the bin": 0 };
  /** @type {string[]} */
  const damaged = [];
  await write(async (transaction) => {
    for (const collection of index.collections) await mergeCollection(transaction, collection);
  });
  const photos = ["photos", "bin"].flatMap((folder) =>
    Object.entries(index[folder] ?? {}).map(([id, name]) => ({ id, name, folder })),
  );
  const collectionIds = new Set(index.collections.map((/** @type {BackupCollection} */ { id }) => id));
  /** @type {Incoming[]} */
  let batch = [];
  for (const [done, { id, name, folder }] of photos.entries()) {
    const isKnown = Boolean(await readRecord(id));
    const incoming = await readIncoming(id, isKnown ? null : `${folder}/${name}`, read).catch(() => null);
    if (incoming && collectionIds.has(incoming.record.collection_id)) batch.push(incoming);
    else damaged.push(name);
    const bytes = batch.reduce((sum, { photo }) => sum + (photo?.byteLength ?? 0), 0);
    if (batch.length < BATCH.records && bytes < BATCH.bytes && done + 1 < photos.length) continue;
    const outcomes = await write(async (transaction) => {
      /** @type {(keyof typeof records)[]} */
      const merged = [];
      for (const each of batch) merged.push(await merge(transaction, each));
      return merged;
    });
    for (const outcome of outcomes) records[outcome] += 1;
    batch = [];
    onProgress(done + 1, photos.length);
  }
  let packs = 0;
  for (const { file: name, ...pack } of index.packs ?? []) {
    try {
      if (!(await restorePack({ ...pack, bytes: new Uint8Array(await read(name)) }))) continue;
      await markPacksBackedUp([pack]);
      packs += 1;
    } catch (error) {
      if (/** @type {Error} */ (error).name === "QuotaExceededError") throw error;
      damaged.push(name);
    }
  }
  if (records.added) await chooseCollection(index.collections[0].id);
  return { records, packs, damaged };
}

/**
 * Takes the later name and next id, and moves to the bin the records that the backup's notebook had erased.
 * @param {import("./database.js").Transaction} transaction
 * @param {BackupCollection} incoming
 */
async function mergeCollection(transaction, { id, name, next_id, id_pattern, changed_at = 0, erased = {} }) {
  if (!(await transaction.objectStore("collections").count(id))) await putNew(transaction, { id, name, next_id });
  await updateCollection(transaction, id, (own) => ({
    ...(changed_at > (own.changed_at ?? 0) && { name, next_id, id_pattern, changed_at }),
    erased: { ...own.erased, ...erased },
  }));
  for (const [recordId, time] of Object.entries(erased)) {
    const record = await transaction.objectStore("records").get(recordId);
    if (record) await putRecord(transaction, deletedAt(record, time));
  }
}

/**
 * The record in the bin, unless it was taken out of there after `time`.
 * @param {LeafRecord} record
 * @param {number | undefined} time
 */
function deletedAt(record, time = 0) {
  return time > (record.changed.deleted ?? 0)
    ? { ...record, deleted: true, changed: { ...record.changed, deleted: time } }
    : record;
}

/** @param {File} file */
async function openBackup(file) {
  const entries = await new ZipReader(new BlobReader(file), { checkSignature: true, useWebWorkers: false })
    .getEntries()
    .catch(() => {
      throw new Error(`${file.name} is no ZIP file, or was cut short. Nothing was changed.`);
    });
  const byName = new Map(entries.map((entry) => [entry.filename, entry]));
  /** @param {string} name */
  const read = async (name) => {
    const entry = byName.get(name);
    if (!entry || entry.directory) throw new Error(`${name} is missing`);
    return entry.arrayBuffer();
  };
  const index = await read(BACKUP.index)
    .then(parse)
    .catch(() => null);
  if (index?.format !== BACKUP.format)
    throw new Error(`${file.name} is no leafseg backup, or is damaged. Nothing was changed.`);
  if (index.version > BACKUP.version)
    throw new Error(`${file.name} is from a newer leafseg. Update this one to restore it.`);
  if (!Array.isArray(index.collections) || !index.photos)
    throw new Error(`${file.name} is damaged: its index is incomplete. Nothing was changed.`);
  return { index, read };
}

/**
 * Rejects if anything but the thumbnail is missing or damaged.
 * @param {string} id
 * @param {string | null} photoName
 * @param {(name: string) => Promise<ArrayBuffer>} read
 * @returns {Promise<Incoming>}
 */
async function readIncoming(id, photoName, read) {
  const { edits, result, collection, ...record } = parse(await read(`records/${id}.json`));
  const isSound = TEXT_FIELDS.every((field) => typeof record[field] === "string") && Number.isFinite(record.created_at);
  if (!isSound || record.id !== id || !record.changed.analysis) throw new Error("The record lacks a field");
  const photo = photoName === null ? null : await read(photoName);
  return {
    record: { ...record, summary: summarise(result), backed_up: true },
    analysis: { edits, result },
    thumbnail: await read(`records/${id}.jpg`).catch(() => null),
    photo,
  };
}

/**
 * @param {import("./database.js").Transaction} transaction
 * @param {Incoming} incoming
 */
async function merge(transaction, { record, analysis, thumbnail, photo }) {
  /** @type {LeafRecord | undefined} */
  const own = await transaction.objectStore("records").get(record.id);
  if (!own) {
    if (!photo) throw new Error("A record was deleted for good meanwhile. Restore the backup again.");
    await transaction.objectStore("photos").put(photo, record.id);
    await putAnalysis(transaction, record.id, analysis, thumbnail);
    const { erased } = await transaction.objectStore("collections").get(record.collection_id);
    return (await putRecord(transaction, deletedAt(record, erased?.[record.id]))).deleted ? "in the bin" : "added";
  }
  const later = [...FIELDS, /** @type {const} */ ("analysis")].filter(
    (field) => record.changed[field] > (own.changed[field] ?? 0),
  );
  for (const field of later) {
    own.changed[field] = record.changed[field];
    if (field === "analysis") {
      own.summary = record.summary;
      await putAnalysis(transaction, own.id, analysis, thumbnail);
    } else Object.assign(own, { [field]: record[field] });
    if (field === "sample_id") own.id_from = record.id_from;
    if (field === "checked") own.checked_warning = record.checked_warning;
  }
  if (later.length) await putRecord(transaction, own);
  return own.deleted ? "in the bin" : later.length ? "updated" : "unchanged";
}

/** @param {ArrayBuffer} bytes */
const parse = (bytes) => JSON.parse(new TextDecoder().decode(bytes));
