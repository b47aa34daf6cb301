// A table of matches, each a link to its replay.

import { ending } from "../board/results.js";
import { Roster } from "../board/roster.js";
import { MatchPage } from "../client/wire.js";
import { json } from "../shell/admin.js";
import { h } from "../shell/dom.js";
import { dateTime, duration, listed, words } from "../shell/format.js";
import { withQuery } from "../shell/route.js";
import { name, table } from "../shell/widgets.js";

/** @import { MatchInfo } from "../client/wire.js" */
/** @import { Child } from "../shell/dom.js" */

const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;

/**
 * @param {{ search?: string | null, [key: string]: string | number | null | undefined }} filter
 *   `search` is a match's id, a player's id or a player's name.
 */
export async function findMatches({ search, ...filter }) {
  if (search && UUID.test(search)) {
    const match = await json(`/v1/admin/matches/${search}`).catch((error) => {
      if (error.status !== 404) throw error;
    });
    if (match) return MatchPage({ matches: [match] });
  }
  return MatchPage(await json(withQuery("/v1/admin/matches", { ...filter, player: search })));
}

/**
 * How a match ended or, if it is slow and goes on, whose move it is and by when.
 * @param {MatchInfo} match
 */
export function resultOf({ seats, outcome, pace, deadline }) {
  const { names } = new Roster(seats);
  if (outcome) return ending(names, outcome);
  if (pace !== "slow") return "Live";
  const awaited = names.filter((_, seat) => seats[seat].awaited);
  const by = deadline ? ` by ${dateTime(deadline)}` : "";
  return awaited.length ? `${listed(awaited)} to move${by}` : "Under way";
}

/**
 * Who played, team by team.
 * @param {MatchInfo} match
 */
export function versus({ seats }) {
  const { teams, names } = new Roster(seats);
  const link = (/** @type {string} */ text) => h("span", { class: "muted" }, text);
  return teams.flatMap((members, team) =>
    members.flatMap((seat, at) => [
      at > 0 ? link(" & ") : team > 0 && link(" v "),
      name(names[seat]),
    ]),
  );
}

/**
 * The game, the scenario and the format if there are any, and the pace if it is slow.
 * @param {MatchInfo} match
 */
export const gameOf = ({ ruleset, scenario, format, pace }) =>
  [ruleset, scenario].filter(Boolean).map(words).join(": ") +
  (format && `, ${words(format)} format`) +
  (pace === "slow" ? ", slow" : "");

/**
 * @param {MatchInfo[]} matches
 * @param {string} whenEmpty
 * @param {(match: MatchInfo) => Child} [actionOnLive]
 */
export const matchTable = (matches, whenEmpty, actionOnLive) =>
  table(
    ["Match", "Game", "Started", "Result"],
    matches.map((match) => [
      h("a", { href: `#/replay/${match.match_id}`, title: match.match_id }, versus(match)),
      gameOf(match),
      h(
        "span",
        { class: "muted" },
        dateTime(match.started_at),
        match.ended_at > 0 && `, for ${duration(match.ended_at - match.started_at)}`,
      ),
      match.ended_at === 0
        ? h(
            "span",
            { class: "spread" },
            h("span", { class: "state good" }, resultOf(match)),
            actionOnLive?.(match),
          )
        : resultOf(match),
    ]),
    whenEmpty,
  );
