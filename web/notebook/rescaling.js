// Giving a stored record another scale. Marks that the user placed by hand are never thrown away.

/** @typedef {import("../types.js").Edits} Edits */
/** @typedef {Edits["scale"]} Scale */

/** @type {(edits: Edits, scale: Scale) => boolean} Whether the record's own marks are of another kind of scale. */
export const keepsOwnScale = (edits, scale) => Boolean(edits.scale?.marks?.length) && edits.scale?.kind !== scale?.kind;

/** @type {(edits: Edits, scale: Scale) => Edits} */
export const withScale = (edits, scale) =>
  keepsOwnScale(edits, scale) ? edits : { ...edits, scale: { ...scale, marks: edits.scale?.marks } };

/** @type {(edits: Edits, scale: Scale) => boolean} Whether `withScale` would change what the record is measured by. */
export const isOtherScale = (edits, scale) => stated(withScale(edits, scale).scale) !== stated(edits.scale);

/** @param {Scale} scale */
const stated = (scale) => [scale?.kind ?? "sheet", scale?.size, scale?.check_cm].join();
