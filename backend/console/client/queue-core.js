// The client's side of a queue socket, with no I/O, clock or randomness of its own.

import { Link } from "./link.js";
import { Repeat } from "./repeat.js";

/** @import { Hello } from "./wire.js" */
/** @import { QueueEvent } from "./events.js" */
/** @import { Input } from "./link.js" */

export class QueueCore {
  /** @type {QueueEvent[]} */
  events = [];
  link;
  /**
   * Whether the player has asked to stop waiting. The last event tells whether pairing came first.
   */
  leaving = false;
  #leave = new Repeat();

  /** @param {Hello} hello */
  constructor(hello) {
    this.link = new Link(hello);
  }

  /**
   * @param {number} now
   * @param {Input} input
   */
  handle(now, input) {
    const { link } = this;
    const { frame, stopped } = link.handle(now, input);
    if (frame?.waiting) {
      link.welcome();
      this.events.push({ type: "waiting", waiting: frame.waiting });
    } else if (frame?.paired) {
      link.stop();
      this.events.push({ type: "paired", paired: frame.paired });
    } else if (stopped) this.events.push({ type: "closed", bye: stopped });
    link.advance(now, true);
    if (this.#leave.fire(this.#needsLeave, now, link.clock.rttMs)) link.send({ leave_queue: {} });
  }

  get wakeAtMs() {
    return Math.min(this.link.wakeAtMs, this.#needsLeave ? this.#leave.dueMs : Infinity);
  }

  get #needsLeave() {
    return this.leaving && this.link.phase === "open";
  }
}
