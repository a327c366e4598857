// A shortlist's verdict in words.
import { everydayName } from "./parts.js";

/** @typedef {import("../python/core.js").Shortlist} Shortlist */

/** @param {Shortlist} shortlist */
const genusName = ({ genus, genus_common_name }) =>
  everydayName({ name: String(genus), common_name: genus_common_name });

/** @type {(shortlist: Shortlist) => [title: string, advice: string]} */
export function verdict(shortlist) {
  const [first] = shortlist.species;
  const doubt = shortlist.outline_doubted && "The outline is in doubt, so no species is certain. Check it first.";
  if (shortlist.confirmed) return [`${everydayName(shortlist.confirmed)}, confirmed by you`, ""];
  switch (shortlist.verdict) {
    case "species":
      return [`Probably ${first.common_name ?? first.name}`, "A guess until you confirm it. Tap a tree to check it."];
    case "genus":
      return [`${genusName(shortlist)}, but which?`, doubt || "The leaf shows the genus and not the species."];
    case "unsure":
      return ["Not sure", doubt || "Tap a tree to compare, or add another leaf."];
    default:
      return ["Not like any tree I know", doubt || "These are only the nearest."];
  }
}

/** A few characters. A guess keeps its question mark. @param {Shortlist} shortlist */
export function shortVerdict(shortlist) {
  if (shortlist.confirmed) return `✓ ${everydayName(shortlist.confirmed)}`;
  if (shortlist.verdict === "species") return `${everydayName(shortlist.species[0])}?`;
  if (shortlist.verdict === "genus") return `${genusName(shortlist)}?`;
  return shortlist.verdict === "unsure" ? "Not sure" : "Unknown";
}

/** @param {number} probability */
export const percent = (probability) =>
  probability < 0.01 ? "<1%" : `${Math.min(99, Math.round(100 * probability))}%`;
