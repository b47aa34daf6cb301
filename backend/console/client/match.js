// What a game holds while it plays or watches.

import { MatchCore } from "./match-core.js";
import { Driver } from "./driver.js";
import { Bye } from "./wire.js";

/** @import { CommandAction, Hello, Play, View } from "./wire.js" */
/** @import { Fate, MatchEvent } from "./events.js" */

export class Match {
  #core;
  #driver;
  /** @type {Map<number, (fate: Fate) => void>} */
  #waiting = new Map();

  /**
   * Made by `Player.join`.
   * @param {string} url
   * @param {Hello} hello
   * @param {() => Promise<string>} renew
   * @param {(event: MatchEvent) => void} listener
   */
  constructor(url, hello, renew, listener) {
    this.#core = new MatchCore(hello);
    this.#driver = new Driver(this.#core, url, renew, (event) => {
      if (event.type === "settled") {
        this.#waiting.get(event.command)?.(event.fate);
        this.#waiting.delete(event.command);
      }
      listener(event);
    });
  }

  /** The server's clock in Unix milliseconds, or 0 before it has been heard. */
  get serverTime() {
    return this.#core.link.clock.serverTime(performance.now());
  }

  /** The round trip as the server last measured it, or 0. */
  get rttMs() {
    return this.#core.link.clock.rttMs;
  }

  /** Says that the scene is loaded, so that the first clock may start. */
  ready() {
    this.#core.loaded = true;
    this.#driver.run();
  }

  /**
   * Sends a command until it has a fate, across any number of reconnects. It never rejects.
   * @param {View | number} seen The view that the player was looking at, whose turn and window the
   *   command names. In a game with no phases, that view's turn is enough.
   * @param {CommandAction} action
   * @returns {Promise<Fate>}
   */
  send(seen, action) {
    const [turn, window] = typeof seen === "number" ? [seen, 0] : [seen.turn, seen.window?.id ?? 0];
    return new Promise((resolve) => {
      this.#waiting.set(this.#core.submit(turn, window, action), resolve);
      this.#driver.run();
    });
  }

  /**
   * Asks once where a play would go; a `preview` event brings `id` back. False with no link.
   * @param {number} id
   * @param {Partial<Play>} play
   */
  preview(id, play) {
    return this.#sendOnce({ preview: { id, play } });
  }

  /**
   * Sends an emote or a rematch offer once. False with no link.
   * @param {"SIGNAL_KIND_EMOTE" | "SIGNAL_KIND_REMATCH"} kind
   */
  signal(kind, text = "") {
    return this.#sendOnce({ signal: { kind, text } });
  }

  /**
   * While suspended there is no socket, and commands wait.
   * @param {boolean} suspended
   */
  suspend(suspended) {
    this.#core.suspended = suspended;
    this.#driver.run();
  }

  /** Stops for good, and does not concede. The seat stays the player's, who can join again. */
  close() {
    if (this.#core.link.phase === "stopped") return;
    this.#core.stop(Bye({ message: "The game closed the match." }));
    this.#driver.run();
  }

  /** @param {object} frame */
  #sendOnce(frame) {
    const sent = this.#core.sendOnce(frame);
    this.#driver.run();
    return sent;
  }
}
