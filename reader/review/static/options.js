// A checkbox, or a choice among options: by its key, or by typing its name.
import { asciiDigits } from "../shared/common.js";
import { h } from "../shared/dom.js";
import { action, takesKeys } from "./keys.js";
import { _ } from "./language.js";
import { typingBox } from "./typing.js";
import { label } from "./words.js";

const plain = (text) => asciiDigits(text).trim().toLowerCase();

export function yesNoEditor(item, region, save) {
  const options = [{ value: "yes", key: "1", label: [_("yes")] }, { value: "no", key: "0", label: [_("no")] }];
  return optionsEditor({ ...item, options, rtl: document.dir === "rtl" }, region, save);
}

export function optionsEditor(item, region, save) {
  const { options, multiple } = item;
  const namesOf = (option) => [option.value, ...option.label].map(plain);
  const names = options.flatMap(namesOf);
  // One key may act at once only if it cannot be the start of a longer key or of a name, as 1 is of "10-19".
  const atOnce = options.every((option) => option.key.length === 1 && namesOf(option).every((name) => !/^\d/.test(name) || name === option.key));
  const input = typingBox(item, (letter) => (/\d/.test(plain(letter)) ? !atOnce : names.some((name) => plain(letter) && name.startsWith(plain(letter)))));
  if (matchMedia("(pointer: coarse)").matches) input.inputMode = "none";
  const chosen = new Set((item.value ?? "").split(" ").filter(Boolean));
  let cursor = -1;

  function optionFor(word) {
    const tests = [(it) => namesOf(it).includes(word), (it) => it.key === word, (it) => namesOf(it).some((name) => name.startsWith(word))];
    const found = tests.map((test) => options.filter(test)).find((some) => some.length);
    return found?.length === 1 ? found[0].value : undefined;
  }

  /** The options that the typed text names, or null if it is left to the server to say what is wrong with it. */
  function meant() {
    const text = plain(input.value);
    if (!text) return [...chosen];
    const readings = [[text], ...(multiple ? [text.split(/\s*[,،;]\s*/), text.split(/[\s,،;]+/)] : [])];
    return readings.map((words) => words.filter(Boolean).map(optionFor)).find((values) => !values.includes(undefined)) ?? null;
  }

  function pick(value) {
    input.value = "";
    if (!multiple) chosen.clear();
    if (!chosen.delete(value)) chosen.add(value);
    draw();
    if (!multiple) return save({ text: value });
  }

  const buttons = options.map((option) => action(label(option.label), option.key, () => pick(option.value), ".option"));

  function draw() {
    buttons.forEach((button, index) => {
      button.setAttribute("aria-pressed", Boolean(meant()?.includes(options[index].value)));
      button.classList.toggle("cursor", index === cursor);
    });
  }

  function take(name) {
    const onward = item.rtl ? -1 : 1;
    const step = { ArrowLeft: -onward, ArrowUp: -1, ArrowRight: onward, ArrowDown: 1 }[name];
    if (input.value || !(step || name === " ")) return false;
    if (step) cursor = (Math.max(cursor + step, -1) + buttons.length) % buttons.length;
    else buttons[cursor]?.click();
    draw();
    return true;
  }

  input.addEventListener("input", draw);
  draw();
  return {
    input,
    element: takesKeys(h("div.row.options", { dir: item.rtl ? "rtl" : "ltr" }, buttons), take),
    hint: atOnce && !multiple ? _("Press an option's number, or type its name and press Enter.") : _("Give the options' numbers or names, then press Enter."),
    answer: () => (item.blind && meant()?.length === 0 ? null : { text: meant()?.join(" ") ?? input.value }),
  };
}
