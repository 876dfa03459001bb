// The kinds of work, in the order in which they are best done.
import { number } from "../shared/common.js";
import { call } from "./session.js";
import { link } from "./words.js";

export const QUEUES = {
  check: { name: "Check", todo: "Check values", cleared: "No doubtful value is left" },
  double: { name: "Double entry", todo: "Type values blind", cleared: "No value awaits your entry" },
  settle: { name: "Third look", todo: "Settle disagreements", cleared: "No disagreement is left" },
  write: { name: "Handwriting", todo: "Type handwriting", cleared: "All handwriting is typed" },
  spot: { cleared: "No value is left to draw" },
};

export const pagesLeft = (work) => work.unread + work.duplicate + work.loose;

/** What to turn to once the screen `finished` is cleared. */
export async function nextWork(finished) {
  const { work } = await call("status");
  if (finished !== "pages" && pagesLeft(work)) return { text: `Settle pages (${number(pagesLeft(work))})`, hash: link("pages") };
  const queue = Object.keys(QUEUES).find((name) => name !== finished && work[name]);
  if (queue) return { text: `${QUEUES[queue].todo} (${number(work[queue])})`, hash: link("queue", { queue }) };
  return { text: "Measure how far to trust it", hash: link("trust") };
}
