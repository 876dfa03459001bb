// Words and boxes that both the designer and review reckon with. A box is [x, y, width, height].

export const number = (count) => count.toLocaleString("en");
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

const ZEROS = [0x660, 0x6f0, 0x966, 0x9e6]; // Arabic, Persian, Devanagari and Bengali

export const asciiDigits = (text) =>
  text.replace(/\p{Nd}/gu, (digit) => {
    const values = ZEROS.map((zero) => digit.codePointAt(0) - zero);
    return values.find((value) => value >= 0 && value < 10) ?? digit;
  });

/** The smallest box that holds the others, with a margin. */
export function around(boxes, across = 0, down = across) {
  const [left, top] = [0, 1].map((axis) => Math.min(...boxes.map((box) => box[axis])));
  const [right, bottom] = [0, 1].map((axis) => Math.max(...boxes.map((box) => box[axis] + box[axis + 2])));
  return [left - across, top - down, right - left + 2 * across, bottom - top + 2 * down];
}
