const { port1: nowhere, port2 } = new MessageChannel();
port2.close();

/**
 * Gives bytes' memory back at once, by sending them to a port that nobody reads. Left to the collector, a worker's
 * would pile up by hundreds of MB. `ArrayBuffer.transfer` does not free those that the browser itself made.
 * @param {unknown} value Anything but bytes is left alone.
 */
export function free(value) {
  const buffer = ArrayBuffer.isView(value) ? value.buffer : value;
  if (buffer instanceof ArrayBuffer && buffer.byteLength > 0) nowhere.postMessage(null, [buffer]);
}
