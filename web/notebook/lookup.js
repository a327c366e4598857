// Reading and finding records.
import { searchableNames } from "../species/record-names.js";
import { read } from "./database.js";

/** @typedef {import("./database.js").LeafRecord} LeafRecord */
/** @typedef {import("./records.js").Analysis} Analysis */

/**
 * @param {string} id
 * @returns {Promise<LeafRecord | undefined>}
 */
export async function readRecord(id) {
  return read((database) => database.get("records", id));
}

/**
 * @param {string} id
 * @returns {Promise<Analysis>}
 */
export async function readAnalysis(id) {
  return JSON.parse(await readStored("analyses", id));
}

/** @param {LeafRecord} record */
export async function readPhoto({ id, file }) {
  return new File([await readStored("photos", id)], file);
}

/**
 * A part of a record as it is stored: text for an analysis or its figures, and otherwise an ArrayBuffer.
 * @param {"analyses" | "figures" | "photos" | "thumbnails"} store
 * @param {string} id
 */
export async function readStored(store, id) {
  return read((database) => database.get(store, id));
}

/**
 * Whether another record of the collection has this one's sample id.
 * @param {LeafRecord} record
 */
export async function sharesItsId({ id, collection_id, sample_id }) {
  const namesakes = await read((database) => database.getAllFromIndex("records", "sample", [collection_id, sample_id]));
  return namesakes.some((other) => other.id !== id && !other.deleted);
}

/**
 * A collection's records, doubtful ones first and then the newest.
 * @param {string} collectionId
 * @param {{deleted?: boolean, search?: string, limit?: number}} [options]
 * @returns {Promise<LeafRecord[]>}
 */
export async function findRecords(collectionId, { deleted = false, search = "", limit } = {}) {
  const words = folded(search).split(/\s+/).filter(Boolean);
  const range = shelf(collectionId, deleted);
  /** @type {LeafRecord[]} */
  const records = await read((database) =>
    database.getAllFromIndex("records", "order", range, words.length ? undefined : limit),
  );
  if (words.length === 0) return records;
  const speciesOf = await searchableNames(records);
  return records
    .filter((record) => {
      const { sample_id, notes, file, taken_at, saved_at } = record;
      const text = folded([sample_id, notes, speciesOf(record), file, (taken_at || saved_at).slice(0, 10)].join(" "));
      return words.every((word) => text.includes(word));
    })
    .slice(0, limit);
}

/** @param {string} text */
export function folded(text) {
  return text
    .normalize("NFD")
    .replace(/\p{Diacritic}/gu, "")
    .toLowerCase();
}

/**
 * The range of the "order" index that holds a collection's records, or its bin.
 * @param {string} collectionId
 * @param {boolean} deleted
 */
export function shelf(collectionId, deleted) {
  return IDBKeyRange.bound([collectionId, Number(deleted)], [collectionId, Number(deleted), Number.POSITIVE_INFINITY]);
}
