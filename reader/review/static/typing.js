// The one box in which any value is typed whole, in any script. Enter saves it, and nothing else does.
import { asciiDigits } from "../shared/common.js";
import { fill, h } from "../shared/dom.js";
import { takesKeys } from "./keys.js";
import { _ } from "./language.js";
import { call } from "./session.js";

/** `mayBegin(letter)` says whether a value can start so. Other letters press buttons while the box is untouched. */
export function typingBox(item, mayBegin, start = "") {
  const lines = item.lines > 1;
  // Spell checkers may send what is typed to their makers.
  const attributes = { dir: item.starts === null ? "auto" : "ltr", "aria-label": _("Value"), autocomplete: "off", autocapitalize: "off", spellcheck: "false", rows: lines && item.lines };
  const input = h(lines ? "textarea.typing" : "input.typing", attributes);
  let touched = false;
  input.value = start;
  input.addEventListener("input", () => (touched = input.value !== ""));
  input.isTouched = () => touched && input.value !== "";
  input.mayBegin = mayBegin;
  input.wants = (letter) => input.isTouched() || mayBegin(letter);
  return input;
}

export const beginningOf = (item) => (letter) =>
  item.starts === null || /\d/.test(asciiDigits(letter)) || item.starts.toUpperCase().includes(letter.toUpperCase());

/** For a value that has no boxes of its own. `typed` is what the person had entered before an undo. */
export function textEditor(item, region, save, typed) {
  const begins = beginningOf(item);
  const offersDigits = item.digits_are_free && item.candidates?.length > 0;
  const mayBegin = (letter) => begins(letter) && !(offersDigits && /\d/.test(asciiDigits(letter)));
  const input = typingBox(item, mayBegin, (typed === "?" ? null : typed) ?? item.value ?? "");
  const mayStayPicture = item.handwriting && item.written && item.status === "review";
  return {
    input,
    element: item.completes && completion(item, input),
    hint: item.printed ? _("Type what is printed at the top of the page, or pick it with ↓.")
      : item.completes ? _("Type the first letters, and pick from the list with ↓.")
      : mayStayPicture ? _("Type what is written, or leave this empty to keep it as a picture.")
      : item.lines > 1 ? _("Type what is written. Shift+Enter starts a new line.")
      : _("Type the whole value, then press Enter."),
    answer() {
      if (input.value.trim()) return { text: input.value };
      if (mayStayPicture) return { keep_picture: true };
      return item.blind || item.written || item.printed ? null : { text: "" };
    },
  };
}

function completion({ sheet_page, field, queue }, input) {
  const list = h("div.row.completions", { role: "listbox" });
  let [cursor, asked] = [-1, 0];

  function pick(index) {
    cursor = index;
    [...list.children].forEach((entry, at) => entry.setAttribute("aria-selected", at === index));
    input.value = list.children[index].textContent;
    input.focus();
  }

  async function look() {
    const turn = (asked += 1);
    const { entries } = await call("complete", { sheet_page, field, queue, text: input.isTouched() ? input.value : "" }).catch(() => ({ entries: [] }));
    if (turn !== asked) return;
    cursor = -1;
    fill(list, entries.map((entry, index) => h("bdi.button", { role: "option", onclick: () => input.readOnly || pick(index) }, entry)));
  }

  input.addEventListener("input", look);
  return takesKeys(list, (name) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[name];
    const count = list.children.length;
    if (step && count) pick((Math.max(cursor + step, -1) + count) % count);
    else if (step) look().then(() => list.children.length && pick(0));
    return Boolean(step);
  });
}
