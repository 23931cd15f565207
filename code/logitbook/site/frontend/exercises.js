// Turns each .lb-exercise on the page into a place to answer, lets each .lb-cell run, and adds
// Export, Import and Reset all.

import "./exercises.css";
import * as answers from "./answers.js";
import { Cell } from "./cell.js";
import { button, download, element } from "./dom.js";
import { Exercise } from "./exercise.js";

const exercises = [...document.querySelectorAll(".lb-exercise")].map((root) => new Exercise(root));
const cells = [];
for (const root of document.querySelectorAll(".lb-cell")) cells.push(new Cell(root, [...cells]));
const showAll = () => [...exercises, ...cells].forEach((each) => each.show());
addEventListener("storage", showAll); // from another tab
addEventListener("pageshow", showAll); // Back can bring up the page as it was left

const status = element("div", { className: "lb-notice", role: "alert" });

/** A handler that acts, and then says what `act` returned, or why it failed. */
const attempt = (failure, act) => async () => {
  try {
    status.replaceChildren(...(await act()));
  } catch (error) {
    status.textContent = `${failure}: ${error.message}.`;
  }
  showAll();
};

const picker = element("input", { type: "file", accept: ".json", hidden: true });
picker.onchange = attempt("That file was not imported", async () => {
  const text = await picker.files[0].text();
  picker.value = "";
  const { changes, clashes } = answers.merged(text);
  const question = `The file differs from ${clashes} of your answers. Show the file's, and keep yours as earlier answers?`;
  if (clashes && !confirm(question)) return ["Nothing changed."];
  try {
    answers.save(changes);
  } catch (error) {
    return [`The file's answers are on this page, but will not be saved (${error.message}).`];
  }
  return ["The file's answers are imported."];
});

function save() {
  for (const text of answers.exported()) download("logitbook-answers.json", text, "application/json");
  return [];
}

function erase() {
  if (!confirm("Erase your answers and edited cells, in every chapter?")) return ["Nothing changed."];
  const text = answers.exported().at(-1);
  const undo = () => (answers.save(answers.merged(text).changes), ["Your answers are back."]);
  answers.erase();
  return ["Your answers are erased. ", button("Undo", attempt("They could not be brought back", undo))];
}

const tools = [
  button("Export", attempt("Nothing was exported", save)),
  button("Import", () => picker.click()),
  button("Reset all", attempt("Nothing was erased", erase)),
];
const note = element("p", { className: "lb-help" }, "Your answers and edited cells, for the whole book, are kept in this browser, and nowhere else.");
(exercises.at(-1)?.root.closest("section") ?? document.querySelector("article > section")).append(
  element("div", { className: "lb-answers" }, note, element("div", { className: "lb-actions" }, ...tools), picker, status),
);
