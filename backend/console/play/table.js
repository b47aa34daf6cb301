// The page on which one seat plays. It holds no rules: it shows the client's events in order, and
// sends what the options allow.

import { Board } from "../board/board.js";
import { chosenTexts, entityTitle, whyNot } from "../board/names.js";
import { ResultAnimation } from "../board/result-animation.js";
import { Roster } from "../board/roster.js";
import { instructionOf } from "../client/catalogue.js";
import { isOpen } from "../client/options.js";
import { button, fill, h, redraw, set } from "../shell/dom.js";
import { listed, words } from "../shell/format.js";
import { chosenLanguage, offerLanguages } from "../shell/language.js";
import { PLAYBACK_OVERRUN_MS, RESULT_BACKLOG } from "../shell/limits.js";
import { complain, confirmThat, copyLink, toast } from "../shell/notices.js";
import { rewriteQuery, withQuery } from "../shell/route.js";
import { panel } from "../shell/widgets.js";
import { ChoicePanel } from "./choice.js";
import { TurnClock } from "./clock.js";
import { Composer } from "./composer.js";
import { closedPanel, outcomePanel } from "./endings.js";
import { listenForGestures } from "./gestures.js";
import { LinkPanel } from "./link-panel.js";
import { playAnimation } from "./playback.js";
import { keepSeat, takeSeat } from "./seats.js";
import { StandingPassMenu } from "./standing-pass.js";

/** @import { CommandAction, Options, Play, Status, View } from "../client/wire.js" */
/** @import { MatchEvent } from "../client/events.js" */
/** @import { Player } from "../client/player.js" */
/** @import { Route } from "../shell/route.js" */

const CLOCK_REDRAW_MS = 100;
const REWOUND = "The server lost the last moves, so the match has gone back.";

/** @param {Route} route */
export async function tablePage({ id, query, signal }) {
  const linked = query.get("session");
  if (linked) {
    keepSeat(id, linked);
    rewriteQuery({});
  }
  const { player, other } = await takeSeat(id);
  const info = await player.matchInfo(id);
  player.language = chosenLanguage();
  const catalogue = await player.catalogue(info.ruleset_hash);
  const seat = info.seats.findIndex(({ player_id }) => player_id === player.session.player_id);
  signal.throwIfAborted();
  offerLanguages(catalogue);
  const board = new Board(catalogue, new Roster(info.seats, Math.max(0, seat)), signal);
  const invitation = other
    ? new URL(withQuery(`#/play/${id}`, { session: other }), location.href).href
    : "";
  return new Table(player, id, board, invitation, signal).element;
}

/**
 * A word on a seat's presence or turn, or "".
 * @param {Status["seats"][number]} status
 * @param {View} view
 * @param {number} seat
 */
function noteOn({ present, turn_ended, taken_by_bot }, { seats, window }, seat) {
  if (seats[seat]?.eliminated) return "";
  if (taken_by_bot) return "Left, and a bot plays on";
  if (!present) return "Away";
  if (seats[seat]?.choosing) return "Choosing";
  if (!turn_ended) return "";
  return window ? "Done" : "Turn ended";
}

class Table {
  #id;
  #board;
  #match;
  #composer;
  #choice;
  #link;
  #signal;
  #clock = new TurnClock();
  #standingPass = new StandingPassMenu((action) => this.#send(action));
  #log = h("ol", { class: "log", tabindex: 0, "aria-label": "What has happened" });
  #plan = h("ol", { class: "plan", "aria-label": "Your plan" });
  #invitation = h("div", { class: "invitation", hidden: true });
  #instruction = h("p", { class: "instruction", role: "status", hidden: true });
  #endTurn = button("End turn", () => this.#send({ end_turn: {} }), "primary end-turn");
  #skip = button("Skip", () => (this.#skipping = true), "end-turn");
  #concede = button("Concede", () => this.#askToConcede(), "danger");
  /**
   * Events that wait for the results before them to be shown.
   * @type {MatchEvent[]}
   */
  #backlog = [];
  #animating = false;
  #skipping = false;
  #over = false;
  #tickMs = 0;
  #sent = 0;
  /**
   * Commands that the options do not reflect yet, by their number.
   * @type {Map<number, CommandAction>}
   */
  #unanswered = new Map();
  /**
   * Plays with no fate yet, by their number. By then, their cards may have left the view.
   * @type {Map<number, { turn: number, label: string }>}
   */
  #plays = new Map();
  /** @type {Options | undefined} */
  #options;
  /** @type {Status | undefined} */
  #status;

