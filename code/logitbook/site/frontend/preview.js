// A derivation typeset as the reader types it: exactly the lines that Check will compare.

import { element } from "./dom.js";
import { typeset } from "./judge.js";
import { loadScript } from "./runtime.js";

let typesetter;

export class Preview {
  element = element("ol", { className: "lb-preview", ariaLabel: "Your lines, as they are read" });
  #wanted; // the text to show next
  #busy = false;
  #faulty = 0;

  constructor(key) {
    this.key = key;
  }

  /** While Python reads one text, later ones replace each other. */
  async show(text) {
    this.#wanted = text;
    if (this.#busy) return;
    this.#busy = true;
    if (!this.element.hasChildNodes()) this.#say("Starting Python, which will typeset your lines…");
    try {
      typesetter ??= loadScript("katex.min.js").catch(() => {
        typesetter = undefined;
        throw "The typesetter could not be loaded.";
      });
      for (let shown; shown !== this.#wanted; ) {
        const [lines] = await Promise.all([typeset(this.key, (shown = this.#wanted)), typesetter]);
        this.element.replaceChildren(...lines.map(item));
        this.mark(this.#faulty);
        // A keyboard can scroll only what takes the focus.
        for (const box of this.element.querySelectorAll("div")) if (box.scrollWidth > box.clientWidth) box.tabIndex = 0;
      }
    } catch (reason) {
      this.#say(reason);
    }
    this.#busy = false;
  }

  mark(line = 0) {
    this.#faulty = line;
    for (const shown of this.element.children) shown.classList.toggle("lb-faulty", shown.value === line && line > 0);
  }

  #say(words) {
    this.element.replaceChildren(element("li", { className: "lb-aside" }, words));
  }
}

function item({ latex, problem }, place) {
  const made = element("li", { value: place + 1, hidden: !latex && !problem });
  if (problem) made.append(element("span", { className: "lb-aside" }, problem));
  // In braces, a line's first = is no place to wrap.
  else window.katex.render(`\\displaystyle ${latex.replace(/^= /, "{=}\\;")}`, made.appendChild(element("div")), { throwOnError: false });
  return made;
}
