// The person's language. Its words are loaded before any module that imports this one runs.
import { h } from "../shared/dom.js";
import { ask } from "../shared/server.js";

const COOKIE = "formkit-language";
const RIGHT_TO_LEFT = /[\u0590-\u08ff]/;
const remember = (code) => (document.cookie = `${COOKIE}=${encodeURIComponent(code)}; path=/; max-age=31536000; samesite=strict`);
const chosen = document.cookie.match(new RegExp(`(?:^|; )${COOKIE}=([^;]*)`))?.[1];
const browsers = navigator.language.split("-")[0].replace(/^(fa|prs)$/, "fa_AF");

/** Why the chosen language's file cannot be used. */
export let languageFault = "";
const { code, messages, offered } = await ask("api/words", { language: chosen ? decodeURIComponent(chosen) : browsers })
  .catch((error) => ((languageFault = error.message), ask("api/words")));
remember(code);
Object.assign(document.documentElement, { lang: code.replace("_", "-"), dir: messages.ltr === "rtl" ? "rtl" : "ltr" });

const apart = (text) => (RIGHT_TO_LEFT.test(text) ? `\u2068${text}\u2069` : text);

/** The message in the person's language, with its {details} filled in. Digits stay as they are typed: 0 to 9. */
export const _ = (message, details = {}) =>
  (messages[message] ?? message).replace(/\{(\w+)\}/g, (whole, name) =>
    typeof details[name] === "number" ? details[name].toLocaleString("en") : apart(String(details[name])));

export function languageChoice() {
  const onchange = ({ target }) => (remember(target.value), location.reload());
  return h("select.language", { "aria-label": "Language", onchange },
    offered.map(([value, name]) => h("option", { value, selected: value === code }, name)));
}
