// Choosing a game, decks and an opponent, and starting the match.

import { face } from "../board/faces.js";
import { MatchInfo, RulesetList } from "../client/wire.js";
import { catalogue as fetchCatalogue, json } from "../shell/admin.js";
import { fill, h } from "../shell/dom.js";
import { words } from "../shell/format.js";
import { failure } from "../shell/notices.js";
import { field, select } from "../shell/widgets.js";
import { freePlayer, keepSeat, unfinishedMatch } from "./seats.js";

/** @import { CardInfo, Catalogue, Deck } from "../client/wire.js" */

const LAST_GAME = "carom.game";

/** @param {CardInfo} card */
const totalCost = ({ cost }) => cost.reduce((sum, amount) => sum + amount, 0);

/** @param {Catalogue} game */
function placesOf({ arena, grid, lanes }) {
  if (arena) return "Arena";
  if (grid) return grid.shape === "GRID_SHAPE_HEX" ? "Hex grid" : "Square grid";
  return lanes.length ? `${lanes.length} lanes` : "Rows";
}

/** @param {Catalogue} game */
function traitsOf(game) {
  return [
    placesOf(game),
    game.alternate_turns ? "Alternating turns" : "Both seats act",
    game.phases.length > 1
      ? `${game.phases.length} phases`
      : game.secret_planning
        ? "Secret planning"
        : "Plays run at once",
  ].join(" · ");
}

/**
 * A starter deck, by name or with one card put in as often as a deck may hold it.
 * @param {Catalogue} game
 * @param {string} name
 * @param {string} tried
 * @returns {Partial<Deck>}
 */
function deckWith(game, name, tried) {
  const starter = game.starter_decks.find((deck) => deck.name === name);
  if (!starter || !tried) return { name };
  const all = starter.cards.flatMap(({ card, count }) => Array(count || 1).fill(card));
  const copies = Array(Math.min(game.deck_rules.max_copies || 1, all.length)).fill(tried);
  const cards = [...copies, ...all.filter((card) => card !== tried)].slice(0, all.length);
  return { hero: starter.hero, cards: cards.map((card) => ({ card, count: 1 })) };
}

/** @param {Catalogue} game */
function matchForm(game) {
  /** @type {[string, string][]} */
  const decks = game.starter_decks.map(({ name }) => [name, words(name)]);
  /** @type {[string, string][]} */
  const scenarios = game.scenarios.map((name) => [`scenario:${name}`, `Scenario: ${words(name)}`]);
  const name = h("input", {
    value: sessionStorage.getItem("carom.name") ?? "Designer",
    required: true,
  });
  const opponent = select([
    ["bot:lookahead", "Lookahead bot"],
    ["bot:random", "Random bot"],
    ["tab:", "A second tab"],
    ...scenarios,
  ]);
  const [ownDeck, otherDeck] = [select(decks), select(decks, decks.at(-1)?.[0])];
  const clock = select([
    ["0", "No clock"],
    ["15000", "15 s a turn"],
    ["60000", "60 s a turn"],
  ]);
  const start = h("button", { class: "button primary" }, "Start match");
  const problem = h("div");
  let tried = "";

  async function startMatch() {
    const [, kind, which] = opponent.value.match(/^(\w+):(.*)$/s) ?? [];
    const own = await freePlayer(0, name.value);
    const other = kind === "tab" ? await freePlayer(1, "Second tab") : undefined;
    const rival = other
      ? { player_id: other.session.player_id }
      : { bot: kind === "bot" ? which : "random" };
    const body = {
      ruleset: game.name,
      scenario: kind === "scenario" ? which : "",
      clocks: { turn_ms: Number(clock.value), ...(other && { ready_ms: 600_000 }) },
      seats: [
        { player_id: own.session.player_id, deck: deckWith(game, ownDeck.value, tried) },
        { ...rival, deck: { name: otherDeck.value } },
      ],
    };
    const { match_id } = MatchInfo(await json("/v1/admin/matches", { body }));
    sessionStorage.setItem("carom.name", name.value);
    keepSeat(match_id, own.session.refresh_token, other?.session.refresh_token);
    location.hash = `#/play/${match_id}`;
  }

  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    start.disabled = true;
    startMatch().catch((error) => {
      fill(problem, failure(error));
      start.disabled = false;
    });
  };
  const tryOut = (/** @type {CardInfo} */ card) => {
    tried = tried === card.name ? "" : card.name;
    for (const [at, piece] of pieces.entries())
      piece.ariaPressed = String(cards[at].name === tried);
  };
  const cards = game.cards
    .filter((card) => card.collectible && game.deck_rules.max_cards > 0)
    .sort((a, b) => totalCost(a) - totalCost(b));
  const pieces = cards.map((card) =>
    h(
      "button",
      { class: "piece", "aria-pressed": "false", onclick: () => tryOut(card) },
      face(game, card, "card"),
    ),
  );
  return [
    h(
      "form",
      { class: "panel", onsubmit },
      h(
        "div",
        { class: "fields" },
        field("Your name", name),
        field("Your deck", ownDeck),
        field("Opponent", opponent),
        field("Their deck", otherDeck),
        field("Clock", clock),
        start,
      ),
      problem,
    ),
    cards.length > 0 &&
      h(
        "div",
        { class: "heading" },
        h("h2", {}, `${cards.length} cards`),
        h("p", { class: "muted" }, "Pick one to put it in your deck."),
      ),
    h("div", { class: "gallery" }, pieces),
  ];
}

export async function setupPage() {
  const [list, unfinished] = await Promise.all([json("/v1/rulesets"), unfinishedMatch()]);
  const games = await Promise.all(
    RulesetList(list).rulesets.map(({ hash }) => fetchCatalogue(hash)),
  );
  const first =
    games.find((game) => game.name === sessionStorage.getItem(LAST_GAME)) ??
    games.find((game) => game.arena && game.deck_rules.max_cards) ??
    games[0];
  const details = h(
    "div",
    { class: "stack" },
    first ? matchForm(first) : h("p", { class: "empty" }, "No ruleset is published."),
  );
  const choose = (/** @type {Catalogue} */ game) => {
    sessionStorage.setItem(LAST_GAME, game.name);
    fill(details, matchForm(game));
  };
  return h(
    "div",
    { class: "page" },
    h(
      "div",
      { class: "heading" },
      h("h1", {}, "Play"),
      h(
        "p",
        { class: "muted" },
        "A real match on this server, through the wire that your game uses.",
      ),
    ),
    unfinished &&
      h(
        "p",
        { class: "panel resume" },
        "You have a match in progress.",
        h("a", { class: "button", href: `#/play/${unfinished}` }, "Rejoin"),
      ),
    h(
      "div",
      { class: "games", role: "radiogroup", "aria-label": "Game" },
      games.map((game) =>
        h(
          "label",
          { class: "game" },
          h("input", {
            type: "radio",
            name: "game",
            value: game.name,
            checked: game === first,
            onchange: () => choose(game),
          }),
          h(
            "span",
            { class: "fan", "aria-hidden": "true" },
            game.cards
              .toSorted((a, b) => Number(b.collectible) - Number(a.collectible))
              .slice(0, 3)
              .map((card) => face(game, card, "tile")),
          ),
          h(
            "span",
            {},
            h("b", {}, game.title || words(game.name)),
            h("span", { class: "muted" }, traitsOf(game)),
          ),
        ),
      ),
    ),
    details,
  );
}
