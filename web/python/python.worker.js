// The page's side of leafseg_core/bridge.py, off the main thread.
import { expose, transfer } from "comlink";
import { boot, loadExtras } from "./boot.js";

/** @type {import("pyodide").PyodideAPI} */
let pyodide;
/** @type {any} */
let bridge;

/**
 * Calls a method of the bridge, and frees every proxy that the call made.
 * @param {string} method
 * @param {...unknown} values
 */
function invoke(method, ...values) {
  const converted = values.map((value) => (value && typeof value === "object" ? pyodide.toPy(value) : value));
  try {
    const answer = bridge[method](...converted);
    if (!(answer instanceof pyodide.ffi.PyBuffer)) return answer;
    const bytes = answer.toJs();
    answer.destroy();
    return transfer(bytes, [bytes.buffer]);
  } catch (error) {
    throw explained(/** @type {Error} */ (error));
  } finally {
    for (const value of converted) if (value instanceof pyodide.ffi.PyProxy) value.destroy();
    // A call's bytes are this worker's own copies. Left to the collector, an export's would pile up by tens of MB.
    if (method === "call") {
      for (const { buffer } of Object.values(/** @type {object} */ (values[2])))
        buffer.detached || buffer.transfer?.(0);
    }
  }
}

/**
 * A Python exception keeps its own message. Anything else has left the interpreter unusable.
 * @param {Error} error
 */
function explained(error) {
  if (!(error instanceof pyodide.ffi.PythonError)) return Object.assign(new Error(error.message), { name: "Crash" });
  // sys.last_exc would keep the failed call's arrays alive.
  const [isRefusal, text] = JSON.parse(
    pyodide.runPython(`
import json, sys
answer = json.dumps([isinstance(sys.last_exc, ValueError), str(sys.last_exc)])
sys.last_exc = sys.last_value = sys.last_traceback = None
answer`),
  );
  if (isRefusal) return new Error(text, { cause: error.message });
  console.error(error.message);
  return new Error(`${error.type}: ${text}`);
}

const api = {
  /** @param {(loaded: number, total: number) => void} onProgress */
  async start(onProgress) {
    pyodide = await boot(onProgress);
    bridge = pyodide.runPython("from leafseg_core.bridge import Bridge; Bridge()");
    Object.assign(self, { pyodide }); // for profiling, from the console or from bench/
  },

  loadExtras: () => loadExtras(pyodide),

  invoke,
};

/** @typedef {typeof api} PythonApi */
expose(api);
