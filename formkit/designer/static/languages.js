// Which language a text of the form is in, also while the form's languages change.

import { h } from "../shared/dom.js";
import { select } from "./kit.js";
import { fieldsOf } from "./tree.js";
import { languageOptions, plain } from "./words.js";

function writtenIn(text, language) {
  try {
    const { script } = new Intl.Locale(language.replace("_", "-")).maximize();
    return (text.match(new RegExp(`\\p{Script=${script}}`, "gu"))?.length ?? 0) / text.length;
  } catch {
    return 0; // a code that the browser does not know
  }
}

/** Of a text that does not say: the first of the languages in whose script most of it is. */
export const languageOf = (text, languages) =>
  languages.reduce((best, each) => (writtenIn(text, each) > writtenIn(text, best) ? each : best));

export const byLanguage = (label, languages) =>
  typeof label === "string" ? (label ? { [languageOf(label, languages)]: label } : {}) : { ...label };

/** The printed words of an option or a field that has no label. */
export const implied = (entry) =>
  entry.type ? plain(entry.name ?? "") : String(entry.value ?? entry.name ?? entry).replaceAll("_", " ");

/** Each text that would now be taken for another language's gets its own language written beside it. */
function changeLanguages(draft, languages) {
  const before = draft.languages;
  const was = (text) => languageOf(text, [...before, ...languages]);
  const moves = (text) => typeof text === "string" && /\p{L}/u.test(text) && was(text) !== languageOf(text, languages);
  draft.edit((data) => {
    for (const [holder, key] of draft.schema.labelsIn(data)) {
      if (moves(holder[key])) holder[key] = { [was(holder[key])]: holder[key] };
    }
    for (const { options } of fieldsOf(data).filter((field) => Array.isArray(field.options))) {
      options.forEach((option, index) => {
        if (option.label !== undefined || !moves(implied(option))) return;
        const label = { [was(implied(option))]: implied(option) };
        options[index] = typeof option === "object" ? Object.assign(option, { label }) : { value: option, label };
      });
    }
    data.languages = languages;
  });
}

export function languagesControl({ draft }) {
  const onchange = () => {
    // Putting the second language first swaps the two.
    const [one, other] = [first.chosen(), second.chosen()];
    const swapped = one === draft.languages[1] && other === one ? draft.languages[0] : other;
    changeLanguages(draft, [...new Set([one, swapped].filter(Boolean))]);
  };
  const offered = (current) => languageOptions([...new Set([...draft.checked.printable, current].filter(Boolean))]);
  const [one, other] = draft.languages;
  const first = select(offered(one), one, onchange, { "aria-label": "First language" });
  const second = select([[undefined, "No second"], ...offered(other)], other, onchange, {
    "aria-label": "Second language",
  });
  return h("div.pair", first, second);
}
