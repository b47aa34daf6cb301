// A whole match as one stretch of time: its results' animations in a row. It touches no page.

import { ResultAnimation } from "../board/result-animation.js";
import { applyDelta } from "../client/index.js";

/** @import { Catalogue, MatchReplay } from "../client/wire.js" */
/** @import { AnimationFrame } from "../board/result-animation.js" */

/**
 * The board after `revision`, or with a `tick`, inside the step that leads to it.
 * @typedef {{ revision: number, tick?: number }} Moment
 */

/** The pause on each result's final board. */
const REST_MS = 350;

export class MatchAnimation {
  /** @type {{ animation: ResultAnimation, startMs: number }[]} */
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
      const animation = new ResultAnimation(catalogue, config.fixed_timestep, view, result, after);
      this.#scenes.push({ animation, startMs: this.lengthMs });
      this.lengthMs += animation.lengthMs + REST_MS;
      view = after;
    }
  }

  get lastRevision() {
    return this.#scenes.length;
  }

  /**
   * The time one tick forward or back.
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
    const { animation, startMs } = scene;
    return (
      startMs +
      (tick === undefined
        ? animation.lengthMs
        : Math.min(animation.timeOf(Math.max(0, tick)), animation.lengthMs - 1))
    );
  }

  /**
   * @param {number} ms
   * @returns {{ moment: Moment, frame: AnimationFrame, animation: ResultAnimation | undefined }}
   */
  at(ms) {
    const scene = this.#scenes.findLast(({ startMs }) => startMs <= ms);
    if (!scene) {
      const frame = { view: this.#first, passed: 0, tick: 0, places: new Map(), shots: [] };
      return { moment: { revision: 0 }, frame, animation: undefined };
    }
    const { animation, startMs } = scene;
    const frame = animation.frameAt(ms - startMs);
    const tick = ms - startMs < animation.lengthMs ? Math.floor(frame.tick) : undefined;
    return { moment: { revision: animation.result.revision, tick }, frame, animation };
  }
}
