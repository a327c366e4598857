// What a backup holds besides records, and whether all of that is in one.
import { ownPacks } from "../teach/backup.js";
import { isBackedUp } from "./collections.js";
import { write } from "./database.js";
import { putSettings, readSettings } from "./settings.js";
import { counted } from "./words.js";

/** @typedef {import("./database.js").Collection} Collection */

/** @param {import("./settings.js").Settings} settings */
export const unsavedPacks = ({ packs_backed_up }) =>
  ownPacks().filter((pack) => packs_backed_up[pack.id] !== (pack.changed_at ?? 0));

/** @param {{id: string, changed_at: number}[]} packs */
export function markPacksBackedUp(packs) {
  return write(async (transaction) => {
    const times = Object.fromEntries(packs.map(({ id, changed_at }) => [id, changed_at]));
    const { packs_backed_up } = await readSettings(transaction);
    await putSettings(transaction, { packs_backed_up: { ...packs_backed_up, ...times } });
  });
}

/**
 * In words, what no backup holds yet.
 * @param {Collection} collection The one on show.
 * @param {Collection[]} collections
 * @param {import("./settings.js").Settings} settings
 */
export function notBackedUp(collection, collections, settings) {
  const others = collections.filter(({ id }) => id !== collection.id);
  const elsewhere = others.reduce((sum, { tally }) => sum + tally.not_backed_up, 0);
  const changed = collections.filter((each) => !isBackedUp(each) && each.tally.not_backed_up === 0);
  const packs = unsavedPacks(settings);
  return [
    collection.tally.not_backed_up && `${collection.tally.not_backed_up} not backed up`,
    elsewhere && `${elsewhere} not backed up in other collections`,
    changed.length && `changes to ${changed.map(({ name }) => name).join(", ")} not backed up`,
    packs.length && `${counted(packs.length, "species pack")} not backed up`,
  ].filter((part) => typeof part === "string");
}
