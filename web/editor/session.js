// One photo, its edits, and the results that follow from them. Needs no screen.
import { decodePhoto } from "../photos/decode.js";
import { forwarding, PythonPhoto, quickOutline } from "../python/client.js";
import { registry } from "../shell/registry.js";
import { lastStage } from "./skipping.js";

/** @typedef {import("../photos/decode.js").DecodedPhoto} DecodedPhoto */
/** @typedef {import("../types.js").Edits} Edits */
/** @typedef {import("../types.js").Stage} Stage */

/**
 * @typedef {object} SessionOptions
 * @property {Edits} [edits] By default, the panels' own.
 * @property {Stage} [until]
 * @property {boolean} [stepwise] Report a first outline and then each stage, for someone who is watching.
 * @property {"camera" | "file" | "example"} [source]
 * @property {import("../notebook/database.js").LeafRecord} [record] The notebook's record, if the photo came from there.
 */

/** @returns {Edits} What a new photo starts with. */
export const defaultEdits = () => Object.assign({}, ...registry.panels.map((panel) => panel.defaults?.()));

/** Fires "change" whenever there is something new to show, and "settled" when the results are complete. */
export class Session extends EventTarget {
  /** @type {import("../types.js").Result | undefined} */
  result;
  /** @type {import("../types.js").Result | null} What the notebook held when the photo was opened. */
  saved = null;
  /** @type {Error | undefined} */
  error;
  /** @type {Edits[]} */
  #past = [];
  /** @type {Edits[]} */
  #future = [];
  #stagesDone = 0;
  #stagesWanted;
  #stepwise;
  #detail;
  #revision = 0;
  /** @type {PythonPhoto | undefined} */
  #pixels;
  /** @type {Promise<void> | undefined} */
  #working;
  #isClosed = false;

  /**
   * Rejects, with a message that names the file and the cause, if the file is no photo.
   * @param {File} file
   * @param {SessionOptions} [options]
   */
  static async open(file, options = {}) {
    /** @type {import("../photos/decode.js").OnGlance | undefined} */
    let onGlance;
    /** @type {Promise<DecodedPhoto>} */
    const glance = new Promise((resolve) => {
      if (options.stepwise) onGlance = resolve;
    });
    const detail = decodePhoto(file, onGlance);
    return new Session(file, await Promise.race([glance, detail]), detail, options);
  }

  /**
   * @param {File} file
   * @param {DecodedPhoto} photo The detail, or a glance that stands in until it comes.
   * @param {Promise<DecodedPhoto>} detail
   * @param {SessionOptions} options
   */
  constructor(file, photo, detail, { edits, until = lastStage(), stepwise = false, source = "file", record }) {
    super();
    this.file = file;
    this.photo = photo;
    this.source = source;
    this.record = record;
    this.edits = edits ?? defaultEdits();
    this.#detail = detail;
    if (photo.isGlance) this.#outlineRoughly(photo);
    this.#stagesWanted = STAGES.indexOf(until) + 1;
    this.#stepwise = stepwise;
    this.#redoFrom(0);
  }

  get isBusy() {
    return this.#working !== undefined;
  }

  get canUndo() {
    return this.#past.length > 0;
  }

  get canRedo() {
    return this.#future.length > 0;
  }

  /**
   * Whether `result` holds this stage's answer for the present edits.
   * @param {Stage} stage
   */
  has(stage) {
    return STAGES.indexOf(stage) < this.#stagesDone;
  }

  /**
   * Whether this stage is run at all.
   * @param {Stage} stage
   */
  wants(stage) {
    return STAGES.indexOf(stage) < this.#stagesWanted;
  }

  /** @param {Edits} patch */
  edit(patch) {
    this.#past.push(this.edits);
    this.#future = [];
    this.#adopt({ ...this.edits, ...patch });
  }

  /** @param {Edits} edits They replace all others, and there is no step back from them. */
  startFrom(edits) {
    [this.#past, this.#future] = [[], []];
    this.#adopt(edits);
  }

  undo() {
    this.#travel(this.#past, this.#future);
  }

  redo() {
    this.#travel(this.#future, this.#past);
  }

  /** Names the species again, as after a change of packs, and tries again whatever failed. */
  refresh() {
    this.#redoFrom(this.#stagesWanted - 1);
  }

  /** Resolves when the work is over. Look at `error` then. */
  async settled() {
    while (this.#working) await this.#working;
  }

  /** @type {import("../python/client.js").PhotoBridge} The bridge's methods about this photo. They wait for its results. */
  python = forwarding(async (method, keywords) => {
    if (this.#pixels?.isLost) this.refresh();
    await this.settled();
    if (!this.#pixels || !this.has("outline")) throw this.error ?? new Error("The photo is closed.");
    return this.#pixels.call(method, keywords);
  });

  close() {
    this.#isClosed = true;
    this.settled().then(() => {
      this.#pixels?.close();
      this.#pixels = undefined;
      this.photo.bitmap.close();
    });
  }

  /**
   * @param {Edits[]} from
   * @param {Edits[]} to
   */
  #travel(from, to) {
    const edits = from.pop();
    if (!edits) return;
    to.push(this.edits);
    this.#adopt(edits);
  }

  /** @param {Edits} edits */
  #adopt(edits) {
    const keys = /** @type {(keyof Edits)[]} */ (Object.keys(REDOES));
    const changed = keys.filter((key) => edits[key] !== this.edits[key]);
    this.edits = edits;
    this.#redoFrom(Math.min(...changed.map((key) => STAGES.indexOf(REDOES[key]))));
  }

  /** @param {number} stage */
  #redoFrom(stage) {
    this.#revision += 1;
    this.#stagesDone = Math.min(this.#stagesDone, stage, this.#stagesWanted - 1);
    this.error = undefined;
    this.#working ??= this.#work();
    this.dispatchEvent(new Event("change"));
  }

  async #work() {
    await undefined; // so that #working is set before it can be cleared
    let mayRetry = true;
    while (this.#stagesDone < this.#stagesWanted && !this.#isClosed && !this.error) {
      const revision = this.#revision;
      try {
        await this.#step();
      } catch (thrown) {
        const error = /** @type {Error} */ (thrown);
        if (error.name === "Crash" && mayRetry) mayRetry = false;
        else if (revision === this.#revision) this.error = error;
      }
    }
    this.#working = undefined;
    if (this.#isClosed) return;
    this.dispatchEvent(new Event("change"));
    if (!this.error && !this.#working) this.dispatchEvent(new Event("settled"));
  }

  /**
   * Shown while the true outline is found. Its doubts may come of its size alone, so they are left out.
   * @param {DecodedPhoto} glance
   */
  async #outlineRoughly(glance) {
    const result = await quickOutline(glance, this.edits).catch(() => null); // the true outline reports any trouble
    if (this.result || !result?.leaves.length) return;
    this.result = { ...result, warnings: [] };
    this.dispatchEvent(new Event("change"));
  }

  async #step() {
    const revision = this.#revision;
    if (!this.#pixels || this.#pixels.isLost) {
      this.photo = await this.#detail;
      this.#pixels = new PythonPhoto(this.photo);
    }
    const stages = this.#stepwise ? this.#stagesDone + 1 : this.#stagesWanted;
    const result = await this.#pixels.advance(this.edits, STAGES[stages - 1]);
    if (revision !== this.#revision) return;
    this.result = registry.panels.reduce((amended, panel) => panel.amend?.(amended, this) ?? amended, result);
    this.#stagesDone = stages;
    this.dispatchEvent(new Event("change"));
  }
}
