// One result laid out in time, so that it can be played or scrubbed. It touches no page.

import { keyframesOf, placeAt } from "../client/index.js";
import { kindOf } from "./names.js";
import { viewPartway } from "./view-partway.js";

/** @import { Catalogue, Point, StepResult, View } from "../client/wire.js" */

/**
 * @typedef {object} AnimationFrame
 * @property {View} view As far as the events have gone. It is the same object until one passes.
 * @property {number} passed How many events have happened.
 * @property {number} tick
 * @property {Map<number, Point>} places Of the entities that have paths.
 * @property {{ place: Point, radius: number, trail: Point[] }[]} shots
 */

/**
 * How long to dwell on an event that has no cue, unless bodies are in flight.
 * @type {Record<string, number>}
 */
const DWELL_MS = {
  PLAYED: 550,
  ACTIVATED: 300,
  REVEALED: 400,
  SUMMONED: 200,
  ATTACKED: 260,
  DAMAGED: 220,
  HEALED: 220,
  DIED: 200,
  DREW: 100,
  MOVED: 250,
  TRANSFORMED: 300,
  STAT_CHANGED: 120,
  TRIGGERED: 200,
  TURN_STARTED: 150,
  PHASE_STARTED: 100,
  STACKED: 400,
  COUNTERED: 400,
  FIZZLED: 300,
  SWAPPED: 300,
  ELIMINATED: 500,
};
const TRAIL_TICKS = 8;

export class ResultAnimation {
  #catalogue;
  #tickMs;
  #paths;
  #beats;
  #lastTick;
  #cached;

  /**
   * @param {Catalogue} catalogue
   * @param {number} tickMs
   * @param {View} before
   * @param {StepResult} result
   * @param {View} after
   */
  constructor(catalogue, tickMs, before, result, after) {
    this.#catalogue = catalogue;
    this.#tickMs = tickMs;
    this.before = before;
    this.result = result;
    this.after = after;
    this.#paths = result.paths
      .map((path) => ({ ...path, keys: keyframesOf(path) }))
      .filter(({ keys }) => keys.length)
      .map((path) => ({
        ...path,
        from: path.keys[0].tick,
        to: path.keys[path.keys.length - 1].tick,
      }));
    let stoodMs = 0;
    this.#beats = result.events.map((event) => {
      const inFlight = this.#paths.some(({ from, to }) => from < event.tick && event.tick < to);
      const cueMs = catalogue.cues[event.cue - 1]?.length_ms ?? 0;
      const atMs = event.tick * tickMs + stoodMs;
      stoodMs += Math.max(cueMs, inFlight ? 0 : (DWELL_MS[kindOf(event)] ?? 0));
      return { tick: event.tick, atMs, untilMs: event.tick * tickMs + stoodMs };
    });
    this.#lastTick = Math.max(result.events.at(-1)?.tick ?? 0, ...this.#paths.map(({ to }) => to));
    this.lengthMs = Math.max(1, this.#lastTick * tickMs + stoodMs);
    this.#cached = { passed: 0, view: before };
  }

  /**
   * When a tick is reached.
   * @param {number} tick
   */
  timeOf(tick) {
    const beat = this.#beats.findLast((beat) => beat.tick < tick);
    return (
      (beat?.untilMs ?? 0) + (Math.min(tick, this.#lastTick) - (beat?.tick ?? 0)) * this.#tickMs
    );
  }

  /**
   * @param {number} ms
   * @returns {AnimationFrame}
   */
  frameAt(ms) {
    if (ms >= this.lengthMs) {
      return {
        view: this.after,
        passed: this.#beats.length,
        tick: this.#lastTick,
        places: new Map(),
        shots: [],
      };
    }
    const passed = this.#beats.findLastIndex(({ atMs }) => atMs <= ms) + 1;
    const beat = this.#beats[passed - 1] ?? { tick: 0, untilMs: 0 };
    const tick = beat.tick + Math.max(0, ms - beat.untilMs) / this.#tickMs;
    if (this.#cached.passed !== passed)
      this.#cached = { passed, view: viewPartway(this.#catalogue, this, passed) };

    /** @type {AnimationFrame} */
    const frame = { view: this.#cached.view, passed, tick, places: new Map(), shots: [] };
    for (const { entity, radius, keys, from, to } of this.#paths) {
      const place = placeAt(keys, tick);
      if (!radius && (from <= tick || !frame.places.has(entity))) frame.places.set(entity, place);
      if (radius && from < tick && tick < to) {
        const bends = keys.filter((key) => key.tick > tick - TRAIL_TICKS && key.tick < tick);
        frame.shots.push({
          place,
          radius,
          trail: [placeAt(keys, tick - TRAIL_TICKS), ...bends, place],
        });
      }
    }
    return frame;
  }
}
