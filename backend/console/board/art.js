// The console has no studio's art, so it draws an emblem from each card's art key.

import { svg } from "../shell/dom.js";

/** @import { CardInfo } from "../client/wire.js" */

/** @param {CardInfo} card */
function seedOf(card) {
  let seed = 0x811c9dc5;
  for (const letter of card.art || card.name)
    seed = Math.imul(seed ^ letter.charCodeAt(0), 0x01000193);
  return Math.imul(seed ^ (seed >>> 15), 0x2c1b3c6d) >>> 0;
}

/** @param {CardInfo} card */
export const hueOf = (card) => seedOf(card) % 360;

/**
 * The colour that the card's art key names, such as "white", or else one of its hue.
 * @param {CardInfo} card
 */
export function colourOf(card) {
  const key = card.art || card.name;
  return /^[a-z]+$/.test(key) && CSS.supports("color", key) ? key : `hsl(${hueOf(card)} 60% 45%)`;
}

/**
 * @param {number} corners
 * @param {number} outer
 * @param {number} inner
 * @param {number} turn In half corners.
 */
function star(corners, outer, inner, turn) {
  return Array.from({ length: corners * 2 }, (_, at) => {
    const angle = (Math.PI * (at + turn)) / corners;
    const radius = at % 2 ? inner : outer;
    return `${(Math.sin(angle) * radius).toFixed(1)},${(-Math.cos(angle) * radius).toFixed(1)}`;
  }).join(" ");
}

/** @param {CardInfo} card */
export function emblem(card) {
  const seed = seedOf(card);
  const roll = (/** @type {number} */ shift, /** @type {number} */ sides) =>
    (seed >>> shift) % sides;
  const corners = 3 + roll(9, 5);
  const flat = Math.cos(Math.PI / corners);
  return svg(
    "svg",
    { class: "emblem", viewBox: "-50 -50 100 100", "aria-hidden": "true" },
    roll(13, 2)
      ? svg("circle", {
          class: "ring",
          r: 41,
          "stroke-dasharray": ["none", "3 7", "22 10"][roll(15, 3)],
        })
      : svg("polygon", { class: "ring", points: star(corners, 45, 45 * flat, 1) }),
    svg("polygon", {
      class: "wide",
      points: star(corners, 36, 36 * flat * (0.45 + roll(18, 4) * 0.18), 0),
    }),
    roll(22, 3)
      ? svg("polygon", {
          class: "core",
          points: star(corners, 20, 7 + roll(25, 3) * 3, roll(28, 2)),
        })
      : svg("circle", { class: "core", r: 9 }),
  );
}
