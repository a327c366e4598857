// Photos become taught leaves, and taught leaves a pack. Each leaf is stored as soon as it is learnt.
import { Session } from "../editor/session.js";
import { listCollections } from "../notebook/collections.js";
import { findRecords, readAnalysis, readPhoto } from "../notebook/lookup.js";
import { python } from "../python/client.js";
import { changePack, readFile } from "./store.js";

/** @typedef {import("./store.js").Tree} Tree */
/** @typedef {import("./store.js").Pack} Pack */

/**
 * A photo that waits to be learnt.
 * @typedef {object} Lesson
 * @property {string} id Of the leaf to be.
 * @property {string} treeId
 * @property {() => Promise<{file: File, edits: import("../types.js").Edits}>} fetch
 */

/** @type {(id: string, change: (trees: Tree[]) => Tree[], files?: Record<string, Uint8Array>) => Promise<void>} */
export const changeTrees = (id, change, files) =>
  changePack(id, (pack) => ({ ...pack, trees: change(pack.trees ?? []), outdated: true }), files);

/** @type {(id: string, treeId: string, patch: (tree: Tree) => Partial<Tree>, files?: Record<string, Uint8Array>) => Promise<void>} */
export const changeTree = (id, treeId, patch, files) =>
  changeTrees(id, (trees) => trees.map((tree) => (tree.id === treeId ? { ...tree, ...patch(tree) } : tree)), files);

/** @returns {Tree} */
export const newTree = (label = "") => ({ id: crypto.randomUUID(), label, scientific: "", leaves: [] });

/**
 * Rejects, naming the file, if it shows no leaf.
 * @param {string} packId
 * @param {Lesson} lesson
 */
export async function learn(packId, { id, treeId, fetch }) {
  const { file, edits } = await fetch();
  const session = await Session.open(file, { edits, until: "traits" });
  try {
    await session.settled();
    if (session.error) throw new Error(`${file.name}: ${session.error.message}`);
    if (!session.result?.leaves.length) throw new Error(`${file.name}: no leaf was found, so it was left out.`);
    const bytes = await session.python.leaf_pack();
    const drawing = await session.python.leaf_drawing();
    const leaf = { id, drawing, doubt: session.result.warnings[0]?.message ?? "" };
    await changeTree(packId, treeId, ({ leaves }) => ({ leaves: [...leaves, leaf] }), { [id]: bytes });
  } finally {
    session.close();
  }
}

/**
 * The notebook's leaves with a confirmed species that the pack lacks. Trees are added for them where needed.
 * @param {Pack} pack
 * @returns {Promise<Lesson[]>}
 */
export async function notebookLessons({ id: packId, trees = [] }) {
  const records = (await Promise.all((await listCollections()).map(({ id }) => findRecords(id)))).flat();
  const learnt = new Set(trees.flatMap(({ leaves }) => leaves.map(({ id }) => id)));
  /** @type {Tree[]} */
  const added = [];
  const lessons = records.flatMap((record) => {
    const [id, name] = [`${packId}/${record.id}`, record.confirmed_species.trim()];
    if (!name || learnt.has(id)) return [];
    let tree = [...trees, ...added].find(({ label, scientific }) =>
      [label, scientific].some((own) => isSame(own, name)),
    );
    if (!tree) {
      tree = newTree(name);
      added.push(tree);
    }
    const fetch = async () => ({ file: await readPhoto(record), edits: (await readAnalysis(record.id)).edits });
    return [{ id, treeId: tree.id, fetch }];
  });
  if (added.length)
    await changeTrees(packId, (old) => [...old.filter((tree) => tree.label || tree.leaves.length), ...added]);
  return lessons;
}

/** @type {(one: string, other: string) => boolean} */
const isSame = (one, other) => one.localeCompare(other, undefined, { sensitivity: "accent" }) === 0;

/**
 * Makes the pack's file and puts it to use.
 * @param {Pack} pack
 */
export async function finishPack({ id, title, trees = [] }) {
  const taught = trees.filter(({ leaves }) => leaves.length);
  if (taught.some(({ label }) => !label)) throw new Error("Give each tree a name first.");
  const files = await Promise.all(taught.map(({ leaves }) => Promise.all(leaves.map((leaf) => readFile(leaf.id)))));
  const bytes = await python.join_packs({
    title,
    trees: taught.map(({ label, scientific }, i) => ({ label, scientific, leaves: files[i] })),
  });
  const species = new Set(taught.map(({ label, scientific }) => scientific || label)).size;
  await changePack(id, (pack) => ({ ...pack, species, in_use: true, outdated: false }), { [id]: bytes });
  navigator.storage?.persist?.();
}
