// Finding the match to replay.

import { RulesetList } from "../client/wire.js";
import { json, role } from "../shell/admin.js";
import { button, fill, h } from "../shell/dom.js";
import { localDay, words } from "../shell/format.js";
import { PAGE_ROWS } from "../shell/limits.js";
import { complain } from "../shell/notices.js";
import { withQuery } from "../shell/route.js";
import { field, select } from "../shell/widgets.js";
import { findMatches, matchTable } from "./match-list.js";

/** @import { Route } from "../shell/route.js" */

const OUTCOMES = [
  "live",
  "ended",
  "won",
  "lost",
  "draw",
  "conceded",
  "forfeited",
  "abandoned",
  "no_show",
  "aborted",
];

/**
 * @param {string} any
 * @param {string[]} names
 * @param {string | null} chosen
 */
const oneOf = (any, names, chosen) =>
  select(
    [["", any], ...names.map((name) => /** @type {[string, string]} */ ([name, words(name)]))],
    chosen,
  );

/** @param {Route} route */
export async function libraryPage({ query }) {
  const [started_after, started_before] = localDay(query.get("day") ?? "");
  const filter = {
    search: query.get("search"),
    ruleset: query.get("game"),
    outcome: query.get("outcome"),
    started_after,
    started_before,
    limit: PAGE_ROWS,
  };
  const [list, first] = await Promise.all([json("/v1/rulesets"), findMatches(filter)]);

  const search = h("input", {
    type: "search",
    value: filter.search ?? "",
    placeholder: "A name, a player id or a match id",
  });
  const game = oneOf(
    "Any",
    RulesetList(list).rulesets.map(({ name }) => name),
    filter.ruleset,
  );
  const outcome = oneOf(
    "Any",
    OUTCOMES.filter((name) => name !== "live" || role() === "admin"),
    filter.outcome,
  );
  // A match is won or lost only by somebody.
  outcome.onchange = () => (search.required = ["won", "lost"].includes(outcome.value));
  search.required = ["won", "lost"].includes(outcome.value);
  const day = h("input", { type: "date", value: query.get("day") ?? "" });
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    location.hash = withQuery("#/replay", {
      search: search.value.trim(),
      game: game.value,
      outcome: outcome.value,
      day: day.value,
    });
  };

  const results = h("section", { class: "panel", "aria-label": "Matches" });
  /** @param {typeof first} found */
  function draw({ matches, next_cursor: cursor }) {
    const older = () =>
      findMatches({ ...filter, cursor }).then(
        (more) => draw({ ...more, matches: [...matches, ...more.matches] }),
        complain,
      );
    fill(
      results,
      matchTable(matches, "No match fits. A name must be given whole."),
      cursor && h("div", {}, button("Show older", older)),
    );
  }
  draw(first);

  return h(
    "div",
    { class: "page" },
    h(
      "div",
      { class: "heading" },
      h("h1", {}, "Replay"),
      h(
        "p",
        { class: "muted" },
        "Watch any match again from its log, and see why it went as it did.",
      ),
    ),
    h(
      "form",
      { class: "panel", role: "search", onsubmit },
      h(
        "div",
        { class: "fields wide-first" },
        field("Player or match", search),
        field("Game", game),
        field("Outcome", outcome),
        field("Day", day),
        h("button", { class: "button primary" }, "Search"),
      ),
    ),
    results,
  );
}
