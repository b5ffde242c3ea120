// A reading drawn on its picture. A sighting's place is in shares of the picture's sides.

import { inSigns } from "./cards.js";

function svg(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** In pixels, with `along` heights up the index from its middle. */
function placeOf({ x, y, up }, { width, height }, along = 0) {
  return [(x + along * up[0]) * width, (y + along * up[1]) * height];
}
const heightOf = ({ up }, { width, height }) => Math.hypot(up[0] * width, up[1] * height);
const imageOf = ({ source, width, height }) => svg("image", { href: source, width, height });

/** A touch picks the nearest card, since an index is smaller than a finger. */
export function markedPicture(picture, number, rows, onPick) {
  const here = rows.map((row) => row.filter((seen) => seen.picture === number));
  const marks = here.flatMap((row, at) => {
    const points = row.map((seen) => placeOf(seen, picture, 0.85)).join(" ");
    const label = (seen, text, along) => {
      const [x, y] = placeOf(seen, picture, along);
      const size = 0.5 * heightOf(seen, picture);
      return svg("text", { x, y, "font-size": size, class: seen.sure ? "" : "doubtful" }, text);
    };
    const rings = row
      .filter((seen) => !seen.sure)
      .map((seen) => {
        const [cx, cy] = placeOf(seen, picture);
        return svg("circle", { cx, cy, r: 0.65 * heightOf(seen, picture), class: "doubtful" });
      });
    // At two heights in turn, so that they can be wider than a covered card.
    const names = row.map((seen, n) => label(seen, inSigns(seen.card), n % 2 ? 1.45 : 0.85));
    const title = row.slice(0, 1).map((seen) => label(seen, `row ${at + 1}`, 2.05));
    return [svg("polyline", { points }), ...rings, ...names, ...title];
  });
  const about = { role: "img", "aria-label": "Your picture, with the cards that were read in it" };
  const viewBox = viewOf(here.flat(), picture);
  const drawn = svg("svg", { viewBox, ...about }, imageOf(picture), ...marks);
  drawn.onclick = ({ clientX, clientY }) => {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(drawn.getScreenCTM().inverse());
    const away = (seen) =>
      Math.hypot(...placeOf(seen, picture).map((at, axis) => at - [x, y][axis]));
    onPick(here.flat().sort((one, other) => away(one) - away(other))[0].card);
  };
  return drawn;
}

/** The cards, without the empty table around them. */
function viewOf(sightings, picture) {
  const margin = 3 * heightOf(sightings[0], picture);
  const [[left, right], [top, bottom]] = [picture.width, picture.height].map((side, axis) => {
    const places = sightings.map((seen) => placeOf(seen, picture)[axis]);
    return [
      Math.max(0, Math.min(...places) - margin),
      Math.min(side, Math.max(...places) + margin),
    ];
  });
  return `${left} ${top} ${right - left} ${bottom - top}`;
}

/** The index enlarged, and turned upright. */
export function closeUp(seen, picture) {
  const [[x, y], size] = [placeOf(seen, picture), 1.6 * heightOf(seen, picture)];
  const tilt = Math.atan2(seen.up[0] * picture.width, -seen.up[1] * picture.height);
  const transform = `rotate(${(-tilt * 180) / Math.PI}) translate(${-x} ${-y})`;
  const viewBox = `${-size / 2.2} ${-size / 2} ${size / 1.1} ${size}`;
  const about = { role: "img", "aria-label": "That card in your picture" };
  return svg("svg", { viewBox, ...about }, svg("g", { transform }, imageOf(picture)));
}
