// What geotiff.js lacks or gets wrong: fax compression, LZW with a full dictionary, and two big-endian cases.
import { addDecoder, BaseDecoder, getDecoder } from "geotiff";
import UTIF from "utif2";

const [FAX_RLE, GROUP_3, GROUP_4, LZW] = [2, 3, 4, 5];
const HORIZONTAL = 2;
const FRACTIONS = [5, 10]; // types of two words each

/** Does nothing but undo the predictor. */
class Inflated extends BaseDecoder {
  /** @param {ArrayBufferLike} buffer */
  decodeBlock = (buffer) => buffer;
}
addDecoder([FAX_RLE, GROUP_3, GROUP_4], async () => Inflated); // or geotiff.js would refuse before it asks our pool

/**
 * geotiff.js reads a tag that it loads late, such as a long list of strips, as little-endian whatever the file is.
 * @param {import("geotiff").GeoTIFF} tiff
 */
export async function firstPage(tiff) {
  const page = await tiff.getImage();
  for (const late of page.littleEndian ? [] : /** @type {any} */ (page.fileDirectory).deferredArrays.values()) {
    const wordBytes = FRACTIONS.includes(late.fieldType) ? 4 : late.itemSize;
    /** @param {{offset: number, length: number}[]} slices */
    const fetch = async (slices) => (await page.source.fetch(slices)).map((data) => reversedWords(data, wordBytes));
    late.source = { fetch };
  }
  return page;
}

/**
 * Stands in for geotiff.js's pool of workers, which is its way to take a decoder for one image.
 * @param {import("geotiff").GeoTIFFImage} page
 * @returns {any}
 */
export const segmentDecoders = (page) => ({
  /** @type {(compression: number, parameters: any) => {decode(buffer: ArrayBuffer): Promise<ArrayBufferLike>}} */
  bindParameters: (compression, parameters) => ({
    async decode(buffer) {
      const data =
        (await inflate(compression, new Uint8Array(buffer), page)) ??
        (await (await getDecoder(compression, { ...parameters, predictor: 1 })).decode(buffer));
      const wordBytes = parameters.predictor === HORIZONTAL && !page.littleEndian ? page.getBitsPerSample() / 8 : 1;
      return reversedWords(await new Inflated(parameters).decode(reversedWords(data, wordBytes)), wordBytes);
    },
  }),
});

/**
 * A strip or a tile, or nothing where geotiff.js's own decoder is right.
 * @param {number} compression
 * @param {Uint8Array} data
 * @param {import("geotiff").GeoTIFFImage} page
 */
async function inflate(compression, data, page) {
  if (compression < FAX_RLE || compression > LZW) return undefined;
  const width = page.getTileWidth();
  const samples = page.planarConfiguration === 2 ? 1 : page.getSamplesPerPixel();
  const out = new Uint8Array(Math.ceil((width * samples * page.getBitsPerSample()) / 8) * page.getTileHeight());
  const codecs = /** @type {any} */ (UTIF.decode);
  if (compression === LZW) codecs._decodeLZW(data, 0, data.length, out, 0, 8);
  else {
    const fillOrder = (await page.fileDirectory.loadValue("FillOrder")) ?? 1;
    const isTwoDimensional = Boolean(Number((await page.fileDirectory.loadValue(292)) ?? 0) & 1); // T4Options
    codecs[`_decodeG${compression}`](data, 0, data.length, out, 0, width, fillOrder, isTwoDimensional);
  }
  return out.buffer;
}

/**
 * Swaps the byte order, in place.
 * @param {ArrayBufferLike} buffer
 * @param {number} wordBytes
 */
function reversedWords(buffer, wordBytes) {
  const bytes = new Uint8Array(buffer);
  for (let first = 0; first < (wordBytes - 1) / 2; first++) {
    for (let low = first, high = wordBytes - 1 - first; high < bytes.length; low += wordBytes, high += wordBytes) {
      [bytes[low], bytes[high]] = [bytes[high], bytes[low]];
    }
  }
  return buffer;
}
