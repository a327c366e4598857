// Doubts about one of a leaf's figures, shown beside it.

import { warning } from "../ui/notice.js";

/**
 * A leaf has none before it is measured.
 * @param {import("../types.js").Leaf} leaf
 * @param {...import("../types.js").Leaf["caution_notes"][number]["figure"]} figures
 */
export const cautions = (leaf, ...figures) =>
  leaf.caution_notes?.filter(({ figure }) => figures.includes(figure)).map(({ message }) => warning(message));
