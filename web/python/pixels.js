/**
 * The RGBA of a picture, reduced to `longestSide` if it is larger.
 * @param {ImageBitmap | HTMLVideoElement} picture
 * @param {number} [longestSide]
 */
export function readPixels(picture, longestSide = Number.POSITIVE_INFINITY) {
  const size = "videoWidth" in picture ? [picture.videoWidth, picture.videoHeight] : [picture.width, picture.height];
  const zoom = Math.min(1, longestSide / Math.max(...size));
  const [columns, rows] = size.map((side) => Math.max(1, Math.round(side * zoom)));
  const canvas = new OffscreenCanvas(columns, rows);
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (
    canvas.getContext("2d", { willReadFrequently: true })
  );
  context.drawImage(picture, 0, 0, columns, rows);
  const pixels = context.getImageData(0, 0, columns, rows);
  canvas.width = 0; // Safari frees a canvas's memory late otherwise.
  return pixels;
}
