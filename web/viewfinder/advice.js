const STEADY_MS = 600;

/** The warnings that a small, moving frame can be trusted with, the most urgent first, worded for one who is aiming. */
const WHILE_AIMING = [
  ["shadow", "Move your hand's shadow off the leaf."],
  ["too-dark", "Too dark. Move into the open."],
  ["leaf-unclear", "Move closer, so that one leaf fills the frame."],
  ["no-leaf", "No leaf in view."],
  ["leaf-cut-off", "Move back until the whole leaf is in view."],
];

/** What to tell the user about the frames. It changes only once they agree for a moment, so that it can be read. */
export class Advice {
  shown = { text: "Point the camera straight at one leaf.", isWarning: false };
  #latest = "";
  #since = 0;

  /**
   * @param {import("../types.js").Result} result
   * @param {number} now In milliseconds.
   */
  hear({ warnings }, now) {
    const doubt = WHILE_AIMING.find(([code]) => warnings.some((warning) => warning.code === code));
    const text = doubt?.[1] ?? "Looks good. Take the photo.";
    if (text !== this.#latest) [this.#latest, this.#since] = [text, now];
    if (now - this.#since >= STEADY_MS) this.shown = { text, isWarning: Boolean(doubt) };
  }
}
