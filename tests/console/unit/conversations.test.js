// Holds the web client to protocol/conversations, whose format is in docs/protocol.md.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";

import { MatchCore } from "../../../backend/console/client/match-core.js";
import { QueueCore } from "../../../backend/console/client/queue-core.js";
import { ServerFrame } from "../../../backend/console/client/wire.js";

/** @import { MatchEvent, QueueEvent } from "../../../backend/console/client/events.js" */

const FOLDER = new URL("../../../protocol/conversations/", import.meta.url);

/**
 * The words that follow an event's type in a script.
 * @param {MatchEvent | QueueEvent} event
 */
function detailsOf(event) {
  switch (event.type) {
    case "view":
      return [event.revision, "turn", event.view.turn];
    case "result":
      return [event.result.revision, "turn", event.view.turn];
    case "rewound":
      return [event.from, "to", event.to];
    case "options":
      return [event.options.revision, event.options.sequence_id];
    case "status":
      return [event.status.serial];
    case "acked":
    case "planned":
      return [event.command];
    case "settled":
      return [event.command, ...Object.values(event.fate).slice(0, 2)];
    case "mismatch":
      return [event.revision];
    case "signal":
      return [event.signal.text];
    case "preview":
      return [event.preview.id];
    case "refused":
      return [event.refused.code];
    case "ended":
      return [event.outcome.reason];
    case "waiting":
      return [event.waiting.waited_ms];
    case "paired":
      return [event.paired.match_id];
    case "closed":
      return [event.bye.reason];
    default:
      return [];
  }
}

/**
 * Without the fields that hold their default, so that two spellings of a message are equal.
 * `since` is the one field of a client's frames in which 0 differs from absent.
 * @param {unknown} messages
 */
function canonical(messages) {
  return JSON.parse(JSON.stringify(messages), function (key, value) {
    const isDefault = !value || value.length === 0;
    return isDefault && key !== "" && key !== "since" && !Array.isArray(this) ? undefined : value;
  });
}

/**
 * @param {MatchCore | QueueCore} core
 * @param {any} step
 */
function give(core, { at, input, socket }) {
  if (core instanceof QueueCore) core.leaving ||= "leave" in input;
  else if (input.ready) core.loaded = true;
  else if (input.submit)
    core.submit(input.submit.turn, input.submit.window ?? 0, input.submit.action);
  else if (input.signal || input.preview) core.sendOnce(input);
  core.handle(at, { ...input, socket, frame: input.frame && ServerFrame(input.frame) });
}

/** @param {any} conversation */
function converse({ socket, hello, steps }) {
  const core = socket === "queue" ? new QueueCore(hello) : new MatchCore(hello);
  for (const [index, step] of steps.entries()) {
    const promised = core.wakeAtMs;
    give(core, step);
    const place = `step ${index + 1} at ${step.at}`;
    const requests = canonical(core.link.requests.splice(0));
    const events = core.events
      .splice(0)
      .map((event) => [event.type, ...detailsOf(event)].join(" "));
    assert.deepEqual(
      { place, requests, events },
      { place, requests: canonical(step.requests ?? []), events: step.events ?? [] },
    );
    if (step.input.tick && requests.length)
      assert.ok(promised <= step.at, `${place}: it overslept`);
    assert.ok(core.wakeAtMs > step.at, `${place}: it would spin`);
  }
}

const names = readdirSync(FOLDER);
assert.ok(names.length > 0);
for (const name of names) {
  test(name, () => converse(JSON.parse(readFileSync(new URL(name, FOLDER), "utf8"))));
}

test("a conversation that goes otherwise fails", () => {
  const steps = [{ at: 0, input: { tick: {} }, requests: [{ connect: 2 }] }];
  assert.throws(() => converse({ socket: "match", hello: {}, steps }), assert.AssertionError);
});
