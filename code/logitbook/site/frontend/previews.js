// Shows what an equation's number or a glossary term refers to, on a hover, a tap or the focus.
// Enter on a term goes to the links in its box.

import { element } from "./dom.js";

const MENTIONS = '.lb-page :is(.lb-term, a[href*="#equation-"]):not(.lb-peek *)';
const DELAY = 200; // ms, so that a pointer can pass by, or cross to the box
const box = element("div", { className: "lb-peek", id: "lb-peek", role: "note", hidden: true });
let shown, timer, wasShown, pointer;

function contentsFor(mention) {
  const key = mention.dataset.preview ?? mention.hash.slice(1);
  const source = document.querySelector(`template[data-for="${key}"]`)?.content ?? document.getElementById(key);
  const copy = source.cloneNode(true);
  copy.removeAttribute?.("id");
  return mention.hash ? [copy, element("p", {}, element("a", { href: mention.href }, "Go to this equation"))] : [copy];
}

function show(mention) {
  clearTimeout(timer);
  if (mention === shown) return;
  hide();
  shown = mention;
  box.replaceChildren(...contentsFor(mention));
  box.classList.toggle("lb-peek-wide", Boolean(mention.hash));
  box.hidden = false;
  mention.setAttribute("aria-describedby", box.id);
  const [near, { width, height }] = [mention.getBoundingClientRect(), box.getBoundingClientRect()];
  // It keeps clear of the whole derivation that mentions it, if there is room.
  const whole = mention.closest(".lb-math")?.getBoundingClientRect() ?? near;
  const fitsBelow = ({ bottom }) => bottom + height + 12 < innerHeight;
  const fitsAbove = ({ top }) => top > height + 12;
  const clear = fitsBelow(whole) || fitsAbove(whole) ? whole : near;
  const isAbove = !fitsBelow(clear) && fitsAbove(clear);
  const room = document.documentElement.clientWidth - width - 8;
  box.style.left = `${scrollX + Math.max(8, Math.min(near.left + (near.width - width) / 2, room))}px`;
  box.style.top = `${scrollY + (isAbove ? clear.top - height - 6 : clear.bottom + 6)}px`;
}

function hide() {
  clearTimeout(timer);
  shown?.removeAttribute("aria-describedby");
  [shown, box.hidden] = [undefined, true];
}

export function showPreviews() {
  const main = document.querySelector("main");
  main.append(box);
  for (const term of main.querySelectorAll(".lb-term")) term.tabIndex = 0;
  const on = (type, act) => addEventListener(type, (event) => act(event.target.closest?.(MENTIONS), event));
  on("pointerover", (mention, { target, pointerType }) => {
    // The page may scroll under a still mouse while the keyboard leads.
    if (pointerType !== "mouse" || (!mention && shown?.matches(":focus-visible"))) return;
    clearTimeout(timer);
    if (!box.contains(target)) timer = setTimeout(() => (mention ? show(mention) : hide()), mention ? DELAY : 3 * DELAY);
  });
  on("pointerdown", (mention, { target, pointerType }) => {
    [wasShown, pointer] = [mention === shown, pointerType];
    if (!mention && !box.contains(target)) hide();
  });
  on("focusin", (mention, { target }) => (mention ? show(mention) : box.contains(target) || hide()));
  on("click", (mention, event) => {
    // A finger's first tap shows the equation, and its second goes there.
    const isLook = mention && (!mention.hash || (event.detail && pointer !== "mouse" && !wasShown));
    if (isLook) event.preventDefault(), show(mention);
    else if (event.target.closest("a")) hide();
  });
  on("keydown", (mention, event) => {
    if (!shown && !mention) return;
    const links = [...box.querySelectorAll("a")];
    if (event.key === "Enter" && mention && !mention.hash) {
      event.preventDefault();
      show(mention);
      box.querySelector("a").focus();
    }
    // The box stands at the page's end, so a key that leaves it first goes back to the text.
    const isLeaving = event.key === "Tab" && event.target === links.at(event.shiftKey ? 0 : -1);
    if (box.contains(event.target) && (isLeaving || event.key === "Escape")) shown.focus();
    if (event.key === "Escape") hide();
  });
}
