const STEADY_MS = 600;

/** What to tell the user about the frames. It changes only once they agree for a moment, so that it can be read. */
export class Advice {
  shown = { text: "Point the camera straight down at the leaf.", isWarning: false };
  #latest = "";
  #since = 0;

  /**
   * @param {import("../types.js").Result} result
   * @param {number} now In milliseconds.
   */
  hear({ warnings, plain_background }, now) {
    // Blur in a moving preview says nothing of the photo, and strokes come after it.
    const doubts = plain_background ? warnings.filter(({ code }) => !code.startsWith("blur")) : [NO_SHEET];
    const doubt = doubts.find(({ code }) => code === "shadow") ?? doubts[0];
    const text = doubt ? (WHILE_AIMING[doubt.code] ?? doubt.message) : "Looks good. Take the photo.";
    if (text !== this.#latest) [this.#latest, this.#since] = [text, now];
    if (now - this.#since >= STEADY_MS) this.shown = { text, isWarning: Boolean(doubt) };
  }
}

const NO_SHEET = { code: "no-sheet", message: "Put plain paper behind the leaf, or mark it after the photo." };

/** @type {Record<string, string>} The core's messages speak of a photo already taken. */
const WHILE_AIMING = {
  shadow: "Move your hand's shadow off the leaf.",
  "leaf-cut-off": "Move back until the whole leaf is in view.",
  "no-leaf": "No leaf in view.",
};
