// Shows parts of the pages that the store keeps. Boxes are x, y, width and height in the template's pixels.
import { h } from "../shared/dom.js";

const KEPT = 12;
const loaded = new Map();

/** The picture, or null if the store has none. */
export function load(id) {
  const picture = loaded.get(id) ?? fetch(`picture/${encodeURIComponent(id)}`)
    .then((response) => response.blob())
    .then(createImageBitmap)
    .catch(() => (loaded.delete(id), null));
  loaded.delete(id);
  loaded.set(id, picture);
  if (loaded.size > KEPT) loaded.delete(loaded.keys().next().value);
  return picture;
}

export function within([x, y, width, height], size) {
  const [left, top] = [Math.max(x, 0), Math.max(y, 0)];
  return [left, top, Math.min(x + width, size[0]) - left, Math.min(y + height, size[1]) - top];
}

/** The style that lays an element over `box`, in a parent that shows `region`. */
export function over([x, y, width, height], region) {
  const share = (length, axis) => `${(100 * length) / region[axis + 2]}%`;
  return { left: share(x - region[0], 0), top: share(y - region[1], 1), width: share(width, 0), height: share(height, 1) };
}

/** A region of a picture, which fills the width that it is given. */
export async function crop(id, size, region = [0, 0, ...size], ...overlays) {
  const picture = await load(id);
  const style = { aspectRatio: `${region[2]} / ${region[3]}` };
  if (!picture) return h("div.crop.absent", { style }, h("span", "No picture is kept"), overlays);
  const scale = picture.width / size[0];
  const zoom = region[2] * region[3] * scale ** 2 < 1e5 ? 3 : 1; // a canvas enlarges more smoothly than CSS
  const [width, height] = region.slice(2).map((length) => Math.round(length * scale * zoom));
  const canvas = h("canvas", { width, height, role: "img", "aria-label": "Scan" });
  const context = canvas.getContext("2d");
  context.imageSmoothingQuality = "high";
  context.drawImage(picture, ...region.map((length) => length * scale), 0, 0, width, height);
  return h("div.crop", { style }, canvas, overlays);
}
