// The fields of an adopted form, and the boxes that each is made of.

import { around } from "../shared/common.js";
import { starter } from "./arranging.js";
import { level, likeness, lines, rowsBelow, sweptBy } from "./geometry.js";
import { freeName, markFresh, unused } from "./naming.js";
import { childrenOf, FORM, pathOf, putIn } from "./tree.js";

const LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
const TICK_BOX_MM = 5.9;
const WIDEST_NUMBER_MM = 27;
const plainBox = (box) => box.slice(0, 4).map(Math.round);

export const firstRowOf = (field) =>
  field.boxes ?? field.options?.map((option) => option.box) ?? (field.box ? [field.box] : []);
/** A field's boxes row by row. Only a table's column has more than one row. */
export const rowsOf = (field) => [firstRowOf(field), ...(field.below ?? [])];
export const boxesIn = (field) => [field, ...childrenOf(field)].flatMap(rowsOf).flat().filter(Array.isArray);

export const canBeFree = (schema) => "writing" in schema.properties;
const takesOneBox = (field, schema) => (canBeFree(schema) ? field.writing === "free" : "box" in schema.properties);
const letter = (index) => LETTERS[index] ?? String(index + 1);
export const isUnnamed = (options) => options.every(({ value, label }, index) => value === letter(index) && !label);

/** An option keeps its box, wherever that now stands in the order. A box that is new gets the next letter. */
function optionsFor(boxes, options = []) {
  const left = new Set(options);
  const own = boxes.map((box) => [...left].find((option) => likeness(option.box, box) > 0.9 && left.delete(option)));
  const spare = [...left];
  const values = options.map((option) => option.value);
  return boxes.map((box, index) => {
    const option = own[index] ?? spare.shift() ?? { value: unused(letter(index), values) };
    values.push(option.value);
    return Object.assign(option, { box });
  });
}

/** Puts the boxes under whichever key the type's schema has for them. */
export function setRows(field, schema, rows) {
  const one = takesOneBox(field, schema);
  const [first, ...below] = rows.map((row) => (one ? [around(row)] : row).map(plainBox));
  delete field.box;
  delete field.boxes;
  if ("options" in schema.properties) field.options = optionsFor(first, field.options);
  else if (one) field.box = first[0];
  else field.boxes = first;
  if (below.length) field.below = below;
}

/** The boxes that were found inside a cell, or else the cell. */
export function within(cell, found) {
  const inner = sweptBy(cell, found).filter((box) => likeness(box, cell) < 0.7);
  return inner.length > 1 ? lines(inner).flat() : [cell];
}

/** A lone box is an open cell for the types that can be written freely. */
export function drawnField(draft, type, schema, rows, kept = {}) {
  const needed = Object.entries(starter(draft, type)).filter(
    ([key]) => schema.required.includes(key) && key !== "options",
  );
  const field = { type, ...kept, ...Object.fromEntries(needed) };
  if (type === "choice") field.multiple ??= false;
  if (canBeFree(schema) && rows[0].length === 1) field.writing = "free";
  const bubbles = draft.sheets.some(({ found }) => found.some((box) => box[4] && likeness(box, rows[0][0]) > 0.8));
  if (bubbles && "shape" in schema.properties) field.shape = "bubble";
  if (type === "date" && rows[0].length === 6) field.year_digits = 2;
  if (type === "bubble_digits") field.length = Math.max(1, Math.round(rows[0].length / 11));
  setRows(field, schema, type === "bubble_digits" ? rows.map((row) => lines(row, 0).flat()) : rows);
  return field;
}

export function likelyType(boxes, sheet) {
  const [[, , width, height, round], millimetre] = [boxes[0], Math.max(...sheet.size) / 297];
  const small = (side) => round || side < TICK_BOX_MM * millimetre;
  if (boxes.length === 1)
    return width > WIDEST_NUMBER_MM * millimetre ? "text" : small(Math.max(width, height)) ? "checkbox" : "number";
  const touching = around(boxes)[2] < 1.15 * boxes.reduce((sum, box) => sum + box[2], 0) && lines(boxes).length === 1;
  return (small(Math.min(width, height)) && !touching) || round || lines(boxes).length > 1 ? "choice" : "digits";
}

