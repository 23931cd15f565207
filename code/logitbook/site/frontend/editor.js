// A box for several lines, of Python or of plain text, in which one line can be marked as faulty.

import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { python } from "@codemirror/lang-python";
import { bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { StateEffect, StateField, Transaction } from "@codemirror/state";
import { Decoration, EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { element } from "./dom.js";

export const PYTHON = [keymap.of([indentWithTab]), python(), indentUnit.of("    "), indentOnInput(), syntaxHighlighting(classHighlighter)];

const marking = StateEffect.define();
const faultyLine = StateField.define({
  create: () => Decoration.none,
  update(marks, { docChanged, effects, state }) {
    const line = effects.find((effect) => effect.is(marking))?.value;
    if (line === undefined && !docChanged) return marks;
    if (!line || line > state.doc.lines) return Decoration.none;
    return Decoration.set(Decoration.line({ class: "lb-faulty" }).range(state.doc.line(line).from));
  },
  provide: (field) => EditorView.decorations.from(field),
});

/** `language` is PYTHON, or [] for plain text. Shift+Enter and Ctrl+Enter `submit`, and the reader's typing calls `changed`. */
export function editor(language, label, changed, submit) {
  const parent = element("div", { className: "lb-editor" });
  const keys = ["Shift-Enter", "Ctrl-Enter", "Cmd-Enter"].map((key) => ({ key, run: () => (submit(), true) }));
  const typed = (transaction) => transaction.docChanged && !transaction.isUserEvent("fill");
  const view = new EditorView({
    parent,
    extensions: [
      [keymap.of(keys), language, keymap.of([...defaultKeymap, ...historyKeymap])],
      [history(), lineNumbers(), EditorView.lineWrapping, bracketMatching(), faultyLine],
      EditorView.contentAttributes.of({ "aria-label": label, tabindex: 0 }),
      EditorView.updateListener.of(({ transactions }) => transactions.some(typed) && changed()),
    ],
  });
  return {
    element: parent,
    get: () => view.state.doc.toString(),
    set(text) {
      const insert = view.state.toText(text);
      view.dispatch({
        changes: { from: 0, to: view.state.doc.length, insert },
        selection: { anchor: insert.length },
        userEvent: "fill",
        // Undo brings back an answer that was reset, but never the empty editor of the page's load.
        annotations: Transaction.addToHistory.of(view.state.doc.length > 0),
      });
    },
    mark: (line = 0) => view.dispatch({ effects: marking.of(line) }),
    focus(place = 0) {
      view.dispatch({ selection: { anchor: Math.min(place, view.state.doc.length) } });
      view.focus();
    },
  };
}
