// An open choice, such as a mulligan: pick some of the candidates.

import { face } from "../board/faces.js";
import { answerTitle, cardOf, cellTitle, promptTitle } from "../board/names.js";
import { button, h, set } from "../shell/dom.js";
import { name } from "../shell/widgets.js";
import { numberAt } from "./gestures.js";

/** @import { Candidate, Choice } from "../client/wire.js" */
/** @import { Board } from "../board/board.js" */

/**
 * What a candidate that is not a card is called.
 * @param {Board} board
 * @param {Candidate} candidate
 */
function wordFor({ catalogue, players }, { entity, number, answer, cell, seat }) {
  if (entity) return undefined;
  if (number !== undefined) return String(number);
  if (answer) return answerTitle(catalogue, answer);
  if (cell) return cellTitle(catalogue, cell);
  return seat === undefined ? undefined : name(players[seat]);
}

/**
 * @param {Board} board
 * @param {Candidate} candidate
 */
function candidateButton(board, candidate) {
  const word = wordFor(board, candidate);
  if (word) return h("button", { class: "button candidate" }, word);
  const entity = board.entity(candidate.entity);
  const isTheirs = entity && !entity.neutral && entity.owner !== board.near;
  return h(
    "button",
    { class: "piece candidate" },
    face(board.catalogue, cardOf(board.catalogue, candidate), "card", entity),
    isTheirs &&
      h(
        "span",
        { class: "tag" },
        board.players.length > 2 ? name(board.players[entity.owner]) : "Theirs",
      ),
    !!entity?.cell && h("span", { class: "tag" }, cellTitle(board.catalogue, entity.cell)),
  );
}

/** @param {Choice} choice */
function instruction({ min_picks, max_picks, ordered }) {
  const range = min_picks ? `${min_picks} to ${max_picks}` : `up to ${max_picks}`;
  return `Pick ${min_picks === max_picks ? max_picks : range}${ordered ? ", in order" : ""}.`;
}

/** A choice among cards covers the board. Any other is a strip below it, and cells are picked on it. */
export class ChoicePanel {
  #board;
  #answer;
  #cover = h("div");
  strip = h("div");
  /** @type {Choice | undefined} */
  #choice;
  /**
   * Indexes of candidates, in the order picked.
   * @type {number[]}
   */
  #picks = [];
  /** @type {HTMLElement[]} */
  #buttons = [];
  #confirm = button(
    "Confirm",
    () => this.#choice && this.#answer(this.#choice.id, this.#picks),
    "primary",
  );

  /**
   * @param {Board} board
   * @param {(choice: number, picks: number[]) => void} answer
   */
  constructor(board, answer) {
    this.#board = board;
    this.#answer = answer;
    board.overlay.append(this.#cover);
    board.grid?.element.addEventListener("click", (event) => {
      const index = this.#cells.indexOf(numberAt(event.target, "cell") ?? -1);
      if (index < 0 || this.strip.hidden) return;
      // The click must not also select what stands on the cell.
      event.stopPropagation();
      this.#toggle(index);
    });
  }

  /**
   * The picks made so far are kept while it is hidden. Another seat's answer brings a result and
   * new options, which must not undo them.
   * @param {Choice | undefined} choice
   */
  show(choice) {
    this.#cover.hidden = this.strip.hidden = !choice;
    if (!choice) return;
    if (JSON.stringify(choice) !== JSON.stringify(this.#choice)) this.#begin(choice);
    this.#drawPicks();
  }

  /** Each candidate's cell, or 0. */
  get #cells() {
    return this.#choice?.candidates.map(({ cell }) => cell) ?? [];
  }

  /** @param {Choice} choice */
  #begin(choice) {
    const board = this.#board;
    this.#choice = choice;
    this.#picks = [];
    this.#buttons = choice.candidates.map((candidate, index) =>
      set(candidateButton(board, candidate), { onclick: () => this.#toggle(index) }),
    );
    const hasCards = choice.candidates.some((candidate) => !wordFor(board, candidate));
    const isOnGrid = !hasCards && this.#cells.every(Boolean);
    const title = promptTitle(board.catalogue, choice.prompt);
    /** @type {HTMLElement} */
    const panel = h(
      "section",
      { class: `choice ${hasCards ? "question" : "strip"}`, "aria-label": title },
      h("h2", {}, title),
      h("p", { class: "muted" }, instruction(choice), isOnGrid && " The cells glow."),
      !isOnGrid && h("div", { class: "candidates" }, this.#buttons),
      this.#confirm,
      hasCards &&
        button(
          "See the board",
          (event) => {
            const isAside = panel.classList.toggle("aside");
            /** @type {HTMLElement} */ (event.currentTarget).textContent = isAside
              ? "Back to the choice"
              : "See the board";
          },
          "look",
        ),
    );
    this.#cover.replaceChildren(...(hasCards ? [panel] : []));
    this.strip.replaceChildren(...(hasCards ? [] : [panel]));
  }

  /** @param {number} index */
  #toggle(index) {
    const picks = this.#picks;
    this.#picks = picks.includes(index)
      ? picks.filter((pick) => pick !== index)
      : [...picks, index];
    // One pick too many replaces the oldest.
    if (this.#picks.length > (this.#choice?.max_picks ?? 0)) this.#picks.shift();
    this.#drawPicks();
  }

  #drawPicks() {
    const { min_picks = 0, ordered = false } = this.#choice ?? {};
    for (const [index, candidate] of this.#buttons.entries()) {
      const place = this.#picks.indexOf(index) + 1;
      set(candidate, {
        "aria-pressed": String(place > 0),
        "data-order": ordered && place > 0 && place,
      });
    }
    const cells = this.#cells;
    this.#board.grid?.offer(
      cells,
      this.#picks.map((index) => cells[index]),
      ordered,
    );
    this.#confirm.disabled = this.#picks.length < min_picks;
  }
}
