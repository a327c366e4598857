// A notebook record's species: on its card, and for searching.
import { python } from "../python/client.js";

/** @typedef {import("../notebook/database.js").LeafRecord} LeafRecord */

/** @type {Promise<Map<string, string[]>> | undefined} Each built-in species' everyday names, by its scientific one. */
let everyday;

/** A guess keeps its question mark. @param {LeafRecord} record */
export function recordSpecies({ confirmed_species, summary }) {
  const ofLeaves = (summary?.confirmed ?? []).map(({ name, common_name }) => common_name ?? name);
  const guess = summary?.common_name || summary?.species;
  return [...new Set([...ofLeaves, confirmed_species].filter(Boolean))].join(", ") || (guess ? `${guess}?` : "");
}

/**
 * Gives all the names of a record's species, in every language.
 * @param {LeafRecord[]} records
 * @returns {Promise<(record: LeafRecord) => string>}
 */
export async function searchableNames(records) {
  if (records.some((record) => storedNames(record).length)) {
    everyday ??= python.catalogue({}).then(({ species }) => new Map(species.map((one) => [one.name, one.other_names])));
  }
  const known = await everyday?.catch(() => {
    everyday = undefined; // without Python, the stored names are still searched
  });
  return (record) =>
    storedNames(record)
      .flatMap((name) => [name, ...(known?.get(name) ?? [])])
      .join(" ");
}

/** @param {LeafRecord} record */
function storedNames({ confirmed_species, summary }) {
  const ofLeaves = (summary?.confirmed ?? []).flatMap(({ name, common_name }) => [name, common_name ?? ""]);
  return [confirmed_species, summary?.species ?? "", summary?.common_name ?? "", ...ofLeaves].filter(Boolean);
}
