// The controls of settings that need more than their schema says, such as a menu of the form's own columns.

import { h } from "../shared/dom.js";
import { conditionControl } from "./conditions.js";
import { INDICATOR_CONTROLS } from "./indicators.js";
import { labelled, select } from "./kit.js";
import { entries, labelControl, nameControl } from "./label_controls.js";
import { byLanguage, implied, languagesControl } from "./languages.js";
import { slug, unused } from "./naming.js";
import {
  attached,
  byShape,
  chooser,
  file,
  inner,
  items,
  namedValues,
  numberOf,
  parts,
  setting,
  tick,
  ticks,
  typed,
  yesOrNo,
} from "./shape_controls.js";
import { childrenOf, fieldsOf } from "./tree.js";
import { fieldTitle, languageName, wording } from "./words.js";

const control = (slot) => BY_ID[slot.id]?.(slot) ?? byShape(slot);

/** One key of the selected field, or of the form, with its title and help. */
export function fieldSetting(draft, key, rule) {
  const field = draft.field;
  return setting(inner({ draft, field, control, id: "", at: "", get: () => field, put() {} }, key, rule));
}

const named = (fields) => fields.map((field) => [field.name, fieldTitle(field)]);
const numberColumns = (table) => childrenOf(table).filter((column) => ["number", "tally"].includes(column.type));
const otherChoices = ({ draft, field }) =>
  fieldsOf(draft.data).filter((each) => each.type === "choice" && each !== field);

function lists(slot) {
  const all = slot.value ?? {};
  const without = (name) => Object.fromEntries(Object.entries(all).filter(([other]) => other !== name));
  const adding = (stored, chosen) => ({ ...all, [slug(chosen.name.replace(/\.\w+$/, "")) || "list"]: stored });
  const lines = Object.keys(all).map((name) => [name, without(name)]);
  return attached(slot, ".xlsx,.csv", lines, adding);
}

/** A menu of the form's lists, from which a new one can be chosen too. */
function list(slot) {
  const { draft } = slot;
  const menu = chooser(
    slot,
    Object.keys(draft.data.lists ?? {}).map((name) => [name, name]),
    "No list",
    true,
  );
  const set = ([stored, chosen]) =>
    draft.edit((data) => {
      const name = unused(slug(chosen.name.replace(/\.\w+$/, "")) || "list", Object.keys(data.lists ?? {}));
      data.lists = { ...data.lists, [name]: stored };
      slot.put(name);
    });
  const adder = attached({ ...slot, set }, ".xlsx,.csv", [], (...both) => both, "+ A new list, from Excel or CSV");
  return h("div.options", menu, adder);
}

function region(slot) {
  const names = new Intl.DisplayNames("en", { type: "region" });
  const options = slot.draft.regions.map((code) => [code, names.of(code)]).sort((a, b) => a[1].localeCompare(b[1]));
  const menu = select(options, slot.value, (code) => slot.set(code, menu));
  return menu;
}

function totalOf(slot) {
  const columns = fieldsOf(slot.draft.data)
    .filter((field) => field.columns)
    .flatMap((table) =>
      numberColumns(table).map((c) => [`${table.name}.${c.name}`, `${fieldTitle(table)}: ${fieldTitle(c)}`]),
    );
  return chooser(slot, columns, "No column");
}

const withWords = (box, words, rest) => h("div.options", h("label.tick", box, words), rest);

/** "Other" is there or not, and may have words of its own. */
function other(slot) {
  const words = { ...slot, title: "In place of “Other”", get: () => (slot.get() === true ? "" : slot.get()) };
  const box = tick({ ...slot, title: null, set: (value) => slot.set(value) });
  const put = (label) => slot.put(label || true);
  const boxes = slot.value && [h("p.help", `${words.title}, print:`), labelControl({ ...words, put })];
  return withWords(box, "Add “Other”, with a box to write in", boxes);
}

