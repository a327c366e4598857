// The shapes that the page's modules share.

/** @typedef {import("./python/core.js").Point} Point (x, y) in the upright photo's own pixels. */
/** @typedef {import("./python/core.js").Stage} Stage */
/** @typedef {import("./python/core.js").Edits} Edits All that a user changed. */
/** @typedef {import("./python/core.js").Result} Result A stage's keys are there once it has run. */
/** @typedef {import("./python/core.js").Leaf} Leaf */
/** @typedef {"outline" | "leaflets" | "measure" | "species" | "record"} Tab */

/**
 * What a panel is shown, and how it answers.
 * @typedef {object} View
 * @property {import("./editor/session.js").Session} session
 * @property {Result} result
 * @property {Leaf} leaf The selected leaf.
 * @property {number} leafIndex
 * @property {Edits} edits
 * @property {number} unit Photo pixels per screen pixel.
 * @property {(patch: Edits) => void} edit Replaces those keys, as one undo step.
 * @property {(leafIndex: number) => void} select
 * @property {() => void} redraw
 */

/**
 * What a finger on the photo does.
 * @typedef {object} Tool
 * @property {string} hint
 * @property {(point: Point) => void} [tap]
 * @property {(points: Point[]) => void} [stroke]
 * @property {string} [colour] Of the stroke while it is drawn.
 * @property {number} [width] The same, in screen pixels.
 */

/**
 * @typedef {object} Panel
 * @property {Tab} tab
 * @property {Stage} stage The panel is drawn once this stage is done.
 * @property {boolean} [withoutLeaf] Draw it also when the photo has no leaf.
 * @property {(view: View) => unknown} render HTML for the sheet beside the photo.
 * @property {(view: View) => unknown} [draw] SVG in photo coordinates.
 * @property {(view: View) => Tool | undefined} [tool]
 * @property {(view: View) => string | undefined} [summary] A few characters for the tab.
 * @property {(result: Result, session: import("./editor/session.js").Session) => Result} [amend] Changes each result before it is shown or stored.
 * @property {() => Edits} [defaults] The edits that a new photo starts with.
 */

export {};
