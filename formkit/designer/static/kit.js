// Small parts that several screens use.

import { fill, h } from "../shared/dom.js";
import { ask } from "../shared/server.js";

const PIECE = 4 * 2 ** 20;
const POLL_MS = 400;

export const api = (name, body) => ask(`api/${name}`, body);
export function go(file, step = "design") {
  location.hash = `${encodeURIComponent(file)}/${step}`;
}

/** `content(done)` makes the inside. Resolves to what `done` was given, or to nothing if dismissed. */
export function dialog(title, content, { wide = false } = {}) {
  return new Promise((resolve) => {
    const done = (answer) => {
      resolve(answer);
      box.close();
    };
    const closed = () => {
      resolve();
      box.remove();
    };
    const box = h(
      wide ? "dialog.wide" : "dialog",
      { onclose: closed, "aria-label": title },
      h("div.stack", h("h2", title), content(done)),
      h("button.close", { onclick: () => done(), "aria-label": "Close" }, "×"),
    );
    document.body.append(box);
    box.showModal();
  });
}

/** A dialog whose main button, or Enter, agrees. Resolves to whether it was. */
export function agreed(title, button, content, options) {
  const form = (done) => {
    const onsubmit = (event) => {
      event.preventDefault();
      done(true);
    };
    return h("form.stack", { onsubmit }, content, h("div.row.end", h("button.primary", button)));
  };
  return dialog(title, form, options).then(Boolean);
}

export const tell = (title, message) =>
  dialog(title, (done) => [h("p.message", message), h("div.row.end", h("button.primary", { onclick: done }, "OK"))]);

/** A click handler that shows that it is at work, and is set off once by a double click. */
export const busy = (work) => async (event) => {
  const target = event.currentTarget;
  if (target.getAttribute("aria-busy") || event.detail > 1) return;
  target.setAttribute("aria-busy", "true");
  try {
    await work(event);
  } finally {
    target.removeAttribute("aria-busy");
  }
};

export function chooseFiles({ accept, multiple, folder } = {}) {
  return new Promise((resolve) => {
    const input = h("input", { type: "file", accept, multiple, webkitdirectory: folder });
    input.onchange = () => resolve([...input.files]);
    input.oncancel = () => resolve([]);
    input.click();
  });
}

/** Resolves to the id by which the server knows the file. `name` may have folders before it. */
export async function upload(file, name = file.name) {
  const id = crypto.randomUUID();
  for (let offset = 0; offset === 0 || offset < file.size; offset += PIECE) {
    const body = await file.slice(offset, offset + PIECE).arrayBuffer();
    const headers = { "Content-Type": "application/octet-stream" };
    await ask(`upload/${id}/${offset}?name=${encodeURIComponent(name)}`, {}, { body, headers });
  }
  return id;
}

export async function fetchBlob(path) {
  const response = await fetch(path);
  if (!response.ok) throw new Error((await response.json()).error);
  return URL.createObjectURL(await response.blob());
}

/** Through fetch, so that a refusal is shown as a message instead of being saved as a file. */
export async function download(path, name) {
  const href = await fetchBlob(path);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

let controls = 0;

export function labelled(title, control, help) {
  control.id ||= `control-${controls++}`;
  const label = h("label", { for: control.id }, h("bdi", title));
  const parts = control.type === "checkbox" ? h("div.tick", control, label) : [label, control];
  return h("div.setting", parts, help && h("p.help", help));
}

export function select(options, value, onchange, attributes = {}) {
  const entries =
    options.some(([each]) => each === value) || value === undefined ? options : [...options, [value, String(value)]];
  const control = h(
    "select",
    attributes,
    entries.map(([, words]) => h("option", words)),
  );
  control.selectedIndex = Math.max(
    0,
    entries.findIndex(([each]) => each === value),
  );
  control.chosen = () => entries[control.selectedIndex]?.[0];
  control.onchange = () => onchange?.(control.chosen());
  return control;
}

export function svg(name, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  return fill(element, ...children);
}

/** The second click of a double click would land on whatever the first one brought under the pointer. */
export const once = (work) => (event) => event.detail > 1 || work(event);

export const remover = (what, onclick) =>
  h("button.small", { onclick: once(onclick), title: `Remove ${what}`, "aria-label": `Remove ${what}` }, "×");

export const progress = (words, done, total, more) =>
  h(
    "div.card.stack",
    { role: "status" },
    h("strong", total ? `${words}: ${done} of ${total}` : `${words}…`),
    h("progress", total ? { value: done, max: total } : {}),
    more,
  );

/** Shows in `area` how some long work stands, until it ends. Resolves to its last state. */
export async function whenDone(area, first, ask, stop, signal) {
  let state = await first;
  const button = h("div", h("button", { onclick: stop }, "Stop"));
  const card = progress("", 0, 0, button);
  while (state.running && !signal?.aborted) {
    // The button stays, since one that is replaced between press and release loses its click.
    const [words, bar] = progress(state.stage, state.done, state.total).children;
    card.children[0].replaceWith(words);
    card.children[1].replaceWith(bar);
    if (!card.isConnected) fill(area, card);
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    state = await ask();
  }
  return state;
}