  /**
   * @param {Player} player
   * @param {string} id
   * @param {Board} board
   * @param {string} invitation A link to the second tab's seat, if that is this user's to give.
   * @param {AbortSignal} signal
   */
  constructor(player, id, board, invitation, signal) {
    this.#id = id;
    this.#board = board;
    this.#signal = signal;
    this.#match = player.join(id, (event) => this.#handleEvent(event));
    this.#match.ready();
    this.#link = new LinkPanel(this.#match);
    this.#link.actions.append(this.#concede);
    this.#composer = new Composer(
      board,
      (play) => this.#send({ play }),
      (id, play) => this.#match.preview(id, play),
    );
    listenForGestures(board, this.#composer, signal);

    this.#choice = new ChoicePanel(board, (choice, picks) =>
      this.#send({ answer: { choice, picks } }),
    );

    board.overlay.append(this.#invitation);
    fill(
      this.#invitation,
      invitation && [
        h("span", {}, "A seat is empty."),
        h(
          "a",
          { class: "button primary", href: invitation, target: "_blank" },
          "Open it in a new tab",
        ),
        button("Copy its link", () => copyLink(invitation)),
      ],
    );
    fill(
      set(board.controls, { class: "turn-bar" }),
      this.#composer.element,
      this.#plan,
      this.#clock.element,
      this.#skip,
      this.#endTurn,
    );
    board.controls.before(this.#instruction, this.#choice.strip);
    this.element = h(
      "div",
      { class: "stage" },
      board.element,
      h("aside", {}, this.#link.element, panel("Log", this.#log)),
    );
    if (board.catalogue.phases.length) {
      this.#endTurn.textContent = "Pass";
      this.#link.element.append(this.#standingPass.element);
    }

    const timer = setInterval(() => this.#drawTimes(), CLOCK_REDRAW_MS);
    signal.addEventListener("abort", () => {
      clearInterval(timer);
      this.#match.close();
    });
    this.#draw();
  }

  /** @param {MatchEvent} event */
  #handleEvent(event) {
    if (this.#signal.aborted) return;
    this.#link.notice(event);
    if (event.type === "preview") this.#composer.aim?.showPreview(event.preview);
    else if (event.type === "signal" && event.signal.text) toast(event.signal.text);
    else if (event.type === "status") this.#status = event.status;
    else this.#backlog.push(event);
    // The results that still wait to be shown may no longer stand.
    if (event.type === "rewound") this.#skipping = true;
    if (!this.#animating) this.#work().catch(complain);
  }

  async #work() {
    const board = this.#board;
    for (let event; (event = this.#backlog.shift());) {
      if (event.type !== "result") {
        this.#take(event);
        continue;
      }
      this.#options = undefined;
      this.#animating = true;
      this.#draw();
      const animation = new ResultAnimation(
        board.catalogue,
        this.#tickMs,
        board.view,
        event.result,
        event.view,
      );
      const withinMs = this.#status?.deadline
        ? event.result.playback_ms + PLAYBACK_OVERRUN_MS
        : Infinity;
      const isBehind = () =>
        this.#backlog.filter(({ type }) => type === "result").length > RESULT_BACKLOG;
      await playAnimation(
        board,
        animation,
        this.#log,
        withinMs,
        () => this.#skipping || this.#signal.aborted || isBehind(),
      ).finally(() => (this.#animating = false));
    }
    this.#skipping = false;
    this.#draw();
  }

  /** @param {MatchEvent} event */
  #take(event) {
    if (event.type === "config") this.#tickMs = event.config.fixed_timestep;
    else if (event.type === "options") this.#options = event.options;
    else if (event.type === "planned") this.#unanswered.delete(event.command);
    else if (event.type === "rewound") {
      this.#options = undefined;
      this.#log.append(h("li", {}, REWOUND));
      toast(REWOUND);
    } else if (event.type === "view") {
      this.#options = undefined;
      this.#board.show(event.view);
      this.#log.append(h("li", { class: "turn" }, `Turn ${event.view.turn}`));
    } else if (event.type === "settled") {
      const { fate } = event;
      const play = this.#plays.get(event.command);
      this.#plays.delete(event.command);
      this.#unanswered.delete(event.command);
      if (fate.kind === "rejected")
        complain(fate.code.endsWith("WRONG_WINDOW") ? whyNot(fate.code) : fate.message);
      else if (fate.kind === "fizzled" && play) this.#logFizzle(play);
      else if (fate.kind === "failed" && !fate.code.endsWith("MATCH_OVER")) {
        complain(
          `${words(fate.code.replace("REFUSAL_CODE_", "").toLowerCase())}: the command did not run.`,
        );
      }
    } else if ((event.type === "ended" || event.type === "closed") && !this.#over) {
      this.#over = true;
      this.#options = undefined;
      this.#board.overlay.append(
        event.type === "ended"
          ? outcomePanel(this.#board, event.outcome, this.#id)
          : closedPanel(event.bye),
      );
    }
  }

  /**
   * A fate comes after its result, which may have begun the next turn.
   * @param {{ turn: number, label: string }} play
   */
  #logFizzle({ turn, label }) {
    const headings = this.#board.view.turn > turn ? [...this.#log.querySelectorAll(".turn")] : [];
    this.#log.insertBefore(h("li", { class: "near" }, `${label} fizzles`), headings.at(-1) ?? null);
    this.#log.scrollTop = this.#log.scrollHeight;
  }

  /** @param {CommandAction} action */
  #send(action) {
    const { view } = this.#board;
    this.#unanswered.set(++this.#sent, action);
    if (action.play)
      this.#plays.set(this.#sent, { turn: view.turn, label: this.#label(action.play) });
    void this.#match.send(view, action);
    this.#draw();
  }

  async #askToConcede() {
    const warning = h("p", { class: "muted" }, "You lose at once, and can play no more in it.");
    if (await confirmThat("Concede this match?", warning, "Concede")) this.#send({ concede: {} });
  }

  /**
   * Whether a play is under way that may close the window. A command that followed it
   * would name that window, and be rejected.
   */
  get #mayBeLeavingWindow() {
    const { window } = this.#board.view;
    const options = this.#options;
    if (!window || !options?.can_end_turn) return false;
    const isPlaying = [...this.#unanswered.values()].some(({ play }) => play);
    return !window.secret && (isPlaying || options.plan.length > 0);
  }

  /** The options, less what has been sent since they came. */
  get #remaining() {
    if (!this.#options) return undefined;
    const sent = [...this.#unanswered.values()];
    const { plays, plan, choice, can_end_turn } = this.#options;
    const ended = sent.some((action) => action.end_turn) || this.#mayBeLeavingWindow;
    return {
      ...this.#options,
      plays: plays.filter(
        ({ entity }) => !ended && !sent.some(({ play }) => play?.entity === entity),
      ),
      plan: plan.filter(
        ({ sequence_id }) => !sent.some(({ cancel }) => cancel?.sequence_id === sequence_id),
      ),
      choice: sent.some(({ answer }) => answer) ? undefined : choice,
      can_end_turn: can_end_turn && !ended,
    };
  }

  /** @param {Options | undefined} options */
  #advice(options) {
    if (this.#over) return "The match is over.";
    if (this.#isOut) return "You are out. You can watch the rest, or start another match.";
    if (!options || this.#mayBeLeavingWindow) return "";
    if (options.choice) return "Make your choice.";
    if (!options.can_end_turn) {
      const awaited = this.#awaitedSeats.map((seat) => this.#board.players[seat]);
      return awaited.length ? `Waiting for ${listed(awaited)}.` : "Waiting.";
    }
    if (options.must_play) return whyNot("REJECTION_CODE_MUST_PLAY");
    if (this.#board.view.window?.response)
      return options.plays.some(isOpen)
        ? "Respond with anything that glows, or pass."
        : "You have no response.";
    return options.plays.some(isOpen) ? "Pick anything that glows." : "Nothing more to play.";
  }

  #draw() {
    const board = this.#board;
    const options = this.#remaining;
    if (!this.#animating) board.show(board.view, { options: this.#options });
    this.#composer.offer(options, this.#advice(options));
    this.#endTurn.disabled = !options?.can_end_turn || options.must_play;
    this.#endTurn.hidden = this.#animating;
    this.#skip.hidden = !this.#animating;
    this.#concede.disabled = this.#over || this.#isOut;
    this.#standingPass.show(options, [...this.#unanswered.values()], !this.#concede.disabled);
    set(this.element, {
      "aria-busy": String(
        !this.#over &&
          !this.#isOut &&
          (!options || this.#unanswered.size > 0 || this.#mayBeLeavingWindow),
      ),
    });
    this.#drawPlan(options);
    this.#drawTimes();

    this.#choice.show(options?.choice);

    // The instruction stays through an animation, so that the board keeps its size.
    if (options || this.#over) {
      const text = options ? instructionOf(board.catalogue, options) : "";
      redraw(set(this.#instruction, { hidden: !text }), text, () => text);
    }
    this.#drawPresence();
  }

  #drawPresence() {
    const board = this.#board;
    const seats = this.#status?.seats ?? [];
    for (const [seat, status] of seats.entries())
      fill(board.noteOf(seat), !this.#over && noteOn(status, board.view, seat));
    const isAwaited = board.roster.others.some(
      (seat) => seats[seat]?.present === false && !board.view.seats[seat]?.eliminated,
    );
    this.#invitation.hidden = !isAwaited || this.#over || !this.#invitation.firstChild;
  }

  /** Whether the match has put this seat out. */
  get #isOut() {
    return this.#board.view.seats[this.#board.near]?.eliminated ?? false;
  }

  /** The other seats that have yet to act or to choose. */
  get #awaitedSeats() {
    const { roster, view } = this.#board;
    const choosing = roster.others.filter((seat) => view.seats[seat]?.choosing);
    if (choosing.length) return choosing;
    return roster.others.filter(
      (seat) => view.seats[seat]?.acts && !this.#status?.seats[seat]?.turn_ended,
    );
  }

  /** @param {Partial<Play>} play */
  #label(play) {
    const board = this.#board;
    const title = entityTitle(board, board.entity(play.entity ?? 0));
    return [title, ...chosenTexts(board, board.view, play)].join(" · ");
  }

  /** @param {Options | undefined} options */
  #drawPlan(options) {
    const { catalogue, view } = this.#board;
    const sending = [...this.#unanswered.values()].flatMap(({ play }) =>
      play && options ? this.#label(play) : [],
    );
    const mayCancel = (view.window?.secret ?? catalogue.secret_planning) && options?.can_end_turn;
    redraw(this.#plan, [options?.plan, sending, mayCancel], () => [
      options?.plan.map(({ sequence_id, play }) =>
        h(
          "li",
          {},
          this.#label(play),
          mayCancel &&
            button("×", () => this.#send({ cancel: { sequence_id } }), "quiet", {
              "aria-label": `Cancel ${this.#label(play)}`,
            }),
        ),
      ),
      sending.map((text) => h("li", { class: "sending" }, text)),
    ]);
  }

  #drawTimes() {
    const { view, near } = this.#board;
    const onClock =
      this.#options?.can_end_turn || this.#options?.choice ? near : (this.#awaitedSeats[0] ?? near);
    this.#clock.show(
      view.turn,
      this.#over ? undefined : this.#status,
      onClock,
      this.#match.serverTime,
    );
    this.#link.show(this.#unanswered.size);
  }
}
