// The measured rates of wrong values, and the people whose decisions can be checked or reopened.
import { number } from "../shared/common.js";
import { fill, h } from "../shared/dom.js";
import { action, awaitSeen } from "./keys.js";
import { _ } from "./language.js";
import { call, decide, operator, undo } from "./session.js";
import { dialog, label, link, percent, table, toast } from "./words.js";

export async function trustView(root) {
  const { rates, operators, columns } = await call("trust");
  const severalForms = new Set(columns.map(({ form }) => form)).size > 1;
  const field = h("select", { "aria-label": _("Field") }, h("option", { value: "" }, _("All fields")),
    columns.filter(({ handwriting }) => !handwriting).map(({ column, label: wordings, form }) =>
      h("option", { value: column }, [...wordings, ...(severalForms ? [form] : [])].join(" · "))));
  const check = (of, column) => (location.hash = link("queue", { queue: "spot", of, column }));

  function askToReopen(name) {
    const asking = dialog(h("div.stack",
      h("h1", _("Reopen all that {name} decided?", { name })),
      h("p", _("Their values are flagged again, and their decisions on rows and pages are undone. The record keeps everything.")),
      h("div.row", action(_("Cancel"), "Escape", () => asking.close()), action(_("Reopen all"), "r", reopen, ".danger"))));
    document.activeElement.blur();
    awaitSeen();
    async function reopen() {
      asking.close();
      for (let after = 0, total = 0; after !== null;) {
        const step = await decide("reopen", { of: name, after, goes_on: total > 0 });
        after = step.after;
        toast(_("Decisions reopened: {count}", { count: (total += step.saved.length) }));
      }
    }
  }

  const rateRow = (rate) => [
    [rate.operator ? _("Decisions of {name}", { name: rate.operator }) : _("Unflagged values"),
      rate.column && [": ", label(columns.find(({ column }) => column === rate.column)?.label.slice(0, 1) ?? [rate.column])]],
    number(rate.checked),
    [number(rate.wrong), rate.unsettled > 0 && [" ", h("a", { href: link("queue", { queue: "settle" }) }, _("({count} unsettled)", { count: rate.unsettled }))]],
    h("b", percent(rate.wrong / rate.checked)),
    [percent(rate.low), " – ", percent(rate.high)],
  ];
  const personRow = ([name, count]) => [h("bdi", name), number(count), h("div.row",
    name === operator() ? h("span.quiet", _("Another person must check yours")) : action(_("Spot-check"), "", () => check(name, "")),
    action(_("Reopen all"), "", () => askToReopen(name), ".danger"))];

  fill(root,
    h("section.card.stack",
      h("h1", _("How far to trust it")),
      h("p", _("Type values that were drawn at random, without seeing the reading. Where you differ, the value gets a third look. 100 without an error show that fewer than 4% are wrong, and 400 that fewer than 1% are.")),
      h("div.row", field, action(_("Check unflagged values"), "Enter", () => check("", field.value), ".primary"), action(_("Undo"), "z", undo)),
      rates.length > 0 && table([_("Drawn from"), _("Checked"), _("Wrong"), _("Rate"), _("95% interval")], rates.map(rateRow))),
    operators.length > 0 && h("section.card.stack", h("h2", _("People")), table([_("Name"), _("Decisions"), ""], operators.map(personRow))));
  document.activeElement.blur();
}
