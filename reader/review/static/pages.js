// Pages that need a person as a whole, one after the other.
import { fill, h } from "../shared/dom.js";
import { action, awaitSeen } from "./keys.js";
import { _ } from "./language.js";
import { crop } from "./pictures.js";
import { rescueCard } from "./rescue.js";
import { call, decide, undo } from "./session.js";
import { copyName, link, sentence, source, table } from "./words.js";
import { nextWork } from "./work.js";

const figure = async (page) => h("figure", h("figcaption.quiet", h("a", { href: link("sheet", { sheet_page: page.sheet_page }) }, source(page)),
  page.pages > 1 && ` · ${_("page {page} of the form", { page: page.number })}`, page.copy !== null && ` · ${copyName(page.copy)}`), await crop(page.picture, page.size));

export async function pagesView(root, parameters, step) {
  let position = 0;
  let shownId = step?.place.page;

  async function settle(name, body) {
    try {
      await decide(name, body, { page: shownId });
    } finally {
      await show();
    }
  }

  async function duplicateCard([earlier, later], others) {
    const say = (same) => () => settle("pair", { earlier: earlier.sheet_page, later: later.sheet_page, same });
    return h("section.stack.duplicates",
      h("h1", _("Are these two pictures of the same paper?")),
      h("div.row", action(_("The same: count it once"), "y", say(true)), action(_("Different: keep both"), "d", say(false)), others),
      h("div.beside", await figure(earlier), await figure(later)));
  }

  async function looseCard(page, others) {
    const { candidates } = await call("candidates", page);
    const beside = h("div");
    let shown = 0;
    async function turn(by) {
      shown = (shown + by + candidates.length) % candidates.length;
      fill(beside, await figure(candidates[shown]));
      awaitSeen();
    }
    if (candidates.length) await turn(0);
    return h("section.stack.loose",
      h("h1", candidates.length ? _("Do these pages belong together?") : _("This sheet lacks pages")),
      h("p.notice", sentence(page.note), !candidates.length && [" ", _("Scan them, and read them into the same folder.")]),
      h("div.row",
        candidates.length > 0 && action(_("Join them"), "j", () => settle("join", { sheet_page: page.sheet_page, other: candidates[shown].sheet_page })),
        candidates.length > 1 && [action(_("Previous"), "ArrowLeft", () => turn(-1)), action(`${_("Next")} (${candidates.length})`, "ArrowRight", () => turn(1))],
        action(_("Leave it incomplete"), "l", () => settle("join", { sheet_page: page.sheet_page })), others),
      h("div.beside", await figure(page), beside));
  }

  const unreadCard = (page, layouts, others) => rescueCard(page, layouts, show, [
    action(_("To be scanned again"), "g", () => settle("dismiss", { id: page.id, again: true })),
    action(_("Not a form"), "x", () => settle("dismiss", { id: page.id })),
    others,
  ]);

  const asideList = (title, pages) => pages.length > 0 && h("details.card", h("summary", `${title} (${pages.length})`),
    table([_("File"), _("Reason"), ""], pages.map((page) =>
      [source(page), sentence(page.reason), action(_("Bring back"), "", () => settle("dismiss", { id: page.id, restore: true }))])));

  /** `wanted` is the page of a step that was undone. */
  async function show(wanted) {
    const { unread, duplicates, loose, dismissed, layouts } = await call("pages");
    const cases = [
      ...unread.map((page) => [page.id, (others) => unreadCard(page, layouts, others)]),
      ...duplicates.map((pair) => [pair[1].sheet_page, (others) => duplicateCard(pair, others)]),
      ...loose.map((page) => [page.sheet_page, (others) => looseCard(page, others)]),
    ];
    position = wanted ? Math.max(0, cases.findIndex(([id]) => id === wanted)) : position % (cases.length || 1);
    shownId = cases[position]?.[0];
    const others = [cases.length > 1 && action(_("Skip"), "s", () => ((position += 1), show())), action(_("Undo"), "z", undo)];
    const onward = !cases.length && await nextWork("pages");
    fill(root,
      cases.length > 0 && h("p.progress", _("{number} of {count}", { number: position + 1, count: cases.length })),
      h("div.card", cases.length ? await cases[position][1](others) : h("section.stack.cleared", h("h1", _("No page needs a person")),
        h("div.row", action(onward.text, "n", () => (location.hash = onward.hash), ".primary"), others))),
      asideList(_("To be scanned again"), dismissed.filter(({ aside }) => aside === "again")),
      asideList(_("Not a form"), dismissed.filter(({ aside }) => aside === "yes")));
    document.activeElement.blur();
    awaitSeen();
  }

  await show(shownId);
}
