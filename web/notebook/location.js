// The phone's position. Nothing here runs unless the user has turned location on.

/** @typedef {import("../photos/metadata.js").Place} Place */

const FIX_MS = 30_000;

export const STRIPPED = "Android removes it from chosen photos: take them from this page, or type it under Record.";

/**
 * Rejects with the reason, in words. A later fix would not be where the leaf was.
 * @returns {Promise<Place>}
 */
export function currentPlace() {
  return new Promise((resolve, reject) => {
    const giveUp = () => reject(new Error("No position was found."));
    setTimeout(giveUp, FIX_MS); // the browser's own limit waits while it asks for permission or is hidden
    navigator.geolocation.getCurrentPosition(
      ({ coords }) =>
        resolve({ latitude: coords.latitude, longitude: coords.longitude, accuracy_m: Math.round(coords.accuracy) }),
      ({ code, PERMISSION_DENIED }) =>
        code === PERMISSION_DENIED ? reject(new Error("The browser withholds your position.")) : giveUp(),
      { enableHighAccuracy: true, maximumAge: 10_000, timeout: FIX_MS },
    );
  });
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
