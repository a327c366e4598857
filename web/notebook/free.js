/// <reference lib="es2024.arraybuffer" />

/**
 * Gives bytes' memory back at once, where the browser can. Its collector would let 60 MB gather first.
 * @param {unknown} value Anything but bytes is left alone.
 */
export function free(value) {
  const buffer = ArrayBuffer.isView(value) ? value.buffer : value;
  if (buffer instanceof ArrayBuffer && !buffer.detached) buffer.transfer?.(0);
}
