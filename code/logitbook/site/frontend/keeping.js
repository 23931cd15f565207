// Storage may be blocked or full. An exercise or a cell works all the same, and says so.

import * as answers from "./answers.js";

export function warn(notice, fault) {
  const cause = `The browser's store cannot be used (${fault?.message}).`;
  notice.textContent = fault ? `Your answer will not be saved: Export it before you leave this page. ${cause}` : "";
}

/** Store these versions under the key, or say in the notice that they are not stored. */
export function keep(key, versions, notice) {
  try {
    answers.save({ [key]: versions });
    warn(notice);
  } catch (fault) {
    warn(notice, fault);
  }
}
