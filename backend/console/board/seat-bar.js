// One seat's name, team, resources, counts and memories.

import { h, redraw } from "../shell/dom.js";
import { words } from "../shell/format.js";
import { CARD_BACKS } from "../shell/limits.js";
import { name } from "../shell/widgets.js";

/** @import { Catalogue, SeatView } from "../client/wire.js" */
/** @import { Roster } from "./roster.js" */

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
  #hasTeams;

  /**
   * @param {Catalogue} catalogue
   * @param {Roster} roster
   * @param {number} seat
   */
  constructor(catalogue, roster, seat) {
    this.#catalogue = catalogue;
    const [side, team] = [roster.sideOf(seat), roster.teamTitle(seat)];
    this.#hasTeams = team !== "";
    const player = h("span", { class: "player" }, name(roster.names[seat]));
    /** Stands for the seat, in a game whose plays can target one. */
    this.piece = catalogue.seatings.length
      ? h("button", { class: "piece seat", "data-side": side, ...roster.tint(seat) }, player)
      : undefined;
    this.element = h(
      "div",
      { class: `seat-bar ${side}`, "data-seat": seat, ...roster.tint(seat) },
      this.piece ?? player,
      team && h("span", { class: "tag" }, team),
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
    const { resources, shared_resources, team_resources, deck_rules } = this.#catalogue;
    const hasDecks = deck_rules.max_cards > 0;
    const count = (/** @type {string} */ label, /** @type {number} */ value) =>
      h("span", { class: "count", "data-of": label }, h("b", {}, value), ` ${label}`);
    this.element.classList.toggle("acts", seat.acts);
    this.element.classList.toggle("out", seat.eliminated);
    redraw(this.#figures, [seat, left, hidden, memories], () => [
      seat.eliminated && h("span", { class: "tag out" }, "Out"),
      seat.passed && !seat.eliminated && h("span", { class: "tag" }, "Passed"),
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
          : resourcePill(
              this.#hasTeams && team_resources.includes(at) ? `${resource} (team)` : resource,
              seat.resources[at] ?? 0,
              left[at] ?? 0,
            ),
      ),
    ]);
  }
}
