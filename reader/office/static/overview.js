// The supervisor's view. It keeps itself up to date.
import { number } from "../shared/common.js";
import { fill, h } from "../shared/dom.js";
import { _ } from "../static/language.js";
import { about, call } from "../static/session.js";
import { copyName, link, moment, percent, sentence, source, table } from "../static/words.js";
import { pagesLeft, QUEUES } from "../static/work.js";

const AGAIN_MS = 15_000;

const figure = (count, name, href) => h(href ? "a.figure" : "div.figure", { href }, h("b", number(count)), h("span.quiet", name));

const clerkRow = ({ name, decisions, lately, pace, checked, wrong, interval }) => [
  h("bdi", name), number(decisions), number(lately), pace === null ? "–" : number(pace),
  h("a", { href: link("queue", { queue: "spot", of: name, column: "" }) }, checked ? number(checked) : _("Spot-check")),
  checked > 0 && [h("b", percent(wrong / checked)), " ", h("span.quiet", "(", percent(interval[0]), " – ", percent(interval[1]), ")")],
];

const senderRow = ({ name, pages, last, again, more, out }) => [
  [h("bdi", name), h("div.quiet", moment(last))], number(pages),
  [again.map((page) => h("div",
    page.file ? source(page) : h("a", { href: link("sheet", { sheet_page: page.sheet_page }) }, page.copy === null ? _("Whole sheet") : copyName(page.copy)),
    " · ", h("span.quiet", sentence(page.reason)))), more > 0 && `+ ${number(more)}`],
  out.map(({ values, copies, count, shared }) => h("div", values.filter(Boolean).map((value) => [h("bdi", value), " · "]),
    h("bdi", { dir: "ltr" }, copies), " ", h("span.quiet", `(${number(count)})`, shared && [" ", _("shared with other senders")]))),
];

async function view(root) {
  const { pages, lately, sheets, work, clerks, senders } = await call("overview");
  fill(root,
    h("section.card.stack",
      h("div.row.between", h("h1", _("Overview")), about.signed_in && h("a", { href: "send" }, _("Send photos"))),
      h("div.row.figures", figure(pages, _("Pages in")), figure(lately, _("Last 24 hours")), figure(sheets, _("Sheets"))),
      h("h2", _("Work left")),
      h("div.row.figures", figure(pagesLeft(work), _("Pages"), link("pages")),
        Object.entries(QUEUES).map(([queue, { name }]) => name && figure(work[queue], name, link("queue", { queue }))))),
    clerks.length > 0 && h("section.card.stack", h("h2", _("Clerks")),
      table([_("Name"), _("Decisions"), _("Last 24 hours"), _("Values an hour"), _("Checked"), _("Wrong")], clerks.map(clerkRow))),
    senders.length > 0 && h("section.card.stack", h("h2", _("Senders")),
      table([_("Name"), _("Pages in"), _("To take again"), _("Copies still out")], senders.map(senderRow))));
  const again = () => root.isConnected && view(root).catch(() => setTimeout(again, AGAIN_MS));
  setTimeout(again, AGAIN_MS);
}

export const screen = { id: "overview", name: _("Overview"), view };
