// Where the runtime's files are.

import { element } from "./dom.js";

export const PATIENCE = 120_000; // ms; enough for the runtime to arrive at 1 Mbit/s

const ARCHIVES = ["loader", "wasm", "stdlib", "packages", "library", "readers", "exercises", "algebra"];
const FILES = ["worker.js", "answer-worker.js", ...ARCHIVES.map((name) => `${name}.bin`)];
const script = document.currentScript;
const beside = (name) => new URL(`${name}?v=${script.dataset.version}`, script.src).href;

/** Run one of the site's scripts, and resolve when it has. */
export const loadScript = (name) =>
  new Promise((onload, onerror) => document.head.append(element("script", { src: beside(name), onload, onerror })));

/** Resolve with each file's address, by its name. */
export async function findRuntime() {
  if (location.protocol !== "file:") return Object.fromEntries(FILES.map((name) => [name, beside(name)]));
  // A page that was opened from the disk may load scripts, but not fetch. The offline book has
  // one script that holds every file as a data: address.
  return (window.logitbookOffline ??= loadScript("offline.js").then(
    () => window.logitbookFiles,
    () => Promise.reject("this page was opened as a file: use logitbook serve, or build --offline"),
  ));
}
