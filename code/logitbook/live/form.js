// The front end of Form. It shows the HTML that Python sends, and reports what the reader does.

import { morph } from "./morph.js";

function read(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",").at(-1));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

function save({ name, text }) {
  const href = URL.createObjectURL(new Blob([text]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Copy the markup itself. A selection would bring the page's colours along, dark ones included. */
function copy(button) {
  const parts = [...button.closest("details").querySelectorAll(button.dataset.copy)];
  const fill = (event) => {
    event.clipboardData.setData("text/html", parts.map((part) => part.outerHTML).join(""));
    event.clipboardData.setData("text/plain", parts.map((part) => part.innerText).join("\n\n"));
    event.preventDefault();
  };
  document.addEventListener("copy", fill, true);
  button.nextElementSibling.textContent = document.execCommand("copy") ? "Copied." : "Select the table, and copy it.";
  document.removeEventListener("copy", fill, true);
}

// What a control has in common with its successor, after the form is drawn again.
const key = ({ type, name, dataset, value }) => [name, dataset.column, type === "button" ? value : ""].join("\n");

function render({ model, el }) {
  el.innerHTML = '<style></style><form class="lb-form"></form>';
  const [sheet, form] = el.children;
  sheet.textContent = model.get("sheet");
  const template = document.createElement("template");
  const drafts = new Map(); // text that is typed, and not yet sent
  const folds = new Map();
  const unanswered = () => model.get("actions").filter(({ id }) => id > model.get("answered"));
  let redrawing = false; // A box that is removed loses the focus, but the reader has not left it.

  function show() {
    form.ariaBusy = unanswered().length > 0;
    if (unanswered().length) return;
    const focused = [...form.elements].find((control) => control === document.activeElement);
    const wanted = focused && key(focused);
    template.innerHTML = model.get("html");
    for (const fold of form.querySelectorAll("details")) folds.set(fold.dataset.name, fold.open);
    for (const fold of template.content.querySelectorAll("details")) fold.open = folds.get(fold.dataset.name) ?? fold.open;
    const suffix = location.pathname.endsWith(".html") ? ".html" : ".ipynb";
    for (const link of template.content.querySelectorAll("a[data-chapter]")) link.href = link.dataset.chapter + suffix;
    redrawing = true;
    morph(form, template.content); // in place, so that an open menu stays open
    redrawing = false;
    for (const control of form.elements) {
      // Once a control has been used, it no longer follows its attributes.
      let value = control.value;
      if (control.type === "checkbox") control.checked = control.defaultChecked;
      else if (control.type === "text") value = drafts.get(key(control)) ?? control.defaultValue;
      else if (control.options) value = control.querySelector("[selected]").value;
      if (control.value !== value) control.value = value;
    }
    if (wanted) [...form.elements].find((control) => key(control) === wanted)?.focus({ preventScroll: true });
  }

  function send({ name, dataset }, value, more = {}) {
    const id = 1 + Math.max(model.get("answered"), ...model.get("actions").map(({ id }) => id));
    model.set("actions", [...unanswered(), { id, name, column: dataset.column ?? "", value, ...more }]);
    model.save_changes();
    form.ariaBusy = true;
  }

  function sendDraft(box) {
    if (drafts.delete(key(box))) send(box, box.value);
  }

  async function sendFile(chooser) {
    const [file] = chooser.files;
    if (!file) return;
    // A file that is too large is never read. Python sees its size, and says so.
    const content = file.size > model.get("limit") ? null : await read(file).catch(() => null);
    chooser.value = "";
    send(chooser, file.name, { size: file.size, content });
  }

  show();
  model.on("change:html", show);
  model.on("change:answered", show);
  model.on("change:download", () => save(model.get("download")));
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", ({ target }) => target.type === "text" && drafts.set(key(target), target.value));
  form.addEventListener("focusout", ({ target }) => !redrawing && target.type === "text" && sendDraft(target));
  form.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing || event.target.type !== "text") return;
    event.preventDefault();
    sendDraft(event.target);
  });
  form.addEventListener("click", ({ target }) => {
    if (target.matches("button[data-copy]")) copy(target);
    else if (target.matches("button")) send(target, target.value);
  });
  form.addEventListener("change", ({ target }) => {
    if (target.type === "file") sendFile(target);
    else if (target.type === "checkbox") send(target, target.checked ? "on" : "");
    else if (target.options) send(target, target.value);
  });
}

export default { render };
