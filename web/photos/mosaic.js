import { detailSize } from "./size.js";

const BMP_HEADER_BYTES = 138;
/** @type {Record<number, string>} WebCodecs' names for the codes of ITU-T H.273. */
const PRIMARIES = { 9: "bt2020", 11: "smpte432", 12: "smpte432" };
/** @type {Record<number, string>} */
const TRANSFERS = { 8: "linear", 16: "pq", 18: "hlg" };

/** A photo put together from tiles, reduced as they come, so that it never exists at full size. */
export class Mosaic {
  /** @param {{width: number, height: number}} size */
  constructor({ width, height }) {
    this.width = width;
    this.height = height;
    this.detail = detailSize({ width, height });
    this.sums = new Uint32Array(this.detail.width * this.detail.height * 3);
  }

  /**
   * Adds a tile of 8-bit RGB or RGBA, on white. What lies outside the photo is dropped.
   * @param {ArrayLike<number>} data
   * @param {{left: number, top: number, width: number, height: number, stride: number, channels: number}} tile
   */
  add(data, { left, top, width, height, stride, channels }) {
    const { sums } = this;
    const shift = Math.log2(this.detail.factor);
    const [first, last] = [Math.max(left, 0), Math.min(left + width, this.width)];
    for (let y = Math.max(top, 0); y < Math.min(top + height, this.height); y++) {
      const row = (y >> shift) * this.detail.width;
      for (let x = first, from = (y - top) * stride + (first - left) * channels; x < last; x++, from += channels) {
        const to = (row + (x >> shift)) * 3;
        const alpha = channels === 4 ? data[from + 3] : 255;
        const paper = 255 * (255 - alpha);
        sums[to] += data[from] * alpha + paper;
        sums[to + 1] += data[from + 1] * alpha + paper;
        sums[to + 2] += data[from + 2] * alpha + paper;
      }
    }
  }

  /**
   * @param {Uint8Array<ArrayBuffer>} profile An ICC profile, or nothing.
   * @param {{primaries: number, transfer: number}} [codes] In place of a profile.
   * @returns {Promise<import("./decode.worker.js").Pixels>}
   */
  async finish(profile, codes) {
    const { width, height, factor } = this.detail;
    const bgra = new Uint8ClampedArray(width * height * 4).fill(255);
    for (let y = 0, pixel = 0; y < height; y++) {
      const rows = Math.min(factor, this.height - y * factor);
      for (let x = 0; x < width; x++, pixel++) {
        const weight = 255 * rows * Math.min(factor, this.width - x * factor);
        for (let channel = 0; channel < 3; channel++) {
          bgra[pixel * 4 + 2 - channel] = this.sums[pixel * 3 + channel] / weight;
        }
      }
    }
    const [primaries, transfer] = codes ? [PRIMARIES[codes.primaries], TRANSFERS[codes.transfer]] : [];
    if ((primaries || transfer) && "VideoFrame" in globalThis) {
      const colorSpace = /** @type {VideoColorSpaceInit} */ ({
        primaries: primaries ?? "bt709",
        transfer: transfer ?? "iec61966-2-1",
        matrix: "rgb",
        fullRange: true,
      });
      const layout = { codedWidth: width, codedHeight: height, timestamp: 0 };
      const image = new VideoFrame(bgra, { format: "BGRX", colorSpace, ...layout });
      return { image, width: this.width, height: this.height };
    }
    // A BMP is the least wrapping under which a browser applies a colour profile to raw pixels.
    const bmp = new Blob([bmpHeader(width, height, profile.length), bgra, profile], { type: "image/bmp" });
    return { image: await createImageBitmap(bmp), width: this.width, height: this.height };
  }
}

/**
 * The file header and BITMAPV5HEADER of top-down 32-bit pixels that a profile follows.
 * @param {number} width
 * @param {number} height
 * @param {number} profileBytes
 */
function bmpHeader(width, height, profileBytes) {
  const pixelBytes = width * height * 4;
  const [embedded, sRGB, perceptual] = [0x4d424544, 0x73524742, 4];
  const file = [BMP_HEADER_BYTES + pixelBytes + profileBytes, 0, BMP_HEADER_BYTES];
  const info = new Int32Array(31);
  info.set([info.byteLength, width, -height, 1 | (32 << 16), 0, pixelBytes]);
  info[14] = profileBytes ? embedded : sRGB;
  info.set([perceptual, info.byteLength + pixelBytes, profileBytes], 27);
  return new Blob(["BM", new Int32Array(file), info]);
}
