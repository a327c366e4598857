// The IndexedDB database: its layout, its version, and what to tell the user when it fails.
import { openDB } from "idb";

/**
 * @typedef {object} Collection
 * @property {string} id
 * @property {string} name
 * @property {string} next_id The sample id that the next photo gets.
 * @property {import("./tally.js").Tally} tally
 */

/**
 * What lists show of a result, so that they never load one.
 * @typedef {object} Summary
 * @property {number[]} areas One for each leaf.
 * @property {"cm²" | "px"} unit
 * @property {number} [eaten] The largest leaf's, in per cent.
 * @property {string} species The likeliest, if it is confident.
 * @property {string} warning The first.
 */

/**
 * @typedef {object} LeafRecord
 * @property {string} id
 * @property {string} collection_id
 * @property {string} file The photo's name.
 * @property {number} photo_bytes
 * @property {string} photo_hash
 * @property {string} saved_at ISO 8601, with the zone.
 * @property {number} created_at The same in milliseconds, which orders the grid.
 * @property {string} sample_id
 * @property {string} taken_at Empty if the photo does not say.
 * @property {string} notes
 * @property {string} confirmed_species
 * @property {import("../photos/metadata.js").Place | null} location
 * @property {boolean} checked The user has looked at its warning, and accepts the outline.
 * @property {boolean} deleted
 * @property {Summary | null} summary Null while it waits for its result.
 * @property {Record<string, number>} changed When each field, or `analysis`, last changed: merges go field by field.
 * @property {boolean} backed_up
 * @property {[string, number, number, number]} [order] Its place in the review grid.
 */

/** @typedef {import("idb").IDBPDatabase} Database */
/** @typedef {import("idb").IDBPTransaction<unknown, string[], "readwrite">} Transaction */

// Every site under one GitHub account shares an origin.
const NAME = `leafseg:${new URL(".", location.href).pathname}notebook`;

/** Step i takes the database from version i to i + 1. Add steps; never change one that was released. */
const UPGRADES = [
  (/** @type {Database} */ database) => {
    database.createObjectStore("collections", { keyPath: "id" });
    const records = database.createObjectStore("records", { keyPath: "id" });
    records.createIndex("order", "order");
    records.createIndex("photo", ["collection_id", "photo_hash"]);
    records.createIndex("sample", ["collection_id", "sample_id"]);
    // By record id. Bytes are ArrayBuffers, since Safari has lost stored Blobs.
    for (const store of ["analyses", "figures", "photos", "thumbnails"]) database.createObjectStore(store);
    database.createObjectStore("settings");
  },
];

/** @type {Promise<Database> | null} */
let opening = null;

export function database() {
  const forget = () => {
    opening = null;
  };
  opening ??= openDB(NAME, UPGRADES.length, {
    upgrade(upgrading, from) {
      for (const step of UPGRADES.slice(from)) step(upgrading);
    },
    blocking() {
      opening?.then((open) => open.close()); // or the newer leafseg in another tab would wait for ever
      forget();
    },
    terminated: forget,
  }).catch((error) => {
    forget();
    throw error;
  });
  return opening;
}

const otherTabs = new BroadcastChannel(NAME);
/** @type {Set<() => void>} */
const watchers = new Set();
const tellWatchers = () => {
  for (const watcher of watchers) watcher();
};
otherTabs.onmessage = tellWatchers;

/**
 * Calls `watcher` after each write by any tab, until the returned function is called.
 * @param {() => void} watcher
 */
export function watch(watcher) {
  watchers.add(watcher);
  return () => void watchers.delete(watcher);
}

/**
 * Runs `work` in one transaction: all of it reaches the disk, or none.
 * @template T
 * @param {(transaction: Transaction) => Promise<T>} work It may await nothing but the transaction's own requests.
 */
export async function write(work) {
  const open = await database();
  const transaction = open.transaction([...open.objectStoreNames], "readwrite", { durability: "strict" });
  const working = work(transaction).catch((error) => {
    if (!transaction.error) transaction.abort();
    throw transaction.error ?? error;
  });
  const [answer] = await Promise.all([working, transaction.done]);
  otherTabs.postMessage(null);
  tellWatchers();
  return answer;
}

/**
 * Why the notebook failed, and what to do.
 * @param {unknown} error
 */
export function explain(error) {
  const { name, message } = /** @type {Error} */ (error);
  if (name === "QuotaExceededError")
    return "This device is full. Free some space, or back up a collection and delete it.";
  if (name === "VersionError") return "A newer leafseg has updated the notebook. Reload this page to go on.";
  if (name === "SecurityError") return "This browser forbids storage here. Allow site data, or leave private mode.";
  return message;
}
