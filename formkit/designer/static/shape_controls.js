// A control for each shape that a schema can give a value, so that no setting has to be typed as JSON.
// A slot is one place for a value: `get` and `put` reach it, `set` makes an edit of it, and `control` makes its control.

import { asciiDigits } from "../shared/common.js";
import { h } from "../shared/dom.js";
import { busy, chooseFiles, labelled, once, remover, select, upload } from "./kit.js";
import { labelControl } from "./label_controls.js";
import { unused } from "./naming.js";
import { kindTaken } from "./schema.js";
import { KEYS, NUMERALS, plain, VALUES } from "./words.js";

const USUAL = /By default (\w+)\.$/;
const KINDS = { string: "Text", number: "A number", boolean: "Yes or no", array: "A list", object: "Named parts" };
const ANYTHING = Object.keys(KINDS).map((type) => ({ type }));
const BLANKS = { string: "", number: 0, boolean: false, array: [], object: {} };

const isEmpty = (value) =>
  value === undefined || value === "" || (typeof value === "object" && !Object.keys(value ?? {}).length);
export const numberOf = (text) =>
  text.trim() === "" ? undefined : isNaN(asciiDigits(text)) ? text : Number(asciiDigits(text));
export const numbersOf = (text) =>
  text
    .split(/[\s,،]+/)
    .filter(Boolean)
    .map(numberOf);

/** The slot of one key or item of what `outer` holds. */
export function inner(outer, key, given) {
  const { draft } = outer;
  const [item, rule] = [typeof key === "number", draft.schema.resolve(given)];
  const id = item ? `${outer.id}[]` : outer.id ? `${outer.id}.${key}` : key;
  const get = () => outer.get()?.[key];
  const put = (value) => {
    const whole = outer.get() ?? {};
    if (item) whole[key] = value ?? "";
    else if (isEmpty(value) && key !== "*") delete whole[key];
    else whole[key] = value;
    outer.put(whole);
  };
  const { type, writing } = outer.field;
  const known =
    KEYS[`${writing}.${id}`] ?? KEYS[`${type}.${id}`] ?? KEYS[id] ?? (rule.title ? [rule.title] : KEYS[key]);
  const about = rule.enum || rule.type === "boolean" ? rule.description?.replace(USUAL, "") : rule.description;
  const [title, help = about] = item ? [`${outer.title} ${key + 1}`, ""] : (known ?? [plain(key)]);
  return {
    draft,
    field: outer.field,
    control: outer.control,
    holder: outer.get() ?? {},
    at: item ? `${outer.at}[${key}]` : `${outer.at}.${key}`,
    value: get(),
    /** Given the control that it comes from, the panel is left standing. */
    set: (value, control) => draft.edit(() => void put(value), control),
    ...{ key, id, rule, title, help, get, put },
  };
}

/** A slot's control, with its title and help. */
export function setting(slot) {
  const element = labelled(slot.title, slot.control(slot), slot.help);
  Object.assign(element.dataset, { key: slot.id, at: slot.at });
  return element;
}

export function byShape(slot) {
  const { rule, draft } = slot;
  if (rule.defined === "label") return labelControl(slot);
  if (rule.defined === "numerals")
    return ticks({ ...slot, value: slot.value ?? draft.data.numerals ?? "latin" }, Object.entries(NUMERALS));
  const shapes = draft.schema.shapes(rule);
  if (shapes.length > 1 || !kindTaken(rule)) return either(slot, shapes.length > 1 ? shapes : ANYTHING);
  if (rule.contentMediaType) return file(slot, rule.contentMediaType);
  if (rule.enum) return chooser(slot, titled(slot, rule.enum));
  const kind = kindTaken(rule);
  if (kind === "boolean" && /By default (?!(true|false)\.)/.test(rule.description))
    return yesOrNo(slot, "As formkit sees fit");
  if (kind === "boolean") return tick(slot, rule.default ?? /By default true/.test(rule.description));
  if (kind === "number") return typed(slot, numberOf, { inputmode: "decimal", class: "short" });
  if (kind === "array") return list(slot);
  if (kind === "object") return rule.properties ? h("div.record.stack", parts(slot)) : namedValues(slot);
  return typed(slot, (text) => text, { dir: "auto" });
}

const titled = (slot, values) =>
  values.map((value) => [value, VALUES[`${slot.key}.${value}`] ?? VALUES[value] ?? plain(value)]);

export const parts = (slot, keys = Object.keys(slot.rule.properties)) =>
  keys.map((key) => setting(inner(slot, key, slot.rule.properties[key])));

const blankOf = (shape) => shape.enum?.[0] ?? shape.const ?? shape.minimum ?? structuredClone(BLANKS[kindTaken(shape)]);

/** A value that may have one of several shapes: a menu says which, and its control follows. */
function either(slot, shapes) {
  const place = h("div.options");
  const show = (shape) => place.replaceChildren(shape ? byShape({ ...slot, rule: shape, value: slot.get() }) : "");
  const current = slot.draft.schema.shapeOf({ anyOf: shapes }, slot.value);
  const at = shapes.findIndex((shape) => JSON.stringify(shape) === JSON.stringify(current));
  const words = (shape) =>
    shape.title !== slot.rule.title && shape.title
      ? shape.title
      : shape.enum
        ? "One of these"
        : KINDS[kindTaken(shape)];
  const menu = select(
    shapes.map((shape) => [shape, words(shape)]),
    shapes[at],
    (shape) => {
      slot.set(kindTaken(shape) === "number" ? undefined : blankOf(shape), menu);
      show(shape);
    },
    { "aria-label": `${slot.title}: kind` },
  );
  show(shapes[at] ?? shapes[0]);
  return h("div.options", menu, place);
}

