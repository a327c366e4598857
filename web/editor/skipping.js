// Whether this device suggests species. Whoever measures wheat wants no oaks, nor the wait for them.

const KEY = `leafseg:${new URL(".", location.href).pathname}skip-species`;

/** @returns {import("../types.js").Stage} */
export function lastStage() {
  try {
    return localStorage.getItem(KEY) === null ? "species" : "traits";
  } catch {
    return "species"; // storage is forbidden
  }
}

/** @param {boolean} isWanted */
export const suggestSpecies = (isWanted) => (isWanted ? localStorage.removeItem(KEY) : localStorage.setItem(KEY, ""));
