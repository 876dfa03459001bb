// Many boxes that were read as the same thing, among which a wrong one stands out.
import { around, number } from "../shared/common.js";
import { fill, h } from "../shared/dom.js";
import { action, HABIT_MS, takesKeys, unlessBusy } from "./keys.js";
import { crop, over } from "./pictures.js";
import { call, decide, undo } from "./session.js";
import { link } from "./words.js";

const GROUPS = [..."0123456789"].map((digit) => ["digit", digit, digit])
  .concat([["digit", "", "empty"], ["mark", "mark", "marked"], ["mark", "", "not marked"]]);

export async function gridView(root, { group = 0, all = "", after = 0 }) {
  const [kind, symbol, name] = GROUPS[group];
  let found = { cells: [], after: Number(after) };
  while (!found.cells.length && found.after !== null && root.isConnected) {
    found = await call("cells", { kind, symbol, doubtful: !all, after: found.after });
    fill(root, h("p.quiet", `Looking for boxes that were read as ${name}…`));
  }
  const { cells } = found;
  let cursor = 0;

  async function fix(changes) {
    const { versions } = await decide("fix", { cells: changes.map(([cell, holds]) => ({ ...cell, symbol: holds })) });
    for (const [sheet_page, field, version] of versions) {
      for (const cell of cells) if (cell.sheet_page === sheet_page && cell.field === field) cell.version = version;
    }
    for (const [cell, holds] of changes) cell.holds = holds;
    draw();
  }

  const set = (holds) => unlessBusy(() => fix([[cells[cursor], holds]]))();
  const flip = () => set((cells[cursor].holds ?? symbol) ? "" : "mark");

  const tiles = await Promise.all(cells.map(async (cell, index) => {
    const region = around([cell.box], 0.22 * cell.box[2]);
    const onclick = () => {
      cursor = index;
      draw();
      if (kind === "mark") flip();
    };
    return h("div.tile", { onclick, "data-field": cell.field, "data-sheet_page": cell.sheet_page, "data-index": cell.index, title: cell.field },
      await crop(cell.picture, cell.size, region, h("i.outline", { style: over(cell.box, region) })), h("b"));
  }));

  function draw() {
    tiles.forEach((tile, index) => {
      const { holds = symbol, doubtful } = cells[index];
      tile.classList.toggle("cursor", index === cursor);
      tile.classList.toggle("doubt", doubtful && Boolean(all));
      tile.classList.toggle("changed", holds !== symbol);
      tile.lastChild.textContent = holds === symbol ? "" : holds === "mark" ? "✓" : holds || "empty";
    });
  }

  function take(key) {
    if (!cells.length) return false;
    const across = tiles.filter((tile) => tile.offsetTop === tiles[0].offsetTop).length;
    const move = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -across, ArrowDown: across }[key];
    if (move) {
      cursor = Math.min(Math.max(cursor + move, 0), cells.length - 1);
      tiles[cursor].scrollIntoView({ block: "nearest" });
      draw();
    } else if (key === " ") kind === "mark" ? flip() : set("");
    else if (kind === "digit" && /^\d$/.test(key)) set(key);
    else return false;
    return true;
  }

  function onward() {
    const next = Number(group) + 1;
    if (found.after !== null) location.hash = link("grid", { group, all, after: found.after });
    else location.hash = next < GROUPS.length ? link("grid", { group: next, all }) : link("queue", { queue: "check" });
  }

  const shownAt = performance.now();
  async function confirm() {
    if (performance.now() - shownAt < HABIT_MS) return;
    const rest = cells.filter((cell) => cell.doubtful && cell.holds === undefined);
    if (rest.length) await fix(rest.map((cell) => [cell, symbol]));
    onward();
  }

  const chip = (text, current, parameters) => h("a.button.chip", { href: link("grid", parameters), "aria-current": current }, text);
  const keypad = [..."0123456789", ""].map((digit) => h("button", { onclick: () => set(digit), tabindex: -1 }, digit || "empty"));
  draw();
  fill(root,
    h("div.row.between",
      h("div.row.chips", GROUPS.map(([, , text], index) => chip(text, index === Number(group), { group: index, all }))),
      h("div.row.chips", chip("Doubtful", !all, { group }), chip("All", Boolean(all), { group, all: 1 }))),
    h("section.card.stack",
      h("h1", cells.length ? `Read as ${name}` : `No ${all ? "" : "doubtful "}box was read as ${name}`, cells.length > 0 && h("span.badge", number(cells.length))),
      cells.length > 0 && h("p.quiet", kind === "mark" ? "Click a wrong one, or go to it with the arrows and press Space."
        : "Click a wrong one, or go to it with the arrows, and type its digit. Space empties it."),
      takesKeys(h("div.tiles", tiles), take),
      h("div.stack.foot",
        kind === "digit" && cells.length > 0 && h("div.keypad", keypad),
        h("div.row", cells.length > 0 && action("The rest are right", "Enter", confirm, ".primary"),
          action(cells.length ? "Skip" : "Next", "s,n", onward), action("Undo", "z", undo)))));
  document.activeElement.blur();
}
