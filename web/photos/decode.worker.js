import { expose, transfer } from "comlink";
import { pixelsOf } from "./canvas.js";
import { readHeader } from "./header.js";
import { readMetadata } from "./metadata.js";
import { decodeNatively, isWhole, withoutOrientation } from "./native.js";
import { detailSize, glanceSize } from "./size.js";
import { upright, uprightSize } from "./upright.js";

const SLOW_SIDE = 1200; // below this, the true outline comes soon enough

/**
 * @typedef {object} Pixels
 * @property {ImageBitmap | VideoFrame} image As stored, and perhaps reduced.
 * @property {number} width The stored photo's own.
 * @property {number} height
 */

/**
 * @param {File} file
 * @param {import("./decode.js").OnGlance} [onGlance]
 * @returns {Promise<import("./decode.js").DecodedPhoto>}
 */
async function decode(file, onGlance) {
  const header = await readHeader(file);
  const bytes = new Uint8Array(await file.arrayBuffer());
  const { orientation, resolution, ...tags } = readMetadata(bytes, header);
  const dpi = resolution && uprightSize({ width: resolution[0], height: resolution[1] }, orientation);
  const metadata = { ...tags, dpi: dpi?.width ?? null, dpiDown: dpi && dpi.height !== dpi.width ? dpi.height : null };
  const pixels = await decodePixels(bytes, header, orientation).catch((cause) => {
    throw new Error("the image is truncated or damaged", { cause });
  });
  const size = uprightSize(pixels, orientation);
  /** @param {boolean} isGlance */
  const photoAs = (isGlance) => {
    const context = upright(pixels, orientation, (isGlance ? glanceSize : detailSize)(size), isGlance ? "low" : "high");
    const { data, width } = pixelsOf(context);
    const rgba = { data, width }; // an ImageData would be copied on its way, even with its buffer handed over
    const photo = { ...size, ...metadata, isGlance, rgba, bitmap: context.canvas.transferToImageBitmap() };
    return transfer(photo, [photo.bitmap, rgba.data.buffer]);
  };
  try {
    if (onGlance && Math.max(size.width, size.height) > SLOW_SIDE) await onGlance(photoAs(true));
    return photoAs(false);
  } finally {
    pixels.image.close();
  }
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
  const decoding = decodeNatively(withoutOrientation(bytes, header.format, orientation), header);
  if (header.format !== "heic") return decoding;
  return decoding.catch(async () => (await import("./heic.js")).decodeHeic(bytes)); // only Safari has its own
}

export const api = { decode };
expose(api);
