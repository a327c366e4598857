// Changes to the lists in a photo's `traits` edits.

/** @typedef {Required<import("../python/core.js").TraitEdits>} TraitEdits */

/**
 * @template {keyof TraitEdits} Key
 * @param {import("../types.js").View} view
 * @param {Key} key
 * @param {(list: TraitEdits[Key]) => TraitEdits[Key][number][]} change
 */
export function changeList(view, key, change) {
  const traits = view.edits.traits ?? {};
  view.edit({ traits: { ...traits, [key]: change(/** @type {TraitEdits[Key]} */ (traits[key] ?? [])) } });
}

/**
 * @template {keyof TraitEdits} Key
 * @param {import("../types.js").View} view
 * @param {Key} key
 * @param {TraitEdits[Key][number]} item
 */
export const append = (view, key, item) => changeList(view, key, (list) => [...list, item]);
