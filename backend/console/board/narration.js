// A result's events as sentences.

import { h } from "../shell/dom.js";
import { words } from "../shell/format.js";
import { abilityTitle, cardOf, titleOf } from "./names.js";
import { kindOf } from "./result-animation.js";

/** @import { Board } from "./board.js" */
/** @import { ResultAnimation } from "./result-animation.js" */

/** @type {Record<string, string>} */
const DESTINATIONS = { ZONE_HAND: " to the hand", ZONE_DECK: " to the deck" };

/** The sentence for each LimitKind, by its number. */
const LIMITS = [
  "The step reached its limit of effects",
  "The step reached its budget of work, and was cut short",
  "The match reached its budget of work, and is decided by score",
  "More happened than can be shown",
];

/**
 * One line for each event, or undefined for one that is not worth a line.
 * @param {Board} board
 * @param {ResultAnimation} animation
 */
export function narrate({ catalogue, players, near }, { before, after, result }) {
  const cards = new Map([...after.entities, ...before.entities].map(({ id, card }) => [id, card]));
  const called = (/** @type {number} */ id) =>
    cards.get(id) === undefined ? "a card" : titleOf(cardOf(catalogue, { card: cards.get(id) }));

  return result.events.map((event) => {
    const { seat, amount, name } = event;
    const kind = kindOf(event);
    const shown = kind === "PLAYED" || kind === "TRIGGERED" ? event.source : event.target;
    if (shown && event.card !== undefined) cards.set(shown, event.card);
    const [player, source, target] = [players[seat], called(event.source), called(event.target)];
    const card = event.card === undefined ? "a card" : titleOf(cardOf(catalogue, event));
    const on = event.target ? ` on ${target}` : "";
    /** @type {Record<string, string>} */
    const sentences = {
      TURN_STARTED: `Turn ${amount}`,
      PLAYED: `${player} plays ${card}${on}`,
      ACTIVATED: `${source} uses ${abilityTitle(catalogue, name)}${on}`,
      REVEALED: `${card} is revealed`,
      SUMMONED: `${card} comes into play`,
      ATTACKED: `${source} attacks ${target}`,
      DAMAGED: `${target} takes ${amount} damage`,
      HEALED: `${target} heals ${amount}`,
      DIED: `${target} is destroyed`,
      DREW: `${player} draws ${card}`,
      DISCARDED: `${player} discards ${card}`,
      CREATED: `${player} gets ${card}`,
      MOVED: `${card} moves${DESTINATIONS[event.zone] ?? ""}`,
      TRANSFORMED: `A card becomes ${card}`,
      STAT_CHANGED: `${target} ${amount < 0 ? "loses" : "gains"} ${Math.abs(amount)} ${catalogue.stats[name]}`,
      TAG_CHANGED: `${target} ${amount ? "gains" : "loses"} ${words(catalogue.tags[name] ?? "")}`,
      SILENCED: `${target} is silenced`,
      CANCELLED: `${source} stops it`,
      CHOICE_MADE: `${player} chooses`,
      LIMIT_REACHED: LIMITS[name] ?? "The step reached a limit",
    };
    const sentence = sentences[kind]?.replace(/^a card/, "A card");
    if (!sentence) return undefined;
    const weight = kind === "PLAYED" || kind === "ACTIVATED" ? "deed" : "";
    return h(
      "li",
      { class: kind === "TURN_STARTED" ? "turn" : `${seat === near ? "near" : "far"} ${weight}` },
      sentence,
    );
  });
}
