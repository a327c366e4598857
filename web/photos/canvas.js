// Canvases whose pixels are read back.

/**
 * Kept off the GPU, from which reading is slow.
 * @param {number} width
 * @param {number} height
 */
export const readableCanvas = (width, height) =>
  /** @type {OffscreenCanvasRenderingContext2D} */ (
    new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true })
  );

/** @param {OffscreenCanvasRenderingContext2D} context */
export const pixelsOf = (context) => context.getImageData(0, 0, context.canvas.width, context.canvas.height);

/**
 * The RGBA of a picture at this size.
 * @param {ImageBitmap | HTMLVideoElement} picture
 * @param {{width: number, height: number}} size
 */
export function readPixels(picture, { width, height }) {
  const context = readableCanvas(width, height);
  context.drawImage(picture, 0, 0, width, height);
  const pixels = pixelsOf(context);
  context.canvas.width = 0; // Safari frees a canvas's memory late otherwise
  return pixels;
}
