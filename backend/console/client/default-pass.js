// Passing for a player who has nothing to play.

import { isOpen } from "./options.js";

/** @import { Outbox } from "./outbox.js" */
/** @import { Replica } from "./replica.js" */

export class DefaultPass {
  enabled = false;
  /**
   * The last window that was looked at, or 0. Each is looked at once, so a player who has used up
   * their plays still ends the window by hand.
   */
  #judgedWindow = 0;

  /**
   * The turn and window to pass in, if these are the window's first options and none is open.
   * @param {Replica} replica
   * @param {Outbox} outbox
   */
  takeDue({ view, options }, outbox) {
    const window = view?.window?.id ?? 0;
    const mayPass = options?.can_end_turn && !options.choice;
    if (!this.enabled || !view || !mayPass || window <= this.#judgedWindow) return undefined;
    this.#judgedWindow = window;
    const hasActed = options.plan.length > 0 || outbox.hasOpenIn(window);
    return hasActed || options.plays.some(isOpen) ? undefined : { turn: view.turn, window };
  }

  /** A server that has gone back opens the same windows again. */
  rewind() {
    this.#judgedWindow = 0;
  }
}
