// From the wire's indexes to the catalogue's words.

import { words } from "../shell/format.js";

/** @import { CardInfo, Catalogue, Entity, GameEvent, Memory, View } from "../client/wire.js" */

/** @typedef {{ catalogue: Catalogue, players: string[] }} Naming The players are by seat. */

/** @param {GameEvent} event */
export const kindOf = (event) => event.kind.replace("EVENT_KIND_", "");

/**
 * @param {Catalogue} catalogue
 * @param {{ card: number | undefined } | undefined} holder
 * @returns {CardInfo | undefined} Undefined while it is face down.
 */
export const cardOf = (catalogue, holder) => catalogue.cards[holder?.card ?? -1];

/**
 * Where a ruleset gives no title, the catalogue repeats the name.
 * @param {{ name: string, title: string }} [info] A card, a phase, a format or the like.
 */
export const headingOf = ({ name, title } = { name: "", title: "" }) =>
  title && title !== name ? title : words(name);

/** @param {CardInfo | undefined} card */
export const titleOf = (card) => (card ? headingOf(card) : "Face-down card");

/**
 * @param {Catalogue} catalogue
 * @param {number} ability From 1.
 */
export const abilityTitle = (catalogue, ability) =>
  words(catalogue.abilities[ability - 1]?.name ?? "ability");

/**
 * @param {Catalogue} catalogue
 * @param {number} mode From 1.
 */
export const modeTitle = (catalogue, mode) => words(catalogue.modes[mode - 1]?.name ?? "mode");

/**
 * @param {Catalogue} catalogue
 * @param {number} answer From 1.
 */
export const answerTitle = ({ answers, answer_titles }, answer) =>
  headingOf({ name: answers[answer - 1] ?? "answer", title: answer_titles[answer - 1] ?? "" });

/**
 * @param {Catalogue} catalogue
 * @param {number} prompt An index.
 */
export const promptTitle = ({ prompts, prompt_titles }, prompt) =>
  headingOf({ name: prompts[prompt] || "Choose", title: prompt_titles[prompt] ?? "" });

/**
 * @param {Catalogue} catalogue
 * @param {number} lane From 1.
 */
export const laneTitle = (catalogue, lane) => words(catalogue.lanes[lane - 1] ?? "lane");

/**
 * A cell as a ruleset writes it: its column, then its row.
 * @param {Catalogue} catalogue
 * @param {number} cell From 1.
 */
export function cellTitle({ grid }, cell) {
  const columns = grid?.columns || 1;
  return `[${((cell - 1) % columns) + 1}, ${Math.ceil(cell / columns)}]`;
}

/**
 * A seat goes by its player's name, and a lane that has no card by the lane's.
 * @param {Naming} naming
 * @param {Entity | undefined} entity
 */
export function entityTitle({ catalogue, players }, entity) {
  if (entity?.zone === "ZONE_SEAT") return players[entity.owner];
  const card = cardOf(catalogue, entity);
  return !card && entity?.zone === "ZONE_LANE" ? laneTitle(catalogue, entity.lane) : titleOf(card);
}

/**
 * @param {Naming} naming
 * @param {View} view
 * @param {number} id
 */
export function titleById(naming, view, id) {
  const entity = view.entities.find((entity) => entity.id === id);
  return entity ? entityTitle(naming, entity) : "a card";
}

/**
 * Each memory as its name and what it holds, such as "Prey: Wolf, Bear".
 * @param {Naming} naming
 * @param {View} view
 * @param {Memory[]} memories
 */
export function memoryTexts(naming, view, memories) {
  const { catalogue } = naming;
  return memories.map(({ name, number, entities, cards, cells, answers }) => {
    const members = [
      ...entities.map((id) => titleById(naming, view, id)),
      ...cards.map((card) => titleOf(catalogue.cards[card])),
      ...cells.map((cell) => cellTitle(catalogue, cell)),
      ...answers.map((answer) => answerTitle(catalogue, answer)),
    ];
    return `${words(catalogue.memories[name] ?? "memory")}: ${members.join(", ") || number}`;
  });
}

/**
 * What was chosen for a play, a few words for each thing.
 * @param {Naming} naming
 * @param {View} view
 * @param {{ ability?: number, mode?: number, targets?: number[], paid?: number, lane?: number, cell?: number }} play
 */
export function chosenTexts(naming, view, { ability, mode, targets = [], paid, lane, cell }) {
  const { catalogue } = naming;
  const aimedAt = targets.map((id) => titleById(naming, view, id)).join(", ");
  return [
    ability ? abilityTitle(catalogue, ability) : "",
    mode ? modeTitle(catalogue, mode) : "",
    aimedAt && `on ${aimedAt}`,
    paid ? `paid ${paid}` : "",
    lane ? laneTitle(catalogue, lane) : "",
    cell ? `at ${cellTitle(catalogue, cell)}` : "",
  ].filter(Boolean);
}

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
 * @param {Naming} naming
 * @param {View} view
 * @param {Entity} entity
 */
export function describe(naming, view, entity) {
  const { catalogue } = naming;
  const card = cardOf(catalogue, entity);
  const stats = card ? statsOf(catalogue, card, entity.stats) : [];
  const tags = entity.tags.map((tag) => catalogue.tags[tag]);
  return [
    entityTitle(naming, entity),
    ...stats.map(({ name, value }) => `${name} ${value}`),
    ...tags,
    ...memoryTexts(naming, view, entity.memories),
    ...(entity.cell ? [`at ${cellTitle(catalogue, entity.cell)}`] : []),
  ].join(", ");
}

/** @type {Record<string, string>} */
const WHY_NOT = {
  WRONG_TURN: "That turn is over.",
  NOT_YOUR_TURN: "It is not your turn.",
  TURN_ENDED: "You have ended your turn.",
  CHOICE_OPEN: "A choice comes first.",
  NOT_PLAYABLE: "It is not yours to play.",
  CANNOT_PAY: "You cannot pay for it.",
  USED_UP: "It is planned or used up.",
  BAD_TARGET: "It has no target.",
  BAD_AIM: "It cannot be aimed there.",
  BAD_LANE: "It has no lane to go to.",
  NO_ROOM: "There is no room for it.",
  BAD_ANSWER: "That does not answer the choice.",
  NOTHING_TO_CANCEL: "That play is not planned.",
  UNKNOWN_ACTION: "The server does not know that command.",
  TOO_MANY_PLAYS: "You have no plays left in this turn.",
  OVER_BUDGET: "It takes too much work to check.",
  WRONG_WINDOW: "That came too late: the game has moved on.",
  WRONG_PHASE: "It cannot be played at this point of the turn.",
  MUST_PLAY: "You must make a play before you can pass.",
  BAD_PLACE: "There is no place for it.",
};

/** @param {string} code */
export const whyNot = (code) =>
  WHY_NOT[code.replace("REJECTION_CODE_", "")] ?? "It is not allowed now.";
