// Mends what the theme leaves out for keyboards and screen readers.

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

// The scripts of figures and exercises cannot say that they never ran.
addEventListener("load", () => {
  const cause = "its script did not run. Reload the page, or try a newer browser.";
  for (const [selector, text] of [
    [".lb-live:not(:has(+ .lb-tools))", `This figure stays as a picture, because ${cause}`],
    [".lb-exercise:not([data-state])", `This exercise cannot be checked, because ${cause}`],
  ]) {
    for (const root of document.querySelectorAll(selector)) {
      root.dataset.state = "error";
      root.after(Object.assign(document.createElement("div"), { className: "lb-notice", textContent: text }));
    }
  }
});
