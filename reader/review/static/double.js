// Chooses the fields that two people type.
import { fill, h } from "../shared/dom.js";
import { action } from "./keys.js";
import { _ } from "./language.js";
import { call, decide, undo } from "./session.js";
import { label, link } from "./words.js";

export async function doubleView(root) {
  const { columns } = await call("double-entry");
  const severalForms = new Set(columns.map(({ form }) => form)).size > 1;
  const ticks = columns.map(({ column, chosen, always_double }) =>
    h("input", { type: "checkbox", value: column, checked: chosen, disabled: always_double }));

  async function start() {
    await decide("choose-double", { columns: ticks.filter((tick) => tick.checked && !tick.disabled).map((tick) => tick.value) });
    location.hash = link("queue", { queue: "double" });
  }

  fill(root, h("section.card.stack",
    h("h1", _("Double entry")),
    h("p", _("Two people type these fields, each under their own name, without seeing the reading or each other. Where they differ, the value gets a third look.")),
    columns.map((column, index) => h("label.row", ticks[index], label(column.label),
      severalForms && h("span.quiet", column.form), column.always_double && h("span.quiet", _("the form asks for it")))),
    h("div.row", action(_("Start typing"), "Enter", start, ".primary"), action(_("Undo"), "z", undo))));
  ticks.find((tick) => !tick.disabled)?.focus();
}
