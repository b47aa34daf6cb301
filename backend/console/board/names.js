// From the wire's indexes to the catalogue's words.

import { words } from "../shell/format.js";

/** @import { CardInfo, Catalogue, Entity } from "../client/wire.js" */

/**
 * @param {Catalogue} catalogue
 * @param {{ card: number | undefined } | undefined} holder
 * @returns {CardInfo | undefined} Undefined while it is face down.
 */
export const cardOf = (catalogue, holder) => catalogue.cards[holder?.card ?? -1];

/** @param {CardInfo | undefined} card */
export const titleOf = (card) => (card ? card.title || words(card.name) : "Face-down card");

/**
 * @param {Catalogue} catalogue
 * @param {number} ability From 1.
 */
export const abilityTitle = (catalogue, ability) =>
  words(catalogue.abilities[ability - 1]?.name ?? "ability");

/**
 * The stats worth showing: those that the card or the entity has.
 * @param {Catalogue} catalogue
 * @param {CardInfo} card
 * @param {number[]} current
 */
export function statsOf(catalogue, card, current) {
  return catalogue.stats
    .map((name, index) => ({
      name,
      index,
      value: current[index] ?? 0,
      printed: card.stats[index] ?? 0,
    }))
    .filter(({ value, printed }) => value || printed);
}

/**
 * @param {Catalogue} catalogue
 * @param {number[]} cost
 */
export const costText = (catalogue, cost) =>
  cost.flatMap((amount, at) => (amount ? `${amount} ${catalogue.resources[at]}` : [])).join(", ");

/**
 * All that the entity's face shows, for a screen reader.
 * @param {Catalogue} catalogue
 * @param {Entity} entity
 */
export function describe(catalogue, entity) {
  const card = cardOf(catalogue, entity);
  const stats = card ? statsOf(catalogue, card, entity.stats) : [];
  const tags = entity.tags.map((tag) => catalogue.tags[tag]);
  return [titleOf(card), ...stats.map(({ name, value }) => `${name} ${value}`), ...tags].join(", ");
}

/** @type {Record<string, string>} */
const WHY_NOT = {
  WRONG_TURN: "That turn is over.",
  NOT_YOUR_TURN: "It is not your turn.",
  TURN_ENDED: "You have ended your turn.",
  CHOICE_OPEN: "A choice comes first.",
  CANNOT_PAY: "You cannot pay for it.",
  USED_UP: "It is planned or used up.",
  BAD_TARGET: "It has no target.",
  BAD_AIM: "It cannot be aimed there.",
  NO_ROOM: "There is no room for it.",
  TOO_MANY_PLAYS: "You have no plays left in this turn.",
  OVER_BUDGET: "It takes too much work to check.",
};

/** @param {string} code */
export const whyNot = (code) =>
  WHY_NOT[code.replace("REJECTION_CODE_", "")] ?? "It is not allowed now.";
