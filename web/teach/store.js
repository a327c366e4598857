// The species packs on this device, and which of them are in use.
import { setPacks } from "../python/client.js";
import { connection } from "../storage/connection.js";

/** @typedef {import("../types.js").Edits} Edits */
/** @typedef {{id: string, drawing: string, doubt: string}} TaughtLeaf Its bytes are in "files", under its id. */

/**
 * A photo that is still to be learnt.
 * @typedef {object} Waiting
 * @property {string} id A chosen photo's bytes are in "files" under it. A record's leaf keeps it as its own.
 * @property {string} name
 * @property {string} [record] The notebook's record that it comes from.
 * @property {number} [leaf] Which of that record's leaves.
 * @property {number} [tries]
 */

/**
 * @typedef {object} Tree
 * @property {string} id
 * @property {string} label
 * @property {string} scientific
 * @property {string} [common] An imported tree's everyday name, where that is not its label.
 * @property {TaughtLeaf[]} leaves
 * @property {Waiting[]} [waiting]
 * @property {string[]} [problems] Why photos were left out, until the user has seen it.
 */

/**
 * @typedef {object} Pack
 * @property {string} id Its file is in "files", under this key, once `species` is above 0.
 * @property {string} title
 * @property {number} species How many the file holds.
 * @property {boolean} in_use
 * @property {boolean} [with_built_in] Its user ticks the built-in species beside it.
 * @property {Tree[]} [trees] Once it has been taught or edited on this device.
 * @property {string[]} [removed] The ids of leaves that were taken out, so that the notebook does not bring them back.
 * @property {boolean} [outdated] It has changed since the file was made.
 * @property {number} [changed_at]
 * @property {string} [release] The leafseg whose embeddings its files hold.
 */

/** @type {Pack} */
const BUILT_IN = { id: "built-in", title: "Trees of Europe and eastern North America", species: 253, in_use: true };

/** Fires "change" when any pack has changed, and "use" when the species to choose from have. */
export const library = Object.assign(new EventTarget(), { packs: [BUILT_IN] });

const database = connection("species", [
  (created) => {
    created.createObjectStore("packs", { keyPath: "id" }).add(BUILT_IN);
    created.createObjectStore("files"); // ArrayBuffers, since Safari has lost stored Blobs
  },
]);
const otherTabs = new BroadcastChannel(database.name);
otherTabs.onmessage = ({ data: affectsUse }) => load(affectsUse);

/** @param {{id: string}} pack */
export const isBuiltIn = (pack) => pack.id === BUILT_IN.id;

/** @param {string} id */
export const findPack = (id) => library.packs.find((pack) => pack.id === id);

/** With nothing ticked there would be nothing to say, so the built-in species stand in. */
export function packsInUse() {
  const ticked = library.packs.filter((pack) => pack.in_use && pack.species > 0);
  return ticked.length ? ticked : library.packs.filter(isBuiltIn);
}

/** Empty if there is no such file. @param {string} id */
export const readFile = async (id) => new Uint8Array(await database.read((open) => open.get("files", id)));

/**
 * Runs `work` when no other work of that name is running, in any tab.
 * @template T
 * @param {string} name
 * @param {() => Promise<T>} work
 * @returns {Promise<T>}
 */
export const alone = async (name, work) => await navigator.locks.request(`${database.name}/${name}`, work);

/** @param {boolean} affectsUse */
export async function load(affectsUse) {
  /** @type {Pack[]} */
  const stored = await database.read((open) => open.getAll("packs"));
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
 * Changes or starts a pack and stores files, in one transaction. The files that it no longer needs go too.
 * @param {string} id
 * @param {(pack: Pack | undefined) => Pack | null | undefined} change Nothing in return deletes the pack.
 * @param {Record<string, Uint8Array>} [files]
 */
export async function storePack(id, change, files = {}) {
  const affectsUse = await database.write(async (transaction) => {
    const [packs, stored] = [transaction.objectStore("packs"), transaction.objectStore("files")];
    /** @type {Pack | undefined} */
    const before = await packs.get(id);
    const after = change(before);
    const kept = fileKeys(after);
    await Promise.all([
      after ? packs.put(after) : packs.delete(id),
      ...Object.entries(files).map(([key, bytes]) => kept.has(key) && stored.put(bytes.slice().buffer, key)),
      ...[...fileKeys(before)].map((key) => kept.has(key) || stored.delete(key)),
    ]);
    return isUsed(before) !== isUsed(after) || (isUsed(after) && id in files);
  });
  otherTabs.postMessage(affectsUse);
  await load(affectsUse);
}

/** The same, for a pack that is there. One that was deleted meanwhile stays deleted.
 * @type {(id: string, change: (pack: Pack) => Partial<Pack>, files?: Record<string, Uint8Array>) => Promise<void>} */
export const changePack = (id, change, files) => storePack(id, (pack) => pack && { ...pack, ...change(pack) }, files);

/** A change that the pack's file must follow. @type {typeof changePack} */
export const editPack = (id, change, files) =>
  changePack(
    id,
    (pack) => ({ ...change(pack), outdated: true, changed_at: Math.max(Date.now(), (pack.changed_at ?? 0) + 1) }),
    files,
  );

/** @type {(pack: Pack, treeId: string, change: (tree: Tree) => Partial<Tree>) => Partial<Pack>} */
export const withTree = ({ trees = [] }, treeId, change) => ({
  trees: trees.map((tree) => (tree.id === treeId ? { ...tree, ...change(tree) } : tree)),
});

/** @returns {Tree} */
export const newTree = (label = "") => ({ id: crypto.randomUUID(), label, scientific: "", leaves: [] });

/** @param {Uint8Array<ArrayBuffer>} bytes */
export const digest = async (bytes) => new Uint32Array(await crypto.subtle.digest("SHA-256", bytes)).join("-");

/** @param {Pack | null | undefined} pack */
const isUsed = (pack) => Boolean(pack?.in_use && pack.species > 0);

/** @param {Pack | null | undefined} pack */
function fileKeys(pack) {
  const parts = (pack?.trees ?? []).flatMap(({ leaves, waiting = [] }) => [...leaves, ...waiting]);
  return new Set(pack ? [pack.id, ...parts.map(({ id }) => id)] : []);
}
