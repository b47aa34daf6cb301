// How a seat finished, in any game.

/** @import { Outcome, Placing } from "./wire.js" */

const WITH_A_RESULT = ["END_REASON_RULES", "END_REASON_CONCEDED", "END_REASON_FORFEITED"];

/**
 * A game of two opponents sends no placings, so there the placing follows from the winner.
 * @param {Outcome} outcome
 * @param {number} seat
 * @returns {Placing | undefined} Undefined after an end with no result.
 */
export function placingOf({ placings, winner, reason }, seat) {
  if (placings) return placings.seats[seat];
  if (!WITH_A_RESULT.includes(reason)) return undefined;
  if (winner === seat) return { rank: 1, result: "SEAT_RESULT_WON" };
  if (winner !== undefined) return { rank: 2, result: "SEAT_RESULT_LOST" };
  // With no winner, either the rules gave a draw or both seats forfeited at once.
  return {
    rank: 1,
    result: reason === "END_REASON_RULES" ? "SEAT_RESULT_DREW" : "SEAT_RESULT_LOST",
  };
}
