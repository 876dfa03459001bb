// Shows the start page, or a step of one form. The address is #FILE/STEP.

import { fill, h } from "../shared/dom.js";
import { designStep } from "./design_step.js";
import { Draft } from "./draft.js";
import { api, go, tell } from "./kit.js";
import { printStep } from "./print_step.js";
import { readStep, tryStep } from "./read_step.js";
import { startPage } from "./start_page.js";
import { wording } from "./words.js";

const STEPS = {
  design: ["Design", designStep],
  try: ["Try it", tryStep],
  print: ["Print", printStep],
  read: ["Read scans", readStep],
};
let draft = null;
let shown = new AbortController();
const pending = () => Boolean(draft?.unsaved || draft?.renaming);

function conflictBanner() {
  const reload = () => {
    draft.unsaved = false;
    location.reload();
  };
  const keep = async () => {
    const { file } = await draft.api("save-copy", { data: draft.data });
    draft = null;
    go(file);
  };
  return h(
    "div.notice.bad.banner.row",
    { role: "alert" },
    draft.trouble.message,
    draft.trouble.status === 409
      ? [
          h("button", { onclick: keep }, "Save mine as a copy"),
          h("button", { onclick: reload }, "Drop mine and load theirs"),
        ]
      : h("button", { onclick: () => draft.save() }, "Try again"),
  );
}

function header(step, signal) {
  const [title, saved, banner] = [
    h("strong.title", { dir: "auto" }),
    h("span.quiet.saved", { role: "status" }),
    h("div"),
  ];
  const undo = h("button", { onclick: () => draft.undo(), title: "Ctrl+Z" }, "Undo");
  const redo = h("button", { onclick: () => draft.redo(), title: "Ctrl+Y" }, "Redo");
  draft.follow(["edit", "save"], signal, () => {
    title.textContent = wording(draft.data.title ?? draft.data.id) || draft.file;
    document.title = `${title.textContent} – formkit`;
    saved.textContent = draft.trouble ? "Not saved" : pending() ? "Saving…" : `Saved in ${draft.file}`;
    undo.disabled = !draft.past.length;
    redo.disabled = !draft.future.length;
    fill(banner, draft.trouble && conflictBanner());
  });
  const link = ([name, [words]], index) =>
    h(
      "a",
      { href: `#${encodeURIComponent(draft.file)}/${name}`, "aria-current": name === step && "step" },
      h("span.number", { "aria-hidden": "true" }, String(index + 1)),
      words,
    );
  return [
    h(
      "header",
      h("div.row.side", h("a.button", { href: "#" }, "All forms"), title),
      h("nav", Object.entries(STEPS).map(link)),
      h("div.row.side.end", saved, step === "design" && [undo, redo]),
    ),
    banner,
  ];
}

async function route() {
  const [file, wished] = location.hash.slice(1).split("/").map(decodeURIComponent);
  await draft?.save();
  if (draft?.unsaved && file !== draft.file) return go(draft.file); // its banner says what to do
  shown.abort();
  const { signal } = (shown = new AbortController());
  if (!file) {
    draft = null;
    document.title = "formkit";
    return fill(document.body, await startPage(route));
  }
  if (draft?.file !== file) {
    try {
      draft = new Draft(file, await api("open", { file }));
      await draft.checking; // it says which languages the panels need
    } catch (error) {
      await tell("This form cannot be opened", error.message);
      location.hash = "";
      return;
    }
  }
  const step = wished in STEPS ? wished : "design";
  if (!signal.aborted) fill(document.body, header(step, signal), STEPS[step][1](draft, signal));
}

addEventListener("hashchange", route);
addEventListener("beforeunload", (event) => pending() && event.preventDefault());
addEventListener("unhandledrejection", (event) => tell("That did not work", event.reason.message));
for (const name of ["dragover", "drop"]) addEventListener(name, (event) => event.preventDefault());

const { first } = location.hash ? {} : await api("gallery");
if (first) history.replaceState(null, "", `#${encodeURIComponent(first)}/design`);
route();
