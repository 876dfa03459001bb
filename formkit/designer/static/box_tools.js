// What can be done with the boxes of a field that was drawn on someone else's form.

import { around, counted } from "../shared/common.js";
import { fill, h } from "../shared/dom.js";
import { changeType } from "./arranging.js";
import { pageOf } from "./drawing_board.js";
import {
  canBeFree,
  drawnField,
  firstRowOf,
  isUnnamed,
  repeatAsQuestions,
  repeatAsTable,
  rowsOf,
  setRows,
  within,
} from "./drawn_fields.js";
import { level, likeness, lines, rowsBelow, split } from "./geometry.js";
import { dialog, labelled, select, svg } from "./kit.js";
import { fieldAt, FORM, parentOf } from "./tree.js";
import { fieldTitle } from "./words.js";

const KEPT = ["name", "label", "page", "hint", "relevant", "skip_note", "required", "review"];

const sheetOf = (draft) => draft.sheets[pageOf(draft.data, draft.selected) - 1];
const schemaOf = (draft) => draft.schema.at(draft.data, draft.selected);

/** The rows of a field, as the separate boxes that are printed in each if all rows have as many. */
function divided(draft, field) {
  const rows = rowsOf(field).map((row) => (row.length > 1 ? row : within(row[0], sheetOf(draft).found)));
  return rows.every((row) => row.length === rows[0].length) ? rows : rowsOf(field);
}

/** A type with one box takes in all the boxes. They come apart again for a type that has several. */
export function retypeDrawn(draft, type, schema) {
  changeType(draft, type, (field, had) => {
    const kept = Object.fromEntries(
      Object.entries(field).filter(([key]) => KEPT.includes(key) && key in schema.properties),
    );
    const rows = rowsOf(field);
    const unmoved = (before) =>
      rowsOf(before).length === rows.length &&
      rowsOf(before).every((row, index) => likeness(around(row), around(rows[index])) > 0.98);
    const own = (settings) => Object.fromEntries(Object.entries(settings).filter(([key]) => !KEPT.includes(key)));
    if (had && unmoved(had)) return { type, ...kept, ...own(had) };
    const finest = Object.values(draft.former.get(draft.field))
      .filter(unmoved)
      .reduce((a, b) => (firstRowOf(b).length > firstRowOf(a).length ? b : a), field);
    return drawnField(draft, type, schema, divided(draft, finest), kept);
  });
}

function reshape(draft, change) {
  draft.edit(() => setRows(draft.field, schemaOf(draft), rowsOf(draft.field).map(change)));
}

/** Options that someone has named stay with their boxes. Mere letters are given out anew. */
function reorder(draft, arrange) {
  const field = draft.field;
  const order = arrange(firstRowOf(field)).map((box) => firstRowOf(field).indexOf(box));
  const rows = rowsOf(field).map((row) => order.map((index) => row[index]));
  const lettered = field.options?.every((option) => draft.fresh.has(option)) && isUnnamed(field.options);
  draft.edit(() => {
    if (lettered) field.options.forEach((option, index) => (option.box = rows[0][index]));
    setRows(field, schemaOf(draft), rows);
  });
}

function setWriting(draft, free) {
  const rows = divided(draft, draft.field);
  draft.edit(() => {
    if (free) draft.field.writing = "free";
    else delete draft.field.writing;
    if (!free) delete draft.field.length;
    setRows(draft.field, schemaOf(draft), rows);
  });
}

