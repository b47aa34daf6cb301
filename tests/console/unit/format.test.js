import assert from "node:assert/strict";
import { test } from "node:test";

import { localDay } from "../../../backend/console/shell/format.js";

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
