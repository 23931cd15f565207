// What every page needs.

import "./book.css";
import { element, scrollUpTo } from "./dom.js";
import { recall } from "./memory.js";
import { switchesMode } from "./mode.js";
import { downloadsNotebook } from "./notebook.js";
import { showPreviews } from "./previews.js";
import { showProgress } from "./progress.js";
import { beside, loadScript } from "./runtime.js";

const all = (selector) => document.querySelectorAll(selector);
const page = document.documentElement;

for (const head of all("th")) {
  if (!head.textContent) head.replaceWith(document.createElement("td"));
  // A header is read out before each cell, and not every screen reader does that for MathML.
  for (const math of head.querySelectorAll("math")) math.replaceWith(math.querySelector("mrow").textContent);
}
for (const summary of all("summary[aria-label]")) summary.removeAttribute("aria-label");
for (const place of all(".lb-address")) place.textContent = new URL(page.dataset.root, location).href;
downloadsNotebook(document.querySelector(".lb-foot [download]"));

// The sidebar, which is a drawer on a narrow screen.
for (const side of all(".lb-side")) {
  const menu = element("button", { type: "button", className: "lb-menu", ariaExpanded: "false" }, "Menu");
  function open(isOpen) {
    menu.setAttribute("aria-expanded", side.classList.toggle("lb-open", isOpen));
    menu.textContent = isOpen ? "Close" : "Menu";
  }
  menu.onclick = () => open(!side.matches(".lb-open"));
  side.querySelector(".lb-menu").replaceWith(menu);
  side.querySelector("nav").onclick = () => open(false);
  switchesMode(side.querySelector(".lb-mode"));
  addEventListener("keydown", (event) => {
    if (event.key === "Escape") open(false);
    if (event.key !== "k" || !(event.ctrlKey || event.metaKey) || event.defaultPrevented) return;
    event.preventDefault();
    open(true);
    side.querySelector("[type=search]").focus();
  });
  const here = side.querySelector("[aria-current=page]");
  if (here) side.querySelector("nav").scrollTop = here.offsetTop - innerHeight / 3;
  showProgress();
  showPreviews();
}

// A link to a folded section, or to something inside one, opens it.
function unfoldTarget() {
  const target = document.querySelector(":target");
  const fold = target?.closest(".lb-further") ?? target?.querySelector(":scope > .lb-further");
  if (!fold || fold.open) return;
  fold.open = true;
  scrollUpTo(target);
}
addEventListener("hashchange", unfoldTarget);
addEventListener("load", unfoldTarget);

// Exercises and cells share a script. It waits for the first figure, or until a cell is used.
const cause = "its script did not run. Reload the page, or try a newer browser.";
const notice = (text) => element("div", { className: "lb-notice" }, text);
let fetched;

function fetchExercises() {
  const sheet = (done) => document.head.append(element("link", { rel: "stylesheet", href: beside("exercises.css"), onload: done, onerror: done }));
  return (fetched ??= new Promise(sheet)
    .then(() => loadScript("exercises.js"))
    .catch(() => {})
    .then(() => explain(".lb-exercise:not([data-state])", `This exercise cannot be checked, because ${cause}`)));
}

/** A script cannot say that it never ran. */
function explain(selector, text) {
  for (const root of all(selector)) {
    root.dataset.state = "error";
    root.after(notice(text));
  }
}
addEventListener("load", () => explain(".lb-live:not(:has(+ .lb-tools))", `This figure stays as a picture, because ${cause}`));

const cells = [...all(".lb-cell")];
for (const cell of cells) {
  const buttons = ["Edit", "Run"].map((name) => element("button", { type: "button", className: "lb-button" }, name));
  const tools = element("div", { className: "lb-cell-tools" }, ...buttons);
  cell.querySelector(".cell_input").append(tools);
  cell.addEventListener("click", async ({ target }) => {
    if (cell.dataset.state || !target.closest(".cell_input :is(pre, .lb-button)")) return;
    await fetchExercises();
    if (cell.dataset.state) target.click();
    else tools.replaceWith(notice(`This cell cannot run, because ${cause}`));
  });
}

/** What can wait until the first figure is live, or the reader has moved on from it. */
function settle() {
  page.classList.remove("lb-starting");
  const kept = recall("logitbook-answers") ?? "";
  if (document.querySelector(".lb-exercise") || cells.some(({ dataset }) => kept.includes(dataset.key))) fetchExercises();
  // Whatever scrolls sideways must take the focus, or a keyboard could not scroll it.
  const watcher = new ResizeObserver((entries) => {
    for (const { target } of entries) if (target.scrollWidth > target.clientWidth) target.tabIndex = 0;
  });
  for (const box of all("article :is(pre, table, .lb-steps, .lb-relations)")) watcher.observe(box);
}

new Promise((resolve) => {
  if (!page.matches(".lb-starting")) resolve();
  addEventListener("lb-live", () => setTimeout(resolve, 50));
  addEventListener("scroll", resolve);
  setTimeout(resolve, 1000);
}).then(settle);
