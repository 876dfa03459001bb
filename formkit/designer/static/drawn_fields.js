// The fields of an adopted form, and the boxes that each is made of.

import { around } from "../shared/common.js";
import { starter } from "./arranging.js";
import { level, likeness, lines, rowsBelow } from "./geometry.js";
import { freeName, unused } from "./naming.js";
import { childrenOf, FORM, pathOf, putIn } from "./tree.js";

const LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
const plainBox = (box) => box.slice(0, 4).map(Math.round);

export const firstRowOf = (field) =>
  field.boxes ?? field.options?.map((option) => option.box) ?? (field.box ? [field.box] : []);
/** A field's boxes row by row. Only a table's column has more than one row. */
export const rowsOf = (field) => [firstRowOf(field), ...(field.below ?? [])];
export const boxesIn = (field) => [field, ...childrenOf(field)].flatMap(rowsOf).flat().filter(Array.isArray);

/** Puts the boxes under whichever key the type's schema has for them. */
export function setRows(field, schema, rows) {
  const [first, ...below] = rows.map((row) => ("box" in schema.properties ? [around(row)] : row).map(plainBox));
  if ("options" in schema.properties) {
    const options = [];
    for (const [index, box] of first.entries()) {
      const value = unused(
        LETTERS[index] ?? String(index + 1),
        [...options, ...(field.options ?? [])].map((option) => option.value),
      );
      options.push({ value, ...field.options?.[index], box });
    }
    field.options = options;
  } else if ("box" in schema.properties) field.box = first[0];
  else field.boxes = first;
  if (below.length) field.below = below;
}

export function drawnField(draft, type, schema, rows, kept = {}) {
  const needed = Object.entries(starter(draft, type)).filter(
    ([key]) => schema.required.includes(key) && key !== "options",
  );
  const field = { type, ...kept, ...Object.fromEntries(needed) };
  if (type === "choice") field.multiple = false;
  const bubbles = draft.sheets.some(({ found }) => found.some((box) => box[4] && likeness(box, rows[0][0]) > 0.8));
  if (bubbles && "shape" in schema.properties) field.shape = "bubble";
  if (type === "date" && rows[0].length === 6) field.year_digits = 2;
  if (type === "bubble_digits") field.length = Math.max(1, Math.round(rows[0].length / 11));
  setRows(field, schema, type === "bubble_digits" ? rows.map((row) => lines(row, 0).flat()) : rows);
  return field;
}

function likelyType(boxes, millimetre) {
  const [, , width, height, round] = boxes[0];
  const small = round || Math.min(width, height) < 5.6 * millimetre;
  if (boxes.length === 1) return width > 2.2 * height ? "text" : small ? "checkbox" : "digits";
  const touching = around(boxes)[2] < 1.15 * boxes.reduce((sum, box) => sum + box[2], 0) && lines(boxes).length === 1;
  return (small && !touching) || round || lines(boxes).length > 1 ? "choice" : "digits";
}

/** Makes a field of the boxes; or a column, if they lie in a table's first row. */
export function addDrawn(draft, sheet, boxes) {
  draft.edit((data) => {
    const onPage = data.fields.filter((field) => (field.page ?? 1) === sheet.page);
    const table = onPage.find(
      (field) => field.columns?.length && level(around(field.columns.flatMap(firstRowOf)), around(boxes)),
    );
    const type = likelyType(boxes, Math.max(...sheet.size) / 297);
    const rows = [lines(boxes).flat()];
    if (table) rows.push(...alongside(table.columns[0], rows[0], sheet));
    const schema = draft.schema.typesIn(data, table ? pathOf(data, table) : FORM)[type];
    const kept = { name: freeName(data, "q1"), ...(!table && sheet.page > 1 && { page: sheet.page }) };
    draft.fresh.add(kept.name);
    return putIn(data, table ?? data, childrenOf(table ?? data).length, drawnField(draft, type, schema, rows, kept));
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
    draft.fresh.add(made.name);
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
        data.fields.splice(++at, 0, copy);
      }),
    );
  });
}
