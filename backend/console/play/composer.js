// Turns clicks into a play: an entity, one of its options, then a target, a lane and an aim as the
// option asks. It offers only what the server has listed.

import { abilityTitle, cardOf, costText, titleOf, whyNot } from "../board/names.js";
import { button, h, redraw, set } from "../shell/dom.js";
import { Aim } from "./aim.js";

/** @import { Options, Play, PlayOption } from "../client/wire.js" */
/** @import { Board } from "../board/board.js" */

/** @param {PlayOption} option */
export const isOpen = (option) => option.why_not === "REJECTION_CODE_UNSPECIFIED";

export class Composer {
  element = h("div", { class: "prompt", "aria-live": "polite" });
  #board;
  #send;
  /** @type {Options | undefined} */
  #options;
  #idleText = "";
  /** @type {{ entity: number, option?: PlayOption, target?: number, lane?: number } | undefined} */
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

  /** What the draft still lacks. */
  get need() {
    const { option, target, lane } = this.#draft ?? {};
    if (!option) return this.#draft ? "option" : "entity";
    if (option.targets.length && !target) return "target";
    if (option.lanes.length && !lane) return "lane";
    return option.aim === "AIM_KIND_UNSPECIFIED" ? "consent" : "aim";
  }

  /**
   * A draft outlives new options, as long as they still allow it.
   * @param {Options | undefined} options
   * @param {string} idleText
   */
  offer(options, idleText) {
    this.#options = options;
    this.#idleText = idleText;
    const draft = this.#draft;
    if (draft?.option) {
      const same = JSON.stringify(draft.option);
      if (!options?.plays.some((option) => JSON.stringify(option) === same)) return this.clear();
    } else if (draft && !this.#board.entity(draft.entity)) return this.clear();
    this.#draw();
  }

  /** @param {number} id */
  pickEntity(id) {
    const draft = this.#draft;
    if (draft && this.need === "target" && draft.option?.targets.includes(id)) {
      draft.target = id;
      return this.#advance();
    }
    if (draft?.entity === id) return this.need === "consent" ? this.commit() : this.clear();
    this.select(id);
  }

  /** @param {number} id */
  select(id) {
    this.aim?.end();
    this.#draft = { entity: id };
    const listed = this.#optionsOf(id);
    if (listed.length === 1 && isOpen(listed[0])) this.#pickOption(listed[0]);
    else this.#draw();
  }

  /**
   * Returns whether the lane was one to choose.
   * @param {number} lane
   */
  pickLane(lane) {
    if (this.need !== "lane" || !this.#draft?.option?.lanes.includes(lane)) return false;
    this.#draft.lane = lane;
    this.#advance();
    return true;
  }

  commit() {
    const aim = this.aim?.value;
    if (this.need !== "consent" && !(this.need === "aim" && aim)) return;
    const play = { ...this.#play, aim };
    this.clear();
    this.#send(play);
  }

  clear() {
    this.#draft = undefined;
    this.aim?.end();
    this.#draw();
  }

  get #play() {
    const { entity, option, target, lane } = this.#draft ?? {};
    return { entity, ability: option?.ability, target, lane };
  }

  /** @param {number} id */
  #optionsOf(id) {
    return this.#options?.plays.filter((option) => option.entity === id) ?? [];
  }

  /** @param {PlayOption} option */
  #pickOption(option) {
    this.#draft = { entity: option.entity, option };
    if (this.need === "aim") this.aim?.begin(option, this.#play);
    this.#draw();
  }

  /** Choosing a target or a lane also confirms the play. */
  #advance() {
    if (this.need === "consent") return this.commit();
    if (this.need === "aim" && this.#draft?.option) this.aim?.begin(this.#draft.option, this.#play);
    this.#draw();
  }

  #draw() {
    const { need } = this;
    const draft = this.#draft;
    const plan = this.#options?.plan ?? [];
    for (const [id, piece] of this.#board.pieces) {
      piece.classList.toggle("playable", this.#optionsOf(id).some(isOpen));
      piece.classList.toggle(
        "planned",
        plan.some(({ play }) => play.entity === id),
      );
      piece.classList.toggle("selected", id === draft?.entity || id === draft?.target);
      piece.classList.toggle("target", need === "target" && !!draft?.option?.targets.includes(id));
    }
    this.#board.lanes?.offer(need === "lane" ? (draft?.option?.lanes ?? []) : []);
    this.aim?.showPlan(plan);
    set(this.#board.element, { "data-need": need });
    const listed = draft && this.#optionsOf(draft.entity);
    redraw(this.element, [draft, listed, this.#idleText], () => this.#prompt());
  }

  #prompt() {
    const draft = this.#draft;
    if (!draft) return h("p", { class: "muted" }, this.#idleText);
    const { catalogue } = this.#board;
    const card = cardOf(catalogue, this.#board.entity(draft.entity));
    const listed = this.#optionsOf(draft.entity);
    const about = draft.option ?? (listed.length === 1 ? listed[0] : undefined);
    const label = (/** @type {PlayOption} */ { ability, cost }) =>
      [ability ? abilityTitle(catalogue, ability) : "Play", costText(catalogue, cost)]
        .filter(Boolean)
        .join(" · ");
    const ability = about && catalogue.abilities[about.ability - 1];
    /** @type {Record<string, string | undefined>} */
    const asks = {
      target: "Choose a target.",
      lane: "Choose a lane.",
      aim: "Drag in the arena to aim, and let go.",
      option: about && !isOpen(about) ? whyNot(about.why_not) : undefined,
    };
    const choices = this.need === "option" && listed.length > 1 ? listed : [];
    return [
      h(
        "p",
        {},
        h("b", {}, titleOf(card), about && ability && `: ${label(about)}`),
        " ",
        h("span", { class: "ask" }, asks[this.need]),
        " ",
        h("span", { class: "muted" }, ability ? ability.text : card?.text),
      ),
      choices.map((option) =>
        button(label(option), () => this.#pickOption(option), "option", {
          disabled: !isOpen(option),
          title: isOpen(option)
            ? catalogue.abilities[option.ability - 1]?.text
            : whyNot(option.why_not),
        }),
      ),
      this.need === "consent" &&
        button(ability ? "Use" : "Play", () => this.commit(), "primary consent"),
      button("Back", () => this.clear(), "quiet"),
    ];
  }
}
