import { expose, transfer } from "comlink";
import { readHeader } from "./header.js";
import { readMetadata } from "./metadata.js";
import { decodeNatively, isWhole, withoutOrientation } from "./native.js";
import { upright } from "./upright.js";

/**
 * @typedef {object} Pixels
 * @property {ImageBitmap | VideoFrame} image As stored, and perhaps reduced.
 * @property {number} width The stored photo's own.
 * @property {number} height
 */

/**
 * @param {File} file
 * @returns {Promise<import("./decode.js").DecodedPhoto>}
 */
async function decode(file) {
  const header = await readHeader(file);
  const bytes = new Uint8Array(await file.arrayBuffer());
  const { orientation, ...metadata } = readMetadata(bytes, header.format);
  const pixels = await decodePixels(bytes, header, orientation).catch((cause) => {
    throw new Error("the image is truncated or damaged", { cause });
  });
  const photo = { ...upright(pixels, orientation), ...metadata };
  return transfer(photo, [photo.bitmap]);
}

/**
 * @param {Uint8Array<ArrayBuffer>} bytes
 * @param {import("./header.js").Header} header
 * @param {number} orientation
 * @returns {Promise<Pixels>}
 */
async function decodePixels(bytes, header, orientation) {
  if (header.format === "tiff") return (await import("./tiff.js")).decodeTiff(bytes);
  if (!isWhole(bytes, header.format)) throw new Error("The file ends early");
  const decoding = decodeNatively(withoutOrientation(bytes, orientation), header);
  if (header.format !== "heic") return decoding;
  return decoding.catch(async () => (await import("./heic.js")).decodeHeic(bytes)); // only Safari has its own
}

export const api = { decode };
expose(api);
