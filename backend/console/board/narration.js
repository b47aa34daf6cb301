// A result's events as lines of a log.

import { h } from "../shell/dom.js";
import { kindOf } from "./names.js";
import { sentencesOf } from "./sentences.js";

/** @import { Board } from "./board.js" */
/** @import { ResultAnimation } from "./result-animation.js" */

const DEEDS = ["PLAYED", "ACTIVATED", "STACKED", "ELIMINATED"];

/**
 * One line for each event, or undefined for one that is not worth a line.
 * @param {Board} board
 * @param {ResultAnimation} animation
 */
export function narrate({ catalogue, players, roster }, animation) {
  return sentencesOf(catalogue, players, animation).map((sentence, index) => {
    if (!sentence) return undefined;
    const event = animation.result.events[index];
    const kind = kindOf(event);
    if (kind === "TURN_STARTED") return h("li", { class: "turn" }, sentence);
    if (/^(PHASE|ROUND)_/.test(kind)) return h("li", { class: "phase" }, sentence);
    return h("li", { class: DEEDS.includes(kind) && "deed", ...roster.tint(event.seat) }, sentence);
  });
}
