// A result's events as sentences. It touches no page.

import { words } from "../shell/format.js";
import {
  abilityTitle,
  cardOf,
  cellTitle,
  entityTitle,
  headingOf,
  kindOf,
  laneTitle,
  modeTitle,
  titleOf,
} from "./names.js";

/** @import { Catalogue, Entity, GameEvent, StepResult, View } from "../client/wire.js" */

/** @type {Record<string, string>} */
const ZONES = { ZONE_HAND: "the hand", ZONE_DECK: "the deck", ZONE_DISCARD: "the discards" };

/** The sentence for each LimitKind, by its number. */
const LIMITS = [
  "The step reached its limit of effects",
  "The step reached its budget of work, and was cut short",
  "The match reached its budget of work, and is decided by score",
  "More happened than can be shown",
  "The match reached its limit of phases or windows, and is decided by score",
];

/**
 * How a seat left the match, by the number of its EndReason.
 * @type {Record<number, string>}
 */
const DEPARTURES = { 2: "concedes", 3: "forfeits", 5: "never came" };

/** @param {Entity} entity */
const hasName = ({ card, zone }) =>
  card !== undefined || zone === "ZONE_LANE" || zone === "ZONE_SEAT";

/** The kinds of event whose `card` is their source's. Any other's is its target's. */
const ABOUT_SOURCE = ["PLAYED", "TRIGGERED", "STACKED"];

/** A phase's end goes without saying when one of these follows at once. */
const IMPLY_PHASE_END = ["EVENT_KIND_PHASE_STARTED", "EVENT_KIND_TURN_ENDED"];

/**
 * Where an event took its target, or "".
 * @param {Catalogue} catalogue
 * @param {GameEvent} event
 */
function destination(catalogue, { zone, declared_zone, cell, amount }) {
  if (cell) return cellTitle(catalogue, cell);
  if (declared_zone) return headingOf(catalogue.zones[declared_zone - 1]);
  return ZONES[zone] ?? (catalogue.lanes[amount - 1] ? laneTitle(catalogue, amount) : "");
}

/**
 * One sentence for each event, or undefined for one that is not worth any.
 * @param {Catalogue} catalogue
 * @param {string[]} players By seat.
 * @param {{ before: View, result: StepResult, after: View }} step
 * @returns {(string | undefined)[]}
 */
export function sentencesOf(catalogue, players, { before, result, after }) {
  const known = [...after.entities, ...before.entities].filter(hasName);
  const titles = new Map(
    known.map((entity) => [entity.id, entityTitle({ catalogue, players }, entity)]),
  );
  // A card that was face down is not named before the event that shows it.
  for (const entity of before.entities) if (!hasName(entity)) titles.delete(entity.id);
  // Any seat may use these, so a sentence has to say which did.
  const neutral = new Set(known.filter((entity) => entity.neutral).map(({ id }) => id));
  const called = (/** @type {number} */ id) => titles.get(id) ?? "a card";

  return result.events.map((event, index) => {
    const { seat, amount, name, mode, cell, declared_zone } = event;
    const kind = kindOf(event);
    if (kind === "PHASE_ENDED" && IMPLY_PHASE_END.includes(result.events[index + 1]?.kind))
      return undefined;
    const card = event.card === undefined ? "a card" : titleOf(cardOf(catalogue, event));
    const shown = ABOUT_SOURCE.includes(kind) ? event.source : event.target;
    if (shown && event.card !== undefined) titles.set(shown, card);
    const [player, source, target] = [players[seat], called(event.source), called(event.target)];
    const chosen = [
      mode ? ` (${modeTitle(catalogue, mode)})` : "",
      event.target ? ` on ${target}` : "",
      cell ? ` at ${cellTitle(catalogue, cell)}` : "",
    ].join("");
    const where = destination(catalogue, event);
    const phase = headingOf(catalogue.phases[name]);
    const change = `${amount < 0 ? "loses" : "gains"} ${Math.abs(amount)}`;
    const resource = catalogue.resources[name] ?? "";
    const ability = abilityTitle(catalogue, name);
    const stacked = name ? `${ability} of ${card}` : card;
    /** @type {Record<string, string>} */
    const sentences = {
      TURN_STARTED: `Turn ${amount}`,
      PLAYED: `${player} plays ${card}${chosen}`,
      ACTIVATED: neutral.has(event.source)
        ? `${player} uses ${ability} of ${source}${chosen}`
        : `${source} uses ${ability}${chosen}`,
      REVEALED: `${card} is revealed`,
      SUMMONED: `${card} comes into play${cell ? ` at ${where}` : ""}`,
      ATTACKED: `${source} attacks ${target}`,
      DAMAGED: `${target} takes ${amount} damage`,
      HEALED: `${target} heals ${amount}`,
      DIED: `${target} is destroyed`,
      DREW: `${player} draws ${card}`,
      DISCARDED: `${player} discards ${card}`,
      CREATED: declared_zone ? `${card} is added to ${where}` : `${player} gets ${card}`,
      MOVED: `${target} moves${where && ` to ${where}`}`,
      TRANSFORMED: `A card becomes ${card}`,
      STAT_CHANGED: `${target} ${change} ${catalogue.stats[name]}`,
      RESOURCE_CHANGED: catalogue.shared_resources.includes(name)
        ? `${words(resource)} ${amount < 0 ? "falls" : "rises"} by ${Math.abs(amount)}`
        : `${player} ${change} ${resource}`,
      TAG_CHANGED: `${target} ${amount ? "gains" : "loses"} ${words(catalogue.tags[name] ?? "")}`,
      SILENCED: `${target} is silenced`,
      CANCELLED: `${source} stops it`,
      CHOICE_MADE: `${player} chooses`,
      LIMIT_REACHED: LIMITS[name] ?? "The step reached a limit",
      PHASE_STARTED: `Phase: ${phase}`,
      PHASE_ENDED: `Phase over: ${phase}`,
      ROUND_STARTED: `Round ${amount} begins`,
      ROUND_ENDED: `Round ${amount} ends`,
      PASSED: `${player} passes`,
      STACKED: `${player} stacks ${stacked}${chosen}`,
      COUNTERED: titles.has(event.source)
        ? `${source} counters ${target}`
        : `${target} is countered`,
      FIZZLED: `${target} fizzles`,
      RAISED: `${words(catalogue.events[name] ?? "event")}: ${event.target ? target : player}${amount ? `, ${amount}` : ""}`,
      SHUFFLED: declared_zone ? `${where} is shuffled` : `${player} shuffles cards into the deck`,
      LANE_CLOSED: `${target} ${amount ? "closes" : "opens"}`,
      ELIMINATED: DEPARTURES[name]
        ? `${player} ${DEPARTURES[name]}, and is out`
        : `${player} is out`,
      SWAPPED: `${source} and ${target} change places`,
    };
    return sentences[kind]?.replace(/^a card/, "A card");
  });
}
