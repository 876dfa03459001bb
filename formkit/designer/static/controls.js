// Chooses the control for one key from its schema, so that a plug-in's settings need no code here.

import { asciiDigits } from "../shared/common.js";
import { h } from "../shared/dom.js";
import { conditionControl } from "./conditions.js";
import { busy, chooseFiles, labelled, remover, select, upload } from "./kit.js";
import { entries, labelControl, nameControl } from "./label_controls.js";
import { slug } from "./naming.js";
import { childrenOf, walk } from "./tree.js";
import { fieldTitle, KEYS, languageOptions, NUMERALS, plain, VALUES } from "./words.js";

const USUAL = /By default (\w+)\.$/;
const isEmpty = (value) =>
  value === undefined || value === "" || (typeof value === "object" && !Object.keys(value ?? {}).length);
const valueTitle = (value) => VALUES[value] ?? plain(value);
const numberOf = (text) =>
  text.trim() === "" ? undefined : isNaN(asciiDigits(text)) ? text : Number(asciiDigits(text));

/** One key of `holder`, with its title and help. */
export function setting(draft, holder, key, given) {
  const rule = draft.schema.resolve(given);
  const about = rule.description?.replaceAll("`", "");
  const [title, help = rule.enum ? about?.replace(USUAL, "") : about] = KEYS[key] ?? [plain(key)];
  const put = (value) => (isEmpty(value) ? delete holder[key] : (holder[key] = value));
  const slot = {
    draft,
    holder,
    key,
    rule,
    title,
    value: holder[key],
    put,
    /** Given the control that it comes from, the panel is left standing. */
    set: (value, control) => draft.edit(() => void put(value), control),
  };
  const control = BY_KEY[key]?.(slot) ?? byShape(slot);
  const element = labelled(title, control, help);
  element.dataset.key = key;
  return element;
}

function byShape(slot) {
  const { rule, draft } = slot;
  const items = draft.schema.resolve(rule.items);
  if (rule.defined === "label") return labelControl(slot);
  if (rule.defined === "numerals")
    return ticks({ ...slot, value: slot.value ?? draft.data.numerals ?? "latin" }, Object.entries(NUMERALS));
  if (rule.enum)
    return chooser(
      slot,
      rule.enum.map((value) => [value, valueTitle(value)]),
    );
  if (rule.type === "boolean" || rule.if?.type === "boolean") return tick(slot);
  if (rule.type === "integer" || rule.type === "number")
    return typed(slot, numberOf, { inputmode: "decimal", class: "short" });
  if (rule.type === "string") return typed(slot, (text) => text, { dir: "auto" });
  if (items.enum)
    return ticks(
      slot,
      items.enum.map((value) => [value, valueTitle(value)]),
    );
  if (items.type === "integer" || items.type === "number")
    return typed(slot, (text) =>
      text
        .split(/[\s,،]+/)
        .filter(Boolean)
        .map(numberOf),
    );
  if (items.type === "string")
    return typed(slot, (text) =>
      text
        .split(",")
        .map((word) => word.trim())
        .filter(Boolean),
    );
  if (items.properties) return records(slot, items);
  return typed({ ...slot, value: JSON.stringify(slot.value) }, jsonOf, { placeholder: "JSON" });
}

function jsonOf(text) {
  try {
    return JSON.parse(text);
  } catch {
    return text; // the check will say what is wrong with it
  }
}

function typed({ value, set }, read, attributes = {}) {
  const shown = Array.isArray(value) ? value.join(", ") : value;
  return h("input", { ...attributes, value: shown ?? "", oninput: ({ target }) => set(read(target.value), target) });
}

function tick({ value, set }, byDefault = false) {
  const onchange = ({ target }) => set(target.checked === byDefault ? undefined : target.checked, target);
  return h("input", { type: "checkbox", checked: Boolean(value ?? byDefault), onchange });
}

function chooser({ value, set, rule }, options, none) {
  const usual = rule.description?.match(USUAL)?.[1];
  const blank = none ?? options.find(([each]) => String(each) === usual)?.[1] ?? "As usual";
  const control = select(
    [[undefined, blank], ...options.filter(([each, words]) => words !== blank || each === value)],
    value,
    (chosen) => set(chosen, control),
  );
  return control;
}

function ticks({ value, set }, options) {
  const chosen = new Set([value ?? []].flat());
  const all = [
    ...options,
    ...[...chosen].filter((each) => !options.some(([known]) => known === each)).map((each) => [each, each]),
  ];
  return h(
    "div.ticks",
    all.map(([each, words]) => {
      const onchange = ({ target }) => {
        chosen[target.checked ? "add" : "delete"](each);
        set([...chosen], target);
      };
      return h("label.tick", h("input", { type: "checkbox", checked: chosen.has(each), onchange }), words);
    }),
    !all.length && h("span.quiet", "There is nothing to choose from yet."),
  );
}

