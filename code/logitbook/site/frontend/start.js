// What cannot wait for the page: its colours, and the figures' Python.

import { Kernel } from "./kernel.js";
import { showMode } from "./mode.js";

const { classList } = document.documentElement;
showMode();
classList.add("lb-scripted");
// An older `zoom` misreports where the pointer is.
classList.toggle("lb-zooms", "currentCSSZoom" in Element.prototype);

const { figure, next } = document.currentScript.dataset;
if (figure) {
  // Python draws the first figure while the browser reads the rest of the page.
  window.logitbookKernel = new Kernel();
  window.logitbookKernel.open(0, JSON.parse(figure));
  if (next) window.logitbookKernel.rehearse(JSON.parse(next));
  // The text far below is laid out later, unless the browser has to scroll there now.
  const isAtTop = !location.hash && performance.getEntriesByType("navigation")[0]?.type === "navigate";
  classList.toggle("lb-starting", isAtTop);
}
