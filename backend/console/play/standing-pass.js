// The menu that has the server pass for this seat.

import { h } from "../shell/dom.js";

/** @import { CommandAction, Options } from "../client/wire.js" */

const KINDS = [
  ["STANDING_PASS_KIND_UNSPECIFIED", "Never"],
  ["STANDING_PASS_KIND_WHEN_IDLE", "When I have no play"],
  ["STANDING_PASS_KIND_ALL_RESPONSES", "On all responses too"],
];
const HINT = "This is quicker, but the other seats can tell when you had nothing to play.";

export class StandingPassMenu {
  #menu = h(
    "select",
    { disabled: true },
    KINDS.map(([value, text]) => h("option", { value }, text)),
  );
  element = h("label", { class: "standing-pass", title: HINT }, "Pass for me", this.#menu);

  /** @param {(action: CommandAction) => void} send */
  constructor(send) {
    this.#menu.onchange = () => send({ standing_pass: { kind: this.#menu.value } });
  }

  /**
   * Shows what the server holds, or else what is on its way there.
   * @param {Options | undefined} options
   * @param {CommandAction[]} unanswered
   * @param {boolean} isPlaying
   */
  show(options, unanswered, isPlaying) {
    const sent = unanswered.findLast((action) => action.standing_pass)?.standing_pass;
    const kind = sent?.kind ?? options?.standing_pass;
    if (kind && kind !== this.#menu.value) this.#menu.value = kind;
    this.#menu.disabled = !isPlaying;
  }
}
