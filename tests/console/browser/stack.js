// A real `carom dev` with its own Postgres, and a real Chromium to point at it.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

import { chromium } from "playwright-core";

/** @import { BrowserContextOptions, Page } from "playwright-core" */
/** @import { TestContext } from "node:test" */
/** @typedef {Awaited<ReturnType<typeof startStack>>} Stack */

export const SUPPORT_TOKEN = "the-support-token-of-these-tests";
/** It has characters that a link must escape. */
const ADMIN_TOKEN = "admin&token+of#these/tests=100%";
export const DESKTOP = { viewport: { width: 1440, height: 900 } };
export const PHONE = { viewport: { width: 390, height: 800 }, hasTouch: true, isMobile: true };
const PATIENCE_MS = 60_000;

/** @param {string} name */
function program(name) {
  return process.env[name] ?? assert.fail(`Set ${name}, or run: ops/test console-browser`);
}

/** @param {string} [settings] More lines for carom.toml. */
export async function startStack(settings = "") {
  const folder = mkdtempSync(join(tmpdir(), "carom-console-"));
  // Under root, Postgres runs as another user, who has to reach its own folder inside this one.
  chmodSync(folder, 0o755);
  writeFileSync(join(folder, "carom.toml"), `support_token = "${SUPPORT_TOKEN}"\n${settings}\n`);
  const env = { ...process.env, CAROM_ADMIN_TOKEN: ADMIN_TOKEN };
  const carom = program("CAROM");
  const browser = await chromium.launch({ executablePath: program("CHROMIUM") });
  const server = spawn(carom, ["dev", "--json", "--listen", "127.0.0.1:0", "--data", folder], {
    env,
  });
  process.on("exit", () => server.kill());
  const exited = once(server, "exit");
  let said = "";
  server.stderr.on("data", (text) => (said = (said + text).slice(-4_000)));
  const [line] = await Promise.race([once(createInterface(server.stdout), "line"), exited]);
  if (server.exitCode !== null || "error" in JSON.parse(line)) {
    await browser.close();
    assert.fail(`carom dev did not start:\n${said}`);
  }
  /** @type {{ url: string, console: string }} */
  const { url, console: link } = JSON.parse(line);
  const run = (/** @type {string[]} */ ...args) =>
    execFileSync(carom, args, { env, encoding: "utf8", stdio: "pipe" });

  return {
    url,
    link,
    folder,
    browser,
    run,

    /**
     * @param {string} name
     * @param {string} rules The text of its ruleset.toml.
     */
    publish(name, rules) {
      mkdirSync(join(folder, name));
      writeFileSync(join(folder, name, "ruleset.toml"), rules);
      run("ruleset", "publish", join(folder, name), "--url", url);
    },

    /**
     * @param {string} path
     * @param {object} [body]
     * @returns {Promise<any>}
     */
    async admin(path, body) {
      // `run` blocks this thread, which then misses that the node has closed an idle connection.
      const headers = { authorization: `Bearer ${ADMIN_TOKEN}`, connection: "close" };
      const response = await fetch(url + path, {
        method: body ? "POST" : "GET",
        headers,
        body: JSON.stringify(body),
      });
      assert.ok(response.ok, await response.clone().text());
      return response.json();
    },

    /**
     * A fresh profile. The test fails if a page of it throws, breaks the Content-Security-Policy,
     * or asks another server for anything.
     * @param {TestContext} test
     * @param {BrowserContextOptions} options
     */
    async open(test, options = DESKTOP) {
      const context = await browser.newContext({ reducedMotion: "reduce", ...options });
      context.setDefaultTimeout(PATIENCE_MS);
      /** @type {string[]} */
      const faults = [];
      context.on("weberror", (thrown) => faults.push(String(thrown.error().stack)));
      context.on(
        "console",
        (message) => /Content.Security|Trusted/.test(message.text()) && faults.push(message.text()),
      );
      context.on("request", (request) => request.url().includes(url) || faults.push(request.url()));
      test.after(async () => {
        await context.close();
        assert.deepEqual(faults, []);
      });
      return context.newPage();
    },

    async stop() {
      await browser.close();
      server.kill();
      await exited;
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

/** @param {Page} page */
export async function assertFitsWidth(page) {
  const width = await page.evaluate(() => document.documentElement.scrollWidth);
  assert.ok(width <= (page.viewportSize()?.width ?? 0), `${page.url()} is ${width} pixels wide`);
}
