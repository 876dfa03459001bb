// The controls for labels, and for the names and option values that follow them while they are new.

import { h } from "../shared/dom.js";
import { agreed, labelled, once, remover } from "./kit.js";
import { byLanguage, implied, languageOf } from "./languages.js";
import { freeName, slug, unused } from "./naming.js";
import { languageName, wording } from "./words.js";

const LISTED_AT_FIRST = 50;
/** The long lists that the user has asked to see whole. */
const unfolded = new WeakSet();

/** An input for each of the form's languages. Wordings in any other language are kept. */
export function wordings(draft, read, write, title, { tag = "input", absent = "" } = {}) {
  const languages = draft.languages;
  const several = languages.length > 1;
  // Kept apart from the label, since a half-typed text may not yet show which language it is in.
  const all = byLanguage(read(), languages);
  const input = (language) => {
    const oninput = ({ target }) => {
      all[language] = target.value;
      if (!target.value) delete all[language];
      const codes = Object.keys(all);
      const label = !several && String(codes) === language ? target.value : codes.length ? { ...all } : "";
      draft.edit(() => write(label), target);
    };
    // What is printed while the box is empty.
    const standIn = several ? languageOf(absent, languages) === language && absent : wording(all) || absent;
    const control = h(tag, {
      dir: "auto",
      lang: language,
      oninput,
      "aria-label": several ? `${title} in ${languageName(language)}` : title,
      placeholder: standIn || (several && languageName(language)),
    });
    control.value = all[language] ?? "";
    return control;
  };
  return several ? h("div.wordings", languages.map(input)) : input(languages[0]);
}

export function labelControl({ draft, holder, key, title, get, put }) {
  const own = key === "label" && holder.name;
  const write = (label) => {
    put(label);
    if (!own || !draft.fresh.has(holder) || !slug(label)) return;
    const peers = draft.data.indicators?.includes?.(holder) && draft.data.indicators.filter((each) => each !== holder);
    const taken = peers && peers.map((each) => each.name);
    draft.rename(holder, taken ? unused(slug(label), taken) : freeName(draft.data, slug(label), holder));
  };
  const long = (own ? false : holder.type === "note") || key === "instructions" || wording(get()).includes("\n");
  return wordings(draft, get, write, title, { tag: long ? "textarea" : "input", absent: own ? implied(holder) : "" });
}

/** A box for the name that `target()` has under `key`. Each key that is typed renames it, here and in rules. */
function nameBox(draft, target, read, attributes = {}) {
  const input = h("input", { ...attributes, value: read() ?? "", dir: "auto", spellcheck: "false" });
  const refusal = h("p.refusal.notice", { hidden: true, role: "alert" });
  const told = (message) => Object.assign(refusal, { hidden: !message, textContent: message });
  input.oninput = (event) => {
    if (event.isComposing) return;
    const named = target(input);
    draft.fresh.delete(named);
    draft.rename(named, input.value.trim().replace(/\s+/g, "_"), { control: input, told });
  };
  input.addEventListener("compositionend", () => input.oninput({}));
  const follow = () => {
    if (!input.isConnected) draft.removeEventListener("save", follow);
    else if (document.activeElement !== input && !draft.renaming) input.value = read() ?? "";
  };
  draft.addEventListener("save", follow);
  input.onblur = follow;
  return [input, refusal];
}

export function nameControl({ draft, holder, title }) {
  const parts = nameBox(
    draft,
    () => holder,
    () => holder.name,
    { "aria-label": title },
  );
  return h("div.options", parts);
}

