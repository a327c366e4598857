// Stands in for python/interpreter.js. The bridge runs in the command's own Python.
import { names } from "./decode.js";
import { post } from "./server.js";

const KEYS_PER_PAGE = 1e6;

export class Interpreter {
  isDead = false;
  started = Promise.resolve();
  /** Every page counts its photos from 1, and several may share the command. */
  #firstKey = KEYS_PER_PAGE * crypto.getRandomValues(new Uint32Array(1))[0];
  /** @type {Promise<unknown>} */
  #turn = Promise.resolve();

  /**
   * Jobs run in order, as a worker would take them.
   * @template T
   * @param {(api: object) => Promise<T>} job
   */
  run(job) {
    const answer = this.#turn.then(() => job({ loadExtras: async () => {}, invoke: this.#invoke }));
    this.#turn = answer.catch(() => {});
    return answer;
  }

  /** @type {(method: string, text: string, buffers: Uint8Array[]) => Promise<string | Uint8Array>} */
  #invoke = async (method, text, buffers) => {
    const keywords = JSON.parse(text);
    if ("key" in keywords) keywords.key += this.#firstKey;
    const response = await (method === "open"
      ? post("bridge/open_named", JSON.stringify({ key: keywords.key, name: names.get(buffers[0].buffer) }))
      : post(`bridge/${method}`, JSON.stringify(keywords)));
    const isJson = response.headers.get("Content-Type") === "application/json";
    return isJson ? response.text() : new Uint8Array(await response.arrayBuffer());
  };
}
