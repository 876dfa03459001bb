// The keyboard. Keys go by their place, so they also work with a Hindi or Pashto layout.
import { asciiDigits } from "../shared/common.js";
import { h } from "../shared/dom.js";
import { toast } from "./words.js";

const NUMBER_PAD = { NumpadSubtract: "b", NumpadMultiply: "u", NumpadAdd: "s", NumpadDivide: "z" };
const CAPS = { Enter: "Enter", Escape: "Esc", " ": "Space", ArrowLeft: "←", ArrowRight: "→" };
let working = 0;

/** People press Enter twice, or after a digit, out of habit. That must not accept what they have yet to see. */
export const HABIT_MS = 350;

function nameOf({ key, code }) {
  if (/^[a-z0-9]$/i.test(asciiDigits(key))) return asciiDigits(key).toLowerCase();
  return NUMBER_PAD[code] ?? /^(?:Key|Digit)(.)$/.exec(code)?.[1].toLowerCase() ?? key;
}

/** Keys are dropped while a job runs, since they would land on something that no one has seen yet. */
export async function work(job) {
  working += 1;
  document.body.setAttribute("aria-busy", "true");
  try {
    await job();
  } catch (error) {
    if (error instanceof TypeError || error instanceof ReferenceError) throw error;
    toast(error.message, "bad");
  } finally {
    working -= 1;
    document.body.setAttribute("aria-busy", working > 0);
  }
}

export const unlessBusy = (job) => (event) => working || work(() => job(event));

/** A button that its keys press. `keys` is one name, several with commas between, or empty. */
export function action(label, keys, job, style = "") {
  const [first] = keys.split(",");
  const attributes = {
    type: "button",
    "data-keys": `,${keys},`,
    onclick: unlessBusy(job),
    onmousedown: (event) => event.preventDefault(), // else Enter would press it again
  };
  const cap = first && h(/^[a-z]$/.test(first) ? "kbd.letter" : "kbd", CAPS[first] ?? first.toUpperCase());
  return h(`button${style}`, attributes, label, first && " ", cap);
}

/** `handler(name, event)` gets the keys before the buttons do, and returns true if it took one. */
export function takesKeys(element, handler) {
  element.classList.add("takes-keys");
  element.takeKey = handler;
  return element;
}

addEventListener("keydown", (event) => {
  const name = nameOf(event);
  const { target } = event;
  const typing = target.matches("input:not([type=checkbox]), textarea, select");
  const undoing = event.ctrlKey && name === "z" && !(typing && target.value);
  if (event.isComposing || event.metaKey || (event.ctrlKey && !undoing) || name === "Tab") return;
  if (typing && !event.altKey && !undoing && (name !== "Enter" || event.shiftKey)) return;
  if (!event.altKey && ["Enter", " "].includes(name) && target.matches("a, button, summary, [type=checkbox]")) return;
  const scope = document.querySelector("dialog[open]") ?? document.body;
  const held = event.repeat && !name.startsWith("Arrow") && name !== "Backspace";
  const button = [...scope.querySelectorAll("[data-keys]")].find((it) => it.dataset.keys.includes(`,${name},`));
  if (working || held) {
    if (button) event.preventDefault();
  } else if (!event.altKey && [...scope.querySelectorAll(".takes-keys")].some((it) => it.takeKey(name, event))) {
    event.preventDefault();
  } else if (button) {
    event.preventDefault();
    button.click();
  }
});
