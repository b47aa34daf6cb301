// One zone off the board: its name, its count, and the cards in it that the viewer can see.

import { arrange, h, redraw, set } from "../shell/dom.js";

/** @import { Entity } from "../client/wire.js" */
/** @import { Child } from "../shell/dom.js" */

/**
 * Splits a zone's cards into runs of neighbours that look alike.
 * @param {Entity[]} entities In the zone's order.
 */
export function pilesOf(entities) {
  /** @type {Entity[][]} */
  const piles = [];
  let lastLook = "";
  for (const entity of entities) {
    const look = JSON.stringify([entity.card, entity.stats, entity.tags, entity.memories]);
    if (look === lastLook) piles[piles.length - 1].push(entity);
    else piles.push([entity]);
    lastLook = look;
  }
  return piles;
}

export class Shelf {
  #count = h("b");
  #cards = h("div", { class: "piles" });
  /** Stands for the cards of a zone in which none can be seen. */
  #faceDown = h(
    "div",
    { class: "pile", title: "Face down" },
    h("span", { class: "face tile back" }),
  );
  /**
   * By the id of their first card.
   * @type {Map<number, HTMLElement>}
   */
  #piles = new Map();

  /**
   * @param {Child} title
   * @param {string} side
   */
  constructor(title, side) {
    this.element = h(
      "section",
      { class: `shelf ${side}` },
      h("h3", {}, title, " ", this.#count),
      this.#cards,
    );
  }

  /**
   * @param {Entity[]} seen In the zone's order.
   * @param {number} count Of all its cards, seen or not.
   * @param {(entity: Entity) => HTMLElement} pieceOf
   */
  show(seen, count, pieceOf) {
    const before = this.#piles;
    this.#piles = new Map();
    for (const alike of pilesOf(seen)) {
      const pile = before.get(alike[0].id) ?? h("div", { class: "pile" });
      arrange(set(pile, { "data-count": alike.length }), alike.map(pieceOf));
      this.#piles.set(alike[0].id, pile);
    }
    set(this.#faceDown, { "data-count": count });
    arrange(this.#cards, count > 0 && !seen.length ? [this.#faceDown] : [...this.#piles.values()]);
    const total = Math.max(count, seen.length);
    redraw(this.#count, total, () => total);
  }
}
