// Turns clicks into a play: an entity, one of its options, then whatever that option asks for. It
// offers only what the server has listed.

import { isOpen } from "../client/options.js";
import { h, redraw, set } from "../shell/dom.js";
import { Aim } from "./aim.js";
import { Draft } from "./draft.js";
import { promptFor } from "./prompt.js";
import { hideSlots, showSlots } from "./slots.js";

/** @import { Options, Play, PlayOption } from "../client/wire.js" */
/** @import { Board } from "../board/board.js" */
/** @import { Picks } from "./draft.js" */

export class Composer {
  element = h("div", { class: "prompt", "aria-live": "polite" });
  #board;
  #send;
  /** @type {Options | undefined} */
  #options;
  #idleText = "";
  /** The id of the entity to be played, or 0. */
  #selected = 0;
  /**
   * Present once one of that entity's options has been picked.
   * @type {Draft | undefined}
   */
  #draft;

  /**
   * @param {Board} board
   * @param {(play: Partial<Play>) => void} send
   * @param {(id: number, play: Partial<Play>) => unknown} askPreview
   */
  constructor(board, send, askPreview) {
    this.#board = board;
    this.#send = send;
    this.aim = board.arena && new Aim(board, board.arena, askPreview);
  }

  /** What is to be picked next. */
  get need() {
    return this.#draft?.need ?? (this.#selected ? "option" : "entity");
  }

  /**
   * A draft outlives new options, as long as they still allow it.
   * @param {Options | undefined} options
   * @param {string} idleText
   */
  offer(options, idleText) {
    this.#options = options;
    this.#idleText = idleText;
    if (this.#draft) {
      const same = JSON.stringify(this.#draft.option);
      if (!options?.plays.some((option) => JSON.stringify(option) === same)) return this.clear();
    } else if (this.#selected && !this.#board.entity(this.#selected)) return this.clear();
    this.#draw();
  }

  /** @param {number} id */
  pickEntity(id) {
    const draft = this.#draft;
    if (draft?.openTargets.includes(id)) {
      draft.targets.push(id);
      this.#advance();
    } else if (draft?.need === "target" && draft.targets.includes(id)) {
      // Each later target came from a list of its own, so those are taken back too.
      draft.targets.length = draft.targets.indexOf(id);
      this.#draw();
    } else if (id !== this.#selected) this.select(id);
    else if (this.need === "consent") this.confirm();
    else this.clear();
  }

  /** @param {number} id */
  select(id) {
    this.aim?.end();
    this.#selected = id;
    this.#draft = undefined;
    const listed = this.#optionsOf(id);
    if (listed.length === 1 && isOpen(listed[0])) this.pickOption(listed[0]);
    else this.#draw();
  }

  /** @param {PlayOption} option */
  pickOption(option) {
    this.#draft = new Draft(option);
    this.#ask();
  }

  declineTargets() {
    if (this.#draft) this.#draft.hasEnoughTargets = true;
    this.#advance();
  }

  /**
   * Returns whether the lane was one to choose.
   * @param {number} lane
   */
  pickLane(lane) {
    const isOffered = this.#openLanes.includes(lane);
    if (isOffered) this.pick({ lane });
    return isOffered;
  }

  /**
   * Returns whether the cell was one to choose.
   * @param {number} cell
   */
  pickCell(cell) {
    const isOffered = this.#openCells.includes(cell);
    if (isOffered) this.pick({ cell });
    return isOffered;
  }

  /** @param {Picks} picks */
  pick(picks) {
    if (this.#draft) Object.assign(this.#draft.picks, picks);
    this.#advance();
  }

  /** Takes the place or the aim that the pointer is at, or sends a play that lacks nothing. */
  confirm() {
    const { need } = this;
    const point = this.aim?.value;
    if (need === "consent") this.#advance();
    else if (point && (need === "place" || need === "aim")) this.pick({ [need]: point });
  }

  clear() {
    this.#selected = 0;
    this.#draft = undefined;
    this.#ask();
  }

  get #openLanes() {
    return this.#draft?.need === "lane" ? this.#draft.option.lanes : [];
  }

  get #openCells() {
    return this.#draft?.need === "cell" ? this.#draft.option.cells : [];
  }

  /** @param {number} id */
  #optionsOf(id) {
    return this.#options?.plays.filter((option) => option.entity === id) ?? [];
  }

  /** The last pick also confirms the play. */
  #advance() {
    if (this.#draft?.need !== "consent") return this.#ask();
    const { play } = this.#draft;
    this.clear();
    this.#send(play);
  }

  #ask() {
    const draft = this.#draft;
    const { need } = this;
    this.aim?.end();
    if (draft && (need === "place" || need === "aim"))
      this.aim?.begin(need, draft.option, draft.play);
    this.#draw();
    this.element.querySelector("input")?.select();
  }

  #draw() {
    const board = this.#board;
    const draft = this.#draft;
    const { need } = this;
    const plan = this.#options?.plan ?? [];
    const marked = {
      playable: this.#options?.plays.filter(isOpen).map(({ entity }) => entity) ?? [],
      planned: plan.map(({ play }) => play.entity),
      selected: [this.#selected, ...(draft?.targets ?? [])],
      target: draft?.openTargets ?? [],
    };
    for (const [id, piece] of board.pieces)
      for (const [style, ids] of Object.entries(marked))
        piece.classList.toggle(style, ids.includes(id));
    board.lanes?.offer(this.#openLanes);
    // While a choice is open, the cells are its to offer.
    if (!this.#options?.choice) board.grid?.offer(this.#openCells, [draft?.picks.cell ?? 0]);
    hideSlots(board);
    if (draft && need === "slot") showSlots(board, draft.picks.lane, draft.option.slots);
    this.aim?.showPlan(plan);
    set(board.element, { "data-need": need });
    const listed = this.#optionsOf(this.#selected);
    redraw(this.element, [this.#selected, draft, listed, this.#idleText], () =>
      this.#selected
        ? promptFor(board, board.entity(this.#selected), listed, draft, this)
        : h("p", { class: "muted" }, this.#idleText),
    );
  }
}
