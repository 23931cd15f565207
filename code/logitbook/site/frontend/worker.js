// The worker that runs the figures: one Python, with a Bridge for each page that connects.

import { install, startPython } from "./interpreter.js";

const shared = "onconnect" in self;
const QUIET = 300; // ms without a message
// Later chapters need these, and each takes about as long to load as a figure takes to open.
const LATER = ["numpy.random", "logitbook.evaluation", "logitbook.inference", "statistics", "argparse, difflib"];
let python, idle, rehearsal;
let pages = 0;

/** Take a lock for life, and resolve with its name. Nothing else tells a page that we are gone. */
function holdLock() {
  const name = `logitbook-${crypto.randomUUID()}`;
  return new Promise((resolve, reject) => {
    navigator.locks.request(name, () => new Promise(() => resolve(name))).catch(reject);
  });
}

/** Prepare for later pages, a piece at a time, so that a move never waits long. */
function workWhenIdle() {
  clearTimeout(idle);
  idle = setTimeout(async () => {
    const pyodide = await python;
    if (rehearsal) rehearsal();
    else if (LATER.length) pyodide.runPython(`import ${LATER.shift()}`);
    rehearsal = undefined;
    if (LATER.length) workWhenIdle();
  }, QUIET);
}

function serve(port) {
  let urls, bridge;
  let queue = Promise.resolve();

  const installed = ({ extras = [] }) => Promise.all(extras.map((name) => install(python, urls[name])));

  /** A reader who has come to a second page is likely to read on. The download holds up no figure. */
  async function foresee(message) {
    if (pages < 2) return;
    await installed(message);
    rehearsal = () => bridge.receive(JSON.stringify(message));
    workWhenIdle();
  }

  async function handle(message) {
    // If this download fails, the next page will try it again.
    if (message.type === "rehearse") return void foresee(message).catch(() => {});
    if (message.type === "start") {
      urls = message.urls;
      pages += 1;
      const lock = shared && (await holdLock());
      const pyodide = await (python ??= startPython(urls));
      bridge = pyodide.pyimport("logitbook.live.bridge").Bridge((text) => port.postMessage(JSON.parse(text)));
      return port.postMessage({ type: "started", lock });
    }
    try {
      await installed(message);
    } catch (error) {
      return port.postMessage({ id: message.id, error: String(error) }); // other pages carry on
    }
    bridge.receive(JSON.stringify(message));
    workWhenIdle();
  }

  function fail(error) {
    port.postMessage({ type: "failed", error: String(error) });
    setTimeout(close); // after the other pages that wait for Python have heard; a reload starts afresh
  }

  port.onmessage = ({ data }) => (queue = queue.then(() => handle(data)).catch(fail));
}

if (shared) self.onconnect = ({ ports }) => serve(ports[0]);
else serve(self);
