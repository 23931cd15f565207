// The buttons under each figure. A link ends in #figure=NAME&settings=JSON.

import { button, download, element } from "./dom.js";
import { frameFor } from "./embedding.js";
import { present } from "./stage.js";

const { page, root } = document.documentElement.dataset;
// Each of a chapter's figures has a page to itself, which site/pages.py writes.
const canBeFramed = page.startsWith("chapters/") && location.protocol !== "file:";
const REST = 300; // ms without a move before the address follows; browsers ration such changes

/** The settings that this page's address holds for a figure: undefined if none, null if unreadable. */
export function linkedSettings(id) {
  const link = new URLSearchParams(location.hash.slice(1));
  if (link.get("figure") !== id) return undefined;
  try {
    return JSON.parse(link.get("settings"));
  } catch {
    return null;
  }
}

export class Tools {
  #status = element("span", { role: "status" });
  #timer;

  constructor(figure) {
    this.figure = figure;
    const buttons = [
      button("Reset", () => this.#reset()),
      button("Full screen", ({ target }) => present(figure.root, target)),
      button("Copy link", () => this.#copyLink()),
      button("Embed", () => this.#embed()),
      button("Save SVG", () => this.#save()),
    ].filter(({ textContent }) => textContent !== "Embed" || canBeFramed);
    this.element = element("div", { className: "lb-actions lb-tools" }, this.#status, ...buttons);
  }

  /** A copied link is now out of date. An address that names this figure follows it, for a reload. */
  moved() {
    this.#status.textContent = "";
    clearTimeout(this.#timer);
    this.#timer = setTimeout(async () => {
      if (!this.#inAddress()) return;
      const link = await this.#link();
      if (this.#inAddress()) history.replaceState(null, "", link);
    }, REST);
  }

  #inAddress() {
    return linkedSettings(this.figure.id) !== undefined;
  }

  async #link(address = "") {
    await this.figure.manager.settled();
    const settings = JSON.stringify(await this.figure.request({ type: "changes" }));
    return new URL(`${address}#${new URLSearchParams({ figure: this.figure.id, settings })}`, location).href;
  }

  async #reset() {
    await this.figure.restore({});
    if (this.#inAddress()) history.replaceState(null, "", location.pathname + location.search);
    this.#status.textContent = "";
  }

  async #copyLink() {
    await this.figure.pause();
    const value = await this.#link();
    history.replaceState(null, "", value);
    await this.#copy(value, "Link copied.", "Copy this link: ");
  }

  async #embed() {
    await this.figure.pause();
    const { id, root: shown } = this.figure;
    const src = await this.#link(`${root}figures/${page.split("/").at(-1)}/${id}.html`);
    await this.#copy(frameFor(shown, src), "HTML copied. Paste it into your page.", "Copy this HTML: ");
  }

  async #copy(value, done, otherwise) {
    try {
      await navigator.clipboard.writeText(value);
      this.#status.textContent = done;
    } catch {
      // As in another site's frame, where the address bar is no help either.
      const box = element("input", { type: "text", readOnly: true, value });
      this.#status.replaceChildren(element("label", {}, otherwise, box));
      box.focus();
      box.select();
    }
  }

  async #save() {
    await this.figure.pause();
    download(`${this.figure.id}.svg`, await this.figure.request({ type: "svg" }), "image/svg+xml");
  }
}
