// Reads real scans, or made-up ones for a trial, and leads on to review and to the workbook.

import { counted } from "../shared/common.js";
import { fill, h } from "../shared/dom.js";
import { agreed, busy, chooseFiles, fetchBlob, progress, tell, upload, whenDone } from "./kit.js";
import { resultsCard } from "./results_card.js";
import { sharingCard } from "./sharing.js";

const PAGES = {
  read: "read",
  blank: "blank",
  duplicate: "scanned twice",
  foreign: "not of this form",
  failed: "could not be read",
};

function outcomeCard({ pages, new: added, notes }) {
  const total = Object.values(pages).reduce((sum, count) => sum + count, 0);
  const counts = Object.entries(pages).map(([status, count]) => `${count} ${PAGES[status] ?? status}`);
  return h(
    "div.card.stack",
    h("strong", `${counted(total, "page")}: ${counts.join(", ")}.`),
    added < total && h("p.quiet", `${total - added} had been dropped in before, and are not counted twice.`),
    notes.map((note) => h("p.notice", note)),
  );
}

/** Keeps `area` up to date until the work is done, and then has `finished` show how things stand. */
async function watch(draft, trial, area, signal, finished, first) {
  const ask = (request) => draft.api(request, { trial });
  const state = await whenDone(
    area,
    first ?? ask("status"),
    () => ask("status"),
    () => ask("stop"),
    signal,
  );
  const told = state.results?.notes ?? [];
  fill(
    area,
    state.error && h("p.notice.bad.message", state.error),
    state.outdated && h("p.notice", "The form has changed since the last trial. Try it again to see it as it is now."),
    state.outcome &&
      outcomeCard({ ...state.outcome, notes: state.outcome.notes.filter((note) => !told.includes(note)) }),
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
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) => entry.file(resolve, reject));
    return [Object.assign(file, { place: entry.fullPath.slice(1) })];
  }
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
    const words =
      "The results so far are kept, in a folder with today's date. Do this after tests, for a new month, or to read the same scans again.";
    if (!(await agreed("Start new results?", "Start new results", h("p", words)))) return;
    const { kept } = await draft.api("set-aside");
    fill(area, h("p.notice.good", `The earlier results are in ${kept}`));
  }

  const finished = ({ results, folder }) =>
    resultsCard(
      draft,
      "results",
      results,
      h(
        "p.quiet",
        `The results are kept in ${folder}. `,
        h("button.adder", { onclick: setAside }, "Start new results…"),
      ),
    );

  async function read(files) {
    if (draft.reference) await draft.settle().then(() => draft.fixNames());
    await draft.api("read", { uploads: [] }); // hear any objection before the long wait
    const uploads = [];
    for (const file of files) {
      fill(area, progress("Taking in files", uploads.length, files.length));
      uploads.push(await upload(file, file.place || file.webkitRelativePath || file.name));
    }
    await watch(draft, false, area, signal, finished, draft.api("read", { uploads }));
  }

  /** Scans that are dropped while others are being read wait their turn. */
  function take(files) {
    const failed = (error) => fill(area, h("p.notice.bad.message", { role: "alert" }, error.message));
    if (files.length) queue = queue.then(() => read(files)).catch(failed);
  }

  async function addPdf() {
    const files = await chooseFiles({ accept: ".pdf,.json", multiple: true });
    if (!files.length) return;
    const uploads = [];
    for (const file of files) uploads.push(await upload(file));
    const { notes } = await draft.api("keep-pdf", { uploads });
    await tell(
      `Added: ${files.map((file) => file.name).join(", ")}`,
      notes.join("\n") || "Its sheets can now be read here.",
    );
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
    sharingCard(draft),
  );
}
