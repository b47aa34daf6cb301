// The seat's commands, from their submission to their fate.

import { COMMANDS_IN_FLIGHT, OPEN_COMMANDS } from "./limits.js";
import { Repeat } from "./repeat.js";

/** @import { Ack, CommandAction, PlannedPlay, Refused, Resolved } from "./wire.js" */
/** @import { Fate, MatchEvent } from "./events.js" */
/** @import { Link } from "./link.js" */

/**
 * @typedef {object} Entry
 * @property {number} handle
 * @property {{ sequence_id: number, client_timestamp: string, turn: number, window: number, action: CommandAction }} command
 * @property {"unsent" | "sent" | "acked" | "planned"} stage
 * @property {boolean} inDoubt A result that never came may have named it, so it is asked about.
 * @property {boolean} hurried One Awaited brings the next send forward; a burst does no more.
 * @property {Repeat} repeat
 */

/** @param {Entry} entry */
const isInFlight = ({ stage }) => stage === "sent" || stage === "acked";
/** @param {Entry} entry */
const isRepeated = (entry) => isInFlight(entry) || entry.inDoubt;

export class Outbox {
  /** @type {Entry[]} */
  #entries = [];
  #submitted = 0;
  #nextSequenceId = 0;
  /** The highest sequence id that the server has reported as stored, or 0. */
  #lastStored = 0;
  #events;

  /** @param {MatchEvent[]} events */
  constructor(events) {
    this.#events = events;
  }