/** Adds an entry for each line, as it comes from a spreadsheet: a column for each of the form's languages. */
async function paste(draft, list, named, noun) {
  const { languages } = draft;
  const text = h("textarea", { rows: 10, dir: "auto", required: true, autofocus: true });
  const replace = h("input", { type: "checkbox", checked: list.every((entry) => draft.fresh.has(entry)) });
  const help = languages.length > 1 && `From Excel, copy two columns: ${languages.map(languageName).join(" and ")}.`;
  const content = [
    labelled(`One ${noun} on each line`, text, help),
    labelled("In place of those that are there", replace),
  ];
  if (!(await agreed("Paste a list", "Add them", content))) return;
  const rows = text.value.split("\n").map((line) =>
    line
      .split("\t")
      .map((cell) => cell.trim())
      .filter(Boolean),
  );
  draft.edit(() => {
    if (replace.checked) list.length = 0;
    const taken = new Set(list.map((entry) => String(entry[named] ?? entry).toLowerCase()));
    for (const cells of rows.filter((row) => row.length)) {
      const label = {};
      for (const cell of cells.slice(0, languages.length)) {
        const free = languages.filter((code) => !(code in label));
        label[languageOf(cell, free)] = cell;
      }
      const wish = slug(label) || noun;
      const entry = {
        [named]: taken.has(wish) ? unused(wish, [...taken]) : wish,
        label: languages.length > 1 ? label : cells[0],
      };
      taken.add(entry[named]);
      list.push(entry);
      draft.fresh.add(entry);
    }
  });
}

/** Options, or a grid's questions: each has a label, and a `named` key for the results. `more` gives further controls. */
export function entries({ draft, holder, key }, named, noun, more = () => null) {
  const list = holder[key];
  const [lower, anOne] = [noun.toLowerCase(), noun === "Option" ? "an" : "a"];
  const nameOf = (entry) => entry[named] ?? entry;
  const asObject = (index) =>
    typeof list[index] === "object" ? list[index] : (list[index] = { [named]: list[index] });
  const line = (_, index) => {
    const keepWords = (control) => {
      const pin = () => void (asObject(index).label ??= implied(list[index]));
      if (!draft.reference) draft.edit(pin, control);
      return list[index];
    };
    const [name, refusal] = nameBox(draft, keepWords, () => nameOf(list[index] ?? ""), {
      class: "value",
      title: "In the results",
      "aria-label": `${noun} ${index + 1} in the results`,
    });
    const write = (label) => {
      if (typeof list[index] !== "object" && draft.fresh.has(holder)) draft.fresh.add(asObject(index));
      const entry = asObject(index);
      if (label) entry.label = label;
      else delete entry.label;
      const others = list.filter((other) => other !== entry).map(nameOf);
      if (draft.fresh.has(entry) && slug(label)) draft.rename(entry, unused(slug(label), others));
    };
    const madeUp = draft.fresh.has(list[index]) && draft.languages.length > 1;
    const read = () => list[index].label ?? (madeUp ? "" : implied(list[index]));
    const raise = () => draft.edit(() => void list.splice(index - 1, 0, ...list.splice(index, 1)));
    return [
      h(
        "div.option",
        { "data-at": `.${key}[${index}]` },
        wordings(draft, read, write, `${noun} ${index + 1}`),
        name,
        !draft.reference && [
          h("button.small", { onclick: raise, disabled: !index, "aria-label": `Move ${lower} ${index + 1} up` }, "↑"),
          remover(`${lower} ${index + 1}`, () => draft.edit(() => void list.splice(index, 1))),
        ],
      ),
      refusal,
      more(index, asObject),
    ];
  };
  const append = () => {
    const entry = { [named]: unused(`${lower}_${list.length + 1}`, list.map(nameOf)) };
    unfolded.add(list);
    draft.edit(() => {
      list.push(entry);
      draft.fresh.add(entry);
    });
    const input = document.querySelector(`.panel [data-at=".${key}[${list.length - 1}]"] input`);
    input.focus();
    input.select();
  };
  const shown = unfolded.has(list) ? list : list.slice(0, LISTED_AT_FIRST);
  const unfold = () => {
    unfolded.add(list);
    draft.select(draft.selected);
  };
  return h(
    "div.options",
    h("p.help.captions", h("span", "On paper"), h("span", "In the results")),
    shown.map(line),
    shown.length < list.length && h("button.adder", { onclick: unfold }, `Show all ${list.length}`),
    !draft.reference &&
      h(
        "div.row",
        h("button.adder", { onclick: once(append) }, `+ Add ${anOne} ${lower}`),
        h("button.adder", { onclick: () => paste(draft, list, named, lower) }, "Paste a list…"),
      ),
  );
}