function records({ draft, value = [], set }, items) {
  const card = (record, index) =>
    h(
      "div.record.stack",
      Object.entries(items.properties).map(([key, rule]) => setting(draft, record, key, rule)),
      h("button.adder.danger", { onclick: () => set(value.filter((_, at) => at !== index)) }, "Remove"),
    );
  return h("div.stack", value.map(card), h("button.adder", { onclick: () => set([...value, {}]) }, "+ Add"));
}

function languages({ draft, set }) {
  const onchange = () => set([...new Set([first.chosen(), second.chosen()].filter(Boolean))]);
  const first = select(languageOptions(), draft.languages[0], onchange, { "aria-label": "First language" });
  const second = select([[undefined, "No second"], ...languageOptions()], draft.languages[1], onchange, {
    "aria-label": "Second language",
  });
  return h("div.pair", first, second);
}

/** Files that are put beside the spec. `named` are [words, the value without it]; `adding` gives it with one more. */
function attached({ draft, set }, accept, named, adding) {
  const choose = async () => {
    const [file] = await chooseFiles({ accept });
    if (file) set(adding((await draft.api("attach", { upload: await upload(file) })).name, file));
  };
  return h(
    "div.options",
    named.map(([words, without]) =>
      h(
        "div.option",
        h("span.words", words),
        remover(words, () => set(without)),
      ),
    ),
    h("button.adder", { onclick: busy(choose) }, "+ Choose a file"),
  );
}

function lists(slot) {
  const all = slot.value ?? {};
  const named = Object.keys(all).map((name) => [
    name,
    Object.fromEntries(Object.entries(all).filter(([other]) => other !== name)),
  ]);
  const adding = (stored, file) => ({ ...all, [slug(file.name.replace(/\.\w+$/, "")) || "list"]: stored });
  return attached(slot, ".xlsx,.csv", named, adding);
}

function region(slot) {
  const names = new Intl.DisplayNames("en", { type: "region" });
  const options = slot.draft.regions.map((code) => [code, names.of(code)]).sort((a, b) => a[1].localeCompare(b[1]));
  const control = select(options, slot.value, (code) => slot.set(code, control));
  return control;
}

const numberColumns = (table) => childrenOf(table).filter((column) => column.type === "number");

function totalOf(slot) {
  const tables = [...walk(slot.draft.data)].map(([, field]) => field).filter((field) => field.columns);
  const columns = tables.flatMap((table) =>
    numberColumns(table).map((c) => [`${table.name}.${c.name}`, `${fieldTitle(table)}: ${fieldTitle(c)}`]),
  );
  return chooser(slot, columns, "No column");
}

/** Each gives nothing if the key is a plug-in's own, with another meaning. */
const BY_KEY = {
  name: (slot) => (slot.holder.type ? nameControl(slot) : undefined),
  options: (slot) =>
    Array.isArray(slot.value) && slot.rule.items?.type !== "string" ? entries(slot, "value", "Option") : undefined,
  questions: (slot) =>
    Array.isArray(slot.value) ? entries(slot, "name", "Question") : typed(slot, numberOf, { class: "short" }),
  region: (slot) => (slot.holder.type === "phone" ? region(slot) : undefined),
  multiple: (slot) => tick(slot, Boolean(slot.draft.reference)),
  reference_is_blank: (slot) => tick(slot, true),
  sensitive: (slot) =>
    chooser(
      slot,
      [
        [true, "Yes"],
        [false, "No"],
      ],
      "As usual for this type",
    ),
  required: (slot) => (typeof slot.value === "string" ? conditionControl(slot) : tick(slot)),
  relevant: conditionControl,
  constraint: conditionControl,
  check: conditionControl,
  totals: (slot) =>
    ticks(
      slot,
      numberColumns(slot.holder).map((column) => [column.name, fieldTitle(column)]),
    ),
  total_of: totalOf,
  list: (slot) =>
    chooser(
      slot,
      Object.keys(slot.draft.data.lists ?? {}).map((name) => [name, name]),
      "No list",
    ),
  lists,
  languages,
  logo: (slot) => attached(slot, ".png,.jpg,.jpeg", slot.value ? [[slot.value]] : [], (name) => name),
  fonts: (slot) => {
    const all = [slot.value ?? []].flat();
    return attached(
      slot,
      ".ttf,.otf",
      all.map((name) => [name, all.filter((other) => other !== name)]),
      (name) => [...all, name],
    );
  },
};
