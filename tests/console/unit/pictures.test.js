// The parts of the pages that only calculate.

import assert from "node:assert/strict";
import { test } from "node:test";

import { layOut } from "../../../backend/console/board/grid.js";
import { Projection } from "../../../backend/console/board/projection.js";
import { viewPartway } from "../../../backend/console/board/view-partway.js";
import {
  Catalogue,
  Grid,
  MatchReplay,
  StepResult,
  View,
} from "../../../backend/console/client/wire.js";
import { growth, quantileMs, readHistogram } from "../../../backend/console/overview/histogram.js";
import { MatchAnimation } from "../../../backend/console/replay/match-animation.js";

const TALL = { min: { x: -6_000, y: -8_000 }, max: { x: 6_000, y: 8_000 } };

test("a seat's side is drawn at the bottom of a tall screen and the left of a wide one", () => {
  for (const home of [
    { x: 0, y: -8_000 },
    { x: 0, y: 8_000 },
  ]) {
    assert.deepEqual(new Projection(TALL, { width: 120, height: 160 }, home).toScreen(home), {
      x: 60,
      y: 160,
    });
    const wide = new Projection(TALL, { width: 160, height: 120 }, home);
    assert.deepEqual(wide.toScreen(home), { x: 0, y: 60 });
    assert.deepEqual(wide.toArena(wide.toScreen({ x: 1_000, y: 3_000 })), { x: 1_000, y: 3_000 });
  }
  const upright = new Projection(TALL, { width: 900, height: 160 }, undefined);
  assert.deepEqual(upright.toScreen(TALL.max), { x: 120, y: 0 });
});

test("a grid's first row is at the bottom, and even rows of hexagons lie further right", () => {
  const corners = (/** @type {string} */ shape) =>
    layOut(Grid({ shape, columns: 2, rows: 2, missing: [2] })).cells.map(
      ({ cell, x, y }) => `${cell}: ${x}, ${y.toFixed(2)}`,
    );
  assert.deepEqual(corners("GRID_SHAPE_SQUARE"), ["1: 0, 1.00", "3: 0, 0.00", "4: 1, 0.00"]);
  assert.deepEqual(corners("GRID_SHAPE_HEX"), ["1: 0, 0.87", "3: 0.5, 0.00", "4: 1.5, 0.00"]);
});

/** Entity 1 is hit at tick 10 by a shot, and dies. A cue of 300 ms comes first. */
const matchAnimation = new MatchAnimation(
  Catalogue({ cues: [{ length_ms: 300 }] }),
  MatchReplay({
    config: { fixed_timestep: 20 },
    view: { turn: 1, entities: [{ id: 1, position: { x: 1_000 } }] },
    results: [
      {
        revision: 1,
        events: [
          { kind: "EVENT_KIND_SHOT", cue: 1, target: 2 },
          { kind: "EVENT_KIND_DIED", tick: 10, target: 1 },
        ],
        paths: [{ entity: 2, radius: 100, keyframes: [0, 0, 0, 10, 1_000, 0] }],
        delta: { turn: 2, removed: [1] },
      },
    ],
  }),
);

test("ticks stand still for a cue, and an entity stays until its death", () => {
  const start = matchAnimation.timeOf({ revision: 1, tick: 0 });
  assert.equal(matchAnimation.at(start + 299).frame.tick, 0);
  const { frame } = matchAnimation.at(start + 300 + 5 * 20);
  assert.deepEqual([frame.shots[0].place, frame.view.entities.length], [{ x: 500, y: 0 }, 1]);
  assert.deepEqual(
    matchAnimation.at(matchAnimation.timeOf({ revision: 1, tick: 10 })).frame.view.entities,
    [],
  );
});

test("inside a step, a hand's count follows the cards that are seen to leave it", () => {
  const hand = [1, 2].map((id) => ({ id, zone: "ZONE_HAND" }));
  const played = new MatchAnimation(
    Catalogue({}),
    MatchReplay({
      config: { fixed_timestep: 20 },
      view: { turn: 1, seats: [{ hand_count: 2 }, { hand_count: 3 }], entities: hand },
      results: [
        {
          revision: 1,
          events: [{ kind: "EVENT_KIND_PLAYED", source: 1 }],
          delta: { removed: [1] },
        },
      ],
    }),
  );
  const { seats } = played.at(played.timeOf({ revision: 1, tick: 0 }) + 1).frame.view;
  assert.deepEqual([seats[0].hand_count, seats[1].hand_count], [1, 3]);
});

test("inside a step, the phase moves on, and a play lies on the stack until it is countered", () => {
  const events = [
    { kind: "EVENT_KIND_PHASE_STARTED", name: 2, seat: 1 },
    { kind: "EVENT_KIND_STACKED", source: 1, card: 0, target: 7 },
    { kind: "EVENT_KIND_COUNTERED", target: 1, card: 0 },
  ];
  const step = {
    before: View({ window: { phase: 1 }, entities: [{ id: 1, zone: "ZONE_HAND" }] }),
    result: StepResult({ events }),
    after: View({}),
  };
  const [stacked, countered] = [2, 3].map((passed) => viewPartway(Catalogue({}), step, passed));
  assert.deepEqual([stacked.window?.phase, stacked.window?.active_seat], [3, 1]);
  assert.deepEqual(
    stacked.entities.map(({ zone, stacked }) => [zone, stacked?.targets]),
    [["ZONE_STACK", [7]]],
  );
  assert.deepEqual(countered.entities, []);
});

test("every moment's link leads back to that moment, and one out of range to the nearer end", () => {
  for (const tick of [...Array(11).keys(), undefined]) {
    assert.deepEqual(matchAnimation.at(matchAnimation.timeOf({ revision: 1, tick })).moment, {
      revision: 1,
      tick,
    });
  }
  assert.equal(matchAnimation.at(matchAnimation.timeOf({ revision: 99 })).frame.view.turn, 2);
  assert.equal(matchAnimation.at(matchAnimation.timeOf({ revision: -1 })).moment.revision, 0);
  assert.equal(matchAnimation.at(matchAnimation.timeOf({ revision: 1, tick: 99 })).moment.tick, 10);
});

/** @param {number[]} totals */
const reading = (...totals) =>
  readHistogram(
    ["0.01", "0.1", "+Inf"]
      .map((edge, at) => `wait_seconds_bucket{le="${edge}"} ${totals[at]}`)
      .join("\n"),
    "wait_seconds",
  );

test("quantiles lie inside their bucket, and a restart gives no reading", () => {
  assert.deepEqual(
    [0.25, 0.7, 0.99].map((share) => quantileMs(reading(50, 90, 100), share)),
    [5, 55, 100],
  );
  assert.equal(quantileMs(growth(reading(50, 90, 100), reading(50, 92, 102)), 0.5), 55);
  assert.equal(quantileMs(growth(reading(50, 90, 100), reading(1, 1, 1)), 0.5), undefined);
});
