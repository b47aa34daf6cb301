// Finding players, and banning them.

import { list, maybe, message, number, text } from "../client/shape.js";
import { Ban, Rating } from "../client/wire.js";
import { json, role } from "../shell/admin.js";
import { button, h } from "../shell/dom.js";
import { DAY_MS, dateTime, words } from "../shell/format.js";
import { OVERVIEW_ROWS } from "../shell/limits.js";
import { complain, confirmThat } from "../shell/notices.js";
import { withQuery } from "../shell/route.js";
import { field, name, select, table } from "../shell/widgets.js";

/** @typedef {ReturnType<typeof PlayerInfo>} PlayerInfo */
const PlayerInfo = message({
  player_id: text,
  name: text,
  created_at: number,
  ratings: list(Rating),
  ban: maybe(Ban),
});
const PlayerPage = message({ players: list(PlayerInfo), next_cursor: text });

/** @param {string} search */
export const findPlayers = async (search) =>
  PlayerPage(await json(withQuery("/v1/admin/players", { search, limit: OVERVIEW_ROWS })));

/** @param {PlayerInfo} player */
async function toggleBan(player) {
  const path = `/v1/admin/players/${player.player_id}/ban`;
  if (player.ban) return json(path, { method: "DELETE" });
  const reason = h("input");
  const days = select([
    ["1", "A day"],
    ["7", "A week"],
    ["30", "30 days"],
    ["0", "Until it is lifted"],
  ]);
  const form = [
    h("p", {}, name(player.name), " ", h("code", {}, player.player_id)),
    field("Reason", reason),
    field("For", days),
  ];
  if (!(await confirmThat("Ban this player?", form, "Ban"))) return;
  const until = Number(days.value) && Date.now() + Number(days.value) * DAY_MS;
  return json(path, { method: "PUT", body: { reason: reason.value, until: String(until) } });
}

/** @param {PlayerInfo} player */
function standing({ ban }) {
  if (!ban) return h("span", { class: "muted" }, "Not banned");
  return h(
    "span",
    {},
    h("span", { class: "state bad" }, ban.until ? `Banned until ${dateTime(ban.until)}` : "Banned"),
    " ",
    name(ban.reason),
  );
}

/**
 * @param {ReturnType<typeof PlayerPage>} page
 * @param {() => unknown} onChanged
 */
export const playerTable = ({ players, next_cursor }, onChanged) => [
  table(
    ["Player", "Id", "Ratings", "Standing"],
    players.map((player) => [
      h(
        "a",
        { href: withQuery("#/replay", { search: player.player_id }), title: "Their matches" },
        name(player.name || "Unnamed player"),
      ),
      h("code", {}, player.player_id),
      player.ratings.map(({ queue, rating }) => `${words(queue)} ${rating}`).join(", ") ||
        h("span", { class: "muted" }, "Unrated"),
      h(
        "span",
        { class: "spread" },
        standing(player),
        role() === "admin" &&
          button(
            player.ban ? "Lift ban" : "Ban",
            () => toggleBan(player).then(onChanged, complain),
            "danger compact",
          ),
      ),
    ]),
    "No player fits.",
  ),
  next_cursor && h("p", { class: "muted small" }, "There are more; type more of the name."),
];
