// Signing in, Replay and Overview, as support and operators use them.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";

import { makePlay, nextDemand, playToTheEnd, press, readBoard, startMatch } from "./clicks.js";
import { assertFitsWidth, PHONE, startStack, SUPPORT_TOKEN } from "./stack.js";

const stack = await startStack();
after(stack.stop);

const MARKUP = `<img src=x id=planted onerror="alert(1)"></b>&amp;'`;

/** @param {string} name */
async function liveMatch(name) {
  const { player_id } = await stack.admin("/v1/admin/players", { name });
  const seats = [{ player_id }, { bot: "random" }];
  const clocks = { turn_ms: 0, ready_ms: 600_000, grace_ms: 600_000 };
  return (await stack.admin("/v1/admin/matches", { ruleset: "duel", seats, clocks })).match_id;
}

/** @param {string} statements */
function runSql(statements) {
  const [, database] =
    readFileSync(join(stack.folder, "carom.toml"), "utf8").match(/^database_url = "(.*?)"/m) ?? [];
  execFileSync("psql", [database, "-c", statements]);
}

function finishedMatch() {
  stack.run("bots", "--url", stack.url, "--matches", "1", "--ruleset", "duel");
  return stack
    .admin("/v1/admin/matches?outcome=ended&limit=1")
    .then((page) => page.matches[0].match_id);
}

test("the files come under a strict policy, and nothing else of their folder does", async () => {
  const page = await fetch(`${stack.url}/console/`);
  assert.equal(page.url, `${stack.url}/console`);
  assert.match(
    page.headers.get("content-security-policy") ?? "",
    /^default-src 'none'; script-src 'self';/,
  );
  const again = await fetch(page.url, {
    headers: { "if-none-match": page.headers.get("etag") ?? "" },
  });
  assert.equal(again.status, 304);
  for (const path of ["package.json", "client", "nothing.js", "..%2Fserver%2FCargo.toml"]) {
    assert.equal((await fetch(`${stack.url}/console/${path}`)).status, 404, path);
  }
});

test("a wrong token is refused, a link's token leaves the address, and signing out lasts", async (t) => {
  const page = await stack.open(t);
  await page.goto(`${stack.url}/console`);
  for (const token of ["wrong", "nicht gültig ✗"]) {
    await page.getByLabel("Token").fill(token);
    await press(page, "Sign in");
    await page.getByText("neither the admin token nor").waitFor();
    await page.reload();
  }
  await page.goto(stack.link);
  await page.getByRole("heading", { name: "Play" }).waitFor();
  assert.doesNotMatch(page.url(), /token/);
  await press(page, "Sign out");
  await page.reload();
  await page.getByLabel("Token").waitFor();
});

test("names full of markup show as text on every page, in a game made for this test", async (t) => {
  const rules = readFileSync(new URL("rulesets/markup.toml", import.meta.url), "utf8");
  stack.publish("markup", rules.replaceAll('"MARKUP"', JSON.stringify(MARKUP)));
  const page = await stack.open(t, PHONE);
  const assertShown = async (/** @type {string[]} */ ...places) => {
    for (const place of places) await page.locator(place, { hasText: MARKUP }).first().waitFor();
    assert.equal(await page.locator("#planted").count(), 0);
    await assertFitsWidth(page);
  };

  const id = await startMatch(page, stack.link, { game: "markup", name: MARKUP, card: MARKUP });
  await assertShown(".player", ".hand .title", ".hand .text");
  await makePlay(page);
  await nextDemand(page);
  await assertShown(".log li", ".row .title");
  await playToTheEnd(page);

  await page.goto(`${stack.url}/console#/replay/${id}?revision=1`);
  await assertShown("h1", ".player", ".commands li", ".timeline .names");
  await page.goto(`${stack.url}/console#/play`);
  await assertShown(".game b");
  for (const name of ["replay", "overview"]) {
    await page.goto(`${stack.url}/console#/${name}?search=${encodeURIComponent(MARKUP)}`);
    await assertShown(name === "replay" ? "[aria-label=Matches] td" : "[aria-label=Players] td");
  }
});

test("a search finds a match by its own id, and by its player's", async (t) => {
  const id = await liveMatch("Sought");
  const { seats } = await stack.admin(`/v1/admin/matches/${id}`);
  const page = await stack.open(t);
  await page.goto(stack.link);
  await page.getByRole("navigation").getByRole("link", { name: "Replay" }).waitFor();
  for (const [name, search] of [
    ["replay", id],
    ["overview", seats[0].player_id],
  ]) {
    await page.goto(`${stack.url}/console#/${name}?search=${search}`);
    await page.getByRole("heading", { level: 1, name }).waitFor();
    await page.locator(`a[title="${id}"]`).waitFor();
    assert.equal(await page.locator('a[href^="#/replay/"]').count(), 1);
  }
});

