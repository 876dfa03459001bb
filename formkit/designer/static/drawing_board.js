// The picture of someone else's form, on which a drag over boxes makes a field of them.

import { around, counted } from "../shared/common.js";
import { fill, h } from "../shared/dom.js";
import { focusLabel } from "./arranging.js";
import { addDrawn, boxesIn, firstRowOf, rowsOf, setRows, turnPage } from "./drawn_fields.js";
import { contains, likeness, lines, shifted, sweptBy } from "./geometry.js";
import { select, svg } from "./kit.js";
import { verdict } from "./preview.js";
import { adoptRegister } from "./register.js";
import { fieldAt, FORM, holds, walk } from "./tree.js";
import { fieldTitle } from "./words.js";

const CLICK_PIXELS = 4;
const HANDLE_PIXELS = 9;
const rect = ([x, y, width, height, round], attributes) =>
  svg("rect", { x, y, width, height, rx: round ? Math.min(width, height) / 2 : 0, ...attributes });
const inset = ([x, y, width, height], by) => [x + by, y + by, width - 2 * by, height - 2 * by];
const stretch = (a, b) =>
  around([
    [...a, 0, 0],
    [...b, 0, 0],
  ]);

export const pageOf = (data, path) => fieldAt(data, path.match(/^\$(\.fields\[\d+\])?/)[0]).page ?? 1;

function board(draft, sheet, signal) {
  const [proposals, fields, band] = [svg("g", { class: "found" }), svg("g"), svg("g", { class: "band" })];
  const canvas = svg(
    "svg",
    { viewBox: `0 0 ${sheet.size.join(" ")}`, "data-page": sheet.page },
    proposals,
    fields,
    band,
  );
  const own = () => [...walk(draft.data)].filter(([path]) => pageOf(draft.data, path) === sheet.page);
  const pixel = () => sheet.size[0] / canvas.getBoundingClientRect().width;
  const point = (event) => {
    const { left, top } = canvas.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top].map((value, axis) =>
      Math.min(sheet.size[axis], Math.max(0, value * pixel())),
    );
  };

  function draw() {
    fill(
      fields,
      own()
        .filter(([, field]) => !field.columns && boxesIn(field).length)
        .map(([path, field]) => {
          const chosen = draft.selected !== FORM && holds(draft.selected, path);
          const [first, [x, y]] = [firstRowOf(field), around(firstRowOf(field))];
          const size = sheet.size[0] / 75;
          const numbers =
            path === draft.selected && first.length > 1
              ? first.map((box, index) =>
                  svg(
                    "text",
                    {
                      x: box[0] + box[2] / 2,
                      y: box[1] + box[3] / 2,
                      class: "order",
                      "font-size": Math.min(size, box[3] * 0.8),
                    },
                    field.options?.[index].value?.slice(0, 3) ?? String(index + 1),
                  ),
                )
              : [];
          const tag =
            (chosen || draft.data.fields.length <= 25) &&
            svg(
              "text",
              { x, y: y - size / 4, class: "tag", "font-size": size },
              fieldTitle(field).slice(0, Math.max(chosen ? 40 : 9, (around(first)[2] / size) * 1.8)),
            );
          return svg(
            "g",
            { class: `drawn ${chosen ? "selected" : ""} ${draft.problemsOf(path).length ? "faulty" : ""}` },
            boxesIn(field).map((box) => rect(box)),
            numbers,
            tag,
          );
        }),
    );
  }

  /** Adds the boxes to the selected field, or takes them out if it has them all. */
  function toggle(boxes) {
    const current = firstRowOf(draft.field);
    const has = (among) => (box) => among.some((other) => likeness(box, other) > 0.5);
    const added = boxes.filter((box) => !has(current)(box));
    const row = added.length ? [...current, ...added] : current.filter((box) => !has(boxes)(box));
    if (!row.length) return;
    draft.edit((data) => {
      if (!added.length && draft.field.options)
        draft.field.options = draft.field.options.filter((option) => row.includes(option.box));
      setRows(draft.field, draft.schema.at(data, draft.selected), [draft.field.options ? row : lines(row).flat()]);
    });
  }

  async function finish(start, end, { moved, held, corner, amending }) {
    const clicked = sheet.found.filter((box) => contains(box, start)).slice(-1);
    const drag = stretch(start, end);
    const free = sheet.found.filter(
      (box) => amending || !own().some(([, field]) => boxesIn(field).some((taken) => likeness(box, taken) > 0.5)),
    );
    const swept = sweptBy(drag, free);
    const boxes = !moved
      ? held
        ? [held]
        : clicked
      : swept.length
        ? swept
        : Math.min(drag[2], drag[3]) > 6 * pixel()
          ? [drag]
          : [];
    if (amending) return toggle(boxes);
    if (moved && held)
      return draft.edit(() => void held.splice(0, 4, ...changed(held, start, end, corner).map(Math.round)));
    const hit = !moved && own().findLast(([, field]) => boxesIn(field).some((box) => contains(box, start)));
    if (hit || !boxes.length) return draft.select(hit ? hit[0] : FORM);
    if (moved && (await adoptRegister(draft, sheet, drag))) return;
    addDrawn(draft, sheet, boxes);
    focusLabel();
  }

  const changed = (box, start, end, corner) =>
    corner ? stretch(box.slice(0, 2), end) : shifted(box, [end[0] - start[0], end[1] - start[1]]);

  canvas.onpointerdown = (down) => {
    if (down.button) return;
    down.preventDefault();
    document.activeElement.blur();
    const start = point(down);
    const editable =
      draft.selected !== FORM && !draft.field.columns && pageOf(draft.data, draft.selected) === sheet.page;
    const under =
      editable &&
      rowsOf(draft.field)
        .flat()
        .find((box) => contains(box, start));
    const corner =
      under &&
      Math.hypot(under[0] + under[2] - start[0], under[1] + under[3] - start[1]) <
        Math.min(HANDLE_PIXELS * pixel(), under[3] / 2);
    // A drag over the next cell of a table often begins just inside this one.
    const held = under && (corner || contains(inset(under, Math.min(under[2], under[3]) / 4), start)) && under;
    const gesture = { moved: false, held, corner, amending: down.shiftKey && editable && !draft.field.below };
    canvas.setPointerCapture(down.pointerId);
    canvas.onpointermove = (event) => {
      gesture.moved ||= Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) > CLICK_PIXELS;
      const drag = stretch(start, point(event));
      const shown =
        held && !gesture.amending
          ? [changed(held, start, point(event), corner)]
          : [drag, ...sweptBy(drag, sheet.found)];
      fill(band, gesture.moved && shown.map((box) => rect(box)));
    };
    canvas.onpointerup = canvas.onpointercancel = (event) => {
      canvas.onpointermove = canvas.onpointerup = canvas.onpointercancel = null;
      fill(band);
      if (event.type === "pointerup") finish(start, point(event), gesture);
    };
  };

  draft.follow(["edit", "reshape", "check"], signal, draw);
  const element = h(
    "div.sheet.searching",
    { style: { aspectRatio: sheet.size.join(" / ") } },
    h("img", { src: sheet.picture, alt: `Page ${sheet.page}` }),
    canvas,
  );
  const turner = (words, by) =>
    h("button", { onclick: () => turnPage(draft, sheet, by), "aria-label": `${words}, page ${sheet.page}` }, words);
  const askew = h("div");
  draft.api("boxes", { page: sheet.page, turn: sheet.turn }).then(({ boxes, wrong_by: by }) => {
    sheet.found = boxes.map((box) => [...box.slice(0, 4).map((value) => value * sheet.scale), box[4]]);
    fill(
      proposals,
      sheet.found.map((box) => rect(box)),
    );
    const how = by === 180 ? "upside down" : "on its side";
    const words = `The print on this page looks ${how}. Digits would then be read wrongly: a 6 as a 9.`;
    fill(askew, by > 0 && h("p.notice.bad.row", { role: "alert" }, words, turner("Turn it upright", by)));
    element.classList.remove("searching");
  });
  const tools = h(
    "div.row.tools",
    h("span.quiet", `Page ${sheet.page}`),
    turner("Turn left", 270),
    turner("Turn right", 90),
  );
  return h("div.board", tools, askew, element);
}

