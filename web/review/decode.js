// Stands in for photos/decode.js. The command decodes the photo, and sends only a picture to look at.
import { post } from "./server.js";

/** @type {Map<string, {width: number, height: number}>} Each photo's own size, by its name. */
export const sizes = new Map();

/** @type {WeakMap<ArrayBufferLike, string>} The name of the photo that each placeholder for pixels stands for. */
export const names = new WeakMap();

/**
 * @param {File} file Only its name counts.
 * @returns {Promise<import("../photos/decode.js").DecodedPhoto>}
 */
export async function decodePhoto({ name }) {
  const picture = await post("desk/picture", JSON.stringify({ name }));
  const [bitmap, rgba] = [await createImageBitmap(await picture.blob()), new ImageData(1, 1)];
  names.set(rgba.data.buffer, name);
  const { width, height } = sizes.get(name) ?? bitmap;
  return {
    bitmap,
    rgba,
    width,
    height,
    isGlance: false,
    dpi: null,
    dpiDown: null,
    isFromCamera: false,
    takenAt: null,
    location: null,
  };
}
