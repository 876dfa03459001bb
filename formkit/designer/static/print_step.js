// Makes a print run, and lists the earlier ones.

import { asciiDigits, counted } from "../shared/common.js";
import { fill, h } from "../shared/dom.js";
import { agreed, busy, chooseFiles, download, labelled, upload } from "./kit.js";
import { walk } from "./tree.js";
import { fieldTitle } from "./words.js";

/** A workbook with the right headings, for the columns that the user ticks. */
async function blankList(draft) {
  await draft.settle();
  const { columns } = await draft.api("batch-columns");
  const boxes = columns.map(({ likely }) => h("input", { type: "checkbox", checked: likely }));
  const ticks = columns.map(({ title }, index) => h("label.tick", boxes[index], h("bdi", title)));
  const content = [h("p", "Tick what is to be printed on the sheets, not written."), h("div.ticks.remarks", ticks)];
  if (!(await agreed("A blank list", "Download the list", content))) return;
  const chosen = columns.filter((_, index) => boxes[index].checked).map(({ column }) => column);
  const { id, name } = await draft.api("blank-batch", { columns: chosen });
  await download(`export/${id}`, name);
}

const copiesOf = ([first, last]) => (first === last ? `copy number ${first}` : `copies ${first} to ${last}`);

function runRow({ pdf, made, numbers, values, added }, save) {
  const when = new Date(made).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
  return h(
    "tr",
    h("td", when),
    h("td", numbers ? copiesOf(numbers) : "unnumbered", added && ", from another computer"),
    h("td", h("bdi", values)),
    h("td", h("button.adder", { onclick: busy(() => save(pdf)) }, "Download again")),
  );
}

export function printStep(draft) {
  const copies = h("input.short", { inputmode: "numeric", value: 1 });
  const given = [...walk(draft.data)]
    .map(([, field]) => field)
    .filter((field) => field.type === "qr")
    .map((field) => [field, h("input", { dir: "auto" })]);
  const [outcome, earlier, batchLine] = [h("div.stack", { role: "status" }), h("div.stack"), h("div.row")];
  const save = (pdf) => download(draft.url("printed", ...pdf.split("/")), pdf.split("/").pop());
  let batch;

  function showBatch(file) {
    batch = file;
    const choose = async () => showBatch((await chooseFiles({ accept: ".xlsx,.csv" }))[0]);
    fill(
      batchLine,
      file
        ? [h("strong", file.name), h("button", { onclick: () => showBatch() }, "Remove")]
        : [
            h("button", { onclick: choose }, "Choose an Excel or CSV file"),
            h("button.adder", { onclick: busy(() => blankList(draft)) }, "Get a blank list to fill in…"),
          ],
    );
  }

  async function showEarlier() {
    const { folder, runs } = await draft.api("print-runs");
    const headings = ["Made", "Copies", "Printed with", ""].map((words) => h("th", words));
    fill(
      earlier,
      runs.length > 0 && [
        h("h2", `${counted(runs.length, "PDF")} so far`),
        h(
          "table",
          h("tr", headings),
          runs.map((run) => runRow(run, save)),
        ),
        h("p.quiet", `They are kept in ${folder}, so that their sheets stay readable whatever you change.`),
      ],
    );
  }

  async function print() {
    fill(outcome);
    const count = asciiDigits(copies.value.trim());
    if (!/^0*[1-9]\d{0,8}$/.test(count)) {
      copies.focus();
      return fill(outcome, h("p.notice.bad", { role: "alert" }, "Under “Copies”, type a whole number of 1 or more."));
    }
    await draft.settle();
    const values = Object.fromEntries(given.map(([field, input]) => [field.name, input.value]));
    const { pdf, numbers, notes } = await draft.api("print", {
      copies: Number(count),
      values,
      batch: batch ? await upload(batch) : "",
    });
    draft.fixNames();
    await save(pdf);
    const numbered = numbers ? `, ${copiesOf(numbers)}` : "";
    fill(
      outcome,
      h(
        "p.notice.good",
        `${pdf} is in your downloads${numbered}. Print it at actual size, and when the sheets come back go to “Read scans”.`,
      ),
      notes.map((note) => h("p.notice", note)),
    );
    await showEarlier();
  }

  showBatch();
  showEarlier();
  return h(
    "main.page.stack",
    h("h1", "Print the form"),
    h(
      "div.card.stack",
      draft.reference
        ? h("p", "Go on using the copies that you have. If you need more, this PDF is the form as formkit knows it.")
        : [
            labelled(
              "Copies",
              copies,
              "Each gets its own number, which tells the sheets apart better than photocopies do.",
            ),
            given.map(([field, input]) =>
              labelled(fieldTitle(field, "en"), input, "Printed on every copy, and read back from its QR code."),
            ),
            labelled(
              "Print names or ids from a list",
              batchLine,
              "Optional. One form for each row, or a table row for each. Head the columns with the fields' labels.",
            ),
          ],
      h("div", h("button.primary", { onclick: busy(print) }, "Download the PDF")),
    ),
    outcome,
    earlier,
  );
}
