// A whole match as one stretch of time: its results' reels, end to end. It touches no page.

import { Reel } from "../board/reel.js";
import { applyDelta } from "../client/index.js";

/** @import { Catalogue, MatchReplay } from "../client/wire.js" */
/** @import { Frame } from "../board/reel.js" */

/**
 * The board after `revision`, or with a `tick`, inside the step that leads to it.
 * @typedef {{ revision: number, tick?: number }} Moment
 */

/** The rest on each result's final board. */
const REST_MS = 350;

export class Film {
  /** @type {{ reel: Reel, startMs: number }[]} */
  #scenes = [];
  #first;
  #tickMs;
  lengthMs = REST_MS;

  /**
   * @param {Catalogue} catalogue
   * @param {MatchReplay} replay
   */
  constructor(catalogue, { config, view, results }) {
    this.#first = view;
    this.#tickMs = config.fixed_timestep;
    for (const result of results) {
      const after = applyDelta(view, result.delta);
      if (!after) throw new Error(`Result ${result.revision} does not fit the board before it.`);
      const reel = new Reel(catalogue, config.fixed_timestep, view, result, after);
      this.#scenes.push({ reel, startMs: this.lengthMs });
      this.lengthMs += reel.lengthMs + REST_MS;
      view = after;
    }
  }

  get lastRevision() {
    return this.#scenes.length;
  }

  /**
   * One tick's time on or back.
   * @param {number} ms
   * @param {1 | -1} way
   */
  nudged(ms, way) {
    return Math.min(this.lengthMs, Math.max(0, ms + way * this.#tickMs));
  }

  /**
   * A moment beyond either end is that end.
   * @param {Moment} moment
   */
  timeOf({ revision, tick }) {
    if (revision > this.lastRevision) return this.lengthMs;
    const scene = this.#scenes[revision - 1];
    if (!scene) return 0;
    const { reel, startMs } = scene;
    return (
      startMs +
      (tick === undefined
        ? reel.lengthMs
        : Math.min(reel.timeOf(Math.max(0, tick)), reel.lengthMs - 1))
    );
  }

  /**
   * @param {number} ms
   * @returns {{ moment: Moment, frame: Frame, reel: Reel | undefined }}
   */
  at(ms) {
    const scene = this.#scenes.findLast(({ startMs }) => startMs <= ms);
    if (!scene) {
      const frame = { view: this.#first, passed: 0, tick: 0, places: new Map(), shots: [] };
      return { moment: { revision: 0 }, frame, reel: undefined };
    }
    const { reel, startMs } = scene;
    const frame = reel.frameAt(ms - startMs);
    const tick = ms - startMs < reel.lengthMs ? Math.floor(frame.tick) : undefined;
    return { moment: { revision: reel.result.revision, tick }, frame, reel };
  }
}
