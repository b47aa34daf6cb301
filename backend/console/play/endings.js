// What covers the board once there is nothing more to play.

import { ending, resultWord, standings } from "../board/results.js";
import { placingOf } from "../client/index.js";
import { role } from "../shell/admin.js";
import { button, h } from "../shell/dom.js";

/** @import { Bye, Outcome } from "../client/wire.js" */
/** @import { Board } from "../board/board.js" */

/** @type {Record<string, string>} */
const TITLES = { won: "Victory", lost: "Defeat", drew: "Draw" };

/**
 * @param {Board} board
 * @param {Outcome} outcome
 * @param {string} matchId
 */
export function outcomePanel({ roster, near }, outcome, matchId) {
  const result = resultWord(placingOf(outcome, near));
  /** @type {HTMLElement} */
  const panel = h(
    "section",
    { class: `question outcome ${result}`, role: "status" },
    h("h2", {}, TITLES[result] ?? "Match over"),
    h("p", { class: "muted" }, ending(roster.names, outcome)),
    standings(roster, outcome),
    h(
      "div",
      { class: "actions" },
      role() === "admin" && h("a", { class: "button primary", href: "#/play" }, "Play again"),
      role() &&
        h("a", { class: "button", href: `#/replay/${matchId}?seat=${near}` }, "Watch the replay"),
      button("See the board", () => panel.remove(), "quiet"),
    ),
  );
  return panel;
}

/** @param {Bye} bye */
export function closedPanel({ reason, message }) {
  const replaced = reason === "BYE_REASON_REPLACED";
  // As when a bot has taken the seat: another try would be refused too.
  if (reason === "BYE_REASON_FORBIDDEN") {
    return h(
      "section",
      { class: "question", role: "alert" },
      h("h2", {}, "You have no seat in this match"),
      h("p", { class: "muted" }, message),
    );
  }
  return h(
    "section",
    { class: "question", role: "alert" },
    h("h2", {}, replaced ? "Another tab has this seat" : "The server closed the link"),
    !replaced && h("p", { class: "muted" }, message),
    button(replaced ? "Play here" : "Try again", () => location.reload(), "primary"),
  );
}
