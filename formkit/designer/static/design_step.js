// The editor: the list of fields, the page, and the settings of what is selected.

import { fill, h } from "../shared/dom.js";
import { remove } from "./arranging.js";
import { drawingBoard } from "./drawing_board.js";
import { jsonView } from "./json_view.js";
import { outline } from "./outline.js";
import { panel } from "./panel.js";
import { preview } from "./preview.js";
import { FORM } from "./tree.js";

function onKey(draft, event) {
  if (event.isComposing || event.target.closest("dialog, textarea.json")) return;
  const key = (event.ctrlKey || event.metaKey) && event.code;
  if (key === "KeyZ" && !event.shiftKey) draft.undo();
  else if (key === "KeyY" || key === "KeyZ") draft.redo();
  else if (key === "KeyS") draft.save();
  else if (
    event.key === "Delete" &&
    !event.repeat &&
    draft.selected !== FORM &&
    !event.target.matches("input, textarea, select")
  )
    remove(draft);
  else return;
  event.preventDefault();
}

export function designStep(draft, signal) {
  addEventListener("keydown", (event) => onKey(draft, event), { signal });
  const stage = (draft.reference ? drawingBoard : preview)(draft, signal);
  const views = { Settings: panel(draft, signal), JSON: jsonView(draft, signal) };
  const side = h("aside.inspector");
  const show = (shown) => {
    side.classList.toggle("broad", shown === "JSON");
    draft.select(draft.selected);
    const tab = (name) =>
      h("button", { role: "tab", "aria-selected": String(name === shown), onclick: () => show(name) }, name);
    fill(side, h("div.tabs", { role: "tablist" }, Object.keys(views).map(tab)), views[shown]);
  };
  show("Settings");
  const reveal = () => {
    if (!views.Settings.isConnected) show("Settings");
    side.querySelector(".problem")?.scrollIntoView({ block: "center" });
  };
  draft.addEventListener("reveal", reveal, { signal });
  return h("main.editor", outline(draft, signal), stage, side);
}
