// Finds sheets by a value or a file's name.
import { fill, h } from "../shared/dom.js";
import { action } from "./keys.js";
import { _ } from "./language.js";
import { call } from "./session.js";
import { label, link, pageName, rowName, sentence, source, table } from "./words.js";

export async function searchView(root) {
  // The text is kept out of the address, since the browser's history would remember a phone number.
  const input = h("input.grow", { type: "search", dir: "auto", "aria-label": _("Search"), autocomplete: "off", spellcheck: "false",
    placeholder: _("A value, part of one, or a file's name"), value: sessionStorage.getItem("search") });
  const results = h("div.stack");

  async function find(after = 0, earlier = []) {
    sessionStorage.setItem("search", input.value);
    const found = await call("search", { text: input.value, after });
    const hits = [...earlier, ...found.hits];
    fill(results,
      hits.length ? table([_("File"), _("Form"), _("Found"), _("State")], hits.map(row)) : h("p", _("No sheet has that.")),
      found.after !== null && h("div.row", action(_("More"), "", () => find(found.after, hits))));
  }

  const row = (hit) => [
    h("a", { href: link("sheet", { sheet_page: hit.sheet_page, field: hit.matches[0]?.field ?? "" }) }, source(hit)),
    [label(hit.title.slice(0, 1)), hit.pages > 1 && ` · ${pageName(hit.number)}`],
    hit.matches.map((match) => h("div", h("bdi.value", match.value), " ", h("span.quiet", h("bdi", match.label[0]), match.row > 0 && ` · ${rowName(match.row)}`))),
    hit.note ? sentence(hit.note) : hit.doubts > 0 && _("Flagged: {count}", { count: hit.doubts }),
  ];

  async function search() {
    await find();
    results.querySelector("a")?.focus();
  }

  fill(root, h("section.card.stack", h("div.row", input, action(_("Search"), "Enter", search, ".primary")), results));
  input.select();
  input.focus();
  await find();
}
