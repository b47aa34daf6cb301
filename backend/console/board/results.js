// How a match ended: as a sentence, and seat by seat.

import { placingOf } from "../client/index.js";
import { h } from "../shell/dom.js";
import { listed, words } from "../shell/format.js";
import { name } from "../shell/widgets.js";

/** @import { Outcome, Placing } from "../client/wire.js" */
/** @import { Roster } from "./roster.js" */

/** @type {Record<string, string>} */
const CAUSES = { END_REASON_CONCEDED: " by concession", END_REASON_FORFEITED: " by forfeit" };

/**
 * "won", "lost" or "drew", or "" for no placing.
 * @param {Placing | undefined} placing
 */
export const resultWord = (placing) =>
  placing?.result.replace("SEAT_RESULT_", "").toLowerCase() ?? "";

/**
 * @param {string[]} names By seat.
 * @param {Outcome} outcome
 */
export function ending(names, outcome) {
  const who = (/** @type {string} */ result) =>
    names.filter((_, seat) => resultWord(placingOf(outcome, seat)) === result);
  const [won, drew, lost] = ["won", "drew", "lost"].map(who);
  const cause = CAUSES[outcome.reason] ?? "";
  if (won.length) return `${listed(won)} won${cause}`;
  if (drew.length) return lost.length ? `${listed(drew)} drew${cause}` : `A draw${cause}`;
  if (lost.length) return `${listed(lost)} lost${cause}`;
  return words(outcome.reason.replace("END_REASON_", "").toLowerCase());
}

/**
 * Each seat's rank and result, best first. Nothing where the winner says it all.
 * @param {Roster} roster
 * @param {Outcome | undefined} outcome
 */
export function standings(roster, outcome) {
  const rows = (outcome?.placings?.seats ?? [])
    .map((placing, seat) => ({ placing, seat }))
    .sort((a, b) => a.placing.rank - b.placing.rank)
    .map(({ placing, seat }) =>
      h(
        "li",
        roster.tint(seat),
        h("b", {}, placing.rank),
        name(roster.names[seat]),
        h("span", { class: "muted" }, roster.teamTitle(seat)),
        h("span", {}, words(resultWord(placing))),
      ),
    );
  return rows.length > 0 && h("ol", { class: "standings", "aria-label": "Standings" }, rows);
}
