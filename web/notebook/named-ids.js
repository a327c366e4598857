// Sample ids from the photos' file names, by the command's own rule.
import { python } from "../python/client.js";
import { changedNow, updateCollection } from "./collections.js";
import { read, write } from "./database.js";
import { findRecords } from "./lookup.js";
import { takeFoundId } from "./records.js";

/** @typedef {import("./database.js").LeafRecord} LeafRecord */

/**
 * Rejects for a pattern that is none.
 * @param {LeafRecord[]} records
 * @param {string} pattern Empty for the default.
 */
export const idsInNames = (records, pattern) => python.sample_ids({ names: records.map(({ file }) => file), pattern });

/**
 * Gives a new record the id in its name, if its collection takes ids from names.
 * @param {LeafRecord} record
 * @returns {Promise<boolean>} Whether it did.
 */
export async function takeIdFromName(record) {
  const { id_pattern } = (await read((database) => database.get("collections", record.collection_id))) ?? {};
  const [id] = typeof id_pattern === "string" ? await idsInNames([record], id_pattern) : [];
  if (id) await write((transaction) => takeFoundId(transaction, record.id, id, "name"));
  return Boolean(id);
}

/**
 * For the collection's later photos, and for those that it has whose ids were neither typed nor read from a code.
 * @param {string} collectionId
 * @param {string | null} pattern Null counts the later photos again.
 */
export async function setIdPattern(collectionId, pattern) {
  const records = pattern === null ? [] : await findRecords(collectionId);
  const ids = pattern === null ? [] : await idsInNames(records, pattern);
  await write(async (transaction) => {
    await updateCollection(transaction, collectionId, (own) => ({ id_pattern: pattern, ...changedNow(own) }));
    for (const [at, id] of ids.entries()) if (id) await takeFoundId(transaction, records[at].id, id, "name");
  });
}
