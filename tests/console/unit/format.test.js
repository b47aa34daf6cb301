import assert from "node:assert/strict";
import { test } from "node:test";

import { countdown, localDay } from "../../../backend/console/shell/format.js";

test("a day ends at the next local midnight, also when the clocks change", () => {
  process.env.TZ = "Europe/Berlin";
  for (const [date, from, to] of [
    ["2026-03-14", "2026-03-13T23:00Z", "2026-03-14T23:00Z"],
    ["2026-03-29", "2026-03-28T23:00Z", "2026-03-29T22:00Z"],
    ["2026-10-25", "2026-10-24T22:00Z", "2026-10-25T23:00Z"],
  ])
    assert.deepEqual(localDay(date), [from, to].map(Date.parse));
  assert.deepEqual(localDay(""), [NaN, NaN]);
});

test("a clock reads in its two largest units, up to 30 days", () => {
  const clocks = [0, 59_001, 3_599_000, 3_599_001, 86_399_000, 90_000_000, 2_592_000_000];
  assert.deepEqual(clocks.map(countdown), [
    "0:00",
    "1:00",
    "59:59",
    "1 h 0 min",
    "23 h 59 min",
    "1 d 1 h",
    "30 d 0 h",
  ]);
});
