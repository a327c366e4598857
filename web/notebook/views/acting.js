import { toast } from "../../ui/toast.js";
import { explain } from "../database.js";

const REST_MS = 250; // between reloads while changes pour in, as from a queue

/**
 * Shows why an action on the notebook failed, if it does.
 * @param {Promise<unknown>} action
 */
export const reporting = (action) => action.catch((error) => toast(explain(error), { stay: true }));

/**
 * `load` made safe to call at every change: a call during a run asks for one more run.
 * @param {() => Promise<void>} load
 */
export function coalesced(load) {
  let [isRunning, isStale] = [false, false];
  return async () => {
    isStale = true;
    if (isRunning) return;
    isRunning = true;
    while (isStale) {
      isStale = false;
      await reporting(load());
      if (isStale) await new Promise((resolve) => setTimeout(resolve, REST_MS));
    }
    isRunning = false;
  };
}

/** @param {Event} event */
export const fieldOf = (event) => /** @type {HTMLInputElement} */ (event.target);
