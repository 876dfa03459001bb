// The settings of the selected field, made from its schema.

import { fill, h } from "../shared/dom.js";
import { duplicate, inOrder, move, remove, retype } from "./arranging.js";
import { boxTools, retypeDrawn } from "./box_tools.js";
import { fieldSetting } from "./controls.js";
import { busy, once, select } from "./kit.js";
import { childKey, childrenOf, fieldAt, FORM, indexOf, keyOf, ownerOf, parentOf } from "./tree.js";
import { plain, typeTitle } from "./words.js";

const UNSHOWN = "type fields columns $schema format xlsform size turn page box boxes below".split(" ");
const words = (text) => text.trim().split(/\s+/);
/** The keys that stand in a section which opens. Any other, such as a plug-in's, is always in view. */
const SECTIONS = {
  Rules: words(
    "required relevant constraint message unique list list_column list_match total_of rules lists calculations",
  ),
  Indicators: ["indicators"],
  "Written codes": words("coded code_key answers within"),
  Layout: words(`layout frame page_columns numbered number label_at under turned option_columns picture_height groups
    width height ruled row_height row_numbers split split_at rows_per_page page_totals box_width max_pages`),
  More: words(`hint skip_note sensitive review rows_of pattern check_digit min_length year_digits marks correction
    instructions fonts id`),
};
const OPEN_IF_USED = ["Rules", "Indicators", "Written codes"];
const FIRST = ["title", "label", "languages"];
const opened = new Set();

function heading(draft) {
  if (draft.selected === FORM) return h("h2", "Form settings");
  const [parent, index, field] = [parentOf(draft.selected), indexOf(draft.selected), draft.field];
  const types = draft.schema.typesIn(draft.data, parent);
  const alike = inOrder(types).filter((type) => childKey(draft.starters[type]) === childKey(field));
  const onchange = (type) => (draft.reference ? retypeDrawn : retype)(draft, type, types[type]);
  const last = childrenOf(fieldAt(draft.data, parent)).length - 1;
  const shift = (words, to, disabled, sign) =>
    h(
      "button",
      { onclick: () => move(draft, draft.selected, parent, to), disabled, title: words, "aria-label": words },
      sign,
    );
  return [
    select(
      alike.map((type) => [type, typeTitle(type)]),
      field.type,
      onchange,
      { class: "kind", "aria-label": "Type" },
    ),
    h(
      "div.row.actions",
      shift("Move up", index - 1, index === 0, "↑"),
      shift("Move down", index + 2, index === last, "↓"),
      !draft.reference && h("button", { onclick: busy(() => duplicate(draft)) }, "Duplicate"),
      h("button.danger", { onclick: once(() => remove(draft)) }, "Delete"),
    ),
  ];
}

export function panel(draft, signal) {
  const body = h("div.panel.stack");
  const general = h("div.stack");
  let shown;

  function showProblems() {
    for (const old of body.querySelectorAll(".problem")) old.remove();
    for (const { path, message } of draft.problemsOf(draft.selected)) {
      const key = keyOf(path);
      const below = `${path.slice(ownerOf(path).length)}.`;
      const within = (each) => [".", "["].some((next) => below.startsWith(each.dataset.at + next));
      const place = [...body.querySelectorAll(".setting[data-at], .item > .record")].findLast((each) =>
        within(each.dataset.at ? each : each.parentNode),
      );
      const stray =
        key in draft.field &&
        !UNSHOWN.includes(key) &&
        !(key in (draft.schema.at(draft.data, draft.selected).properties ?? { [key]: 1 }));
      const drop = () => draft.edit(() => delete draft.field[key]);
      (place ?? general).append(
        h(
          "p.problem.notice.bad",
          { role: "alert" },
          stray
            ? [`“${plain(key)}” is no setting of this field. `, h("button", { onclick: drop }, "Remove it")]
            : message,
        ),
      );
      place?.closest("details")?.setAttribute("open", "");
    }
    general.hidden = !general.children.length;
  }

  function section(title, keys, make) {
    const used = OPEN_IF_USED.includes(title) && keys.some((key) => key in draft.field);
    const onclick = (event) => opened[event.currentTarget.parentNode.open ? "delete" : "add"](title);
    return (
      keys.length > 0 &&
      h(
        "details",
        { open: used || opened.has(title) },
        h("summary", { onclick }, title),
        h("div.stack", keys.map(make)),
      )
    );
  }

  draft.follow(["reshape"], signal, () => {
    const { properties = {}, required = [] } = draft.schema.at(draft.data, draft.selected);
    const rank = (key) => (FIRST.includes(key) ? FIRST.indexOf(key) - FIRST.length : key === "name" ? 1 : 0);
    const idle = {
      name: !required.includes("name"),
      // These are about a table's columns, or about fields outside tables.
      ...(/columns\[\d+\]$/.test(draft.selected) ? { label_at: true, number: true } : { under: true, turned: true }),
      length: draft.reference && !required.includes("length") && !draft.field.box,
      list_column: !draft.field.list,
      list_match: !draft.field.list,
    };
    // On a drawn form, the box tools say how a field is written.
    const pointless = (key) => (idle[key] && !(key in draft.field)) || (key === "writing" && draft.reference);
    const keys = Object.keys(properties)
      .filter((key) => !UNSHOWN.includes(key) && !pointless(key))
      .sort((a, b) => rank(a) - rank(b));
    const sectionOf = (key) => {
      if (key === "numerals" && draft.selected !== FORM) return "More";
      if (key === "list" && draft.field.type === "text") return undefined;
      if (["width", "height"].includes(key) && draft.field.type === "picture") return undefined;
      return Object.keys(SECTIONS).find((title) => SECTIONS[title].includes(key));
    };
    const [first, ...others] = keys.filter((key) => !sectionOf(key));
    const make = (key) => key && fieldSetting(draft, key, properties[key]);
    const scrolled = draft.selected === shown ? body.scrollTop : 0;
    shown = draft.selected;
    fill(
      body,
      heading(draft),
      general,
      make(first),
      draft.reference && draft.selected !== FORM && boxTools(draft),
      others.map(make),
      Object.keys(SECTIONS).map((title) =>
        section(
          title,
          keys.filter((key) => sectionOf(key) === title),
          make,
        ),
      ),
    );
    fill(general);
    showProblems();
    body.scrollTop = scrolled;
  });
  draft.follow(["check"], signal, showProblems);
  return body;
}
