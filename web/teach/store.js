// The species packs on this device, and which of them are in use.
import { openDB } from "idb";
import { setPacks } from "../python/client.js";

/** @typedef {{id: string, drawing: string, doubt: string}} TaughtLeaf Its bytes are in "files", under its id. */
/** @typedef {{id: string, label: string, scientific: string, leaves: TaughtLeaf[]}} Tree */

/**
 * @typedef {object} Pack
 * @property {string} id Its file is in "files", under this key, once `species` is above 0.
 * @property {string} title
 * @property {number} species How many the file holds.
 * @property {boolean} in_use
 * @property {number} [changed_at] When its file was last made.
 * @property {Tree[]} [trees] If it is taught on this device.
 * @property {boolean} [outdated] The trees have changed since the file was made.
 */

/** @type {Pack} */
const BUILT_IN = { id: "built-in", title: "Trees of the north-eastern United States", species: 159, in_use: true };

// Every site under one GitHub account shares an origin.
const NAME = `leafseg:${new URL(".", location.href).pathname}species`;

/** Fires "change" when any pack has changed, and "use" when the species to choose from have. */
export const library = Object.assign(new EventTarget(), { packs: [BUILT_IN] });

/** @type {Promise<import("idb").IDBPDatabase> | undefined} */
let opening;
const otherTabs = new BroadcastChannel(NAME);
otherTabs.onmessage = ({ data: affectsUse }) => load(affectsUse);

function database() {
  opening ??= openDB(NAME, 1, {
    upgrade(created) {
      created.createObjectStore("packs", { keyPath: "id" }).add(BUILT_IN);
      created.createObjectStore("files"); // ArrayBuffers, since Safari has lost stored Blobs
    },
    blocking() {
      opening?.then((open) => open.close());
      opening = undefined;
    },
  });
  return opening;
}

/** @param {Pack} pack */
export const isBuiltIn = (pack) => pack.id === BUILT_IN.id;

/** With nothing ticked there would be nothing to say, so the built-in species stand in. */
export function packsInUse() {
  const ticked = library.packs.filter((pack) => pack.in_use && pack.species > 0);
  return ticked.length ? ticked : library.packs.filter(isBuiltIn);
}

/** @param {string} id */
export const readFile = async (id) => new Uint8Array(await (await database()).get("files", id));

/** @param {boolean} affectsUse */
export async function load(affectsUse) {
  /** @type {Pack[]} */
  const stored = await (await database()).getAll("packs");
  const own = stored.filter((pack) => !isBuiltIn(pack)).sort((a, b) => a.title.localeCompare(b.title));
  library.packs = [{ ...BUILT_IN, in_use: stored.find(isBuiltIn)?.in_use ?? true }, ...own];
  if (affectsUse) {
    const files = await Promise.all(packsInUse().map((pack) => (isBuiltIn(pack) ? null : readFile(pack.id))));
    setPacks(files.some(Boolean) ? files : []);
    library.dispatchEvent(new Event("use"));
  }
  library.dispatchEvent(new Event("change"));
}

/**
 * Changes or starts a pack and stores files, in one transaction. The files of leaves that it drops go too.
 * @param {string} id
 * @param {(pack: Pack) => Pack | null} change Null deletes the pack.
 * @param {Record<string, Uint8Array>} [files]
 */
export async function changePack(id, change, files = {}) {
  const transaction = (await database()).transaction(["packs", "files"], "readwrite", { durability: "strict" });
  const [packs, stored] = [transaction.objectStore("packs"), transaction.objectStore("files")];
  /** @type {Pack} */
  const before = (await packs.get(id)) ?? { id, title: "My trees", species: 0, in_use: false };
  const after = change(before);
  const kept = fileKeys(after);
  await Promise.all([
    after
      ? packs.put(id in files && after.changed_at === before.changed_at ? { ...after, changed_at: Date.now() } : after)
      : packs.delete(id),
    ...Object.entries(files).map(([key, bytes]) => kept.has(key) && stored.put(bytes.slice().buffer, key)),
    ...[...fileKeys(before)].map((key) => kept.has(key) || stored.delete(key)),
    transaction.done,
  ]);
  const affectsUse = id in files || before.in_use !== (after?.in_use ?? false);
  otherTabs.postMessage(affectsUse);
  await load(affectsUse);
}

/** @param {Pack | null} pack */
const fileKeys = (pack) =>
  new Set(pack ? [pack.id, ...(pack.trees ?? []).flatMap(({ leaves }) => leaves.map(({ id }) => id))] : []);
