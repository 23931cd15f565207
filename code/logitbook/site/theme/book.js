// What every page needs. First, what the theme leaves out for keyboards and screen readers.

for (const named of document.querySelectorAll(".search-button-field, summary")) named.removeAttribute("aria-label");
for (const head of document.querySelectorAll("th")) {
  if (!head.textContent) head.replaceWith(document.createElement("td"));
  // A header is read out before each cell, and not every screen reader does that for MathML.
  for (const math of head.querySelectorAll("math")) math.replaceWith(math.querySelector("mrow").textContent);
}
for (const icon of document.querySelectorAll(".theme-switch-button i")) icon.ariaHidden = "true";
Object.assign(document.querySelector(".bd-sidebar-primary") ?? {}, { role: "region", ariaLabel: "The book" });

// Whatever scrolls sideways must take the focus, or a keyboard could not scroll it.
const watcher = new ResizeObserver((entries) => {
  for (const { target } of entries) if (target.scrollWidth > target.clientWidth) target.tabIndex = 0;
});
for (const box of document.querySelectorAll("article :is(pre, table, .lb-steps, .lb-relations)")) watcher.observe(box);

// A link to a folded section, or to something inside one, opens it.
function unfoldTarget() {
  const target = document.querySelector(":target");
  const fold = target?.closest(".lb-further") ?? target?.querySelector(":scope > .lb-further");
  if (!fold || fold.open) return;
  fold.open = true;
  target.scrollIntoView();
}
addEventListener("hashchange", unfoldTarget);
addEventListener("load", unfoldTarget);

// So does a search that led here, if the section has all of its words.
const sought = new URLSearchParams(document.referrer.split("/search.html")[1]).get("q")?.toLowerCase().match(/\S+/g);
for (const fold of document.querySelectorAll(".lb-further")) {
  if (sought?.every((word) => fold.textContent.toLowerCase().includes(word))) fold.open = true;
}

// Each cell gets its first two buttons. exercises.js does the rest, and a page that has no
// exercise fetches it only when a cell is used, or has been edited.
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
const cause = "its script did not run. Reload the page, or try a newer browser.";
const { src, dataset } = document.currentScript;
let fetched = document.querySelector(".lb-exercise") && Promise.resolve();

function fetchCells() {
  const beside = (name) => new URL(`${name}?v=${dataset.version}`, src);
  const sheet = make("link", { rel: "stylesheet", href: beside("exercises.css") });
  const script = make("script", { src: beside("exercises.js") });
  script.dataset.version = dataset.version;
  const add = (tag) => new Promise((done) => document.head.append(Object.assign(tag, { onload: done, onerror: done })));
  return (fetched ??= Promise.all([sheet, script].map(add)));
}

let kept = "";
try {
  kept = localStorage.getItem("logitbook-answers") ?? "";
} catch {} // a blocked store holds no edits

for (const cell of document.querySelectorAll(".lb-cell")) {
  const tools = make("div", { className: "lb-cell-tools" });
  tools.append(...["Edit", "Run"].map((textContent) => make("button", { type: "button", className: "lb-button", textContent })));
  cell.querySelector(".cell_input").append(tools);
  if (kept.includes(cell.dataset.key)) fetchCells();
  cell.addEventListener("click", async ({ target }) => {
    if (cell.dataset.state || !target.closest(".cell_input :is(pre, .lb-button)")) return;
    await fetchCells();
    if (cell.dataset.state) target.click();
    else tools.replaceWith(make("div", { className: "lb-notice", textContent: `This cell cannot run, because ${cause}` }));
  });
}

// The scripts of figures and exercises cannot say that they never ran.
addEventListener("load", () => {
  for (const [selector, text] of [
    [".lb-live:not(:has(+ .lb-tools))", `This figure stays as a picture, because ${cause}`],
    [".lb-exercise:not([data-state])", `This exercise cannot be checked, because ${cause}`],
  ]) {
    for (const root of document.querySelectorAll(selector)) {
      root.dataset.state = "error";
      root.after(make("div", { className: "lb-notice", textContent: text }));
    }
  }
});
