// The keyboard and the buttons, behind one gate: nothing acts on a screen that the person has not yet seen.
// Keys go by their place, so they also work with a Hindi or Pashto layout.
import { asciiDigits } from "../shared/common.js";
import { h } from "../shared/dom.js";
import { _ } from "./language.js";
import { toast } from "./words.js";

/** How long something new must stand, with the keys at rest. No one reads and answers a value in less. */
const SEEN_MS = 350;
const NUMBER_PAD = { NumpadSubtract: "b", NumpadMultiply: "u", NumpadAdd: "s", NumpadDivide: "z" };
const CAPS = { Enter: "Enter", Escape: "Esc", " ": "Space", ArrowLeft: "←", ArrowRight: "→" };
const MODIFIERS = ["Shift", "Alt", "AltGraph", "Control", "Meta", "CapsLock", "NumLock", "Tab"];

let working = 0;
let unseen = false;
let seenSince = 0;
let waits = 0;
let lettersLost = false;

const isBusy = (event) => working > 0 || unseen || (event?.isTrusted && event.timeStamp < seenSince);

function showBusy() {
  document.body.setAttribute("aria-busy", working > 0 || unseen);
  // Pasting and input methods get past a prevented key.
  for (const input of document.querySelectorAll(".typing")) input.readOnly = working > 0 || unseen;
}

/** Call it once something new is on the screen. The wait starts when it is painted, so not in a hidden tab. */
export function awaitSeen() {
  const wait = (waits += 1);
  unseen = true;
  showBusy();
  requestAnimationFrame(() => setTimeout(() => {
    if (wait !== waits) return;
    [unseen, seenSince] = [false, performance.now()];
    showBusy();
  }, SEEN_MS));
}

/** Whether letters came too early since this was last asked, so that what was typed may lack its start. */
export function lostLetters() {
  const lost = lettersLost;
  lettersLost = false;
  return lost;
}

export async function work(job) {
  working += 1;
  showBusy();
  try {
    await job();
  } catch (error) {
    if (error instanceof TypeError || error instanceof ReferenceError) throw error;
    toast(error.message, "bad");
  } finally {
    working -= 1;
    showBusy();
  }
}

/** The second click of a double click may fall on something else than the first. */
export const unlessBusy = (job) => (event) => isBusy(event) || event?.detail > 1 || work(() => job(event));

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

/** Shows Alt beside the letters that `isTaken` says are needed for something else. */
export function markAltKeys(scope, isTaken) {
  for (const cap of scope.querySelectorAll("kbd.letter")) cap.classList.toggle("alt", isTaken(cap.textContent));
}

/** `handler(name, event)` gets the keys before the buttons do, and returns true if it took one. */
export function takesKeys(element, handler) {
  element.classList.add("takes-keys");
  element.takeKey = handler;
  return element;
}

function nameOf({ key, code }) {
  if (/^[a-z0-9]$/i.test(asciiDigits(key))) return asciiDigits(key).toLowerCase();
  return NUMBER_PAD[code] ?? /^(?:Key|Digit)(.)$/.exec(code)?.[1].toLowerCase() ?? key;
}

/** The rest of a number typed in one go, or a second Enter, must not reach the next value. */
function holdBack(event, name, isLetter) {
  event.preventDefault();
  if (name === "z" || (unseen && name.startsWith("Arrow"))) return;
  if (isLetter && !event.repeat) {
    lettersLost = true;
    if (document.querySelector(".typing")) toast(_("Those keys came before this value was shown, and were left out."), "bad");
  }
  if (unseen || working) awaitSeen(); // the keys that follow were meant to follow this one
}

addEventListener("keydown", (event) => {
  const name = nameOf(event);
  const { target } = event;
  const scope = document.querySelector("dialog[open]") ?? document.body;
  const inOtherField = target.matches("input:not([type=checkbox], .typing), select");
  const value = inOtherField ? null : scope.querySelector(".typing");
  const undoing = event.ctrlKey && !event.altKey && name === "z" && !(inOtherField ? target.value : value?.isTouched());
  if (event.isComposing || event.metaKey || (event.ctrlKey && !undoing) || MODIFIERS.includes(event.key)) return;
  if (/^F\d/.test(event.key)) return;
  const command = event.altKey || undoing;
  if (inOtherField && !command && name !== "Enter") return;
  if (!command && ["Enter", " "].includes(name) && target.matches("a, button, summary, [type=checkbox]")) return;
  const isLetter = !command && (event.key.length === 1 || event.key === "Process");
  const held = event.repeat && !name.startsWith("Arrow") && name !== "Backspace";
  if (name !== "Escape" && (isBusy(event) || held)) return holdBack(event, name, isLetter);
  if (!command && [...scope.querySelectorAll(".takes-keys")].some((it) => it.takeKey(name, event))) return event.preventDefault();
  if (value && ((isLetter && value.wants(event.key)) || (name === "Enter" && event.shiftKey))) return value.focus();
  const button = [...scope.querySelectorAll("[data-keys]")].find((it) => it.dataset.keys.includes(`,${name},`));
  if (button) {
    if (name !== "Escape" || !isBusy()) event.preventDefault();
    button.click();
  } else if (isLetter) value?.focus();
});
addEventListener("focus", () => document.querySelector(".item, .tiles") && awaitSeen());
