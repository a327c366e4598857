// A pack's file: making it from the taught leaves, putting it to use, importing it, and taking it apart to edit.
import { python } from "../python/client.js";
import {
  alone,
  changePack,
  digest,
  editPack,
  findPack,
  isBuiltIn,
  library,
  newTree,
  packsInUse,
  readFile,
  storePack,
} from "./store.js";

/** @typedef {import("./store.js").Pack} Pack */
/** @typedef {import("../python/core.js").Catalogue} Catalogue */

const LARGEST_FILE = 100e6;

/** Brings the file up to date with every edit. @param {string} id */
export const updateFile = (id) =>
  alone(`file/${id}`, async () => {
    await changePack(id, () => ({})); // by then, a name that was still being typed is stored
    for (let pack = findPack(id); pack?.outdated; pack = findPack(id)) {
      const { changed_at } = pack;
      const { species, bytes } = await makeFile(pack);
      await changePack(id, (now) => ({ species, outdated: now.changed_at !== changed_at }), { [id]: bytes });
    }
  });

/** @param {Pack} pack */
async function makeFile({ id, title, trees, species, with_built_in = false }) {
  const header = { id, title, with_built_in };
  if (!trees) return { species, bytes: await python.refreshed_pack({ pack: await readFile(id), header }) };
  const taught = await Promise.all(
    trees.map(async ({ label, scientific, common = "", leaves }, index) => ({
      label: label.trim() || scientific.trim() || `Tree ${index + 1}`,
      scientific: scientific.trim(),
      common,
      leaves: await Promise.all(leaves.map((leaf) => readFile(leaf.id))),
    })),
  ).then((all) => all.filter(({ leaves }) => leaves.length));
  return {
    species: new Set(taught.map(({ label, scientific }) => scientific || label)).size,
    bytes: taught.length ? await python.join_packs({ header, trees: taught }) : new Uint8Array(),
  };
}

/** Ticks it, and the built-in species as its maker had them. @param {string} id */
export async function usePack(id) {
  await changePack(id, () => ({ in_use: true }));
  const builtIn = library.packs.filter(isBuiltIn)[0];
  await changePack(builtIn.id, () => ({ in_use: findPack(id)?.with_built_in ?? false }));
  navigator.storage?.persist?.();
}

/** The packs in use remember whether the built-in species are ticked beside them. @type {(pack: Pack, isTicked: boolean) => Promise<void>} */
export async function tickPack(pack, isTicked) {
  // The built-in species may be in use only as a stand-in, and must not drop out unasked.
  for (const other of packsInUse()) if (!other.in_use) await changePack(other.id, () => ({ in_use: true }));
  await changePack(pack.id, () => ({ in_use: isTicked }));
  if (!isBuiltIn(pack)) return;
  for (const own of packsInUse().filter((each) => !isBuiltIn(each))) {
    await editPack(own.id, () => ({ with_built_in: isTicked }));
  }
}

/**
 * Rejects with the cause if the file is no pack.
 * @param {File} file
 * @param {(old: Pack) => Promise<boolean | undefined>} mayReplace Asked where replacing could lose something. False keeps both, and nothing gives up.
 * @returns {Promise<string | undefined>} What happened, if anything did.
 */
export async function importPack(file, mayReplace) {
  if (file.size > LARGEST_FILE) throw new Error("This file is too large for a species pack.");
  const given = new Uint8Array(await file.arrayBuffer());
  const bytes = await withNewEmbeddings(given);
  const contents = await python.catalogue({ pack: bytes });
  const isOwnId = /^[\w-]{32,80}$/.test(contents.id);
  const [id, title] = [isOwnId ? contents.id : await digest(given), contents.title || file.name];
  const old = findPack(id) ?? library.packs.find((pack) => pack.title === title && !isBuiltIn(pack));
  const replaces = old && ((await isMereCopy(old, id, contents)) || (await mayReplace(old)));
  if (old && replaces === undefined) return undefined;

  const isBeside = old && !replaces;
  const key = isBeside && old.id === id ? crypto.randomUUID() : id;
  const { species, with_built_in } = contents;
  /** @type {Pack} */
  const pack = { id: key, title, species: species.length, in_use: true, with_built_in, changed_at: Date.now() };
  const renamed = isBeside ? { title: `${title} (2)`, outdated: true } : {};
  await storePack(key, () => ({ ...pack, ...renamed, release: VERSION }), { [key]: bytes });
  if (old && replaces && old.id !== key) await storePack(old.id, () => null);
  await usePack(key);
  return replaces ? `${title} has replaced the old pack.` : `${title} is now in use.`;
}

/**
 * Whether a stored pack is an earlier copy of this one, with no work done on it here.
 * @type {(old: Pack, id: string, contents: Catalogue) => Promise<boolean>}
 */
async function isMereCopy(old, id, contents) {
  if (old.trees || old.id === id) return !old.trees;
  const earlier = await python.catalogue({ pack: await readFile(old.id) });
  const labels = new Set(contents.species.map(({ label }) => label));
  return !(earlier.id && contents.id) && earlier.species.some(({ label }) => labels.has(label));
}

/** Gives an imported pack its trees and leaves, so that it can be edited. @param {string} id */
export async function unpack(id) {
  const pack = await readFile(id);
  const [contents, leaves] = await Promise.all([python.pack_contents({ pack }), python.split_pack({ pack })]);
  /** @type {Record<string, Uint8Array>} */
  const files = {};
  let end = 0;
  const trees = contents.trees.map(({ drawings, sizes, label, scientific, common }) => ({
    ...newTree(label),
    scientific,
    common: common || undefined,
    leaves: drawings.map((drawing, index) => {
      const leaf = { id: crypto.randomUUID(), drawing, doubt: "" };
      files[leaf.id] = leaves.subarray(end, end + sizes[index]);
      end += sizes[index];
      return leaf;
    }),
  }));
  await changePack(id, (stored) => ({ trees: stored.trees ?? trees }), files);
}

/** Once after an update, or Python would embed every taught leaf anew at each start. @param {Pack} pack */
export const renewEmbeddings = ({ id, species, trees = [] }) =>
  alone(`file/${id}`, async () => {
    const keys = [...(species ? [id] : []), ...trees.flatMap(({ leaves }) => leaves.map((leaf) => leaf.id))];
    /** @type {Record<string, Uint8Array>} */
    const files = {};
    for (const key of keys) files[key] = await withNewEmbeddings(await readFile(key));
    await changePack(id, () => ({ release: VERSION }), files);
  });

/** @param {Uint8Array<ArrayBuffer>} pack */
export async function withNewEmbeddings(pack) {
  const renewed = await python.refreshed_pack({ pack });
  return renewed.length ? renewed : pack;
}
