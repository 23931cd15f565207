// The front end of Picture. It knows no axes and no formulas: it shows the HTML that Python sends,
// and reports a handle's position as two fractions of its panel.

import { morph } from "./morph.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowDown: [0, -1], ArrowUp: [0, 1] };
const clamp = (value) => Math.min(1, Math.max(0, value));

/** JupyterLab listens on the document, and would take a control's keys to move among cells. */
function keepKeys(event) {
  const plain = !(event.ctrlKey || event.metaKey || event.altKey || (event.shiftKey && event.key === "Enter"));
  if (plain && event.target.closest(".lb-board")) event.stopPropagation();
}

function listenToHandles(el, model) {
  let count = 0;
  let lastPress = { key: null, time: 0 };
  const report = (handle, across, up) => {
    const move = [clamp(across), clamp(up), ++count];
    model.set("moves", { ...model.get("moves"), [handle.dataset.key]: move });
    model.save_changes();
  };
  const onHandle = (type, act) =>
    el.addEventListener(type, (event) => event.target.matches(".lb-handle") && act(event.target, event));

  onHandle("pointerdown", (handle, event) => handle.setPointerCapture(event.pointerId));
  onHandle("pointermove", (handle, event) => {
    if (!handle.hasPointerCapture(event.pointerId)) return;
    const box = handle.parentElement.getBoundingClientRect();
    report(handle, (event.clientX - box.left) / box.width, (box.bottom - event.clientY) / box.height);
  });
  onHandle("keydown", (handle, event) => {
    if (!(event.key in ARROWS)) return;
    event.preventDefault();
    const { key, nudge } = handle.dataset;
    // Keys can repeat faster than Python redraws, so a run of presses builds on the last report.
    const running = lastPress.key === key && event.timeStamp - lastPress.time < 400;
    const drawn = [parseFloat(handle.style.left) / 100, 1 - parseFloat(handle.style.top) / 100];
    const [across, up] = running ? model.get("moves")[key] : drawn;
    const [dx, dy] = ARROWS[event.key].map((sign) => sign * nudge * (event.shiftKey ? 5 : 1));
    lastPress = { key, time: event.timeStamp };
    report(handle, across + dx, up + dy);
  });
}

function render({ model, el }) {
  el.classList.add("lb-picture");
  el.innerHTML = '<div></div><div class="lb-busy">Working…</div><div class="lb-error" role="alert"></div>';
  const [canvas, , alert] = el.children;
  const template = document.createElement("template");
  const show = {
    html(html) {
      template.innerHTML = html;
      morph(canvas, template.content);
    },
    busy: (busy) => el.setAttribute("aria-busy", busy),
    error: (error) => (alert.textContent = error),
  };
  for (const [trait, act] of Object.entries(show)) {
    act(model.get(trait));
    model.on(`change:${trait}`, () => act(model.get(trait)));
  }
  listenToHandles(el, model);
  document.body.addEventListener("keydown", keepKeys);
}

export default { render };
