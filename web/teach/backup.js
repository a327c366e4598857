// Species packs in the notebook's backup.
import { python } from "../python/client.js";
import { updateFile, usePack, withNewEmbeddings } from "./packs.js";
import { findPack, isBuiltIn, library, readFile, storePack } from "./store.js";

/** @typedef {import("../notebook/restoring.js").BackupPack} BackupPack */

/** The packs that a backup holds. */
export const ownPacks = () =>
  library.packs.filter((pack) => !isBuiltIn(pack) && (pack.trees?.some(({ leaves }) => leaves.length) ?? true));

/** @returns {Promise<BackupPack[]>} */
export async function packsForBackup() {
  for (const { id } of ownPacks()) await updateFile(id);
  return Promise.all(
    ownPacks().map(async ({ id, title, in_use, changed_at = 0 }) => ({
      id,
      title,
      in_use,
      changed_at,
      bytes: await readFile(id),
    })),
  );
}

/**
 * @param {BackupPack} pack
 * @returns {Promise<boolean>} False if this device has the same pack, or a later one.
 */
export async function restorePack({ bytes: given, ...pack }) {
  const own = findPack(pack.id);
  if (own && (own.changed_at ?? 0) >= pack.changed_at) return false;
  const bytes = await withNewEmbeddings(given);
  const { species, with_built_in } = await python.catalogue({ pack: bytes });
  const restored = { ...pack, species: species.length, with_built_in, release: VERSION };
  await storePack(pack.id, () => restored, { [pack.id]: bytes });
  if (pack.in_use) await usePack(pack.id);
  return true;
}
