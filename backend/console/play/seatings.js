// The ways to fill a match of a game or of one of its scenarios. It touches no page.

import { ScenarioInfo } from "../client/wire.js";

/** @import { Catalogue } from "../client/wire.js" */

/**
 * A scenario that the catalogue says no more about has two seats, and brings their cards.
 * @param {Catalogue} game
 * @param {string} scenario Empty for a plain match.
 */
export const scenarioInfo = (game, scenario) =>
  game.scenario_infos.find(({ name }) => name === scenario) ??
  ScenarioInfo(scenario ? { teams: [1, 2] } : { deals: true });

/**
 * The team of each seat, when teams of these sizes are dealt round the table.
 * @param {number[]} sizes Largest first.
 */
const dealtRound = (sizes) =>
  Array.from({ length: sizes[0] }, (_, round) =>
    sizes.flatMap((size, team) => (size > round ? team + 1 : [])),
  ).flat();

/**
 * Each allowed table that has a seat for a player, as the team of each of its seats.
 * @param {Catalogue} game
 * @param {ScenarioInfo} scenario
 */
export function tablesOf({ seatings }, { teams, bots }) {
  if (teams.length) return [teams];
  const all = seatings.length ? seatings.map(({ team_sizes }) => dealtRound(team_sizes)) : [[1, 2]];
  return all.filter(
    ({ length }) => length > bots.length && bots.every(({ seat }) => seat < length),
  );
}

/** @param {number[]} teams Of each seat. */
export function tableTitle(teams) {
  const sizes = [...new Set(teams)].map((team) => teams.filter((other) => other === team).length);
  if (teams.length === 1) return "Alone";
  if (sizes.length === 1) return `${teams.length} together`;
  return sizes.length === teams.length ? `${teams.length}, each alone` : sizes.join(" against ");
}
