// Many boxes that were read as the same thing, among which a wrong one stands out.
import { around, number } from "../shared/common.js";
import { fill, h } from "../shared/dom.js";
import { action, awaitSeen, markAltKeys, takesKeys, unlessBusy, work } from "./keys.js";
import { _ } from "./language.js";
import { crop, over } from "./pictures.js";
import { call, decide, undo } from "./session.js";
import { link } from "./words.js";

const FOOT_PIXELS = 60; // the buttons cover so much of the window

function groupsOf({ kind, ticks, keys }) {
  const nameOf = (symbol) => (ticks ? (symbol ? _("marked") : _("not marked")) : symbol || _("empty"));
  return [...keys, ""].map((symbol) => ({ kind, ticks, keys, symbol, name: nameOf(symbol), nameOf }));
}

/** The first screenful from this group on that has boxes. With `stay`, that of this group even if it has none. */
async function search(root, groups, { group, all, after, stay }) {
  for (let [index, found] = [group, { after }]; ; [index, found] = [index + 1, { after: 0 }]) {
    const { kind, symbol } = groups[index];
    do {
      fill(root, h("p.quiet", _("Looking for boxes…")));
      found = await call("cells", { kind, symbol, doubtful: !all, after: found.after });
    } while (!found.cells.length && found.after !== null && root.isConnected);
    if (found.cells.length || stay || index === groups.length - 1 || !root.isConnected) return { ...found, group: index };
  }
}

export async function gridView(root, { group: wanted = 0, all = "", after = 0, stay = "" }, step) {
  const groups = (await call("grid-groups")).kinds.flatMap(groupsOf);
  if (!groups[wanted]) return fill(root, h("section.card", h("h1", _("Nothing is left here"))));
  // An undo brings back the very tiles, with the corrections that still stand.
  const found = step?.place.only ? { ...step.place, ...await call("cells", { only: step.place.only }) }
    : await search(root, groups, { group: Number(wanted), all, after: Number(after), stay });
  const { cells, group } = found;
  const { ticks, keys, symbol, name, nameOf } = groups[group];
  let cursor = Math.min(found.cursor ?? 0, Math.max(cells.length - 1, 0));

  /** A tile that someone else decided first is greyed, and the others are saved all the same. */
  async function fix(changes) {
    const only = cells.map(({ sheet_page, field, index, doubtful }) => ({ sheet_page, field, index, doubtful }));
    const body = { cells: changes.map(([cell, holds]) => ({ ...cell, symbol: holds })) };
    const { versions } = await decide("fix", body, { only, group, after: found.after, cursor });
    changes.forEach(([cell, holds], at) => Object.assign(cell, versions[at] ? { version: versions[at], holds } : { taken: true }));
    draw();
    if (changes.length === 1 && !versions[0] && changes[0][1] !== symbol) throw new Error(_("This value changed in the meantime, so your answer was not saved."));
  }

  const set = (holds) => fix([[cells[cursor], holds]]);
  const flip = () => set((cells[cursor].holds ?? symbol) ? "" : keys[0]);

  const tiles = await Promise.all(cells.map(async (cell, index) => {
    const region = around([cell.box], 0.22 * cell.box[2]);
    const onclick = unlessBusy(() => ((cursor = index), draw(), ticks && flip()));
    return h("div.tile", { onclick, "data-field": cell.field, "data-sheet_page": cell.sheet_page, "data-index": cell.index },
      await crop(cell.picture, cell.size, region, h("i.outline", { style: over(cell.box, region) })), h("b"));
  }));
  const unseen = new Set(tiles);
  const watch = new IntersectionObserver((changes) => changes.forEach((it) => it.intersectionRatio > 0.7 && unseen.delete(it.target)),
    { threshold: 0.75, rootMargin: `0px 0px -${FOOT_PIXELS}px 0px` });
  tiles.forEach((tile) => watch.observe(tile));

  function draw() {
    tiles.forEach((tile, index) => {
      const { holds = symbol, doubtful, taken = false } = cells[index];
      tile.classList.toggle("cursor", index === cursor);
      tile.classList.toggle("doubt", doubtful && Boolean(all));
      tile.classList.toggle("changed", holds !== symbol);
      tile.classList.toggle("taken", taken);
      tile.lastChild.textContent = holds === symbol ? "" : ticks && holds ? "✓" : holds || _("empty");
    });
  }

  const keyFor = (letter) => !ticks && keys.find((key) => key.toUpperCase() === letter.toUpperCase());

  function take(key) {
    if (!cells.length) return false;
    const across = tiles.filter((tile) => tile.offsetTop === tiles[0].offsetTop).length;
    const right = document.dir === "rtl" ? -1 : 1;
    const move = { ArrowLeft: -right, ArrowRight: right, ArrowUp: -across, ArrowDown: across }[key];
    if (move) {
      cursor = Math.min(Math.max(cursor + move, 0), cells.length - 1);
      tiles[cursor].scrollIntoView({ block: "nearest" });
      draw();
    } else if (key === " ") work(() => (ticks ? flip() : set("")));
    else if (keyFor(key)) work(() => set(keyFor(key)));
    else return false;
    return true;
  }

  function onward() {
    if (found.after !== null) location.hash = link("grid", { group, all, after: found.after });
    else location.hash = group + 1 < groups.length ? link("grid", { group: group + 1, all }) : link("queue", { queue: "check" });
  }

  /** Enter vouches only for tiles that have been on the screen, and first scrolls to any that have not. */
  async function confirm() {
    const rest = cells.filter((cell) => cell.doubtful && !cell.taken && cell.holds === undefined);
    const below = rest.map((cell) => tiles[cells.indexOf(cell)]).find((tile) => unseen.has(tile));
    if (below) return (below.scrollIntoView({ block: "start" }), awaitSeen());
    if (rest.length) await fix(rest.map((cell) => [cell, symbol]));
    onward();
  }

  const chip = (text, current, parameters) => h("a.button.chip", { href: link("grid", { ...parameters, stay: 1 }), "aria-current": current }, text);
  const keypad = [...keys, ""].map((key) => h("button", { onclick: unlessBusy(() => set(key)), tabindex: -1 }, nameOf(key)));
  draw();
  fill(root,
    h("div.row.between",
      h("div.row.chips", groups.map((each, index) => chip(each.name, index === group, { group: index, all }))),
      h("div.row.chips", chip(_("Doubtful"), !all, { group }), chip(_("All"), Boolean(all), { group, all: 1 }))),
    h("section.card.stack",
      h("h1", cells.length ? [_("Read as: {symbol}", { symbol: name }), h("span.badge", number(cells.length))] : _("Nothing is left here")),
      cells.length > 0 && h("p.quiet", ticks ? _("Click a wrong one, or go to it with the arrows and press Space.")
        : _("Click a wrong one, or go to it with the arrows, and type what it holds. Space empties it.")),
      takesKeys(h("div.tiles", tiles), take),
      h("div.stack.foot",
        !ticks && cells.length > 0 && h("div.keypad", keypad),
        h("div.row", cells.length > 0 && action(_("The rest are right"), "Enter", confirm, ".primary"),
          action(cells.length ? _("Skip") : _("Next"), "s,n", onward), action(_("Undo"), "z", undo)))));
  markAltKeys(root, (letter) => cells.length > 0 && Boolean(keyFor(letter)));
  document.activeElement.blur();
}
