// A record keeps the names that it was saved with, whatever has become of the packs, until the user updates them.
import { boxOf } from "../editor/marks.js";

/** @typedef {import("../types.js").Result} Result */
/** @typedef {import("../types.js").Leaf} Leaf */
/** @typedef {import("../types.js").Edits} Edits */
/** @typedef {import("../editor/session.js").Session} Session */

/** @type {WeakMap<Result, Edits>} The edits that each saved result was opened with. */
const openedWith = new WeakMap();
/** @type {WeakMap<Leaf, Leaf>} For a leaf that shows saved names, what it would be called today. */
export const today = new WeakMap();

/** @type {(result: Result, session: Session) => Result} */
export function withSavedNames(result, { saved, edits }) {
  if (!saved) return result;
  const first = openedWith.get(saved) ?? edits;
  openedWith.set(saved, first);
  const [then, now] = [first.species, edits.species];
  if (then?.region !== now?.region || then?.updates !== now?.updates) return result;
  const isRedrawn = edits.strokes !== first.strokes || edits.leaflets !== first.leaflets;
  const leaves = result.leaves.map((leaf) => {
    const old = saved.leaves.find((each) => isSameLeaf(each, leaf, isRedrawn));
    if (!leaf.species || !old?.species || said(old) === said(leaf)) return leaf;
    const { species, verdict, confident, genus, genus_common_name = null } = old;
    const kept = { ...leaf, species, verdict, confident, genus, genus_common_name };
    today.set(kept, leaf);
    return kept;
  });
  return { ...result, leaves };
}

/**
 * Another release may outline it a little differently. A leaf that the user has corrected is named anew.
 * @type {(old: Leaf, leaf: Leaf, isRedrawn: boolean) => boolean}
 */
function isSameLeaf(old, leaf, isRedrawn) {
  if (isRedrawn) return old.area_px === leaf.area_px && old.leaflet_count === leaf.leaflet_count;
  const [{ middle, size }, box] = [boxOf(old.outline), boxOf(leaf.outline)];
  return Math.hypot(middle[0] - box.middle[0], middle[1] - box.middle[1]) < 0.2 * Math.max(...size);
}

/** @param {Leaf} leaf */
const said = ({ verdict, species }) => JSON.stringify([verdict, species.map((one) => [one.name, one.common_name])]);
