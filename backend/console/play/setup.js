// Choosing the game to start a match of.

import { face } from "../board/faces.js";
import { RulesetList } from "../client/wire.js";
import { catalogue as fetchCatalogue, json } from "../shell/admin.js";
import { fill, h } from "../shell/dom.js";
import { words } from "../shell/format.js";
import { offerLanguages } from "../shell/language.js";
import { matchForm } from "./match-form.js";
import { scenarioInfo, tablesOf } from "./seatings.js";
import { unfinishedMatch } from "./seats.js";

/** @import { Catalogue } from "../client/wire.js" */
/** @import { Route } from "../shell/route.js" */

const LAST_GAME = "carom.game";

/** @param {Catalogue} game */
function placesOf({ arena, grid, lanes }) {
  if (arena) return "Arena";
  if (grid) return grid.shape === "GRID_SHAPE_HEX" ? "Hex grid" : "Square grid";
  return lanes.length ? `${lanes.length} lanes` : "Rows";
}

/** @param {Catalogue} game */
function seatsOf(game) {
  const counts = tablesOf(game, scenarioInfo(game, "")).map(({ length }) => length);
  const sorted = [...new Set(counts)].sort((a, b) => a - b).map(String);
  return `For ${new Intl.ListFormat("en-GB", { type: "disjunction" }).format(sorted)}`;
}

/** @param {Catalogue} game */
function traitsOf(game) {
  return [
    seatsOf(game),
    placesOf(game),
    game.alternate_turns ? "Alternating turns" : "All act together",
    game.phases.length > 1
      ? `${game.phases.length} phases`
      : game.secret_planning
        ? "Secret planning"
        : "Plays run at once",
  ].join(" · ");
}

/** @param {Route} route */
export async function setupPage({ signal }) {
  const [list, unfinished] = await Promise.all([json("/v1/rulesets"), unfinishedMatch()]);
  const games = await Promise.all(
    RulesetList(list).rulesets.map(({ hash }) => fetchCatalogue(hash)),
  );
  const first =
    games.find((game) => game.name === sessionStorage.getItem(LAST_GAME)) ??
    games.find((game) => game.arena && game.deck_rules.max_cards) ??
    games[0];
  signal.throwIfAborted();
  offerLanguages(first);
  const details = h(
    "div",
    { class: "stack" },
    first ? matchForm(first) : h("p", { class: "empty" }, "No ruleset is published."),
  );
  const choose = (/** @type {Catalogue} */ game) => {
    sessionStorage.setItem(LAST_GAME, game.name);
    offerLanguages(game);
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
