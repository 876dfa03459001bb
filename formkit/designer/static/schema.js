// Looks things up in the form's JSON Schema, which is all that the page knows of the field types.

import { childKey, fieldAt, FORM, parentOf, walk } from "./tree.js";

const kindOf = (value) => (Array.isArray(value) ? "array" : value === null ? "null" : typeof value);

/** The kind of JSON value that a schema with one shape takes, or nothing if it takes any. */
export function kindTaken(rule) {
  if (rule.enum) return kindOf(rule.enum[0]);
  if ("const" in rule) return kindOf(rule.const);
  if (rule.defined === "label") return "string";
  return rule.type === "integer" ? "number" : (rule.type ?? (rule.properties ? "object" : rule.items && "array"));
}

export class Schema {
  constructor(root) {
    this.root = root;
  }

  /** Follows `$ref`, and keeps the name of the last definition as `defined`. */
  resolve(rule = {}) {
    if (!rule.$ref) return rule === true ? {} : rule;
    const { $ref, ...own } = rule;
    const defined = $ref.split("/").pop();
    return { defined, ...this.resolve(this.root.$defs[defined]), ...own };
  }

  /** The schema of each type that may stand in the field at `path`, or in the form itself. */
  typesIn(data, path) {
    const list = this.resolve(this.at(data, path).properties?.[childKey(fieldAt(data, path))]);
    const variants = this.resolve(list.items).allOf ?? [];
    return Object.fromEntries(variants.map((each) => [each.if.properties.type.const, this.resolve(each.then)]));
  }

  at(data, path) {
    return path === FORM ? this.root : (this.typesIn(data, parentOf(path))[fieldAt(data, path).type] ?? {});
  }

  /** The shapes that a value may have, each a schema without alternatives. */
  shapes(given) {
    const rule = this.resolve(given);
    const { if: test, then, else: otherwise, anyOf, oneOf, ...common } = rule;
    const some = test?.type && otherwise ? [{ ...test, ...this.resolve(then) }, otherwise] : (anyOf ?? oneOf);
    if (some) return some.flatMap((each) => this.shapes({ ...common, type: undefined, ...this.resolve(each) }));
    return Array.isArray(rule.type) && rule.defined !== "label" ? rule.type.map((type) => ({ ...rule, type })) : [rule];
  }

  /** The one of the shapes that `value` has. */
  shapeOf(given, value) {
    const fits = (shape) =>
      shape.enum
        ? shape.enum.includes(value)
        : kindTaken(shape) === kindOf(value) || (shape.defined === "label" && kindOf(value) === "object");
    return this.shapes(given).find(fits);
  }

  /** Each label, hint, message and other text for people that the form has, as [holder, key]. */
  *labelsIn(data) {
    yield* this.#labelsBelow(data, this.root);
    for (const [path, field] of walk(data)) yield* this.#labelsBelow(field, this.at(data, path));
  }

  *#labelsBelow(holder, rule) {
    for (const [key, value] of Object.entries(holder)) {
      const shape = key !== childKey(holder) && this.shapeOf(rule.properties?.[key] ?? rule.items, value);
      if (shape?.defined === "label") yield [holder, key];
      else if (shape && value && typeof value === "object") yield* this.#labelsBelow(value, shape);
    }
  }
}
