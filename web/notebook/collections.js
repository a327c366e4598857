// Collections, and the sample ids that they hand out.
import { database, write } from "./database.js";
import { putSettings, readSettings } from "./settings.js";
import { emptyTally } from "./tally.js";

/** @typedef {import("./database.js").Collection} Collection */
/** @typedef {import("./database.js").Transaction} Transaction */

/** @returns {Promise<Collection[]>} */
export async function listCollections() {
  return (await (await database()).getAll("collections")).sort((a, b) => a.name.localeCompare(b.name));
}

/**
 * The collection that new photos go to. The first photo makes one.
 * @param {Transaction} transaction
 * @returns {Promise<Collection>}
 */
export async function currentCollection(transaction) {
  const { collection_id } = await readSettings(transaction);
  const store = transaction.objectStore("collections");
  const found = (await store.get(collection_id)) ?? (await store.getAll(null, 1))[0];
  const collection =
    found ?? (await putNew(transaction, { id: crypto.randomUUID(), name: "My leaves", next_id: "001" }));
  if (collection.id !== collection_id) await putSettings(transaction, { collection_id: collection.id });
  return collection;
}

/** @param {{name: string, next_id: string}} fields */
export function startCollection(fields) {
  return write(async (transaction) => {
    const { id } = await putNew(transaction, { id: crypto.randomUUID(), ...fields });
    await putSettings(transaction, { collection_id: id });
  });
}

/**
 * Stores an empty collection, under a name that no other has.
 * @param {Transaction} transaction
 * @param {{id: string, name: string, next_id: string}} fields
 * @returns {Promise<Collection>}
 */
export async function putNew(transaction, { id, name, next_id }) {
  const collection = { id, name: await freeName(transaction, id, name), next_id, tally: emptyTally() };
  await transaction.objectStore("collections").add(collection);
  return collection;
}

/**
 * @param {string} id
 * @param {{name?: string, next_id?: string}} patch
 */
export function changeCollection(id, patch) {
  return write(async (transaction) => {
    const store = transaction.objectStore("collections");
    const collection = { ...(await store.get(id)), ...patch };
    await store.put({ ...collection, name: await freeName(transaction, id, collection.name) });
  });
}

/**
 * Tables tell collections apart by name alone.
 * @param {Transaction} transaction
 * @param {string} id
 * @param {string} name
 */
async function freeName(transaction, id, name) {
  /** @type {Collection[]} */
  const all = await transaction.objectStore("collections").getAll();
  let free = name;
  for (let copy = 2; all.some((other) => other.id !== id && other.name === free); copy++) free = `${name} (${copy})`;
  return free;
}

/**
 * Hands out the collection's next id that no record has.
 * @param {Transaction} transaction
 * @param {Collection} collection
 */
export async function takeSampleId(transaction, collection) {
  const used = transaction.objectStore("records").index("sample");
  let id = collection.next_id;
  while (await used.count([collection.id, id])) id = following(id);
  await transaction.objectStore("collections").put({ ...collection, next_id: following(id) });
  return id;
}

/**
 * The id with its last number one higher, and as wide: "oak-007b" gives "oak-008b", and "oak" gives "oak-2".
 * @param {string} id
 */
export function following(id) {
  const next = id.replace(/\d+(?=\D*$)/, (digits) => `${BigInt(digits) + 1n}`.padStart(digits.length, "0"));
  return next === id ? `${id}-2` : next;
}
