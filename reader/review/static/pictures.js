// Shows parts of the pages that the store keeps. Boxes are x, y, width and height in the template's pixels.
import { h } from "../shared/dom.js";
import { _ } from "./language.js";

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

/** The style that lays an element over `box`, in a parent that shows `region`. */
export function over([x, y, width, height], region) {
  const share = (length, axis) => `${(100 * length) / region[axis + 2]}%`;
  return { left: share(x - region[0], 0), top: share(y - region[1], 1), width: share(width, 0), height: share(height, 1) };
}

/** A region of a whole page's picture. It fills the width that it is given. */
export async function crop(id, size, region = [0, 0, ...size], ...overlays) {
  const picture = await load(id);
  return drawn(picture, region, picture && region.map((length) => (length * picture.width) / size[0]), overlays);
}

/** A region that the server cut out and sent along with a value. */
export async function sent({ region, jpeg }, ...overlays) {
  const picture = jpeg && await createImageBitmap(new Blob([Uint8Array.from(atob(jpeg), (char) => char.charCodeAt(0))]));
  return drawn(picture, region, picture && [0, 0, picture.width, picture.height], overlays);
}

function drawn(picture, region, pixels, overlays) {
  const style = { aspectRatio: `${region[2]} / ${region[3]}` };
  if (!picture) return h("div.crop.absent", { style }, h("span", _("No picture is kept")), overlays);
  const zoom = pixels[2] * pixels[3] < 5e4 ? 3 : 1; // a canvas enlarges more smoothly than CSS
  const [width, height] = pixels.slice(2).map((length) => Math.round(length * zoom));
  const canvas = h("canvas", { width, height, role: "img", "aria-label": _("Picture") });
  const context = canvas.getContext("2d");
  context.imageSmoothingQuality = "high";
  context.drawImage(picture, ...pixels, 0, 0, width, height);
  return h("div.crop", { style }, canvas, overlays);
}
