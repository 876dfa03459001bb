// Adds, copies, moves and removes fields.

import { h } from "../shared/dom.js";
import { dialog } from "./kit.js";
import { freeName, markFresh, namedApart, partsOf } from "./naming.js";
import {
  childKey,
  childrenOf,
  fieldAt,
  fieldsOf,
  FORM,
  holds,
  indexOf,
  parentOf,
  pathOf,
  putIn,
  refill,
  takeOut,
  walk,
} from "./tree.js";
import { TYPES, typeIcon, typeTitle } from "./words.js";

/** The built-in types in the order of their use, then those of plug-ins. */
export const inOrder = (types) =>
  [...new Set([...Object.keys(TYPES), ...Object.keys(types)])].filter((type) => type in types);

function likelyRegion(draft) {
  const used = [...walk(draft.data)].findLast(([, field]) => field.region)?.[1].region;
  const language = draft.languages.find((code) => code !== "en") ?? navigator.language;
  const region = used ?? new Intl.Locale(language.replace("_", "-")).maximize().region;
  return draft.regions.includes(region) ? region : draft.starters.phone.region;
}

/** An English label in those of the form's languages for which there are words. */
function translated(draft, label) {
  const wordings = draft.languages
    .map((code) => [code, code === "en" ? label : draft.phrases[code]?.[label.toLowerCase()]])
    .filter(([, words]) => words);
  return draft.languages.length > 1 && wordings.length ? Object.fromEntries(wordings) : (wordings[0]?.[1] ?? label);
}

/** The settings that a type cannot do without. */
export function starter(draft, type) {
  const settings = JSON.parse(JSON.stringify(draft.starters[type]), (key, value) =>
    key === "label" && typeof value === "string" ? translated(draft, value) : value,
  );
  return "region" in settings ? { ...settings, region: likelyRegion(draft) } : settings;
}

/** For a field that nothing refers to yet. */
function nameAnew(draft, field) {
  for (const each of fieldsOf({ fields: [field] })) if (each.name) each.name = freeName(draft.data, each.name, each);
  markFresh(draft, field);
}

export function focusLabel() {
  const input = document.querySelector('.panel [data-key="label"] :is(input, textarea)');
  input?.focus();
  input?.select();
}

/** After the selected field if that is in `parent`, else at the end. */
export async function add(draft, parent) {
  const types = draft.schema.typesIn(draft.data, parent);
  const card = (done) => (type) =>
    h(
      "button.type",
      { onclick: () => done(type), "aria-label": typeTitle(type) },
      h("span.icon", typeIcon(type)),
      h("span", h("strong", typeTitle(type)), h("span.quiet", TYPES[type]?.[2] ?? types[type].description)),
    );
  const title = "columns" in fieldAt(draft.data, parent) ? "Add a column" : "Add a field";
  const type = await dialog(title, (done) => h("div.types", inOrder(types).map(card(done))), { wide: true });
  if (!type) return;
  const field = { type, ...(types[type].required.includes("name") && { name: type }), ...starter(draft, type) };
  if ("label" in field) field.label = translated(draft, typeTitle(type));
  draft.edit((data) => {
    const holder = fieldAt(data, parent);
    const near = [...walk(holder, parent)].find(([path]) => holds(path, draft.selected))?.[0];
    const path = putIn(data, holder, near ? indexOf(near) + 1 : childrenOf(holder).length, field);
    nameAnew(draft, field);
    return path;
  });
  focusLabel();
}

export async function duplicate(draft) {
  await draft.renaming;
  const original = draft.field;
  const copy = await namedApart(draft.data, original);
  const path = pathOf(draft.data, original);
  if (path === FORM) return;
  draft.edit((data) => {
    markFresh(draft, copy);
    return putIn(data, fieldAt(data, parentOf(path)), indexOf(path) + 1, copy);
  });
}

/** Gives the selected field another type. `anew(field, had)` makes its settings; `had` are those it once had as that. */
export function changeType(draft, type, anew) {
  draft.edit(() => {
    const field = draft.field;
    const former = { ...draft.former.get(field), [field.type]: { ...field } };
    draft.former.set(field, former);
    const old = partsOf(field);
    refill(field, anew({ ...field }, former[type]));
    // Options that come with the type were never printed, however old the field is.
    for (const part of former[type] ? [] : partsOf(field)) if (!old.includes(part)) draft.fresh.add(part);
  });
}

export function retype(draft, type, schema) {
  const before = draft.schema.at(draft.data, draft.selected).properties ?? {};
  // What both types take from one definition means the same in both; a number's `min` is no date's.
  const shared = (key) => key !== "type" && JSON.stringify(before[key]) === JSON.stringify(schema.properties[key]);
  const only = (settings, test) => Object.fromEntries(Object.entries(settings).filter(([key]) => test(key)));
  changeType(draft, type, (field, had) => {
    const kept = only(field, (key) => shared(key) || key === childKey(field));
    const own = had ? only(had, (key) => !shared(key)) : starter(draft, type);
    const name = schema.required.includes("name") && { name: kept.name ?? freeName(draft.data, type) };
    return { type, ...name, ...own, ...kept };
  });
}

export function remove(draft) {
  draft.edit((data) => {
    const parent = fieldAt(data, parentOf(draft.selected));
    takeOut(data, draft.selected);
    if (parent !== data && !childrenOf(parent).length) {
      takeOut(data, parentOf(draft.selected));
      return FORM;
    }
    return pathOf(data, childrenOf(parent)[Math.max(0, indexOf(draft.selected) - 1)] ?? parent);
  });
}

export function canMove(draft, path, parent) {
  const stays = parentOf(path) === parent;
  return (
    !holds(path, parent) &&
    (stays || (!draft.reference && fieldAt(draft.data, path).type in draft.schema.typesIn(draft.data, parent)))
  );
}

/** To before what is now at `index` in `parent`. */
export function move(draft, path, parent, index) {
  draft.edit((data) => {
    const holder = fieldAt(data, parent);
    const passed = parentOf(path) === parent && indexOf(path) < index;
    return putIn(data, holder, passed ? index - 1 : index, takeOut(data, path));
  });
}
