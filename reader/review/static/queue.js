// A queue of values, one after the other.
import { counted, number } from "../shared/common.js";
import { fill, h } from "../shared/dom.js";
import { itemCard } from "./item.js";
import { action, work } from "./keys.js";
import { load } from "./pictures.js";
import { call, decide, operator, undo } from "./session.js";
import { label, link, source, toast } from "./words.js";
import { nextWork, QUEUES } from "./work.js";

const USUAL_SECONDS = { check: 3, settle: 6 };
const LONG_QUEUE = 50;
const LOOK_AGAIN_MS = 3000;

export async function queueView(root, parameters, step) {
  const { queue } = parameters;
  const doneKey = `done ${queue} ${operator()}`;
  const paces = [];
  let done = Number(sessionStorage.getItem(doneKey) ?? 0) - Boolean(step?.prefer);
  let shownAt = 0;
  let last = null;

  function progress({ left, checked }) {
    sessionStorage.setItem(doneKey, done);
    if (queue === "spot") return h("p.progress", `${counted(checked, "value")} checked. `, h("a", { href: link("trust") }, "See the rates"));
    const pace = paces.slice(-30).sort((a, b) => a - b)[Math.min(paces.length, 30) >> 1] ?? USUAL_SECONDS[queue] ?? 8;
    const minutes = Math.ceil((left * pace) / 60);
    const time = minutes < 120 ? `${minutes} min` : `${number(Math.round(minutes / 60))} h`;
    return h("div.progress.row", h("progress", { value: done, max: done + left || 1 }),
      h("span", h("b", `${number(left)} left`), left > 0 && `, about ${time}`));
  }

  async function send(item, name, body) {
    const prefer = { sheet_page: item.sheet_page, field: item.field };
    try {
      const answer = await decide(name, { ...parameters, ...body }, { prefer });
      if (answer.warning) return answer.warning;
      done += 1;
      paces.push((performance.now() - shownAt) / 1000);
      last = [label(item.label.slice(0, 1)), " ", h("bdi.value", outcome(name, body, answer))];
    } catch (error) {
      if (error.status !== 409) throw error;
      toast(error.message, "bad");
    }
    await show();
  }

  async function show(wish = {}) {
    if (!root.isConnected) return;
    const next = await call("next", { ...parameters, ...wish });
    const { item } = next;
    const undoing = action("Undo", "z", undo);
    const card = !item ? await cleared(next, undoing) : await itemCard(item, (body) => send(item, "answer", body), [
      action("Skip", "s", () => show({ skip: true })),
      undoing,
      !item.blind && item.row > 0 && action("Void row", "v", () => send(item, "void", { sheet_page: item.sheet_page, row: item.row_name })),
      !item.blind && action("Whole sheet", "w", () => (location.hash = link("sheet", { sheet_page: item.sheet_page, field: item.field }))),
    ]);
    fill(root,
      h("div.row.between", progress(next), queue === "double" && h("a", { href: link("double") }, "Choose fields"),
        queue === "check" && next.left > LONG_QUEUE && h("a.quiet", { href: link("grid") }, "Start with the grid: it is faster"), item && h("p.quiet", source(item))),
      h("div.card", card),
      last && h("p.quiet.last", "Saved: ", last));
    card.takeFocus?.();
    shownAt = performance.now();
    if (next.upcoming) load(next.upcoming);
    if (!item && queue !== "spot") setTimeout(() => watch(next.left), LOOK_AGAIN_MS);
  }

  /** Pages may still be coming in, and other tabs may let go of their values. */
  async function watch(left) {
    if (!root.isConnected || root.querySelector(".item")) return;
    const next = await call("next", parameters).catch(() => null);
    if (next && (next.item || next.left !== left)) work(show);
    else setTimeout(() => watch(left), LOOK_AGAIN_MS);
  }

  async function cleared({ left = 0, skipped = 0 }, undoing) {
    const onward = await nextWork(queue);
    return h("section.stack.cleared",
      h("h1", left ? "Nothing more for you here" : QUEUES[queue].cleared),
      left > skipped && h("p", `Open in another tab: ${counted(left - skipped, "value")}.`),
      h("div.row",
        skipped > 0 && action(`Show the ${number(skipped)} skipped`, "a", () => show({ again: true }), ".primary"),
        onward && action(onward.text, "n", () => (location.hash = onward.hash), skipped ? "" : ".primary"),
        queue === "check" && action("Glance over the least sure boxes", "g", () => (location.hash = link("grid"))),
        undoing),
      h("p.quiet", "Every decision is saved, and the tables follow by themselves."));
  }

  await show({ prefer: step?.prefer });
}

function outcome(name, body, answer) {
  if (name === "void") return "row voided";
  return body.unreadable ? "unreadable" : body.keep_picture ? "kept as a picture" : answer.value || "blank";
}
