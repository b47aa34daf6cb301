// Matches of more or fewer seats than two, and the client's lobbies and parties.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";

import { concede, nextDemand, openSeat, press, startMatch } from "./clicks.js";
import { assertFitsWidth, PHONE, startStack } from "./stack.js";

/** @import { Page } from "playwright-core" */

const stack = await startStack('[queues.pairs]\nruleset = "carrom"\nteams = [2, 2]');
after(stack.stop);
stack.publish("council", readFileSync(new URL("rulesets/council.toml", import.meta.url), "utf8"));

/** @type {(page: Page, seat: number) => ReturnType<Page["locator"]>} */
const barOf = (page, seat) => page.locator(`.seat-bar[data-seat="${seat}"]`);

/** @type {(page: Page, title: string) => Promise<void>} */
async function pickCard(page, title) {
  await nextDemand(page);
  await page.locator(".playable", { hasText: title }).click();
}

test("a seat is targeted and chosen, a team shares, and the replay ranks every seat", async (t) => {
  const page = await stack.open(t);
  const id = await startMatch(page, stack.link, { game: "council", seating: "2 against 2" });
  await pickCard(page, "Banish");
  assert.deepEqual(await page.locator(".piece.target").allTextContents(), [
    "Random bot #1",
    "Random bot #3",
  ]);
  await barOf(page, 3).getByRole("button").click();
  await barOf(page, 3).getByText("Out").waitFor();
  await page.locator(".log").getByText("Ada plays Banish on Random bot #3").waitFor();

  await pickCard(page, "Bribe");
  await press(page, "Play");
  await page.locator(".candidate", { hasText: "#2" }).click();
  await press(page, "Confirm");
  await barOf(page, 2).getByText("33 Gold").waitFor();
  await barOf(page, 0).getByText("5 Fame (team)").waitFor();
  assert.deepEqual(await page.locator(".shelf h3", { hasText: "Chest" }).allTextContents(), [
    "Team 1: Chest 1",
    "Team 2: Chest 0",
  ]);

  await press(page, "Pass");
  await page.getByRole("heading", { name: "Victory" }).waitFor();
  await page.locator(".readout div", { hasText: /^Mismatches0$/ }).waitFor();
  await page.goto(`${stack.url}/console#/replay?search=Ada&outcome=won`);
  await page.getByRole("cell", { name: "Ada and Random bot #2 won" }).waitFor();
  await page.goto(`${stack.url}/console#/replay/${id}?seat=3&revision=99`);
  await page.getByText("Verified", { exact: true }).waitFor();
  await page.locator(".seat-bar.near.out", { hasText: "#3" }).waitFor();
  assert.equal(await page.locator(".tracks .track").count(), 4);
  assert.deepEqual(await page.locator(".standings li").allTextContents(), [
    "1AdaTeam 1Won",
    "1Random bot #2Team 1Won",
    "2Random bot #1Team 2Lost",
    "2Random bot #3Team 2Lost",
  ]);
});

test("eight seats fit a phone, and one that concedes watches the rest", async (t) => {
  const page = await stack.open(t, PHONE);
  await startMatch(page, stack.link, {
    game: "council",
    seating: "8, each alone",
    others: "A second tab",
  });
  const second = await stack.open(t);
  await second.goto(
    (await page.getByRole("link", { name: "Open it in a new tab" }).getAttribute("href")) ?? "",
  );
  await second.locator(".stage[aria-busy=false]").waitFor();
  assert.equal(await page.locator(".seat-bar").count(), 8);
  await assertFitsWidth(page);

  await concede(second);
  await second.getByText("You are out.").waitFor();
  await barOf(page, 1).getByText("Out").waitFor();
  await press(page, "Pass");
  await page.getByRole("heading", { name: "Draw" }).waitFor();
  await second.getByRole("heading", { name: "Defeat" }).waitFor();
});

test("a tutorial instructs each turn, and an encounter starts with the number that it is given", async (t) => {
  const page = await stack.open(t);
  await startMatch(page, stack.link, { game: "delve", scenario: "Tutorial" });
  await page.locator(".instruction", { hasText: "Brace" }).waitFor();
  await press(page, "Pass");
  await page.locator(".instruction", { hasText: "Slashes" }).waitFor();

  await page.getByRole("link", { name: "Play", exact: true }).click();
  await page.getByLabel("Scenario").selectOption({ label: "Wyrm den" });
  await page.getByLabel("Health left").fill("17");
  await press(page, "Start match");
  await page.locator('.back-row.near [aria-label*="health 17"]').waitFor();
});

