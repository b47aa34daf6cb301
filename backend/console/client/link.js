// Keeps one socket alive: connecting, pacing, renewing the token, and answering pings.

import { Clock } from "./clock.js";
import { EAGER_FOR_MS, EAGER_GAP_MS, EAGER_OPEN_MS, PATIENT_GAP_MS, SILENCE_MS } from "./limits.js";
import { Repeat } from "./repeat.js";
import { Bye } from "./wire.js";

/** @import { Hello, ServerFrame } from "./wire.js" */

/**
 * What the driver saw; `{}` is nothing but time. A socket is known by its attempt.
 * @typedef {{ opened?: number, closed?: number, frame?: ServerFrame, socket?: number,
 *   renewed?: string, renewal_refused?: string }} Input
 */
/** @typedef {{ connect?: number, close?: number, send?: object, renew_token?: {} }} Request */
/**
 * What the link passes on to its core after handling an input. `lost` holds a Bye's reason, or "".
 * @typedef {{ frame?: ServerFrame, lost?: string, stopped?: Bye }} LinkEvent
 */

const STAY_AWAY = [
  "REPLACED",
  "BAD_TOKEN",
  "FORBIDDEN",
  "NOT_FOUND",
  "UPDATE_REQUIRED",
  "BAD_FRAME",
  "LEFT_QUEUE",
  "LATENCY_TOO_HIGH",
  "BAD_DECK",
].map((reason) => `BYE_REASON_${reason}`);

export class Link {
  clock = new Clock();
  /** @type {Request[]} */
  requests = [];
  /** @type {"resting" | "renewing" | "opening" | "open" | "stopped"} */
  phase = "resting";
  #hello;
  #attempt = 0;
  #greeting = new Repeat();
  /** When the phase ends if nothing else happens. */
  #untilMs = 0;
  #triedMs = 0;
  /**
   * When the link went down; undefined while a socket is known to work.
   * @type {number | undefined}
   */
  #downSinceMs;
  #tokenExpired = false;

  /** @param {Hello} hello */
  constructor(hello) {
    this.#hello = { ...hello };
  }

  /** The server has answered this socket's Hello. */
  welcome() {
    this.#downSinceMs = undefined;
  }

  get isWelcome() {
    return this.phase === "open" && !this.#isGreeting;
  }

  /** @param {object} frame */
  send(frame) {
    this.requests.push({ send: frame });
  }

  /**
   * @param {number} now
   * @param {Input} input
   * @returns {LinkEvent}
   */
  handle(now, input) {
    const open = this.phase === "open";
    const between = this.phase === "resting" || this.phase === "renewing";
    if (this.phase === "opening" && input.opened === this.#attempt) {
      this.phase = "open";
      this.#untilMs = now + SILENCE_MS;
      this.#greeting.reset();
      this.clock.markStale();
    } else if (open && input.frame && input.socket === this.#attempt) {
      this.#untilMs = now + SILENCE_MS;
      return this.#handleFrame(now, input.frame);
    } else if (this.#hasSocket && input.closed === this.#attempt) {
      this.#rest(now);
      if (open) return { lost: "" };
    } else if (between && input.renewed !== undefined) {
      this.#hello.token = input.renewed;
      this.#tokenExpired = false;
      this.phase = "resting";
      this.#untilMs = now;
    } else if (between && input.renewal_refused !== undefined) {
      this.stop();
      return { stopped: Bye({ reason: "BYE_REASON_BAD_TOKEN", message: input.renewal_refused }) };
    } else if ((this.#hasSocket || this.phase === "renewing") && now >= this.#untilMs) {
      this.#noticeSleep(now);
      this.reconnect(now);
      if (open) return { lost: "" };
    }
    return {};
  }

  /**
   * Does what is due: connects, if a socket is `wanted`, and says Hello.
   * @param {number} now
   * @param {boolean} wanted
   * @param {number} [since]
   */
  advance(now, wanted, since) {
    if (this.phase === "resting" && now >= this.#untilMs) {
      if (wanted) this.#tryAgain(now);
      else this.#untilMs = now + EAGER_GAP_MS;
    }
    if (this.#greeting.fire(this.#isGreeting, now, this.clock.rttMs)) {
      this.send({ hello: { ...this.#hello, attempt: this.#attempt, since } });
    }
  }

  get wakeAtMs() {
    if (this.phase === "stopped") return Infinity;
    return Math.min(this.#untilMs, this.#isGreeting ? this.#greeting.dueMs : Infinity);
  }

  /**
   * Closes the socket, in order to open another.
   * @param {number} now
   */
  reconnect(now) {
    if (this.#hasSocket) this.requests.push({ close: this.#attempt });
    this.#rest(now);
  }

  stop() {
    if (this.#hasSocket) this.requests.push({ close: this.#attempt });
    this.phase = "stopped";
  }

  get #hasSocket() {
    return this.phase === "opening" || this.phase === "open";
  }

  get #isGreeting() {
    return this.phase === "open" && this.#downSinceMs !== undefined;
  }

  /**
   * @param {number} now
   * @param {ServerFrame} frame
   * @returns {LinkEvent}
   */
  #handleFrame(now, frame) {
    const { ping, bye } = frame;
    if (ping) {
      this.send({ pong: { nonce: ping.nonce || "0" } });
      this.clock.observe(now, ping.server_timestamp);
      this.clock.rttMs = ping.rtt_ms || this.clock.rttMs;
    } else if (bye && STAY_AWAY.includes(bye.reason)) {
      this.stop();
      return { stopped: bye };
    } else if (bye) {
      this.#tokenExpired = bye.reason === "BYE_REASON_TOKEN_EXPIRED";
      this.reconnect(now);
      return { lost: bye.reason };
    }
    return { frame };
  }

  /** @param {number} now */
  #tryAgain(now) {
    this.#noticeSleep(now);
    this.#downSinceMs ??= now;
    this.#triedMs = now;
    this.#untilMs = now + (this.#isEager(now) ? EAGER_OPEN_MS : SILENCE_MS);
    this.phase = this.#tokenExpired ? "renewing" : "opening";
    this.requests.push(this.#tokenExpired ? { renew_token: {} } : { connect: ++this.#attempt });
  }

  /** @param {number} now */
  #rest(now) {
    this.#downSinceMs ??= now;
    const spread = Number(BigInt(this.#hello.instance_id) % BigInt(PATIENT_GAP_MS));
    const gap = this.#isEager(now) ? EAGER_GAP_MS : PATIENT_GAP_MS + spread;
    this.phase = "resting";
    this.#untilMs = Math.max(now, this.#triedMs + gap);
  }

  /**
   * A wake this late means that the tab was frozen, which is no reason to retry more slowly.
   * @param {number} now
   */
  #noticeSleep(now) {
    if (now >= this.#untilMs + SILENCE_MS) this.#downSinceMs = now;
  }

  /** @param {number} now */
  #isEager(now) {
    return now < (this.#downSinceMs ?? now) + EAGER_FOR_MS;
  }
}
