// Python, as the rest of the page sees it. A worker that has died is replaced at the next call.
import { transfer } from "comlink";
import { readPixels } from "../photos/canvas.js";
import { Retries } from "../ui/retries.js";
import { Interpreter } from "./interpreter.js";

/** @typedef {import("../photos/decode.js").DecodedPhoto} Photo */
/** @typedef {import("./core.js").Bridge} Bridge */
/** @typedef {{[M in keyof Bridge]: Parameters<Bridge[M]>[0]}} Keywords */
/**
 * The bridge's methods that take a photo's `key`, without it.
 * @typedef {{[M in keyof Bridge as Keywords[M] extends {key: number} ? M : never]:
 *   (...keywords: keyof Keywords[M] extends "key" ? [] : [Omit<Keywords[M], "key">]) => ReturnType<Bridge[M]>
 * }} PhotoBridge
 */

/** Fires "change" as Python downloads, starts or fails to, and "recovered" when a failed download has come after all. */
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
/** @type {WeakMap<Interpreter, {extras?: Promise<void>, hasFailed?: boolean, packs?: (Uint8Array | null)[]}>} */
const equipment = new WeakMap();
const MODEL_MISSING = "Not yet downloaded"; // as in leafseg_core/models
let lastKey = 0;
const restarts = new Retries(interpreter);
const refetches = new Retries(() => equip(interpreter()).catch(() => {})); // whoever needs them is told why

/** @param {Partial<typeof engine>} news */
const announce = (news) => Object.assign(engine, news).dispatchEvent(new Event("change"));

/** The running interpreter, started if there is none. */
export function interpreter() {
  if (current && !current.isDead) return current;
  const hadFailed = engine.state === "failed";
  announce({ state: "downloading", fraction: 0 });
  current = new Interpreter((loaded, total) => {
    if (engine.state !== "downloading" || (loaded < total && loaded / total < engine.fraction + 0.01)) return;
    announce({ state: loaded < total ? "downloading" : "starting", fraction: loaded / total });
  });
  current.started.then(
    () => {
      performance.mark("python-ready");
      restarts.succeeded();
      announce({ state: "ready" });
      if (hadFailed) engine.dispatchEvent(new Event("recovered"));
    },
    (error) => {
      restarts.failed();
      announce({ state: "failed", cause: error.message });
    },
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
 * An object with every method of a type, all of which go to `call`.
 * @template Methods
 * @param {(method: string, keywords?: object) => Promise<unknown>} call
 */
export const forwarding = (call) =>
  /** @type {Methods} */ (
    new Proxy({}, { get: (_, method) => (/** @type {object} */ keywords) => call(String(method), keywords) })
  );

/** @type {Bridge} The methods of `leafseg_core.bridge.Bridge`. For those about one photo, use `session.python`. */
export const python = forwarding((method, keywords) => invokeEquipped(interpreter(), method, keywords));

/**
 * The bridge without the wait for the species model. It takes over the bytes that it is given, to save a copy.
 * @param {Interpreter} worker
 * @returns {Bridge}
 */
const direct = (worker) => forwarding((method, keywords) => invoke(worker, method, keywords, true));

/** A photo's pixels inside one interpreter. */
export class PythonPhoto {
  #key = ++lastKey;
  #worker = interpreter();
  #opened;

  /** @param {Photo} photo Its `rgba` is handed over, not copied. After a crash, the bitmap is read again. */
  constructor({ rgba, bitmap, width, height, dpi, dpiDown, isFromCamera }) {
    const pixels = pixelsOf(rgba.data.length ? rgba : readPixels(bitmap, bitmap));
    const tags = { dpi: dpi ?? null, dpi_down: dpiDown ?? null, is_from_camera: Boolean(isFromCamera) };
    this.#opened = direct(this.#worker).open({ key: this.#key, ...pixels, width, height, ...tags });
  }

  get isLost() {
    return this.#worker.isDead;
  }

  /**
   * @param {import("../types.js").Edits} edits
   * @param {import("../types.js").Stage} until
   */
  async advance(edits, until) {
    const advance = () => direct(this.#worker).advance({ key: this.#key, edits, until });
    // The worker takes calls in order, so this one need not wait for the answer to "open".
    const [, result] = await Promise.all([
      this.#opened,
      until === "species" ? equip(this.#worker).then(advance) : withModels(this.#worker, advance),
    ]);
    return result;
  }

  /**
   * @param {string} method
   * @param {object} [keywords]
   */
  call(method, keywords) {
    return invokeEquipped(this.#worker, method, { ...keywords, key: this.#key });
  }

  close() {
    direct(this.#worker)
      .close({ key: this.#key })
      .catch(() => {}); // a dead worker has nothing left to free
  }
}

/**
 * The outline of one frame of the live view.
 * @param {ImageData} frame
 */
export const aim = (frame) =>
  withModels(interpreter(), () =>
    direct(interpreter()).aim(pixelsOf({ data: frame.data.slice(), width: frame.width })),
  );

/**
 * The networks for photos taken outdoors and for touching leaves come with the second download, which most first
 * outlines need not wait for.
 * @template T
 * @param {Interpreter} worker
 * @param {() => Promise<T>} call
 */
const withModels = (worker, call) =>
  call().catch((error) => (error.message.startsWith(MODEL_MISSING) ? equip(worker).then(call) : Promise.reject(error)));

/** @param {{data: ImageData["data"], width: number}} image */
const pixelsOf = ({ data, width }) => ({
  rgba: new Uint8Array(data.buffer, data.byteOffset, data.length),
  columns: width,
});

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
 * @param {Interpreter} worker
 * @param {string} method
 * @param {object} [keywords]
 */
async function invokeEquipped(worker, method, keywords) {
  await equip(worker);
  return invoke(worker, method, keywords);
}

/**
 * @param {Interpreter} worker
 * @param {string} method
 * @param {object} [keywords]
 * @param {boolean} [takesBytes]
 */
async function invoke(worker, method, keywords = {}, takesBytes = false) {
  /** @type {import("./core.js").Bytes[]} */
  const buffers = [];
  const text = JSON.stringify(keywords, (_, value) =>
    value instanceof Uint8Array ? { $bytes: buffers.push(/** @type {typeof buffers[0]} */ (value)) - 1 } : value,
  );
  if (takesBytes)
    transfer(
      buffers,
      buffers.map(({ buffer }) => buffer),
    );
  const answer = await worker.run(async (api) => api.invoke(method, text, buffers));
  return typeof answer === "string" ? JSON.parse(answer) : answer;
}

/**
 * Gives an interpreter what the first outline did not need.
 * @param {Interpreter} worker
 */
async function equip(worker) {
  const has = equipment.get(worker) ?? {};
  equipment.set(worker, has);
  has.extras ??= worker
    .run((api) => api.loadExtras())
    .then(() => {
      refetches.succeeded();
      if (has.hasFailed) engine.dispatchEvent(new Event("recovered"));
    })
    .catch((error) => {
      has.extras = undefined;
      if (error.name === "Crash") throw error;
      has.hasFailed = true;
      refetches.failed();
      throw new Error(`The models could not be downloaded (${error.message}). Connect once and try again.`);
    });
  await has.extras;
  const wanted = packs;
  if (has.packs === wanted) return;
  await invoke(worker, "set_packs", { packs: wanted });
  has.packs = wanted;
}
