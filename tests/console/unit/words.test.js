// The pages have words for what the wire can say.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { memoryTexts, whyNot } from "../../../backend/console/board/names.js";
import { sentencesOf } from "../../../backend/console/board/sentences.js";
import { Catalogue, Memory, StepResult, View } from "../../../backend/console/client/wire.js";

const catalogue = Catalogue({
  cards: [{ name: "wolf" }, { name: "bolt" }],
  abilities: [{ name: "howl" }],
  resources: ["gold", "pot"],
  shared_resources: [1],
  lanes: ["left", "right"],
  phases: [{ name: "main" }, { name: "block", title: "Blockers" }],
  zones: [{ name: "exile" }, { name: "market" }],
  grid: { columns: 3, rows: 4 },
  modes: [{ name: "burn" }],
  answers: ["call", "fold"],
  events: ["dawn", "harvest"],
  memories: ["charges", "prey"],
});
const view = View({
  entities: [
    { id: 1, card: 0 },
    { id: 2, card: 1 },
    { id: 3, zone: "ZONE_LANE", lane: 2, neutral: true },
  ],
});

test("each event of phases, the stack, zones and places has its sentence", () => {
  /** @type {[kind: string, fields: object, sentence: string | undefined][]} */
  const rows = [
    ["ROUND_STARTED", { amount: 2 }, "Round 2 begins"],
    ["PHASE_ENDED", {}, undefined],
    ["PHASE_STARTED", { name: 1 }, "Phase: Blockers"],
    [
      "STACKED",
      { seat: 1, source: 2, card: 1, target: 1, mode: 1 },
      "Bo stacks Bolt (Burn) on Wolf",
    ],
    ["STACKED", { source: 9, card: 0, name: 1, cell: 7 }, "Ada stacks Howl of Wolf at [1, 3]"],
    ["PASSED", { seat: 1 }, "Bo passes"],
    ["COUNTERED", { source: 1, target: 2, card: 1 }, "Wolf counters Bolt"],
    ["COUNTERED", { target: 2, card: 1 }, "Bolt is countered"],
    ["ACTIVATED", { seat: 1, source: 3, name: 1 }, "Bo uses Howl of Right"],
    ["RESOURCE_CHANGED", { seat: 1, amount: -2 }, "Bo loses 2 gold"],
    ["RESOURCE_CHANGED", { name: 1, amount: 5 }, "Pot rises by 5"],
    ["FIZZLED", { target: 9, card: 0 }, "Wolf fizzles"],
    ["RAISED", { name: 1, target: 1, amount: 3 }, "Harvest: Wolf, 3"],
    ["MOVED", { target: 1, zone: "ZONE_BOARD", cell: 6 }, "Wolf moves to [3, 2]"],
    ["MOVED", { target: 2, zone: "ZONE_DECLARED", declared_zone: 2 }, "Bolt moves to Market"],
    ["SHUFFLED", { declared_zone: 2 }, "Market is shuffled"],
    ["SHUFFLED", { seat: 1 }, "Bo shuffles cards into the deck"],
    ["LANE_CLOSED", { target: 3, amount: 1 }, "Right closes"],
    ["SWAPPED", { source: 1, target: 2 }, "Wolf and Bolt change places"],
    ["PHASE_ENDED", { name: 1 }, "Phase over: Blockers"],
    ["ROUND_ENDED", { amount: 2 }, "Round 2 ends"],
    [
      "LIMIT_REACHED",
      { name: 4 },
      "The match reached its limit of phases or windows, and is decided by score",
    ],
  ];
  const result = StepResult({
    events: rows.map(([kind, fields]) => ({ kind: `EVENT_KIND_${kind}`, ...fields })),
  });
  assert.deepEqual(
    sentencesOf(catalogue, ["Ada", "Bo"], { before: view, result, after: view }),
    rows.map(([, , sentence]) => sentence),
  );
});

test("a memory is told by what it holds", () => {
  const memories = [
    { number: -2 },
    { name: 1, entities: [2], cards: [0], cells: [4], answers: [2] },
  ];
  assert.deepEqual(memoryTexts({ catalogue, players: [] }, view, memories.map(Memory)), [
    "Charges: -2",
    "Prey: Bolt, Wolf, [1, 2], Fold",
  ]);
});

test("each reason for a rejection has words of its own", () => {
  const source = readFileSync(
    new URL("../../../protocol/carom/v1/action.proto", import.meta.url),
    "utf8",
  );
  const codes = [...(source.match(/REJECTION_CODE_\w+(?= = [1-9])/g) ?? [])];
  assert.ok(codes.includes("REJECTION_CODE_BAD_PLACE"));
  assert.equal(new Set(codes.map(whyNot)).size, codes.length);
});
