// Shows the library's own widgets, as anywidget does in JupyterLab. Their scripts come from live/,
// and are bundled, since anywidget would compile a copy for each widget while the reader waits.

import { DOMWidgetModel, DOMWidgetView } from "@jupyter-widgets/base";
import Form from "./form.js";
import Picture from "./picture.js";
import Track from "./track.js";

const BY_CLASS = { Form, Picture, Track };

export const AnyModel = DOMWidgetModel;

export class AnyView extends DOMWidgetView {
  render() {
    BY_CLASS[this.model.get("_anywidget_id").split(".").at(-1)].render(this);
  }
}
