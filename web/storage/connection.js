// A connection to an IndexedDB database, opened again whenever the browser has closed it.
import { openDB, wrap } from "idb";
import { siteKey } from "./memo.js";

/** @typedef {import("idb").IDBPDatabase} Database */
/** @typedef {import("idb").IDBPTransaction<unknown, string[], "readwrite" | "versionchange">} Transaction */
/** @typedef {(database: Database, transaction: Transaction) => unknown} Upgrade */

export const LOW_SPACE_BYTES = 100e6;
const OPENING_MS = 20_000; // Safari can leave an opening unanswered for ever.
// iOS closes connections in the background, with no event. An eviction aborts what is under way.
const CLOSED = ["InvalidStateError", "UnknownError", "AbortError"];

/** idb's reads leave their transaction's promise unheard. Its error is the request's too, and is dealt with there. */
function hearTransaction(/** @type {Event} */ { target }) {
  const transaction = target instanceof IDBRequest ? target.transaction : target;
  if (transaction instanceof IDBTransaction) wrap(transaction).done.catch(() => {});
}

/**
 * @param {string} role Such as "notebook".
 * @param {Upgrade[]} upgrades Step i takes the database from version i to i + 1. Never change one that was released.
 */
export function connection(role, upgrades) {
  const name = siteKey(role);
  /** @type {Promise<Database> | undefined} */
  let opening;

  function forget() {
    opening?.then((database) => database.close()).catch(() => {}); // whoever waited for it has the error
    opening = undefined;
  }

  /** @returns {Promise<Database>} */
  const open = () =>
    new Promise((resolve, reject) => {
      const timer = setTimeout(() => reject(new Error("The browser's storage does not answer.")), OPENING_MS);
      openDB(name, upgrades.length, {
        async upgrade(database, from, _, transaction) {
          clearTimeout(timer);
          for (const step of upgrades.slice(from)) await step(database, transaction);
        },
        blocking: forget, // or the newer leafseg in another tab would wait for ever
        terminated: forget,
      }).then((database) => {
        for (const type of ["error", "abort"]) database.addEventListener(type, hearTransaction);
        resolve(database);
      }, reject);
    });

  /**
   * Runs `work`, and once more on a new connection if the old one proves closed.
   * @template T
   * @param {(database: Database) => Promise<T>} work
   * @returns {Promise<T>}
   */
  async function use(work, mayRetry = true) {
    opening ??= open();
    const used = opening;
    let database;
    try {
      database = await used;
      return await work(database);
    } catch (error) {
      const isClosed = CLOSED.includes(/** @type {Error} */ (error).name);
      if ((isClosed || !database) && opening === used) forget();
      if (isClosed && mayRetry) return use(work, false);
      throw error;
    }
  }

  /**
   * Runs `work` in one transaction: all of it reaches the disk, or none.
   * @template T
   * @param {(transaction: Transaction) => Promise<T>} work It may await only the transaction's own requests, and may run twice.
   */
  const write = (work) =>
    use(async (database) => {
      const transaction = database.transaction([...database.objectStoreNames], "readwrite", { durability: "strict" });
      const working = work(transaction).catch((error) => {
        if (!transaction.error) transaction.abort();
        throw transaction.error ?? error;
      });
      const [answer] = await Promise.all([working, transaction.done]);
      return answer;
    });

  return { name, read: use, write };
}
