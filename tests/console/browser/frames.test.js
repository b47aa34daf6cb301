// Each kind of play and choice that phases, zones and places bring, made through the page in the
// small games of rulesets/, and judged by what the server then shows.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";

import { nextDemand, press, readBoard, startMatch } from "./clicks.js";
import { assertFitsWidth, DESKTOP, PHONE, startStack } from "./stack.js";

/** @import { Page } from "playwright-core" */
/** @import { TestContext } from "node:test" */

const stack = await startStack();
after(stack.stop);
const published = new Set();

/**
 * @param {TestContext} t
 * @param {string} game
 */
async function start(t, game, screen = DESKTOP) {
  if (!published.has(game))
    stack.publish(game, readFileSync(new URL(`rulesets/${game}.toml`, import.meta.url), "utf8"));
  published.add(game);
  const page = await stack.open(t, screen);
  return { page, id: await startMatch(page, stack.link, { game }) };
}

/**
 * Clicks each of these cards in turn, where it glows.
 * @param {Page} page
 * @param {string[]} titles
 */
async function pick(page, ...titles) {
  for (const title of titles)
    await page.locator(`:is(.playable, .target)[aria-label^=${title}]:visible`).click();
}

/**
 * The texts of some elements, once the page has the result of all that it sent.
 * @param {Page} page
 * @param {string} selector
 */
async function texts(page, selector) {
  await nextDemand(page);
  return page.locator(selector).allTextContents();
}

/** The health of the oak, the elm and the ash. */
const trees = (/** @type {Page} */ page) => texts(page, ".row.neutral .stat");

/**
 * Makes the three plays that the workshop's first phase demands.
 * @param {Page} page
 */
async function hire(page) {
  await pick(page, "Smith");
  await press(page, "Play");
  await pick(page, "Mason");
  await press(page, "At the right end");
  await pick(page, "Porter");
  await press(page, "Left of Mason");
  await page.locator(".phase-bar", { hasText: "Work" }).waitFor();
}

test("a phase demands plays in slots, and then come modes, targets, an amount and a market", async (t) => {
  const { page } = await start(t, "workshop");
  assert.deepEqual(await texts(page, ".phase-bar :is(.phase, .acting)"), [
    "<i>Hiring</i>",
    "Ada to act",
  ]);
  assert.ok(await page.getByRole("button", { name: "Pass", exact: true }).isDisabled());
  await page.locator(".zones .near .piece", { hasText: "Volley" }).click();
  await page.getByText("It cannot be played at this point of the turn.").waitFor();
  await hire(page);
  assert.deepEqual(await texts(page, ".front-row.near .title"), ["Smith", "Porter", "Mason"]);

  await pick(page, "Either");
  await press(page, "Sell · 1 gold");
  await press(page, "Play");
  await pick(page, "Stake");
  await page.getByLabel("Amount").fill("7");
  await press(page, "Pay");
  await page.getByLabel("Amount").fill("3");
  await press(page, "Pay");
  assert.deepEqual(await texts(page, ":is(.phase-bar, .seat-bar.near) .resource"), [
    "23 Pot",
    "5 Gold",
  ]);

  await pick(page, "Volley", "Ash", "Oak");
  await press(page, "No more targets");
  assert.deepEqual(await trees(page), ["6", "9", "8"]);

  const shelves = async () => [
    ...(await texts(page, ".shelf.neutral:visible h3")),
    ...(await texts(page, ".shelf.near:visible h3")),
  ];
  assert.deepEqual((await shelves()).slice(0, 3), ["<i>Market</i> 4", "Vault 7", "Ada: Bag 0"]);
  await pick(page, "Nail");
  await press(page, "Use");
  assert.deepEqual((await shelves()).slice(0, 3), ["<i>Market</i> 3", "Vault 7", "Ada: Bag 1"]);
});

test("a phone chooses a number, an answer, a seat and an order", async (t) => {
  const { page } = await start(t, "workshop", PHONE);
  await hire(page);
  await pick(page, "Quiz");
  await press(page, "Play");
  for (const answer of ["4", "Fold", "Random bot"]) {
    await press(page, answer);
    await assertFitsWidth(page);
    await press(page, "Confirm");
  }
  assert.deepEqual(await texts(page, ".seat-bar.near .tag"), ["Bet: 4", "Said: Fold"]);
  assert.deepEqual(await texts(page, ".seat-bar.far .resource"), ["39 Gold"]);

  await pick(page, "Sort");
  await press(page, "Play");
  for (const title of ["Ash", "Elm"]) await page.locator(".candidate", { hasText: title }).click();
  assert.deepEqual(await texts(page, ".candidate[data-order='2'] .title"), ["Elm"]);
  await press(page, "Confirm");
  assert.deepEqual(await trees(page), ["9", "8", "4"]);
});

