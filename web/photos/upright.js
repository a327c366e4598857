import { readableCanvas } from "./canvas.js";

/** @type {Record<number, [number, number, number, number]>} The matrix that undoes each EXIF orientation. */
const TURNS = {
  2: [-1, 0, 0, 1],
  3: [-1, 0, 0, -1],
  4: [1, 0, 0, -1],
  5: [0, 1, 1, 0],
  6: [0, 1, -1, 0],
  7: [0, -1, -1, 0],
  8: [0, -1, 1, 0],
};

/**
 * The upright photo's own size.
 * @param {{width: number, height: number}} stored
 * @param {number} orientation
 */
export const uprightSize = ({ width, height }, orientation) =>
  TURNS[orientation]?.[0] === 0 ? { width: height, height: width } : { width, height };

/**
 * Draws the pixels upright on white paper, in sRGB.
 * @param {import("./decode.worker.js").Pixels} pixels
 * @param {number} orientation
 * @param {{width: number, height: number}} size Of the canvas.
 * @param {ImageSmoothingQuality} quality
 */
export function upright({ image }, orientation, size, quality) {
  const turn = TURNS[orientation] ?? [1, 0, 0, 1];
  const [width, height] = turn[0] ? [size.width, size.height] : [size.height, size.width];
  const context = readableCanvas(size.width, size.height);
  context.fillStyle = "white";
  context.fillRect(0, 0, size.width, size.height);
  context.setTransform(...turn, size.width / 2, size.height / 2);
  context.imageSmoothingEnabled = ("width" in image ? image.width : image.displayWidth) !== width;
  context.imageSmoothingQuality = quality;
  context.drawImage(image, -width / 2, -height / 2, width, height);
  return context;
}
