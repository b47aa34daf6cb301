// Plays one `duel` against a bot with the web client, by ending every turn.
//
//   node --experimental-websocket player.js URL [OTHER_URL]
//
// It prints "holding" once it has joined through URL, and waits for a line of input. With OTHER_URL,
// it then plays through that node.

import assert from "node:assert/strict";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";

import { Player } from "../../backend/console/client/index.js";

const THINK_MS = 400;
// The client listens for a page's events, which Node does not have.
globalThis.addEventListener = globalThis.removeEventListener = () => {};

const [url, otherUrl] = process.argv.slice(2);
const player = await Player.signIn(url, { device_secret: crypto.randomUUID(), name: "Web" });
const { match_id } = await player.startMatch({ ruleset: "duel", bot: "random" });

let turn, options, outcome, closed;
let rewinds = 0;
let mismatches = 0;
function listen(event) {
  if (event.view) [turn, options] = [event.view.turn, undefined];
  else if (event.type === "options") options = event.options;
  else if (event.type === "rewound") [rewinds, options] = [rewinds + 1, undefined];
  else if (event.type === "mismatch") mismatches += 1;
  else if (event.type === "ended") outcome = event.outcome;
  else if (event.type === "closed") closed = event.bye;
}

let match = player.join(match_id, listen);
while (!options) await sleep(10);
console.log("holding");
await once(process.stdin, "data");
process.stdin.destroy();
if (otherUrl) {
  match.close();
  closed = undefined;
  match = new Player(otherUrl, player.session).join(match_id, listen);
}

match.ready();
for (await sleep(THINK_MS); !outcome; await sleep(THINK_MS)) {
  assert.equal(closed, undefined);
  const choice = options?.choice;
  if (choice) {
    const picks = [...Array(choice.min_picks).keys()];
    await match.send(turn, { answer: { choice: choice.id, picks } });
  } else if (options?.can_end_turn) await match.send(turn, { end_turn: {} });
}
match.close();
assert.equal(outcome.reason, "END_REASON_RULES");
console.log(`finished turns=${turn} rewinds=${rewinds} view_mismatches=${mismatches}`);