  /**
   * @param {number} turn
   * @param {number} window
   * @param {CommandAction} action
   * @param {boolean} over
   */
  submit(turn, window, action, over) {
    const handle = ++this.#submitted;
    if (over || this.#entries.length === OPEN_COMMANDS) {
      const code = over ? "REFUSAL_CODE_MATCH_OVER" : "REFUSAL_CODE_TOO_MANY_COMMANDS";
      this.#events.push({ type: "settled", command: handle, fate: { kind: "failed", code } });
      return handle;
    }
    // A copy, because a repeat that the game has changed meanwhile would be a conflict.
    const command = {
      sequence_id: 0,
      client_timestamp: "0",
      turn,
      window,
      action: structuredClone(action),
    };
    this.#entries.push({
      handle,
      command,
      stage: "unsent",
      inDoubt: false,
      hurried: false,
      repeat: new Repeat(),
    });
    return handle;
  }

  /**
   * Sends what is due. A command gets its sequence_id only here, once a snapshot has given the next
   * one.
   * @param {number} now
   * @param {Link} link
   */
  send(now, link) {
    let inFlight = this.#entries.filter(isInFlight).length;
    for (const entry of this.#entries) {
      if (entry.stage === "unsent" && inFlight < COMMANDS_IN_FLIGHT) {
        entry.stage = "sent";
        entry.command.sequence_id = this.#nextSequenceId++;
        inFlight += 1;
      }
      const waitedInFull = entry.repeat.dueMs > 0;
      if (entry.repeat.fire(isRepeated(entry), now, link.clock.rttMs)) {
        entry.hurried &&= !waitedInFull;
        entry.command.client_timestamp = String(link.clock.serverTime(now));
        link.send({ command: { ...entry.command } });
      }
    }
  }

  get wakeAtMs() {
    return Math.min(...this.#entries.filter(isRepeated).map((entry) => entry.repeat.dueMs));
  }

  /**
   * Continues from the sequence id that a socket's first snapshot gives.
   * @param {number} nextSequenceId
   */
  resume(nextSequenceId) {
    const oldest = this.#entries.find(isInFlight);
    if (oldest && oldest.command.sequence_id > nextSequenceId)
      this.fail("REFUSAL_CODE_SEQUENCE_CONFLICT");
    if (!this.#entries.some(isInFlight)) this.#nextSequenceId = nextSequenceId;
    for (const entry of this.#entries) entry.repeat.reset();
  }

  /** @param {number} sequenceId */
  noteStored(sequenceId) {
    this.#lastStored = Math.max(this.#lastStored, sequenceId);
  }

  /**
   * Whether a server that expects this sequence id next has lost a command that was stored.
   * @param {number} nextSequenceId
   */
  isContradictedBy(nextSequenceId) {
    return this.#lastStored > 0 && this.#lastStored >= nextSequenceId;
  }

  /**
   * Fails each command that a server which went back does not hold. Sending one again would play it
   * in a position that the player did not choose it for.
   * @param {number} nextSequenceId
   */
  rewind(nextSequenceId) {
    for (const entry of [...this.#entries]) {
      if (entry.stage === "unsent" || entry.command.sequence_id >= nextSequenceId)
        this.#drop(entry, { kind: "failed", code: "REFUSAL_CODE_SEQUENCE_CONFLICT" });
    }
    this.#nextSequenceId = nextSequenceId;
    this.#lastStored = Math.min(this.#lastStored, nextSequenceId - 1);
  }

  /**
   * Results were skipped, so each command that was sent may have run, unless it is in `plan`.
   * @param {PlannedPlay[]} plan
   */
  markInDoubt(plan) {
    for (const entry of this.#entries.filter(({ stage }) => stage !== "unsent")) {
      entry.inDoubt = plan.every((play) => play.sequence_id !== entry.command.sequence_id);
      entry.repeat.reset();
    }
  }

  /**
   * @param {number} now
   * @param {number} rttMs
   * @param {Ack} ack
   */
  acked(now, rttMs, ack) {
    this.#answered(ack.sequence_id, ack)?.repeat.postpone(now, rttMs);
  }

  /** @param {number} sequenceId */
  planned(sequenceId) {
    this.noteStored(sequenceId);
    const entry = this.#answered(sequenceId);
    const cancel = entry?.command.action.cancel;
    if (cancel) {
      this.settle(cancel.sequence_id, { kind: "cancelled" });
      this.settle(sequenceId, { kind: "took_back" });
    } else if (entry?.command.action.standing_pass) {
      this.settle(sequenceId, { kind: "applied" });
    } else if (entry && entry.stage !== "planned") {
      entry.stage = "planned";
      this.#events.push({ type: "planned", command: entry.handle });
    }
  }

  /** @param {Resolved} resolved */
  resolved({ sequence_id, fizzled, revision }) {
    this.settle(sequence_id, { kind: fizzled ? "fizzled" : "ran", revision });
  }

  /**
   * @param {number} sequenceId
   * @param {Fate} fate
   */
  settle(sequenceId, fate) {
    this.noteStored(sequenceId);
    const entry = this.#answered(sequenceId);
    if (entry) this.#drop(entry, fate);
  }

  /**
   * Brings forward the next send of a command that the server says it lacks.
   * @param {number} sequenceId
   */
  hurry(sequenceId) {
    const entry = this.#find(sequenceId);
    if (entry?.stage !== "sent" || entry.hurried) return;
    entry.hurried = true;
    entry.repeat.dueMs = 0;
  }

  /**
   * Fails a command that was refused for good, and those after it. Returns whether any of those
   * had been sent, and so may be held by the server.
   * @param {Refused} refused
   */
  refused({ sequence_id, code, limit }) {
    const entry = this.#find(sequence_id);
    if (entry?.stage !== "sent") return false;
    // A refused sequence id is used again, so a late copy of the refusal must not fail the new
    // command.
    const { command } = entry;
    const alwaysPasses = command.action.end_turn ?? command.action.answer ?? command.action.concede;
    if (code === "REFUSAL_CODE_TOO_MANY_COMMANDS" && alwaysPasses) return false;
    if (code === "REFUSAL_CODE_TOO_LARGE" && JSON.stringify({ command }).length <= limit)
      return false;

    const index = this.#entries.indexOf(entry);
    const moreWereSent = this.#entries.slice(index + 1).some(isInFlight);
    this.fail(code, index);
    this.#nextSequenceId = sequence_id;
    return moreWereSent;
  }

  /**
   * Fails each command from `index` on that is not known to be stored.
   * @param {string} code
   */
  fail(code, index = 0) {
    for (const entry of this.#entries.slice(index)) {
      if (entry.stage !== "planned") this.#drop(entry, { kind: "failed", code });
    }
  }

  /**
   * Ends every remaining command, when no more answers will come.
   * @param {boolean} sawTheEnd
   */
  close(sawTheEnd) {
    for (const entry of [...this.#entries]) {
      const neverRan = entry.stage === "unsent" || (sawTheEnd && !entry.inDoubt);
      this.#drop(
        entry,
        neverRan ? { kind: "failed", code: "REFUSAL_CODE_MATCH_OVER" } : { kind: "unknown" },
      );
    }
  }

  /**
   * @param {Entry} entry
   * @param {Fate} fate
   */
  #drop(entry, fate) {
    this.#entries.splice(this.#entries.indexOf(entry), 1);
    this.#events.push({ type: "settled", command: entry.handle, fate });
  }

  /**
   * Finds the command that an answer is for. Any first answer shows that it was received.
   * @param {number} sequenceId
   * @param {Ack} [ack]
   */
  #answered(sequenceId, ack) {
    const entry = this.#find(sequenceId);
    if (entry?.stage === "sent") {
      entry.stage = "acked";
      this.#events.push({ type: "acked", command: entry.handle, ack });
    }
    return entry;
  }

  /** @param {number} sequenceId */
  #find(sequenceId) {
    return this.#entries.findLast(
      ({ stage, command }) => stage !== "unsent" && command.sequence_id === sequenceId,
    );
  }
}
