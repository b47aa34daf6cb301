import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { answerTitle, promptTitle } from "../../../backend/console/board/names.js";
import {
  applyDelta,
  formatAllows,
  instructionOf,
  Player,
  textOf,
} from "../../../backend/console/client/index.js";
import {
  Catalogue,
  Entity,
  Session,
  View,
  ViewDelta,
} from "../../../backend/console/client/wire.js";
import { allowedIn, formatChoices } from "../../../backend/console/play/formats.js";

/** @param {string} name */
function vectors(name) {
  const path = new URL(`../../../protocol/vectors/${name}.json`, import.meta.url);
  const { catalogue, cases } = JSON.parse(readFileSync(path, "utf8"));
  assert.ok(cases.length > 0);
  return { game: Catalogue(catalogue), cases };
}

test("texts match the vectors that every SDK shares", () => {
  const { game, cases } = vectors("live_text");
  for (const { name, entity, ability, mode, text, marked } of cases) {
    const spans = textOf(game, Entity(entity), game.abilities[ability - 1] ?? game.modes[mode - 1]);
    assert.equal(spans.map((span) => span.text).join(""), text ?? "", name);
    const marks = spans.map(({ text, present, printed }) =>
      present === printed ? text : `[${present} for ${printed}]`,
    );
    assert.equal(marks.join(""), marked ?? "", name);
  }
});

test("formats match the vectors that every SDK shares", () => {
  const { game, cases } = vectors("formats");
  for (const { name, default_format, format, allowed } of cases) {
    const cards = game.cards.filter((_, at) =>
      formatAllows({ ...game, default_format }, format, at),
    );
    assert.deepEqual(
      cards.map((card) => card.name),
      allowed,
      name,
    );
  }
  assert.ok(!formatAllows(game, "wlid", 0) && !formatAllows(game, "wild", 99));
});

test("a format offers only the decks whose cards and hero it allows", () => {
  const { game } = vectors("formats");
  game.starter_decks = Catalogue({
    starter_decks: [
      { name: "banned_card", cards: [{ card: "wolf" }, { card: "imp" }] },
      { name: "banned_hero", hero: "key", cards: [{ card: "wolf" }] },
      { name: "legal", hero: "coin", cards: [{ card: "wolf" }] },
    ],
  }).starter_decks;

  assert.deepEqual(
    allowedIn(game, "standard").decks.map(({ name }) => name),
    ["legal"],
  );
  assert.deepEqual(formatChoices(game)[0], ["", "All cards"]);
  assert.deepEqual(formatChoices({ ...game, default_format: "bare" })[0], ["wild", "Wild"]);
});

test("what is not translated is shown as the ruleset has it", () => {
  const game = Catalogue({
    answers: ["call", "fold"],
    answer_titles: ["", "Passen"],
    prompts: ["bet", "keep"],
    prompt_titles: ["Setze", ""],
    instructions: [{ original: "Draw.", text: "Ziehe." }],
  });
  const instructions = ["Draw.", "Pass.", ""].map((instruction) =>
    instructionOf(game, { instruction }),
  );

  assert.deepEqual([answerTitle(game, 1), answerTitle(game, 2)], ["Call", "Passen"]);
  assert.deepEqual([promptTitle(game, 0), promptTitle(game, 1)], ["Setze", "Keep"]);
  assert.deepEqual(instructions, ["Ziehe.", "Pass.", ""]);
});

test("a view keeps its format, and a patched entity its values", () => {
  const values = [{ name: 1, number: 7 }];
  const view = View({ format: 2, entities: [{ id: 4, values }] });
  const next = applyDelta(view, ViewDelta({ patches: [{ id: 4, stats: [3] }] }));
  assert.deepEqual([next?.format, next?.entities[0].values], [2, values]);
});

test("a refused language is an error only in a game that has languages", async (t) => {
  const fetch = t.mock.method(globalThis, "fetch", async (/** @type {string} */ path) => {
    if (path.includes("?")) return Response.json({ code: "bad_request" }, { status: 400 });
    return Response.json(path.endsWith("old") ? { title: "Duel" } : { languages: ["en", "de"] });
  });
  const player = new Player("", Session({}));
  player.language = "a&b";

  assert.equal((await player.catalogue("old")).title, "Duel");
  assert.equal(fetch.mock.calls[0].arguments[0], "/v1/rulesets/old?language=a%26b");
  await assert.rejects(player.catalogue("new"), { code: "bad_request" });
});