/** Empty text prints no note, while no text prints formkit's own. */
function skipNote(slot) {
  const onchange = ({ target }) =>
    slot.draft.edit(() => void (target.checked ? (slot.holder.skip_note = "") : delete slot.holder.skip_note));
  const silent = slot.value === "";
  const box = h("input", { type: "checkbox", checked: silent, onchange });
  return h("div.options", !silent && labelControl(slot), h("label.tick", box, "Print no such note"));
}

function required(slot) {
  const conditional = typeof slot.value === "string";
  const condition = conditionControl({ ...slot, value: conditional ? slot.value : "", title: "Must be filled in if" });
  const choices = [
    [undefined, "No"],
    [true, "Yes"],
    ["if", "Only if…"],
  ];
  const menu = select(
    choices,
    conditional ? "if" : slot.value || undefined,
    (chosen) => {
      condition.hidden = chosen !== "if";
      slot.set(chosen === "if" ? condition.querySelector("input").value : chosen, menu);
    },
    { "aria-label": slot.title },
  );
  condition.hidden = !conditional;
  return h("div.options", menu, condition);
}

const detailed = new WeakSet();
function withoutHelp(element) {
  element.querySelector(".help")?.remove();
  return element;
}

/** Options or questions, each with whatever else its schema allows, such as a picture. */
function listed(slot, key, noun) {
  const { draft } = slot;
  const array = draft.schema.shapeOf(slot.rule, []);
  const rule = array && draft.schema.shapeOf(array.items, {});
  if (!Array.isArray(slot.value) || !rule?.properties?.[key]) return undefined;
  const idle = [key, "label", "box", !slot.field.within && "within"];
  const extras = Object.keys(rule.properties).filter((each) => !idle.includes(each));
  const used = slot.value.some((entry) => extras.some((each) => entry[each] !== undefined));
  const shown = used || detailed.has(slot.field) || slot.field.within;
  const more = (index, asObject) => {
    const get = () => (typeof slot.value[index] === "object" ? slot.value[index] : undefined);
    const entry = { ...inner(slot, index, rule), get, put: (value) => Object.assign(asObject(index), value) };
    return shown && extras.length > 0 && h("div.record.extras", parts(entry, extras).map(withoutHelp));
  };
  const onclick = () => {
    detailed.add(slot.field);
    draft.select(draft.selected);
  };
  const offer = !shown && extras.length > 0 && h("button.adder", { onclick }, "Give them pictures or codes");
  return h("div.options", entries(slot, key, noun, more), offer);
}

function questions(slot) {
  if (slot.field.type !== "matrix") return listed(slot, "name", "Question");
  const numbered = !Array.isArray(slot.value);
  const spellOut = () => slot.set(Array.from({ length: slot.value || 1 }, (_, index) => ({ name: String(index + 1) })));
  const button = numbered
    ? h("button.adder", { onclick: spellOut }, "Give each question its own words")
    : h("button.adder", { onclick: () => slot.set(slot.value.length) }, "Only number the questions");
  return h(
    "div.options",
    numbered ? typed(slot, numberOf, { class: "short" }) : listed(slot, "name", "Question"),
    button,
  );
}

