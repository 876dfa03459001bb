// What can be done with the boxes of a field that was drawn on someone else's form.

import { around, counted } from "../shared/common.js";
import { fill, h } from "../shared/dom.js";
import { pageOf } from "./drawing_board.js";
import { drawnField, firstRowOf, repeatAsQuestions, repeatAsTable, rowsOf, setRows } from "./drawn_fields.js";
import { level, lines, rowsBelow, split } from "./geometry.js";
import { dialog, labelled, select, svg } from "./kit.js";
import { childrenOf, fieldAt, FORM, indexOf, parentOf } from "./tree.js";
import { fieldTitle } from "./words.js";

const KEPT = ["name", "label", "page", "hint", "relevant", "skip_note", "required", "review"];

export function retypeDrawn(draft, type, schema) {
  const kept = Object.fromEntries(Object.entries(draft.field).filter(([key]) => KEPT.includes(key)));
  const field = drawnField(draft, type, schema, rowsOf(draft.field), kept);
  draft.edit(
    (data) => void childrenOf(fieldAt(data, parentOf(draft.selected))).splice(indexOf(draft.selected), 1, field),
  );
}

function reshape(draft, change) {
  draft.edit((data) => setRows(draft.field, draft.schema.at(data, draft.selected), rowsOf(draft.field).map(change)));
}

/** Shows on the page which rows would be made, while the user says how many. */
async function repeat(draft, table) {
  const sheet = draft.sheets[pageOf(draft.data, draft.selected) - 1];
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
  reshape(draft, () => first);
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
      boxes.length > 1 && button("Reverse the order", () => reshape(draft, (row) => [...row].reverse())),
      rows.length > 1 &&
        columns.length > 1 &&
        button("Order by column", () => reshape(draft, (row) => lines(row, 0).flat())),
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
