// Starts Pyodide inside a worker, with NumPy, ipywidgets and logitbook installed.

import { loadPyodide } from "pyodide";
import { info } from "../node_modules/pyodide/pyodide-lock.json";
import startup from "./startup.py";

const download = self.fetch.bind(self);

/** The build gzips each file itself, since a static host may not. */
async function inflate(url) {
  const response = await download(url);
  if (!response.ok) throw new Error(`${response.url} gave status ${response.status}`);
  return new Response(response.body.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

/** Unpack a ustar archive. Python's own tarfile, in WebAssembly, takes ten times as long. */
function unpack(FS, folder, archive) {
  const [bytes, decoder] = [new Uint8Array(archive), new TextDecoder()];
  const field = (at, length) => decoder.decode(bytes.subarray(at, at + length)).split("\0")[0];
  for (let at = 0; bytes[at]; ) {
    const path = `${folder}/${field(at + 345, 155)}/${field(at, 100)}`;
    const size = parseInt(field(at + 124, 12), 8);
    FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    FS.writeFile(path, bytes.subarray(at + 512, at + 512 + size));
    at += 512 * (1 + Math.ceil(size / 512));
  }
}

/** `urls` says where each of the runtime's files is. */
export async function startPython(urls) {
  const files = ["loader", "wasm", "stdlib", "packages", "library"].map((name) => inflate(urls[`${name}.bin`]));
  const [loader, wasm, stdlib, ...archives] = files;
  // Pyodide fetches these two itself. It compiles the first while the others are still arriving.
  const headers = { "Content-Type": "application/wasm" };
  self.fetch = async (url) => new Response(await (String(url).endsWith(".wasm") ? wasm : stdlib), { headers });
  // A data: address, because a worker of the offline book has no origin to own a blob: one.
  const script = `data:text/javascript;charset=utf-8,${encodeURIComponent(new TextDecoder().decode(await loader))}`;
  const starting = loadPyodide({
    createPyodideModule: (await import(script)).default,
    indexURL: "https://pyodide.invalid/",
    lockFileContents: { info, packages: {} },
    async fsInit(FS, { sitePackages }) {
      for (const archive of archives) unpack(FS, sitePackages, await archive);
    },
  });
  const [pyodide] = await Promise.all([starting, ...files]); // Pyodide would wait for ever on a missing one
  pyodide.runPython(startup);
  return pyodide;
}

const installed = new Map();

/** Add one of the EXTRAS of runtime.py, once. If that fails Python is unharmed, and it can be tried again. */
export function install(python, url) {
  async function add() {
    const [pyodide, archive] = await Promise.all([python, inflate(url)]);
    unpack(pyodide.FS, pyodide.runPython("import site; site.getsitepackages()[0]"), archive);
    pyodide.pyimport("importlib").invalidate_caches();
  }
  if (!installed.has(url)) installed.set(url, add()).get(url).catch(() => installed.delete(url));
  return installed.get(url);
}
