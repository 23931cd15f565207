// Which exercises the reader has solved, and where they left off.

import * as answers from "./answers.js";
import { element } from "./dom.js";
import { recall, remember } from "./memory.js";

const PLACE = "logitbook-place"; // a page's name and an anchor, as in chapters/06-descent#the-loop
const { page, root } = document.documentElement.dataset;

function showSolved() {
  const stored = answers.load();
  const isSolved = (key) => Boolean(stored[key]?.some(({ passed }) => passed));
  for (const place of document.querySelectorAll(".lb-progress-dots")) {
    const solved = place.dataset.keys.split(" ").map(isSolved);
    const count = solved.filter(Boolean).length;
    const words = element("span", { className: "lb-unseen" }, `, ${count} of ${solved.length} exercises solved`);
    const dots = solved.map((is) => element("i", { className: is ? "lb-solved" : "" }));
    place.replaceChildren(...(count ? [words, ...dots] : []));
  }
}

/** In a chapter, mark the section that is being read, in the sidebar and for the landing page. */
function followReading() {
  const links = [...document.querySelectorAll('.lb-contents a[href^="#"]:not([aria-current="page"])')];
  const keep = (anchor) => /^chapters\/\d/.test(page) && remember(PLACE, page + anchor);
  const watcher = new IntersectionObserver(
    (entries) => {
      const section = entries.findLast(({ isIntersecting }) => isIntersecting)?.target;
      if (!section) return;
      for (const link of links) link.classList.toggle("lb-here", link.hash === `#${section.id}`);
      keep(`#${section.id}`);
    },
    { rootMargin: "-25% 0px -74%" },
  );
  for (const section of document.querySelectorAll(".lb-page > section > section")) watcher.observe(section);
  if (!recall(PLACE)?.startsWith(`${page}#`)) keep("");
}

function offerToResume(start) {
  const [name, anchor = ""] = (recall(PLACE) ?? "").split("#");
  const listed = [...document.querySelectorAll(".lb-contents a")].find((link) => link.getAttribute("href") === `${name}.html`);
  const isTheStart = !anchor && listed?.href === start.lastElementChild.href;
  if (!listed || isTheStart) return;
  const [number, topic] = listed.children;
  const words = `Go on with chapter ${number.textContent}: ${topic.textContent}`;
  start.querySelector(".lb-resume")?.remove();
  start.prepend(element("a", { className: "lb-resume", href: `${root}${name}.html#${anchor}` }, words));
}

export function showProgress() {
  const start = document.querySelector(".lb-start");
  const show = () => (showSolved(), start && offerToResume(start));
  for (const change of ["storage", "pageshow", answers.CHANGED]) addEventListener(change, show);
  show();
  followReading();
}
