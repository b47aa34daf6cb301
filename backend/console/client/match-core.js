// The client's side of a match socket, with no I/O, clock or randomness of its own.

import { Link } from "./link.js";
import { Outbox } from "./outbox.js";
import { Repeat } from "./repeat.js";
import { Replica, serverRevision, startsFromLastSeen } from "./replica.js";
import { Bye } from "./wire.js";

/** @import { CommandAction, Hello, Options, Refused, ServerFrame, Snapshot, Status } from "./wire.js" */
/** @import { MatchEvent } from "./events.js" */
/** @import { Input } from "./link.js" */
/** @import { Progress } from "./replica.js" */

export class MatchCore {
  /** @type {MatchEvent[]} */
  events = [];
  link;
  replica = new Replica(this.events);
  /** Whether the scene is loaded. If so, Ready is sent to any server that does not know it. */
  loaded = false;
  /** While set, no socket is opened. The view and the commands are kept. */
  suspended = false;
  #outbox = new Outbox(this.events);
  #ready = new Repeat();
  #resync = new Repeat();
  #configured = false;
  #joined = false;
  /** Whether a snapshot on this socket has been compared with what earlier sockets reported. */
  #historyChecked = false;
  /** Whether the server has gone back, and the game has not yet been given its view. */
  #isRewinding = false;
  #ended = false;
  #paired = false;

  /** @param {Hello} hello */
  constructor(hello) {
    this.link = new Link(hello);
  }

  /**
   * Takes a command, which goes out at the next `handle`.
   * @param {number} turn
   * @param {number} window 0 in a game with no phases.
   * @param {CommandAction} action
   */
  submit(turn, window, action) {
    return this.#outbox.submit(turn, window, action, this.#ended || this.link.phase === "stopped");
  }

