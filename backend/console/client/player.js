// A signed-in player: the routes that a game calls, and the way into matches and queues.

import { call, Problem } from "./http.js";
import { Match } from "./match.js";
import { Driver } from "./driver.js";
import { QueueCore } from "./queue-core.js";
import * as wire from "./wire.js";

/** @import { MatchEvent, QueueEvent } from "./events.js" */

export class Player {
  /** Keep its `refresh_token` to sign in again after a reload. */
  session;
  #server;
  #build;

  /**
   * @param {string} server Such as "https://play.example.com".
   * @param {wire.Session} session
   * @param {number} [build] The game's own; see Catalogue.lowest_build.
   */
  constructor(server, session, build = 0) {
    this.#server = server.replace(/\/$/, "");
    this.session = session;
    this.#build = build;
  }

  /**
   * @param {string} server
   * @param {{ device_secret?: string, jwt?: string, refresh_token?: string, name?: string }} proof
   * @param {number} [build]
   */
  static async signIn(server, proof, build) {
    const player = new Player(server, wire.Session({}), build);
    await player.#open(proof);
    return player;
  }

  /** The player's name and ratings, and the match to rejoin. */
  async me() {
    return wire.Me(await this.#call("/v1/me"));
  }

  /**
   * @param {{ ruleset?: string, deck?: Partial<wire.Deck>, loadout?: string, bot?: string,
   *   scenario?: string, invite?: boolean, code?: string }} request
   */
  async startMatch(request) {
    return wire.MatchStarted(await this.#call("/v1/matches", { ...request, build: this.#build }));
  }

  /** @param {string} matchId */
  async matchInfo(matchId) {
    return wire.MatchInfo(await this.#call(`/v1/matches/${encodeURIComponent(matchId)}`));
  }

  /** @param {string} matchId Of a finished match. */
  async replay(matchId) {
    return wire.MatchReplay(await this.#call(`/v1/matches/${encodeURIComponent(matchId)}/replay`));
  }

  /** @param {string} hash */
  async catalogue(hash) {
    return wire.Catalogue(await this.#call(`/v1/rulesets/${encodeURIComponent(hash)}`));
  }

  /**
   * Takes the player's seat, or watches, and keeps the link up until `close`.
   * @param {string} matchId
   * @param {(event: MatchEvent) => void} listener
   */
  join(matchId, listener, { watch = false } = {}) {
    const url = this.#socketUrl("matches", matchId);
    return new Match(url, this.#hello({ watch }), () => this.#renew(), listener);
  }

  /**
   * Waits for a match. After `leave`, the last event tells whether pairing came first.
   * @param {string} name
   * @param {(event: QueueEvent) => void} listener
   * @param {{ deck?: Partial<wire.Deck>, loadout?: string }} [brings]
   */
  queue(name, listener, brings = {}) {
    const core = new QueueCore(this.#hello(brings));
    const driver = new Driver(core, this.#socketUrl("queues", name), () => this.#renew(), listener);
    return {
      leave() {
        core.leaving = true;
        driver.run();
      },
    };
  }

  /** @param {Partial<wire.Hello>} more */
  #hello(more) {
    const instance_id = String(crypto.getRandomValues(new BigUint64Array(1))[0]);
    return { ...more, token: this.session.token, build: this.#build, instance_id };
  }

  /**
   * @param {string} kind
   * @param {string} name
   */
  #socketUrl(kind, name) {
    return `${this.#server.replace(/^http/, "ws")}/v1/${kind}/${encodeURIComponent(name)}/socket`;
  }

  /** @param {object} proof */
  async #open(proof) {
    const response = await call(this.#server, "/v1/sessions", { body: proof });
    this.session = wire.Session(await response.json());
  }

  async #renew() {
    await this.#open({ refresh_token: this.session.refresh_token });
    return this.session.token;
  }

  /**
   * @param {string} path
   * @param {object} [body]
   */
  async #call(path, body) {
    const send = (/** @type {string} */ token) => call(this.#server, path, { token, body });
    const response = await send(this.session.token).catch(async (error) => {
      if (error instanceof Problem && error.code === "token_expired")
        return send(await this.#renew());
      throw error;
    });
    return response.json();
  }
}
