// A rule as text, with a dialog that writes it for those who would rather choose.

import { fill, h } from "../shared/dom.js";
import { dialog, labelled, select } from "./kit.js";
import { spelt } from "./naming.js";
import { walk } from "./tree.js";
import { fieldTitle, wording } from "./words.js";

const ORDERED = { number: "number", tally: "number", date: "date", time: "time" };
const SIGNS = [
  ["==", "is"],
  ["!=", "is not"],
  [">=", "is at least"],
  ["<=", "is at most"],
  [">", "is more than"],
  ["<", "is less than"],
];
const quoted = (text) => (text.includes("'") ? `"${text}"` : `'${text}'`);

/** The questions that a rule can name: those of the sheet, and of the row of its `table`. */
export function subjects(draft, table) {
  return [...walk(draft.data)]
    .filter(
      ([, field, parent]) => field.name && !field.columns && !field.fields && (!parent.columns || parent === table),
    )
    .flatMap(([, field]) =>
      Array.isArray(field.questions)
        ? field.questions.map((question) => ({
            ...field,
            ...question,
            type: "choice",
            name: `${field.name}_${question.name}`,
          }))
        : field.questions
          ? []
          : [field],
    );
}

/** What can be said of a field, as [the rule or the start of it, words]. */
function claims(field) {
  const name = spelt(field.name);
  if (field.type === "checkbox" || field.type === "signature")
    return [
      [name, "is marked"],
      [`not ${name}`, "is not marked"],
    ];
  const filled = [
    [`filled(${name})`, "is filled in"],
    [`not filled(${name})`, "is blank"],
  ];
  const options = (field.options ?? []).flatMap((option) => {
    const [value, words] = [quoted(String(option.value ?? option)), wording(option.label) || (option.value ?? option)];
    return [
      [field.multiple ? `selected(${name}, ${value})` : `${name} == ${value}`, `is “${words}”`],
      [`not selected(${name}, ${value})`, `is not “${words}”`],
    ];
  });
  const signs = field.options || field.type === "text" ? [] : SIGNS.slice(0, field.type in ORDERED ? undefined : 2);
  return [...options, ...signs.map(([sign, words]) => [`${name} ${sign} `, `${words}…`]), ...filled];
}

function compose(fields, first, joins) {
  const [claim, amount] = [h("div"), h("div.stack")];
  let rule;
  const chooseClaim = (field) => (start) => {
    if (!start.endsWith(" ")) {
      rule = () => start;
      return fill(amount);
    }
    const kind = ORDERED[field.type];
    const input = h("input", { type: kind ?? "text", step: "any", required: true });
    const peers = fields.filter((other) => other !== field && ORDERED[other.type] === kind && kind);
    const peer = select(
      [[undefined, "No"], ...peers.map((other) => [other, fieldTitle(other)])],
      undefined,
      (other) => (input.disabled = Boolean(other)),
    );
    rule = () =>
      start +
      (peer.chosen() ? spelt(peer.chosen().name) : kind === "number" ? Number(input.value) : quoted(input.value));
    fill(amount, labelled("Value", input), peers.length > 0 && labelled("Or another answer", peer));
  };
  const chooseField = (field) => {
    fill(claim, labelled("Condition", select(claims(field), undefined, chooseClaim(field))));
    chooseClaim(field)(claims(field)[0][0]);
  };
  chooseField(first);
  const joiner = select([
    ["and", "Both must hold"],
    ["or", "One of them is enough"],
  ]);
  const onsubmit = (done) => (event) => {
    event.preventDefault();
    done([rule(), joiner.chosen()]);
  };
  return dialog("Choose a condition", (done) =>
    h(
      "form.stack",
      { onsubmit: onsubmit(done) },
      labelled(
        "Question",
        select(
          fields.map((field) => [field, fieldTitle(field)]),
          first,
          chooseField,
        ),
      ),
      claim,
      amount,
      joins && labelled("With the condition that is there", joiner),
      h("div.row.end", h("button.primary", "Use it")),
    ),
  );
}

export function conditionControl({ draft, holder, key, value, title, set }, table) {
  const input = h("input", {
    value: value ?? "",
    spellcheck: "false",
    dir: "ltr",
    "aria-label": title,
    oninput: () => set(input.value, input),
  });
  const choose = async () => {
    await draft.renaming;
    const scope = table ?? [...walk(draft.data)].find(([, field]) => field === holder)?.[2];
    const fields = subjects(draft, scope).filter((field) => field !== holder || key === "constraint");
    if (!fields.length) throw new Error("A condition is about another question. Add that one first.");
    const before = input.value.trim();
    const [rule, joiner] = (await compose(fields, fields.includes(holder) ? holder : fields[0], Boolean(before))) ?? [];
    if (rule)
      set(before ? `${joiner === "and" && / or /.test(before) ? `(${before})` : before} ${joiner} ${rule}` : rule);
  };
  // A field that is renamed elsewhere in this panel is renamed here too.
  const follow = () => {
    if (!input.isConnected) draft.removeEventListener("save", follow);
    else if (document.activeElement !== input && typeof holder[key] === "string") input.value = holder[key];
  };
  draft.addEventListener("save", follow);
  return h("div.option", input, h("button", { onclick: choose, "aria-label": `Choose: ${title}` }, "Choose…"));
}
