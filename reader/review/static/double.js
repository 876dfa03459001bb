// Chooses the fields that two people type.
import { counted } from "../shared/common.js";
import { fill, h } from "../shared/dom.js";
import { action } from "./keys.js";
import { call } from "./session.js";
import { label, link, toast } from "./words.js";

export async function catchUp({ behind }) {
  while (behind) {
    toast(`Applying the choice of fields: ${counted(behind, "page")} to go.`);
    ({ behind } = await call("catch-up"));
  }
}

export async function doubleView(root) {
  const { columns } = await call("double-entry");
  const severalForms = new Set(columns.map(({ form }) => form)).size > 1;
  const ticks = columns.map(({ column, chosen, always_double }) =>
    h("input", { type: "checkbox", value: column, checked: chosen, disabled: always_double }));

  async function start() {
    await catchUp(await call("choose-double", { columns: ticks.filter((tick) => tick.checked).map((tick) => tick.value) }));
    location.hash = link("queue", { queue: "double" });
  }

  fill(root, h("section.card.stack",
    h("h1", "Double entry"),
    h("p", "Two people type these fields, each under their own name, without seeing the reading or each other. Where they differ, the value gets a third look."),
    columns.map((column, index) => h("label.row", ticks[index], label(column.label),
      severalForms && h("span.quiet", column.form), column.always_double && h("span.quiet", "the form asks for it"))),
    h("div.row", action("Start typing", "Enter", start, ".primary"))));
  ticks.find((tick) => !tick.disabled)?.focus();
}
