// Takes an invitation. A button does it, so that merely opening the link does not use it up.
import { fill, h } from "../shared/dom.js";
import { ask } from "../shared/server.js";
import { _, languageChoice } from "../static/language.js";

const invitation = location.hash.slice(1);
const trouble = h("p.notice.bad", { role: "alert", hidden: true });

async function join({ target }) {
  target.disabled = true;
  try {
    await ask("api/sign-in", { invitation });
    location.replace("./");
  } catch (error) {
    fill(trouble, error.status ? error.message : _("There is no connection.")).hidden = false;
    target.disabled = false;
  }
}

fill(document.querySelector("main"),
  h("header.row", h("h1", "formkit"), languageChoice()),
  h("p.card", invitation ? _("This invitation works once, so join in the browser that you will work in.") : _("You are not signed in. Ask for a new invitation.")),
  trouble,
  invitation && h("div.foot", h("button.big.primary", { onclick: join }, _("Join"))));
addEventListener("hashchange", () => location.reload());
