// TIFF, which only Safari decodes. Loaded on demand.
import { fromArrayBuffer, fromBlob } from "geotiff";
import { Mosaic } from "./mosaic.js";

const BAND_ROWS = 256;
const ICC_PROFILE_TAG = 34675;

/**
 * @param {File} file
 * @returns {Promise<import("./header.js").Header>}
 */
export async function tiffHeader(file) {
  const image = await (await fromBlob(file)).getImage();
  return { format: "tiff", width: image.getWidth(), height: image.getHeight() };
}

/**
 * The first page.
 * @param {Uint8Array<ArrayBuffer>} bytes
 */
export async function decodeTiff(bytes) {
  const image = await (await fromArrayBuffer(bytes.buffer)).getImage();
  const [width, height] = [image.getWidth(), image.getHeight()];
  const mosaic = new Mosaic({ width, height });
  const band = Math.ceil(BAND_ROWS / image.getTileHeight()) * image.getTileHeight(); // whole strips, decoded once
  for (let top = 0; top < height; top += band) {
    const rows = Math.min(band, height - top);
    const samples = await image.readRGB({ window: [0, top, width, top + rows], interleave: true, enableAlpha: true });
    const channels = samples.length / (width * rows);
    const data = samples instanceof Uint16Array ? samples.map((sample) => sample >> 8) : samples;
    mosaic.add(data, { left: 0, top, width, height: rows, stride: width * channels, channels });
  }
  return mosaic.finish(Uint8Array.from((await image.fileDirectory.loadValue(ICC_PROFILE_TAG)) ?? []));
}
