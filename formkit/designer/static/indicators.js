// The controls of indicators: figures that are counted from the results for each period.

import { h } from "../shared/dom.js";
import { conditionControl, subjects } from "./conditions.js";
import { labelled, select } from "./kit.js";
import { nameControl } from "./label_controls.js";
import { spelt, unused } from "./naming.js";
import { chooser, items, numbersOf, parts, typed } from "./shape_controls.js";
import { fieldsOf } from "./tree.js";
import { fieldTitle } from "./words.js";

const NUMBERS = ["number", "tally"];
const CODES = ["digits", "letters", "text", "barcode"];
const ORDER = ["label", "table", "where", "sum", "by", "out_of", "per", "date", "period", "name"];

const tables = (draft) => fieldsOf(draft.data).filter((field) => field.columns);
const tableOf = (draft, indicator) => tables(draft).find((table) => table.name === indicator.table);
const fieldsFor = (draft, indicator, types) =>
  subjects(draft, tableOf(draft, indicator)).filter((field) => types.includes(field.type));

function indicators(slot) {
  const blank = () => {
    const taken = (slot.value ?? []).map((each) => each.name);
    const indicator = { name: unused("indicator", taken) };
    if (tables(slot.draft).length === 1) indicator.table = tables(slot.draft)[0].name;
    slot.draft.fresh.add(indicator);
    return indicator;
  };
  return items(slot, blank, "+ Add an indicator");
}

function indicator(slot) {
  const keys = [...new Set([...ORDER, ...Object.keys(slot.rule.properties)])].filter(
    (key) => key in slot.rule.properties,
  );
  const shown = keys.filter((key) => key !== "per" || "out_of" in slot.value || "per" in slot.value);
  return h("div.record.stack", parts(slot, shown));
}

/** What an indicator can be split by, as [name, words, whether in bands]: a field, a number, or the table's row. */
const splitsFor = (draft, of) => [
  ...fieldsFor(draft, of, ["choice", "checkbox", "qr"]).map((field) => [field.name, fieldTitle(field)]),
  ...fieldsFor(draft, of, NUMBERS).map((field) => [spelt(field.name), `${fieldTitle(field)}, in bands`, true]),
  ...fieldsFor(draft, of, CODES).map((field) => [field.name, fieldTitle(field)]),
  ...(of.table ? [["row", "The table's row"]] : []),
];
const asSplit = ([name, , banded]) => (banded ? { field: name, bands: [5, 15, 50] } : name);

function split(slot, of) {
  const { draft, value } = slot;
  const [banded, choices] = [typeof value === "object", splitsFor(draft, of)];
  const choose = (name) => slot.set(asSplit(choices.find(([each]) => each === name) ?? [name]));
  const menu = select(choices, banded ? value.field : value, choose, {
    "aria-label": slot.title,
  });
  const set = (bands, control) => draft.edit(() => void (value.bands = bands), control);
  const title = "New bands begin at";
  return h(
    "div.options",
    menu,
    banded &&
      labelled(
        title,
        typed({ value: value.bands, set, title }, numbersOf),
        "5, 15 gives under 5, 5 to 14, and 15 or more.",
      ),
  );
}

function splits(slot) {
  const all = { ...slot, value: [slot.value ?? []].flat(), rule: {}, control: (item) => split(item, slot.holder) };
  const next = () => {
    const taken = all.value.map((each) => each.field ?? each);
    return (
      splitsFor(slot.draft, slot.holder)
        .map(asSplit)
        .find((each) => !taken.includes(each.field ?? each)) ?? ""
    );
  };
  return items({ ...all, get: () => [slot.get() ?? []].flat() }, next, "+ Split by a field");
}

const menu = (none, choices, reshapes) => (slot) => chooser(slot, choices(slot.draft, slot.holder), none, reshapes);

export const INDICATOR_CONTROLS = {
  indicators,
  "indicators[]": indicator,
  "indicators[].name": nameControl,
  "indicators[].table": menu(
    "Sheets",
    (draft) => tables(draft).map((table) => [table.name, `Rows of ${fieldTitle(table)}`]),
    true,
  ),
  "indicators[].where": (slot) => conditionControl(slot, tableOf(slot.draft, slot.holder)),
  "indicators[].sum": menu("Nothing: only count", (draft, of) =>
    fieldsFor(draft, of, NUMBERS).map((field) => [spelt(field.name), fieldTitle(field)]),
  ),
  "indicators[].by": splits,
  "indicators[].out_of": menu(
    "Nothing: it is no share",
    (draft, of) =>
      draft.data.indicators.filter((each) => each !== of && !each.out_of).map((each) => [each.name, fieldTitle(each)]),
    true,
  ),
  "indicators[].date": menu("The form's first date", (draft, of) =>
    fieldsFor(draft, of, ["date", "qr"]).map((field) => [field.name, fieldTitle(field)]),
  ),
};
