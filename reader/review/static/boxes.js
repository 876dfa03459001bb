// Edits a row of digit boxes, each under its picture.
import { h } from "../shared/dom.js";
import { takesKeys } from "./keys.js";
import { over } from "./pictures.js";

/** A digit goes into a doubtful box, and the last one saves. Moving the cursor turns that off. */
export function boxesEditor(item, region, save) {
  const symbols = [...(item.symbols ?? item.boxes.map(() => ""))];
  const doubtful = item.doubtful ?? [];
  const last = symbols.length - 1;
  let guided = doubtful.length > 0 && doubtful.length <= Math.max(1, symbols.length / 2);
  let cursor = guided ? doubtful[0] : 0;

  const boxes = item.boxes.map((box, index) => {
    const { left, width } = over(box, region);
    return h("span.digit", { style: { left, width }, onclick: () => move(index) });
  });

  function draw() {
    boxes.forEach((box, index) => {
      box.textContent = symbols[index];
      box.classList.toggle("doubt", doubtful.includes(index));
      box.classList.toggle("changed", !item.blind && symbols[index] !== item.symbols[index]);
      box.classList.toggle("cursor", index === cursor);
    });
  }

  function move(index) {
    guided = false;
    cursor = Math.min(Math.max(index, 0), last);
    draw();
  }

  function put(symbol) {
    if (cursor > last) return;
    symbols[cursor] = symbol;
    const next = guided ? doubtful.find((index) => index > cursor) : cursor + 1;
    cursor = next ?? cursor;
    draw();
    if (next === undefined) {
      guided = false;
      save({ symbols }, { byItself: true });
    }
  }

  function take(name) {
    const key = item.keys.find((key) => key.toUpperCase() === name.toUpperCase());
    if (key) put(key);
    else if (name === " " || name === "Delete" || name === ".") put("");
    else if (name === "Backspace") {
      const index = guided ? cursor : Math.max(cursor - 1, 0);
      symbols[index] = "";
      move(index);
    } else {
      const target = { ArrowLeft: cursor - 1, ArrowRight: cursor + 1, Home: 0, End: last }[name];
      if (target === undefined) return false;
      move(target);
    }
    return true;
  }

  const press = (name) => ({ onclick: () => document.body.ariaBusy === "true" || take(name), tabindex: -1 });
  const keypad = h("div.keypad", item.keys.map((key) => h("button", press(key), key)),
    h("button", press(" "), "empty"), h("button", press("Backspace"), "⌫"));
  draw();
  return {
    underPicture: takesKeys(h("div.digits", boxes), take),
    element: keypad,
    hint: guided ? "Type the marked digit to correct it. Space empties a box; ← and → reach the others."
      : "Type over the boxes, then press Enter. Space leaves a box empty.",
    answer: () => (item.blind && !symbols.some(Boolean) ? null : { symbols }),
  };
}
