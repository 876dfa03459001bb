// Sends the results to ODK Central, KoboToolbox or DHIS2. Nothing goes before the user has seen what would.

import { fill, h } from "../shared/dom.js";
import { busy, chooseFiles, dialog, download, labelled, select, upload, whenDone } from "./kit.js";
import { OPTIONS } from "./words.js";

const SERVERS = [
  ["central", "ODK Central"],
  ["kobo", "KoboToolbox"],
  ["dhis2", "DHIS2"],
];
const SECRETS = { central: "Password", kobo: "API key", dhis2: "Password, or token" };
const SELDOM = ["odk_id", "odk_version", "submission_url"];
const HELP = {
  url: "Copy it from the browser in which you use the server.",
  project: "Leave it empty if the address has it.",
  odk_id: "Only if the form is on the server under another id.",
};

const lines = (all) =>
  h(
    "ul",
    all.map((line) => h("li", line)),
  );

function mappingTools(draft, state, said) {
  const make = async () => {
    const files = await chooseFiles({ accept: ".json", multiple: true });
    if (!files.length) return;
    const uploads = [];
    for (const file of files) uploads.push(await upload(file));
    const { id, name, notes } = await draft.api("draft-mapping", { uploads });
    await download(`export/${id}`, name);
    state.mapped = true;
    said(h("p.notice.good", `${name} is in your downloads. Fill it in with Excel, and choose it here.`), lines(notes));
  };
  const keep = async () => {
    const [file] = await chooseFiles({ accept: ".xlsx" });
    if (!file) return;
    await draft.api("keep-mapping", { upload: await upload(file) });
    said(h("p.notice.good", `${file.name} is now the mapping.`));
  };
  const button = (words, work) => h("button", { type: "button", onclick: busy(work) }, words);
  return labelled(
    state.mapped ? "The mapping is kept with this form" : "The mapping",
    h("div.row", button("Make the mapping…", make), button("Choose the filled-in one…", keep)),
    "It says what DHIS2 calls your indicators. To make it, choose the JSON file that DHIS2 exports for your data set.",
  );
}

export async function sendDialog(draft) {
  await draft.save();
  const state = await draft.api("destination");
  const [settings, area] = [h("fieldset.stack"), h("div.stack", { role: "status" })];
  const ask = (stop) => draft.api("sending", { stop });
  const failed = (error) => fill(area, h("p.notice.bad.message", { role: "alert" }, error.message));
  const server = select(SERVERS, state.known.to, showSettings);
  let inputs;
  const typed = () => ({
    to: server.chosen(),
    ...Object.fromEntries(Object.entries(inputs).map(([key, input]) => [key, input.value])),
  });

  function showSettings() {
    const to = server.chosen();
    const input = (key) =>
      h("input", { value: (state.known.to === to && state.known[key]) || "", dir: "ltr", required: key === "url" });
    inputs = Object.fromEntries(state.asked[to].map((key) => [key, input(key)]));
    inputs.period = h("input", { placeholder: "Such as 2026-03" });
    const setting = (key) => labelled(OPTIONS[key], inputs[key], HELP[key]);
    const [usual, seldom] = [false, true].map((rare) => state.asked[to].filter((key) => SELDOM.includes(key) === rare));
    fill(
      settings,
      labelled("Send to", server),
      usual.map(setting),
      to === "dhis2" && mappingTools(draft, state, (...parts) => fill(area, parts)),
      h("details", h("summary", "More"), h("div.stack", [...seldom, "period"].map(setting))),
      h("div", h("button", "Show what would go")),
    );
    fill(area);
  }

  async function follow(first) {
    settings.disabled = true;
    const { error, outcome } = await whenDone(
      area,
      first,
      () => ask(false),
      () => ask(true),
    ).finally(() => (settings.disabled = false));
    if (!outcome) return error && failed({ message: error });
    fill(
      area,
      outcome.complete
        ? h("p.notice.good", "The server took all that was sent.")
        : h("p.notice.bad", "Not all of it went."),
      h("div.remarks", lines([...outcome.notes, ...outcome.refused.map(([what, why]) => `${what}: ${why}`)])),
    );
  }

  async function plan(event) {
    event.preventDefault();
    fill(area, h("progress"));
    const wish = typed();
    const { where, notes, empty } = await draft.api("plan", wish);
    if (JSON.stringify(wish) !== JSON.stringify(typed())) return;
    const secret = h("input", { type: "password", autocomplete: "off", required: true });
    const onsubmit = (event) => {
      event.preventDefault();
      const started = draft.api("send", { ...wish, secret: secret.value });
      fill(area, h("progress"));
      follow(started).catch(failed);
    };
    fill(
      area,
      h("h3", empty ? `There is nothing new for ${where}` : `This would go to ${where}`),
      h("div.remarks", lines(notes)),
      !empty &&
        h(
          "form.stack",
          { onsubmit },
          labelled(SECRETS[wish.to], secret, "It is used for this sending, and formkit does not keep it."),
          h("div.row.end", h("button.primary", "Send it")),
        ),
    );
    secret.focus();
  }

  showSettings();
  const under = await ask(false);
  if (under.running) follow(under).catch(failed);
  // A plan is only good for the settings that it was made with.
  const form = h("form", { onsubmit: (event) => plan(event).catch(failed), oninput: () => fill(area) }, settings);
  await dialog("Send the results to a server", () => h("div.beside", form, area), { wide: true });
}
