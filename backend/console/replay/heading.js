// Who played, how it ended, and whether the record is untouched.

import { standings } from "../board/results.js";
import { Roster } from "../board/roster.js";
import { json, request } from "../shell/admin.js";
import { button, fill, h } from "../shell/dom.js";
import { dateTime } from "../shell/format.js";
import { complain, failure } from "../shell/notices.js";
import { gameOf, resultOf, versus } from "./match-list.js";
import { Verdict } from "./records.js";

/** @import { MatchInfo } from "../client/wire.js" */

/** @param {Verdict} verdict */
function verdictLine({ verified, signed, entries, damage }) {
  if (verified) {
    const signature = signed ? "signature" : "no signature yet";
    return [
      h("b", { class: "state good" }, "Verified"),
      ` ${entries} entries, chain, hashes and ${signature}`,
    ];
  }
  const where = damage ? ` at entry ${damage.seq}` : "";
  return [h("b", { class: "state bad" }, `Not verified${where}`), ` ${damage?.reason ?? ""}`];
}

/** @param {string} matchId */
async function download(matchId) {
  const file = await (await request(`/v1/admin/matches/${matchId}/export`)).blob();
  const href = URL.createObjectURL(file);
  h("a", { href, download: `${matchId}.carom` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * @param {MatchInfo} match
 * @param {HTMLElement[]} actions
 */
export function heading(match, ...actions) {
  const verdict = h("div", { class: "verdict", role: "status" }, "Verifying…");
  json(`/v1/admin/matches/${match.match_id}/verdict`).then(
    (answer) => fill(verdict, verdictLine(Verdict(answer))),
    (error) => fill(verdict, failure(error)),
  );
  return h(
    "section",
    { class: "panel summary", "aria-label": "Match" },
    h("h1", {}, versus(match)),
    h("p", {}, resultOf(match)),
    standings(new Roster(match.seats), match.outcome),
    h("p", { class: "muted" }, `${gameOf(match)} · ${dateTime(match.started_at)}`),
    h("code", {}, match.match_id),
    verdict,
    h(
      "div",
      { class: "actions" },
      actions,
      button("Export", () => download(match.match_id).catch(complain)),
    ),
  );
}
