// A signed-in player: the routes that a game calls, and the way into matches, queues and lobbies.

import { fetchCatalogue } from "./catalogue.js";
import { call, Problem } from "./http.js";
import { Match } from "./match.js";
import { Driver } from "./driver.js";
import { HELD_HTTP_MS, OPEN_MATCH_PAGES, PAGE_ROWS } from "./limits.js";
import { watchLobby } from "./lobby-watch.js";
import { QueueCore } from "./queue-core.js";
import * as wire from "./wire.js";

/** @import { LobbyEvent, MatchEvent, QueueEvent } from "./events.js" */
/** @import { CallOptions } from "./http.js" */
/** @typedef {{ deck?: Partial<wire.Deck>, loadout?: string }} Brings */
/** @typedef {{ turn_ms?: number, reserve_ms?: number }} SlowClocks */
/** @typedef {{ pace?: "live" | "slow", clocks?: SlowClocks }} Paced Only a slow match takes clocks. */
/** @typedef {{ party?: string, party_size?: number }} Party */

/** @param {string} code */
const lobbyPath = (code) => `/v1/lobbies/${encodeURIComponent(code)}`;
/** @param {string} id */
const challengePath = (id) => `/v1/challenges/${encodeURIComponent(id)}`;
/** @param {string} name */
const queuePath = (name) => `/v1/queues/${encodeURIComponent(name)}`;

export class Player {
  /** Keep its `refresh_token` to sign in again after a reload. */
  session;
  /** The tag that `catalogue` asks for, such as "pt-BR". Empty for each ruleset's own language. */
  language = "";
  #server;
  #build;
  /**
   * The renewal of the session that is under way, which every socket and request shares.
   * @type {Promise<void> | undefined}
   */
  #renewal;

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