  /**
   * Sends a frame that is never repeated. Returns false if there is no link to send it on.
   * @param {object} frame
   */
  sendOnce(frame) {
    if (this.#joined) this.link.send(frame);
    return this.#joined;
  }

  /**
   * Takes in what happened, and does whatever is due.
   * @param {number} now
   * @param {Input} input
   */
  handle(now, input) {
    const { link, replica } = this;
    const { frame, lost, stopped } = link.handle(now, input);
    if (frame) this.#handleFrame(now, frame);
    if (lost !== undefined) this.#loseLink(lost);
    if (stopped) this.stop(stopped);
    if (this.suspended && link.phase === "open") this.#reconnect(now, "");

    link.advance(now, !this.suspended, replica.since);
    if (this.#resync.fire(this.#needsResync, now, link.clock.rttMs)) {
      link.send({ resync: { since: replica.since, mismatch_revision: replica.mismatchRevision } });
    }
    if (this.#ready.fire(this.#needsReady, now, link.clock.rttMs)) link.send({ ready: {} });
    if (this.#joined) this.#outbox.send(now, link);
  }

  /** When `handle` is next needed; Infinity once the core has stopped. */
  get wakeAtMs() {
    return Math.min(
      this.link.wakeAtMs,
      this.#needsResync ? this.#resync.dueMs : Infinity,
      this.#needsReady ? this.#ready.dueMs : Infinity,
      this.#joined ? this.#outbox.wakeAtMs : Infinity,
    );
  }

  /** @param {Bye} bye */
  stop(bye) {
    this.#joined = false;
    this.link.stop();
    this.#outbox.close(false);
    this.events.push({ type: "closed", bye });
  }

  /**
   * @param {number} now
   * @param {ServerFrame} frame
   */
  #handleFrame(now, frame) {
    const { config, snapshot, ping, status, update } = frame;
    if (config && !this.#configured) {
      this.#configured = true;
      this.events.push({ type: "config", config });
    } else if (snapshot) this.#takeSnapshot(now, snapshot);
    else if (ping) this.replica.noteServerPosition(ping.revision, ping.status_serial);
    else if (this.#joined) this.#handleJoined(now, frame);
    // A status or an update that overtook the snapshot may be newer, so note how far the server is.
    else this.replica.noteServerPosition(update?.result?.revision ?? 0, status?.serial);
  }

  /**
   * @param {number} now
   * @param {ServerFrame} frame
   */
  #handleJoined(now, frame) {
    const { status, update, ack, planned, resolved, rejected, awaited, refused } = frame;
    const { replica, events } = this;
    const answeredAt = planned?.options?.revision ?? resolved?.revision ?? 0;
    if (answeredAt > replica.revision) {
      // An answer about a revision that the view lacks is ignored, so that the game learns things
      // in order.
      replica.noteServerPosition(answeredAt);
    } else if (update) {
      /** @type {Progress} */
      const progress = { resolved: [], skipped: false };
      if (update.result) replica.step(update.result, progress);
      this.#offer(update);
      this.#settle(progress);
      this.#noticeEnd();
    } else if (planned) {
      this.#offer(planned);
      this.#outbox.planned(planned.sequence_id);
    } else if (rejected) {
      const { sequence_id, code, message } = rejected;
      this.#outbox.settle(sequence_id, { kind: "rejected", code, message });
    } else if (status) replica.offer({ status });
    else if (ack) this.#outbox.acked(now, this.link.clock.rttMs, ack);
    else if (resolved) this.#outbox.resolved(resolved);
    else if (awaited) this.#outbox.hurry(awaited.sequence_id);
    else if (refused) this.#takeRefusal(now, refused);
    else if (frame.signal) events.push({ type: "signal", signal: frame.signal });
    else if (frame.preview) events.push({ type: "preview", preview: frame.preview });
    else if (frame.paired && !this.#paired) {
      this.#paired = true;
      events.push({ type: "paired", paired: frame.paired });
    }
  }

  /**
   * @param {number} now
   * @param {Snapshot} snapshot
   */
  #takeSnapshot(now, snapshot) {
    // A view cannot be used without the config that names its ruleset. The next Hello brings both.
    if (!this.#configured) return;
    this.link.clock.observe(now, snapshot.server_timestamp);
    this.#checkHistory(snapshot);
    /** @type {Progress} */
    const progress = { resolved: [], skipped: false };
    const isLastPage = snapshot.results_left === 0;
    // Another Hello would bring these missed results again, so Resync asks for what is lacking.
    if (!isLastPage || startsFromLastSeen(snapshot)) this.link.welcome();
    const since = this.replica.since ?? -1;
    const caughtUp = this.replica.catchUp(snapshot, progress) && isLastPage;
    if (!isLastPage && (this.replica.since ?? -1) > since) this.#resync.reset();
    const first = caughtUp && !this.#joined;
    if (caughtUp) this.#offer(snapshot, first);
    this.#settle(progress);
    if (first) {
      this.#joined = true;
      this.link.welcome();
      // What was submitted meanwhile was chosen from the lost view too.
      if (this.#isRewinding) this.#outbox.rewind(snapshot.next_sequence_id);
      this.#isRewinding = false;
      if (!this.replica.outcome) this.#outbox.resume(snapshot.next_sequence_id);
      this.events.push({ type: "joined" });
    }
    this.#noticeEnd();
  }

  /**
   * Goes back if the server has lost something that it reported on an earlier socket. Only a
   * socket's first snapshot can show that: a server closes its sockets before it goes back, so a
   * later snapshot that is behind was merely delayed.
   * @param {Snapshot} snapshot
   */
  #checkHistory(snapshot) {
    if (this.#historyChecked) return;
    this.#historyChecked = true;
    const { next_sequence_id } = snapshot;
    if (
      this.replica.isContradictedBy(snapshot) ||
      this.#outbox.isContradictedBy(next_sequence_id)
    ) {
      this.#isRewinding = true;
      this.replica.rewind(serverRevision(snapshot));
      this.#outbox.rewind(next_sequence_id);
    }
  }

  /** @param {{ options?: Options, status?: Status }} offered */
  #offer(offered, first = false) {
    if (offered.options) this.#outbox.noteStored(offered.options.sequence_id);
    this.replica.offer(offered, first);
  }

  /** @param {Progress} progress */
  #settle({ resolved, skipped }) {
    for (const ran of resolved) this.#outbox.resolved(ran);
    if (skipped) this.#outbox.markInDoubt(this.replica.options?.plan ?? []);
  }

  #noticeEnd() {
    const { outcome } = this.replica;
    if (!outcome || this.#ended) return;
    this.#ended = true;
    this.#outbox.close(true);
    this.events.push({ type: "ended", outcome });
  }

  /**
   * @param {number} now
   * @param {Refused} refused
   */
  #takeRefusal(now, refused) {
    if (refused.sequence_id === 0) {
      this.events.push({ type: "refused", refused });
      return;
    }
    switch (refused.code) {
      case "REFUSAL_CODE_SEQUENCE_CONFLICT":
        this.#reconnect(now, "BYE_REASON_SEQUENCE_CONFLICT");
        break;
      case "REFUSAL_CODE_CLOCK_SKEW":
        this.link.clock.markStale();
        this.link.clock.observe(now, refused.server_timestamp);
        this.#outbox.hurry(refused.sequence_id);
        break;
      case "REFUSAL_CODE_TOO_LARGE":
      case "REFUSAL_CODE_TOO_MANY_COMMANDS":
      case "REFUSAL_CODE_UNEXPECTED_FRAME":
        // A later command that the server holds would run although the game was told that it
        // failed. The server drops held commands when their socket closes.
        if (this.#outbox.refused(refused)) this.#reconnect(now, "");
        break;
      case "REFUSAL_CODE_MATCH_OVER":
        // The last result is lost or late, and may name the command.
        this.replica.noteServerPosition(this.replica.revision + 1);
    }
  }

  /**
   * @param {number} now
   * @param {string} reason
   */
  #reconnect(now, reason) {
    this.link.reconnect(now);
    this.#loseLink(reason);
  }

  /** @param {string} reason */
  #loseLink(reason) {
    if (this.#ended)
      return this.stop(Bye({ reason: "BYE_REASON_MATCH_OVER", message: "The match is over." }));
    if (reason === "BYE_REASON_SEQUENCE_CONFLICT")
      this.#outbox.fail("REFUSAL_CODE_SEQUENCE_CONFLICT");
    this.replica.forgetSocket();
    this.#historyChecked = false;
    if (this.#joined) this.events.push({ type: "disconnected" });
    this.#joined = false;
  }

  get #needsResync() {
    return this.link.isWelcome && !this.#ended && (!this.#joined || this.replica.isBehind);
  }

  get #needsReady() {
    const { seat, status } = this.replica;
    return this.#joined && !this.#ended && this.loaded && status.seats[seat ?? -1]?.ready === false;
  }
}
