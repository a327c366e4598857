import { wrap } from "comlink";

/**
 * Calls into a Comlink worker that starts at the first call. If it fails to start or dies, the calls in flight
 * reject, and the next one starts another.
 * @template Api
 * @param {string} url
 * @param {string} failure The message that they reject with.
 * @returns {<T>(call: (api: import("comlink").Remote<Api>) => Promise<T>) => Promise<T>}
 */
export function helperWorker(url, failure) {
  /** @type {import("comlink").Remote<Api> | undefined} */
  let api;
  /** @type {Set<(error: Error) => void>} */
  const inFlight = new Set();
  const start = () => {
    const worker = new Worker(url, { type: "module" });
    worker.onerror = () => {
      worker.terminate();
      api = undefined;
      for (const reject of inFlight) reject(new Error(failure));
      inFlight.clear();
    };
    return /** @type {import("comlink").Remote<Api>} */ (wrap(worker));
  };
  return (call) =>
    new Promise((resolve, reject) => {
      api ??= start();
      inFlight.add(reject);
      call(api)
        .then(resolve, reject)
        .finally(() => inFlight.delete(reject));
    });
}
