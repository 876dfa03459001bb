// Makes a table of a ruled register that one drag took in. The server finds its rows and columns.

import { around, counted } from "../shared/common.js";
import { fill, h } from "../shared/dom.js";
import { inOrder } from "./arranging.js";
import { drawnField, likelyType } from "./drawn_fields.js";
import { likeness, lines, sweptBy } from "./geometry.js";
import { dialog, labelled, select, svg } from "./kit.js";
import { freeName, markFresh, slug } from "./naming.js";
import { FORM, putIn } from "./tree.js";
import { typeTitle } from "./words.js";

const ROW_NUMBERS_MM = 13;

/** A column's boxes in each row. Boxes that are printed inside its cells are used in their place. */
function boxesOf(column, sheet) {
  if (column.rows[0].length > 1) return column.rows;
  const inside = column.rows.map(([cell]) =>
    lines(sweptBy(cell, sheet.found).filter((box) => likeness(box, cell) < 0.75)).flat(),
  );
  const alike = (row) => inside.filter((other) => other.length === row.length).length;
  const usual = inside.reduce((a, b) => (alike(b) > alike(a) ? b : a));
  if (!usual.length || alike(usual) < inside.length / 2) return column.rows;
  // Where writing hides a box, it lies in its cell as in the other rows.
  const [from] = column.rows[inside.indexOf(usual)];
  const moved = ([cell]) => usual.map(([x, y, ...rest]) => [x + cell[0] - from[0], y + cell[1] - from[1], ...rest]);
  return inside.map((row, index) => (row.length === usual.length ? row : moved(column.rows[index])));
}

function cutOut(sheet, box, ...drawn) {
  const [x, y, width, height] = box;
  const picture = svg("image", { href: sheet.picture, width: sheet.size[0], height: sheet.size[1] });
  const clipped = svg("svg", { x, y, width, height, viewBox: box.join(" ") }, picture, drawn);
  return svg("svg", { viewBox: box.join(" "), "aria-hidden": "true" }, clipped);
}

/** Resolves to whether the drag is dealt with: it held a table, and the user did not say otherwise. */
export async function adoptRegister(draft, sheet, drag) {
  const request = { page: sheet.page, turn: sheet.turn, box: drag.map((value) => Math.round(value / sheet.scale)) };
  const { table } = await draft.api("table", request);
  if (!table) return false;
  const scaled = (box) => box.map((value) => value * sheet.scale);
  const columns = table.columns.map((column) => ({ ...column, rows: column.rows.map((row) => row.map(scaled)) }));
  const total = columns[0].rows.length;
  const counter = (value) => h("input.short", { type: "number", min: 0, max: total - 1, required: true, value });
  const [head, foot] = [counter(table.head), counter(table.foot)];
  const body = (column) => ({ ...column, rows: column.rows.slice(Number(head.value), total - foot.value) });
  const types = draft.schema.typesIn({ fields: [{ type: "table", columns: [] }] }, `${FORM}.fields[0]`);

  const line = (column, index) => {
    const label = h("input", { dir: "auto", "aria-label": `Column ${index + 1}`, autofocus: index === 0 });
    // On a filled-in page, only a narrow column at the side is taken for printed row numbers.
    const narrow = around(column.rows[0])[2] < (ROW_NUMBERS_MM * Math.max(...sheet.size)) / 297;
    const numbers = narrow && [0, columns.length - 1].includes(index);
    const printed = column.printed && (numbers || draft.data.reference_is_blank !== false);
    const guess = printed ? "" : likelyType(boxesOf(body(column), sheet)[0], sheet);
    const mark = () => label.classList.toggle("left-out", !type.chosen());
    const kinds = [["", "Leave it out"], ...inOrder(types).map((each) => [each, typeTitle(each)])];
    const type = select(kinds, guess, mark, { "aria-label": `Type of column ${index + 1}`, tabindex: -1 });
    mark();
    // Enter goes on to the next label, as in a spreadsheet.
    label.onkeydown = (event) => {
      const next = made[index + 1]?.label;
      if (event.key !== "Enter" || event.isComposing || !next) return;
      event.preventDefault();
      next.focus();
    };
    const heading = around(column.rows.slice(0, table.head || 1).flat(), 2);
    return { column, label, type, row: h("tr", h("td", cutOut(sheet, heading)), h("td", label), h("td", type)) };
  };
  const made = columns.map(line);
  const [marked, summary] = [svg("g", { class: "band" }), h("strong")];
  const show = () => {
    const used = made.filter(({ type }) => type.chosen()).map(({ column }) => body(column).rows);
    const rect = ([x, y, width, height]) => svg("rect", { x, y, width, height });
    fill(marked, used.flat(2).map(rect));
    foot.max = total - 1 - head.value;
    summary.textContent = `${counted(used[0]?.length ?? 0, "row")} of ${counted(used.length, "column")}.`;
  };
  show();
  const answer = await dialog(
    "A table",
    (done) =>
      h(
        "form.stack",
        { oninput: show, onsubmit: (event) => (event.preventDefault(), done("table")) },
        h(
          "div.counts",
          cutOut(
            sheet,
            around(
              columns.flatMap((column) => column.rows.flat()),
              8,
            ),
            marked,
          ),
          labelled("Rows of headings", head),
          labelled("Rows of totals at the foot", foot),
        ),
        h(
          "p",
          summary,
          " Type each column's label, and correct its type. A cell with no boxes in it is written freely.",
        ),
        h(
          "div.register",
          h(
            "table",
            made.map(({ row }) => row),
          ),
        ),
        h(
          "div.row.end",
          h("button", { type: "button", onclick: () => done("question") }, "It is not a table"),
          h("button.primary", "Make the table"),
        ),
      ),
    { wide: true },
  );
  const chosen = made.filter(({ type }) => type.chosen());
  if (answer !== "table" || !chosen.length) return answer !== "question";
  draft.edit((data) => {
    const field = {
      type: "table",
      name: freeName(data, "rows"),
      ...(sheet.page > 1 && { page: sheet.page }),
      columns: [],
    };
    const path = putIn(data, data, data.fields.length, field);
    for (const { column, label, type } of chosen) {
      const words = label.value.trim();
      const kept = {
        name: freeName(data, slug(words) || `column_${columns.indexOf(column) + 1}`),
        ...(words && { label: words }),
      };
      field.columns.push(drawnField(draft, type.chosen(), types[type.chosen()], boxesOf(body(column), sheet), kept));
    }
    markFresh(draft, field);
    return path;
  });
  return true;
}
