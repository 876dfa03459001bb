// How the results stand, and the ways on from them.

import { counted } from "../shared/common.js";
import { h } from "../shared/dom.js";
import { busy, download, tell } from "./kit.js";

function pageList(heading, pages, advice) {
  const line = ({ file, page, reason }) => h("li", h("bdi", file), `, page ${page}: ${reason}`);
  return pages.length > 0 && h("section", h("h3", heading), h("p.quiet", advice), h("ul.remarks", pages.map(line)));
}

export function resultsCard(draft, kind, { sheets, doubts, work, notes, unread, remarks }, more) {
  const saver = (name) => busy(() => download(draft.url(kind, "download", name), name));
  const exporter = (format) =>
    busy(async () => {
      await draft.save();
      const { id, name, notes } = await draft.api("export", { format, trial: kind === "trial" });
      await download(`export/${id}`, name);
      await tell(`${name} is in your downloads`, notes.join("\n"));
    });
  const waiting = Object.values(work).some(Boolean);
  const state = [
    doubts && `${counted(doubts, "value")} to check`,
    work.write && `${work.write} handwritten to type`,
    work.unread && `${counted(work.unread, "page")} not read`,
  ];
  return h(
    "div.card.stack",
    h("h2", `${counted(sheets, "sheet")} in the results`),
    h(
      "p",
      waiting ? `${state.filter(Boolean).join(", ") || "Some sheets need a look"}.` : "Nothing waits for a person.",
    ),
    notes.map((note) => h("p.notice", note)),
    h(
      "div.row",
      h(waiting ? "a.button.primary" : "a.button", { href: draft.url(kind, "review", "") }, "Review"),
      h(waiting ? "button" : "button.primary", { onclick: saver("results.xlsx") }, "Download the workbook"),
      h("button", { onclick: saver("report.html") }, "Report"),
      kind === "results" && h("button", { onclick: exporter("odk") }, "For ODK or Kobo"),
    ),
    pageList(`${counted(unread.length, "page")} not read`, unread, "Scan them again, or settle them under “Review”."),
    pageList(`${counted(remarks.length, "page")} to look at`, remarks, "They were read. Settle them under “Review”."),
    more,
  );
}
