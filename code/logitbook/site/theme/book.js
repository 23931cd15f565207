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

// A link to a folded section, to something inside one, or to a word that search found there, opens it.
function unfold() {
  for (const found of document.querySelectorAll(":target, .highlighted")) {
    const fold = found.closest(".lb-further") ?? found.querySelector(":scope > .lb-further");
    if (!fold || fold.open) continue;
    fold.open = true;
    if (found.matches(":target")) found.scrollIntoView();
  }
}
addEventListener("hashchange", unfold);
addEventListener("load", () => setTimeout(unfold, 50)); // after the theme has marked the words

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
