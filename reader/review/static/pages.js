// Pages that need a person as a whole, one after the other.
import { number } from "../shared/common.js";
import { fill, h } from "../shared/dom.js";
import { action } from "./keys.js";
import { crop } from "./pictures.js";
import { rescueCard } from "./rescue.js";
import { call, decide, undo } from "./session.js";
import { link, sentence, source, table } from "./words.js";
import { nextWork } from "./work.js";

const figure = async (page) => h("figure", h("figcaption.quiet", h("a", { href: link("sheet", { sheet_page: page.sheet_page }) }, source(page)),
  page.pages > 1 && ` · page ${page.number} of the form`, page.copy !== null && ` · copy ${page.copy}`), await crop(page.picture, page.size));

export async function pagesView(root) {
  let position = 0;

  async function settle(name, body) {
    try {
      await decide(name, body);
    } finally {
      await show();
    }
  }

  async function duplicateCard([earlier, later], others) {
    const say = (same) => () => settle("pair", { earlier: earlier.sheet_page, later: later.sheet_page, same });
    return h("section.stack.duplicates",
      h("h1", "Are these two pictures of the same paper?"),
      h("div.row", action("The same: count it once", "y", say(true)), action("Different: keep both", "d", say(false)), others),
      h("div.beside", await figure(earlier), await figure(later)));
  }

  async function looseCard(page, others) {
    const { candidates } = await call("candidates", page);
    const beside = h("div");
    let shown = 0;
    async function turn(by) {
      shown = (shown + by + candidates.length) % candidates.length;
      fill(beside, await figure(candidates[shown]));
    }
    if (candidates.length) await turn(0);
    return h("section.stack.loose",
      h("h1", candidates.length ? "Do these pages belong together?" : "This sheet lacks pages"),
      h("p.notice", sentence(page.note), !candidates.length && " Scan them, and run the same command again."),
      h("div.row",
        candidates.length > 0 && action("Join them", "j", () => settle("join", { sheet_page: page.sheet_page, other: candidates[shown].sheet_page })),
        candidates.length > 1 && [action("Previous", "ArrowLeft", () => turn(-1)), action(`Next of ${candidates.length}`, "ArrowRight", () => turn(1))],
        action("Leave it incomplete", "l", () => settle("join", { sheet_page: page.sheet_page })), others),
      h("div.beside", await figure(page), beside));
  }

  async function show() {
    const { unread, duplicates, loose, dismissed, layouts } = await call("pages");
    const cases = [
      ...unread.map((page) => (others) => rescueCard(page, layouts, show, [action("Not a form", "x", () => settle("dismiss", page)), others])),
      ...duplicates.map((pair) => (others) => duplicateCard(pair, others)),
      ...loose.map((page) => (others) => looseCard(page, others)),
    ];
    position = cases.length ? position % cases.length : 0;
    const others = [cases.length > 1 && action("Skip", "s", () => ((position += 1), show())), action("Undo", "z", undo)];
    const onward = !cases.length && await nextWork("pages");
    fill(root,
      cases.length > 0 && h("p.progress", `${position + 1} of ${number(cases.length)}`),
      h("div.card", cases.length ? await cases[position](others) : h("section.stack.cleared", h("h1", "No page needs a person"),
        h("div.row", action(onward.text, "n", () => (location.hash = onward.hash), ".primary"), others))),
      dismissed.length > 0 && h("details.card", h("summary", `Set aside as not a form (${dismissed.length})`),
        table(["File", ""], dismissed.map((page) => [source(page), action("Bring back", "", () => settle("dismiss", { ...page, restore: true }))]))));
    document.activeElement.blur();
  }

  await show();
}
