// A record's picture in the review grid.
import { boxOf, leafPath } from "../editor/marks.js";
import { readStored } from "./lookup.js";

const SIDE = 256;
const MARGIN = 1.25;

/**
 * A small square JPEG of the leaves with their outlines.
 * @param {import("../photos/decode.js").DecodedPhoto} photo
 * @param {import("../types.js").Leaf[]} leaves
 */
export function drawThumbnail({ bitmap, width, height }, leaves) {
  const { middle, size } = leaves.length
    ? boxOf(leaves.flatMap((leaf) => leaf.outline))
    : { middle: [width / 2, height / 2], size: [width, height] };
  const zoom = SIDE / Math.min(MARGIN * Math.max(...size, 1), Math.max(width, height));
  const canvas = Object.assign(document.createElement("canvas"), { width: SIDE, height: SIDE });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { willReadFrequently: true }));
  context.fillStyle = "#999";
  context.fillRect(0, 0, SIDE, SIDE);
  context.setTransform(zoom, 0, 0, zoom, SIDE / 2 - middle[0] * zoom, SIDE / 2 - middle[1] * zoom);
  context.drawImage(bitmap, 0, 0, width, height);
  context.strokeStyle = "#ff1fb4";
  context.lineWidth = 2 / zoom;
  context.lineJoin = "round";
  context.stroke(new Path2D(leaves.map(leafPath).join("")));
  // Not toBlob, which waits for an idle moment while the result waits to be saved.
  const jpeg = atob(canvas.toDataURL("image/jpeg", 0.8).split(",")[1]);
  canvas.width = 0; // Safari frees a canvas's memory late otherwise
  return Uint8Array.from(jpeg, (byte) => byte.charCodeAt(0)).buffer;
}

/** `<record-thumbnail record="ID">` holds its picture in memory only while it is in the page. */
class RecordThumbnail extends HTMLElement {
  async connectedCallback() {
    const bytes = await readStored("thumbnails", this.getAttribute("record") ?? "");
    if (!bytes || this.firstChild) return;
    const image = Object.assign(new Image(), {
      alt: "",
      src: URL.createObjectURL(new Blob([bytes], { type: "image/jpeg" })),
    });
    image.onload = image.onerror = () => URL.revokeObjectURL(image.src);
    this.replaceChildren(image);
  }
}
customElements.define("record-thumbnail", RecordThumbnail);
