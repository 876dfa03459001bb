// Finds and moves fields in a form's JSON. A path is as the server writes it: $.fields[2].columns[0].

export const FORM = "$";

export const ownerOf = (path) => path.match(/^\$(\.(fields|columns)\[\d+\])*/)[0];
export const keyOf = (path) => path.slice(ownerOf(path).length).match(/\w+/)?.[0];
export const parentOf = (path) => path.replace(/\.\w+\[\d+\]$/, "");
export const indexOf = (path) => Number(path.match(/(\d+)\]$/)[1]);
export const holds = (outer, path) => path === outer || path.startsWith(`${outer}.`);
export const childKey = (field) => ["fields", "columns"].find((key) => Array.isArray(field?.[key]));
export const childrenOf = (field) => field[childKey(field)] ?? [];

export function fieldAt(data, path) {
  return [...path.matchAll(/(\w+)\[(\d+)\]/g)].reduce((field, [, key, index]) => field?.[key]?.[index], data);
}

/** Each field at any depth, as [path, field, parent]. */
export function* walk(parent, above = FORM) {
  for (const [index, field] of childrenOf(parent).entries()) {
    const path = `${above}.${childKey(parent)}[${index}]`;
    yield [path, field, parent];
    yield* walk(field, path);
  }
}

export const pathOf = (data, wanted) => [...walk(data)].find(([, field]) => field === wanted)?.[0] ?? FORM;

export function takeOut(data, path) {
  return childrenOf(fieldAt(data, parentOf(path))).splice(indexOf(path), 1)[0];
}

export function putIn(data, parent, index, field) {
  childrenOf(parent).splice(index, 0, field);
  return pathOf(data, field);
}

/** The keys that lead from `node` to the object `wanted`, or nothing if it is not in there. */
export function keysTo(node, wanted) {
  if (node === wanted) return [];
  for (const [key, child] of Array.isArray(node) ? node.entries() : Object.entries(node)) {
    const below = child && typeof child === "object" && keysTo(child, wanted);
    if (below) return [key, ...below];
  }
}

/** Each change is [keys, value], or [keys] to remove. Returns the changes that take these back. */
export function patch(data, changes) {
  return changes
    .map(([keys, ...value]) => {
      const [holder, key] = [keys.slice(0, -1).reduce((node, each) => node[each], data), keys.at(-1)];
      const back = key in holder ? [keys, holder[key]] : [keys];
      if (value.length) holder[key] = structuredClone(value[0]);
      else delete holder[key];
      return back;
    })
    .reverse();
}

/** Gives an object other content, and keeps it the same object. */
export function refill(object, content) {
  for (const key of Object.keys(object)) delete object[key];
  return Object.assign(object, content);
}

export const fieldsOf = (parent) => [...walk(parent)].map(([, field]) => field);