  /** The player's name and ratings, the live match or lobby to go back to, and their slow tickets. */
  async me() {
    return wire.Me(await this.#call("/v1/me"));
  }

  /** The matches that the player is still in, newest first. The slow ones say whose move it is. */
  async openMatches() {
    const open = [];
    const query = new URLSearchParams({ state: "open", limit: String(PAGE_ROWS) });
    for (let pages = 0; pages < OPEN_MATCH_PAGES; pages++) {
      const { matches, next_cursor } = wire.MatchPage(await this.#call(`/v1/me/matches?${query}`));
      // A server of release 0.1.0 lists finished matches too.
      open.push(...matches.filter(({ ended_at }) => ended_at === 0));
      if (!next_cursor) break;
      query.set("cursor", next_cursor);
    }
    return open;
  }

  /**
   * @param {Brings & Paced & { ruleset?: string, format?: string, bot?: string,
   *   scenario?: string, invite?: boolean, code?: string, seating?: wire.Seating }} request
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
  catalogue(hash) {
    return fetchCatalogue(this.#server, hash, this.language);
  }

  /**
   * Takes the player's seat, or watches, and keeps the link up until `close`.
   * @param {string} matchId
   * @param {(event: MatchEvent) => void} listener
   */
  join(matchId, listener, { watch = false } = {}) {
    const url = this.#socketUrl("matches", matchId);
    return new Match(url, this.#hello({ watch }), this.#renewer(), listener);
  }

  /**
   * Waits for a match. After `leave`, the last event tells whether pairing came first.
   * @param {string} name
   * @param {(event: QueueEvent) => void} listener
   * @param {Brings & Party} [brings] The members of a party give the same
   *   code and size, and are put on one team.
   */
  queue(name, listener, brings = {}) {
    const core = new QueueCore(this.#hello(brings));
    const driver = new Driver(core, this.#socketUrl("queues", name), this.#renewer(), listener);
    return {
      leave() {
        core.leaving = true;
        driver.run();
      },
    };
  }

  /**
   * Takes a place in a slow queue, which needs no socket. Once it is paired, it is gone from `me()`,
   * and the match is among `openMatches()`.
   * @param {string} name
   * @param {Brings & Party} [brings]
   */
  async joinQueue(name, brings = {}) {
    const body = { ...brings, build: this.#build };
    return wire.Ticket(await this.#call(`${queuePath(name)}/join`, body));
  }

  /** @param {string} name */
  async leaveQueue(name) {
    await this.#call(`${queuePath(name)}/leave`, undefined, { method: "POST" });
  }

  /**
   * Offers another player a slow match of two, which they accept or decline later.
   * @param {Brings & { player_id: string, ruleset: string, format?: string,
   *   clocks?: SlowClocks }} request
   */
  async challenge(request) {
    return wire.Challenge(await this.#call("/v1/challenges", { ...request, build: this.#build }));
  }

  /** Those that the player has sent or got and that have not expired, newest first. */
  async challenges() {
    return wire.ChallengeList(await this.#call("/v1/challenges")).challenges;
  }

  /**
   * @param {string} id
   * @param {Brings} [brings]
   */
  async acceptChallenge(id, brings = {}) {
    const body = { ...brings, build: this.#build };
    return wire.MatchStarted(await this.#call(`${challengePath(id)}/accept`, body));
  }

  /**
   * Declines a challenge, or withdraws one of the player's own.
   * @param {string} id
   */
  async declineChallenge(id) {
    await this.#call(`${challengePath(id)}/decline`, undefined, { method: "POST" });
  }

  /**
   * Opens a lobby, whose `code` lets others join. Its match starts when all seats are ready.
   * @param {Brings & Paced & { ruleset: string, seating?: wire.Seating, scenario?: string,
   *   format?: string, on_leave?: "eliminate" | "bot" }} request
   */
  async openLobby(request) {
    return wire.LobbyInfo(await this.#call("/v1/lobbies", { ...request, build: this.#build }));
  }

  /** @param {string} code */
  async lobby(code) {
    return wire.LobbyInfo(await this.#call(lobbyPath(code)));
  }

  /**
   * Takes the first empty seat. A member who joins again changes their deck.
   * @param {string} code
   * @param {Brings} [brings]
   */
  async joinLobby(code, brings = {}) {
    const body = { ...brings, build: this.#build };
    return wire.LobbyInfo(await this.#call(`${lobbyPath(code)}/join`, body));
  }

  /**
   * Only the host may add a bot or clear a seat.
   * @param {string} code
   * @param {{ ready: boolean } | { move_to: number } | { add_bot: { seat: number, name: string } }
   *   | { clear_seat: number }} change
   */
  async changeLobby(code, change) {
    return wire.LobbyInfo(await this.#call(`${lobbyPath(code)}/change`, change));
  }

  /** @param {string} code */
  async leaveLobby(code) {
    await this.#call(`${lobbyPath(code)}/leave`, undefined, { method: "POST" });
  }

  /**
   * Tells a member of each change as it is made, across failures of the network, until `close`.
   * @param {string} code
   * @param {(event: LobbyEvent) => void} listener
   */
  watchLobby(code, listener) {
    const watching = new AbortController();
    const options = { timeoutMs: HELD_HTTP_MS, signal: watching.signal };
    const fetchAfter = (/** @type {number} */ revision) =>
      this.#call(`${lobbyPath(code)}?after=${revision}`, undefined, options).then(wire.LobbyInfo);
    void watchLobby(fetchAfter, this.session.player_id, listener, watching.signal);
    return { close: () => watching.abort() };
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

  /**
   * Replaces a token that the server called expired, once however many ask.
   * @param {string} expired
   */
  async #renew(expired) {
    if (this.session.token === expired) {
      const proof = { refresh_token: this.session.refresh_token };
      this.#renewal ??= this.#open(proof).finally(() => (this.#renewal = undefined));
      await this.#renewal;
    }
    return this.session.token;
  }

  /** Renews the token of one socket, which starts with the present one. */
  #renewer() {
    let { token } = this.session;
    return async () => (token = await this.#renew(token));
  }

  /**
   * @param {string} path
   * @param {object} [body]
   * @param {CallOptions} [options]
   */
  async #call(path, body, options) {
    const send = (/** @type {string} */ token) =>
      call(this.#server, path, { ...options, token, body });
    const { token } = this.session;
    const response = await send(token).catch(async (error) => {
      if (error instanceof Problem && error.code === "token_expired")
        return send(await this.#renew(token));
      throw error;
    });
    return response.json();
  }
}
