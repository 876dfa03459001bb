// The kinds of work, in the order in which they are best done.
import { _ } from "./language.js";
import { about, call } from "./session.js";
import { link } from "./words.js";

export const QUEUES = {
  void: { name: _("Struck out"), cleared: _("Nothing is left here") },
  check: { name: _("Check"), cleared: _("No doubtful value is left") },
  double: { name: _("Double entry"), cleared: _("No value awaits your entry") },
  settle: { name: _("Third look"), cleared: _("Nothing is left here") },
  write: { name: _("Handwriting"), cleared: _("All handwriting is typed") },
  spot: { cleared: _("Nothing is left here") },
};

export const pagesLeft = (work) => work.unread + work.duplicate + work.loose;

/** What to turn to once the screen `finished` is cleared. */
export async function nextWork(finished) {
  const { work } = await call("status");
  const text = (name, count) => _("Go on to {screen} ({count})", { screen: name, count });
  if (about.own_queue_only) work.void = 0;
  else if (finished !== "pages" && pagesLeft(work)) return { text: text(_("Pages"), pagesLeft(work)), hash: link("pages") };
  const queue = Object.keys(QUEUES).find((name) => name !== finished && work[name]);
  if (queue) return { text: text(QUEUES[queue].name, work[queue]), hash: link("queue", { queue }) };
  return about.own_queue_only ? null : { text: _("Spot checks"), hash: link("trust") };
}
