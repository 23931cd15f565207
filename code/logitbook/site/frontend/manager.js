// Shows a Board's widgets with the same front ends that JupyterLab uses.

import * as base from "@jupyter-widgets/base";
import { ManagerBase } from "@jupyter-widgets/base-manager";
import { Widget } from "@lumino/widgets";
import * as anywidget from "./own-widgets.js";
import * as controls from "./stock-widgets.js";

const MODULES = { "@jupyter-widgets/base": base, "@jupyter-widgets/controls": controls, anywidget };

/** ipywidgets leaves these buttons without a name that a screen reader could say. */
function nameButtons(root) {
  for (const player of root.querySelectorAll(".widget-play:has(button:not([aria-label]))")) {
    ["Play or pause", "Back to the start", "Repeat"].forEach((name, i) => (player.children[i].ariaLabel = name));
  }
}

export class Manager extends ManagerBase {
  models = [];
  #handlers = [];
  #lastSent = []; // each widget's count of messages, which serves as the latest one's id
  #moves = new Set();

  /** `send(position, data)` carries a widget's change to Python, and resolves once it is handled. */
  constructor(send) {
    super();
    this.send = send;
  }

  async loadClass(className, moduleName) {
    return MODULES[moduleName][className];
  }

  /** Build a widget from each state, and show the first in `element`. */
  async show(states, element) {
    const models = states.map((state, position) => {
      const options = {
        model_name: state._model_name,
        model_module: state._model_module,
        model_module_version: state._model_module_version,
        model_id: `#${position}`,
        comm: this.#comm(position),
      };
      return this.new_model(options, state);
    });
    this.models = await Promise.all(models);
    new MutationObserver(() => nameButtons(element)).observe(element, { childList: true, subtree: true });
    const view = await this.create_view(this.models[0]);
    await Promise.all(view.children_views.views);
    Widget.attach(view.luminoWidget, element);
  }

  stopPlaying() {
    for (const model of this.models) if (model.get("playing")) model.pause();
  }

  /** Resolve once Python has handled every move, those that ipywidgets holds back included. */
  async settled() {
    while (this.#moves.size) await Promise.all(this.#moves);
  }

  /** Pass Python's message to the widget at this position. */
  deliver(position, data) {
    // By this id ipywidgets knows the echo of its latest move, which has the last word on the control.
    this.#handlers[position]({ content: { data }, parent_header: { msg_id: this.#lastSent[position] } });
  }

  #comm(position) {
    return {
      comm_id: `#${position}`,
      on_close() {},
      on_msg: (handler) => (this.#handlers[position] = handler),
      send: (data, callbacks) => {
        // Until it hears "idle", ipywidgets holds back this widget's changes and merges them.
        const idle = () => callbacks?.iopub?.status?.({ content: { execution_state: "idle" } });
        const move = this.send(position, data).then(idle).finally(() => this.#moves.delete(move));
        this.#moves.add(move);
        return (this.#lastSent[position] = (this.#lastSent[position] ?? 0) + 1);
      },
    };
  }
}
