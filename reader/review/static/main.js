// The frame: who is working, what is left to do, and which screen shows.
import { number } from "../shared/common.js";
import { fill, h } from "../shared/dom.js";
import { doubleView } from "./double.js";
import { gridView } from "./grid.js";
import { action, awaitSeen, lostLetters, work } from "./keys.js";
import { _, languageChoice, languageFault } from "./language.js";
import { pagesView } from "./pages.js";
import { queueView } from "./queue.js";
import { searchView } from "./search.js";
import { about, call, operator, setOperator } from "./session.js";
import { sheetView } from "./sheet.js";
import { trustView } from "./trust.js";
import { deedOf, link, toast } from "./words.js";
import { pagesLeft, QUEUES } from "./work.js";

const VIEWS = { queue: queueView, double: doubleView, grid: gridView, search: searchView, sheet: sheetView, pages: pagesView, trust: trustView };
const [STATUS_MS, STATUS_AFTER_DECISION_MS] = [10_000, 2000];
const [top, trouble, view] = ["#top", "#trouble", "#view"].map((id) => document.querySelector(id));
const tabs = {};
const added = []; // the screens of `formkit serve`
let statusDue = { at: Infinity };

function frame() {
  const tab = (id, name) => (tabs[id] = h("a", { href: link(...(id in QUEUES ? ["queue", { queue: id }] : [id])) }, name, h("span.count")));
  const queueTab = (id) => tab(id, QUEUES[id].name);
  const wide = !about.own_queue_only;
  const name = h("bdi", operator());
  fill(top,
    about.back ? h("a", { href: about.back }, _("Back to the form")) : h("b", h("bdi", about.folder)),
    h("nav", queueTab("check"), wide && [tab("grid", _("Grid")), tab("pages", _("Pages")), queueTab("void")],
      queueTab("write"), queueTab("double"), queueTab("settle"), wide && [tab("trust", _("Spot checks")), tab("search", _("Sheets"))],
      added.map((screen) => tab(screen.id, screen.name))),
    languageChoice(),
    about.signed_in ? h("span.person", name) : action(name, "", () => (setOperator(""), start()), ".person"));
  if (!about.signed_in) top.lastChild.title = _("Change person");
  if (tabs.void) tabs.void.hidden = true;
}

function askForStatus(within) {
  if (statusDue.at <= performance.now() + within) return;
  clearTimeout(statusDue.timer);
  statusDue = { at: performance.now() + within, timer: setTimeout(refreshStatus, within) };
}

async function refreshStatus() {
  statusDue = { at: Infinity };
  const status = await call("status").catch((error) => ({ trouble: error.message }));
  const message = status.trouble || languageFault || (status.behind && _("Pages still to be brought up to date: {count}", { count: status.behind }));
  fill(trouble, message || "").hidden = !message;
  for (const [id, count] of Object.entries(status.work ? { ...status.work, pages: pagesLeft(status.work) } : {})) {
    if (tabs[id]) tabs[id].lastChild.textContent = count ? number(count) : "";
  }
  if (tabs.void && status.work?.void) tabs.void.hidden = false;
  askForStatus(status.behind ? STATUS_AFTER_DECISION_MS : STATUS_MS);
}

/** `step` is the one that was just undone. */
async function route(step) {
  document.body.dataset.shown = location.hash;
  if (!operator()) return;
  const [name, query] = (location.hash || about.first || "").slice(1).split("?");
  const known = Object.hasOwn(VIEWS, name) && (name === "queue" || !about.own_queue_only);
  const parameters = known ? Object.fromEntries(new URLSearchParams(query)) : { queue: "check" };
  const current = { spot: "trust", sheet: "search" }[parameters.queue ?? name] ?? parameters.queue ?? name;
  for (const [id, tab] of Object.entries(tabs)) tab.ariaCurrent = id === current ? "page" : null;
  document.querySelector("dialog[open]")?.close();
  lostLetters(); // they were meant for the screen before
  const root = h("div.stack");
  fill(view, root);
  if (!parameters.queue) await call("leave");
  await (known ? VIEWS[name] : queueView)(root, parameters, step);
  awaitSeen();
}

async function signIn() {
  const { operators } = await call("names");
  const input = h("input", { dir: "auto", "aria-label": _("Your name"), placeholder: _("Your name"), autocomplete: "off", spellcheck: "false", maxlength: 60 });
  const enter = async (typed) => (setOperator((await call("names", { typed })).name), start());
  fill(top);
  fill(view, h("section.card.stack.sign-in",
    h("div.row.between", h("h1", _("Who is checking?")), languageChoice()),
    h("p.quiet", _("Each decision is saved with your name.")),
    operators.length > 0 && h("div.row", operators.slice(0, 12).map((name) => action(h("bdi", name), "", () => enter(name)))),
    h("div.row", input, action(_("Start"), "Enter", () => enter(input.value), ".primary"))));
  input.focus();
}

async function start() {
  Object.assign(about, await call("start"));
  for (const path of added.length ? [] : (!about.own_queue_only && about.screens) || []) {
    const { screen } = await import(path);
    VIEWS[screen.id] = screen.view;
    added.push(screen);
  }
  if (!operator()) return (await call("leave"), signIn());
  frame();
  await route();
  askForStatus(0);
}

addEventListener("hashchange", () => work(route));
addEventListener("pagehide", () => call("leave", {}, { keepalive: true }).catch(() => {}));
addEventListener("decided", () => askForStatus(STATUS_AFTER_DECISION_MS));
addEventListener("undone", ({ detail: step }) => {
  history.replaceState(null, "", step.place.hash?.startsWith("#") ? step.place.hash : "#");
  askForStatus(STATUS_AFTER_DECISION_MS);
  work(async () => (await route(step), toast([_("Undone:"), " ", deedOf(step)])));
});
document.body.dataset.shown = location.hash;
work(start);
