// What a photo's tags say about it.
import ExifReader from "exifreader";

/** @typedef {{latitude: number, longitude: number, accuracy_m: number | null}} Place */
/** @typedef {import("exifreader").ExpandedTags} Tags */

const INCH = { perInch: 1, perCentimetre: 2.54, perMetre: 0.0254 };

/**
 * @param {Uint8Array<ArrayBuffer>} bytes
 * @param {import("./header.js").Header} header
 */
export function readMetadata(bytes, { format, exif }) {
  const tags = readTags(bytes);
  tags.exif = { ...exif, ...tags.exif };
  const isFromCamera = Boolean(tags.exif.FocalLength || tags.exif.FNumber || tags.exif.ExposureTime);
  const turnsItself = format === "heic" || format === "avif"; // their own boxes rule, and EXIF repeats them
  return {
    orientation: turnsItself ? 1 : Number(tags.exif?.Orientation?.value ?? 1),
    isFromCamera,
    // A camera cannot know how far away the leaf was.
    resolution: isFromCamera || turnsItself || format === "webp" ? null : resolution(tags),
    takenAt: takenAt(tags),
    location: location(tags),
  };
}

/**
 * @param {Uint8Array<ArrayBuffer>} bytes
 * @returns {Tags}
 */
function readTags(bytes) {
  try {
    const includeTags = /** @type {const} */ ({ exif: true, gps: true, jfif: true, png: true });
    return ExifReader.load(bytes.buffer, { expanded: true, includeTags });
  } catch {
    return {}; // a photo with no tags, or broken ones, is still a photo
  }
}

/**
 * Dots per inch across and down the stored pixels.
 * @param {Tags} tags
 */
function resolution({ exif, jfif, png }) {
  const stated = [
    [
      jfif?.XResolution,
      jfif?.YResolution,
      [0, INCH.perInch, INCH.perCentimetre][jfif?.["Resolution Unit"]?.value ?? 0],
    ],
    [png?.["Pixels Per Unit X"], png?.["Pixels Per Unit Y"], png?.["Pixel Units"]?.value === 1 ? INCH.perMetre : 0],
    [exif?.XResolution, exif?.YResolution, [0, 0, INCH.perInch, INCH.perCentimetre][exif?.ResolutionUnit?.value ?? 2]],
  ].map(([x, y, unit]) => [x, y].map((tag) => numberIn(tag) * Number(unit)));
  return stated.find(([x, y]) => x > 1 && y > 1)?.map((dpi) => Math.round(dpi * 10) / 10) ?? null;
}

/** @param {any} tag A whole number or a fraction. */
function numberIn(tag) {
  const [numerator, denominator = 1] = [tag?.value].flat();
  return numerator / denominator;
}

/** @param {Tags} tags */
function takenAt({ exif }) {
  const time = exif?.DateTimeOriginal?.description.match(/^([12]\d{3}):(\d\d):(\d\d) (\d\d:\d\d:\d\d)/);
  const zone = exif?.OffsetTimeOriginal?.description.match(/^[+-]\d\d:\d\d/) ?? "";
  return time ? `${time[1]}-${time[2]}-${time[3]}T${time[4]}${zone}` : null;
}

/**
 * @param {Tags} tags
 * @returns {Place | null}
 */
function location({ gps }) {
  // A phone that withholds the place leaves zeros in the tags.
  return gps?.Latitude && gps.Longitude ? { latitude: gps.Latitude, longitude: gps.Longitude, accuracy_m: null } : null;
}
