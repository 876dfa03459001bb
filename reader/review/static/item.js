// One value, large: its picture, why it is doubtful, and the means to settle it.
import { around } from "../shared/common.js";
import { fill, h } from "../shared/dom.js";
import { boxesEditor } from "./boxes.js";
import { action, HABIT_MS, work } from "./keys.js";
import { optionsEditor, yesNoEditor } from "./options.js";
import { crop, over, within } from "./pictures.js";
import { textEditor } from "./text.js";
import { label, sentence } from "./words.js";

const EDITORS = { boxes: boxesEditor, options: optionsEditor, yes_no: yesNoEditor, text: textEditor };
const [MIN_ZOOM, MAX_ZOOM] = [800, 2100]; // screen pixels for the page's shorter side
const MAX_HEIGHT = 250;
let savedByItself = -Infinity;

/** `send(answer)` saves and moves on, or returns a warning. `extras` are further buttons. */
export async function itemCard(item, send, extras = []) {
  const unit = Math.min(...item.size) / 50;
  const marks = item.editor === "options" || item.editor === "yes_no";
  const region = within(around(item.boxes, unit * (marks ? 6 : 0.7), unit * (marks ? 1.6 : 0.7)), item.size);
  const warning = h("p.notice.bad", { role: "alert", hidden: true });
  let warned = {};

  async function save(answer, { byItself = false } = {}) {
    const same = JSON.stringify(answer) === JSON.stringify(warned.answer);
    await work(async () => {
      const { sheet_page, field, version } = item;
      const fault = await send({ ...answer, sheet_page, field, version, insist: same });
      if (byItself) savedByItself = performance.now();
      if (!fault) return;
      warned = { answer, editorHeld: JSON.stringify(editor.answer()) };
      fill(warning, `${sentence(fault)} Correct it, or press Enter if the paper really says so.`).hidden = false;
    });
  }

  const editor = EDITORS[item.editor](item, region, save);

  function accept() {
    if (performance.now() - savedByItself < HABIT_MS) return;
    const current = editor.answer();
    const answer = JSON.stringify(current) === warned.editorHeld ? warned.answer : current;
    if (!answer) throw new Error("Give the value, or choose Blank or Unreadable.");
    return save(answer);
  }

  const outlines = () => item.boxes.map((box, index) => {
    const doubtful = item.doubtful?.includes(index);
    const key = item.editor === "options" && index < 9 && h("b", String(index + 1));
    return (doubtful || marks) && h(doubtful ? "i.outline.doubt" : "i.outline", { style: over(box, region) }, key);
  });
  const pictures = await Promise.all(item.pictures.map((id) => crop(id, item.size, region, outlines())));
  const fitting = item.printed ? 0 : (MAX_HEIGHT * Math.min(...item.size)) / region[3] / pictures.length ** 0.5;
  const width = (region[2] * Math.max(MIN_ZOOM, Math.min(MAX_ZOOM, fitting))) / Math.min(...item.size);
  const context = await contextOf(item, unit);

  const card = h("section.item.stack", { "data-sheet_page": item.sheet_page, "data-field": item.field },
    h("div.row.between", h("h1", label(item.label), item.row > 0 && h("span.badge", `row ${item.row}`)), reasonOf(item)),
    h("div.stage", { style: { width: `${width}px` } },
      pictures.map((picture, index) => [pictures.length > 1 && h("p.quiet", index ? "A later picture" : "The first picture"), picture]),
      editor.underPicture),
    item.said?.length > 0 && h("p.said", "It was read as ", item.said.map((value, index) => [index > 0 && " and ", h("bdi", value || "(blank)")])),
    editor.element, warning,
    editor.hint && h("p.quiet.hint", editor.hint),
    h("div.row.actions",
      action(item.blind || !item.value ? "Save" : "Accept", "Enter", accept, ".primary"),
      action("Blank", "b", () => save({ text: "" })),
      action("Unreadable", "u", () => save({ unreadable: true })),
      extras),
    context && h("div.context", context));
  card.classList.toggle("needs-alt", item.editor === "text");
  card.takeFocus = editor.focus ?? (() => document.activeElement.blur());
  return card;
}

/** The page's whole width around the value: a struck row shows there, and a QR code's value in print. */
function contextOf(item, unit) {
  const field = around(item.boxes, unit / 5);
  if (field[3] > 5 * unit && !item.printed) return null;
  const top = item.printed ? unit : field[1] - unit / 2;
  const band = [0, top, item.size[0], field[1] + field[3] + unit / 2 - top];
  return crop(item.pictures.at(-1), item.size, band, h("i.outline", { style: over(field, band) }));
}

function reasonOf(item) {
  if (item.blind) return h("p.quiet", "Type it as you see it.");
  return item.reason && h(item.status === "review" ? "p.notice.reason" : "p.quiet", sentence(item.reason));
}
