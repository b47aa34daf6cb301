import assert from "node:assert/strict";
import { test } from "node:test";

import { call } from "../../../backend/console/client/http.js";

test("a refusal carries the ban or the lowest build, as numbers", async (t) => {
  const bodies = [
    { code: "banned", ban: { reason: "Win trading", until: "1900000000000" } },
    { code: "update_required", lowest_build: 7 },
  ];
  t.mock.method(globalThis, "fetch", async () => Response.json(bodies.shift(), { status: 403 }));

  await assert.rejects(call("", "/v1/sessions"), {
    ban: { reason: "Win trading", until: 1_900_000_000_000 },
    lowest_build: undefined,
  });
  await assert.rejects(call("", "/v1/matches"), { ban: undefined, lowest_build: 7 });
});
