// A collection's running totals. They change with each record, so that opening 3,000 reads no more than opening 30.

/**
 * @typedef {object} Tally
 * @property {number} records Those not deleted, as in the other totals but the last.
 * @property {number} deleted
 * @property {number} doubtful
 * @property {number} waiting
 * @property {Record<"cm²" | "px", Record<number, number>>} areas The number of leaves in each bin.
 * @property {number} not_backed_up
 */

export const BINS_PER_DECADE = 24;

/** @returns {Tally} */
export function emptyTally() {
  return { records: 0, deleted: 0, doubtful: 0, waiting: 0, not_backed_up: 0, areas: { "cm²": {}, px: {} } };
}

/** @param {import("./database.js").LeafRecord} record */
export function isDoubtful({ summary, checked }) {
  return summary !== null && !checked && (summary.warning !== "" || summary.areas.length === 0);
}

/**
 * @param {Tally} tally Changed in place.
 * @param {import("./database.js").LeafRecord} record
 * @param {1 | -1} sign Whether to add the record or take it away.
 */
export function count(tally, record, sign) {
  const { deleted, summary, backed_up } = record;
  tally[deleted ? "deleted" : "records"] += sign;
  if (!backed_up) tally.not_backed_up += sign;
  if (deleted) return;
  if (isDoubtful(record)) tally.doubtful += sign;
  if (!summary) {
    tally.waiting += sign;
    return;
  }
  const bins = tally.areas[summary.unit];
  for (const area of summary.areas.filter((value) => value > 0)) {
    const bin = Math.floor(Math.log10(area) * BINS_PER_DECADE);
    bins[bin] = (bins[bin] ?? 0) + sign;
    if (bins[bin] === 0) delete bins[bin];
  }
}
