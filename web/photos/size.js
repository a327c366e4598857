// A photo is decoded before Python is ready, so these repeat `imaging.photo` and `desktop.photos`.
// A browser test holds them equal.

const DETAIL_SIDE = 2400;
export const MAX_PIXELS = 250_000_000;

/**
 * The size to decode at, and the power of two by which it is smaller.
 * @param {{width: number, height: number}} size
 */
export function detailSize({ width, height }) {
  let factor = 1;
  while (Math.max(width, height) > DETAIL_SIDE * factor) factor *= 2;
  return { width: Math.ceil(width / factor), height: Math.ceil(height / factor), factor };
}
