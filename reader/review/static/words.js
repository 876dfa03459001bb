// Small pieces of text and layout that several screens use.
import { h } from "../shared/dom.js";
import { _ } from "./language.js";

const STOPS = { hi: "।", ur: "۔" };
export const sentence = (text) =>
  text[0].toUpperCase() + text.slice(1) + (/[.।۔?؟!]$/.test(text) ? "" : STOPS[document.documentElement.lang] ?? ".");
const fileName = (path) => path.split("/").pop();
export const link = (view, parameters = {}) => `#${view}?${new URLSearchParams(parameters)}`.replace(/\?$/, "");
export const percent = (share) => h("bdi", `${(100 * share).toFixed(1)}%`);
export const moment = (at) => h("bdi", { dir: "ltr" }, new Date(at).toLocaleString("sv", { dateStyle: "short", timeStyle: "short" }));

/** A label in each of its languages, each in its own direction. */
export const label = (wordings) =>
  h("span.label", wordings.map((wording, rank) => h(rank ? "bdi.second" : "bdi", wording)));

export const rowName = (row) => _("row {row}", { row });
export const pageName = (page) => _("page {page}", { page });
export const copyName = (copy) => _("copy {copy}", { copy: String(copy) });

export const source = ({ file, page }) =>
  h("span.source", { title: file }, h("bdi", { dir: "ltr" }, fileName(file)), page > 1 && ` · ${pageName(page)}`);

/** What a decision did, as the record and Undo name it. */
export function deedOf({ deed, label: wordings = [], row = 0, taken_back, count = 1 }) {
  const deeds = {
    value: _("Set a value"), cell: _("Checked boxes"), typed: _("Typed blind"), spot: _("Spot-checked"),
    reopen: _("Reopened"), void: _("Voided"), keep: _("Kept"), shape: _("Said what a mark means"),
    pair: _("Compared two pages"), join: _("Joined pages"), alone: _("Left a sheet incomplete"),
    dismiss: _("Set a page aside"), rescue: _("Placed a page"), undo: _("Undid a step"),
    "choose-double": _("Chose fields to type twice"),
  };
  const name = deeds[deed] ?? deed;
  const details = [wordings[0], row > 0 && rowName(row), deed === "cell" && count > 1 && String(count)].filter(Boolean);
  return [taken_back ? _("Took back: {deed}", { deed: name }) : name, details.map((each) => [" · ", h("bdi", each)])];
}

export const table = (heads, rows) =>
  h("div.scroll", h("table", h("thead", h("tr", heads.map((head) => h("th", head)))),
    h("tbody", rows.map((cells) => h("tr", cells.map((cell) => h("td", cell)))))));

export function dialog(...content) {
  const element = h("dialog.card", { onclose: () => element.remove() }, content);
  document.body.append(element);
  element.showModal();
  return element;
}

export function toast(content, mood = "good") {
  document.querySelector("#toast")?.remove();
  const element = h(`p.notice.${mood}`, { id: "toast", role: "status" }, content);
  (document.querySelector("dialog[open]") ?? document.body).append(element);
  setTimeout(() => element.remove(), mood === "bad" ? 9000 : 6000);
}
