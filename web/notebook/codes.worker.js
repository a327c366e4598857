// Reads the QR code or barcode on a sample's label.
import { expose } from "comlink";
import { prepareZXingModule, readBarcodes } from "zxing-wasm/reader";
import wasm from "zxing-wasm/reader/zxing_reader.wasm";

prepareZXingModule({ overrides: { locateFile: () => new URL(wasm, import.meta.url).href } }); // its default is a CDN

/**
 * The text of the photo's one code. Two different codes give none, since either could be the id.
 * @param {ImageBitmap} bitmap
 */
async function readCode(bitmap) {
  const { width, height } = bitmap;
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (
    new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true })
  );
  context.drawImage(bitmap, 0, 0);
  bitmap.close();
  const codes = await readBarcodes(context.getImageData(0, 0, width, height), {
    // Those with a checksum or a long start pattern: needles and rulers pass for the others.
    formats: ["QRCode", "DataMatrix", "Code128", "Code39", "EAN13", "EAN8", "UPCA"],
    minLineCount: 4,
    tryInvert: false,
    textMode: "Plain",
  });
  const texts = new Set(codes.map(({ text }) => text.trim()).filter(Boolean));
  return texts.size === 1 ? [...texts][0] : null;
}

export const api = { readCode };
expose(api);
