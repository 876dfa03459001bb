// The first page: carry on with a form, or begin one.

import { h } from "../shared/dom.js";
import { agreed, api, busy, chooseFiles, dialog, go, labelled, select, upload } from "./kit.js";
import { slug } from "./naming.js";
import { languageOptions, plain, wording } from "./words.js";

const fileName = (title) => slug(title).replaceAll("_", "-");

async function fromNothing() {
  const title = h("input", {
    required: true,
    dir: "auto",
    autofocus: true,
    placeholder: "Such as: Vaccination register",
  });
  const [first, second] = [select(languageOptions()), select([[undefined, "None"], ...languageOptions()])];
  const content = [labelled("Title", title), labelled("Language", first), labelled("Second language", second)];
  if (!(await agreed("A new form", "Create", content))) return;
  const languages = [...new Set([first.chosen(), second.chosen()].filter(Boolean))];
  const data = { title: title.value, languages, fields: [] };
  go((await api("from-nothing", { name: fileName(title.value), data })).file);
}

/** Resolves to the languages and the branch to print, or to nothing if the user thinks better of it. */
async function whatToPrint(chosen) {
  const { languages, usual, branches } = await api("xlsform-offers", { upload: await upload(chosen) });
  const [first, second] = [select(languages, usual[0]), select([[undefined, "None"], ...languages], usual[1])];
  const branch = select([[undefined, "The whole form"], ...branches]);
  const content = [
    languages.length > 1 && [
      labelled("Language", first),
      labelled("Second language", second, "Two languages take more paper. You can change them later."),
    ],
    branches.length > 0 &&
      labelled("Questions for", branch, "A form for one kind of case is shorter. Import it again for each other kind."),
  ].filter(Boolean);
  if (content.length && !(await agreed(`What to print of ${chosen.name}`, "Import it", content))) return;
  const given = (...menus) => menus.map((menu) => menu.chosen()).filter(Boolean);
  return { languages: languages.length > 1 ? given(first, second) : [], only: given(branch) };
}

async function fromXlsform() {
  const [chosen] = await chooseFiles({ accept: ".xlsx,.xls,.xlsm" });
  const wish = chosen && (await whatToPrint(chosen));
  if (!wish) return;
  const { file, remarks, notes } = await api("from-xlsform", { upload: await upload(chosen), ...wish });
  const sections = Object.entries(remarks).map(([heading, lines], index) =>
    h(
      "details",
      { open: index === 0 },
      h("summary", `${heading} (${lines.length})`),
      h(
        "ul",
        lines.map((line) => h("li", line)),
      ),
    ),
  );
  await dialog(
    `${chosen.name} is imported`,
    (done) => [
      h(
        "p",
        sections.length ? "Paper cannot do all that a tablet does. This is what differs:" : "All of it went on paper.",
      ),
      h("div.remarks.stack", sections),
      notes && h("p.quiet", `This list is kept in ${notes}`),
      h("div.row.end", h("button.primary", { onclick: done, autofocus: true }, "Open the form")),
    ],
    { wide: true },
  );
  go(file);
}

async function fromPaper() {
  const [chosen] = await chooseFiles({ accept: ".pdf,.heic,.tif,.tiff,image/*" });
  if (!chosen) return;
  const blank = await dialog(`Is ${chosen.name} filled in?`, (done) => [
    h(
      "p",
      "A flat scan or the PDF of a blank form reads best. A filled-in one works too, but its picture is kept with the form.",
    ),
    h(
      "div.row.end",
      h("button", { onclick: () => done(false) }, "It is filled in"),
      h("button.primary", { onclick: () => done(true), autofocus: true }, "It is blank"),
    ),
  ]);
  if (blank === undefined) return;
  go((await api("from-paper", { upload: await upload(chosen), blank })).file);
}

const way = (title, about, begin) =>
  h("button.way", { onclick: busy(begin) }, h("strong", title), h("span.quiet", about));

