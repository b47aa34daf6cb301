// Drives a core with a real WebSocket and a real clock.

import { Problem } from "./http.js";
import { encodeFrame, SUBPROTOCOLS } from "./level.js";
import { ServerFrame } from "./wire.js";

/** @import { Input, Link, Request } from "./link.js" */

/**
 * @template E
 * @typedef {{ link: Link, events: E[], wakeAtMs: number, handle(now: number, input: Input): void }} Core
 */

// A hidden tab's timers may wait a minute. Frames still come at once and each does what is due,
// and these bring a tab that had no socket straight back.
const WAKERS = ["visibilitychange", "online", "pageshow"];

/** @template E */
export class Driver {
  #core;
  #url;
  #renew;
  #listener;
  /** @type {WebSocket | undefined} */
  #socket;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  #telling = false;
  #wake = () => this.run();

  /**
   * @param {Core<E>} core
   * @param {string} url
   * @param {() => Promise<string>} renew Gives a new token.
   * @param {(event: E) => void} listener
   */
  constructor(core, url, renew, listener) {
    this.#core = core;
    this.#url = url;
    this.#renew = renew;
    this.#listener = listener;
    for (const name of WAKERS) addEventListener(name, this.#wake);
    queueMicrotask(this.#wake);
  }

  /** @param {Input} input */
  run(input = {}) {
    const core = this.#core;
    core.handle(performance.now(), input);
    for (const request of core.link.requests.splice(0)) this.#carryOut(request);
    clearTimeout(this.#timer);
    if (core.wakeAtMs < Infinity) {
      this.#timer = setTimeout(this.#wake, Math.ceil(core.wakeAtMs - performance.now()));
    } else {
      for (const name of WAKERS) removeEventListener(name, this.#wake);
    }
    this.#tell();
  }

  /** A listener may call back in, or throw; events still come in order, and all of them. */
  #tell() {
    if (this.#telling) return;
    this.#telling = true;
    for (let event; (event = this.#core.events.shift());) {
      try {
        this.#listener(event);
      } catch (error) {
        reportError(error);
      }
    }
    this.#telling = false;
  }

  /** @param {Request} request */
  #carryOut({ connect, close, send, renew_token }) {
    if (connect) this.#connect(connect);
    if (close) this.#socket?.close();
    if (send && this.#socket?.readyState === WebSocket.OPEN)
      this.#socket.send(encodeFrame(send, this.#socket.protocol));
    if (renew_token) {
      this.#renew().then(
        (token) => this.run({ renewed: token }),
        (error) => {
          // After any other failure the core asks again.
          if (error instanceof Problem && (error.status === 401 || error.status === 403)) {
            this.run({ renewal_refused: error.message });
          }
        },
      );
    }
  }

  /** @param {number} attempt */
  #connect(attempt) {
    const socket = new WebSocket(this.#url, SUBPROTOCOLS);
    socket.onopen = () => this.run({ opened: attempt });
    socket.onclose = () => this.run({ closed: attempt });
    socket.onmessage = ({ data }) => {
      let frame;
      try {
        frame = ServerFrame(JSON.parse(data));
      } catch {
        // It counts as lost, and the protocol makes up for any lost frame.
        return;
      }
      this.run({ frame, socket: attempt });
    };
    this.#socket = socket;
  }
}