export function typed({ value, set, title }, read, attributes = {}) {
  return h("input", {
    "aria-label": title,
    ...attributes,
    value: (Array.isArray(value) ? value.join(", ") : value) ?? "",
    oninput: ({ target }) => set(read(target.value), target),
  });
}

export function tick({ value, set, title }, byDefault = false) {
  const onchange = ({ target }) => set(target.checked === byDefault ? undefined : target.checked, target);
  return h("input", { type: "checkbox", checked: Boolean(value ?? byDefault), onchange, "aria-label": title });
}

/** With `reshapes`, the panel is made anew, since other controls depend on this one. */
export function chooser({ value, set, rule, title }, options, none, reshapes = false) {
  const usual = rule.default ?? rule.description?.match(USUAL)?.[1];
  const blank = none ?? options.find(([each]) => String(each) === String(usual))?.[1] ?? "As usual";
  const control = select(
    [[undefined, blank], ...options.filter(([each, words]) => words !== blank || each === value)],
    value,
    (chosen) => set(chosen, reshapes ? undefined : control),
    { "aria-label": title },
  );
  return control;
}

/** For a setting that is neither yes nor no until someone says. */
export const yesOrNo = (slot, none) =>
  chooser(
    slot,
    [
      [true, "Yes"],
      [false, "No"],
    ],
    none,
  );

export function ticks({ value, set }, options) {
  const chosen = new Set([value ?? []].flat());
  const strangers = [...chosen].filter((each) => !options.some(([known]) => known === each));
  const all = [...options, ...strangers.map((each) => [each, each])];
  return h(
    "div.ticks",
    all.map(([each, words]) => {
      const onchange = ({ target }) => {
        chosen[target.checked ? "add" : "delete"](each);
        set([...chosen], target);
      };
      return h("label.tick", h("input", { type: "checkbox", checked: chosen.has(each), onchange }), h("bdi", words));
    }),
    !all.length && h("span.quiet", "There is nothing to choose from yet."),
  );
}

/** A line or card for each item. `blank` makes a new one. */
export function items(slot, blank, adder = "+ Add") {
  const { draft, rule } = slot;
  const all = Array.isArray(slot.value) ? slot.value : [];
  const line = (_, index) => {
    const item = inner(slot, index, rule.items);
    const remove = () => slot.set(all.filter((_, at) => at !== index));
    return h("div.option.item", { "data-at": item.at }, slot.control(item), remover(item.title, remove));
  };
  const append = () => {
    draft.edit(() => void slot.put([...all, blank()]));
    document.querySelector(`.panel [data-at="${slot.at}[${all.length}]"] :is(input, select)`)?.focus();
  };
  return h("div.options", all.map(line), h("button.adder", { onclick: once(append) }, adder));
}

function list(slot) {
  const shapes = slot.draft.schema.shapes(slot.rule.items);
  const only = shapes.length === 1 ? shapes[0] : {};
  if (only.enum) return ticks(slot, titled(slot, only.enum));
  return kindTaken(only) === "number" ? typed(slot, numbersOf) : items(slot, () => blankOf(shapes[0]) ?? "");
}

/** An object whose keys are the user's own. */
export function namedValues(slot, [nameTitle, adder] = ["Name", "+ Add"]) {
  const all = () => (slot.get() && typeof slot.get() === "object" ? slot.get() : {});
  const line = (name, index) => {
    const title = `${slot.title} ${index + 1}`;
    const holder = { ...slot, get: () => ({ "*": all()[name] }), put: (held) => (all()[name] = held["*"] ?? "") };
    const value = { ...inner(holder, "*", slot.rule.additionalProperties), title };
    const others = () => Object.entries(all()).filter(([key]) => key !== name);
    const oninput = ({ target }) => {
      const to = unused(target.value.trim() || name, Object.keys(Object.fromEntries(others())));
      const renamed = Object.entries(all()).map(([key, each]) => [key === name ? to : key, each]);
      name = to;
      slot.set(Object.fromEntries(renamed), target);
    };
    const box = h("input", { value: name, dir: "auto", oninput, "aria-label": `${title}: ${nameTitle}` });
    const remove = () => slot.set(Object.fromEntries(others()));
    return h("div.record.options", h("div.option", box, remover(title, remove)), slot.control(value));
  };
  const append = () => slot.set({ ...all(), [unused("name", Object.keys(all()))]: "" });
  return h("div.options", Object.keys(all()).map(line), h("button.adder", { onclick: once(append) }, adder));
}

/** Files that are put beside the spec. `named` are [words, the value without it]; `adding` gives it with one more. */
export function attached({ draft, set, title }, accept, named, adding, adder = "+ Choose a file") {
  const choose = async () => {
    const [chosen] = await chooseFiles({ accept });
    if (chosen) set(adding((await draft.api("attach", { upload: await upload(chosen) })).name, chosen));
  };
  const line = ([words, without]) =>
    h(
      "div.option",
      h("span.words", words),
      remover(words, () => set(without)),
    );
  return h(
    "div.options",
    named.map(line),
    h("button.adder", { onclick: busy(choose), "aria-label": `${title}: choose a file` }, adder),
  );
}

export const file = (slot, accept) =>
  attached(
    slot,
    accept.startsWith("image/") ? ".png,.jpg,.jpeg" : accept,
    slot.value ? [[slot.value]] : [],
    (name) => name,
  );
