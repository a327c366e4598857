// Reads the QR code or barcode on a sample's label.
import { expose } from "comlink";
import { prepareZXingModule, readBarcodes } from "zxing-wasm/reader";
import wasm from "zxing-wasm/reader/zxing_reader.wasm";
import { readPixels } from "../photos/canvas.js";
import { free } from "../storage/free.js";

prepareZXingModule({ overrides: { locateFile: () => new URL(wasm, import.meta.url).href } }); // its default is a CDN

/**
 * The text of the photo's one code. Two different codes give none, since either could be the id.
 * @param {ImageBitmap} bitmap
 */
async function readCode(bitmap) {
  const pixels = readPixels(bitmap, bitmap);
  bitmap.close();
  const codes = await readBarcodes(pixels, {
    // Those with a checksum or a long start pattern: needles and rulers pass for the others.
    formats: ["QRCode", "DataMatrix", "Code128", "Code39", "EAN13", "EAN8", "UPCA"],
    minLineCount: 4,
    tryInvert: false,
    textMode: "Plain",
  });
  free(pixels.data);
  const texts = new Set(codes.map(({ text }) => text.trim()).filter(Boolean));
  return texts.size === 1 ? [...texts][0] : null;
}

export const api = { readCode };
expose(api);
