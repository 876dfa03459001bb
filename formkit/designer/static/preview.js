// The pages of the real PDF. A click selects a field, and mistakes are marked where they are.

import { counted } from "../shared/common.js";
import { fill, h } from "../shared/dom.js";
import { fieldAt, FORM, holds, ownerOf, parentOf } from "./tree.js";
import { fieldTitle } from "./words.js";

const share = (part, whole) => `${(100 * part) / whole}%`;

/** The line above the pages: all is well, or a button to the next mistake. */
export function verdict(draft, signal, whenSound) {
  const line = h("div.verdict");
  draft.follow(["check"], signal, () => {
    const paths = [...new Set(draft.checked.problems.map((problem) => ownerOf(problem.path)))];
    const next = () => draft.reveal(paths[(paths.indexOf(draft.selected) + 1) % paths.length]);
    fill(
      line,
      paths.length
        ? h("button.notice.bad", { onclick: next }, `${counted(draft.checked.problems.length, "mistake")}: show`)
        : h("span.quiet", whenSound()),
    );
  });
  return line;
}

export function preview(draft, signal) {
  const pages = h("div.sheets");

  function placeOf(path) {
    return path === FORM || draft.checked.regions?.some(({ source }) => source === path)
      ? path
      : placeOf(parentOf(path));
  }

  function region({ source, box: [x, y, width, height] }, size) {
    const field = fieldAt(draft.data, source);
    // A field that cannot be drawn has no place of its own, so its row or table is marked.
    const problem = draft.checked.problems.find(({ path }) => placeOf(ownerOf(path)) === source);
    const style = {
      left: share(x, size[0]),
      top: share(y, size[1]),
      width: share(width, size[0]),
      height: share(height, size[1]),
    };
    return (
      field &&
      h(problem ? "button.region.faulty" : "button.region", {
        style,
        tabindex: -1,
        "data-path": source,
        title: problem ? problem.message : fieldTitle(field),
      })
    );
  }

  function markSelected() {
    const section = draft.selected !== FORM && placeOf(draft.selected) === FORM;
    for (const each of pages.querySelectorAll(".region")) {
      each.classList.toggle(
        "selected",
        section ? holds(draft.selected, each.dataset.path) : each.dataset.path === draft.selected,
      );
    }
  }

  // Only pages in view are drawn. A picture stays in place, so that the old one shows until the new one is there.
  const inView = new Set();
  const watcher = new IntersectionObserver((changes) => {
    for (const { target, isIntersecting } of changes) inView[isIntersecting ? "add" : "delete"](target);
    loadPictures();
  });
  signal.addEventListener("abort", () => watcher.disconnect());

  function loadPictures() {
    const token = draft.checked.preview;
    [...pages.children].forEach((sheet, index) => {
      const address = `preview/${token}/${index}/${Math.round(sheet.clientWidth * Math.max(devicePixelRatio, 1.4))}.png`;
      if (token && inView.has(sheet) && sheet.firstChild.getAttribute("src") !== address)
        sheet.firstChild.src = address;
    });
  }

  function show() {
    const { preview: token, sizes, regions } = draft.checked;
    pages.classList.toggle("stale", !token);
    if (!token) return;
    while (pages.children.length > sizes.length) pages.lastChild.remove();
    sizes.forEach((size, index) => {
      const sheet = pages.children[index] ?? pages.appendChild(h("div.sheet", h("img", { alt: "" }), h("div")));
      watcher.observe(sheet);
      sheet.style.aspectRatio = `${size[0]} / ${size[1]}`;
      fill(
        sheet.lastChild,
        regions.filter((each) => each.page === index + 1).map((each) => region(each, size)),
      );
    });
    loadPictures();
    markSelected();
  }

  pages.onpointerup = (event) => draft.select(event.target.dataset.path ?? FORM);
  draft.follow(["check"], signal, show);
  draft.follow(["reshape"], signal, async () => {
    await draft.checking;
    markSelected();
    const marked = pages.querySelector(".selected");
    const { top, bottom } = marked?.getBoundingClientRect() ?? {};
    if (top > innerHeight - 40 || bottom < 100) marked.scrollIntoView({ block: "center", behavior: "smooth" });
  });
  draft.follow(["reshape"], signal, markSelected);
  const keys = () => draft.checked.key_pages;
  const sound = () =>
    !draft.data.fields.length
      ? "The form is empty. Begin with “Add a field”."
      : draft.checked.sizes
        ? `${counted(draft.checked.sizes.length - keys(), "page")}${keys() ? `, and ${keys()} of codes` : ""}. Click a field to change it.`
        : "";
  return h("section.stage", verdict(draft, signal, sound), pages);
}
