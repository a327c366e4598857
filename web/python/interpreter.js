// One worker's life, from its start to its crash.
import { proxy, wrap } from "comlink";

/** @typedef {import("comlink").Remote<import("./python.worker.js").PythonApi>} Api */

const SILENT_START_MS = 45_000; // Some Pyodide builds hang on some phones, with no error.
const SILENT_CALL_MS = 120_000;

export class Interpreter {
  isDead = false;
  #worker = new Worker("python.worker.js", { type: "module", name: "python" });
  /** @type {Api} */
  #api = wrap(this.#worker);
  /** @type {Set<(error: Error) => void>} */
  #waiting = new Set();
  #watchdog = 0;

  /** @param {(loaded: number, total: number) => void} onProgress */
  constructor(onProgress) {
    this.#worker.addEventListener("error", (event) => {
      event.preventDefault();
      this.#die(event.message ?? "its script could not be loaded");
    });
    const report = proxy((/** @type {number} */ loaded, /** @type {number} */ total) => {
      if (this.#waiting.size) this.#watch(SILENT_START_MS);
      onProgress(loaded, total);
    });
    this.started = this.#guarded(this.#api.start(report, navigator.maxTouchPoints), SILENT_START_MS);
    this.started.catch((error) => this.#die(error.message));
  }

  /**
   * Runs `job` once Python has started. If the worker dies first, it rejects with an error named "Crash".
   * @template T
   * @param {(api: Api) => Promise<T>} job
   * @returns {Promise<T>}
   */
  async run(job) {
    await this.started;
    if (this.isDead) throw crash("it had stopped");
    return this.#guarded(job(this.#api), SILENT_CALL_MS);
  }

  /**
   * @template T
   * @param {Promise<T>} answer
   * @param {number} patience
   * @returns {Promise<T>}
   */
  #guarded(answer, patience) {
    return new Promise((resolve, reject) => {
      this.#waiting.add(reject);
      this.#watch(patience);
      answer
        .then(resolve, (error) => (error.name === "Crash" ? this.#die(error.message) : reject(error)))
        .finally(() => {
          this.#waiting.delete(reject);
          this.#watch(patience);
        });
    });
  }

  /** @param {number} patience */
  #watch(patience) {
    clearTimeout(this.#watchdog);
    if (this.#waiting.size) this.#watchdog = window.setTimeout(() => this.#die("it stopped answering"), patience);
  }

  /** @param {string} cause */
  #die(cause) {
    this.isDead = true;
    this.#worker.terminate();
    for (const reject of this.#waiting) reject(crash(cause));
    this.#waiting.clear();
  }
}

/** @param {string} cause */
const crash = (cause) => Object.assign(new Error(`The leaf engine stopped: ${cause}.`), { name: "Crash" });
