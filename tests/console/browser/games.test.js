// A match of each shipped game, by clicks, and its replay.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { after, test } from "node:test";

import { makePlay, nextDemand, playToTheEnd, reachAPlay, readBoard, startMatch } from "./clicks.js";
import { startStack } from "./stack.js";

const stack = await startStack();
after(stack.stop);

/** These are played to their end. The others take hundreds of clicks, and are conceded early. */
const SHORT_GAMES = ["classic", "duel", "lanes"];
const MOVES_OF_A_LONG_GAME = 5;

const folders = readdirSync(new URL("../../../backend/rulesets", import.meta.url), {
  withFileTypes: true,
});
const games = folders.filter((entry) => entry.isDirectory()).map(({ name }) => name);
assert.ok(games.length > 0);

for (const game of games) {
  test(`${game} is played by clicks, goes on after a reload, and replays to the same board`, async (t) => {
    const page = await stack.open(t);
    const id = await startMatch(page, stack.link, { game });
    const standing = async () => ({
      demand: await nextDemand(page),
      board: await readBoard(page),
      plan: await page.locator(".plan li").allTextContents(),
    });

    await reachAPlay(page);
    const atTurnStart = await standing();
    assert.ok(await makePlay(page));
    const inMidTurn = await standing();
    assert.notDeepEqual(inMidTurn, atTurnStart);
    await page.reload();
    assert.deepEqual(await standing(), inMidTurn);

    const isShort = SHORT_GAMES.includes(game);
    const plays = 1 + (await playToTheEnd(page, isShort ? Infinity : MOVES_OF_A_LONG_GAME));
    const finalBoard = await readBoard(page);
    await page.locator(".readout div", { hasText: /^Mismatches0$/ }).waitFor();
    const story = await stack.admin(`/v1/admin/matches/${id}/story`);
    /** @type {{ seat: number, action: string, fate: string }[]} */
    const commands = story.commands;
    const own = commands.filter(({ seat }) => seat === 0);
    const conceded = own.some(({ action }) => action === "concede");
    assert.equal(story.info.outcome.reason, conceded ? "END_REASON_CONCEDED" : "END_REASON_RULES");
    assert.equal(own.filter(({ action }) => action === "play").length, plays);
    assert.deepEqual(
      own.filter(({ fate }) => fate === "rejected"),
      [],
    );

    await page.getByRole("link", { name: "Watch the replay" }).click();
    await page.getByText("Verified", { exact: true }).waitFor();
    assert.notDeepEqual(await readBoard(page), finalBoard);
    const box = await page.getByLabel("Position").boundingBox();
    assert.ok(box);
    await page.mouse.move(box.x + 5, box.y + box.height / 2);
    await page.mouse.down();
    await page.mouse.move(box.x + box.width + 20, box.y, { steps: 25 });
    await page.mouse.up();
    assert.deepEqual(await readBoard(page), finalBoard);
    t.diagnostic(`${plays} plays in ${story.turns} turns`);
  });
}
