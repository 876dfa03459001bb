// Makes up names that nothing else in the form has.

import { api } from "./kit.js";
import { fieldsOf, keysTo, patch } from "./tree.js";

const RESULT_COLUMNS = ["sheet", "file", "page", "row", "needs_review"];
const KEYWORDS =
  /^(and|or|not|in|is|if|else|elif|for|from|class|pass|return|as|with|while|try|def|del|global|import|break|continue|yield|raise|true|false|lambda|assert|async|await|except|finally|nonlocal|None|True|False)$/;
const MAX_WORDS = 4;

/** A name as a rule has to spell it. */
export const spelt = (name) => (/^[A-Za-z_]\w*$/.test(name) && !KEYWORDS.test(name) ? name : `\${${name}}`);

export function slug(label) {
  const text = typeof label === "object" ? label.en || Object.values(label)[0] : label;
  const words =
    String(text ?? "")
      .toLowerCase()
      .replace(/['’]/g, "")
      .match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  return words.slice(0, MAX_WORDS).join("_").slice(0, 40);
}

export function unused(wish, taken) {
  const known = new Set(taken.map((name) => String(name).toLowerCase()));
  const [, stem, digits] = wish.match(/^(.*?)(\d*)$/s);
  let [name, number] = [wish, Number(digits || 1)];
  while (known.has(name.toLowerCase())) name = `${stem}${digits ? "" : "_"}${++number}`;
  return name;
}

export function freeName(data, wish, own) {
  const others = fieldsOf(data).filter((field) => field !== own);
  return unused(wish, [...RESULT_COLUMNS, ...others.map((field) => field.name)]);
}

/** A copy of a field, in which all have names that the form lacks, and whose rules are about the copy. */
export async function namedApart(data, field) {
  const copy = { fields: [structuredClone(field)] };
  for (const each of fieldsOf(copy).filter((each) => each.name)) {
    const name = freeName({ fields: [...data.fields, ...copy.fields] }, each.name, each);
    if (name !== each.name) patch(copy, (await api("rename", { data: copy, keys: keysTo(copy, each), name })).changes);
  }
  return copy.fields[0];
}

/** Lets the names of a new field, of its options and of the fields in it follow their labels. */
export function markFresh(draft, field) {
  for (const each of fieldsOf({ fields: [field] })) for (const one of [each, ...partsOf(each)]) draft.fresh.add(one);
}

/** A field's options and questions, but for those that are a mere word. */
export const partsOf = (field) => [field.options, field.questions].flat().filter((part) => typeof part === "object");
