// The frame: who is working, what is left to do, and which screen shows.
import { number } from "../shared/common.js";
import { fill, h } from "../shared/dom.js";
import { catchUp, doubleView } from "./double.js";
import { gridView } from "./grid.js";
import { action, work } from "./keys.js";
import { pagesView } from "./pages.js";
import { queueView } from "./queue.js";
import { searchView } from "./search.js";
import { call, operator, setOperator } from "./session.js";
import { sheetView } from "./sheet.js";
import { trustView } from "./trust.js";
import { link, toast } from "./words.js";
import { pagesLeft, QUEUES } from "./work.js";

const VIEWS = { queue: queueView, double: doubleView, grid: gridView, search: searchView, sheet: sheetView, pages: pagesView, trust: trustView };
const STATUS_MS = 10_000;
const [top, trouble, view] = ["#top", "#trouble", "#view"].map((id) => document.querySelector(id));
const tabs = {};
let statusDue;

function frame({ folder, back }) {
  const tab = (id, name) => (tabs[id] = h("a", { href: link(...(id in QUEUES ? ["queue", { queue: id }] : [id])) }, name, h("span.count")));
  const queueTab = (id) => tab(id, QUEUES[id].name);
  fill(top,
    back ? h("a", { href: back }, "← Back to the form") : h("b", h("bdi", folder)),
    h("nav", queueTab("check"), tab("grid", "Grid"), tab("pages", "Pages"), queueTab("write"), queueTab("double"), queueTab("settle"),
      tab("trust", "Spot checks"), tab("search", "Sheets")),
    action(h("bdi", operator()), "", () => (setOperator(""), start()), ".person"));
  top.lastChild.title = "Change person";
}

async function refreshStatus() {
  clearTimeout(statusDue);
  statusDue = setTimeout(refreshStatus, STATUS_MS);
  const status = await call("status").catch(() => ({ trouble: "formkit has stopped. What it confirmed is saved. Start it again to go on." }));
  fill(trouble, status.trouble).hidden = !status.trouble;
  for (const [id, count] of Object.entries(status.work ? { ...status.work, pages: pagesLeft(status.work) } : {})) {
    if (tabs[id]) tabs[id].lastChild.textContent = count ? number(count) : "";
  }
  return status;
}

async function route(step) {
  document.body.dataset.shown = location.hash;
  if (!operator()) return;
  const [name, query] = location.hash.slice(1).split("?");
  const known = Object.hasOwn(VIEWS, name);
  const parameters = known ? Object.fromEntries(new URLSearchParams(query)) : { queue: "check" };
  const current = { spot: "trust", sheet: "search" }[parameters.queue ?? name] ?? parameters.queue ?? name;
  for (const [id, tab] of Object.entries(tabs)) tab.ariaCurrent = id === current ? "page" : null;
  document.querySelector("dialog[open]")?.close();
  const root = h("div.stack");
  fill(view, root);
  if (!parameters.queue) await call("leave");
  await (known ? VIEWS[name] : queueView)(root, parameters, step);
}

function signIn(known) {
  const input = h("input", { dir: "auto", "aria-label": "Your name", autocomplete: "off", spellcheck: "false", maxlength: 60 });
  function enter(typed) {
    const name = typed.trim().replace(/\s+/g, " ");
    if (!name) throw new Error("Type your name.");
    setOperator(known.find((other) => other.toLowerCase() === name.toLowerCase()) ?? name);
    return start();
  }
  fill(top);
  fill(view, h("section.card.stack.sign-in",
    h("h1", "Who is checking?"),
    h("p.quiet", "Each decision is saved with your name."),
    known.length > 0 && h("div.row", known.slice(0, 12).map((name) => action(h("bdi", name), "", () => enter(name)))),
    h("div.row", input, action("Start", "Enter", () => enter(input.value), ".primary"))));
  input.focus();
}

async function start() {
  const about = await call("start");
  if (!operator()) return (await call("leave"), signIn(about.operators));
  frame(about);
  await route();
  await catchUp(await refreshStatus());
}

addEventListener("hashchange", () => work(route));
addEventListener("pagehide", () => call("leave", {}, { keepalive: true }).catch(() => {}));
addEventListener("decided", () => {
  clearTimeout(statusDue);
  statusDue = setTimeout(refreshStatus, 400); // not while the next value is on its way
});
addEventListener("undone", ({ detail: step }) => {
  history.replaceState(null, "", step.hash || "#");
  dispatchEvent(new Event("decided"));
  work(async () => (await route(step), toast("Undone.")));
});
document.body.dataset.shown = location.hash;
work(start);
