import assert from "node:assert/strict";
import { test } from "node:test";

import { call } from "../../../backend/console/client/http.js";
import { Player } from "../../../backend/console/client/player.js";
import { Session } from "../../../backend/console/client/wire.js";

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

test("requests whose token expires together share one renewal", async (t) => {
  let renewals = 0;
  t.mock.method(
    globalThis,
    "fetch",
    async (/** @type {string} */ path, /** @type {any} */ { headers }) => {
      if (path === "/v1/sessions") return Response.json({ token: `renewed ${++renewals}` });
      const token = headers.get("authorization");
      if (token === "Bearer old") return Response.json({ code: "token_expired" }, { status: 401 });
      return Response.json({ name: token });
    },
  );
  const player = new Player("", Session({ token: "old" }));

  const answers = await Promise.all([player.me(), player.me(), player.me()]);
  assert.deepEqual(
    answers.map(({ name }) => name),
    Array(3).fill("Bearer renewed 1"),
  );
});

test("open matches are read to their last page", async (t) => {
  const pages = [
    { matches: [{ match_id: "a" }, { match_id: "b", ended_at: "5" }], next_cursor: "b+" },
    { matches: [{ match_id: "c" }] },
  ];
  const fetch = t.mock.method(globalThis, "fetch", async () => Response.json(pages.shift()));

  const open = await new Player("", Session({ token: "t" })).openMatches();
  assert.deepEqual(
    open.map(({ match_id }) => match_id),
    ["a", "c"],
  );
  assert.equal(fetch.mock.calls[1].arguments[0], "/v1/me/matches?state=open&limit=100&cursor=b%2B");
});
