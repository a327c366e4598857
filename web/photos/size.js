// The sizes that photos are worked on at.

// A photo is decoded before Python is ready, so these two repeat `imaging.photo` and `desktop.photos`.
// A browser test holds them equal.
const DETAIL_SIDE = 2400;
export const MAX_PIXELS = 250_000_000;
const GLANCE_SIDE = 256; // the least that `outline.pyramid` takes without enlarging

/**
 * The size to decode at, and the power of two by which it is smaller.
 * @param {{width: number, height: number}} size
 */
export function detailSize({ width, height }) {
  let factor = 1;
  while (Math.max(width, height) > DETAIL_SIDE * factor) factor *= 2;
  return { width: Math.ceil(width / factor), height: Math.ceil(height / factor), factor };
}

/**
 * The size of the quick copies that the first outline and the live view work on.
 * @param {{width: number, height: number}} size
 */
export function glanceSize({ width, height }) {
  const zoom = Math.min(1, GLANCE_SIDE / Math.max(width, height));
  return { width: Math.round(width * zoom) || 1, height: Math.round(height * zoom) || 1 };
}
