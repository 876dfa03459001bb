// The settings of the selected field, made from its schema.

import { fill, h } from "../shared/dom.js";
import { duplicate, inOrder, move, remove, starter } from "./arranging.js";
import { boxTools, retypeDrawn } from "./box_tools.js";
import { setting } from "./controls.js";
import { select } from "./kit.js";
import { freeName } from "./naming.js";
import { childKey, childrenOf, fieldAt, FORM, indexOf, keyOf, parentOf } from "./tree.js";
import { sentence, typeTitle } from "./words.js";

const UNSHOWN = ["type", "fields", "columns", "$schema", "format", "xlsform", "size", "page", "box", "boxes", "below"];
const RULES = ["required", "relevant", "constraint", "message", "unique", "list", "total_of", "rules", "lists"];
const SELDOM = `hint skip_note sensitive review list_column list_match pattern check_digit groups min_length width
  height year_digits instructions fonts box_width max_pages correction id`.split(/\s+/);
const FIRST = ["title", "label", "languages"];
const opened = new Set();

function retype(draft, type, schema) {
  draft.edit((data) => {
    const field = draft.field;
    // What both types take from one definition means the same in both; a number's `min` is no date's.
    const before = draft.schema.at(data, draft.selected).properties ?? {};
    const same = (key) => JSON.stringify(before[key]) === JSON.stringify(schema.properties[key]);
    for (const key of Object.keys(field)) if (!same(key) && key !== childKey(field)) delete field[key];
    Object.assign(field, { ...starter(draft, type), ...field, type });
    if (schema.required.includes("name")) field.name ??= freeName(data, type);
  });
}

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
      !draft.reference && h("button", { onclick: () => duplicate(draft) }, "Duplicate"),
      h("button.danger", { onclick: () => remove(draft) }, "Delete"),
    ),
  ];
}

export function panel(draft, signal) {
  const body = h("div.panel.stack");
  const general = h("div.stack");

  function showProblems() {
    for (const old of body.querySelectorAll(".problem")) old.remove();
    for (const { path, message } of draft.problemsOf(draft.selected)) {
      const key = keyOf(path);
      const place = body.querySelector(`[data-key="${CSS.escape(key)}"]`);
      const stray = !place && key in draft.field && !UNSHOWN.includes(key);
      const drop = () => draft.edit(() => delete draft.field[key]);
      (place ?? general).append(
        h(
          "p.problem.notice.bad",
          { role: "alert" },
          stray ? [`“${key}” ${message} `, h("button", { onclick: drop }, "Remove it")] : sentence(message),
        ),
      );
      place?.closest("details")?.setAttribute("open", "");
    }
    general.hidden = !general.children.length;
  }

  function section(title, keys, make) {
    const used = title === "Rules" && keys.some((key) => key in draft.field);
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
    const { properties = {} } = draft.schema.at(draft.data, draft.selected);
    const rank = (key) => (FIRST.includes(key) ? FIRST.indexOf(key) - FIRST.length : key === "name" ? 1 : 0);
    const pointless = (key) => key === "name" && !("name" in draft.field) && !draft.problemsOf(draft.selected).length;
    const keys = Object.keys(properties)
      .filter((key) => !UNSHOWN.includes(key) && !pointless(key))
      .sort((a, b) => rank(a) - rank(b));
    const seldom = (key) => SELDOM.includes(key) || (key === "numerals" && draft.selected !== FORM);
    const [first, ...others] = keys.filter((key) => !RULES.includes(key) && !seldom(key));
    const make = (key) => key && setting(draft, draft.field, key, properties[key]);
    fill(
      body,
      heading(draft),
      general,
      make(first),
      draft.reference && draft.selected !== FORM && boxTools(draft),
      others.map(make),
      section(
        "Rules",
        RULES.filter((key) => keys.includes(key)),
        make,
      ),
      section("More", keys.filter(seldom), make),
    );
    fill(general);
    showProblems();
  });
  draft.follow(["check"], signal, showProblems);
  return body;
}
