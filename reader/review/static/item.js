// One value, large: its picture, why it is doubtful, and the means to settle it.
import { around } from "../shared/common.js";
import { fill, h } from "../shared/dom.js";
import { boxesEditor } from "./boxes.js";
import { action, awaitSeen, lostLetters, markAltKeys } from "./keys.js";
import { _ } from "./language.js";
import { optionsEditor, yesNoEditor } from "./options.js";
import { over, sent } from "./pictures.js";
import { about } from "./session.js";
import { textEditor } from "./typing.js";
import { dialog, label, rowName, sentence } from "./words.js";

const EDITORS = { boxes: boxesEditor, options: optionsEditor, yes_no: yesNoEditor, text: textEditor };
const [MIN_ZOOM, MAX_ZOOM] = [800, 2100]; // screen pixels for the page's shorter side
const MAX_HEIGHT = 190;
const CANDIDATE_KEYS = "jklm";

/**
 * `send(answer, route)` saves and moves on, or returns a warning. `extras` are further buttons,
 * and `typed` is what the person had entered before an undo.
 */
export async function itemCard(item, send, extras = [], typed = null) {
  const { sheet_page, field, version } = item;
  const { region } = item.pictures[0];
  const warning = h("p.notice.bad", { role: "alert", hidden: true });
  let warned = {};
  let confirmed = null;

  function warn(text) {
    fill(warning, text).hidden = false;
    editor.input.select();
    awaitSeen();
  }

  async function save(answer) {
    const insist = JSON.stringify(answer) === JSON.stringify(warned.answer);
    lostLetters();
    try {
      const fault = await send({ ...answer, sheet_page, field, version, insist });
      if (!fault) return;
      warned = { answer, editorHeld: JSON.stringify(editor.answer()) };
      warn(`${sentence(fault)} ${_("Correct it, or press Enter if the paper really says so.")}`);
    } catch (error) {
      if (error.status !== 400) throw error;
      warn(error.message);
    }
  }

  const editor = EDITORS[item.editor](item, region, save, typed);

  function accept() {
    const held = JSON.stringify(editor.answer());
    const answer = held === warned.editorHeld ? warned.answer : editor.answer();
    if (!answer) return warn(_("Give the value, or choose Blank or Unreadable."));
    const cutShort = lostLetters() && editor.input.value && _("Check that what you typed is whole, then press Enter.");
    const question = held !== confirmed && (cutShort || editor.question?.());
    if (!question) return save(answer);
    confirmed = held;
    return warn(question);
  }

  const marks = item.editor === "options" || item.editor === "yes_no";
  const outlines = () => [
    item.boxes.map((box, index) => {
      const doubtful = item.doubtful?.includes(index) && (marks || item.boxes.length > 1);
      const key = item.editor === "options" && h("b", item.options[index].key);
      return (doubtful || marks) && h(doubtful ? "i.outline.doubt" : "i.outline", { style: over(box, region) }, key);
    }),
    item.stroke && h("i.outline.stroke", { style: over(item.stroke, region) }),
  ];
  const pictures = await Promise.all(item.pictures.map((picture) => sent(picture, outlines())));
  const side = Math.min(...item.size);
  const fitting = item.printed ? 0 : (MAX_HEIGHT * side) / region[3] / pictures.length ** 0.5;
  const width = Math.min((region[2] * Math.max(MIN_ZOOM, Math.min(MAX_ZOOM, fitting))) / side, (2 * MAX_HEIGHT * region[2]) / region[3]);
  const context = item.context && await sent(item.context, h("i.outline", { style: over(around(item.boxes), item.context.region) }));

  const candidateKey = (index) => (item.digits_are_free && item.editor === "text" ? String(index + 1) : CANDIDATE_KEYS[index]);
  const shapeMeans = (route, yes) => send({ sheet_page, field, version, yes }, route);
  const card = h("section.item.stack", { "data-sheet_page": sheet_page, "data-field": field },
    h("div.row.between", h("h1", label(item.label), item.row > 0 && h("span.badge", rowName(item.row))), reasonOf(item)),
    h("div.stage", { style: { width: `${width}px` } },
      pictures.map((picture, index) => [pictures.length > 1 && h("p.quiet", index ? _("A later picture") : _("The first picture")), picture]),
      editor.underPicture),
    item.said?.length > 0 && h("p.row.said", _("It was read as:"), item.said.map((value) => h("bdi", valueName(value)))),
    marks ? [editor.element, editor.input] : [editor.input, editor.element],
    item.candidates?.length > 0 && h("div.row.candidates", h("span.quiet", _("Or:")),
      item.candidates.map((text, index) => action(h("bdi", differing(text, item.value)), candidateKey(index), () => save({ text })))),
    item.codes.length > 0 && h("p.row.quiet.codes", item.codes.map(([code, wordings]) => h("span", h("b", code), " ", label(wordings.slice(0, 1))))),
    warning,
    h("p.quiet.hint", editor.hint),
    h("div.row.actions",
      action(item.blind || !item.value ? _("Save") : _("Accept"), "Enter", accept, ".primary"),
      action(_("Blank"), "b", () => save({ text: "" })),
      action(_("Unreadable"), "u", () => save({ unreadable: true })),
      item.shape && action(_("All such marks"), "g", () => askAboutShape(item.shape, shapeMeans)),
      extras),
    context && h("div.context", context));
  card.dataset.editor = item.editor;
  markAltKeys(card, editor.input.mayBegin);
  card.takeFocus = () => (editor.input.focus({ preventScroll: true }), editor.input.select(), awaitSeen());
  return card;
}

