// Small parts that several screens use.

import { fill, h } from "../shared/dom.js";
import { ask } from "../shared/server.js";

const PIECE = 4 * 2 ** 20;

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

export const tell = (title, message) =>
  dialog(title, (done) => [h("p.message", message), h("div.row.end", h("button.primary", { onclick: done }, "OK"))]);

/** A click handler that shows that it is at work, and cannot be set off twice. */
export const busy = (work) => async (event) => {
  const target = event.currentTarget;
  if (target.getAttribute("aria-busy")) return;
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

/** Resolves to the id by which the server knows the file. */
export async function upload(file) {
  const id = crypto.randomUUID();
  for (let offset = 0; offset === 0 || offset < file.size; offset += PIECE) {
    const body = await file.slice(offset, offset + PIECE).arrayBuffer();
    const headers = { "Content-Type": "application/octet-stream" };
    await ask(`upload/${id}/${offset}?name=${encodeURIComponent(file.name)}`, {}, { body, headers });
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

export const remover = (what, onclick) =>
  h("button.small", { onclick, title: `Remove ${what}`, "aria-label": `Remove ${what}` }, "×");
