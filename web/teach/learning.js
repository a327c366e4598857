// Photos become taught leaves. Each is stored before it is learnt, so that a killed tab loses none.
import { Session } from "../editor/session.js";
import { listCollections } from "../notebook/collections.js";
import { findRecords, readAnalysis, readPhoto, readRecord } from "../notebook/lookup.js";
import { toast } from "../ui/toast.js";
import { renewEmbeddings, updateFile } from "./packs.js";
import { alone, changePack, digest, editPack, isBuiltIn, library, load, newTree, readFile, withTree } from "./store.js";

/** @typedef {import("./store.js").Tree} Tree */
/** @typedef {import("./store.js").Pack} Pack */
/** @typedef {import("./store.js").Waiting} Waiting */

const MOST_TRIES = 2; // a photo that kills the tab must not do so for ever

/** @type {(packId: string, treeId: string, files: File[]) => Promise<void>} */
export async function addPhotos(packId, treeId, files) {
  const added = files.map(({ name }) => ({ id: crypto.randomUUID(), name }));
  await alone("learning", async () => {
    // The names go first: they are stored in a moment, and tell later which photos were lost.
    await changePack(packId, (pack) =>
      withTree(pack, treeId, ({ waiting = [] }) => ({ waiting: [...waiting, ...added] })),
    );
    for (const [index, file] of files.entries()) {
      const bytes = await file.arrayBuffer().catch(() => new ArrayBuffer(0)); // then it is named as missing
      await changePack(packId, () => ({}), { [added[index].id]: new Uint8Array(bytes) });
    }
  });
  await learnWaiting();
}

/**
 * Queues the notebook's confirmed leaves that the pack never had. Trees are added for them where needed.
 * @param {string} packId
 * @returns {Promise<number>} How many.
 */
export async function addFromNotebook(packId) {
  const records = (await Promise.all((await listCollections()).map(({ id }) => findRecords(id)))).flat();
  const leaves = records.flatMap((record) => {
    const [typed, own] = [record.confirmed_species.trim(), record.summary?.confirmed ?? []];
    const isTyped = typed && !own.some(({ leaf }) => leaf === 0);
    return [...(isTyped ? [{ leaf: 0, name: typed, common_name: null }] : []), ...own].map(({ leaf, ...names }) => ({
      names,
      photo: { id: `${packId}/${record.id}${leaf ? `/${leaf}` : ""}`, name: record.sample_id, record: record.id, leaf },
    }));
  });
  let count = 0;
  await changePack(packId, (pack) => {
    const trees = structuredClone(pack.trees ?? []);
    /** @type {(tree: Tree, id: string) => boolean} */
    const holds = ({ leaves, waiting = [] }, id) => [...leaves, ...waiting].some((each) => each.id === id);
    const fresh = leaves.filter(({ photo: { id } }) => !pack.removed?.includes(id) && !trees.some((t) => holds(t, id)));
    for (const { names, photo } of fresh) {
      const namesakes = leaves.filter((other) => isSame(other.names.name, names.name));
      // A tree that was renamed is known by the leaves that it has already.
      let tree =
        trees.find((each) => namesakes.some((other) => holds(each, other.photo.id))) ??
        trees.find(({ label, scientific }) => [label, scientific].some((own) => isSame(own, names.name)));
      if (!tree) {
        tree = { ...newTree(names.common_name ?? names.name), scientific: names.common_name ? names.name : "" };
        trees.push(tree);
      }
      tree.waiting = [...(tree.waiting ?? []), photo];
    }
    count = fresh.length;
    return count ? { trees: trees.filter((tree) => !isBlank(tree)) } : {};
  });
  learnWaiting();
  return count;
}

/** @param {Tree} tree */
export const isBlank = ({ label, scientific, leaves, waiting = [], problems = [] }) =>
  !label && !scientific && leaves.length + waiting.length + problems.length === 0;

/** Takes up what an earlier visit, or an earlier release, left undone. */
export async function resume() {
  for (const pack of library.packs) if (!isBuiltIn(pack) && pack.release !== VERSION) await renewEmbeddings(pack);
  await learnWaiting();
}

async function learnWaiting() {
  while (await alone("learning", learnNext));
  for (const { id, outdated } of library.packs) if (outdated) await updateFile(id);
}

async function learnNext() {
  await load(false); // another tab may have just learnt it
  const [next] = library.packs.flatMap(({ id: packId, trees = [] }) =>
    trees.flatMap((tree) => (tree.waiting ?? []).map((photo) => ({ packId, tree, photo }))),
  );
  if (!next) return false;
  const { packId, tree, photo } = next;
  /** @type {(change: (tree: Tree) => Partial<Tree>) => (pack: Pack) => Partial<Pack>} */
  const finished = (change) => (pack) =>
    withTree(pack, tree.id, (now) => ({ ...change(now), waiting: now.waiting?.filter(({ id }) => id !== photo.id) }));
  try {
    const tries = (photo.tries ?? 0) + 1;
    if (tries > MOST_TRIES) throw new Error(`${photo.name} stopped the page each time, so it was left out.`);
    await changePack(packId, (pack) =>
      withTree(pack, tree.id, ({ waiting }) => ({
        waiting: waiting?.map((w) => (w.id === photo.id ? { ...w, tries } : w)),
      })),
    );
    const { bytes, ...leaf } = await learn(photo, tree);
    if (tree.leaves.some(({ id }) => id === leaf.id)) toast(`${photo.name} is there already, and counts once.`);
    const added = finished(({ leaves }) => ({ leaves: [...leaves.filter(({ id }) => id !== leaf.id), leaf] }));
    await editPack(packId, added, { [leaf.id]: bytes });
  } catch (error) {
    const { message } = /** @type {Error} */ (error);
    await changePack(
      packId,
      finished(({ problems = [] }) => ({ problems: [...problems, message] })),
    );
  }
  return true;
}

/**
 * Rejects, naming the photo, if it shows no leaf.
 * @param {Waiting} photo
 * @param {Tree} tree
 */
async function learn(photo, tree) {
  const { id, file, edits } = await fetchPhoto(photo, tree);
  const session = await Session.open(file, { edits, until: "traits" });
  try {
    await session.settled();
    const leaf = photo.leaf ?? 0;
    if (session.error) throw new Error(`${photo.name}: ${session.error.message}`);
    if (!session.result?.leaves[leaf]) throw new Error(`${photo.name}: no leaf was found, so it was left out.`);
    const [bytes, drawing] = [await session.python.leaf_pack({ leaf }), await session.python.leaf_drawing({ leaf })];
    return { id, bytes, drawing, doubt: session.result.warnings[0]?.message ?? "" };
  } finally {
    session.close();
  }
}

/** A chosen photo's leaf is known by the photo's contents. @param {Waiting} photo @param {Tree} tree */
async function fetchPhoto({ id, name, record: recordId }, tree) {
  const [record, bytes] = [recordId && (await readRecord(recordId)), await readFile(id)];
  if (record) return { id, file: await readPhoto(record), edits: (await readAnalysis(record.id)).edits };
  if (!bytes.length) throw new Error(`${name} is missing, since it could not be stored in time. Choose it again.`);
  return { id: `${tree.id}/${await digest(bytes)}`, file: new File([bytes], name), edits: {} };
}

/** @type {(one: string, other: string) => boolean} */
const isSame = (one, other) => one.trim().localeCompare(other, undefined, { sensitivity: "accent" }) === 0;
