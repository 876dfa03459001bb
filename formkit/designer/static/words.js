// Plain words for the keys and types that come with formkit. Any other goes by its own name and description.

import { api } from "./kit.js";

export const { TYPES, KEYS, VALUES, NUMERALS, OPTIONS, LANGUAGES } = await api("words");

export const plain = (word) =>
  String(word)
    .replaceAll("_", " ")
    .replace(/^./, (first) => first.toUpperCase());

export const typeTitle = (type) => TYPES[type]?.[0] ?? plain(type);
export const typeIcon = (type) => TYPES[type]?.[1] ?? String(type).slice(0, 2);

export function languageName(code) {
  try {
    return code === "prs" ? "Dari" : new Intl.DisplayNames("en", { type: "language" }).of(code);
  } catch {
    return String(code);
  }
}
export const languageOptions = (codes = LANGUAGES) => codes.map((code) => [code, languageName(code)]);

export function wording(label, language) {
  return String((label && typeof label === "object" ? label[language] || Object.values(label)[0] : label) ?? "");
}

export const fieldTitle = (field, language) =>
  wording(field.label, language) || (field.name ? plain(field.name) : typeTitle(field.type));
