// Brings each .lb-live on the page to life. The controls appear at once; moves made before Python
// has started wait their turn.

import "./widgets.css";
import { element, scrollUpTo } from "./dom.js";
import { Manager } from "./manager.js";
import { linkedSettings, Tools } from "./tools.js";

const SLOW = 1000; // ms without a reply, as when another tab keeps Python busy, before we say so

class LiveFigure {
  constructor(root, position) {
    Object.assign(this, { root, position, recipe: JSON.parse(root.dataset.figure) });
    this.id = root.dataset.name ?? this.recipe.name;
    this.tools = new Tools(this);
    this.manager = new Manager((position, data) => {
      this.tools.moved();
      return this.request({ type: "widget", position, data });
    });
    this.notice = element("div", { className: "lb-notice", role: "alert" });
    root.after(this.tools.element, this.notice);
  }

  /** Ask Python to act on this figure, and resolve with the result. */
  request(message) {
    return this.#awaited(kernel.request({ ...message, figure: this.position }));
  }

  async #awaited(reply) {
    const timer = setTimeout(() => this.root.classList.add("lb-waiting"), SLOW);
    const { result, error } = await reply;
    clearTimeout(timer);
    this.root.classList.remove("lb-waiting");
    if (error) throw this.fail(error);
    return result;
  }

  async open() {
    const { widgets } = this.recipe;
    const opened = this.#awaited(kernel.open(this.position, this.recipe));
    const still = this.root.querySelector(".lb-still");
    widgets.find((state) => "moves" in state).html = still.innerHTML;
    // Once it is hidden, its arrowheads would hide every other one with the same id.
    for (const head of still.querySelectorAll("marker")) head.remove();
    this.shown = this.manager.show(widgets, this.root);
    await Promise.all([this.shown, opened, this.followLink()]);
    // ipywidgets keeps a view's failure to itself, so only the picture can tell us that all is well.
    if (!this.root.querySelector(".lb-picture .lb-scene")) throw "this browser could not show it";
    if (this.root.dataset.state === "loading") this.root.dataset.state = "live";
    dispatchEvent(new Event("lb-live"));
  }

  async followLink() {
    const changes = linkedSettings(this.id);
    if (changes === undefined) return;
    this.root.closest("details")?.setAttribute("open", "");
    scrollUpTo(this.root);
    await this.restore(changes);
  }

  async restore(changes) {
    await this.pause();
    await this.request({ type: "restore", changes });
  }

  /** Stop playing, and resolve once Python has had every move. */
  async pause() {
    await this.shown;
    this.manager.stopPlaying();
    await this.manager.settled();
  }

  fail(reason) {
    this.root.dataset.state = "error";
    this.manager.stopPlaying();
    this.notice.textContent ||= `Python could not run this figure (${reason}), so it stays as a picture. Reload the page to try again.`;
    return reason;
  }
}

const kernel = window.logitbookKernel; // from start.js
const figures = [];
const after = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

function add(root) {
  const figure = new LiveFigure(root, figures.length);
  figures.push(figure);
  kernel.ended.then((reason) => figure.fail(reason));
  return figure;
}

/** The first figure is the one that the reader is looking at, so it waits for nothing below it. */
async function start() {
  const isParsing = () => document.readyState === "loading";
  // A timer may fire after the page's load, when book.js gives up on a figure that has no tools.
  const parsed = isParsing() && new Promise((resolve) => document.addEventListener("readystatechange", resolve));
  while (isParsing() && !document.querySelector(".lb-live + *")) await Promise.race([parsed, after(4)]);
  const open = (figure) => figure.open().catch((error) => figure.fail(error));
  const first = open(add(document.querySelector(".lb-live")));
  kernel.listen(({ figure, position, data }) => figures[figure].shown.then(() => figures[figure].manager.deliver(position, data)));
  await parsed;
  const others = [...document.querySelectorAll(".lb-live")].slice(1).map(add);
  await Promise.race([first.then(() => after(50)), after(location.hash ? 0 : SLOW)]);
  others.forEach(open);
}

start();
addEventListener("hashchange", () => figures.forEach((figure) => figure.followLink()));
addEventListener("pagehide", ({ persisted }) => persisted || figures.forEach((figure) => figure.request({ type: "close" })));