/** Shows on the page which rows would be made, while the user says how many. */
async function repeat(draft, table) {
  const sheet = sheetOf(draft);
  const beside = (field) =>
    !field.columns &&
    (field.page ?? 1) === sheet.page &&
    level(around(firstRowOf(field)), around(firstRowOf(draft.field)));
  const candidates = table?.columns ?? draft.data.fields.filter(beside);
  const ticks = candidates.map((field) => h("input", { type: "checkbox", checked: true }));
  const chosen = () => candidates.filter((_, index) => ticks[index].checked);
  const [count, pitch] = [
    h("input.short", { type: "number", min: 1 }),
    h("input.short", { type: "number", min: 1, step: "any", placeholder: "as found" }),
  ];
  const shape = select([
    [repeatAsTable, "The rows of a table"],
    [repeatAsQuestions, "Separate numbered questions"],
  ]);
  const ghosts = svg("g", { class: "band" });
  const millimetre = Math.max(...sheet.size) / 297;
  const below = () =>
    chosen().length
      ? rowsBelow(chosen().flatMap(firstRowOf), sheet.found, sheet.size[1], pitch.value * millimetre)
      : { rows: [], even: 0 };
  const wanted = () => below().rows.slice(0, Math.max(0, count.value - 1));
  const show = () =>
    fill(
      ghosts,
      wanted()
        .flat()
        .map(([x, y, width, height]) => svg("rect", { x, y, width, height })),
    );
  count.value = table ? rowsOf(table.columns[0]).length : Math.max(2, below().even + 1);
  show();
  document.querySelector(`svg[data-page="${sheet.page}"]`).append(ghosts);
  const agreed = await dialog("Repeat down the page", (done) =>
    h(
      "div.stack.aside",
      { oninput: show },
      !table &&
        candidates.length > 1 &&
        labelled(
          "The first row",
          h(
            "div.ticks",
            candidates.map((field, index) => h("label.tick", ticks[index], fieldTitle(field))),
          ),
        ),
      labelled("Rows in all", count),
      labelled("From one row to the next, in mm", pitch, "Only needed if the rows shown do not fit the print."),
      !table && labelled("Make", shape),
      h("div.row.end", h("button.primary", { onclick: () => done(true) }, "Repeat")),
    ),
  );
  ghosts.remove();
  if (agreed && wanted().length) shape.chosen()(draft, chosen(), wanted());
}

function oneForEachLine(draft, axis) {
  const [first, ...rest] = lines(firstRowOf(draft.field), axis);
  // The first line's options take the first names, however the whole grid was lettered.
  draft.edit(() => {
    draft.field.options?.forEach((option, index) => (option.box = first[index] ?? option.box));
    if (draft.field.options) draft.field.options.length = first.length;
    setRows(draft.field, schemaOf(draft), [first]);
  });
  repeatAsQuestions(
    draft,
    [draft.field],
    rest.filter((line) => line.length === first.length),
  );
}

export function boxTools(draft) {
  const [field, parent] = [draft.field, fieldAt(draft.data, parentOf(draft.selected))];
  const button = (words, onclick) => h("button", { onclick }, words);
  if (field.columns)
    return h(
      "div.row",
      button(`Change the ${counted(rowsOf(field.columns[0]).length, "row")}…`, () => repeat(draft, field)),
    );
  const [boxes, inTable] = [firstRowOf(field), parentOf(draft.selected) !== FORM];
  const [rows, columns] = [lines(boxes), lines(boxes, 0)];
  const grid = !inTable && rows.length > 1 && columns.length > 1 && rows.length * columns.length === boxes.length;
  const onchange = ({ target }) =>
    target.value >= 1 && target.value <= 500 && reshape(draft, (row) => split(around(row), Math.round(target.value)));
  return h(
    "div.record.stack",
    canBeFree(schemaOf(draft)) &&
      labelled(
        "How it is written",
        select(
          [
            [true, "Freely, in one open cell"],
            [false, "One digit to a box"],
          ],
          Boolean(field.box),
          (free) => setWriting(draft, free),
        ),
      ),
    !field.box &&
      rows.length === 1 &&
      labelled(
        "Boxes",
        h("input.short", { type: "number", min: 1, value: boxes.length, onchange }),
        "Another number divides the same space evenly.",
      ),
    h(
      "div.row.tools",
      button(inTable ? "Change the rows…" : "Repeat down…", () => repeat(draft, inTable ? parent : undefined)),
      boxes.length > 1 && button("Reverse the order", () => reorder(draft, (row) => [...row].reverse())),
      rows.length > 1 &&
        columns.length > 1 &&
        button("Order by column", () => reorder(draft, (row) => lines(row, 0).flat())),
      grid && [
        button("A question for each row", () => oneForEachLine(draft, 1)),
        button("A question for each column", () => oneForEachLine(draft, 0)),
      ],
    ),
    h(
      "p.help",
      `Drag a box's middle to move it, or its lower right corner to size it.${inTable ? "" : " Hold Shift and click to add or remove one."}`,
    ),
  );
}