test("a play waits on the stack for a player and a watcher, until the seat leaves a standing pass", async (t) => {
  const { page, id } = await start(t, "workshop");
  await hire(page);
  await pick(page, "Slow", "Elm");
  const shown = [".phase-bar .acting", ".waiting li p", ".aimed-at .title"].join();
  assert.deepEqual(await texts(page, shown), ["Ada to respond", "Elm", "Ada: Slow on Elm"]);

  const watcher = await stack.open(t);
  await watcher.goto(stack.link);
  await watcher.getByRole("heading", { name: "Play" }).waitFor();
  await watcher.goto(`${stack.url}/console#/replay/${id}?seat=0&revision=99`);
  await watcher.locator(".waiting li").waitFor();
  assert.deepEqual(await readBoard(watcher), await readBoard(page));

  await page.getByLabel("Pass for me").selectOption("When I have no play");
  await page.locator(".waiting li").waitFor({ state: "detached" });
  assert.deepEqual(await trees(page), ["9", "5", "9"]);
  const log = await texts(page, ".log li");
  assert.deepEqual(log.slice(log.indexOf("Ada stacks Slow on Elm")).slice(1, 4), [
    "Ada passes",
    "Random bot passes",
    "Ada plays Slow on Elm",
  ]);
  await pick(page, "Either");
  await press(page, "Chop");
  await pick(page, "Oak");
  assert.deepEqual(await trees(page), ["7", "5", "9"]);
});

test("a play names a cell, and so does a choice", async (t) => {
  const { page } = await start(t, "orchard");
  assert.equal(await page.locator(".cell").count(), 11);
  await pick(page, "Tree");
  assert.equal(await page.locator(".cell.target").count(), 7);
  await press(page, "Cell [2, 2], Pond");
  await pick(page, "Sow");
  await press(page, "Play");
  await nextDemand(page);
  await press(page, "Cell [4, 1]");
  await press(page, "Confirm");
  assert.deepEqual(await texts(page, "[data-cell='6'] [data-side=near] .title"), ["Tree"]);
  assert.deepEqual(await texts(page, "[data-cell='4'] [data-side=neutral] .title"), ["Weed"]);
});

test("a piece is placed on a line and flicked from there, as one play", async (t) => {
  const { page } = await start(t, "rink");
  assert.equal(await page.locator(".wall.angled").count(), 1);
  await pick(page, "Stone");
  const box = await page.locator(".floor").boundingBox();
  assert.ok(box);
  // Three quarters across is x = 3. The first click is off the line, and goes to its nearest point.
  const x = box.x + box.width * 0.75;
  await page.mouse.click(x, box.y + box.height * 0.9);
  await page.mouse.move(x, box.y + box.height * 0.1);
  await page.locator(".floor .ghost").waitFor();
  await page.mouse.click(x, box.y + box.height * 0.1);
  await nextDemand(page);
  const place = await page.locator(".floor .piece").getAttribute("data-place");
  // At 10 units a second, and a friction of 10, it slides 5 units from y = -4.
  assert.deepEqual(
    place?.split(",").map((length) => Math.round(Number(length) / 1_000)),
    [3, 1],
  );
});

test("lanes show their locations, face down or closed", async (t) => {
  const { page } = await start(t, "valley");
  assert.deepEqual(await texts(page, ".location .title"), ["Forge", "Bridge"]);
  assert.equal(await page.locator("[data-lane='2'] .location .back").count(), 1);
  assert.equal(await page.locator("[data-lane='2'] [data-face-down]").count(), 1);
  assert.equal(await page.locator("[data-face-down]").count(), 1);
  await page.locator(".hand .playable").first().click();
  await press(page, "Lane East");
  assert.deepEqual(await texts(page, ".lane.closed :is(.plate .title, .tag:visible)"), [
    "Closed",
    "East",
  ]);
  await pick(page, "Scout");
  assert.deepEqual(await texts(page, ".lane.target .plate .title"), ["West", "Middle"]);
});

test("a format limits the decks, and a card's text follows the match in the chosen language", async (t) => {
  const study = fileURLToPath(new URL("../../e2e/sdk_texts/study", import.meta.url));
  stack.run("ruleset", "publish", study, "--url", stack.url);
  const page = await stack.open(t);
  await page.goto(stack.link);
  await page.locator("input[name=game][value=study]").check();
  const offered = () =>
    page.locator("[aria-label='Your deck'] option, .gallery .title").allTextContents();
  assert.deepEqual(await offered(), ["Frosty", "Learned", "Scribe", "Yeti"]);
  await page.getByLabel("Format").selectOption({ label: "Core only" });
  assert.deepEqual(await offered(), ["Learned", "Scribe"]);
  await page.getByLabel("Other seats").selectOption({ label: "Search bot, easy" });
  await press(page, "Start match");

  await page.locator(".hand .playable").first().click();
  await press(page, "Play");
  assert.deepEqual(await texts(page, ".hand :is(.text, .number.raised)"), ["Holds 5 pages.", "5"]);
  await page.getByLabel("Language").selectOption("ru");
  await page.locator(".hand .text", { hasText: "Хранит 5 страниц." }).waitFor();

  await page.goto(page.url().replace("#/play/", "#/replay/"));
  await page.locator(".summary", { hasText: "Study, Standard format" }).waitFor();
});
