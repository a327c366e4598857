// Trying a download again by itself: soon at first, and at once when the connection comes back.

const WAITS_MS = [2000, 5000, 15_000, 60_000]; // then only the user, or a new connection, tries again

export class Retries {
  #failures = 0;
  #timer = 0;
  #isDue = false;
  #retry;

  /** @param {() => unknown} retry */
  constructor(retry) {
    this.#retry = retry;
    addEventListener("online", () => this.#run());
  }

  failed() {
    if (this.#isDue) return;
    this.#isDue = true;
    const wait = WAITS_MS[this.#failures++];
    if (wait) this.#timer = window.setTimeout(() => this.#run(), wait);
  }

  succeeded() {
    clearTimeout(this.#timer);
    [this.#failures, this.#isDue] = [0, false];
  }

  #run() {
    if (!this.#isDue) return;
    clearTimeout(this.#timer);
    this.#isDue = false;
    this.#retry();
  }
}
