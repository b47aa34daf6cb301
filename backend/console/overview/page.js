// How the servers, queues and matches stand now, and the search for a player or a match.

import { list, message, number, text } from "../client/shape.js";
import { findMatches, matchTable, versus } from "../replay/match-list.js";
import { json, request, role } from "../shell/admin.js";
import { button, fill, h, redraw } from "../shell/dom.js";
import { duration, words } from "../shell/format.js";
import { OVERVIEW_ROWS, POLL_MS } from "../shell/limits.js";
import { complain, confirmThat, failure } from "../shell/notices.js";
import { withQuery } from "../shell/route.js";
import { panel, table } from "../shell/widgets.js";
import { latencyChart } from "./latency.js";
import { drawNodes, NodeList } from "./nodes.js";
import { findPlayers, playerTable } from "./players.js";

/** @import { MatchInfo } from "../client/wire.js" */
/** @import { Child } from "../shell/dom.js" */
/** @import { Route } from "../shell/route.js" */
/** @typedef {{ element: HTMLElement, refresh: () => Promise<unknown> }} Part */

const QueueList = message({
  queues: list(
    message({
      name: text,
      ruleset: text,
      pace: text,
      waiting: number,
      longest_wait_ms: number,
      median_rtt_ms: number,
    }),
  ),
});

/**
 * A panel that fails by itself, so that one route's trouble hides nothing else.
 * @template T
 * @param {string} title
 * @param {() => Promise<T>} load
 * @param {(data: T) => Child} draw
 * @returns {Part}
 */
function part(title, load, draw) {
  const body = h("div", { class: "stack" });
  const refresh = () =>
    load().then(
      (data) => redraw(body, data, () => draw(data)),
      (error) => redraw(body, String(error), () => failure(error)),
    );
  return { element: panel(title, body), refresh };
}

/** @param {ReturnType<typeof QueueList>} list */
const drawQueues = ({ queues }) =>
  table(
    ["Queue", "Waiting", "Longest wait", "Median round trip"],
    queues.map(({ name, pace, waiting, longest_wait_ms, median_rtt_ms }) => [
      pace === "slow" ? `${words(name)}, slow` : words(name),
      waiting,
      waiting ? duration(longest_wait_ms) : "–",
      waiting && pace !== "slow" ? duration(median_rtt_ms) : "–",
    ]),
    "No queue is set up.",
  );

/** @returns {Part} */
function latencies() {
  const charts = [
    latencyChart("carom_ack_seconds", "Ack", "From a command to its answer, on this node"),
    latencyChart(
      "carom_result_seconds",
      "Result",
      "From a step to its result; the budget is 100 ms",
    ),
    latencyChart("carom_commit_seconds", "Commit", "One append to the log in Postgres"),
  ];
  const element = h("div", { class: "columns three" });
  const refresh = () =>
    request("/metrics")
      .then((response) => response.text())
      .then(
        (text) => {
          for (const chart of charts) chart.show(text);
          fill(
            element,
            charts.map((chart) => chart.element),
          );
        },
        (error) => fill(element, failure(error)),
      );
  return { element, refresh };
}

/** @param {Route} route */
export async function overviewPage({ query, signal }) {
  const sought = query.get("search") ?? "";
  const isAdmin = role() === "admin";

  /** @param {MatchInfo} match */
  async function abort(match) {
    const warning = h(
      "p",
      {},
      versus(match),
      ". It ends at once, with no winner, and is not rated.",
    );
    if (!(await confirmThat("Abort this match?", warning, "Abort"))) return;
    await json(`/v1/admin/matches/${match.match_id}/abort`, { method: "POST" });
    await refresh();
  }
  /** @type {(title: string, filter: Record<string, string>, whenEmpty: string) => Part} */
  const matches = (title, filter, whenEmpty) =>
    part(
      title,
      () => findMatches({ ...filter, limit: OVERVIEW_ROWS }),
      (found) => [
        matchTable(found.matches, whenEmpty, (match) =>
          button("Abort", () => abort(match).catch(complain), "danger compact"),
        ),
        found.next_cursor && h("a", { href: withQuery("#/replay", filter) }, "Show all"),
      ],
    );
  const queues = part("Queues", () => json("/v1/admin/queues").then(QueueList), drawQueues);
  const recent = matches("Recent matches", { outcome: "ended" }, "No match has ended yet.");

  /** @type {Part[][]} */
  let rows = [[queues], [recent]];
  if (sought) {
    const players = part(
      "Players",
      () => findPlayers(sought),
      (page) => playerTable(page, refresh),
    );
    rows = [
      [players],
      [matches("Matches", { search: sought }, "No match fits. A name must be given whole.")],
    ];
  } else if (isAdmin) {
    const nodes = part("Nodes", () => json("/v1/admin/nodes").then(NodeList), drawNodes);
    rows = [
      [nodes, queues],
      [latencies()],
      [matches("Unfinished matches", { outcome: "live" }, "Nobody is playing.")],
      [recent],
    ];
  }

  /** @returns {Promise<unknown>} */
  function refresh() {
    return Promise.all(rows.flat().map((shown) => shown.refresh()));
  }
  async function poll() {
    if (signal.aborted) return;
    if (!document.hidden) await refresh();
    setTimeout(poll, POLL_MS);
  }
  await refresh();
  // A search is asked once: it costs the database more, and its answer should hold still.
  if (!sought) setTimeout(poll, POLL_MS);

  const search = h("input", {
    type: "search",
    value: sought,
    placeholder: "Find a player or a match",
    "aria-label": "Player or match",
  });
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    location.hash = withQuery("#/overview", { search: search.value.trim() });
  };
  return h(
    "div",
    { class: "page" },
    h(
      "div",
      { class: "heading" },
      h("h1", {}, "Overview"),
      h(
        "form",
        { class: "search", role: "search", onsubmit },
        search,
        h("button", { class: "button" }, "Search"),
      ),
    ),
    rows.map((row) =>
      h(
        "div",
        { class: "columns" },
        row.map((shown) => shown.element),
      ),
    ),
  );
}