export const valueName = (value) => (value === null ? _("unreadable") : value || _("blank"));

/** Long numbers that differ in one digit look alike, so that digit stands out. */
const differing = (text, value) =>
  (/^\d+$/.test(text) && text.length === value.length ? [...text].map((digit, at) => (digit === value[at] ? digit : h("mark", digit))) : text);

function askAboutShape(shape, shapeMeans) {
  const choice = (text, key, route, yes) => action(text, key, () => (asking.close(), shapeMeans(route, yes)), ".option");
  const asking = dialog(h("div.stack.shapes",
    h("h1", _("What does this mark mean: {shape}?", { shape })),
    h("div.row", h("b.grow", _("On this sheet")), choice(_("yes"), "1", "shape", true), choice(_("no"), "0", "shape", false)),
    !about.own_queue_only && h("div.row", h("b.grow", _("On all sheets of this form")),
      choice(_("yes"), "y", "shape-everywhere", true), choice(_("no"), "n", "shape-everywhere", false)),
    h("div.row", action(_("Cancel"), "Escape", () => asking.close()))));
  document.activeElement.blur();
  awaitSeen();
}

/** A row or a page that seems to be struck out. Enter does nothing here, since neither answer is the usual one. */
export async function struckCard(item, send, extras) {
  const { sheet_page, field } = item;
  const [picture] = item.pictures;
  const shown = await sent(picture, item.boxes.map((box) => h("i.outline", { style: over(box, picture.region) })));
  const card = h("section.item.stack", { "data-sheet_page": sheet_page, "data-field": field },
    h("h1", item.row ? [_("Void this row?"), h("span.badge", rowName(item.row))] : _("Void this sheet?")),
    h("div.stage", { style: { width: item.row ? "100%" : `calc((100vh - 17rem) * ${item.size[0] / item.size[1]})` } }, shown),
    h("p.quiet.hint", _("It seems to be struck out. What is void stays out of every table and call list.")),
    h("div.row.actions",
      action(_("Void it"), "v", () => send({ sheet_page, field, void: true }), ".danger"),
      action(_("Keep it"), "k", () => send({ sheet_page, field, void: false })),
      extras));
  card.takeFocus = () => (document.activeElement.blur(), awaitSeen());
  return card;
}

function reasonOf(item) {
  if (item.blind) return h("p.quiet", _("Type it as you see it."));
  return item.reason && h(item.status === "review" ? "p.notice.reason" : "p.quiet", sentence(item.reason));
}
