// Small pieces of text and layout that several screens use.
import { h } from "../shared/dom.js";

export const sentence = (text) => `${text[0].toUpperCase()}${text.slice(1)}.`;
const fileName = (path) => path.split("/").pop();
export const link = (view, parameters = {}) => `#${view}?${new URLSearchParams(parameters)}`.replace(/\?$/, "");

/** A label in each of its languages, each in its own direction. */
export const label = (wordings) =>
  h("span.label", wordings.map((wording, rank) => h(rank ? "bdi.second" : "bdi", wording)));

export const source = ({ file, page }) =>
  h("span.source", { title: file }, h("bdi", { dir: "ltr" }, fileName(file)), page > 1 && `, page ${page}`);

export const table = (heads, rows) =>
  h("div.scroll", h("table", h("thead", h("tr", heads.map((head) => h("th", head)))),
    h("tbody", rows.map((cells) => h("tr", cells.map((cell) => h("td", cell)))))));

export function dialog(...content) {
  const element = h("dialog.card", { onclose: () => element.remove() }, content);
  document.body.append(element);
  element.showModal();
  return element;
}

export function toast(text, mood = "good") {
  document.querySelector("#toast")?.remove();
  const element = h(`p.notice.${mood}`, { id: "toast", role: "status" }, text);
  (document.querySelector("dialog[open]") ?? document.body).append(element);
  setTimeout(() => element.remove(), mood === "bad" ? 9000 : 3000);
}