test("a lobby's host is told of each change, until its match starts", async (t) => {
  const page = await stack.open(t);
  await page.goto(`${stack.url}/healthz`);
  const seen = await page.evaluate(async (server) => {
    const { Player } = await import(`${server}/console/client/index.js`);
    const signIn = (/** @type {string} */ name) =>
      Player.signIn(server, { device_secret: crypto.randomUUID(), name });
    const [host, guest] = await Promise.all(["Host", "Guest"].map(signIn));
    const { code } = await host.openLobby({ ruleset: "council", seating: { team_sizes: [2, 2] } });
    const changes = [
      () => guest.joinLobby(code),
      () => guest.leaveLobby(code),
      () => guest.joinLobby(code),
      () => guest.changeLobby(code, { move_to: 2 }),
      ...[1, 3].map((seat) => () => host.changeLobby(code, { add_bot: { seat, name: "random" } })),
      () => guest.changeLobby(code, { ready: true }),
      () => host.changeLobby(code, { ready: true }),
    ];
    /** @type {string[]} */
    const told = [];
    // Each change is made only once the last has been told.
    await new Promise((resolve, reject) =>
      host.watchLobby(code, (/** @type {any} */ { type, lobby, problem }) => {
        if (problem) return reject(problem);
        const seats = lobby.seats.map(
          (/** @type {any} */ seat) => (seat.bot || seat.name) + (seat.ready ? "!" : ""),
        );
        told.push(`${type} ${seats}`);
        if (type === "changed") changes.shift()?.().catch(reject);
        else resolve(undefined);
      }),
    );
    return told;
  }, stack.url);
  assert.deepEqual(seen, [
    "changed Host,,,",
    "changed Host,Guest,,",
    "changed Host,,,",
    "changed Host,Guest,,",
    "changed Host,,Guest,",
    "changed Host,random!,Guest,",
    "changed Host,random!,Guest,random!",
    "changed Host,random!,Guest!,random!",
    "started Host!,random!,Guest!,random!",
  ]);
});

test("a party that waits in a queue is paired on one team", async (t) => {
  const page = await stack.open(t);
  await page.goto(`${stack.url}/healthz`);
  const teams = await page.evaluate(async (server) => {
    const { Player } = await import(`${server}/console/client/index.js`);
    const signIn = (/** @type {string} */ name) =>
      Player.signIn(server, { device_secret: crypto.randomUUID(), name });
    const players = await Promise.all(["A", "B", "C", "D"].map(signIn));
    const paired = await Promise.all(
      players.map(
        (player, at) =>
          new Promise((resolve, reject) => {
            const party = at < 2 ? { party: "old-friends", party_size: 2 } : {};
            player.queue(
              "pairs",
              (/** @type {any} */ { paired, bye }) =>
                bye ? reject(new Error(bye.message)) : paired && resolve(paired),
              party,
            );
          }),
      ),
    );
    const { seats } = await players[0].matchInfo(paired[0].match_id);
    return paired.map(({ seat }) => seats[seat].team);
  }, stack.url);
  assert.deepEqual(
    teams.map((team) => team === teams[0]),
    [true, true, false, false],
  );
});

test("a bot takes the seat of a player who concedes, and both tabs and the replay say so", async (t) => {
  const players = await Promise.all(
    ["Ada", "Bo"].map((name) => stack.admin("/v1/admin/players", { name })),
  );
  const { match_id } = await stack.admin("/v1/admin/matches", {
    ruleset: "council",
    seats: [
      ...players.map(({ player_id }) => ({ player_id })),
      { bot: "random" },
      { bot: "random" },
    ],
    clocks: { turn_ms: 0 },
    on_leave: "bot",
  });
  const [ada, bo] = [await stack.open(t), await stack.open(t)];
  for (const [seat, page] of [ada, bo].entries())
    await openSeat(page, stack.url, match_id, players[seat]);

  await concede(bo);
  await bo.getByRole("alert").getByText("a bot has taken the seat").waitFor();
  assert.equal(await bo.getByRole("button", { name: "Try again" }).count(), 0);
  await barOf(ada, 1).getByText("Left, and a bot plays on").waitFor();
  await bo.reload();
  await bo.getByRole("heading", { name: "You have no seat in this match" }).waitFor();

  await press(ada, "Pass");
  await ada.locator(".outcome").waitFor();
  const staff = await stack.open(t);
  await staff.goto(stack.link);
  await staff.getByRole("heading", { name: "Play" }).waitFor();
  await staff.goto(`${stack.url}/console#/replay/${match_id}?revision=99`);
  await staff.getByText("Verified", { exact: true }).waitFor();
  await staff.locator(".commands .incident", { hasText: /Bo .*bot/ }).waitFor();
  await staff.locator(".standings li", { hasText: /Bo.*Lost/ }).waitFor();
});
