// One seat's name, resources, counts and memories.

import { h, redraw } from "../shell/dom.js";
import { words } from "../shell/format.js";
import { CARD_BACKS } from "../shell/limits.js";
import { name } from "../shell/widgets.js";

/** @import { Catalogue, SeatView } from "../client/wire.js" */

/**
 * @param {string} resource
 * @param {number} has
 * @param {number} keeps What remains once the plan is paid for.
 */
export const resourcePill = (resource, has, keeps) =>
  h(
    "span",
    { class: "resource" },
    h("b", {}, keeps === has ? has : `${keeps}/${has}`),
    ` ${words(resource)}`,
  );

export class SeatBar {
  /** For a word on the seat's presence or turn. */
  note = h("span", { class: "note" });
  #figures = h("span", { class: "figures" });
  #catalogue;

  /**
   * @param {Catalogue} catalogue
   * @param {string} player
   * @param {"near" | "far"} side
   */
  constructor(catalogue, player, side) {
    this.#catalogue = catalogue;
    this.element = h(
      "div",
      { class: `seat-bar ${side}` },
      h("span", { class: "player" }, name(player)),
      this.note,
      this.#figures,
    );
  }

  /**
   * @param {SeatView} seat
   * @param {number[]} left The resources that remain once the plan is paid for.
   * @param {number} hidden How many cards of the hand the viewer cannot see.
   * @param {string[]} memories
   */
  show(seat, left, hidden, memories) {
    const { resources, shared_resources, deck_rules } = this.#catalogue;
    const hasDecks = deck_rules.max_cards > 0;
    const count = (/** @type {string} */ label, /** @type {number} */ value) =>
      h("span", { class: "count", "data-of": label }, h("b", {}, value), ` ${label}`);
    this.element.classList.toggle("acts", seat.acts);
    redraw(this.#figures, [seat, left, hidden, memories], () => [
      seat.passed && h("span", { class: "tag" }, "Passed"),
      memories.map((text) => h("span", { class: "tag" }, text)),
      hidden > 0 &&
        h(
          "span",
          { class: "backs" },
          Array.from({ length: Math.min(hidden, CARD_BACKS) }, () => h("i")),
        ),
      (hasDecks || seat.hand_count > 0) && count("hand", seat.hand_count),
      (hasDecks || seat.deck_count > 0) && count("deck", seat.deck_count),
      seat.discard_count > 0 && count("discards", seat.discard_count),
      seat.secret_count > 0 && count("secret", seat.secret_count),
      resources.flatMap((resource, at) =>
        shared_resources.includes(at)
          ? []
          : resourcePill(resource, seat.resources[at] ?? 0, left[at] ?? 0),
      ),
    ]);
  }
}
