// A queue of values, one after the other.
import { fill, h } from "../shared/dom.js";
import { itemCard, struckCard, valueName } from "./item.js";
import { action, awaitSeen, work } from "./keys.js";
import { _ } from "./language.js";
import { about, call, decide, operator, undo } from "./session.js";
import { deedOf, label, link, source, toast } from "./words.js";
import { nextWork, QUEUES } from "./work.js";

const USUAL_SECONDS = { check: 3, settle: 6 };
const LONG_QUEUE = 50;
const [HUGE_QUEUE, COUNTED_EVERY] = [5000, 50]; // the page counts down by itself in between
const LOOK_AGAIN_MS = 3000;

export async function queueView(root, parameters, step) {
  const { queue } = parameters;
  const wide = !about.own_queue_only;
  const doneKey = `done ${queue} ${operator()}`;
  const paces = [];
  const advice = h("a.quiet", { href: link("grid"), hidden: true }, _("Start with the grid: it is faster"));
  let done = Math.max(0, Number(sessionStorage.getItem(doneKey) ?? 0) - Boolean(step));
  let shownAt = 0;
  let last = null;
  let gridAsked = false;
  let counted = { left: 0, done };

  function progress({ left, checked }) {
    sessionStorage.setItem(doneKey, done);
    if (queue === "spot") return h("p.progress", _("Checked: {count}", { count: checked }), " · ", h("a", { href: link("trust") }, _("See the rates")));
    const pace = paces.slice(-30).sort((a, b) => a - b)[Math.min(paces.length, 30) >> 1] ?? USUAL_SECONDS[queue] ?? 8;
    const minutes = Math.ceil((left * pace) / 60);
    const time = minutes < 120 ? _("about {count} min", { count: minutes }) : _("about {count} h", { count: Math.round(minutes / 60) });
    return h("div.progress.row", h("progress", { value: done, max: done + left || 1 }),
      h("span", h("b", _("{count} left", { count: left })), left > 0 && ` · ${time}`));
  }

  async function send(item, body, route = "answer") {
    try {
      const answer = await decide(route, { ...parameters, ...body }, { prefer: { sheet_page: item.sheet_page, field: item.field } });
      if (answer.warning) return answer.warning;
      done += 1;
      paces.push((performance.now() - shownAt) / 1000);
      last = outcome(item, route, body, answer);
    } catch (error) {
      if (error.status !== 409) throw error;
      toast(error.message, "bad");
    }
    await show();
  }

  function cardFor(item, undoing, typed) {
    const { sheet_page, field } = item;
    const skip = action(_("Skip"), "s", () => show({ skip: true }));
    const whole = wide && !item.blind && action(_("Whole sheet"), "w", () => (location.hash = link("sheet", { sheet_page, field })));
    if (item.editor === "struck") return struckCard(item, (body) => send(item, body), [skip, undoing, whole]);
    const voiding = whole && item.row > 0 && action(_("Void row"), "v", () => send(item, { sheet_page, row: item.row_name }, "void"));
    return itemCard({ ...item, queue }, (body, route) => send(item, body, route), [skip, undoing, voiding, whole], typed);
  }

  async function show(wish = {}) {
    if (!root.isConnected) return;
    const since = done - counted.done;
    const next = await call("next", { ...parameters, ...wish, uncounted: counted.left > HUGE_QUEUE && since < COUNTED_EVERY });
    if ("left" in next) counted = { left: next.left, done };
    else if (queue !== "spot") next.left = counted.left - since;
    const { item } = next;
    const undoing = action(_("Undo"), "z", undo);
    const undone = item && item.sheet_page === wish.prefer?.sheet_page && item.field === wish.prefer.field;
    const card = item ? await cardFor(item, undoing, undone ? step.typed : null) : await cleared(next, undoing);
    fill(root,
      h("div.row.between", progress(next), wide && queue === "double" && h("a", { href: link("double") }, _("Choose fields")),
        next.left > LONG_QUEUE && advice, item?.file && h("p.quiet", source(item))),
      h("div.card", card),
      last && h("p.quiet.last", _("Saved:"), " ", last));
    (card.takeFocus ?? awaitSeen)();
    shownAt = performance.now();
    if (wide && queue === "check" && next.left > LONG_QUEUE && !gridAsked) {
      gridAsked = true;
      call("grid-helps").then(({ helps }) => (advice.hidden = !helps), () => {});
    }
    if (!item && queue !== "spot") setTimeout(() => watch(card, next.left), LOOK_AGAIN_MS);
  }

  /** Pages may still be coming in, and other tabs may let go of their values. */
  async function watch(card, left) {
    if (!card.isConnected) return;
    const next = await call("next", parameters).catch(() => null);
    if (card.isConnected && next && (next.item || next.left !== left)) work(show);
    else setTimeout(() => watch(card, left), LOOK_AGAIN_MS);
  }

  async function cleared({ left = 0, skipped = 0 }, undoing) {
    const onward = await nextWork(queue);
    return h("section.stack.cleared",
      h("h1", left ? _("Nothing more for you here") : QUEUES[queue].cleared),
      left > skipped && h("p", _("Open on other screens: {count}", { count: left - skipped })),
      h("div.row",
        skipped > 0 && action(_("Show the skipped ({count})", { count: skipped }), "a", () => show({ again: true }), ".primary"),
        onward && action(onward.text, "n", () => (location.hash = onward.hash), skipped ? "" : ".primary"),
        wide && queue === "check" && action(_("Glance over the least sure boxes"), "g", () => (location.hash = link("grid"))),
        undoing),
      h("p.quiet", _("Every decision is saved, and the tables follow by themselves.")));
  }

  await show({ prefer: step?.place.prefer });
}

function outcome(item, route, body, answer) {
  if (route.startsWith("shape")) return deedOf({ deed: "shape" });
  if (route === "void" || "void" in body) return deedOf({ deed: body.void === false ? "keep" : "void", row: item.row });
  const value = body.keep_picture ? _("kept as a picture") : valueName(body.unreadable ? null : answer.value);
  return [label(item.label.slice(0, 1)), " ", h("bdi.value", value)];
}
