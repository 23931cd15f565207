// A notebook that is downloaded alone has no other chapters beside it, so its links go to the site.

import { download } from "./dom.js";

// [(3.2)](03-likelihood.ipynb#label), or [any words](a-notation.md#section)
const LINK = /(\[\([\d.]+\))?\]\(([\w-]+)\.(?:ipynb|md)(?:#([\w-]+))?\)/g;

function toSite(_, equation = "", page, anchor) {
  const place = anchor ? `#${equation && "equation-"}${anchor}` : "";
  return `${equation}](${new URL(`${page}.html${place}`, location)})`;
}

export function downloadsNotebook(link) {
  // A notebook may not link to a file on the disk.
  if (!link || location.protocol === "file:") return;
  link.onclick = async (event) => {
    event.preventDefault();
    const response = await fetch(link.href).catch(() => {});
    if (!response?.ok) return location.assign(link.href); // the browser says what went wrong
    download(link.download, (await response.text()).replace(LINK, toSite), "application/x-ipynb+json");
  };
}
