// Reckons with boxes, each [x, y, width, height].

import { around } from "../shared/common.js";

const MAX_ROWS = 500;

export const centre = ([x, y, width, height]) => [x + width / 2, y + height / 2];
export const contains = ([x, y, width, height], [px, py]) => px >= x && px <= x + width && py >= y && py <= y + height;
export const shifted = ([x, y, width, height], [dx, dy]) => [x + dx, y + dy, width, height];
const area = (box) => box[2] * box[3];
const span = (a, b, axis) => Math.min(a[axis] + a[axis + 2], b[axis] + b[axis + 2]) - Math.max(a[axis], b[axis]);
const shared = (a, b) => Math.max(0, span(a, b, 0)) * Math.max(0, span(a, b, 1));
export const likeness = (a, b) => shared(a, b) / (area(a) + area(b) - shared(a, b));
export const level = (a, b, axis = 1) => span(a, b, axis) > 0.5 * Math.min(a[axis + 2], b[axis + 2]);

/** The boxes that a drag takes in, or that a stroke along a row of them passes through. */
export function sweptBy(drag, found) {
  const inside = found.filter((box) => shared(box, drag) > 0.5 * area(box));
  return inside.length
    ? inside
    : found.filter((box) => contains(drag, centre(box)) && span(box, drag, 0) > 0.5 * box[2]);
}

/** As rows from the top, or with `axis` 0 as columns from the left. Follows a skewed line. */
export function lines(boxes, axis = 1) {
  const found = [];
  for (const box of [...boxes].sort((a, b) => a[1 - axis] - b[1 - axis])) {
    const line = found.find((each) => level(each.at(-1), box, axis));
    line ? line.push(box) : found.push([box]);
  }
  return found.sort((a, b) => a[0][axis] - b[0][axis]);
}

export function split([x, y, width, height], count) {
  const edge = (index) => Math.round(x + (width * index) / count);
  return Array.from({ length: count }, (_, index) => [edge(index), y, edge(index + 1) - edge(index), height]);
}

const twinOf = (box, found) => found.find((other) => likeness(box, other) > 0.55);

/** The nearest place below `row` where most of its found boxes are found again, or nothing. */
function nextRow(row, found) {
  const anchors = row.filter((box) => twinOf(box, found));
  const steps = anchors
    .slice(0, 3)
    .flatMap((anchor) =>
      found
        .filter(
          (box) =>
            box[1] > anchor[1] + 0.7 * anchor[3] &&
            likeness([box[0], 0, box[2], box[3]], [anchor[0], 0, anchor[2], anchor[3]]) > 0.6,
        )
        .map((box) => [box[0] - anchor[0], box[1] - anchor[1]]),
    );
  const fits = (step) => anchors.filter((box) => twinOf(shifted(box, step), found)).length >= 0.7 * anchors.length;
  return steps.sort((a, b) => a[1] - b[1]).find(fits);
}

/**
 * The rows below `row` down to `bottom`, each box on a found one where there is one, and how many of them
 * follow evenly. Given a `pitch`, the rows are that far apart; past the last found row they go on evenly.
 */
export function rowsBelow(row, found, bottom, pitch) {
  const rows = [];
  const foundIn = (boxes) => boxes.filter((box) => twinOf(box, found)).length;
  let [last, usual, even, unbroken] = [row, pitch && [0, pitch], 0, true];
  while (rows.length < MAX_ROWS - 1) {
    const seen = pitch ? undefined : nextRow(last, found);
    usual ||= seen ?? [0, around(row)[3]];
    unbroken &&= Boolean(seen) && seen[1] < 1.8 * usual[1];
    // A row of totals has only some of the boxes. So may a row amid the others, on a poor scan.
    if (unbroken && foundIn(last.map((box) => shifted(box, seen))) >= 0.9 * foundIn(row)) even = rows.length + 1;
    last = last.map((box) => shifted(box, seen ?? usual)).map((box) => twinOf(box, found) ?? box);
    if (around(last)[1] + around(last)[3] > bottom) break;
    rows.push(last.map((box) => box.slice(0, 4).map(Math.round)));
  }
  return { rows, even: Math.min(even, rows.length) };
}
