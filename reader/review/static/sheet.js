// A whole sheet, with its values laid over the page.
import { around } from "../shared/common.js";
import { fill, h } from "../shared/dom.js";
import { itemCard } from "./item.js";
import { action, takesKeys, unlessBusy } from "./keys.js";
import { crop, over } from "./pictures.js";
import { call, decide, undo } from "./session.js";
import { dialog, label, sentence, source, table, toast } from "./words.js";

const DEEDS = {
  value: "set", cell: "set a box of", typed: "typed blind", spot: "spot-checked", reopen: "reopened", void: "voided",
  pair: "compared", join: "joined a page", alone: "left it incomplete", dismiss: "set the page aside",
  rescue: "placed the page", undo: "undid a step on",
};

export async function sheetView(root, { sheet_page, field }) {
  let values = [];
  let cursor = -1;
  let overlaid = true;

  function point(index, scroll = true) {
    values[cursor]?.element.classList.remove("cursor");
    cursor = index;
    values[cursor]?.element.classList.add("cursor");
    if (scroll) values[cursor]?.element.scrollIntoView({ block: "nearest" });
  }

  function take(key) {
    const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -1, ArrowDown: 1 }[key];
    if (!step) return false;
    const column = (value) => value?.field.replace(/\[\d+\]/, "");
    const inColumn = values.findIndex((value) => column(value) === column(values[cursor]) && value.row === values[cursor].row + step);
    const down = key === "ArrowUp" || key === "ArrowDown";
    point(down && inColumn >= 0 ? inColumn : Math.min(Math.max(cursor + step, 0), values.length - 1));
    return true;
  }

  const change = async (name, body) => (await decide(name, body), show());
  const voidRow = (value) => change("void", { sheet_page: value.sheet_page, row: value.row_name, restore: value.void });

  async function edit(value) {
    if (!value) return;
    if (value.void) throw new Error("This row is void. Press V to bring it back.");
    const item = await call("value", { sheet_page: value.sheet_page, field: value.field });
    async function send(body) {
      try {
        const { warning } = await decide("correct", body);
        if (warning) return warning;
      } catch (error) {
        if (error.status !== 409) throw error;
        editing.close();
        toast(error.message, "bad");
      }
      editing.close();
      await show();
    }
    const card = await itemCard(item, send, [
      value.row > 0 && action("Void row", "v", () => (editing.close(), voidRow(value))),
      action("Cancel", "Escape", () => editing.close()),
    ]);
    const editing = dialog(card);
    card.takeFocus();
  }

  function overlay(value, page) {
    const region = around(value.boxes);
    const symbols = value.symbols?.map((symbol, index) =>
      symbol && h("span", { style: over(value.boxes[index], region) }, h("b", symbol === "mark" ? "✓" : symbol)));
    const text = value.reason === "unreadable" ? "unreadable" : !symbols && value.value;
    const onclick = unlessBusy(() => (point(values.indexOf(value), false), edit(value)));
    const title = [value.label[0], value.value, value.reason].filter(Boolean).join(" · ");
    value.sheet_page = page.sheet_page;
    value.element = h(`div.laid.${value.void ? "void" : value.status}`,
      { style: over(region, [0, 0, ...page.size]), onclick, title, "data-field": value.field },
      !value.void && (text ? h("b", { dir: "auto" }, text) : symbols));
    return value.element;
  }

  async function show() {
    const sheet = await call("sheet", { sheet_page });
    const [first] = sheet.pages;
    values = sheet.voided ? [] : sheet.pages.flatMap((page) => page.values);
    const pages = await Promise.all(sheet.pages.map(async (page) => h("figure.page",
      await crop(page.picture, page.size, undefined, !sheet.voided && page.values.map((value) => overlay(value, page))),
      h("figcaption.quiet", source(page)))));
    const paper = takesKeys(h("div.stack.paper", pages), take);
    paper.classList.toggle("bare", !overlaid);
    fill(root, h("div.sheet", paper, h("aside.card.stack",
      h("h1", label(first.title)),
      h("p.quiet", `Sheet ${first.sheet}`, first.copy !== null && `, copy ${first.copy}`),
      first.note && h("p.notice", sentence(first.note)),
      h("p.quiet", "Click any value to correct it, or go to it with the arrows."),
      h("p.row.quiet.legend", h("span.review", "flagged"), h("span.verified", "checked"), h("span.ok", "read")),
      h("div.row",
        action("Correct", "Enter", () => edit(values[cursor]), ".primary"),
        action("Hide values", "h", () => (overlaid = !paper.classList.toggle("bare"))),
        action("Void or restore row", "v", () => {
          if (!values[cursor]?.row) throw new Error("Go to a value of that row first.");
          return voidRow(values[cursor]);
        }),
        action(sheet.voided ? "Restore sheet" : "Void sheet", "x", () => change("void", { sheet_page, row: "", restore: sheet.voided }), ".danger"),
        sheet.joined && action("Take apart", "t", () => change("split", { sheet_page })),
        action("Undo", "z", undo),
        action("Back", "Escape", () => history.back())),
      sheet.history.length > 0 && [h("h2", "Record"), table(["Who and when", "What"], sheet.history.map(recordRow))])));
    const wanted = values.findIndex((value) => value.field === field);
    const opening = cursor < 0;
    point(opening ? Math.max(wanted, 0) : cursor, false);
    if (opening && wanted >= 0) values[wanted].element.scrollIntoView({ block: "center" });
    document.activeElement.blur();
  }

  await show();
}

function recordRow({ operator, at, topic, field, value, old, note }) {
  const changed = ["value", "cell", "typed", "spot"].includes(topic) && value !== null;
  const takenBack = value === null && ["void", "join", "pair", "dismiss"].includes(topic);
  return [
    [h("bdi", operator), h("div.quiet", new Date(at).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" }))],
    [takenBack && "took back: ", DEEDS[topic] ?? topic, " ", h("bdi", field.split("#")[0] || (topic === "void" ? "the sheet" : "")),
      topic === "pair" && value && `: ${value}`,
      changed && h("div.value", h("bdi", old || "blank"), " → ", h("bdi", note === "unreadable" ? note : value || "blank"))],
  ];
}
