// A whole sheet, with its values laid over the page.
import { around } from "../shared/common.js";
import { fill, h } from "../shared/dom.js";
import { itemCard, valueName } from "./item.js";
import { action, awaitSeen, takesKeys, unlessBusy } from "./keys.js";
import { _ } from "./language.js";
import { crop, over } from "./pictures.js";
import { call, decide, undo } from "./session.js";
import { copyName, deedOf, dialog, label, moment, sentence, source, table, toast } from "./words.js";

export async function sheetView(root, { sheet_page, field }, step) {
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

  const place = () => ({ field: values[cursor]?.field });
  const change = async (name, body) => (await decide(name, body, place()), show());
  const voidRow = (value) => change("void", { sheet_page: value.sheet_page, row: value.row_name, restore: value.void });

  async function edit(value) {
    if (!value) return;
    if (value.void) throw new Error(_("This row is void. Press V to bring it back."));
    const item = await call("value", { sheet_page: value.sheet_page, field: value.field });
    async function send(body, route = "correct") {
      try {
        const { warning } = await decide(route, body, place());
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
      value.row > 0 && action(_("Void row"), "v", () => (editing.close(), voidRow(value))),
      action(_("Cancel"), "Escape", () => editing.close()),
    ]);
    const editing = dialog(card);
    card.takeFocus();
  }

  function overlay(value, page) {
    const region = around(value.boxes);
    const symbols = value.symbols?.map((symbol, index) =>
      symbol && h("span", { style: over(value.boxes[index], region) }, h("b", symbol === "mark" ? "✓" : symbol)));
    const text = value.unreadable ? _("unreadable") : !symbols && value.value;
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
      h("p.quiet", h("bdi", first.sheet), first.copy !== null && ` · ${copyName(first.copy)}`),
      first.note && h("p.notice", sentence(first.note)),
      h("p.quiet", _("Click any value to correct it, or go to it with the arrows.")),
      h("p.row.quiet.legend", h("span.review", _("flagged")), h("span.verified", _("checked")), h("span.ok", _("read"))),
      h("div.row",
        action(_("Correct"), "Enter", () => edit(values[cursor]), ".primary"),
        action(_("Hide values"), "h", () => (overlaid = !paper.classList.toggle("bare"))),
        action(_("Void or restore row"), "v", () => {
          if (!values[cursor]?.row) throw new Error(_("Go to a value of that row first."));
          return voidRow(values[cursor]);
        }),
        action(sheet.voided ? _("Restore sheet") : _("Void sheet"), "x", () => change("void", { sheet_page, row: "", restore: sheet.voided }), ".danger"),
        sheet.joined && action(_("Take apart"), "t", () => change("split", { sheet_page })),
        action(_("Undo"), "z", undo),
        action(_("Back"), "Escape", () => history.back())),
      sheet.history.length > 0 && [h("h2", _("Record")), table([_("Who and when"), _("What")], sheet.history.map(recordRow))])));
    const wanted = values.findIndex((value) => value.field === (step?.place.field ?? field));
    const opening = cursor < 0;
    point(opening ? Math.max(wanted, 0) : cursor, false);
    if (opening && wanted >= 0) values[wanted].element.scrollIntoView({ block: "center" });
    document.activeElement.blur();
    awaitSeen();
  }

  await show();
}

function recordRow({ operator, at, topic, value, old, note, label: wordings, row }) {
  const onValue = ["value", "cell", "typed", "spot"].includes(topic);
  const taken_back = value === null && !onValue && topic !== "undo";
  return [
    [h("bdi", operator), h("div.quiet", moment(at))],
    [deedOf({ deed: topic, label: wordings, row, taken_back }),
      onValue && value !== null && h("div.value", h("bdi", valueName(old)), document.dir === "rtl" ? " ← " : " → ",
        h("bdi", valueName(note === "unreadable" ? null : value)))],
  ];
}
