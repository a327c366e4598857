// Photo files to pixels, off the main thread.
import { wrap } from "comlink";

/**
 * @typedef {object} DecodedPhoto
 * @property {ImageBitmap} bitmap Upright, sRGB and opaque, at `detailSize`.
 * @property {number} width The upright photo's own.
 * @property {number} height
 * @property {number | null} dpi A scanner's tag; never a camera's.
 * @property {string | null} takenAt ISO 8601, with the zone if the camera wrote one.
 * @property {import("./metadata.js").Place | null} location
 */

const worker = new Worker("decode.worker.js", { type: "module" });
/** @type {import("comlink").Remote<typeof import("./decode.worker.js").api>} */
const decoder = wrap(worker);
/** @type {Promise<never>} */
const broken = new Promise((_, reject) => {
  worker.onerror = () => reject(new Error("the photo reader did not start. Reload the page"));
});
broken.catch(() => {}); // reported with the next photo

/**
 * Rejects with an Error whose message names the file and the cause.
 * @param {File} file
 * @returns {Promise<DecodedPhoto>}
 */
export async function decodePhoto(file) {
  try {
    return await Promise.race([decoder.decode(file), broken]);
  } catch (error) {
    throw new Error(`${file.name}: ${/** @type {Error} */ (error).message}.`, { cause: error });
  }
}
