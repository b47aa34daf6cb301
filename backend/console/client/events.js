// What a game is told. This file holds types only.

/** @import { Problem } from "./http.js" */
/** @import * as wire from "./wire.js" */

/**
 * How a command ended. `took_back` is a Cancel that worked, and `cancelled` the play that it took
 * back. `applied` is a standing pass that now holds. A `failed` command never ran; an `unknown` one
 * may have.
 * @typedef {{ kind: "ran" | "fizzled", revision: number }
 *   | { kind: "rejected", code: string, message: string }
 *   | { kind: "failed", code: string }
 *   | { kind: "cancelled" | "took_back" | "applied" | "unknown" }} Fate
 */

/**
 * `view` is to be drawn afresh, and `result` animated. `command` counts the game's commands from 1.
 * In a slow match, a seat's first `view` is the one that its player last saw, and every result since
 * then comes before `joined`.
 * `rewound` says that the server has lost results or commands that it had reported: the open commands
 * that it lacks fail, and a `view` follows. `closed` is the last event.
 * @typedef {{ type: "config", config: wire.PreSyncConfig }
 *   | { type: "view", seat: number | undefined, revision: number, view: wire.View }
 *   | { type: "result", result: wire.StepResult, view: wire.View }
 *   | { type: "rewound", from: number, to: number }
 *   | { type: "options", options: wire.Options }
 *   | { type: "status", status: wire.Status }
 *   | { type: "joined" }
 *   | { type: "disconnected" }
 *   | { type: "acked", command: number, ack: wire.Ack | undefined }
 *   | { type: "planned", command: number }
 *   | { type: "settled", command: number, fate: Fate }
 *   | { type: "mismatch", revision: number }
 *   | { type: "signal", signal: wire.Signal }
 *   | { type: "preview", preview: wire.Preview }
 *   | { type: "refused", refused: wire.Refused }
 *   | { type: "ended", outcome: wire.Outcome }
 *   | { type: "paired", paired: wire.Paired }
 *   | { type: "closed", bye: wire.Bye }} MatchEvent
 */

/**
 * `paired` or `closed` is the last event.
 * @typedef {{ type: "waiting", waiting: wire.Waiting }
 *   | { type: "paired", paired: wire.Paired }
 *   | { type: "closed", bye: wire.Bye }} QueueEvent
 */

/**
 * `started`, `removed` or `closed` is the last event. `removed` says that the player no longer has a
 * seat in the lobby. A lobby that has closed or expired gives the problem "not_found".
 * @typedef {{ type: "changed" | "started" | "removed", lobby: wire.LobbyInfo }
 *   | { type: "closed", problem: Problem }} LobbyEvent
 */

export {};
