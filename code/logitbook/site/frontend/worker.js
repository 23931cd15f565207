// The worker that runs the figures: one Python, with a Bridge for each page that connects.

import { install, startPython } from "./interpreter.js";

const shared = "onconnect" in self;
const QUIET = 300; // ms without a message
// Later chapters need these, and each takes about as long to load as a figure takes to open.
const LATER = ["numpy.random", "logitbook.evaluation", "logitbook.inference", "statistics", "argparse, difflib"];
let python, idle;

/** Take a lock for life, and resolve with its name. Nothing else tells a page that we are gone. */
function holdLock() {
  const name = `logitbook-${crypto.randomUUID()}`;
  return new Promise((resolve, reject) => {
    navigator.locks.request(name, () => new Promise(() => resolve(name))).catch(reject);
  });
}

/** One entry at a time, so that a move never waits long. */
function importWhenIdle(pyodide) {
  clearTimeout(idle);
  if (!LATER.length) return;
  idle = setTimeout(() => {
    pyodide.runPython(`import ${LATER.shift()}`);
    importWhenIdle(pyodide);
  }, QUIET);
}

function serve(port) {
  let urls, bridge;
  let queue = Promise.resolve();

  async function handle(message) {
    if (message.type === "start") {
      urls = message.urls;
      const lock = shared && (await holdLock());
      const pyodide = await (python ??= startPython(urls));
      bridge = pyodide.pyimport("logitbook.live.bridge").Bridge((text) => port.postMessage(JSON.parse(text)));
      return port.postMessage({ type: "started", lock });
    }
    try {
      await Promise.all((message.extras ?? []).map((name) => install(python, urls[name])));
    } catch (error) {
      return port.postMessage({ id: message.id, error: String(error) }); // other pages carry on
    }
    bridge.receive(JSON.stringify(message));
    importWhenIdle(await python);
  }

  function fail(error) {
    port.postMessage({ type: "failed", error: String(error) });
    setTimeout(close); // after the other pages that wait for Python have heard; a reload starts afresh
  }

  port.onmessage = ({ data }) => (queue = queue.then(() => handle(data)).catch(fail));
}

if (shared) self.onconnect = ({ ports }) => serve(ports[0]);
else serve(self);
