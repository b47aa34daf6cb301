import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";

import { encodeFrame } from "../../../backend/console/client/level.js";
import { Link } from "../../../backend/console/client/link.js";
import { keyframesOf, placeAt } from "../../../backend/console/client/path.js";
import { applyDelta, extendedHash, viewHash } from "../../../backend/console/client/view.js";
import * as wire from "../../../backend/console/client/wire.js";

const PROTOCOL = new URL("../../../protocol/", import.meta.url);
const read = (/** @type {string} */ path) => readFileSync(new URL(path, PROTOCOL), "utf8");

test("the view hash matches the vectors that every SDK shares", () => {
  const vectors = JSON.parse(read("vectors/view_hash.json"));
  assert.ok(vectors.length > 0);
  for (const { name, view, view_hash } of vectors)
    assert.equal(viewHash(wire.View(view)), view_hash, name);
});

test("the extended hash matches the vectors that every SDK shares", () => {
  const vectors = JSON.parse(read("vectors/extended_hash.json"));
  assert.ok(vectors.length > 0);
  for (const { name, view, view_hash, extended_hash } of vectors) {
    const hashes = [viewHash(wire.View(view)), extendedHash(wire.View(view))];
    assert.deepEqual(hashes, [view_hash, extended_hash], name);
  }
});

test("only a server that has named level 2 is sent its fields", () => {
  const first = { entity: 4, ability: 1, target: 2, lane: 3, aim: { x: 5, y: 6 }, end_turn: true };
  const later = { mode: 2, further_targets: { ids: [7] }, paid: 3, slot: 1, cell: 9 };
  const play = wire.Play({ ...first, ...later, place: { x: 8 } });
  for (const [frame, atLevel1] of [
    [
      { command: { turn: 3, window: 6, action: { play } } },
      { command: { turn: 3, action: { play: first } } },
    ],
    [{ preview: { id: 9, play } }, { preview: { id: 9, play: first } }],
  ]) {
    assert.deepEqual(JSON.parse(encodeFrame(frame, "carom.v1.json")), atLevel1);
    assert.deepEqual(JSON.parse(encodeFrame(frame, "carom.v1.json.level2")), frame);
  }
});

test("a plain command has no key of level 2, for a relay may pass it to an older node", () => {
  const play = { entity: 4, ability: 0, target: 0, lane: 0, aim: { x: 5, y: 6 }, end_turn: false };
  const frame = { command: { turn: 3, window: 0, action: { play: wire.Play(play) } } };
  assert.deepEqual(JSON.parse(encodeFrame(frame, "carom.v1.json.level2")), {
    command: { turn: 3, action: { play } },
  });
});

test("every field that the client reads is in the .proto files", () => {
  const files = readdirSync(new URL("carom/v1", PROTOCOL));
  const source = files.map((name) => read(`carom/v1/${name}`)).join("\n");
  for (const [name, reader] of Object.entries(wire)) {
    const body = source.match(new RegExp(`^message ${name} \\{$(.*?)^\\}`, "ms"))?.[1] ?? "";
    for (const field of Object.keys(reader({})))
      assert.match(body, new RegExp(` ${field} = \\d+;`), `${name}.${field}`);
  }
});

test("a nonce keeps all 64 bits, and a reason from a later server means reconnect", () => {
  const link = new Link({ token: "t", instance_id: "18446744073709551615" });
  link.advance(0, true);
  link.handle(0, { opened: 1 });
  link.handle(1, {
    socket: 1,
    frame: wire.ServerFrame({ ping: { nonce: "18446744073709551615" } }),
  });
  assert.deepEqual(link.requests.at(-1), { send: { pong: { nonce: "18446744073709551615" } } });

  const frame = wire.ServerFrame({ bye: { reason: "BYE_REASON_NOVEL", novel: 1 } });
  assert.deepEqual(link.handle(2, { socket: 1, frame }), { lost: "BYE_REASON_NOVEL" });
});

test("a delta leaves the old view alone, and one for another view gives nothing", () => {
  const view = wire.View({ entities: [{ id: 4, stats: [3] }] });
  const next = applyDelta(
    view,
    wire.ViewDelta({ entities: [{ id: 2 }], patches: [{ id: 4, stats: [1] }] }),
  );
  assert.deepEqual(
    next?.entities.map(({ id, stats }) => [id, stats]),
    [
      [2, []],
      [4, [1]],
    ],
  );
  assert.deepEqual(view.entities[0].stats, [3]);
  assert.equal(applyDelta(view, wire.ViewDelta({ removed: [5] })), undefined);
});

test("a body moves in straight lines between its keyframes", () => {
  const keyframes = keyframesOf(wire.BodyPath({ keyframes: [3, 1000, -50, 6, -100, 80] }));
  assert.deepEqual(
    [0, 6, 99].map((tick) => placeAt(keyframes, tick)),
    [
      { x: 1000, y: -50 },
      { x: 950, y: -10 },
      { x: 900, y: 30 },
    ],
  );
});
