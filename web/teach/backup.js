// Species packs in the notebook's backup.
import { python } from "../python/client.js";
import { changePack, isBuiltIn, library, readFile } from "./store.js";

/** @typedef {import("../notebook/restoring.js").BackupPack} BackupPack */

/** The packs that a backup holds. */
export const ownPacks = () => library.packs.filter((pack) => !isBuiltIn(pack) && pack.species > 0);

/** @returns {Promise<BackupPack[]>} */
export const packsForBackup = () =>
  Promise.all(
    ownPacks().map(async ({ id, title, in_use, changed_at = 0 }) => ({
      id,
      title,
      in_use,
      changed_at,
      bytes: await readFile(id),
    })),
  );

/**
 * @param {BackupPack} pack
 * @returns {Promise<boolean>} False if this device has the same pack, or a later one.
 */
export async function restorePack({ bytes, ...pack }) {
  const own = library.packs.find(({ id }) => id === pack.id);
  if (own && (own.changed_at ?? 0) >= pack.changed_at) return false;
  const { species } = await python.catalogue({ pack: bytes });
  await changePack(pack.id, () => ({ ...pack, species: species.length }), { [pack.id]: bytes });
  return true;
}
