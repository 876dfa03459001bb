// The measured rates of wrong values, and the people whose decisions can be checked or reopened.
import { counted, number } from "../shared/common.js";
import { fill, h } from "../shared/dom.js";
import { action } from "./keys.js";
import { call, operator } from "./session.js";
import { dialog, label, link, table, toast } from "./words.js";

const percent = (share) => `${(100 * share).toFixed(1)}%`;

export async function trustView(root) {
  const { rates, operators, columns } = await call("trust");
  const severalForms = new Set(columns.map(({ form }) => form)).size > 1;
  const field = h("select", { "aria-label": "Field" }, h("option", { value: "" }, "All fields"),
    columns.filter(({ handwriting }) => !handwriting).map(({ column, label: wordings, form }) =>
      h("option", { value: column }, [...wordings, ...(severalForms ? [form] : [])].join(" · "))));
  const check = (of, column) => (location.hash = link("queue", { queue: "spot", of, column }));

  function askToReopen(name) {
    const asking = dialog(h("div.stack",
      h("h1", "Reopen all that ", h("bdi", name), " decided?"),
      h("p", "Their values are flagged again, and their decisions on rows and pages are undone. The record keeps everything."),
      h("div.row", action("Cancel", "Escape", () => asking.close()), action("Reopen", "r", reopen, ".danger"))));
    async function reopen() {
      asking.close();
      for (let after = 0, total = 0; after !== null;) {
        const step = await call("reopen", { of: name, after });
        after = step.after;
        toast(`Reopened ${counted((total += step.reopened), "decision")}.`);
      }
      dispatchEvent(new Event("decided"));
    }
  }

  const rateRow = (rate) => [
    [rate.operator ? ["Decisions of ", h("bdi", rate.operator)] : "Unflagged values",
      rate.column && [": ", label(columns.find(({ column }) => column === rate.column)?.label.slice(0, 1) ?? [rate.column])]],
    number(rate.checked),
    [number(rate.wrong), rate.unsettled > 0 && [" ", h("a", { href: link("queue", { queue: "settle" }) }, `(${rate.unsettled} unsettled)`)]],
    h("b", percent(rate.wrong / rate.checked)),
    `${percent(rate.low)} to ${percent(rate.high)}`,
  ];
  const personRow = ([name, count]) => [h("bdi", name), number(count), h("div.row",
    name === operator() ? h("span.quiet", "Another person must check yours") : action("Spot-check", "", () => check(name, "")),
    action("Reopen all", "", () => askToReopen(name), ".danger"))];

  fill(root,
    h("section.card.stack",
      h("h1", "How far to trust it"),
      h("p", "Type values that were drawn at random, without seeing the reading. Where you differ, the value gets a third look. 100 without an error show that fewer than 4% are wrong, and 400 that fewer than 1% are."),
      h("div.row", field, action("Check unflagged values", "Enter", () => check("", field.value), ".primary")),
      rates.length > 0 && table(["Drawn from", "Checked", "Wrong", "Rate", "95% interval"], rates.map(rateRow))),
    operators.length > 0 && h("section.card.stack", h("h2", "People"), table(["Name", "Decisions", ""], operators.map(personRow))));
  document.activeElement.blur();
}
