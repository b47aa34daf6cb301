// The form that starts a match of one game.

import { MatchInfo } from "../client/wire.js";
import { json } from "../shell/admin.js";
import { fill, h } from "../shell/dom.js";
import { words } from "../shell/format.js";
import { failure } from "../shell/notices.js";
import { field, select } from "../shell/widgets.js";
import { allowedIn, formatChoices } from "./formats.js";
import { Gallery } from "./gallery.js";
import { scenarioInfo, tablesOf, tableTitle } from "./seatings.js";
import { freePlayer, keepSeat } from "./seats.js";

/** @import { Catalogue, Deck } from "../client/wire.js" */

const OCCUPANTS = [
  ["lookahead", "Lookahead bot"],
  ["random", "Random bot"],
  ["search-easy", "Search bot, easy"],
  ["search", "Search bot"],
  ["search-hard", "Search bot, hard"],
  ["tab", "A second tab"],
];

/** @type {(name: string) => [value: string, label: string]} */
const choiceOf = (name) => [name, words(name)];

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

/**
 * The menu keeps its deck if that is still offered.
 * @param {HTMLSelectElement} menu
 * @param {string[]} names
 * @param {string | undefined} otherwise
 */
function offerDecks(menu, names, otherwise) {
  const chosen = names.includes(menu.value) ? menu.value : otherwise;
  fill(
    menu,
    names.map((value) => h("option", { value, selected: value === chosen }, words(value))),
  );
}

/** @param {Catalogue} game */
export function matchForm(game) {
  const name = h("input", {
    value: sessionStorage.getItem("carom.name") ?? "Designer",
    required: true,
  });
  const scenario = select([["", "None"], ...game.scenarios.map(choiceOf)]);
  const format = select(formatChoices(game), game.default_format);
  const seating = select([]);
  const others = select([]);
  const [ownDeck, otherDeck] = [select([]), select([])];
  const clock = select([
    ["0", "No clock"],
    ["15000", "15 s a turn"],
    ["60000", "60 s a turn"],
  ]);
  const fields = {
    name: field("Your name", name),
    scenario: field("Scenario", scenario),
    format: field("Format", format),
    ownDeck: field("Your deck", ownDeck),
    seating: field("Seating", seating),
    others: field("Other seats", others),
    otherDeck: field("Their deck", otherDeck),
    clock: field("Clock", clock),
  };
  /** A field for each number that the scenario takes. */
  const given = h("div", { class: "given" });
  const start = h("button", { class: "button primary" }, "Start match");
  const problem = h("div");
  const gallery = new Gallery();

  /** The team of each seat, the bots that the scenario brings, and the seats that it leaves. */
  function chosenTable() {
    const info = scenarioInfo(game, scenario.value);
    const teams = tablesOf(game, info)[seating.selectedIndex] ?? [];
    const bots = new Map(
      info.bots.map(({ seat, name }) => [seat, name === "script" ? "scripted" : name]),
    );
    return { info, teams, bots, free: [...teams.keys()].filter((seat) => !bots.has(seat)) };
  }

  function showWhatApplies() {
    const { info, free } = chosenTable();
    fields.scenario.hidden = !game.scenarios.length;
    fields.format.hidden = !game.formats.length;
    fields.seating.hidden = !game.seatings.length;
    fields.ownDeck.hidden = !info.deals;
    fields.others.hidden = free.length < 2;
    fields.otherDeck.hidden = free.length < 2 || !info.deals;
  }

  function takeFormat() {
    const { cards, decks } = allowedIn(game, format.value);
    const names = decks.map(({ name }) => name);
    offerDecks(ownDeck, names, names[0]);
    offerDecks(otherDeck, names, names.at(-1));
    gallery.show(game, cards);
  }

  function takeScenario() {
    const info = scenarioInfo(game, scenario.value);
    fill(
      seating,
      tablesOf(game, info).map((teams) => h("option", {}, tableTitle(teams))),
    );
    // A scenario with no listing does not say whether it has a script, so that is offered first.
    const mayHaveScript = scenario.value !== "" && !info.name;
    const occupants = mayHaveScript
      ? [["scripted", "The scenario’s script"], ...OCCUPANTS]
      : OCCUPANTS;
    fill(
      others,
      occupants.map(([value, label]) => h("option", { value }, label)),
    );
    fill(
      given,
      info.takes.map(({ name, min, max }) =>
        field(
          words(name),
          h("input", { type: "number", name, min, max, placeholder: `${min} to ${max}` }),
        ),
      ),
    );
    showWhatApplies();
  }
  scenario.onchange = takeScenario;
  seating.onchange = showWhatApplies;
  format.onchange = takeFormat;
  takeScenario();
  takeFormat();

  async function startMatch() {
    const { info, teams, bots, free } = chosenTable();
    const own = await freePlayer(0, name.value);
    const hasTab = others.value === "tab" && free.length > 1;
    const other = hasTab ? await freePlayer(1, "Second tab") : undefined;
    const numbers = [...given.querySelectorAll("input")]
      .filter(({ value }) => value)
      .map(({ name, valueAsNumber }) => ({ name, value: valueAsNumber }));
    const seats = teams.map((team, seat) => {
      const player = seat === free[0] ? own : seat === free[1] ? other : undefined;
      const bot = bots.get(seat) ?? (others.value === "tab" ? "random" : others.value);
      return {
        ...(player ? { player_id: player.session.player_id } : { bot }),
        deck:
          player === own
            ? deckWith(game, ownDeck.value, gallery.picked)
            : { name: otherDeck.value },
        // A node of level 1 refuses these keys, and runs no game that needs them.
        ...(game.seatings.length > 0 && !info.teams.length && { team }),
        ...(player === own && numbers.length > 0 && { numbers }),
      };
    });
    const body = {
      ruleset: game.name,
      scenario: scenario.value,
      ...(format.value && { format: format.value }),
      clocks: { turn_ms: Number(clock.value), ...(other && { ready_ms: 600_000 }) },
      seats,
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
  return [
    h(
      "form",
      { class: "panel", onsubmit },
      h("div", { class: "fields" }, Object.values(fields), given, start),
      problem,
    ),
    gallery.element,
  ];
}
