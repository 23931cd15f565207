// The page's line to a worker that runs readers' code. Requests take turns, and one that fails or
// is stopped takes the worker with it.

import { deferred } from "./promises.js";
import { findRuntime, PATIENCE } from "./runtime.js";

const unloaded = (cause) => `Python could not be loaded (${cause}). Try again.`;
const stopped = (cause) => `Python stopped (${cause}). Try again.`;

export class Python {
  #worker;
  #started;
  #queue = Promise.resolve();

  /** Start Python, if it is not running. Called when the reader shows that they will need it. */
  prepare = () => {
    if (!this.#started) (this.#started = this.#start()).catch(() => this.#discard());
    return this.#started;
  };

  /**
   * Resolve with the result of one of the worker's acts, or reject with a sentence for the reader.
   * `signal` stops it. `onStart` hears that its turn has come, and `onNews` what it reports meanwhile.
   */
  request(message, { signal = new AbortController().signal, onStart, onNews } = {}) {
    const aborted = new Promise((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
    const turn = this.#queue.then(async () => {
      signal.throwIfAborted();
      await this.prepare();
      signal.throwIfAborted();
      onStart?.();
      try {
        const { result, spent } = await Promise.race([this.#ask(message, stopped, onNews), aborted]);
        if (spent) this.#discard();
        return result;
      } catch (reason) {
        this.#discard();
        throw reason;
      }
    });
    this.#queue = turn.catch(() => {});
    return Promise.race([turn, aborted]);
  }

  async #start() {
    let urls;
    try {
      urls = await findRuntime();
      this.#worker = new Worker(urls["answer-worker.js"], { type: "module" });
    } catch (cause) {
      throw unloaded(cause);
    }
    const { promise: tooLong, reject } = deferred();
    const watchdog = setTimeout(reject, PATIENCE, unloaded("it took over two minutes"));
    await Promise.race([this.#ask({ act: "start", urls }, unloaded), tooLong]).finally(() => clearTimeout(watchdog));
  }

  #ask(message, explain, onNews) {
    const { promise, resolve, reject } = deferred();
    this.#worker.onerror = () => reject(explain("its script did not run"));
    this.#worker.onmessage = ({ data }) => {
      if (data.error) reject(explain(data.error));
      else if (data.news) onNews?.(data.news);
      else resolve(data);
    };
    this.#worker.postMessage(message);
    return promise;
  }

  #discard() {
    if (this.#worker) this.#worker.onmessage = null; // some may be on their way
    this.#worker?.terminate();
    this.#worker = this.#started = undefined;
  }
}
