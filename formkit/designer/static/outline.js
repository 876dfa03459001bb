// The list of the form's fields, which can be dragged into another order.

import { fill, h } from "../shared/dom.js";
import { add, canMove, move } from "./arranging.js";
import { childKey, childrenOf, fieldAt, FORM, indexOf, parentOf } from "./tree.js";
import { fieldTitle, typeIcon, typeTitle } from "./words.js";

export function outline(draft, signal) {
  const list = h("div.entries");
  let [dragged, shown] = [null, null];

  /** `place` says, for the half of the element that the pointer is in, into which field and where. */
  function dropping(place) {
    const half = (event) => (event.offsetY > event.currentTarget.offsetHeight / 2 ? "after" : "before");
    return {
      ondragover(event) {
        if (dragged && canMove(draft, dragged, place(half(event))[0])) event.currentTarget.dataset.drop = half(event);
      },
      ondragleave: (event) => delete event.currentTarget.dataset.drop,
      ondrop(event) {
        const side = event.currentTarget.dataset.drop;
        delete event.currentTarget.dataset.drop;
        if (side) move(draft, dragged, ...place(side));
      },
    };
  }

  function entry(path, icon, title, more) {
    const faulty = draft.problemsOf(path).length > 0;
    const attributes = {
      "data-path": path,
      "aria-current": path === draft.selected && "true",
      onclick: () => draft.select(path),
    };
    return h(
      faulty ? "button.entry.faulty" : "button.entry",
      { ...attributes, ...more },
      h("span.icon", { "aria-hidden": "true" }, icon),
      h("span.words", { dir: "auto" }, title),
      faulty && h("span.flag", { title: "Has a mistake" }, "!"),
    );
  }

  function entries(parent, above) {
    return childrenOf(parent).map((field, index) => {
      const path = `${above}.${childKey(parent)}[${index}]`;
      const dragging = {
        title: typeTitle(field.type),
        draggable: "true",
        ondragstart(event) {
          dragged = path;
          event.dataTransfer.setData("text/plain", ""); // Firefox drags nothing without it
        },
        ondragend: () => (dragged = null),
        ...dropping((half) => [parentOf(path), indexOf(path) + (half === "after")]),
      };
      const adder = h(
        "button.adder",
        { onclick: () => add(draft, path), ...dropping(() => [path, childrenOf(fieldAt(draft.data, path)).length]) },
        "columns" in field ? "+ Add a column" : "+ Add a field here",
      );
      return [
        entry(path, typeIcon(field.type), fieldTitle(field, draft.languages[0]), dragging),
        childKey(field) && h("div.inner", entries(field, path), !draft.reference && adder),
      ];
    });
  }

  draft.follow(["edit", "reshape", "check"], signal, () => {
    const focused = list.contains(document.activeElement);
    const anew = h("div", entry(FORM, "⚙", "Form settings"), entries(draft.data, FORM));
    const [olds, news] = [list, anew].map((each) => [...each.querySelectorAll("button")]);
    const shape = (buttons) => String(buttons.map((button) => button.dataset.path ?? button.textContent));
    if (shape(olds) !== shape(news)) fill(list, [...anew.children]);
    else {
      // A button that is replaced between press and release loses its click.
      olds.forEach((old, index) => {
        if (old.isEqualNode(news[index])) return;
        const { className, ariaCurrent, title, childNodes } = news[index];
        fill(Object.assign(old, { className, ariaCurrent, title }), [...childNodes]);
      });
    }
    if (draft.selected === shown && list.isConnected) return;
    shown = draft.selected;
    const current = list.querySelector("[aria-current]");
    current?.scrollIntoView({ block: "nearest" });
    if (focused) current?.focus();
  });
  return h(
    "aside.outline",
    !draft.reference && h("button.primary", { onclick: () => add(draft, FORM) }, "+ Add a field"),
    list,
  );
}
