// What Play offers beyond a plain match, and how it copes with links, tabs and tokens.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";

import {
  concede,
  dragToAim,
  makePlay,
  nextDemand,
  press,
  readBoard,
  startMatch,
} from "./clicks.js";
import { assertFitsWidth, DESKTOP, PHONE, startStack } from "./stack.js";

/** @import { Page } from "playwright-core" */

// Tokens that expire at once make every later reconnect renew its session.
const TOKEN_LIFETIME_S = 5;
const stack = await startStack(`token_lifetime_s = ${TOKEN_LIFETIME_S}`);
after(stack.stop);

/** Its first turn offers one aimed shot. */
const TUTORIAL = { game: "duel", scenario: "Tutorial" };

/** @type {(page: Page, turn: number) => Promise<void>} */
const reachTurn = (page, turn) => page.getByRole("timer").getByText(`Turn ${turn}`).waitFor();

/**
 * @param {string} id
 * @returns {Promise<string[]>}
 */
async function ownCommands(id) {
  /** @type {{ commands: { seat: number, action: string, fate: string }[] }} */
  const { commands } = await stack.admin(`/v1/admin/matches/${id}/story`);
  return commands.filter(({ seat }) => seat === 0).map(({ action, fate }) => `${action} ${fate}`);
}

test("an aim is previewed, cancelled, made again by keys, and animated", async (t) => {
  const page = await stack.open(t, { ...DESKTOP, reducedMotion: "no-preference" });
  const id = await startMatch(page, stack.link, TUTORIAL);
  await page.locator(".hand .playable").click();
  await dragToAim(page);
  await page.locator(".floor .victim").waitFor();
  await page.mouse.up();
  await press(page, /^Cancel /);
  await nextDemand(page);
  assert.equal(await page.locator(".plan li").count(), 0);

  await page.locator(".hand .playable").press("Enter");
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: /^Cancel / }).waitFor();
  const flight = await page.evaluateHandle(() => {
    const seen = new Set();
    const look = () =>
      document.querySelectorAll(".shot").forEach((shot) => seen.add(shot.getAttribute("cy")));
    new MutationObserver(look).observe(document.body, { childList: true, subtree: true });
    return seen;
  });
  await press(page, "End turn");
  await reachTurn(page, 2);
  assert.ok((await flight.evaluate((seen) => seen.size)) > 0, "the shot was never drawn in flight");
  const commands = await ownCommands(id);
  assert.deepEqual([commands[0], commands[2]], ["play cancelled", "play ran"]);
});

test("commands made with the link dropped and the token expired run once, after the rejoin", async (t) => {
  const page = await stack.open(t);
  const id = await startMatch(page, stack.link, TUTORIAL);
  await press(page, "Drop link");
  await makePlay(page);
  await press(page, "End turn");
  await page.locator(".readout div", { hasText: /^Outbox2$/ }).waitFor();
  await page.waitForTimeout((TOKEN_LIFETIME_S + 1) * 1_000);
  assert.deepEqual(await ownCommands(id), []);

  const renewal = page.waitForResponse(/\/v1\/sessions$/);
  await press(page, "Reconnect");
  await renewal;
  await reachTurn(page, 2);
  assert.deepEqual(await ownCommands(id), ["play ran", "end_turn ran"]);

  await page.goto(`${stack.url}/console#/replay/${id}`);
  await page.locator(".track.near .absence").first().waitFor();
});

test("a hidden tab, which gets no frames or timers, keeps up with the match", async (t) => {
  const page = await stack.open(t, { ...DESKTOP, reducedMotion: "no-preference" });
  await startMatch(page, stack.link, TUTORIAL);
  await makePlay(page);
  await nextDemand(page);
  // Headless Chromium hides no tab, so this takes away what hiding does.
  await page.locator(".end-turn.primary").evaluate((endTurn) => {
    Object.defineProperty(document, "hidden", { value: true });
    Object.assign(window, { requestAnimationFrame: () => 0, setTimeout: () => 0 });
    endTurn.dispatchEvent(new Event("click"));
  });
  await page.locator(".log").getByText("Turn 2").waitFor();
});

test("a second tab takes the other seat by its link alone, and sees no plan", async (t) => {
  const [first, second] = [await stack.open(t), await stack.open(t)];
  await startMatch(first, stack.link, {
    game: "duel",
    others: "A second tab",
    clock: "60 s a turn",
  });
  const link =
    (await first.getByRole("link", { name: "Open it in a new tab" }).getAttribute("href")) ?? "";
  await second.goto(link);
  await nextDemand(second);
  assert.doesNotMatch(second.url(), /session/);
  await first
    .getByRole("timer")
    .getByText(/^[01]:\d\d$/)
    .waitFor();

  const before = await readBoard(second);
  assert.ok(await makePlay(first));
  await press(first, "End turn");
  await second.locator(".seat-bar.far").getByText("Turn ended").waitFor();
  assert.deepEqual(await readBoard(second), before);

  const third = await stack.open(t);
  await third.goto(link);
  await second.getByText("Another tab has this seat").waitFor();
  await concede(third);
  await first.getByText("Ada won by concession").waitFor();
});

test("a phone plays by taps, and no page is wider than it", async (t) => {
  const page = await stack.open(t, PHONE);
  const id = await startMatch(page, stack.link, TUTORIAL);
  await page.locator(".hand .playable").tap();
  await page.locator(".floor").tap();
  await page.getByRole("button", { name: /^Cancel / }).waitFor();
  await assertFitsWidth(page);
  for (const [path, sign] of [
    ["play", ".gallery"],
    ["replay", "table"],
    [`replay/${id}`, ".timeline"],
    ["overview", ".bars"],
  ]) {
    await page.goto(`${stack.url}/console#/${path}`);
    await page.locator(sign).first().waitFor();
    await assertFitsWidth(page);
  }
});

test("the client alone, as the manual shows it, plays a whole match", async (t) => {
  const manual = readFileSync(new URL("../../../docs/console.md", import.meta.url), "utf8");
  const example = manual
    .match(/```js\n(.*?)```/s)?.[1]
    .replaceAll("http://127.0.0.1:7700", stack.url);
  const page = await stack.open(t);
  await page.route("**/game.js", (route) =>
    route.fulfill({ contentType: "text/javascript", body: example }),
  );
  await page.goto(`${stack.url}/healthz`);
  const ended = page.waitForEvent("console", (message) =>
    message.text().includes("END_REASON_RULES"),
  );
  await page.addScriptTag({ type: "module", url: "/game.js" });
  await ended;
});

test("two clients that wait in one queue are paired", async (t) => {
  const page = await stack.open(t);
  await page.goto(`${stack.url}/healthz`);
  const ids = await page.evaluate(async (server) => {
    const { Player } = await import(`${server}/console/client/index.js`);
    return Promise.all(
      [0, 1].map(async () => {
        const player = await Player.signIn(server, { device_secret: crypto.randomUUID() });
        return new Promise((resolve) =>
          player.queue(
            "duel",
            (/** @type {any} */ event) =>
              event.type !== "waiting" && resolve(event.paired?.match_id),
          ),
        );
      }),
    );
  }, stack.url);
  assert.match(String(ids[0]), /^[0-9a-f-]{36}$/);
  assert.equal(ids[0], ids[1]);
});
