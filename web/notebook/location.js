// The phone's position. Nothing here runs unless the user has turned location on.

/** @typedef {import("../photos/metadata.js").Place} Place */

/**
 * Rejects with the reason, in words. A later fix would not be where the leaf was.
 * @returns {Promise<Place>}
 */
export function currentPlace() {
  return new Promise((resolve, reject) =>
    navigator.geolocation.getCurrentPosition(
      ({ coords }) =>
        resolve({ latitude: coords.latitude, longitude: coords.longitude, accuracy_m: Math.round(coords.accuracy) }),
      ({ code, PERMISSION_DENIED }) =>
        reject(
          new Error(code === PERMISSION_DENIED ? "The browser withholds your position." : "No position was found."),
        ),
      { enableHighAccuracy: true, maximumAge: 10_000, timeout: 30_000 },
    ),
  );
}

/**
 * Reads "45.76, 4.84". Null for no text, and undefined for text that is no place.
 * @param {string} text
 * @returns {Place | null | undefined}
 */
export function parsePlace(text) {
  if (!text.trim()) return null;
  const [, latitude, longitude] = (text.match(/^\s*([+-]?\d+(?:\.\d+)?)\s*[,; ]\s*([+-]?\d+(?:\.\d+)?)\s*$/) ?? []).map(
    Number,
  );
  return Math.abs(latitude) <= 90 && Math.abs(longitude) <= 180 ? { latitude, longitude, accuracy_m: null } : undefined;
}
