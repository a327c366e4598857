// A file's format and size from its first bytes, so that a photo past the limit is never loaded.
import { imageSize } from "image-size";
import { isTiff } from "./pages.js";
import { MAX_PIXELS } from "./size.js";

/** @typedef {{format: string, width: number, height: number, exif?: object}} Header */

/** The second length passes the depth maps that some phones put before a JPEG's size. */
const HEADER_BYTES = [2 ** 18, 2 ** 25];
const RAW_NAME = /\.(dng|cr[23w]|nef|nrw|arw|sr[2fw]|orf|rw[2l]|ra[fw]|pef|3fr|iiq|x3f|mrw)$/i;
/** @type {Record<string, string[]>} What `image-size` calls each format. */
const TYPES = {
  jpeg: ["jpg"],
  png: ["png"],
  heic: ["heic", "heix", "hevc", "hevx", "mif1", "msf1"],
  avif: ["avif"],
  webp: ["webp"],
  bmp: ["bmp"],
  gif: ["gif"],
};

/**
 * @param {File} file
 * @returns {Promise<Header>}
 */
export async function readHeader(file) {
  if (file.size === 0) throw new Error("the file is empty");
  if ((await file.slice(0, 5).text()) === "%PDF-") {
    throw new Error("the page does not read PDF. Scan to TIFF or JPEG, or use the leafseg command");
  }
  const read = (await isTiff(file)) ? (await import("./tiff.js")).tiffHeader : leadingHeader; // its size may come last
  const header = await read(file).catch(() => null);
  if (header ? header.format === "raw" : RAW_NAME.test(file.name)) {
    throw new Error("camera RAW files are not read. Export it as JPEG or TIFF");
  }
  if (!header) throw new Error("not a JPEG, PNG, HEIC, AVIF, WebP, TIFF, BMP or GIF image, or its header is damaged");
  if (header.width * header.height > MAX_PIXELS) {
    throw new Error(`${header.width} x ${header.height} pixels is over the limit of ${MAX_PIXELS / 1e6} megapixels`);
  }
  return header;
}

/** @param {File} file */
async function leadingHeader(file) {
  /** @param {number} length */
  const sizeIn = async (length) => imageSize(new Uint8Array(await file.slice(0, length).arrayBuffer()));
  const size = await sizeIn(HEADER_BYTES[0]).catch(() => sizeIn(HEADER_BYTES[1]));
  const format = Object.keys(TYPES).find((name) => TYPES[name].includes(size.type ?? ""));
  // A HEIC file lists its tiles and thumbnails too.
  const [{ width, height }] = (size.images ?? [size]).toSorted((a, b) => b.width * b.height - a.width * a.height);
  return format ? { format, width, height } : null;
}
