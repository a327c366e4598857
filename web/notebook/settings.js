// The notebook's few choices. They are in the database, so that every tab obeys the same ones.
import { read, write } from "./database.js";

const DEFAULTS = {
  collection_id: "", // where a new tab starts
  location_on: false,
  read_codes: true,
  /** @type {Record<string, number>} The `changed_at` of each species pack, as a backup last held it. */
  packs_backed_up: {},
};
const KEY = "notebook";

/** @typedef {typeof DEFAULTS} Settings */

/**
 * @param {import("./database.js").Transaction} [transaction]
 * @returns {Promise<Settings>}
 */
export async function readSettings(transaction) {
  const stored = transaction
    ? transaction.objectStore("settings").get(KEY)
    : read((database) => database.get("settings", KEY));
  return { ...DEFAULTS, ...(await stored) };
}

/**
 * @param {import("./database.js").Transaction} transaction
 * @param {Partial<Settings>} patch
 */
export async function putSettings(transaction, patch) {
  await transaction.objectStore("settings").put({ ...(await readSettings(transaction)), ...patch }, KEY);
}

/** @param {Partial<Settings>} patch */
export function changeSettings(patch) {
  return write((transaction) => putSettings(transaction, patch));
}
