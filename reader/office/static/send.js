// The page for phones: take a photo, and learn what to do next.
import { fill, h } from "../shared/dom.js";
import { ask } from "../shared/server.js";
import { _, languageChoice } from "../static/language.js";
import { sentence } from "../static/words.js";
import { areAllStored, forget, keep, waiting } from "./outbox.js";

const [FIRST_PAUSE_MS, LONGEST_PAUSE_MS] = [1500, 20_000];
const PATIENCE_MS = 120_000;
const MAX_BYTES = 30 * 2 ** 20;
const TRIES_IF_REFUSED = 3;

const name = h("bdi");
const state = h("p.notice", { role: "status", hidden: true });
const list = h("div.stack", { "aria-live": "polite" });
const previews = new Map();
const refusals = new Map();
let replies = [];
let [sending, pause, timer] = [false, FIRST_PAUSE_MS, undefined];

function picker(text, style, { camera = true, replaces = "" } = {}) {
  const input = h("input", { type: "file", hidden: true, accept: camera ? "image/*" : "image/*,application/pdf", capture: camera && "environment", multiple: !camera });
  input.addEventListener("change", async () => {
    for (const file of [...input.files]) {
      if (file.size > MAX_BYTES) refuse(file.name, _("The file is too large. Take the photo at a lower resolution."));
      else await keep(file, replaces).catch(() => refuse(file.name, _("formkit could not finish this. Try again.")));
    }
    input.value = "";
    send();
  });
  return [h(`button.big${style}`, { onclick: () => input.click() }, text), input];
}

const refuse = (id, reason) => show([{ id, state: "again", title: _("Not read"), lines: [reason], local: true }]);

/** The newest comes first, and then those to take again, each with its picture if it was sent from here. */
function show(fresh, without = "") {
  replies = [...fresh, ...replies.filter(({ id }) => id !== without && !fresh.some((reply) => reply.id === id))];
  const urgency = (reply) => (reply === replies[0] ? 2 : Number(reply.state === "again"));
  fill(list, replies.length ? [...replies].sort((one, other) => urgency(other) - urgency(one)).map((reply) => h(`section.card.stack.reply.${reply.state}`,
    h("h2", reply.title), reply.lines.map((line) => h("p", sentence(line))),
    reply.state === "again" && [previews.has(reply.id) && h("img", { src: previews.get(reply.id), alt: "" }), picker(_("Take it again"), "", { replaces: reply.id })]))
    : h("p.card", _("Lay the page flat in good light, with all four corners in the photo.")));
}

/** A page that has come in may be the one that an earlier reply missed. */
async function refresh() {
  const sent = await ask("api/sent");
  fill(name, sent.name);
  const now = new Map(sent.pages.map((reply) => [reply.id, reply]));
  replies = replies.map((reply, at) => (at > 0 && now.get(reply.id)) || reply);
  replies.push(...sent.pages.filter(({ id }) => !replies.some((reply) => reply.id === id)));
  show([]);
}

async function upload(photo) {
  const address = `api/upload?${new URLSearchParams({ id: photo.id, replaces: photo.replaces })}`;
  const giveUp = new AbortController();
  setTimeout(() => giveUp.abort(), PATIENCE_MS);
  const response = await fetch(address, { method: "POST", body: photo.content, signal: giveUp.signal });
  const answer = await response.json();
  if (!response.ok) throw Object.assign(new Error(answer.error), { status: response.status });
  for (const { id } of answer.pages.filter((reply) => reply.state === "again" && photo.content.type.startsWith("image/"))) {
    previews.set(id, URL.createObjectURL(photo.content));
  }
  await forget(photo);
  show(answer.pages, photo.replaces);
  scrollTo(0, 0);
}

/** A photo that the office keeps refusing waits at the back, so that it does not hold up the others. */
async function send() {
  if (sending) return;
  sending = true;
  clearTimeout(timer);
  let photos = [];
  const turn = ({ id }) => Math.floor((refusals.get(id) ?? 0) / TRIES_IF_REFUSED);
  try {
    while ((photos = (await waiting()).sort((one, other) => turn(one) - turn(other))).length) {
      fill(state, _("Sending: {count}", { count: photos.length })).hidden = false;
      await upload(photos[0]);
      pause = FIRST_PAUSE_MS;
    }
    state.hidden = true;
  } catch (error) {
    if (error.status) refusals.set(photos[0].id, (refusals.get(photos[0].id) ?? 0) + 1);
    fill(state, error.status ? error.message : _("There is no connection."), " ",
      _("Photos waiting: {count}. They go by themselves while this page is open.", { count: photos.length })).hidden = false;
    timer = setTimeout(send, pause);
    pause = Math.min(2 * pause, LONGEST_PAUSE_MS);
  }
  sending = false;
  if (!photos.length) await refresh().catch(() => {});
}

fill(document.querySelector("main"),
  h("header.row", h("h1", name), languageChoice()), list,
  h("div.stack.foot", state, picker(_("Choose photos"), "", { camera: false }), picker(_("Take a photo"), ".primary")));
addEventListener("online", send);
document.addEventListener("visibilitychange", () => document.hidden || send());
addEventListener("beforeunload", (event) => areAllStored() || event.preventDefault());
show([]);
send();
