// What the pages make of seats, teams and placings.

import assert from "node:assert/strict";
import { test } from "node:test";

import { Projection } from "../../../backend/console/board/projection.js";
import { ending } from "../../../backend/console/board/results.js";
import { Roster } from "../../../backend/console/board/roster.js";
import { sentencesOf } from "../../../backend/console/board/sentences.js";
import { placingOf } from "../../../backend/console/client/index.js";
import * as wire from "../../../backend/console/client/wire.js";
import { scenarioInfo, tablesOf, tableTitle } from "../../../backend/console/play/seatings.js";

const NAMES = ["Ada", "Bo", "Cy"];

test("a match with no winner is told as a draw only if it is one", () => {
  /** @type {[reason: string, results: string, sentence: string][]} */
  const rows = [
    ["CONCEDED", "WON LOST WON", "Ada and Cy won by concession"],
    ["RULES", "LOST LOST", "Ada and Bo lost"],
    ["RULES", "DREW LOST DREW", "Ada and Cy drew"],
    ["RULES", "DREW DREW DREW", "A draw"],
    ["NO_SHOW", "", "No show"],
  ];
  for (const [reason, results, sentence] of rows) {
    const seats = results.split(" ").map((result) => ({ result: `SEAT_RESULT_${result}` }));
    const placings = results ? { seats } : undefined;
    assert.equal(
      ending(NAMES, wire.Outcome({ reason: `END_REASON_${reason}`, placings })),
      sentence,
    );
  }
});

test("in a game of two opponents, a placing follows from the winner and the reason", () => {
  const placings = (/** @type {string} */ reason, /** @type {number[]} */ ...[winner]) =>
    [0, 1].map((seat) => {
      const placing = placingOf(wire.Outcome({ reason: `END_REASON_${reason}`, winner }), seat);
      return placing && `${placing.rank} ${placing.result.replace("SEAT_RESULT_", "")}`;
    });
  assert.deepEqual(placings("CONCEDED", 1), ["2 LOST", "1 WON"]);
  assert.deepEqual(placings("RULES"), ["1 DREW", "1 DREW"]);
  assert.deepEqual(placings("FORFEITED"), ["1 LOST", "1 LOST"]);
  assert.deepEqual(placings("ABORTED"), [undefined, undefined]);
});

test("namesakes are told apart, and each opposing team has one colour", () => {
  const seats = [1, 2, 3, 1, 2].map((team, seat) => ({
    team,
    name: NAMES[seat],
    bot: seat > 2 ? "random" : "",
  }));
  const roster = new Roster(seats.map(wire.SeatInfo), 1);
  assert.deepEqual(roster.names, [...NAMES, "Random bot #3", "Random bot #4"]);
  assert.deepEqual(
    [1, ...roster.others].map((seat) => roster.tint(seat)["--side"]),
    ["var(--near)", "var(--far)", "var(--far-2)", "var(--ally)", "var(--far-2)"],
  );
});

test("a seat is named as a target, and so is the way in which it left", () => {
  const view = wire.View({ entities: [{ id: 7, zone: "ZONE_SEAT", owner: 2 }] });
  const events = [
    { kind: "EVENT_KIND_PLAYED", source: 9, card: 0, target: 7 },
    { kind: "EVENT_KIND_ELIMINATED", seat: 2, name: 1 },
    { kind: "EVENT_KIND_ELIMINATED", seat: 1, name: 3 },
  ];
  const step = { before: view, result: wire.StepResult({ events }), after: view };
  assert.deepEqual(sentencesOf(wire.Catalogue({ cards: [{ name: "tax" }] }), NAMES, step), [
    "Ada plays Tax on Cy",
    "Cy is out",
    "Bo forfeits, and is out",
  ]);
});

test("a scenario is offered its own teams, or the seatings that have room for its bots", () => {
  const game = wire.Catalogue({
    seatings: [[1], [2], [1, 1, 1], [3, 2]].map((team_sizes) => ({ team_sizes })),
    scenario_infos: [
      { name: "ambush", bots: [{ seat: 2 }] },
      { name: "fixed", teams: [2, 1, 1] },
    ],
  });
  const tables = (/** @type {string} */ name) => tablesOf(game, scenarioInfo(game, name));
  assert.deepEqual(tables("").map(tableTitle), [
    "Alone",
    "2 together",
    "3, each alone",
    "3 against 2",
  ]);
  assert.deepEqual(tables("ambush"), [
    [1, 2, 3],
    [1, 2, 1, 2, 1],
  ]);
  assert.deepEqual(tables("fixed"), [[2, 1, 1]]);
});

test("each of four sides is at the bottom for its seat, with the next seat on the right", () => {
  const square = { min: { x: -50, y: -50 }, max: { x: 50, y: 50 } };
  const edges = [
    [0, -50],
    [50, 0],
    [0, 50],
    [-50, 0],
  ].map(([x, y]) => ({ x, y }));
  for (const [seat, home] of edges.entries()) {
    const projection = new Projection(square, { width: 300, height: 200 }, home, true);
    assert.deepEqual(projection.toScreen(home), { x: 100, y: 200 });
    assert.deepEqual(projection.toScreen(edges[(seat + 1) % 4]), { x: 200, y: 100 });
  }
});
