// HEIC through libheif's C interface, which alone decodes tile by tile and gives the colour profile.
// Loaded on demand.
import startLibheif from "libheif-js/libheif-wasm/libheif-bundle.mjs";
import { Mosaic } from "./mosaic.js";

const [RGB, INTERLEAVED_RGBA, INTERLEAVED_PLANE] = [1, 11, 10];
const APPLY_TURNS = 1;

/** @param {Uint8Array} bytes */
export async function decodeHeic(bytes) {
  const heif = await startLibheif(); // its memory never shrinks, so each photo gets a new one and frees nothing
  const [status, out, file] = [12, 128, bytes.length].map((length) => heif._malloc(length));
  /**
   * Calls a function that returns a `heif_error`, and gives the words that it wrote at `out`.
   * @param {string} name
   * @param {number[]} args
   */
  const call = (name, ...args) => {
    heif[`_heif_${name}`](status, ...args);
    if (heif.HEAP32[status / 4]) throw new Error(`heif_${name} gave error ${heif.HEAP32[status / 4]}`);
    return heif.HEAP32.slice(out / 4, out / 4 + 9);
  };

  heif.HEAPU8.set(bytes, file);
  const context = heif._heif_context_alloc();
  call("context_read_from_memory_without_copy", context, file, bytes.length, 0);
  const [handle] = call("context_get_primary_image_handle", context, out);
  const tiling = call("image_handle_get_image_tiling", handle, APPLY_TURNS, out);
  const [, columns, rows, tileWidth, tileHeight, , , topOffset, leftOffset] = tiling;
  const [width, height] = [heif._heif_image_handle_get_width(handle), heif._heif_image_handle_get_height(handle)];
  const mosaic = new Mosaic({ width, height });
  const [left, top] = [overhang(leftOffset, width, tileWidth), overhang(topOffset, height, tileHeight)];
  const isTiled = rows * columns > 1 && !Number.isNaN(left + top);

  for (let row = 0; row < (isTiled ? rows : 1); row++) {
    for (let column = 0; column < (isTiled ? columns : 1); column++) {
      const [tile] = isTiled
        ? call("image_handle_decode_image_tile", handle, out, RGB, INTERLEAVED_RGBA, 0, column, row)
        : call("decode_image", handle, out, RGB, INTERLEAVED_RGBA, 0);
      const plane = heif._heif_image_get_plane_readonly(tile, INTERLEAVED_PLANE, out);
      mosaic.add(heif.HEAPU8.subarray(plane), {
        left: isTiled ? column * tileWidth - left : 0,
        top: isTiled ? row * tileHeight - top : 0,
        width: heif._heif_image_get_width(tile, INTERLEAVED_PLANE),
        height: heif._heif_image_get_height(tile, INTERLEAVED_PLANE),
        stride: heif.HEAP32[out / 4],
        channels: 4,
      });
      heif._heif_image_release(tile);
    }
  }

  const length = heif._heif_image_handle_get_raw_color_profile_size(handle);
  const profile = heif._malloc(length);
  if (length) call("image_handle_get_raw_color_profile", handle, profile);
  return mosaic.finish(heif.HEAPU8.slice(profile, profile + length), length ? undefined : colourCodes(bytes));
}

/**
 * The primaries and the transfer curve, by their codes in ITU-T H.273, where the file states them so.
 * @param {Uint8Array} bytes
 */
function colourCodes(bytes) {
  const at = new TextDecoder("latin1").decode(bytes.subarray(0, 2 ** 16)).indexOf("colrnclx");
  return at < 0 ? undefined : { primaries: bytes[at + 9], transfer: bytes[at + 11] };
}

/**
 * How far the first tile sticks out of a turned photo. libheif gives the part of it that is inside.
 * NaN for any other offset: the photo is cropped, and is decoded whole.
 * @param {number} offset
 * @param {number} side
 * @param {number} tileSide
 */
function overhang(offset, side, tileSide) {
  if (offset === 0) return 0;
  return offset === side % tileSide ? tileSide - offset : Number.NaN;
}
