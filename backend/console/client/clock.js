import { CLOCK_SAMPLES } from "./limits.js";

/** An estimate of the server's clock, from the timestamps in its frames. */
export class Clock {
  rttMs = 0;
  /**
   * Each is the server's time minus local time at receipt. Delay only lowers it, so the highest is
   * best.
   * @type {number[]}
   */
  #offsets = [];
  #stale = false;

  /**
   * @param {number} now
   * @param {number} serverTimestamp
   */
  observe(now, serverTimestamp) {
    const kept = this.#stale ? [] : this.#offsets.slice(1 - CLOCK_SAMPLES);
    this.#offsets = [...kept, serverTimestamp - now];
    this.#stale = false;
  }

  /**
   * Lets the next sample replace all others: it may be another node's, or the device may have
   * slept.
   */
  markStale() {
    this.#stale = true;
  }

  /**
   * Unix milliseconds, or 0 before the first reading.
   * @param {number} now
   */
  serverTime(now) {
    return this.#offsets.length && Math.floor(now + Math.max(...this.#offsets) + this.rttMs / 2);
  }
}