function sheetsOf(draft) {
  const turns = draft.reference.map(
    (_, index) => [90, 180, 270].find((turn) => turn === draft.data.turn?.[index]) ?? 0,
  );
  const sizes = draft.reference.map((size, index) => (turns[index] % 180 ? [...size].reverse() : size));
  const scale = (draft.data.size?.[0] ?? sizes[0][0]) / sizes[0][0];
  return sizes.map((size, index) => ({
    page: index + 1,
    turn: turns[index],
    picture: `${draft.url("reference", index, turns[index])}.png`,
    size: size.map((side) => side * scale),
    scale,
    found: [],
  }));
}

export function drawingBoard(draft, signal) {
  const pages = h("div.sheets.drawing");
  let [turns, shown] = [null, new AbortController()];
  signal.addEventListener("abort", () => shown.abort());
  draft.follow(["edit"], signal, () => {
    if (turns === (turns = String(draft.data.turn))) return;
    shown.abort();
    shown = new AbortController();
    draft.sheets = sheetsOf(draft);
    fill(
      pages,
      draft.sheets.map((sheet) => board(draft, sheet, shown.signal)),
    );
  });
  const zoom = select(
    [1, 1.5, 2, 3].map((times) => [times, `Zoom ${times * 100}%`]),
    1,
    (times) => (pages.style.width = `${times * 100}%`),
    { "aria-label": "Zoom" },
  );
  const advice = () =>
    `${draft.data.fields.length ? `${counted(draft.data.fields.length, "field")}. ` : ""}Drag over the boxes of one question, or over a whole table.`;
  return h("section.stage", h("div.row.toolbar", verdict(draft, signal, advice), zoom), pages);
}
