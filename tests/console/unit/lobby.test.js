import assert from "node:assert/strict";
import { test } from "node:test";

import { Problem } from "../../../backend/console/client/http.js";
import { watchLobby } from "../../../backend/console/client/lobby-watch.js";
import { LobbyInfo } from "../../../backend/console/client/wire.js";

const seats = [{ player_id: "ada" }];

/** @param {object[]} answers Each a LobbyInfo's JSON, or a Problem. */
async function watch(...answers) {
  /** @type {{ asked: number[], told: string[] }} */
  const seen = { asked: [], told: [] };
  const fetchAfter = async (/** @type {number} */ revision) => {
    seen.asked.push(revision);
    const answer = answers.shift() ?? new Problem(404, "not_found", "");
    if (answer instanceof Problem) throw answer;
    return LobbyInfo(answer);
  };
  await watchLobby(
    fetchAfter,
    "ada",
    ({ type }) => seen.told.push(type),
    new AbortController().signal,
  );
  return seen;
}

test("a lobby's watch outlasts failures and quiet spells, and tells each revision once", async (t) => {
  const pause = t.mock.method(globalThis, "setTimeout", queueMicrotask);
  const failures = [0, 429, 503].map((status) => new Problem(status, "", ""));
  assert.deepEqual(
    await watch(
      { revision: 2, seats },
      ...failures,
      { revision: 2, seats },
      { revision: 5, seats },
      { revision: 6, seats, match_id: "m" },
    ),
    { asked: [0, 2, 2, 2, 2, 2, 5], told: ["changed", "changed", "started"] },
  );
  assert.equal(pause.mock.callCount(), 4);
});

test("a lobby's watch ends when the lobby is gone, or the player's seat is", async () => {
  assert.deepEqual((await watch({ revision: 1, seats })).told, ["changed", "closed"]);
  assert.deepEqual((await watch({ revision: 3, seats: [{}] })).told, ["removed"]);
});

test("a lobby's watch follows a server that has gone back", async () => {
  const { asked } = await watch(...[5, 3, 4].map((revision) => ({ revision, seats })));
  assert.deepEqual(asked, [0, 5, 3, 4]);
});