test("support opens a link to a moment, in either seat's eyes, but no live match", async (t) => {
  const [id, live] = [await finishedMatch(), await liveMatch("Still playing")];
  /** @type {{ steps: { revision: number, ticks: number }[] }} */
  const { steps } = await stack.admin(`/v1/admin/matches/${id}/story`);
  const { revision } = steps.find(({ ticks }) => ticks > 5) ?? assert.fail("nothing moved");
  const page = await stack.open(t);
  await page.goto(`${stack.url}/console#/replay/${id}?revision=${revision}&tick=5`);
  await page.getByLabel("Token").fill(SUPPORT_TOKEN);
  await press(page, "Sign in");
  await page.getByText(`Step ${revision} of ${steps.length} · tick 5`).waitFor();
  assert.deepEqual(await page.getByRole("navigation").getByRole("link").allTextContents(), [
    "Replay",
    "Overview",
  ]);

  const state = page.waitForResponse(new RegExp(`dump\\?revision=${revision}&tick=5$`));
  await page.getByRole("radio", { name: "State" }).check();
  assert.ok((await state).ok());
  await page.locator(".dump dt", { hasText: /^turn$/ }).waitFor();

  await press(page, "Next step");
  const theirHand = page.locator(".hand.far .piece");
  assert.ok((await theirHand.count()) > 0);
  await page.getByRole("radiogroup", { name: "Seen by" }).getByRole("radio").last().check();
  await page.waitForURL(new RegExp(`seat=1&revision=${revision}$`));
  assert.equal(await theirHand.count(), 0);
  const board = await readBoard(page);
  await page.reload();
  assert.deepEqual(await readBoard(page), board);

  await page.getByLabel("Speed").selectOption("8");
  await press(page, "Play");
  await page
    .getByText(`Step ${revision + 1} of`)
    .or(page.getByText(`Step ${steps.length} of`))
    .waitFor();

  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Export")]);
  stack.run("audit", "verify", "--file", await download.path(), "--data", stack.folder);

  await page.goto(`${stack.url}/console#/replay/${live}`);
  await page.getByRole("alert").waitFor();
  assert.equal(await page.locator(".board").count(), 0);
  await page.goto(`${stack.url}/console#/overview`);
  await page.getByRole("region", { name: "Recent matches" }).getByRole("link").first().waitFor();
  assert.equal(await page.locator(".failure, .danger").count(), 0);
});

test("a record whose winner was changed is shown as not verified", async (t) => {
  const id = await finishedMatch();
  runSql(`UPDATE matches SET winner = 1 - coalesce(winner, 0) WHERE id = '${id}'`);
  const page = await stack.open(t);
  await page.goto(stack.link);
  await page.getByRole("navigation").getByRole("link", { name: "Replay" }).click();
  await page.locator(`a[title="${id}"]`).click();
  await page.getByText("Not verified").waitFor();
});

test("an operator sees the node and its latency, aborts a match and bans a player", async (t) => {
  await finishedMatch();
  const id = await liveMatch("Mallory");
  const page = await stack.open(t);
  const region = (/** @type {string} */ name) => page.getByRole("region", { name, exact: true });
  const confirm = (/** @type {string} */ name) =>
    page.getByRole("dialog").getByRole("button", { name }).click();
  await page.goto(stack.link);
  await page.getByRole("link", { name: "Overview" }).click();
  await region("Nodes").getByText(stack.url).waitFor();
  await region("Queues").getByText("Duel").waitFor();
  for (const name of ["Ack", "Result", "Commit"])
    await region(name)
      .locator("dd", { hasText: /\d m?s$/ })
      .first()
      .waitFor();

  await region("Unfinished matches")
    .getByRole("row", { name: "Mallory" })
    .getByRole("button")
    .click();
  await confirm("Abort");
  await region("Recent matches")
    .getByRole("row", { name: "Mallory" })
    .getByText("Aborted")
    .waitFor();
  const { outcome, seats } = await stack.admin(`/v1/admin/matches/${id}`);
  assert.equal(outcome.reason, "END_REASON_ABORTED");

  await page.getByRole("searchbox").fill("mall");
  await press(page, "Search");
  await press(page, "Ban");
  await page.getByLabel("Reason").fill("Abuse");
  await confirm("Ban");
  await page.getByText("Banned until").waitFor();
  assert.equal((await stack.admin(`/v1/admin/players/${seats[0].player_id}`)).ban.reason, "Abuse");
  await press(page, "Lift ban");
  await page.getByText("Not banned").waitFor();
});

test("the overview says that an upgrade is waiting, and what stands in its way", async (t) => {
  runSql(`UPDATE database_version SET engine_version = 1;
    INSERT INTO nodes (id, url, lease_until) VALUES (gen_random_uuid(), 'http://old', now() + '1 h')`);
  const page = await stack.open(t);
  const nodes = page.getByRole("region", { name: "Nodes" });
  const knownBy = (/** @type {string} */ name) =>
    nodes.getByRole("row", { name }).locator('[data-label="Knows version"]').textContent();
  await page.goto(stack.link);
  await page.getByRole("link", { name: "Overview" }).click();
  await nodes.getByText("is waiting. Replace the older node, and then run carom upgrade").waitFor();
  const newest = await knownBy(stack.url);
  assert.equal(await knownBy("http://old"), "1");

  runSql("DELETE FROM nodes WHERE url = 'http://old'");
  await nodes.getByText(`version ${newest} is waiting. Every node is ready`).waitFor();
  stack.run("upgrade", "--config", join(stack.folder, "carom.toml"));
  await nodes.getByRole("status").waitFor({ state: "detached" });
  await nodes.getByText(`Engine version${newest}`).waitFor();
});
