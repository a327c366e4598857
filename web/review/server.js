// Calls to `leafseg review`, which serves this page: see leafseg_core/desktop/review/.

/** @typedef {{name: string, is_doubtful: boolean, is_reviewed: boolean}} Listed */

/**
 * @param {string} path
 * @param {string} keywords As JSON.
 */
export async function post(path, keywords) {
  const response = await fetch(path, { method: "POST", body: keywords }).catch(() => {
    throw new Error("leafseg review has stopped. Start it again.");
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/** @type {(method: string, keywords?: object) => Promise<any>} A method of `Desk` that answers in JSON. */
export const desk = async (method, keywords = {}) => (await post(`desk/${method}`, JSON.stringify(keywords))).json();

/** @param {Listed} photo */
export const needsReview = ({ is_doubtful, is_reviewed }) => is_doubtful && !is_reviewed;
