// Plays as a person does, by what is on the screen, and knows no more of a game than the page.

import assert from "node:assert/strict";

/** @import { Page } from "playwright-core" */

/** More than any play needs: an option, eight targets, and one each of the other picks. */
const MOST_PICKS = 20;
const PASS = /^(End turn|Pass)$/;
/** What to click for each pick that needs no skill. */
const PLAIN_PICKS =
  ".lane.target .plate, .gap, .prompt :is(.option:enabled, .consent, .amount .button)";

/**
 * @param {Page} page
 * @param {string | RegExp} name
 */
export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

/**
 * Gives the match's id.
 * @param {Page} page
 * @param {string} link That signs in.
 * @param {{ game: string, name?: string, scenario?: string, seating?: string, others?: string, clock?: string, card?: string }} choices
 */
export async function startMatch(
  page,
  link,
  { game, name = "Ada", scenario, seating, others = "Random bot", clock = "No clock", card },
) {
  await page.goto(link);
  await page.locator(`input[name=game][value=${game}]`).check();
  await page.getByLabel("Your name").fill(name);
  if (scenario) await page.getByLabel("Scenario").selectOption({ label: scenario });
  if (seating) await page.getByLabel("Seating").selectOption({ label: seating });
  const otherSeats = page.getByLabel("Other seats");
  if (await otherSeats.isVisible()) await otherSeats.selectOption({ label: others });
  await page.getByLabel("Clock").selectOption({ label: clock });
  if (card) await page.locator(".gallery .piece", { hasText: card }).click();
  await press(page, "Start match");
  await page.locator(".stage[aria-busy=false]").waitFor();
  return page.url().split("/").at(-1) ?? "";
}

/**
 * Takes a player's seat by its link, as a second tab does.
 * @param {Page} page
 * @param {string} url The server's.
 * @param {string} matchId
 * @param {{ refresh_token: string }} session
 */
export async function openSeat(page, url, matchId, { refresh_token }) {
  await page.goto(`${url}/console#/play/${matchId}?session=${encodeURIComponent(refresh_token)}`);
  await page.locator(".stage[aria-busy=false]").waitFor();
}

/**
 * Waits until the page wants something of the player, and says what.
 * @param {Page} page
 * @returns {Promise<string>} "over", "choice" or "turn".
 */
export async function nextDemand(page) {
  // A seat that must play cannot pass, so something that glows is a demand too.
  const demands = [".choice:visible", ".end-turn.primary:enabled", ".playable"];
  const settled = demands.map((demand) => `.stage[aria-busy=false] ${demand}`);
  const demand = page.locator([".outcome", ...settled].join()).first();
  const style = (await demand.getAttribute("class")) ?? "";
  return style.includes("outcome") ? "over" : style.includes("choice") ? "choice" : "turn";
}

/** @param {Page} page */
export async function answerChoice(page) {
  for (const candidate of await page.locator(".choice .candidate, .cell.target .plot").all()) {
    await candidate.press("Enter");
    if (await page.getByRole("button", { name: "Confirm" }).isEnabled()) break;
  }
  await press(page, "Confirm");
}

/**
 * Clicks the first of these that nothing covers, as a body may in an arena.
 * @param {Page} page
 * @param {string} selector
 */
async function clickOne(page, selector) {
  const index = await page.locator(selector).evaluateAll((all) =>
    all.findIndex((element) => {
      element.scrollIntoView({ block: "nearest", inline: "nearest" });
      const { x, y, width, height } = element.getBoundingClientRect();
      return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
    }),
  );
  if (index >= 0) await page.locator(selector).nth(index).click();
  return index >= 0;
}

/**
 * Holds an aim at the other seat's first body, or else at the first body of all.
 * @param {Page} page
 */
export async function dragToAim(page) {
  const far = ".floor [data-side=far]";
  const victim = (await page.locator(far).count()) ? far : ".floor .piece";
  for (const selector of [".floor", victim]) {
    const box = await page.locator(selector).first().boundingBox();
    assert.ok(box);
    await page.mouse.move(box.x + box.width / 2, box.y + box.height / 2);
    if (selector === ".floor") await page.mouse.down();
  }
}

/**
 * Makes one play. Returns false if nothing glows.
 * @param {Page} page
 */
export async function makePlay(page) {
  if (!(await clickOne(page, ".hand .playable")) && !(await clickOne(page, ".ground .playable")))
    return false;
  for (let picks = 0; picks < MOST_PICKS; picks++) {
    const need = await page.locator(".board").getAttribute("data-need");
    if (need === "entity") return true;
    if (need === "aim" || need === "place") {
      await dragToAim(page);
      await page.mouse.up();
    } else if (need === "target") {
      if (
        (await clickOne(page, ".piece.target[data-side=far]")) ||
        (await clickOne(page, ".piece.target"))
      )
        continue;
      await page.locator(".piece.target:visible").first().press("Enter");
    } else if (need === "cell") await page.locator(".cell.target .plot").last().press("Enter");
    else await page.locator(PLAIN_PICKS).first().click();
  }
  assert.fail(`the page still asks: ${await page.locator(".prompt").textContent()}`);
}

/**
 * Answers choices and ends turns until something may be played.
 * @param {Page} page
 */
export async function reachAPlay(page) {
  for (;;) {
    const demand = await nextDemand(page);
    assert.notEqual(demand, "over");
    if (demand === "choice") await answerChoice(page);
    else if (await page.locator(".playable").count()) return;
    else await press(page, PASS);
  }
}

/** @param {Page} page */
export async function concede(page) {
  await press(page, "Concede");
  await page.getByRole("dialog").getByRole("button", { name: "Concede" }).click();
}

/**
 * Gives the number of plays made.
 * @param {Page} page
 * @param {number} [mostMoves] After this many plays, passes and answers, it concedes.
 */
export async function playToTheEnd(page, mostMoves = Infinity) {
  let plays = 0;
  for (let demand, moves = 0; (demand = await nextDemand(page)) !== "over"; moves++) {
    if (moves === mostMoves) {
      await concede(page);
      await page.locator(".outcome").waitFor();
    } else if (demand === "choice") await answerChoice(page);
    else if (await makePlay(page)) plays += 1;
    else await press(page, PASS);
  }
  return plays;
}

/**
 * All that the board shows: each piece with its face and place, and the counts, and the phase.
 * @param {Page} page
 */
export function readBoard(page) {
  return page.locator(".board").evaluate((board) => ({
    pieces: [...board.querySelectorAll("[data-entity]")].map((piece) =>
      ["data-entity", "data-side", "data-zone", "data-place", "aria-label"]
        .map((name) => piece.getAttribute(name))
        .join(" "),
    ),
    counts: [...board.querySelectorAll(".figures, .shelf.neutral h3, .phase-bar")].map(
      (figures) => figures.textContent,
    ),
  }));
}
