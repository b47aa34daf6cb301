// One match, replayed from its log through any seat's eyes or all-seeing ones.

import { Board } from "../board/board.js";
import { showEffect } from "../board/effects.js";
import { narrate } from "../board/narration.js";
import { Roster } from "../board/roster.js";
import { MatchReplay } from "../client/wire.js";
import { catalogue as fetchCatalogue, json } from "../shell/admin.js";
import { button, fill, h, isStill, redraw } from "../shell/dom.js";
import { offerLanguages } from "../shell/language.js";
import { copyLink, failure } from "../shell/notices.js";
import { rewriteQuery } from "../shell/route.js";
import { segments } from "../shell/widgets.js";
import { turnCommands } from "./commands.js";
import { MatchAnimation } from "./match-animation.js";
import { heading } from "./heading.js";
import { Inspector } from "./inspector.js";
import { Story } from "./records.js";
import { matchTimeline } from "./timeline.js";
import { Transport } from "./transport.js";

/** @import { Catalogue } from "../client/wire.js" */
/** @import { Moment } from "./match-animation.js" */
/** @import { Route } from "../shell/route.js" */

/** Browsers refuse to rewrite the address many times a second. */
const ADDRESS_DELAY_MS = 300;

/** @param {string | null} text */
const whole = (text) => (text && /^\d+$/.test(text) ? Number(text) : undefined);

/** @param {Route} route */
export async function replayPage({ id, query, signal }) {
  const story = Story(await json(`/v1/admin/matches/${encodeURIComponent(id)}/story`));
  const seat =
    [...story.info.seats.keys()].map(String).find((seat) => seat === query.get("seat")) ?? "all";
  const page = new ReplayPage(story, seat, signal);
  await page.load(seat, {
    revision: whole(query.get("revision")) ?? 0,
    tick: whole(query.get("tick")),
  });
  return page.element;
}

class ReplayPage {
  #story;
  #signal;
  #seat;
  #tab = "commands";
  #screen = h("div", { class: "screen" });
  #inspector;
  /** @type {Record<string, HTMLElement>} */
  #tabs;
  /** @type {Transport | undefined} */
  #transport;
  /** Ends the board and transport of one seat's view. */
  #showing = new AbortController();
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #addressTimer;

  /**
   * @param {Story} story
   * @param {string} seat
   * @param {AbortSignal} signal
   */
  constructor(story, seat, signal) {
    this.#story = story;
    this.#seat = seat;
    this.#signal = signal;
    this.#inspector = new Inspector(story.info.match_id);
    this.#tabs = {
      commands: h("div"),
      events: h("ol", { class: "log" }),
      state: this.#inspector.element,
    };
    const body = h("div", { class: "tab-body" }, this.#tabs.commands);
    const share = button("Copy link to this moment", () => {
      this.#writeAddress();
      void copyLink(location.href);
    });
    /** @type {[string, string][]} */
    const viewers = new Roster(story.info.seats).names.map((name, seat) => [String(seat), name]);
    const eyes = segments("Seen by", [["all", "All"], ...viewers], seat, (chosen) =>
      this.load(chosen, this.#transport?.moment ?? { revision: 0 }),
    );
    const tabs = segments(
      "Details",
      [
        ["commands", "Commands"],
        ["events", "Events"],
        ["state", "State"],
      ],
      this.#tab,
      (tab) => {
        this.#tab = tab;
        fill(body, this.#tabs[tab]);
        this.#transport?.pause();
      },
    );
    this.element = h(
      "div",
      { class: "stage replay" },
      this.#screen,
      h(
        "aside",
        {},
        heading(story.info, share),
        h(
          "section",
          { class: "panel details" },
          h("div", { class: "eyes" }, h("span", { class: "muted" }, "Seen by"), eyes),
          tabs,
          body,
        ),
      ),
    );
    signal.addEventListener("abort", () => {
      this.#showing.abort();
      clearTimeout(this.#addressTimer);
    });
  }

  /**
   * @param {string} seat
   * @param {Moment} moment
   */
  async load(seat, moment) {
    this.#seat = seat;
    const { info, steps } = this.#story;
    const { match_id, ruleset_hash } = info;
    try {
      const [catalogue, replay] = await Promise.all([
        fetchCatalogue(ruleset_hash),
        json(`/v1/admin/matches/${match_id}/replay?seat=${seat}`),
      ]);
      if (seat === this.#seat && !this.#signal.aborted)
        this.#mount(catalogue, new MatchAnimation(catalogue, MatchReplay(replay)), moment);
    } catch (error) {
      // A damaged log has no picture, but its verdict and the commands before the damage matter.
      this.#showing.abort();
      this.#transport = undefined;
      fill(this.#screen, h("div", { class: "page narrow" }, failure(error)));
      redraw(this.#tabs.commands, "last", () =>
        turnCommands(this.#story, steps.at(-1)?.revision ?? 0, new Roster(info.seats), () => {}),
      );
    }
  }

  /**
   * @param {Catalogue} catalogue
   * @param {MatchAnimation} matchAnimation
   * @param {Moment} start
   */
  #mount(catalogue, matchAnimation, start) {
    this.#showing.abort();
    this.#showing = new AbortController();
    offerLanguages(catalogue);
    const story = this.#story;
    const seat = this.#seat;
    const roster = new Roster(story.info.seats, seat === "all" ? 0 : Number(seat));
    const board = new Board(catalogue, roster, this.#showing.signal);
    const seek = (/** @type {number} */ revision) => this.#transport?.seek({ revision });
    const timeline = matchTimeline(story, roster, seek);
    let shown = matchAnimation.at(0);

    /** @type {(ms: number, playing: boolean) => void} */
    const onMove = (ms, playing) => {
      const now = matchAnimation.at(ms);
      const { moment, frame, animation } = now;
      if (playing && animation && !isStill()) {
        const fresh = animation.result.events.slice(
          animation === shown.animation ? shown.frame.passed : 0,
          frame.passed,
        );
        for (const event of fresh) showEffect(board, event);
      }
      shown = now;
      board.showFrame(frame, playing);
      timeline.point(moment.revision);
      redraw(this.#tabs.commands, [seat, moment.revision], () =>
        turnCommands(story, moment.revision, roster, seek),
      );
      redraw(this.#tabs.events, [seat, moment.revision, frame.passed], () => [
        h(
          "li",
          { class: "turn" },
          story.steps.find(({ revision }) => revision === moment.revision)?.text ??
            "The match begins.",
        ),
        animation && narrate(board, animation).slice(0, frame.passed),
      ]);
      if (this.#tab === "state")
        void this.#inspector.show(playing ? { revision: moment.revision } : moment);
      clearTimeout(this.#addressTimer);
      this.#addressTimer = setTimeout(() => this.#writeAddress(), ADDRESS_DELAY_MS);
    };
    this.#transport = new Transport(matchAnimation, onMove, this.#showing.signal);
    fill(
      this.#screen,
      board.element,
      h("div", { class: "deck" }, this.#transport.element, timeline.element),
    );
    this.#transport.seek(start);
  }

  #writeAddress() {
    rewriteQuery({ seat: this.#seat, ...this.#transport?.moment });
  }
}
