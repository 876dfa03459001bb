// The host's own screen: invite people, see who is in, and put someone out.
import { fill, h } from "../shared/dom.js";
import { action } from "../static/keys.js";
import { _ } from "../static/language.js";
import { call } from "../static/session.js";
import { moment, table } from "../static/words.js";

const AGAIN_MS = 3000;
const ROLES = {
  sender: [_("Sender"), _("sends photos, and sees only what became of them")],
  clerk: [_("Clerk"), _("sees only the values that they are asked to check")],
  supervisor: [_("Supervisor"), _("sees and changes everything")],
};

function qrCode(rows) {
  const canvas = h("canvas.qr", { width: rows.length, height: rows.length, role: "img", "aria-label": "QR" });
  const context = canvas.getContext("2d");
  rows.forEach((row, y) => [...row].forEach((dark, x) => {
    context.fillStyle = dark === "1" ? "#000" : "#fff";
    context.fillRect(x, y, 1, 1);
  }));
  return canvas;
}

async function view(root) {
  const { fingerprint, self_made, addresses } = await call("people");
  const name = h("input.grow", { dir: "auto", "aria-label": _("Name"), placeholder: _("Name"), maxlength: 60, autocomplete: "off", spellcheck: "false" });
  const role = h("select", { "aria-label": _("Role") }, Object.entries(ROLES).map(([value, [title]]) => h("option", { value }, title)));
  const [invitation, list] = [h("div.stack"), h("div")];
  let [invited, shown] = [null, ""];

  function showInvitation({ name: whose, links }, chosen = 0) {
    invited = whose;
    fill(invitation,
      h("h2", h("bdi", whose)), qrCode(links[chosen].qr),
      h("input.invitation", { readonly: true, dir: "ltr", value: links[chosen].link, "aria-label": "URL", onfocus: ({ target }) => target.select() }),
      h("p.quiet", _("They scan this code or open this link, on the same Wi-Fi or hotspot. It works once, within an hour.")),
      links.length > 1 && h("div.row", action(_("Try another address of this computer"), "", () => showInvitation({ name: whose, links }, (chosen + 1) % links.length))));
  }

  async function invite() {
    showInvitation(await call("invite", { name: name.value, role: role.value }));
    name.value = "";
    await listPeople();
  }

  const personRow = (person) => [
    h("bdi", person.name), ROLES[person.role][0],
    person.here ? h("b.here", _("Here now")) : person.session ? _("Signed in") : [_("Invited until"), " ", moment(1000 * person.invitation)],
    action(_("Put out"), "", async () => (await call("put-out", { name: person.name }), listPeople()), ".danger"),
  ];

  /** The rows stay as they are unless something changed, so that a click does not meet another person's button. */
  async function listPeople() {
    const { people } = await call("people");
    if (!people.some((person) => person.name === invited && person.invitation)) fill(invitation);
    if (shown === (shown = JSON.stringify(people))) return;
    fill(list, people.length ? table([_("Name"), _("Role"), _("State"), ""], people.map(personRow)) : h("p.quiet", _("No one is invited yet.")));
  }

  fill(root, h("div.beside",
    h("section.card.stack", h("h1", _("Invite")),
      addresses[0] === "127.0.0.1" && h("p.notice", _("No other device can reach this computer. Join a Wi-Fi, or start a hotspot.")),
      h("div.row", name, role, action(_("Invite"), "Enter", invite, ".primary")),
      invitation,
      h("div.quiet", Object.values(ROLES).map(([title, sees]) => h("p", h("b", title), ": ", sees)))),
    h("div.stack",
      h("section.card.stack", h("h2", _("People")), list),
      h("section.card.stack",
        self_made && [h("h2", _("The browser warns once")),
          h("p", _("Each browser first says that the connection is not private, because this computer made its own certificate. Open the certificate from the warning, and compare its SHA-256 fingerprint with this one. If they are the same, choose Advanced and go on. If not, stop."))],
        h("p.fingerprint", { dir: "ltr" }, fingerprint),
        h("p.quiet", _("If the link does not open, allow formkit in this computer's firewall."))))));
  name.focus();
  const watch = () => root.isConnected && listPeople().catch(() => {}).then(() => setTimeout(watch, AGAIN_MS));
  await watch();
}

export const screen = { id: "people", name: _("People"), view };
