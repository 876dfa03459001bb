// Makes up names, and keeps whatever mentions a name in step with it.

import { childrenOf, walk } from "./tree.js";

const RESULT_COLUMNS = ["sheet", "file", "page", "row", "needs_review"];
const RULE_KEYS = ["relevant", "constraint", "required", "total_of", "check", "calculation"];
const KEYWORDS =
  /^(and|or|not|in|is|if|else|elif|for|from|class|pass|return|as|with|while|try|def|del|global|import|break|continue|yield|raise|true|false|lambda|assert|async|await|except|finally|nonlocal|None|True|False)$/;
const TOKENS = /"[^"]*"|'[^']*'|\$\{([^}]*)\}|([\p{L}_][\p{L}\p{M}\p{N}_]*)(?![\p{L}\p{M}\p{N}_]|\s*\()/gu;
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
  const others = [...walk(data)].filter(([, field]) => field !== own);
  return unused(wish, [...RESULT_COLUMNS, ...others.map(([, field]) => field.name)]);
}

/** Gives a field that was just put into the form, and those inside it, names of their own. */
export function nameApart(draft, field) {
  if ("name" in field) {
    rename(field, field, freeName(draft.data, field.name, field));
    draft.fresh.add(field.name);
  }
  for (const inner of childrenOf(field)) {
    const before = inner.name;
    nameApart(draft, inner);
    if (before !== inner.name) mention(field, before, inner.name);
  }
}

export function rename(data, field, name) {
  const before = field.name;
  field.name = name;
  // If another field has the old name, the rules may mean that one.
  if (before && name && ![...walk(data)].some(([, other]) => other.name === before)) mention(data, before, name);
}

function mention(data, before, name) {
  const renamed = (word) => (word === before ? name : word);
  const rules = Array.isArray(data.rules) ? data.rules : [];
  const nodes = [...(data.xlsform?.instance ?? [])];
  for (const node of nodes) nodes.push(...(node.children ?? []));
  for (const holder of [data, ...rules, ...nodes, ...[...walk(data)].map(([, field]) => field)]) {
    for (const key of RULE_KEYS.filter((key) => typeof holder[key] === "string")) {
      holder[key] = holder[key].replace(TOKENS, (all, braced, bare) =>
        (braced ?? bare) !== before ? all : key === "total_of" ? name : spelt(name),
      );
    }
    if (Array.isArray(holder.totals)) holder.totals = holder.totals.map(renamed);
    for (const column in holder.list_match ?? {}) holder.list_match[column] = renamed(holder.list_match[column]);
    if (holder.name === name && holder.list && before !== name) holder.list_column ??= before;
  }
  for (const node of nodes) {
    for (const key of ["field", "time_field", "table"].filter((key) => key in node)) node[key] = renamed(node[key]);
  }
}