/** Asks for a title, which also names the form's files. */
async function titled(request, heading, button, form, wish) {
  const title = h("input", {
    required: true,
    dir: "auto",
    autofocus: true,
    value: wish,
    onfocus: () => title.select(),
  });
  if (await agreed(heading, button, labelled("Title", title)))
    await api(request, {
      file: form.file,
      title: title.value,
      before: wording(form.title),
      name: fileName(title.value),
    });
}

async function deleteForm({ file, title }) {
  const words = "Its print runs and results stay on this computer, and you can bring the form back from this page.";
  if (await agreed(`Delete “${wording(title)}”?`, "Delete the form", h("p", words))) await api("delete", { file });
}

/** A file that is no longer JSON can only be shown as text. */
async function mend({ file }) {
  const { text, version, message } = await api("text", { file });
  const box = h(
    "textarea.json",
    { spellcheck: "false", wrap: "off", rows: 20, "aria-label": "The form as JSON" },
    text,
  );
  const fault = h("p.notice.bad", { role: "alert" }, message);
  const save = (done) => async () => {
    const { data, message } = await api("parse", { text: box.value }).catch((error) => error);
    if (!data) return (fault.textContent = message);
    await api("save", { file, data, version });
    done();
    go(file);
  };
  const button = (done) => h("div.row.end", h("button.primary", { onclick: busy(save(done)) }, "Save and open"));
  await dialog(`${file} is damaged`, (done) => [fault, box, button(done)], { wide: true });
}

/** `refresh` shows the page anew. */
export async function startPage(refresh) {
  const { folder, forms, deleted, examples } = await api("gallery");
  const action = (words, form, work) =>
    h(
      "button.adder",
      { onclick: busy(() => work().then(refresh)), "aria-label": `${words} ${wording(form.title)}` },
      words,
    );
  const own = (form) => {
    const words = [h("strong", { dir: "auto" }, wording(form.title)), h("span.quiet", form.file)];
    return h(
      "div.own",
      form.damaged
        ? h("button.way", { onclick: busy(() => mend(form)) }, words[0], h("span.danger", "Damaged: press to mend it"))
        : h("a.button.way", { href: `#${encodeURIComponent(form.file)}/design` }, words),
      h(
        "div.row",
        !form.damaged && [
          action("Rename", form, () =>
            titled("rename-form", "Rename the form", "Rename it", form, wording(form.title)),
          ),
          action("Copy", form, () =>
            titled("copy", "Copy the form", "Make the copy", form, `${wording(form.title)} 2`),
          ),
        ],
        action("Delete", form, () => deleteForm(form)),
      ),
    );
  };
  const gone = (form) =>
    h(
      "li",
      h("bdi", wording(form.title)),
      action("Bring back", form, () => api("restore", { file: form.file })),
    );
  const example = ({ name, title }) =>
    h(
      "button.example",
      { onclick: busy(async () => go((await api("from-example", { example: name })).file)) },
      h("img", { src: `example/${name}.png`, alt: "", loading: "lazy" }),
      h("span", /^[\0-\u024f]*$/.test(wording(title, "en")) ? wording(title, "en") : plain(name.replaceAll("-", " "))),
    );
  return h(
    "main.page.wide.stack",
    h("h1", "formkit"),
    h(
      "p.quiet",
      `Design a paper form, print it, and read the scans into Excel. Everything stays on this computer, in ${folder}`,
    ),
    forms.length > 0 && [h("h2", "Your forms"), h("div.ways", forms.map(own))],
    deleted.length > 0 && h("details", h("summary", `Deleted forms (${deleted.length})`), h("ul", deleted.map(gone))),
    h("h2", "Begin a form"),
    h(
      "div.ways",
      way("From nothing", "Add questions one by one, and see the page as you go.", fromNothing),
      way("From an ODK or Kobo form", "Choose its XLSForm, the Excel file.", fromXlsform),
      way("From a paper form that you have", "Choose a PDF, scan or photo, and mark its boxes.", fromPaper),
    ),
    h("h2", "Or change an example"),
    h("div.examples", examples.map(example)),
  );
}
