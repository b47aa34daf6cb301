// The answers of a player's HTTP routes.

import { flag, list, maybe, message, number, text } from "./shape.js";
import { Metadata, Outcome, Placing, PreSyncConfig, StepResult, View } from "./wire-match.js";

/** @typedef {ReturnType<typeof Session>} Session */
export const Session = message({
  player_id: text,
  token: text,
  expires_at: number,
  refresh_token: text,
});
export const Rating = message({ queue: text, rating: number, deviation: number, matches: number });
export const Ticket = message({ queue: text, queued_at: number, expires_at: number });
export const Me = message({
  player_id: text,
  name: text,
  ratings: list(Rating),
  match_id: text,
  lobby: text,
  tickets: list(Ticket),
});
export const SlowClocks = message({ turn_ms: maybe(number), reserve_ms: maybe(number) });
export const MatchStarted = message({ match_id: text, code: text, code_expires_at: number });
export const LobbySeat = message({
  team: number,
  player_id: text,
  name: text,
  bot: text,
  ready: flag,
});
/** @typedef {ReturnType<typeof LobbyInfo>} LobbyInfo */
export const LobbyInfo = message({
  code: text,
  revision: number,
  ruleset: text,
  scenario: text,
  on_leave: text,
  host: text,
  seats: list(LobbySeat),
  expires_at: number,
  match_id: text,
  pace: text,
  clocks: maybe(SlowClocks),
  format: text,
});
/** @typedef {ReturnType<typeof Challenge>} Challenge */
export const Challenge = message({
  challenge_id: text,
  from_player_id: text,
  from_name: text,
  to_player_id: text,
  to_name: text,
  ruleset: text,
  clocks: SlowClocks,
  created_at: number,
  expires_at: number,
  state: text,
  match_id: text,
  format: text,
});
export const ChallengeList = message({ challenges: list(Challenge) });
/** @typedef {ReturnType<typeof SeatInfo>} SeatInfo */
export const SeatInfo = message({
  player_id: text,
  name: text,
  bot: text,
  metadata: maybe(Metadata),
  team: number,
  placing: maybe(Placing),
  awaited: flag,
});
/** @typedef {ReturnType<typeof MatchInfo>} MatchInfo */
export const MatchInfo = message({
  match_id: text,
  ruleset: text,
  ruleset_hash: text,
  queue: text,
  seats: list(SeatInfo),
  metadata: maybe(Metadata),
  started_at: number,
  ended_at: number,
  outcome: maybe(Outcome),
  scenario: text,
  pace: text,
  deadline: number,
  format: text,
});
export const MatchPage = message({ matches: list(MatchInfo), next_cursor: text });
/** @typedef {ReturnType<typeof MatchReplay>} MatchReplay */
export const MatchReplay = message({
  config: PreSyncConfig,
  seat: maybe(number),
  view: View,
  results: list(StepResult),
});
/** @typedef {ReturnType<typeof Ban>} Ban */
export const Ban = message({ reason: text, until: number });
export const RulesetInfo = message({ name: text, hash: text });
export const RulesetList = message({ rulesets: list(RulesetInfo) });
