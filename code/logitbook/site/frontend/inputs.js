// The places to put an answer. Each gives its element, and gets and sets the answer as text.

import { element, helpLink } from "./dom.js";
import { editor, PYTHON } from "./editor.js";
import { Preview } from "./preview.js";

const helpLine = (...words) => element("p", { className: "lb-help" }, ...words);

function code({ given, pieces = [] }, changed, submit) {
  const help = `You can use ${[...given, ...pieces].join(", ")}. Shift+Enter checks. Esc, then Tab, leaves the editor.`;
  const box = editor(PYTHON, `Your code. ${help}`, changed, submit);
  return { ...box, element: element("div", {}, box.element, helpLine(help)) };
}

function derivation({ key, names }, changed, submit) {
  const help = `Type one step to a line, in plain text, with these names: ${names}. Shift+Enter checks.`;
  const preview = new Preview(key);
  const typeset = () => preview.show(box.get());
  const box = editor([], `Your derivation. ${help}`, () => (changed(), typeset()), submit);
  // Nothing is typeset, and so nothing is downloaded, until the reader comes here.
  box.element.addEventListener("focusin", typeset);
  const more = helpLink("derivations", "How to type mathematics");
  return {
    element: element("div", {}, box.element, helpLine(`${help} `, more), preview.element),
    get: box.get,
    set(text) {
      box.set(text);
      if (preview.element.hasChildNodes()) typeset();
    },
    mark(line) {
      box.mark(line);
      preview.mark(line);
    },
  };
}

function number(_, changed, submit) {
  const onkeydown = ({ key }) => {
    if (key === "Enter") submit();
  };
  const input = element("input", { type: "text", size: 12, autocomplete: "off", oninput: changed, onkeydown });
  return { element: element("label", {}, "Your answer ", input), get: () => input.value, set: (text) => (input.value = text) };
}

function prediction({ key, options }, changed) {
  const radios = options.map((_, i) =>
    element("input", { type: "radio", name: key, value: String.fromCharCode(97 + i), onchange: changed }),
  );
  const labels = radios.map((radio, i) => element("label", {}, radio, `(${radio.value}) ${options[i]}`));
  return {
    element: element("div", { role: "radiogroup", ariaLabel: "Your prediction" }, ...labels),
    get: () => radios.find(({ checked }) => checked)?.value ?? "",
    set: (text) => radios.forEach((radio) => (radio.checked = radio.value === text)),
  };
}

export const INPUTS = { code, derivation, number, prediction };
