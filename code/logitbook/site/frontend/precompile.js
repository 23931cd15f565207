// Run by the build, under Node: compiles modules with the browser's own Python, and puts each .pyc
// in place of its .py. That halves the time to start.
// Usage: node precompile.js library DIR, for every module in DIR
//        node precompile.js packages DIR, for the same
//        node precompile.js runtime DIR, for those in DIR/stdlib and DIR/packages that figures import

import { readFileSync } from "node:fs";
import { loadPyodide } from "pyodide";

const [part, folder] = process.argv.slice(2);
const everyModule = `
import pathlib
sources = list(pathlib.Path("/${part}").rglob("*.py"))
`;
const SOURCES = {
  library: everyModule,
  packages: everyModule,
  runtime: `
import sys
sys.dont_write_bytecode = True
sys.path.append("/runtime/packages")
${readFileSync(new URL("startup.py", import.meta.url), "utf8")}
import anywidget, argparse, contourpy, csv, difflib, encodings.ascii, encodings.utf_8_sig, fractions, html
import numpy.ma, numpy.random, numpy.strings, numpy.typing, shlex, statistics
files = {getattr(module, "__file__", None) or "" for module in list(sys.modules.values())}
import pathlib, re
paths = (pathlib.Path(re.sub(r"^/lib/python\\d+\\.zip", "/runtime/stdlib", file)) for file in files)
sources = [path for path in paths if path.suffix == ".py" and path.exists()]
`,
};

const pyodide = await loadPyodide();
pyodide.mountNodeFS(`/${part}`, folder);
pyodide.runPython(SOURCES[part]);
pyodide.runPython(`
import py_compile
for source in sources:
    # These read their own docstrings, and a reader may ask for NumPy's.
    level = 0 if {"numpy", "lark", "mpmath"} & {*source.parts} else 2
    py_compile.compile(source, source.with_suffix(".pyc"), doraise=True, optimize=level,
                       invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH)
    source.unlink()
`);
