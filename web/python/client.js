// Python, as the rest of the page sees it. A worker that has died is replaced at the next call.
import { transfer } from "comlink";
import { readPixels } from "../photos/canvas.js";
import { Interpreter } from "./interpreter.js";

/** @typedef {import("../photos/decode.js").DecodedPhoto} Photo */

/** Fires "change" as Python downloads, starts or fails to. */
export const engine = Object.assign(new EventTarget(), {
  /** @type {"downloading" | "starting" | "ready" | "failed"} */
  state: "downloading",
  fraction: 0,
  cause: "",
});

/** @type {Interpreter | undefined} */
let current;
/** @type {(Uint8Array | null)[]} */
let packs = [];
/** @type {WeakMap<Interpreter, {extras?: Promise<void>, packs?: (Uint8Array | null)[]}>} */
const equipment = new WeakMap();
let lastKey = 0;

/** @param {Partial<typeof engine>} news */
const announce = (news) => Object.assign(engine, news).dispatchEvent(new Event("change"));

/** The running interpreter, started if there is none. */
export function interpreter() {
  if (current && !current.isDead) return current;
  announce({ state: "downloading", fraction: 0 });
  current = new Interpreter((loaded, total) => {
    if (engine.state !== "downloading" || (loaded < total && loaded / total < engine.fraction + 0.01)) return;
    announce({ state: loaded < total ? "downloading" : "starting", fraction: loaded / total });
  });
  current.started.then(
    () => {
      performance.mark("python-ready");
      announce({ state: "ready" });
    },
    (error) => announce({ state: "failed", cause: error.message }),
  );
  return current;
}

/**
 * The species packs in use. Null stands for the built-in species, as does an empty list.
 * @param {(Uint8Array | null)[]} files
 */
export function setPacks(files) {
  packs = files;
}

/**
 * Calls `leafseg_core.<name>(**keywords)`.
 * @param {string} name
 * @param {Record<string, unknown>} [keywords] JSON values, or Uint8Arrays, which arrive as bytes.
 * @returns {Promise<any>} The function's JSON value, or its bytes as a Uint8Array.
 */
export const callPython = (name, keywords = {}) => call(interpreter(), name, keywords);

/** A photo's pixels inside one interpreter. */
export class PythonPhoto {
  #key = ++lastKey;
  #python = interpreter();

  #opened;

  /** @param {Photo} photo Its `rgba` is handed over, not copied. After a crash, the bitmap is read again. */
  constructor({ rgba, bitmap, width, height, dpi }) {
    const { data, width: columns } = rgba.data.length ? rgba : readPixels(bitmap, bitmap);
    this.#opened = this.#python.run((api) =>
      api.invoke("open", this.#key, transfer(data, [data.buffer]), columns, width, height, dpi ?? undefined),
    );
  }

  get isLost() {
    return this.#python.isDead;
  }

  /**
   * @param {import("../types.js").Edits} edits
   * @param {import("../types.js").Stage} until
   * @returns {Promise<import("../types.js").Result>}
   */
  async advance(edits, until) {
    const text = JSON.stringify(edits);
    const advance = () => this.#python.run((api) => api.invoke("advance", this.#key, text, until));
    // The worker takes calls in order, so this one need not wait for the answer to "open".
    const [, result] = await Promise.all([
      this.#opened,
      until === "species" ? equip(this.#python).then(advance) : advance(),
    ]);
    return JSON.parse(result);
  }

  /**
   * @param {string} name
   * @param {Record<string, unknown>} keywords
   */
  call(name, keywords) {
    return call(this.#python, name, keywords, this.#key);
  }

  close() {
    // A dead worker has nothing left to free.
    this.#python.run((api) => api.invoke("close", this.#key)).catch(() => {});
  }
}

/**
 * The outline of one frame of the live view.
 * @param {ImageData} frame
 * @returns {Promise<import("../types.js").Result>}
 */
export async function aim({ data, width }) {
  return JSON.parse(await interpreter().run((api) => api.invoke("aim", transfer(data, [data.buffer]), width)));
}

/**
 * The outline alone, from a small copy.
 * @param {Photo} photo
 * @param {import("../types.js").Edits} edits
 */
export async function quickOutline(photo, edits) {
  const small = new PythonPhoto(photo);
  try {
    return await small.advance(edits, "outline");
  } finally {
    small.close();
  }
}

/**
 * @param {Interpreter} python
 * @param {string} name
 * @param {Record<string, unknown>} keywords
 * @param {number} [key]
 */
async function call(python, name, keywords, key) {
  await equip(python);
  /** @param {boolean} binary */
  const part = (binary) =>
    Object.fromEntries(Object.entries(keywords).filter(([, value]) => value instanceof Uint8Array === binary));
  const answer = await python.run((api) => api.invoke("call", name, JSON.stringify(part(false)), part(true), key));
  return typeof answer === "string" ? JSON.parse(answer) : answer;
}

/**
 * Gives an interpreter what the first outline did not need.
 * @param {Interpreter} python
 */
async function equip(python) {
  const has = equipment.get(python) ?? {};
  equipment.set(python, has);
  has.extras ??= python
    .run((api) => api.loadExtras())
    .catch((error) => {
      has.extras = undefined;
      if (error.name === "Crash") throw error;
      throw new Error(`The species model could not be downloaded (${error.message}). Connect once and try again.`);
    });
  await has.extras;
  const wanted = packs;
  if (has.packs === wanted) return;
  await python.run((api) => api.invoke("set_packs", wanted));
  has.packs = wanted;
}
