import { detailSize } from "./size.js";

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
 * Draws the pixels upright on white paper, in sRGB, at `detailSize`, and frees them.
 * @param {import("./decode.worker.js").Pixels} pixels
 * @param {number} orientation
 */
export function upright(pixels, orientation) {
  const turn = TURNS[orientation] ?? [1, 0, 0, 1];
  const [width, height] = turn[0] ? [pixels.width, pixels.height] : [pixels.height, pixels.width];
  const [stored, shown] = [detailSize(pixels), detailSize({ width, height })];
  const canvas = new OffscreenCanvas(shown.width, shown.height);
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (
    canvas.getContext("2d", { willReadFrequently: true }) // keeps the bitmap off the GPU: Python reads it next
  );
  context.fillStyle = "white";
  context.fillRect(0, 0, shown.width, shown.height);
  context.setTransform(...turn, shown.width / 2, shown.height / 2);
  const { image } = pixels;
  context.imageSmoothingEnabled = ("width" in image ? image.width : image.displayWidth) !== stored.width;
  context.imageSmoothingQuality = "high";
  context.drawImage(image, -stored.width / 2, -stored.height / 2, stored.width, stored.height);
  image.close();
  return { bitmap: canvas.transferToImageBitmap(), width, height };
}
