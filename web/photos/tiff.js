// TIFF, which only Safari decodes. Loaded on demand.
import { fromArrayBuffer, fromBlob, rgb } from "geotiff";
import { Mosaic } from "./mosaic.js";
import { firstPage, segmentDecoders } from "./tiff-codecs.js";

/** @typedef {import("geotiff").GeoTIFFImage} Page */

const BAND_ROWS = 256;
const TAGS = { subIfds: 330, iccProfile: 34675, dngVersion: 50706 };
const [WHITE_IS_ZERO, BLACK_IS_ZERO, RGB, PALETTE, CMYK, YCBCR, LAB] = [0, 1, 2, 3, 5, 6, 8];
const [PREMULTIPLIED_ALPHA, ALPHA] = [1, 2];
const SENSOR_DATA = [32803, 34892];

/**
 * @param {File} file
 * @returns {Promise<import("./header.js").Header>}
 */
export async function tiffHeader(file) {
  const page = await firstPage(await fromBlob(file));
  const tags = page.fileDirectory;
  // Most RAW formats are TIFF files whose first picture is a small preview.
  const isRaw =
    (await file.slice(8, 11).text()) === "CR\x02" ||
    tags.hasTag(TAGS.dngVersion) ||
    SENSOR_DATA.includes(tags.getValue("PhotometricInterpretation") ?? RGB) ||
    (Boolean((tags.getValue("NewSubfileType") ?? 0) & 1) && tags.hasTag(TAGS.subIfds));
  /** @type {Record<string, {value: unknown}>} ExifReader does not read BigTIFF. */
  const exif = {};
  for (const name of /** @type {const} */ (["Orientation", "XResolution", "YResolution", "ResolutionUnit"])) {
    const value = await tags.loadValue(name);
    if (value !== undefined) exif[name] = { value: typeof value === "object" ? Array.from(value) : value };
  }
  return { format: isRaw ? "raw" : "tiff", width: page.getWidth(), height: page.getHeight(), exif };
}

/**
 * The first page. `splitPages` gives each other page a file of its own.
 * @param {Uint8Array<ArrayBuffer>} bytes
 */
export async function decodeTiff(bytes) {
  const page = await firstPage(await fromArrayBuffer(bytes.buffer));
  const [width, height] = [page.getWidth(), page.getHeight()];
  const mosaic = new Mosaic({ width, height });
  const pool = segmentDecoders(page);
  const band = Math.ceil(BAND_ROWS / page.getTileHeight()) * page.getTileHeight(); // whole strips, decoded once
  for (let top = 0; top < height; top += band) {
    const rows = Math.min(band, height - top);
    const samples = await page.readRasters({ window: [0, top, width, top + rows], interleave: true, pool });
    const data = await asRgb(samples, page);
    const channels = data.length / (width * rows);
    mosaic.add(data, { left: 0, top, width, height: rows, stride: width * channels, channels });
  }
  const isRgb = page.fileDirectory.getValue("PhotometricInterpretation") !== CMYK;
  return mosaic.finish(Uint8Array.from((isRgb && (await page.fileDirectory.loadValue(TAGS.iccProfile))) || []));
}

/**
 * 8-bit RGB or RGBA. `readRGB` would make grey of 1-bit white, and take floats for bytes.
 * @param {import("geotiff").TypedArrayWithDimensions} samples
 * @param {Page} page
 * @returns {Promise<ArrayLike<number>>}
 */
async function asRgb(samples, page) {
  const kind = page.fileDirectory.getValue("PhotometricInterpretation") ?? RGB;
  if (kind === PALETTE)
    return rgb.fromPalette(samples, Uint16Array.from((await page.fileDirectory.loadValue("ColorMap")) ?? []));
  const white = page.getSampleFormat() === 3 ? 1 : 2 ** page.getBitsPerSample() - 1;
  const { width, height, length } = samples;
  const levels = white === 255 ? samples : Object.assign(new Uint8Array(length), { width, height });
  if (white !== 255)
    for (let at = 0; at < levels.length; at++) levels[at] = Math.min(Math.max(samples[at] / white, 0), 1) * 255 + 0.5;
  if (kind === CMYK) return rgb.fromCMYK(levels);
  if (kind === YCBCR) return rgb.fromYCbCr(levels);
  if (kind === LAB) return rgb.fromCIELab(levels);

  const step = page.getSamplesPerPixel();
  if (kind === RGB && step === 3) return levels;
  // Any other extra sample, such as a selection that Photoshop saved, is no part of the picture.
  const extra = (await page.fileDirectory.loadValue("ExtraSamples"))?.[0];
  const hasAlpha = extra === ALPHA || extra === PREMULTIPLIED_ALPHA;
  const colours = kind === WHITE_IS_ZERO || kind === BLACK_IS_ZERO ? 1 : 3;
  const rgba = new Uint8ClampedArray((levels.length / step) * 4);
  for (let from = 0, to = 0; from < levels.length; from += step, to += 4) {
    const alpha = hasAlpha ? levels[from + colours] : 255;
    for (let channel = 0; channel < 3; channel++) {
      const level = levels[from + (channel % colours)] * (extra === PREMULTIPLIED_ALPHA ? 255 / alpha : 1);
      rgba[to + channel] = kind === WHITE_IS_ZERO ? 255 - level : level;
    }
    rgba[to + 3] = alpha;
  }
  return rgba;
}
