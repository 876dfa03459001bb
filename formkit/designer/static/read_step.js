// Reads real scans, or made-up ones for a trial, and leads on to review and to the workbook.

import { counted } from "../shared/common.js";
import { fill, h } from "../shared/dom.js";
import { busy, chooseFiles, dialog, download, fetchBlob, tell, upload } from "./kit.js";

const POLL_MS = 400;
const PAGES = {
  read: "read",
  blank: "blank",
  duplicate: "scanned twice",
  foreign: "not of this form",
  failed: "could not be read",
};

const progress = (words, done, total, more) =>
  h(
    "div.card.stack",
    { role: "status" },
    h("strong", total ? `${words}: ${done} of ${total}` : `${words}…`),
    h("progress", total ? { value: done, max: total } : {}),
    more,
  );

function outcomeCard({ pages, new: added, notes }) {
  const total = Object.values(pages).reduce((sum, count) => sum + count, 0);
  const counts = Object.entries(pages).map(([status, count]) => `${count} ${PAGES[status] ?? status}`);
  return h(
    "div.card.stack",
    h("strong", `${counted(total, "page")}: ${counts.join(", ")}.`),
    added < total && h("p.quiet", `${total - added} had been dropped in before, and are not counted twice.`),
    notes.length > 0 &&
      h(
        "ul.remarks",
        notes.map(({ file, page, reason }) => h("li", h("bdi", file), `, page ${page}: ${reason}`)),
      ),
  );
}

function resultsCard(draft, kind, { sheets, doubts, work }, more) {
  const saver = (name) => busy(() => download(draft.url(kind, "download", name), name));
  const forOdk = async () => {
    const { id, name, notes } = await draft.api("export-odk");
    await download(`export/${id}`, name);
    await tell(`${name} is in your downloads`, notes.join("\n"));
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
    h(
      "div.row",
      h(waiting ? "a.button.primary" : "a.button", { href: draft.url(kind, "review", "") }, "Review"),
      h(waiting ? "button" : "button.primary", { onclick: saver("results.xlsx") }, "Download the workbook"),
      h("button", { onclick: saver("report.html") }, "Report"),
      kind === "results" && h("button", { onclick: busy(forOdk) }, "For ODK or Kobo"),
    ),
    more,
  );
}

/** Keeps `area` up to date until the work is done, and then has `finished` show how things stand. */
async function watch(draft, trial, area, signal, finished, first) {
  let state = await (first ?? draft.api("status", { trial }));
  const stop = h("div", h("button", { onclick: () => draft.api("stop", { trial }) }, "Stop"));
  while (state.running && !signal.aborted) {
    fill(area, progress(state.stage, state.done, state.total, stop));
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    state = await draft.api("status", { trial });
  }
  fill(
    area,
    state.error && h("p.notice.bad.message", state.error),
    state.outcome && outcomeCard(state.outcome),
    state.results && finished(state),
  );
}

export function tryStep(draft, signal) {
  const area = h("div.stack");
  const scan = (index) => {
    const link = h("a", { target: "_blank" }, h("img", { alt: "A made-up scan" }));
    fetchBlob(draft.url("trial", "scan", index)).then(
      (href) => (link.href = link.firstChild.src = href),
      () => link.remove(),
    );
    return link;
  };
  const finished = ({ results }) => [
    resultsCard(draft, "trial", results),
    h(
      "p.quiet",
      "The made-up scans, turned any way up as real ones are. How well they are read says little about real handwriting.",
    ),
    h("div.scans", [0, 1, 2].map(scan)),
  ];
  const start = async () => {
    await draft.settle();
    await watch(draft, true, area, signal, finished, draft.api("try-out", { trial: true }));
  };
  watch(draft, true, area, signal, finished);
  return h(
    "main.page.stack",
    h("h1", "Try the form without paper"),
    h(
      "p",
      "formkit fills in a few sheets with made-up handwriting, scans them and reads them, so that you can see the review and the workbook before you print. None of it gets into your real results.",
    ),
    h("div", h("button.primary", { onclick: busy(start) }, "Fill in and read 3 sheets")),
    area,
  );
}

async function filesOf(entry) {
  if (entry.isFile) return [await new Promise((resolve, reject) => entry.file(resolve, reject))];
  const [reader, found] = [entry.createReader(), []];
  for (let some; (some = await new Promise((resolve, reject) => reader.readEntries(resolve, reject))).length;) {
    for (const inner of some) found.push(...(await filesOf(inner)));
  }
  return found;
}

async function dropped({ items }) {
  const things = [...items]
    .filter((item) => item.kind === "file")
    .map((item) => [item.webkitGetAsEntry(), item.getAsFile()]);
  return (await Promise.all(things.map(([entry, file]) => (entry?.isDirectory ? filesOf(entry) : [file])))).flat();
}

export function readStep(draft, signal) {
  const area = h("div.stack");
  let queue = Promise.resolve();

  async function setAside() {
    const agreed = await dialog("Start new results?", (done) => [
      h(
        "p",
        "The results so far are kept, in a folder with today's date. Do this after tests, for a new month, or to read the same scans again.",
      ),
      h("div.row.end", h("button.primary", { onclick: () => done(true) }, "Start new results")),
    ]);
    if (!agreed) return;
    const { kept } = await draft.api("set-aside");
    fill(area, h("p.notice.good", `The earlier results are in ${kept}`));
  }

  const finished = ({ results, folder }) =>
    resultsCard(
      draft,
      "results",
      results,
      h("p.quiet", `They are kept in ${folder}. `, h("button.adder", { onclick: setAside }, "Start new results…")),
    );

  async function read(files) {
    if (draft.reference) await draft.settle();
    await draft.api("read", { uploads: [] }); // hear any objection before the long wait
    const uploads = [];
    for (const file of files) {
      fill(area, progress("Taking in files", uploads.length, files.length));
      uploads.push(await upload(file));
    }
    await watch(draft, false, area, signal, finished, draft.api("read", { uploads }));
  }

  /** Scans that are dropped while others are being read wait their turn. */
  function take(files) {
    const failed = (error) => fill(area, h("p.notice.bad.message", { role: "alert" }, error.message));
    if (files.length) queue = queue.then(() => read(files)).catch(failed);
  }

  async function addPdf() {
    const [file] = await chooseFiles({ accept: ".pdf" });
    if (!file) return;
    await draft.api("keep-pdf", { upload: await upload(file) });
    await tell(`${file.name} is added`, "Its sheets can now be read here.");
  }

  const zone = h(
    "div.zone.stack",
    h("h2", "Drop scans or photos here"),
    h("p.quiet", "Pictures, PDFs, ZIP files or whole folders, in any order and any way up."),
    h(
      "div.row",
      h("button.primary", { onclick: async () => take(await chooseFiles({ multiple: true })) }, "Choose files"),
      h("button", { onclick: async () => take(await chooseFiles({ folder: true })) }, "Choose a folder"),
    ),
  );
  addEventListener("dragover", () => zone.classList.add("over"), { signal });
  addEventListener("dragleave", () => zone.classList.remove("over"), { signal });
  addEventListener(
    "drop",
    async (event) => {
      zone.classList.remove("over");
      take(await dropped(event.dataTransfer));
    },
    { signal },
  );
  queue = watch(draft, false, area, signal, finished);
  return h(
    "main.page.stack",
    h("h1", "Read the filled-in sheets"),
    zone,
    area,
    !draft.reference &&
      h(
        "p.quiet",
        "Were the sheets printed on another computer? ",
        h("button.adder", { onclick: busy(addPdf) }, "Add the PDF that was printed"),
      ),
  );
}
