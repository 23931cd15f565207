// The HTML that shows one figure in somebody else's page, which need run no script of ours.

import { element } from "./dom.js";

const [WIDEST, NARROWEST, STEP] = [820, 300, 10]; // px

/** The height that a frame of this width needs, with room for the figure's buttons and its credit. */
function heightAt(figure, width) {
  figure.style.cssText = `width: ${width - 30}px; --lb-zoom: 1`;
  const height = figure.offsetHeight + (width < 600 ? 150 : 100);
  figure.style.cssText = "";
  return height;
}

/** A frame that grows taller wherever a narrow column makes the figure's panels stack. */
export function frameFor(figure, src) {
  const height = heightAt(figure, WIDEST);
  const terms = [`${height}px`];
  for (let [width, tallest] = [WIDEST - STEP, height]; width >= NARROWEST; width -= STEP) {
    const needed = heightAt(figure, width);
    if (needed <= tallest) continue;
    tallest = needed + 30;
    // Below this width the product is huge, so the height counts. Above it, the term is negative.
    terms.push(`min(${tallest}px, (${width + STEP}px - 100cqw) * 9999)`);
  }
  const title = figure.querySelector(".lb-panels").ariaLabel;
  const frame = element("iframe", { src, title, width: WIDEST, height, allow: "fullscreen" });
  frame.setAttribute("style", `max-width: 100%; border: 0; height: max(${terms.join(", ")})`);
  return `<div style="container-type: inline-size; width: 100%">${frame.outerHTML}</div>`;
}
