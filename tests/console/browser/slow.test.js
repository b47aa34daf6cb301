// Slow matches, as the web client holds them and as the console shows them.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";

import { openSeat } from "./clicks.js";
import { assertFitsWidth, PHONE, startStack } from "./stack.js";

const DAY_MS = 86_400_000;
const stack = await startStack('[queues.letters]\nruleset = "classic"\npace = "slow"');
after(stack.stop);
stack.publish("workshop", readFileSync(new URL("rulesets/workshop.toml", import.meta.url), "utf8"));

test("the client holds several slow matches, and a new one gets what the player missed", async (t) => {
  const page = await stack.open(t);
  await page.goto(`${stack.url}/healthz`);
  const seen = await page.evaluate(async (server) => {
    const { Player } = await import(`${server}/console/client/index.js`);
    const signIn = (/** @type {string} */ name) =>
      Player.signIn(server, { device_secret: crypto.randomUUID(), name });
    const [ada, bo] = await Promise.all(["Ada", "Bo"].map(signIn));
    /** @type {(player: any, id: string) => Promise<{ match: any, events: any[] }>} */
    const join = (player, id) =>
      new Promise((resolve, reject) => {
        /** @type {any[]} */
        const events = [];
        const match = player.join(id, (/** @type {any} */ event) => {
          events.push(event);
          if (event.type === "joined") resolve({ match, events });
          if (event.type === "closed") reject(new Error(event.bye.message));
        });
      });

    const clocks = { turn_ms: 2_592_000_000, reserve_ms: 2_500_000_000 };
    const alone = await ada.startMatch({ ruleset: "duel", bot: "random", pace: "slow", clocks });
    const declined = await ada.challenge({ player_id: bo.session.player_id, ruleset: "lanes" });
    await bo.declineChallenge(declined.challenge_id);
    await bo.challenge({ player_id: ada.session.player_id, ruleset: "duel" });
    const challenges = await ada.challenges();
    const { match_id } = await ada.acceptChallenge(challenges[0].challenge_id);

    const held = await Promise.all([alone.match_id, match_id].map((id) => join(ada, id)));
    const { status } = held[0].events.find(({ type }) => type === "status");
    await new Promise((resolve) => {
      void held[1].match.send(1, { end_turn: {} });
      const timer = setInterval(
        () =>
          held[1].events.some(({ type }) => type === "planned") && resolve(clearInterval(timer)),
        20,
      );
    });
    for (const { match } of held) match.close();
    await (await join(bo, match_id)).match.send(1, { end_turn: {} });
    const again = await join(new Player(server, ada.session), match_id);

    await ada.joinQueue("letters");
    const queued = (await ada.me()).tickets.map((/** @type {any} */ { queue }) => queue);
    await ada.leaveQueue("letters");
    return {
      clock: [status.deadline - status.clock_starts, status.seats[0].reserve_ms],
      challenges: challenges.map((/** @type {any} */ { state }) => state),
      missed: again.events
        .filter(({ view }) => view)
        .map(({ type, view }) => `${type} ${view.turn}`),
      open: (await ada.openMatches()).map((/** @type {any} */ { pace, deadline }) => [
        pace,
        deadline > 0,
      ]),
      tickets: [queued, (await ada.me()).tickets],
    };
  }, stack.url);
  assert.deepEqual(seen, {
    clock: [2_592_000_000, 2_500_000_000],
    challenges: ["open", "declined"],
    missed: ["view 1", "result 2"],
    open: [
      ["slow", true],
      ["slow", true],
    ],
    tickets: [["letters"], []],
  });
});

test("a clock of days, a standing pass and an extension read well", async (t) => {
  const ada = await stack.admin("/v1/admin/players", { name: "Ada" });
  const { match_id } = await stack.admin("/v1/admin/matches", {
    ruleset: "workshop",
    seats: [{ player_id: ada.player_id }, { bot: "random" }],
    pace: "slow",
    clocks: { turn_ms: 30 * DAY_MS },
  });
  const page = await stack.open(t, PHONE);
  await openSeat(page, stack.url, match_id, ada);
  await page.getByRole("timer").getByText("29 d 23 h").waitFor();
  await page.getByLabel("Pass for me").selectOption("On all responses too");
  await page.locator(".stage[aria-busy=false]").waitFor();
  await page.reload();
  await page.locator(".stage[aria-busy=false]").waitFor();
  assert.equal(
    await page.getByLabel("Pass for me").inputValue(),
    "STANDING_PASS_KIND_ALL_RESPONSES",
  );
  await assertFitsWidth(page);

  const staff = await stack.open(t);
  await staff.goto(stack.link);
  await staff.getByRole("heading", { name: "Play" }).waitFor();
  await staff.goto(`${stack.url}/console#/replay?search=${ada.player_id}`);
  await staff.getByRole("row", { name: /Workshop, slow.*Ada to move by / }).waitFor();

  // A real outage would have to last for over a minute, so one is added to the real story.
  await staff.route("**/story", async (route) => {
    const story = await (await route.fetch()).json();
    const until = Number(story.info.started_at) + 1;
    const extensions = [
      { at: until, from: until - 7_200_000, until, deadline: Date.UTC(2031, 2, 14, 9, 30) },
    ];
    await route.fulfill({ json: { ...story, extensions } });
  });
  await staff.goto(`${stack.url}/console#/replay/${match_id}`);
  await staff
    .getByText("no move for 2 h, so the deadline moved to 2031-03-14 09:30:00.000.")
    .waitFor();
  await staff
    .locator(".commands li", { hasText: /Ada .*standing pass.*\d{4}-\d\d-\d\d / })
    .waitFor();
  assert.equal(await staff.locator(".rule.extension").count(), 1);
  assert.equal(await staff.locator(".track .absence").count(), 0);
});
