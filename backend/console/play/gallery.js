// The cards that a deck may hold, of which one can be picked to try out.

import { face } from "../board/faces.js";
import { fill, h } from "../shell/dom.js";

/** @import { CardInfo, Catalogue } from "../client/wire.js" */

/** @param {CardInfo} card */
const totalCost = ({ cost }) => cost.reduce((sum, amount) => sum + amount, 0);

export class Gallery {
  /** The name of the picked card, or "". */
  picked = "";
  element = h("div", { class: "stack" });

  /**
   * The pick is kept if it is still among the cards.
   * @param {Catalogue} game
   * @param {CardInfo[]} allowed
   */
  show(game, allowed) {
    const cards = allowed.toSorted((a, b) => totalCost(a) - totalCost(b));
    const pick = (/** @type {string} */ name) => {
      this.picked = name;
      for (const [at, piece] of pieces.entries())
        piece.ariaPressed = String(cards[at].name === name);
    };
    const pieces = cards.map((card) =>
      h(
        "button",
        { class: "piece", onclick: () => pick(this.picked === card.name ? "" : card.name) },
        face(game, card, "card"),
      ),
    );
    pick(cards.some(({ name }) => name === this.picked) ? this.picked : "");
    fill(
      this.element,
      cards.length > 0 &&
        h(
          "div",
          { class: "heading" },
          h("h2", {}, `${cards.length} cards`),
          h("p", { class: "muted" }, "Pick one to put it in your deck."),
        ),
      h("div", { class: "gallery" }, pieces),
    );
  }
}
