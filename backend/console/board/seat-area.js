// What the board draws for one seat: its bar, its hand and its two rows.

import { h } from "../shell/dom.js";
import { name } from "../shell/widgets.js";
import { SeatBar } from "./seat-bar.js";

/** @import { Catalogue } from "../client/wire.js" */
/** @import { Roster } from "./roster.js" */

/**
 * @param {Catalogue} catalogue
 * @param {Roster} roster
 * @param {number} seat
 */
export function seatArea(catalogue, roster, seat) {
  const half = seat === roster.near ? "near" : "far";
  const row = (/** @type {string} */ style) => h("div", { class: `${style} ${half}` });
  return {
    seat,
    bar: new SeatBar(catalogue, roster, seat),
    hand: row("hand"),
    back: row("row back-row"),
    front: row("row front-row"),
  };
}

/**
 * Lays out the seats that face the viewer. One has the whole width, and several share it.
 * @param {Roster} roster
 * @param {ReturnType<typeof seatArea>[]} areas
 * @returns {{ bars: HTMLElement[], rows: HTMLElement[] }}
 */
export function facingSeats(roster, areas) {
  if (areas.length <= 1) {
    return {
      bars: areas.flatMap(({ bar, hand }) => [bar.element, hand]),
      rows: areas.flatMap(({ back, front }) => [back, front]),
    };
  }
  const bars = areas.map(({ bar, hand }) => h("div", {}, bar.element, hand));
  const rows = areas.map(({ seat, back, front }) =>
    h(
      "section",
      roster.tint(seat),
      h("h3", {}, name(roster.names[seat])),
      h("div", {}, back, front),
    ),
  );
  return {
    bars: [h("div", { class: "facing-bars" }, bars)],
    rows: [h("div", { class: "facing-rows" }, rows)],
  };
}