/** One line for each row, as it is pasted from a spreadsheet. The table grows to hold them. */
function rowLabels(slot) {
  const { draft, field } = slot;
  const { languages } = draft;
  const wordsOf = (entry) => byLanguage(entry.value ? (entry.label ?? entry.value) : entry, languages);
  const boxes = (column) => {
    const known = [...(slot.get()?.[column.name] ?? [])];
    // A row that is only being translated keeps its value in the results.
    const entryFor = (row) => {
      if (languages.length === 1) return row[0][1];
      const old = known.find((entry) => row.some(([code, words]) => wordsOf(entry)[code] === words));
      const value = typeof old === "string" ? old : old?.value;
      return value ? { value, label: Object.fromEntries(row) } : Object.fromEntries(row);
    };
    const oninput = ({ target }) => {
      const lines = areas.map((area) =>
        area.value
          .trimEnd()
          .split("\n")
          .map((line) => line.trim()),
      );
      const rows = Array.from({ length: Math.max(...lines.map((each) => each.length)) }, (_, row) =>
        languages.map((code, index) => [code, lines[index][row]]).filter(([, words]) => words),
      );
      const same = (row) => (entry) =>
        languages.every((code) => wordsOf(entry)[code] === Object.fromEntries(row)[code]);
      const labels = rows.filter((row) => row.length).map((row) => known.find(same(row)) ?? entryFor(row));
      const { [column.name]: _, ...others } = slot.get() ?? {};
      draft.edit(() => {
        slot.put(labels.length ? { ...others, [column.name]: labels } : others);
        if (labels.length > field.rows)
          document.querySelector('.panel [data-key="rows"] input').value = field.rows = labels.length;
      }, target);
    };
    const areas = languages.map((code) => {
      const text = known.map((entry) => wordsOf(entry)[code] ?? "").join("\n");
      return h("textarea", { rows: 3, dir: "auto", oninput, placeholder: "One line for each row" }, text);
    });
    const said = (index) => (languages.length > 1 ? `, in ${languageName(languages[index])}` : "");
    return areas.map((area, index) => labelled(`Printed in “${fieldTitle(column)}”${said(index)}`, area));
  };
  const columns = childrenOf(field).filter((column) => column.type === "text");
  return h("div.options", columns.map(boxes), !columns.length && h("span.quiet", "Add a column of handwriting first."));
}

function bound(slot) {
  const type = { date: "date", time: "time" }[slot.field.type];
  return type && typed(slot, (text) => text, { type });
}

/** Each gives nothing if the key is a plug-in's own, with another meaning. */
const BY_ID = {
  name: (slot) => (slot.holder.type ? nameControl(slot) : undefined),
  options: (slot) => listed(slot, "value", "Option"),
  questions,
  region: (slot) => (slot.field.type === "phone" ? region(slot) : undefined),
  min: bound,
  max: bound,
  other: (slot) => (slot.field.options ? other(slot) : undefined),
  skip_note: skipNote,
  multiple: (slot) => tick(slot, Boolean(slot.draft.reference)),
  reference_is_blank: (slot) => tick(slot, true),
  sensitive: (slot) => yesOrNo(slot, "As usual for this type"),
  required,
  relevant: conditionControl,
  constraint: conditionControl,
  rules: (slot) => items(slot, () => ({}), "+ Add a rule"),
  "rules[].check": conditionControl,
  totals: (slot) => ticks(slot, named(numberColumns(slot.field))),
  page_totals: (slot) => ticks(slot, named(numberColumns(slot.field))),
  split_at: (slot) => chooser(slot, named(childrenOf(slot.field).slice(1)), "Where it fits best"),
  row_labels: rowLabels,
  within: (slot) =>
    slot.field.options ? chooser(slot, named(otherChoices(slot)), "No other choice", true) : undefined,
  "options[].within": (slot) => {
    const options = otherChoices(slot).find((each) => each.name === slot.field.within)?.options ?? [];
    const entries = options.map((option) => [option.value ?? option, wording(option.label) || implied(option)]);
    return chooser(slot, entries, "None");
  },
  "calculations[].name": nameControl,
  "calculations[].table": (slot) =>
    chooser(slot, named(fieldsOf(slot.draft.data).filter((each) => each.columns)), "Sheet"),
  total_of: totalOf,
  list,
  list_match: (slot) => namedValues(slot, ["Column of the list", "+ Add a column"]),
  "list_match.*": (slot) => {
    const fields = fieldsOf(slot.draft.data).filter(
      (each) => each.name && each !== slot.field && !childrenOf(each).length,
    );
    return chooser({ ...slot, value: slot.value || undefined }, named(fields), "Choose the field");
  },
  lists,
  languages: languagesControl,
  logo: (slot) => file(slot, "image/*"),
  fonts: (slot) => {
    const all = [slot.value ?? []].flat();
    const lines = all.map((name) => [name, all.filter((each) => each !== name)]);
    return attached(slot, ".ttf,.otf", lines, (name) => [...all, name]);
  },
  ...INDICATOR_CONTROLS,
};
