// What a game's formats leave to choose from. It touches no page.

import { headingOf } from "../board/names.js";
import { formatAllows } from "../client/catalogue.js";

/** @import { Catalogue } from "../client/wire.js" */

/**
 * Only a game with no default format can be played in none, whose name is "".
 * @param {Catalogue} game
 * @returns {[name: string, title: string][]}
 */
export function formatChoices({ formats, default_format }) {
  /** @type {[string, string][]} */
  const declared = formats.map((format) => [format.name, headingOf(format)]);
  return default_format ? declared : [["", "All cards"], ...declared];
}

/**
 * The collectible cards and the starter decks that a format allows.
 * @param {Catalogue} game
 * @param {string} format
 */
export function allowedIn(game, format) {
  const cards = game.cards.filter((_, card) => formatAllows(game, format, card));
  const names = new Set(cards.map(({ name }) => name));
  return {
    cards: cards.filter(({ collectible }) => collectible && game.deck_rules.max_cards > 0),
    decks: game.starter_decks.filter(
      ({ hero, cards }) => (!hero || names.has(hero)) && cards.every(({ card }) => names.has(card)),
    ),
  };
}
