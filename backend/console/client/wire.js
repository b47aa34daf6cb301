// The messages that a client reads and sends. protocol/carom/v1 says what each field means.

export * from "./wire-catalogue.js";
export * from "./wire-match.js";
export * from "./wire-player.js";

/** @import { Deck } from "./wire-catalogue.js" */
/** @import { Play } from "./wire-match.js" */

/**
 * @typedef {object} CommandAction Exactly one of these.
 * @property {Partial<Play>} [play]
 * @property {{ sequence_id: number }} [cancel]
 * @property {{}} [end_turn]
 * @property {{ choice: number, picks: number[] }} [answer]
 * @property {{}} [concede]
 * @property {{ kind?: string }} [standing_pass] With no kind, the seat passes only by hand again.
 */

/**
 * @typedef {object} Hello What a core is made with. It adds `attempt` and `since`.
 * @property {string} token
 * @property {string} instance_id
 * @property {number} [build]
 * @property {boolean} [watch]
 * @property {Partial<Deck>} [deck]
 * @property {string} [loadout]
 * @property {string} [party]
 * @property {number} [party_size]
 */
