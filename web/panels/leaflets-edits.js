// Keeps the taps that a user made under each arrangement, so that changing it and changing back loses nothing.

import { leafAt } from "../editor/leaves.js";

/** @typedef {import("../types.js").Point} Point */
/** @typedef {import("../types.js").Leaf} Leaf */
/** @typedef {import("../python/core.js").LeafletEdits} LeafletEdits */

const SAME_LEAFLETS = ["pinnate", "palmate"];

/** @type {(edits?: LeafletEdits) => Required<LeafletEdits>} */
export const filled = (edits) => ({ added: [], removed: [], confirmed: [], arrangements: [], set_aside: {}, ...edits });

/**
 * The index of the outline that a point lies in or, failing that, nearest to.
 * @param {{outline: Point[]}[]} shapes
 * @param {Point} point
 */
export function nearestOutline(shapes, point) {
  const within = leafAt(shapes, point);
  if (within >= 0) return within;
  const misses = shapes.map(({ outline }) =>
    outline.reduce((least, [x, y]) => Math.min(least, Math.hypot(x - point[0], y - point[1])), Infinity),
  );
  return misses.indexOf(Math.min(...misses));
}

/**
 * The edits after the user calls leaf `index` by another `name`.
 * @param {Required<LeafletEdits>} edits
 * @param {Leaf[]} leaves
 * @param {number} index
 * @param {Leaf["arrangement"]} name
 * @returns {LeafletEdits}
 */
export function withArrangement(edits, leaves, index, name) {
  const { arrangement: before, outline } = leaves[index];
  /** @param {LeafletEdits | undefined} each */
  const own = (each) => select(each, (point) => nearestOutline(leaves, point) === index);
  /** @param {LeafletEdits | undefined} each */
  const others = (each) => select(each, (point) => nearestOutline(leaves, point) !== index);

  const keepsTaps = SAME_LEAFLETS.includes(before) && SAME_LEAFLETS.includes(name);
  const earlier = own(edits.set_aside[name]);
  const isReturn = !keepsTaps && Object.values(earlier).some((list) => list.length);
  /** @type {LeafletEdits} */
  const next = isReturn ? earlier : { ...(keepsTaps ? own(edits) : {}), arrangements: [[outline[0], name]] };
  const set_aside = { ...edits.set_aside, [before]: join(others(edits.set_aside[before]), own(edits)) };
  return { ...join(others(edits), next), set_aside };
}

/** @type {(edits: LeafletEdits | undefined, keep: (point: Point) => boolean) => Omit<Required<LeafletEdits>, "set_aside">} */
function select(edits, keep) {
  const { added, removed, confirmed, arrangements } = filled(edits);
  return {
    added: added.filter(keep),
    removed: removed.filter(keep),
    confirmed: confirmed.filter(keep),
    arrangements: arrangements.filter(([point]) => keep(point)),
  };
}

/** @type {(first: LeafletEdits, second: LeafletEdits) => LeafletEdits} */
function join(first, second) {
  const [one, other] = [filled(first), filled(second)];
  return {
    added: [...one.added, ...other.added],
    removed: [...one.removed, ...other.removed],
    confirmed: [...one.confirmed, ...other.confirmed],
    arrangements: [...one.arrangements, ...other.arrangements],
  };
}