/** Makes a field of the boxes; or a column, if they lie in a table's first row. */
export function addDrawn(draft, sheet, boxes) {
  draft.edit((data) => {
    const onPage = data.fields.filter((field) => (field.page ?? 1) === sheet.page);
    const table = onPage.find(
      (field) => field.columns?.length && level(around(field.columns.flatMap(firstRowOf)), around(boxes)),
    );
    const type = likelyType(boxes, sheet);
    const rows = [lines(boxes).flat()];
    if (table) rows.push(...alongside(table.columns[0], rows[0], sheet));
    const schema = draft.schema.typesIn(data, table ? pathOf(data, table) : FORM)[type];
    const kept = { name: freeName(data, "q1"), ...(!table && sheet.page > 1 && { page: sheet.page }) };
    const field = drawnField(draft, type, schema, rows, kept);
    markFresh(draft, field);
    return putIn(data, table ?? data, childrenOf(table ?? data).length, field);
  });
}

/** The boxes' places in the further rows of the table that `column` is in. */
function alongside(column, boxes, sheet) {
  const [first, ...below] = rowsOf(column).map((row) => around(row));
  return below.map((row) => {
    const moved = boxes.map(([x, y, width, height]) => [x + row[0] - first[0], y, width, height]);
    return rowsBelow(moved, sheet.found, sheet.size[1], row[1] - first[1]).rows[0] ?? moved;
  });
}

/** `rows` holds, for each further row, the boxes of all of `fields` one after the other. */
function shareOut(fields, rows) {
  let start = 0;
  return fields.map((field) => {
    const from = start;
    start += firstRowOf(field).length;
    return rows.map((row) => row.slice(from, start));
  });
}

export function repeatAsTable(draft, fields, rows) {
  draft.edit((data) => {
    const table = fields.every((field) => data.fields.includes(field))
      ? undefined
      : data.fields.find((field) => field.columns?.includes(fields[0]));
    shareOut(fields, rows).forEach((below, index) => (fields[index].below = below));
    if (table) return pathOf(data, table);
    const made = {
      type: "table",
      name: freeName(data, "rows"),
      ...(fields[0].page && { page: fields[0].page }),
      columns: fields,
    };
    for (const field of fields) delete field.page;
    data.fields.splice(data.fields.indexOf(fields[0]), 0, made);
    data.fields = data.fields.filter((field) => !fields.includes(field));
    draft.fresh.add(made);
    return pathOf(data, made);
  });
}

export function repeatAsQuestions(draft, fields, rows) {
  draft.edit((data) => {
    const [types, shares] = [draft.schema.typesIn(data, FORM), shareOut(fields, rows)];
    let at = Math.max(...fields.map((field) => data.fields.indexOf(field)));
    rows.forEach((_, row) =>
      fields.forEach((field, index) => {
        const { label, ...copy } = structuredClone(field);
        copy.name = freeName(data, field.name);
        setRows(copy, types[field.type], [shares[index][row]]);
        markFresh(draft, copy);
        data.fields.splice(++at, 0, copy);
      }),
    );
  });
}

/** Turns a page a quarter to the right, or with `by` 270 to the left. Its fields turn with it. */
export function turnPage(draft, sheet, by) {
  const quarter = ([x, y, width, height], tall) => [Math.max(0, tall - y - height), x, height, width];
  const turned = (box) =>
    [0, 1, 2].slice(0, by / 90).reduce((each, step) => quarter(each, sheet.size[1 - (step % 2)]), box);
  draft.edit((data) => {
    const turns = draft.reference.map((_, index) => data.turn?.[index] ?? 0);
    turns[sheet.page - 1] = (turns[sheet.page - 1] + by) % 360;
    if (turns.some(Boolean)) data.turn = turns;
    else delete data.turn;
    if (sheet.page === 1 && by !== 180) data.size?.reverse();
    for (const outer of data.fields.filter((field) => (field.page ?? 1) === sheet.page)) {
      for (const field of outer.columns ?? [outer]) {
        // Digits are read from the left and rows from the top, whichever way they were drawn.
        const rows = rowsOf(field)
          .map((row) => row.map(turned).map(plainBox))
          .map((row) => (field.options ? row : lines(row, field.type === "bubble_digits" ? 0 : 1).flat()));
        if (!level(around(rows[0]), around(rows.at(-1)))) rows.sort((a, b) => a[0][1] - b[0][1]);
        field.options?.forEach((option, index) => (option.box = rows[0][index]));
        setRows(field, draft.schema.at(data, pathOf(data, field)), rows);
      }
    }
  });
}
