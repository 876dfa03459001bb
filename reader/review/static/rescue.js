// Lets a person place a form's corners on a page that could not be read.
import { fill, h } from "../shared/dom.js";
import { action, takesKeys } from "./keys.js";
import { _ } from "./language.js";
import { load } from "./pictures.js";
import { decide } from "./session.js";
import { pageName, sentence, source, toast } from "./words.js";

const MARGIN = 0.08; // a corner of the paper may lie off the picture

/** Takes a point of the unit square to the four corners, as a camera would. */
function projection([[x0, y0], [x1, y1], [x2, y2], [x3, y3]]) {
  const [sumX, sumY] = [x0 - x1 + x2 - x3, y0 - y1 + y2 - y3];
  const determinant = (x1 - x2) * (y3 - y2) - (x3 - x2) * (y1 - y2);
  const across = (sumX * (y3 - y2) - sumY * (x3 - x2)) / determinant;
  const down = (sumY * (x1 - x2) - sumX * (y1 - y2)) / determinant;
  return (u, v) => [[x0, x1, x3], [y0, y1, y3]].map(([origin, right, below]) =>
    ((right * (1 + across) - origin) * u + (below * (1 + down) - origin) * v + origin) / (across * u + down * v + 1));
}

export async function rescueCard(page, layouts, onRead, others) {
  const heading = [h("h1", source(page), page.senders.map((name) => h("bdi.badge", { title: _("Sender") }, name))), h("p.notice", sentence(page.reason))];
  const picture = page.pictured && await load(page.id);
  if (!picture) return h("section.stack.unread", heading, h("p", _("No picture is kept")), h("div.row", others));

  let corners = [[0, 0], [1, 0], [1, 1], [0, 1]];
  let chosen = 0;
  const [width, height] = [picture.width, picture.height].map((side) => Math.round(side * (1 + 2 * MARGIN)));
  const canvas = h("canvas", { width, height, role: "img", "aria-label": _("Picture") });
  const onStage = (share) => (share + MARGIN) / (1 + 2 * MARGIN);
  const warning = h("div.stack");
  const choice = h("select", { "aria-label": _("Form"), onchange: () => draw() }, layouts.map((layout) => {
    const kin = layouts.filter(({ form }) => form === layout.form);
    const version = kin.some(({ fingerprint }) => fingerprint !== layout.fingerprint) ? ` · ${layout.fingerprint}` : "";
    return h("option", `${layout.title[0] ?? layout.form}${kin.some(({ number }) => number > 1) ? ` · ${pageName(layout.number)}` : ""}${version}`);
  }));
  choice.selectedIndex = Math.max(0, layouts.findIndex(({ form }) => form === page.form));

  function place(index, x, y) {
    chosen = index;
    corners[index] = [x, y].map((share) => Math.min(Math.max(share, -MARGIN), 1 + MARGIN));
    draw();
  }

  const handles = corners.map((corner, index) => h("span.handle", {
    onpointerdown: (event) => (event.target.setPointerCapture(event.pointerId), place(index, ...corners[index])),
    onpointermove(event) {
      if (!event.target.hasPointerCapture(event.pointerId)) return;
      const frame = canvas.getBoundingClientRect();
      const shares = [(event.clientX - frame.left) / frame.width, (event.clientY - frame.top) / frame.height];
      place(index, ...shares.map((share) => share * (1 + 2 * MARGIN) - MARGIN));
    },
  }, String(index + 1)));

  function draw() {
    const { size, boxes, marks } = layouts[choice.selectedIndex];
    const context = canvas.getContext("2d");
    const project = projection(corners.map(([x, y]) => [onStage(x) * width, onStage(y) * height]));
    context.clearRect(0, 0, width, height);
    context.drawImage(picture, MARGIN * picture.width, MARGIN * picture.height);
    context.beginPath();
    for (const [x, y, wide, high] of [[0, 0, ...size], ...marks, ...boxes]) {
      [[x, y], [x + wide, y], [x + wide, y + high], [x, y + high]].forEach(([u, v], index) =>
        context[index ? "lineTo" : "moveTo"](...project(u / size[0], v / size[1])));
      context.closePath();
    }
    Object.assign(context, { strokeStyle: "#1273d4", lineWidth: Math.max(width, height) / 650 }).stroke();
    handles.forEach((handle, index) => {
      [handle.style.left, handle.style.top] = corners[index].map((share) => `${100 * onStage(share)}%`);
      handle.classList.toggle("cursor", index === chosen);
    });
    fill(warning);
  }

  function take(key, { shiftKey }) {
    const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[key];
    if (step) place(chosen, ...corners[chosen].map((share, axis) => share + step[axis] * (shiftKey ? 0.02 : 0.004)));
    else if (/^[1-4]$/.test(key)) place(key - 1, ...corners[key - 1]);
    else return false;
    return true;
  }

  const reorder = (order) => () => ((corners = order.map((index) => corners[index])), draw());

  async function read(insist) {
    const { fingerprint, number } = layouts[choice.selectedIndex];
    const answer = await decide("rescue", { id: page.id, fingerprint, number, corners: corners.flat(), insist }, { page: page.id });
    if (answer.warning) {
      return fill(warning, h("p.notice.bad", { role: "alert" }, answer.warning),
        h("div.row", action(_("Read it anyway, with every value flagged"), "a", () => read(true))));
    }
    toast(_("The page is read, and its values are in the tables."));
    await onRead();
  }

  draw();
  return h("section.rescue.unread",
    takesKeys(h("div.placing", { style: { maxWidth: `calc((100vh - 10.5rem) * ${width / height})` } }, canvas, handles), take),
    h("div.stack", heading,
      h("label.stack", _("If it is a form, say which:"), choice),
      h("p", _("Drag the four corners to those of the paper, until the blue boxes lie on the printed ones. Corner 1 is the form's top left.")),
      h("p.quiet", _("Or choose a corner with 1 to 4 and move it with the arrows; Shift moves it faster.")),
      h("div.row", action(_("Turn"), "r", reorder([1, 2, 3, 0])), action(_("Mirror"), "m", reorder([1, 0, 3, 2]))),
      h("div.row", action(_("Read it"), "Enter", () => read(false), ".primary"), others), warning));
}
