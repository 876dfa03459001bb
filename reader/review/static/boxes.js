// A row of boxes, each under its picture, that shows what the typed keys make of the value.
import { asciiDigits } from "../shared/common.js";
import { h } from "../shared/dom.js";
import { takesKeys } from "./keys.js";
import { _ } from "./language.js";
import { over } from "./pictures.js";
import { beginningOf, typingBox } from "./typing.js";

/** With this many filled boxes, a key for each marked one is too few to be the whole value. */
const isLong = (filled, marked) => filled >= 5 && marked > 0 && marked <= filled / 3;

/** Keys are the whole value, unless the person went to a box or they just fill a long number's marked ones. */
export function boxesEditor(item, region) {
  let standing = [...(item.symbols ?? item.boxes.map(() => ""))];
  let cursor = null;
  const marked = item.doubtful ?? [];
  const filled = standing.filter(Boolean).length;
  const long = isLong(filled, marked.length);
  const input = typingBox(item, (letter) => letter === " " || beginningOf(item)(letter));
  input.inputMode = item.keys.every((key) => /\d/.test(key)) ? "decimal" : "text";

  /** The boxes that keys go to, one after the other, unless they turn out to be the whole value. */
  const targets = () => (cursor === null ? (long ? marked : []) : [...standing.keys()].slice(cursor));
  const symbolFor = (letter) => (letter === " " ? "" : item.keys.find((key) => key.toUpperCase() === letter.toUpperCase()));

  /** What each box holds now, or null if the keys are the whole value. */
  function corrected() {
    const typed = [...asciiDigits(input.value)].map(symbolFor);
    if (typed.length > targets().length || typed.includes(undefined)) return null;
    const symbols = [...standing];
    typed.forEach((symbol, index) => (symbols[targets()[index]] = symbol));
    return symbols;
  }

  /** A short or parted value may stand anywhere in its boxes, so only a plain long one is spread over them. */
  function spread() {
    const typed = [...asciiDigits(input.value).replace(/\s/g, "")].map(symbolFor);
    const plain = typed.length <= standing.length && !typed.includes(undefined);
    return plain && (filled >= 5 || item.blind || typed.length === standing.length) ? typed : [];
  }

  const boxes = item.boxes.map((box, index) => {
    const { left, width } = over(box, region);
    return h("span.digit", { style: { left, width }, onclick: () => input.readOnly || goTo(index) });
  });

  function draw() {
    const symbols = corrected();
    const shown = symbols ?? spread();
    boxes.forEach((box, index) => {
      box.textContent = shown[index] ?? "";
      box.classList.toggle("doubt", marked.includes(index));
      box.classList.toggle("changed", !item.blind && index < shown.length && shown[index] !== item.symbols[index]);
      box.classList.toggle("cursor", Boolean(symbols) && index === targets()[input.value.length]);
    });
  }

  function goTo(index) {
    standing = corrected() ?? standing;
    cursor = Math.min(Math.max(index, 0), standing.length - 1);
    input.value = "";
    input.focus();
    draw();
  }

  function take(name) {
    if (!corrected()) return false;
    const at = targets()[input.value.length] ?? (targets().at(-1) ?? -1) + 1;
    const first = cursor === null && !long ? marked[0] ?? 0 : null; // the first arrow goes to the marked box
    const target = { ArrowLeft: first ?? at - 1, ArrowRight: first ?? at + 1, Home: 0, End: standing.length - 1 }[name];
    if (target !== undefined) goTo(target);
    else if (cursor !== null && !input.value && ["Backspace", "Delete"].includes(name)) {
      goTo(name === "Delete" ? at : at - 1);
      standing[cursor] = "";
      draw();
    } else return false;
    return true;
  }

  input.addEventListener("input", draw);
  draw();
  return {
    input,
    underPicture: takesKeys(h("div.digits", boxes), take),
    hint: long ? _("Type the marked digit, or the whole value, then press Enter.")
      : item.blind ? _("Type the whole value, then press Enter.")
      : _("Type the whole value, or go to one box with ← and →. Then press Enter."),
    answer() {
      const symbols = corrected();
      if (!symbols) return input.value.trim() ? { text: input.value } : null;
      return item.blind && !symbols.some(Boolean) ? null : { symbols };
    },
    /** The person may have meant these few keys for the marked boxes. */
    question: () => !corrected() && input.value.length <= marked.length && input.value.length < filled
      && _("{typed} will be the whole value. Press Enter if the paper says so.", { typed: input.value }),
  };
}
