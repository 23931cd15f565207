// Run by the build, under Node: bundles the page's scripts, styles and fonts and the workers, and gathers the
// licences of the packages that went in.
// Usage: node bundle.js OUT_DIR

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const [outdir] = process.argv.slice(2);

// Labels are plain text, so the widget manager never calls this large package.
const alias = { "sanitize-html": "./no-html.js" };

// The oldest browsers, as docs/hosting.md states them.
const target = ["chrome112", "firefox121", "safari16.4"];

const common = { alias, target, bundle: true, minify: true, metafile: true, outdir, logLevel: "error" };
const pages = ["start.js", "book.js", "figures.js", "exercises.js", "search.js"];
// Every browser that can show the book reads WOFF2.
const fonts = { loader: { ".svg": "dataurl", ".woff2": "file" }, assetNames: "fonts/[name]", external: ["*.woff"] };
const results = await Promise.all([
  build({ ...common, ...fonts, entryPoints: pages }),
  build({ ...common, entryPoints: ["worker.js", "answer-worker.js"], format: "esm", external: ["node:*", "ws"], loader: { ".py": "text" } }),
]);

const inputs = results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
const folders = inputs.flatMap((file) => file.match(/^\..*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []);
const notices = [...new Set([...folders, "../node_modules/katex"])].sort().map((folder) => {
  const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
  const files = readdirSync(folder).filter((file) => /^licen[cs]e/i.test(file));
  // The build adds the standard text of each licence that is named in this way.
  return [`${name} ${version}\n  Licence: ${license}`, ...files.map((file) => readFileSync(`${folder}/${file}`, "utf8"))];
});
writeFileSync(`${outdir}/licences.txt`, notices.map((notice) => notice.join("\n\n")).join(`\n${"=".repeat(79)}\n`));
