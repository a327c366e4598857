// Plays back the fit of one leaf's leaflets.

/** @typedef {import("../types.js").View} View */
/** @typedef {import("../types.js").Point} Point */
/** @typedef {{stage: string, axis?: Point[], rings?: Point[][]}} Frame Without rings, the final contours. */

const FRAME_MS = 200;
const STAGE_END_MS = 1000;

/** @type {{view: View, frame: Frame, timer: ReturnType<typeof setTimeout>} | undefined} */
let playing;

/** What to show now, if this very leaf is being replayed. @param {View} view */
export const replayFrame = ({ leaf }) =>
  playing && String(playing.view.leaf.axis) === String(leaf.axis) ? playing.frame : undefined;

/** @param {View} view */
export async function startReplay(view) {
  /** @type {Frame[]} */
  const fit = await view.session.python.leaflet_replay({ leaf: view.leafIndex });
  const frames = [...fit, { stage: "contours" }];
  /** @param {number} index */
  const show = (index) => {
    const frame = frames[index];
    if (!frame) return stopReplay();
    const wait = frames[index + 1]?.stage === frame.stage ? FRAME_MS : STAGE_END_MS;
    playing = { view, frame, timer: setTimeout(show, wait, index + 1) };
    view.redraw();
  };
  stopReplay();
  show(0);
}

export function stopReplay() {
  if (!playing) return;
  const { view, timer } = playing;
  clearTimeout(timer);
  playing = undefined;
  view.redraw();
}
