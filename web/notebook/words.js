/**
 * "1 photo", "3,000 photos".
 * @param {number} count
 * @param {string} one
 * @param {string} [many]
 */
export const counted = (count, one, many = `${one}s`) => `${count.toLocaleString("en")} ${count === 1 ? one : many}`;

/** @param {number} area */
export const roundArea = (area) =>
  area.toLocaleString("en", { maximumSignificantDigits: 3, notation: area < 1e4 ? "standard" : "compact" });

/** @param {import("./database.js").Summary["unit"]} unit As it is stored. */
export const areaUnit = (unit) => (unit === "px" ? "px²" : unit);

/** @param {number} bytes */
export const readableBytes = (bytes) =>
  bytes < 1e9 ? `${Math.floor(bytes / 1e6)} MB` : `${(bytes / 1e9).toFixed(1)} GB`;
