// The few of ipywidgets' controls that live/controls.py and live/board.py use.

export { CheckboxModel, CheckboxStyleModel, CheckboxView } from "@jupyter-widgets/controls/lib/widget_bool.js";
export { BoxModel, BoxView } from "@jupyter-widgets/controls/lib/widget_box.js";
export { DescriptionStyleModel } from "@jupyter-widgets/controls/lib/widget_description.js";
export { PlayModel, PlayView } from "@jupyter-widgets/controls/lib/widget_int.js";
export { LinkModel } from "@jupyter-widgets/controls/lib/widget_link.js";
export { DropdownModel, DropdownView } from "@jupyter-widgets/controls/lib/widget_selection.js";
export { TextareaModel, TextareaView, TextStyleModel } from "@jupyter-widgets/controls/lib/widget_string.js";
