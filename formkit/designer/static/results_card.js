// How the results stand, and the ways on from them.

import { counted } from "../shared/common.js";
import { h } from "../shared/dom.js";
import { agreed, busy, download, labelled, tell } from "./kit.js";
import { sendDialog } from "./sending.js";
import { OPTIONS } from "./words.js";

function pageList(heading, pages, advice) {
  const line = ({ file, page, reason }) => h("li", h("bdi", file), `, page ${page}: ${reason}`);
  return pages.length > 0 && h("section", h("h3", heading), h("p.quiet", advice), h("ul.remarks", pages.map(line)));
}

export function resultsCard(draft, kind, { sheets, doubts, work, notes, unread, remarks }, more) {
  const saver = (name) => busy(() => download(draft.url(kind, "download", name), name));
  const exported = async (format, options) => {
    await draft.save();
    const { id, name, notes } = await draft.api("export", { format, trial: kind === "trial", ...options });
    await download(`export/${id}`, name);
    await tell(`${name} is in your downloads`, notes.join("\n"));
  };
  const indicators = async () => {
    if (draft.data.indicators?.length) return draft.settle().then(() => exported("indicators"));
    await tell(
      "The form has no indicators yet",
      "Add them under Design, in “Form settings”. They also count the sheets that are read already.",
    );
  };
  const forOdk = async () => {
    const [id, afresh] = [h("input"), h("input", { type: "checkbox" })];
    const content = [
      h(
        "p",
        "These are for someone else to upload. If this computer can reach the server, “Send to a server” is simpler.",
      ),
      labelled(OPTIONS.odk_id, id, "Kobo gives each form an id of its own, which is in the address of its page."),
      labelled(OPTIONS.afresh, afresh),
    ];
    if (await agreed("Files for ODK or Kobo", "Download them", content))
      await exported("odk", { odk_id: id.value, afresh: afresh.checked });
  };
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
      h("button", { onclick: busy(indicators) }, "Indicators"),
    ),
    kind === "results" &&
      h(
        "div.row",
        h("button", { onclick: busy(() => sendDialog(draft)) }, "Send to a server…"),
        h("button", { onclick: busy(forOdk) }, "Files for ODK or Kobo…"),
      ),
    pageList(`${counted(unread.length, "page")} not read`, unread, "Scan them again, or settle them under “Review”."),
    pageList(`${counted(remarks.length, "page")} to look at`, remarks, "They were read. Settle them under “Review”."),
    more,
  );
}
