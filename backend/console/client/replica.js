// The client's copy of its view, options and status, and whether it has fallen behind.

import { applyDelta, extendedHash, hasHashes, viewHash } from "./view.js";
import { Status } from "./wire.js";

/** @import { Options, Outcome, Resolved, Snapshot, StepResult, View } from "./wire.js" */
/** @import { MatchEvent } from "./events.js" */
/** @import { Hashes } from "./view.js" */
/** @typedef {{ resolved: Resolved[], skipped: boolean }} Progress What the outbox must learn. */

/** @type {(a: unknown, b: unknown) => boolean} */
const differ = (a, b) => JSON.stringify(a) !== JSON.stringify(b);

/**
 * The view that a result leads to, unless that does not have the result's hashes.
 * @param {View} before
 * @param {StepResult} result
 */
function viewAfter(before, result) {
  const view = applyDelta(before, result.delta);
  return view && hasHashes(view, result) ? view : undefined;
}

/**
 * How far the server had got. The snapshot may be only one page of what was missed.
 * @param {Snapshot} snapshot
 */
export const serverRevision = ({ revision, results_left }) => revision + results_left;

/**
 * Whether the snapshot's view is the one before its results, which its player last saw.
 * @param {Snapshot} snapshot
 */
export const startsFromLastSeen = ({ view, results }) => view !== undefined && results.length > 0;

export class Replica {
  revision = 0;
  /** @type {number | undefined} */
  seat;
  /**
   * Undefined at first, and from a wrong hash until a whole view has come.
   * @type {View | undefined}
   */
  view;
  /** @type {Options | undefined} */
  options;
  /** @type {Outcome | undefined} */
  outcome;
  status = Status({});
  mismatchRevision = 0;
  /**
   * The hashes that the server gave for the view at `revision`, once there has been a view.
   * @type {Hashes | undefined}
   */
  #serverHashes;
  /** The highest revision that any frame on this socket has shown the server to have reached. */
  #heard = { revision: 0, serial: 0 };
  #events;

  /** @param {MatchEvent[]} events */
  constructor(events) {
    this.#events = events;
  }

  get since() {
    return this.view && this.revision;
  }

  get isBehind() {
    return (
      !this.view || this.revision < this.#heard.revision || this.status.serial < this.#heard.serial
    );
  }

  /** @param {number} revision */
  noteServerPosition(revision, serial = 0) {
    this.#heard.revision = Math.max(this.#heard.revision, revision);
    this.#heard.serial = Math.max(this.#heard.serial, serial);
  }

  forgetSocket() {
    this.#heard = { revision: 0, serial: 0 };
  }

  /**
   * Whether a new socket's first snapshot is from a history that does not lead through the view that
   * the game was last given. A whole view of a later revision shows nothing either way.
   * @param {Snapshot} snapshot
   */
  isContradictedBy(snapshot) {
    const { revision, view_hash, extended_hash } = snapshot;
    const next = snapshot.results[0];
    const held = this.#serverHashes;
    if (!held) return false;
    if (revision < this.revision) return serverRevision(snapshot) < this.revision;
    if (revision === this.revision)
      return view_hash !== held.view_hash || extended_hash !== held.extended_hash;
    if (!this.view || next?.revision !== this.revision + 1) return false;
    return !viewAfter(this.view, next);
  }

  /**
   * Forgets the view, so that a whole one of any revision is taken next.
   * @param {number} to
   */
  rewind(to) {
    this.#events.push({ type: "rewound", from: this.revision, to });
    this.view = this.options = this.#serverHashes = undefined;
    this.revision = this.mismatchRevision = 0;
  }

  /**
   * Moves on by this result if it is the next one.
   * @param {StepResult} result
   * @param {Progress} progress
   */
  step(result, progress) {
    const { revision } = result;
    this.noteServerPosition(revision);
    if (!this.view || revision !== this.revision + 1) return;
    const view = viewAfter(this.view, result);
    if (!view) return this.#mismatch(revision);
    this.#hold(revision, view, result);
    this.outcome ??= result.outcome;
    progress.resolved.push(...result.commands.map((ran) => ({ ...ran, revision })));
    this.#events.push({ type: "result", result, view });
  }

  /**
   * Takes a snapshot's view, its results or both. Returns whether the view is now the snapshot's.
   * @param {Snapshot} snapshot
   * @param {Progress} progress
   */
  catchUp(snapshot, progress) {
    const { revision, view, results, outcome } = snapshot;
    if (revision < this.revision) return false;
    this.noteServerPosition(serverRevision(snapshot));
    if (view && startsFromLastSeen(snapshot)) this.#takeLastSeen(snapshot, view, progress);
    for (const result of results) this.step(result, progress);
    if (this.view && this.revision === revision && !hasHashes(this.view, snapshot)) {
      this.#mismatch(revision);
    }
    if (this.since !== revision) {
      if (!view || startsFromLastSeen(snapshot)) return false;
      // Asking again would bring the same view, so it is reported and kept.
      if (!hasHashes(view, snapshot)) this.#events.push({ type: "mismatch", revision });
      this.#replaceView(snapshot, view, progress);
    }
    this.outcome ??= outcome;
    return true;
  }

  /**
   * Keeps the newest options and status. A socket's `first` are always the newest.
   * @param {{ options?: Options, status?: Status }} offered
   */
  offer({ options, status }, first = false) {
    if (options) {
      this.noteServerPosition(options.revision);
      const held = this.options;
      const isNews =
        !held || options.sequence_id > held.sequence_id || (first && differ(options, held));
      if (isNews && this.since === options.revision) {
        this.options = options;
        this.#events.push({ type: "options", options });
      }
    }
    if (status && (status.serial > this.status.serial || (first && differ(status, this.status)))) {
      this.status = status;
      this.#events.push({ type: "status", status });
    }
  }

  /**
   * @param {Snapshot} snapshot
   * @param {View} view The one before the snapshot's results.
   * @param {Progress} progress
   */
  #takeLastSeen({ seat, results, extended_hash: extended }, view, progress) {
    const revision = results[0].revision - 1;
    // Going back to that view would report results twice.
    if (revision < this.revision || this.since === revision) return;
    const extended_hash = extended === undefined ? undefined : extendedHash(view);
    this.#replaceView({ seat, revision, view_hash: viewHash(view), extended_hash }, view, progress);
  }

  /**
   * @param {Hashes & { seat?: number, revision: number }} about
   * @param {View} view
   * @param {Progress} progress
   */
  #replaceView(about, view, progress) {
    const { seat, revision } = about;
    progress.skipped = revision > this.revision;
    this.seat = seat;
    this.mismatchRevision = 0;
    this.#hold(revision, view, about);
    this.#events.push({ type: "view", seat, revision, view });
  }

  /**
   * @param {number} revision
   * @param {View} view
   * @param {Hashes} hashes
   */
  #hold(revision, view, { view_hash, extended_hash }) {
    this.#serverHashes = { view_hash, extended_hash };
    this.revision = revision;
    this.view = view;
    this.options = undefined;
  }

  /** @param {number} revision */
  #mismatch(revision) {
    this.view = undefined;
    this.mismatchRevision = revision;
    this.#events.push({ type: "mismatch", revision });
  }
}
