// The page's line to the worker that runs its figures.

import { deferred } from "./promises.js";
import { extrasFor, findRuntime, PATIENCE } from "./runtime.js";

export class Kernel {
  #waiting = new Map();
  #count = 0;
  #end = deferred();
  #port;
  #early = []; // what is asked before Python has started, in case another worker must be tried

  /** Resolves with the reason, if Python cannot start or is lost. */
  ended = this.#end.promise;

  #opened = [];
  #listener = deferred();

  /** Name the function that gets each widget's update. Earlier ones have waited for it. */
  listen = this.#listener.resolve;

  constructor() {
    const watchdog = setTimeout(this.#end.resolve, PATIENCE, "it took over two minutes to load");
    this.#start().then(() => clearTimeout(watchdog), this.#end.resolve);
  }

  /** Send a message to the Bridge, and resolve with its report. If Python is gone, none comes. */
  async request(message) {
    const [id, reply] = [++this.#count, deferred()];
    this.#waiting.set(id, reply.resolve);
    this.#early?.push({ ...message, id });
    this.#port?.postMessage({ ...message, id });
    return reply.promise;
  }

  /** Have Python open the figure at this position, if it has not been asked to already. */
  open(figure, { module, name, settings }) {
    return (this.#opened[figure] ??= this.request({ type: "open", figure, module, name, settings, extras: extrasFor(module) }));
  }

  /** Name the next page's first figure, which Python may work through when it has nothing else to do. */
  rehearse(recipe) {
    this.request({ type: "rehearse", figure: null, ...recipe, extras: extrasFor(recipe.module) });
  }

  async #start() {
    const urls = await findRuntime();
    const options = { type: "module", extendedLifetime: true };
    // A shared worker outlives the page, so that the next chapter finds Python running. A browser
    // may lack them, or refuse them to a frame or to a reader who blocks sites' data.
    if (location.protocol !== "file:" && navigator.locks) {
      try {
        return await this.#connect(new SharedWorker(urls["worker.js"], options), urls);
      } catch {}
    }
    return this.#connect(new Worker(urls["worker.js"], options), urls);
  }

  /** Resolve once Python is running in the worker. */
  #connect(worker, urls) {
    const [port, started] = [worker.port ?? worker, deferred()];
    let fail = started.reject;
    worker.onerror = () => fail("its script did not load");
    port.onmessage = ({ data }) => {
      if (data.type === "widget") this.#listener.promise.then((onWidget) => onWidget(data));
      else if (data.type === "failed") fail(data.error);
      else if (data.type === "started") {
        fail = this.#end.resolve;
        if (data.lock) navigator.locks.request(data.lock, () => fail("Python has stopped"));
        this.#early = undefined;
        started.resolve();
      } else {
        this.#waiting.get(data.id)(data);
        this.#waiting.delete(data.id);
      }
    };
    this.#port = port;
    for (const message of [{ type: "start", urls }, ...this.#early]) port.postMessage(message);
    return started.promise;
  }
}
